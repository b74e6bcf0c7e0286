"""The answer for a game of skill: dexterity, speed or words."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from coupsur.answers.contract import Row
from coupsur.answers.odds import Odds
from coupsur.games.contract.errors import InputError
from coupsur.solvers.contract import Basis
from coupsur.solvers.skill_contract import Advice

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class SkillOdds(Odds):
    """Odds that hold under `model`, which is an assumption about the players. `solve` adds what to play."""

    advice: Advice = field(default_factory=Advice, repr=False)
    """What `solve` found for the seat to move."""

    @property
    def basis(self) -> Basis:
        """`exact` under the model, or an `estimate` from a simulation or a grid."""
        return "exact" if self.exact else "estimate"

    def to_dict(self, moves: bool = False, lengths: bool = True, *, merge: bool = False) -> Row:
        """The object that `coupsur odds --json` prints, or with `moves`, `coupsur analyse --json`."""
        if merge:
            raise InputError(f"{self.game.name} has no mirror images of moves to merge")
        answer = super().to_dict(moves, lengths)
        return answer | ({"interval": self.interval} if self.interval else {})

    def aims(self) -> "pd.DataFrame":
        """In a game of aiming, what each aim within reach is worth: a row for each `x` and `y`, in mm."""
        import pandas as pd

        from coupsur.frames.columns import about

        if not (maps := self.advice.maps):
            raise InputError(
                "only the answer of `coupsur.solve` for a game of aiming has the worth of every aim"
            )
        x, y = np.meshgrid(maps[0].xs, maps[0].ys)
        frame = pd.DataFrame(
            {"x": x.ravel(), "y": y.ravel()} | {its.name: its.values.ravel() for its in maps}
        )
        frame = frame.dropna(ignore_index=True)
        frame.attrs = about(self.game, self.basis) | {"model": self.model}
        return frame

    def svg(self) -> str:
        """The heat maps of the aims, or the path of the best flick, or else the position, with the odds beneath."""
        from coupsur.render.advice import advice_picture

        chances = [f"{side} {win:.1%}" for side, win in zip(self.game.sides, self.win, strict=True)]
        lines = [", ".join(chances[at : at + 4]) for at in range(0, len(chances), 4)]
        lines += [f"{'Exact' if self.exact else 'Estimated'}, under an assumed model of the players"]
        lines = [f"Advice: {self.best_move}"] * bool(self.best_move) + lines
        return advice_picture(self.game.definition, self.position.state, self.advice, lines).svg()
