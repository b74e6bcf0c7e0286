"""What the games of sliding discs share: the model of a flick, the table and the notation."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import BadOption, ImpossiblePosition, InputError, UnreadablePosition
from coupsur.games.contract.sides import side_called, split_off_side
from coupsur.games.contract.skill import Handicap, Measure, SeatOption, SkillRules, by_seat, one_figure
from coupsur.games.equipment.drawing import BLANK, Drawing, Spaces
from coupsur.games.families.dexterity import discs as physics
from coupsur.games.families.dexterity import referee
from coupsur.games.families.dexterity.furniture import check_on_table, half_sides
from coupsur.games.families.dexterity.notation import (
    Spot,
    counts_of,
    part_names,
    parts_of,
    seat_named,
    spots_of,
    written_parts,
    written_spot,
)

DIAMETER, HARDEST = 30.0, 4000.0  # mm. HARDEST is how far the hardest flick would slide
SLOWING = 2500.0  # mm/s². It sets only the time that a flick takes, since its strength is given as a length
SPEED_ERROR_A_DEGREE = 3.0  # per cent
MARKS = "xob"  # of the first side, the second and the ball
_DRAWN_CELL = 50  # mm
# The least error of angle, in degrees. More accurate players would repeat one line of play, and its winner
# would then be an accident of the policy.
_LEAST_ERROR = 1

FLICK_MODEL = (
    "Discs slide with friction and collide with restitution. A flick has a normal error of `skill` degrees in its "
    "angle, and a log-normal one of `speed-error` per cent in its speed."
)
ASSUMED_DISCS = (
    f"A disc is {DIAMETER:g} mm wide, does not spin, and is off the table once its centre is. The hardest flick would "
    f"slide {HARDEST / 1000:g} m."
)
OPTIONS = (
    by_seat(
        "skill",
        "6",
        "The standard deviation of a flick's angle. Less is better.",
        Measure("degrees", _LEAST_ERROR, 45),
    ),
    by_seat(
        "speed-error",
        None,
        f"The standard deviation of a flick's speed. Without it, {SPEED_ERROR_A_DEGREE:g} for each degree of `skill`.",
        Measure("per cent", 0, 150),
    ),
    one_figure(
        "restitution", "0.8", "The share of their closing speed at which two discs part.", Measure("", 0.2, 1)
    ),
)


def discs_option(default: int) -> SeatOption:
    return by_seat("discs", str(default), "A player's discs.", Measure("discs", 1, 16, True))


POLICIES = {"best": "Try likely flicks with the player's error, and play the one that does best on average."}


class Disc(NamedTuple):
    kind: int
    x: float
    y: float
    is_fresh: bool = False


class Table(NamedTuple):
    turn: int
    discs: tuple[Disc, ...]  # the ball first, if there is one
    flicks: int = referee.FLICKS_A_TURN  # the flicks left in this turn, in football
    goals: tuple[int, ...] = (0, 0)


class FlickRules(SkillRules):
    family, records = "flicking", "flicks"
    game: ClassVar[int]  # the game's number in `referee.py`
    example: ClassVar[str] = "first: 0,-200 90,-150; second: 20,250; turn: first"
    posts: Sequence[Spot] = ()
    policies = POLICIES

    def setup(self) -> None:
        super().setup()
        self.half, self.has_ball = half_sides(self.settings), self.game == referee.FOOTBALL
        usual = tuple(SPEED_ERROR_A_DEGREE * skill for skill in self.figures["skill"])
        # For each side: the error of the angle, in radians, and that of the logarithm of the speed.
        self.errors = np.array(
            [np.radians(self.figures["skill"]), np.divide(self.figures.get("speed-error", usual), 100)]
        ).T.copy()
        self.world = np.zeros(referee.RULES_SIZE)
        self.world[: physics.WORLD_SIZE] = *self.half, DIAMETER, SLOWING, float(self.settings["restitution"])
        self.world[[referee.GAME, referee.HARDEST]] = self.game, HARDEST
        self.prepare()
        self.start = self.lined_up(self.counts("discs"))
        try:
            self.check(self.start)
        except ImpossiblePosition as error:
            raise BadOption(f"the table is too small for so many discs: {error}") from None

    def lined_up(self, counts: Sequence[int]) -> Table:
        discs = [Disc(physics.BALL, 0.0, 0.0)] * self.has_ball
        for side, count in enumerate(counts):
            turn = 1 - 2 * side  # the second side's line-up is the first's, turned half round
            spots = [(round(turn * x, 1) + 0, round(turn * y, 1) + 0) for x, y in self.line_up(count)]
            discs += [Disc(side, x, y, not self.has_ball) for x, y in spots]
        return Table(0, tuple(discs))

    def prepare(self) -> None:
        """Set up whatever the game has besides its discs."""

    @abstractmethod
    def line_up(self, count: int) -> Iterator[Spot]:
        """Where the first side's discs start."""

    @property
    def model(self) -> str:
        return FLICK_MODEL

    def handicaps(self) -> list[Handicap]:
        most = max(self.counts("discs"))
        return [Handicap("discs", range(most, 0, -1), most)]

    def rows(self, state: Table) -> Array:
        """The discs as the simulator takes them."""
        every = [*state.discs, *(Disc(physics.POST, *spot) for spot in self.posts)]
        rows = np.zeros((len(every), physics.COLUMNS))
        rows[:, [physics.KIND, physics.X, physics.Y, physics.IS_FRESH]] = every
        return rows

    def tally(self, state: Table) -> Array:
        return np.array([0, state.turn, state.turn, state.flicks, *state.goals], np.int64)

    # Notation

    def read_written(self, text: str) -> Any:
        rest = ("flicks", "score", "turn") if self.has_ball else ("turn",)
        if all(side_called(self.sides, name) is None for name in part_names(text)):
            discs, parts = self._drawn(text, rest)
        else:
            parts = parts_of(text, [*self.sides, *["ball"] * self.has_ball, *rest], self.sides, self.example)
            discs = [
                Disc(kind, *spot, is_fresh)
                for kind, name in enumerate([*self.sides, "ball"])
                for spot, is_fresh in spots_of(parts.get(name, ""), takes_stars=not self.has_ball)
            ]
        (flicks,) = counts_of(parts, "flicks", [referee.FLICKS_A_TURN], [referee.FLICKS_A_TURN])
        goals = counts_of(parts, "score", (0, 0), self.world[referee.GOALS_WANTED :].astype(int).tolist())
        discs.sort(key=lambda disc: (disc.kind != physics.BALL, disc.kind))
        state = Table(seat_named(parts.get("turn", "first"), self.sides), tuple(discs), flicks, goals)
        self.check(state)
        return state

    def _drawn(self, text: str, rest: Sequence[str]) -> tuple[list[Disc], dict[str, str]]:
        """Read a drawing of the whole table, far side at the top.

        The position's other parts may follow it.
        """
        at = min(
            (text.lower().find(f"{name}:") for name in rest if f"{name}:" in text.lower()), default=len(text)
        )
        drawn, parts = text[:at], parts_of(text[at:], rest, self.sides, self.example) if text[at:] else {}
        if not parts and (split := split_off_side(self.sides, drawn)):
            drawn, parts = split[0], {"turn": self.sides[split[1]]}
        try:
            rows = Drawing.read(drawn.rstrip("; "), MARKS[: 2 + self.has_ball] + ".+", Spaces.LAYOUT).rows
            if min(len(rows), len(rows[0])) < 3 or any(BLANK in row for row in rows):
                raise InputError("it needs three rows or more, all as long, with a dot for each empty cell")
        except InputError as error:
            raise UnreadablePosition(
                f"cannot read the table as a drawing: {error}. It can also be typed, as `{self.example}`"
            ) from None
        across, along = 2 * self.half[0] / len(rows[0]), 2 * self.half[1] / len(rows)
        return [
            Disc(
                MARKS.index(mark),
                round((c + 0.5) * across - self.half[0], 1),
                round(self.half[1] - (r + 0.5) * along, 1),
            )
            for r, row in enumerate(rows)
            for c, mark in enumerate(row)
            if mark in MARKS
        ], parts

    def check(self, state: Table) -> None:
        kinds = [disc.kind for disc in state.discs]
        for side, (name, most) in enumerate(zip(self.sides, self.counts("discs"), strict=True)):
            if not 0 < kinds.count(side) <= most:
                raise ImpossiblePosition(
                    f"{name} has {kinds.count(side)} discs, where a game in progress has 1 to {most}"
                )
        if kinds.count(physics.BALL) != self.has_ball:
            raise ImpossiblePosition(f"there is one ball, and this position has {kinds.count(physics.BALL)}")
        spots = [(disc.x, disc.y) for disc in state.discs]
        for spot in spots:
            check_on_table(spot, self.half)
        for one, other in combinations([*spots, *self.posts], 2):
            if math.dist(one, other) < DIAMETER - 0.15:  # places are rounded to a tenth
                raise ImpossiblePosition(
                    f"the discs at {written_spot(one)} and {written_spot(other)} overlap: each is {DIAMETER:g} mm wide"
                )

    def write(self, state: Any) -> str:
        parts: dict[str, Any] = {
            name: [written_spot(disc[1:]) + "*" * disc.is_fresh for disc in state.discs if disc.kind == kind]
            for kind, name in enumerate([*self.sides, "ball"])
        }
        if self.has_ball:
            parts |= {"flicks": [state.flicks], "score": state.goals}
        return written_parts(parts | {"turn": [self.sides[state.turn]]})

    def show(self, state: Any, paths: Sequence[Sequence[Spot]] = ()) -> str:
        """A rough drawing, which `read` takes too. A `+` marks the cells that the paths cross."""
        columns, rows = (min(round(2 * half / _DRAWN_CELL), 30) for half in self.half)
        cells = [["."] * columns for _ in range(rows)]
        marks: list[Any] = [
            ("+", *spot) for path in paths for ends in pairwise(path) for spot in np.linspace(*ends, 2 * rows)
        ]
        for mark, x, y in [*marks, *((MARKS[disc.kind], disc.x, disc.y) for disc in reversed(state.discs))]:
            row = min(int((1 - y / self.half[1]) / 2 * rows), rows - 1)
            cells[row][min(int((1 + x / self.half[0]) / 2 * columns), columns - 1)] = mark
        rest = {"flicks": [state.flicks], "score": state.goals} if self.has_ball else {}
        return "\n".join([*map(" ".join, cells), written_parts(rest | {"turn": [self.sides[state.turn]]})])
