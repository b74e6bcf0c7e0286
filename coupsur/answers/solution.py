"""The answer for a position of a game with no chance and nothing hidden."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from coupsur.answers.contract import Analyst, Answer, Row
from coupsur.answers.merging import merged_rows
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position
from coupsur.solvers.contract import Basis

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Solution(Answer):
    """The answer for one position. While `proven` is false, there is no value and no best move."""

    position: Position
    """The position that was asked about."""
    value: str | None
    """`win`, `draw` or `loss`, for the side to move."""
    remoteness: int | None
    """The plies to the end under best play, where the method gives them."""
    winner: str | None
    """The side that wins under best play."""
    proven: bool
    """False if a limit stopped the search."""
    best_move: str | None
    """The first move of `line`."""
    line: list[str]
    """A line of best play."""
    method: str
    """The solver that gave the answer."""
    seconds: float
    """The time taken, without imports and compilation."""
    estimate: dict[str, Any] | None
    """The best guess of an unfinished search."""
    facts: dict[str, Any]
    """Answers that only some games have, such as `solutions` or `reason`. Each is an attribute too."""
    margin: int | None
    """In a game with points, the mover's points minus the opponent's, under best play."""
    _analyst: Analyst = field(repr=False)

    @property
    def basis(self) -> Basis:
        """`proof`, or `search` if a limit left the value or the margin open."""
        has_margin = self.margin is not None or not traits_of(self.game.definition).points
        return "proof" if self.proven and has_margin else "search"

    def to_dict(self, moves: bool = False, *, merge: bool = False) -> Row:
        """The object that `coupsur solve --json` prints, or with `moves` or `merge`, `coupsur analyse --json`."""
        answer = {
            "game": self.game.name,
            "rules": self.game.rules,
            "position": str(self.position),
            "to_move": self.position.to_move,
            "value": self.value,
            **({"margin": self.margin} if traits_of(self.game.definition).points else {}),
            "winner": self.winner,
            "remoteness": self.remoteness,
            "proven": self.proven,
            "basis": self.basis,
            "best_move": self.best_move,
            "line": self.line,
            "method": self.method,
            "seconds": self.seconds,
            **({} if self.proven else {"estimate": self.estimate}),
            **self.facts,
        }
        if moves or merge:
            run = self._analyst.run
            run.begin(spent=self.seconds)
            rows = self._analyst.move_rows(self.position)
            answer["moves"] = merged_rows(self.position, rows) if merge else rows
            if not all(map(is_settled, answer["moves"])):
                answer["partial"] = True
            answer["seconds"] = round(run.elapsed(), 6)
        return answer

    def values(self, positions: Iterable[str | Position], *, errors: str = "raise") -> "pd.DataFrame":
        """The value and remoteness of many positions, as `coupsur.values` gives them."""
        from coupsur.frames.lookup import value_frame

        return value_frame(self.game, positions, errors, self._afresh().run)

    def svg(self) -> str:
        """The position, with its best move marked and its value beneath. A tangram is drawn finished."""
        from coupsur.render.positions import picture

        if self.line and "drawing" in self.facts:
            return picture(self.game.definition, self.position.play(*self.line).state)
        position, worth = self.position, value_text(vars(self)) if self.value else "not proven"
        side = f"{position.to_move}: " if len(self.game.sides) > 1 else ""
        caption = side + worth + (f", {self.best_move}" if self.best_move else "")
        return picture(self.game.definition, position.state, move=self.best_move, caption=caption)


def is_settled(row: Mapping[str, Any]) -> bool:
    """Whether a row has its value, and its margin too in a game with points."""
    return row["value"] is not None and row.get("margin", 0) is not None


def value_text(row: Mapping[str, Any]) -> str:
    """A row's value in words: `win in 5`, `loss by 2`, `draw` or `open`."""
    if row.get("margin"):
        return f"{row['value']} by {abs(row['margin'])}"
    return (row["value"] or "open") + (f" in {row['remoteness']}" if row["remoteness"] else "")
