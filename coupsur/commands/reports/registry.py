"""The module that prints each kind of answer."""

from typing import TYPE_CHECKING, Any, Protocol

from coupsur.commands.reports import odds, skill, values

if TYPE_CHECKING:
    from coupsur.model.game import Game, Position


class Report(Protocol):
    """Where a game has moves to review, its report also has `print_review(found, last)`."""

    def show_answer(self, found: Any, moves: bool, boards: bool, as_json: bool, merge: bool = False) -> int:
        """Print an answer, and return its exit status."""


REPORTS: dict[str, Report] = {"value": values, "odds": odds, "skill": skill}


def report_for(position: "Position", as_played: bool = False) -> Any:
    from coupsur.solvers.registry import kind_of  # it loads Numba, which `--help` does without

    return REPORTS[kind_of(position.game.definition, None if as_played else position.state)]


def odds_report(game: "Game") -> Report:
    from coupsur.solvers.registry import odds_kind

    return REPORTS[odds_kind(game.definition)]
