from collections.abc import Sequence

from coupsur.games.contract.errors import BadOption, ImpossiblePosition
from coupsur.games.contract.skill import Handicap, Measure, one_figure
from coupsur.games.families.dexterity import aiming
from coupsur.games.families.dexterity.furniture import table_option
from coupsur.games.families.dexterity.notation import Spot, spots_of, written_spot
from coupsur.games.families.dice.seats import players

SERIES = 5


class GrandSaut(aiming.AimingRules):
    """Each player hops twenty counters along the table, five at a turn. A counter that leaves the table is lost.
    The fifteen farthest score a point each, and the most points win.

    A position gives the counters left, and how far from the near edge each of the others lies, in mm:
    `left: 15 17; first: 720 765 690; second: 745 780; turn: second`. A place may also be `x,y`, with `x` from the
    centre line.
    """

    name, family = "grand-saut", "farthest"
    parts, has_lying = ("left",), True
    example = "left: 15 17; first: 720 765 690; second: 745 780; turn: second"
    options = (
        players(2, 3),
        aiming.SKILL,
        aiming.counters_option(20),
        aiming.distance_option(800, "From the base to the far edge of the table."),
        one_figure(
            "scoring", "15", "How many of the farthest counters score.", Measure("counters", 1, 30, True)
        ),
        table_option("600x800"),
        aiming.GRID,
    )
    assumptions = (
        aiming.HOP_MODEL,
        "The table is 600 mm wide and 800 mm long, and a player can aim at any part of it.",
        "A counter is where its centre lands, and counters do not knock one another.",
        "Of two counters that are typed as equally far, that of the earlier seat ranks first.",
    )

    def setup(self) -> None:
        super().setup()
        if "distance" not in self.given:  # the base is at the near edge, however long the table
            self.settings["distance"] = f"{2 * self.half[1]:g}"
            self.figures["distance"] = (2 * self.half[1],) * len(self.sides)
        if min(self.figures["distance"]) < 50:
            raise BadOption("option 'distance' is in mm, and the base is at least 50 mm from the far edge")

    def base(self, seat: int) -> Spot:
        return 0.0, 2 * self.half[1] - self.figures["distance"][seat]

    def next_to_throw(self, left: Sequence[int]) -> int:
        pairs = zip(self.start.left, left, strict=True)
        series = [(all_ - its) // SERIES if its else aiming.MOST_COUNTERS for all_, its in pairs]
        return series.index(min(series))

    def read_spots(self, text: str) -> list[Spot]:
        return [spot for spot, _ in spots_of(text, takes_one=True)]

    def usually_left(self, lying: Sequence[Sequence[Spot]]) -> list[int]:
        return [max(count - len(spots), 0) for count, spots in zip(self.start.left, lying, strict=True)]

    def check(self, state: aiming.Throwing) -> None:
        for side, count, left, spots in zip(
            self.sides, self.start.left, state.left, state.lying, strict=True
        ):
            if left + len(spots) > count:
                raise ImpossiblePosition(
                    f"{side} has {count} counters, and not {len(spots)} thrown and {left} left"
                )
            for x, y in spots:
                if abs(x) > self.half[0] or not 0 <= y <= 2 * self.half[1]:
                    raise ImpossiblePosition(
                        f"{written_spot((x, y))} is off the table: leave that counter out"
                    )

    def handicaps(self) -> list[Handicap]:
        most, farthest = max(self.start.left), int(max(self.figures["distance"]))
        distances = sorted({*range(50, min(farthest * 3 // 2, 5000) + 1, 10), farthest})
        return [Handicap("counters", range(most, 0, -1), most), Handicap("distance", distances, farthest)]
