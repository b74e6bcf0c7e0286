"""What the games of hopping counters share: the model of a hop, and the notation."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from coupsur.games.contract.errors import BadOption, ImpossiblePosition
from coupsur.games.contract.skill import Measure, SeatOption, SkillRules, by_seat, one_figure
from coupsur.games.families.dexterity.furniture import check_on_table, half_sides
from coupsur.games.families.dexterity.notation import (
    Spot,
    counts_of,
    parts_of,
    seat_named,
    spots_of,
    written_parts,
    written_spot,
)
from coupsur.games.families.dexterity.targets import MOST_POINTS, Zone, zone_at

USUAL_HOP = 300  # mm. `skill` is the error of a hop of this length
LEAST_SHARE = 0.25  # the share of that error that even the shortest hop has
MOST_COUNTERS = 40

SKILL = by_seat(
    "skill",
    "40",
    f"The standard deviation of a {USUAL_HOP} mm hop about its aim, along each axis. Less is better.",
    Measure("mm", 1, 500),
)
REACH = one_figure("reach", "300", "The longest hop that a player can aim.", Measure("mm", 100, 5000))
GRID = one_figure(
    "grid", None, "The side of a cell of the grid. Without it, one is chosen.", Measure("mm", 0.25, 50)
)
HOP_MODEL = (
    "A counter lands around its aim with a normal error, whose standard deviation is `skill` mm on a hop of "
    f"{USUAL_HOP} mm and grows in a straight line from a quarter of that on the shortest."
)


def error_share(length: Any) -> Any:
    """The error of a hop of this length, as a share of `skill`."""
    return LEAST_SHARE + (1 - LEAST_SHARE) * length / USUAL_HOP


def counters_option(default: int) -> SeatOption:
    return by_seat(
        "counters", str(default), "A player's counters.", Measure("counters", 1, MOST_COUNTERS, True)
    )


def distance_option(default: int, meaning: str) -> SeatOption:
    return by_seat("distance", str(default), meaning, Measure("mm", 0, 5000))


class Throwing(NamedTuple):
    turn: int
    left: tuple[int, ...]  # the number of counters that each seat still has to play
    score: tuple[int, ...]
    lying: tuple[tuple[Spot, ...], ...]  # each seat's counters on the table


class AimingRules(SkillRules):
    records = "throws"
    parts: ClassVar[tuple[str, ...]] = ("left", "score")  # a written position's parts, besides `turn`
    has_lying = False  # whether a position says where counters lie
    example: ClassVar[str]
    zones: Sequence[Zone] = ()
    has_targets = False  # whether each seat has its own target, and scores whatever lands there
    hops_on = False  # whether a counter that lands on the bare table hops again from there
    is_upright = False  # whether the board is on a wall, so that all aims have the same error
    half: tuple[float, float]  # of the table's width and length

    def setup(self) -> None:
        super().setup()
        seats = len(self.sides)
        self.start = Throwing(0, self.counts("counters"), (0,) * seats, ((),) * seats)
        self.longest_hop = float(self.settings.get("reach", "inf"))
        if "table" in self.settings:
            self.half = half_sides(self.settings)

    def check_table(self) -> None:
        """Refuse a board or a base that is not on the table."""
        width = 2 * max(abs(zone.x) + zone.outer for zone in self.zones)
        bases = self.figures["distance"]
        length = 2 * max(*bases, *(abs(zone.y) + zone.outer for zone in self.zones))
        if width > 2 * self.half[0] or length > 2 * self.half[1]:
            raise BadOption(
                f"the board and the players need a table of at least {width:g}x{length:g} mm. Give one with -r table="
            )
        if any(zone_at(self.zones, *self.base(seat)) for seat in range(len(bases))):
            raise BadOption("option 'distance': a counter would start on the board. The distance is in mm")

    @property
    def model(self) -> str:
        if self.is_upright:
            return "A throw lands around its aim with a normal error, whose standard deviation is `skill` mm."
        return HOP_MODEL

    def base(self, seat: int) -> Spot:
        """Where the seat's counters start."""
        return 0.0, -self.figures["distance"][seat]

    def spot_of(self, state: Throwing) -> Spot:
        """Where the next hop starts."""
        lying = state.lying[state.turn]
        return lying[0] if lying and self.hops_on else self.base(state.turn)

    def error(self, seat: int, length: Any) -> Any:
        """The standard deviation of the seat's hop of this length, or of an array of lengths."""
        return self.figures["skill"][seat] * (1 + 0 * length if self.is_upright else error_share(length))

    # Notation

    def read_written(self, text: str) -> Any:
        seats = self.sides if self.has_lying else ()
        parts = parts_of(text, [*self.parts, *seats, "turn"], self.sides, self.example)
        lying = tuple(tuple(self.read_spots(parts.get(side, ""))) for side in self.sides)
        counters, best = self.start.left, max((zone.points for zone in self.zones), default=MOST_POINTS)
        left = counts_of(parts, "left", self.usually_left(lying), counters)
        score = counts_of(parts, "score", self.start.score, [best * sum(counters)] * len(counters))
        usual = next((seat for seat, spots in enumerate(lying) if spots and self.hops_on), None)
        turn = seat_named(parts["turn"], self.sides) if "turn" in parts else usual
        state = Throwing(self.next_to_throw(left) if turn is None else turn, left, score, lying)
        if not any(left):
            raise ImpossiblePosition("no counter is left to throw, so the game is over")
        if not left[state.turn]:
            raise ImpossiblePosition(f"it is the turn of {self.sides[state.turn]}, who has no counter left")
        self.check(state)
        return state

    def next_to_throw(self, left: Sequence[int]) -> int:
        """The default seat to move: the first of those who have thrown the fewest counters."""
        thrown = [
            (all_ - its if its else MOST_COUNTERS) for all_, its in zip(self.start.left, left, strict=True)
        ]
        return thrown.index(min(thrown))

    def read_spots(self, text: str) -> list[Spot]:
        return [spot for spot, _ in spots_of(text)]

    def usually_left(self, lying: Sequence[Sequence[Spot]]) -> Sequence[int]:
        return self.start.left

    def check(self, state: Throwing) -> None:
        for side, left, spots in zip(self.sides, state.left, state.lying, strict=True):
            if len(spots) > left:
                raise ImpossiblePosition(
                    f"{side} has {len(spots)} counters on the table, and `left:` counts {left}"
                )
            for spot in spots:
                check_on_table(spot, self.half)
                if zone_at(self.zones, *spot):
                    raise ImpossiblePosition(
                        f"the counter at {written_spot(spot)} has landed, so it hops no more"
                    )

    def write(self, state: Any) -> str:
        counts = {name: getattr(state, name) for name in self.parts}
        lying = {side: map(written_spot, spots) for side, spots in zip(self.sides, state.lying, strict=True)}
        return written_parts(counts | lying | {"turn": [self.sides[state.turn]]})
