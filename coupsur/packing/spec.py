"""A packing puzzle once it has been read: all that a question about it needs."""

from dataclasses import dataclass

from coupsur.games.equipment.figures import Figure
from coupsur.games.equipment.polyominoes import Piece
from coupsur.model.limits import Limits, start_run
from coupsur.solvers.families.packing.packer import Packer
from coupsur.solvers.families.packing.problem import Conditions


@dataclass(frozen=True)
class PuzzleSpec:
    figure: Figure
    pieces: list[Piece]
    flips: bool
    conditions: Conditions
    engine: str
    limits: Limits
    gaps: bool = False

    def packer(self) -> Packer:
        """A solver for one question. Its time limit starts now."""
        run = start_run(self.limits)
        return Packer(self.figure, self.pieces, self.flips, self.conditions, run, self.engine, self.gaps)
