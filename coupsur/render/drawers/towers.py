"""Draw a game in which each side lays tiles from its own hand."""

from coupsur.games.families.towers import HANDS, MOST_COPIES, Towers
from coupsur.render.drawers.contract import Dial, counts_to
from coupsur.render.drawers.tiles import TilesDrawer

_BITS = MOST_COPIES.bit_length()  # bits for the count of each kind of tile in a hand


class TowersDrawer(TilesDrawer):
    rules: Towers

    def dials(self) -> list[Dial]:
        return super().dials() + [
            Dial(
                f"{name.capitalize()}'s tiles of {tile.name}",
                counts_to(tile.copies),
                HANDS + side,
                _BITS * kind,
                _BITS,
            )
            for side, name in enumerate(self.rules.sides)
            for kind, tile in enumerate(self.rules.tiles)
        ]
