"""The module that prints each kind of answer."""

from typing import TYPE_CHECKING, Any, Protocol

from coupsur.commands.reports import odds, values

if TYPE_CHECKING:
    from coupsur.model.game import Position


class Report(Protocol):
    def show_answer(self, found: Any, moves: bool, boards: bool, as_json: bool, merge: bool = False) -> int:
        """Print an answer, and return its exit status."""

    def print_review(self, found: dict[str, Any], last: "Position") -> None: ...


REPORTS: dict[str, Report] = {"value": values, "odds": odds}


def report_for(position: "Position", as_played: bool = False) -> Report:
    from coupsur.solvers.registry import kind_of  # it loads Numba, which `--help` does without

    return REPORTS[kind_of(position.game.definition, None if as_played else position.state)]
