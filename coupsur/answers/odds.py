"""The answer for a position of a game with chance or hidden information."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from coupsur.answers.contract import Analyst, Answer, Row
from coupsur.answers.merging import merged_rows
from coupsur.games.compiling.jit import Array
from coupsur.model.game import Position
from coupsur.solvers.contract import Basis
from coupsur.solvers.odds_contract import CONFIDENCE, OddsSolver

if TYPE_CHECKING:
    import pandas as pd

_FIELDS = "win draw endless expected_turns expected_turns_if_finished exact basis method error_bound policy best_move"


@dataclass
class Odds(Answer):
    """The answer for one position. Unless `exact` is true, the figures are estimates."""

    position: Position
    """The position that was asked about."""
    win: list[float]
    """Each seat's chance of winning."""
    draw: float
    """The chance of an end with no single winner."""
    endless: float
    """The chance that play never ends."""
    expected_turns: float | None
    """The mean length of the game, or None where play may never end."""
    expected_turns_if_finished: float | None
    """The mean length of the games that end."""
    exact: bool
    """Whether `error_bound` is at most 1e-7."""
    method: str
    """The solver that gave the answer."""
    error_bound: float | None
    """A bound on the error of each chance and margin, and on what a player could gain by other choices."""
    interval: dict[str, Any] | None
    """The 95% confidence intervals of simulated figures."""
    games: int | None
    """How many games were simulated."""
    policy: list[str] | None
    """How each seat chooses, where there are choices."""
    best_move: str | None
    """The best choice, if there is one to make and the answer is exact. In patience, the policy's advice."""
    seconds: float
    """The time taken, without imports and compilation."""
    margin: float | None
    """In a game with points, the mean margin of the side to move, or of the first seat if chance is to move."""
    margins: list[float] | None
    """For each seat, its mean margin: its points minus the best of the other seats."""
    _analyst: Analyst = field(repr=False)
    _solver: OddsSolver = field(repr=False)
    facts: dict[str, Any] = field(default_factory=dict)
    """Answers that only some games have, such as `mix` or `undecided`. Each is an attribute too."""

    @property
    def basis(self) -> Basis:
        """`exact`; `estimate` for a simulation; or `search` where the best choices could not be proven."""
        return "exact" if self.exact else "estimate" if self.games else "search"

    @property
    def advantage(self) -> float | None:
        """With two sides, the first seat's chance of winning minus its chance of losing."""
        return self.win[0] - self.win[1] if len(self.win) == 2 else None

    @cached_property
    def _lengths(self) -> Array:
        return self._solver.lengths(self.position.state)

    def lengths(self) -> "pd.DataFrame":
        """The `chance` that the game ends after each number of `turns`, and the running total, `cumulative`."""
        import pandas as pd

        self._solver.run.begin()
        chances = self._lengths
        frame = pd.DataFrame(
            {"turns": np.arange(len(chances)), "chance": chances, "cumulative": chances.cumsum()}
        )
        frame.attrs = {"game": self.game.name, "rules": self.game.rules}
        frame.attrs |= {"exact": self.exact, "basis": self.basis}
        return frame

    def to_dict(self, moves: bool = False, lengths: bool = True, *, merge: bool = False) -> Row:
        """The object that `coupsur odds --json` prints, or with `moves` or `merge`, `coupsur analyse --json`."""
        run = self._solver.run
        run.begin(self.seconds)
        answer: Row = {
            "game": self.game.name,
            "rules": self.game.rules,
            "position": str(self.position),
            "to_move": self.position.to_move,
            "sides": list(self.game.sides),
            **{name: getattr(self, name) for name in _FIELDS.split()},
        }
        for name in ("advantage", "margin", "margins"):
            if (figure := getattr(self, name)) is not None:
                answer[name] = figure
        if self.games:
            answer |= {"interval": self.interval, "confidence": CONFIDENCE, "games": self.games}
            answer |= {"seed": self._analyst.sampling.seed, "reason": self._solver.reason}
        answer |= self.facts
        if lengths and len(self._lengths):
            answer["lengths"] = self._lengths.tolist()
            answer["longer"] = max(1 - self.endless - float(self._lengths.sum()), 0.0)
        if moves or merge:
            rows = self._analyst.move_rows(self.position)
            answer["moves"] = merged_rows(self.position, rows) if merge else rows
        return answer | {"seconds": round(run.elapsed(), 6)}

    def svg(self) -> str:
        """The position, with each seat's chance beneath."""
        from coupsur.render.positions import picture

        chances = ", ".join(f"{side} {win:.1%}" for side, win in zip(self.game.sides, self.win, strict=True))
        caption = chances + ("" if self.exact else " (estimated)")
        return picture(self.game.definition, self.position.state, caption=caption)
