from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.skill import Handicap
from coupsur.games.families.dexterity import aiming
from coupsur.games.families.dexterity.furniture import table_option
from coupsur.games.families.dexterity.targets import Zone, board_option, read_zones, zone_at
from coupsur.games.families.dice.seats import players

PLATE = (Zone(70, 1, name="the plate"),)


class SauteDansLAssiette(aiming.AimingRules):
    """Each player has twenty counters at the base, and makes one hop at each turn. A counter stays where it lands.
    The first to get all of theirs into the plate wins.

    A position gives the counters that are not yet in the plate, and the places of those that have left the base, in
    mm from the centre of the plate: `left: 4 3; first: 20,-150; turn: first`. Advice is for the first one listed.
    """

    name, family = "saute-dans-l-assiette", "plate"
    parts, has_lying, hops_on = ("left",), True, True
    example = "left: 4 3; first: 20,-150; turn: first"
    options = (
        players(2, 3),
        aiming.SKILL,
        aiming.counters_option(20),
        aiming.distance_option(500, "From the base to the centre of the plate."),
        board_option("plate", "The plate, which is all the zones, whatever their points.", ("plate",)),
        table_option("600x1200"),
        aiming.REACH,
        aiming.GRID,
    )
    assumptions = (
        aiming.HOP_MODEL,
        "A counter is in when its centre lands within 70 mm of the centre of the plate. It never bounces out.",
        "A counter that leaves the table goes back to the base, and counters do not knock one another.",
    )

    def setup(self) -> None:
        super().setup()
        self.zones = PLATE if self.settings["board"] == "plate" else read_zones(self.settings["board"])
        self.check_table()

    def next_to_throw(self, left: object) -> int:
        return 0

    def check(self, state: aiming.Throwing) -> None:
        if not all(state.left):
            raise ImpossiblePosition(
                f"{self.sides[state.left.index(0)]} has no counter left, so the game is over"
            )
        super().check(state)

    def handicaps(self) -> list[Handicap]:
        most, farthest = max(self.start.left), int(max(self.figures["distance"]))
        distances = sorted({*range(20, int(self.half[1]) + 1, 10), farthest})
        clear = [distance for distance in distances if not zone_at(self.zones, 0, -distance)]
        return [Handicap("counters", range(1, most + 1), most), Handicap("distance", clear, farthest)]
