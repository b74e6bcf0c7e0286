"""Draw a race between two camps, whose positions may count the moves up to a deadline."""

from coupsur.games.families.armies.halma import MADE, Halma
from coupsur.render.drawers.contract import Dial, counts_to
from coupsur.render.drawers.grid import GridDrawer


class HalmaDrawer(GridDrawer):
    rules: Halma

    def dials(self) -> list[Dial]:
        deadline = self.rules.deadline
        return super().dials() + [Dial("Moves made", counts_to(deadline), MADE, bits=64)] * bool(deadline)
