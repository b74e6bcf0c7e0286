from collections.abc import Iterator

from coupsur.games.families.dexterity import flicking, referee
from coupsur.games.families.dexterity.furniture import table_option
from coupsur.games.families.dexterity.notation import Spot

SPACING = 150  # mm


class ToutLeMondeDehors(flicking.FlickRules):
    """Each player has nine discs, 15 cm apart, and flicks one at each turn. A disc's first flick may just bring it
    nearer, and each later one must attack. A player who knocks off two of the other's discs at once plays again.
    Whoever knocks them all off the table wins.

    A position gives each disc's place in mm from the table's centre, with the first player at the near, negative
    end: `first: 0,-200 90,-150; second: 20,250; turn: first`. A star marks a disc that has not been flicked yet.
    The table may also be drawn, with `x` for the first player, `o` for the second and `.` for an empty cell.
    """

    name, game = "tout-le-monde-dehors", referee.DEHORS
    options = (*flicking.OPTIONS, flicking.discs_option(9), table_option("800x900"))
    assumptions = (
        flicking.FLICK_MODEL,
        flicking.ASSUMED_DISCS,
        "The discs start in rows of five and four. An attack is aimed at an opposing disc, "
        "and hard enough to reach it.",
        "If the last discs of both players fall together, the game is a tie.",
    )

    def line_up(self, count: int) -> Iterator[Spot]:
        widest, row = int((2 * self.half[0] - flicking.DIAMETER) // SPACING), 0
        while count > 0:
            across = min(count, max(widest - row % 2, 1))
            for place in range(across):
                yield SPACING * (place - (across - 1) / 2), 100 + 130 * row - self.half[1]
            count, row = count - across, row + 1
