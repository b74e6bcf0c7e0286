from collections.abc import Iterator

from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.families.dexterity import flicking, referee
from coupsur.games.families.dexterity.furniture import table_option
from coupsur.games.families.dexterity.notation import Spot


class GareALaChute(flicking.FlickRules):
    """Each player has twelve discs along their own edge, and they take turns to flick each one into the table. Then
    they flick their discs at the other's, and a player who touches one plays again. Whoever knocks all the other's
    discs off the table wins.

    A position gives each disc's place in mm from the table's centre, with the first player at the near, negative
    end: `first: 0,-200 90,-150; second: 20,250; turn: first`. A star marks a disc that is still to be flicked in.
    The table may also be drawn, with `x` for the first player, `o` for the second and `.` for an empty cell.
    """

    name, game = "gare-a-la-chute", referee.CHUTE
    options = (*flicking.OPTIONS, flicking.discs_option(12), table_option("600x800"))
    assumptions = (
        flicking.FLICK_MODEL,
        flicking.ASSUMED_DISCS,
        "A disc that falls while they are being flicked in is lost, and a touch then gives no further flick.",
        "The first player attacks first, even if one side had more discs to flick in.",
        "If the last discs of both players fall together, the game is a tie.",
    )

    def line_up(self, count: int) -> Iterator[Spot]:
        for place in range(count):
            yield self.half[0] * ((2 * place + 1) / count - 1), flicking.DIAMETER - self.half[1]

    def check(self, state: flicking.Table) -> None:
        super().check(state)
        if {disc.kind for disc in state.discs if disc.is_fresh} == {1 - state.turn}:
            raise ImpossiblePosition(
                f"{self.sides[1 - state.turn]} still has discs to flick in, so it is their turn"
            )
