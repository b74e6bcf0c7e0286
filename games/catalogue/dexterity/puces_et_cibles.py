from coupsur.games.contract.errors import BadOption
from coupsur.games.contract.skill import Handicap
from coupsur.games.families.dexterity import aiming
from coupsur.games.families.dexterity.notation import Spot
from coupsur.games.families.dexterity.targets import Zone, board_option, read_zones
from coupsur.games.families.dice.seats import players

RINGS, SPACING = ((15, 15), (30, 10), (45, 5)), 100
ROW = tuple(
    Zone(radius, points, x=SPACING * (place - 2.5), target=place + 1)
    for place in range(6)
    for radius, points in RINGS
)


class PucesEtCibles(aiming.AimingRules):
    """Each player has a target and five counters, and hops one at each turn. A counter scores the ring in which it
    lands, for the owner of that target. The highest total wins.

    A position gives the counters left and the scores: `left: 2 3; score: 25 10; turn: second`. Places are in mm from
    the centre of the board.
    """

    name, family = "puces-et-cibles", "scoring"
    has_targets = True
    example = "left: 2 3; score: 25 10; turn: second"
    options = (
        players(2, 6),
        aiming.SKILL,
        aiming.counters_option(5),
        aiming.distance_option(200, "From the base to the centre of the player's own target."),
        board_option("row", "The scoring zones, each with the seat whose `target` it is.", ("row",)),
        aiming.GRID,
    )
    assumptions = (
        aiming.HOP_MODEL,
        "Six targets stand in a row, 100 mm apart, with rings of radius 15, 30 and 45 mm, worth 15, 10 and 5.",
        "The players take the targets in order, and each faces their own. A target with no owner scores nothing.",
        "A counter hops once, and counters do not knock one another.",
    )

    def setup(self) -> None:
        super().setup()
        self.zones = ROW if self.settings["board"] == "row" else read_zones(self.settings["board"])
        if missing := set(range(1, len(self.sides) + 1)) - {zone.target for zone in self.zones}:
            raise BadOption(
                f"option 'board': no zone has {min(missing)} in its column `target`, and each seat needs one"
            )

    def base(self, seat: int) -> Spot:
        best = max((zone for zone in self.zones if zone.target == seat + 1), key=lambda zone: zone.points)
        return best.x, best.y - self.figures["distance"][seat]

    def handicaps(self) -> list[Handicap]:
        nearest, most = int(min(self.figures["distance"])), max(self.start.left)
        distances = sorted({*range(60, 1501, 10), nearest})
        return [Handicap("distance", distances, nearest), Handicap("counters", range(most, 0, -1), most)]
