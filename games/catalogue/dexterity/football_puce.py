from collections.abc import Iterator

from coupsur.games.contract.errors import BadOption, ImpossiblePosition
from coupsur.games.contract.skill import Handicap, Measure, by_seat, one_figure
from coupsur.games.families.dexterity import flicking, referee
from coupsur.games.families.dexterity.furniture import table_option
from coupsur.games.families.dexterity.notation import Spot

# Each man's place, as fractions of half the pitch's width and length. A smaller team takes the first ones.
FORMATION = (
    (0, 0.92), (0, 0.18), (-0.2, 0.7), (0.2, 0.7), (0, 0.45), (-0.5, 0.18), (0.5, 0.18),
    (-0.4, 0.45), (0.4, 0.45), (-0.65, 0.7), (0.65, 0.7),
)  # fmt: skip


class FootballPuce(flicking.FlickRules):
    """Each team has eleven men, and three flicks at a turn with which to drive the ball. The turn ends at once if the
    ball or a man touches an opposing man, or if the ball goes out, which gives a throw-in, a goal kick or a corner.
    A shot at goal is announced, and the defender may first move the keeper. The first to five goals wins.

    A position gives places in mm from the centre spot, and the first team attacks the far, positive end:
    `first: 0,200; second: 0,410; ball: 10,260; flicks: 2; score: 1 0; turn: first`. The pitch may also be drawn,
    with `x` for the first team, `o` for the second, `b` for the ball and `.` for an empty cell.
    """

    name, game = "football-puce", referee.FOOTBALL
    example = "first: 0,200; second: 0,410; ball: 10,260; flicks: 2; score: 1 0; turn: first"
    options = (
        *flicking.OPTIONS,
        by_seat("discs", "11", "A team's men.", Measure("discs", 1, len(FORMATION), True)),
        by_seat("goals", "5", "The goals that a team needs.", Measure("goals", 1, 30, True)),
        table_option("600x900"),
        one_figure(
            "posts", "200", "The distance between the centres of a goal's posts.", Measure("mm", 70, 1000)
        ),
    )
    assumptions = (
        flicking.FLICK_MODEL,
        flicking.ASSUMED_DISCS,
        "The teams start 4-3-3, and again after each goal, when the side that conceded kicks off.",
        "A flick that misses the ball only counts as one of the three. A man who leaves the pitch is put back there.",
        "A goal counts if it was announced and no man touched an opposing man. An own goal always counts.",
        "The keeper stands between the ball and the middle of the goal, at most 5 cm out and 10 cm from the ball.",
        "For a restart the ball is put 7 cm inside the line, with the nearest man 5 cm behind it. "
        "There are no penalties.",
    )

    def prepare(self) -> None:
        half_goal = float(self.settings["posts"]) / 2
        if half_goal >= self.half[0]:
            raise BadOption("option 'posts': the goal is narrower than the table")
        self.posts = [(x, y) for x in (-half_goal, half_goal) for y in (-self.half[1], self.half[1])]
        self.world[referee.HALF_GOAL], self.world[referee.GOALS_WANTED :] = half_goal, self.figures["goals"]

    def setup(self) -> None:
        super().setup()
        taker = min(
            (disc for disc in self.start.discs if disc.kind == 0), key=lambda disc: disc.x**2 + disc.y**2
        )
        placed = taker._replace(x=0.0, y=-referee.RESTART_BEHIND)
        self.start = self.start._replace(
            discs=tuple(placed if disc is taker else disc for disc in self.start.discs)
        )

    def line_up(self, count: int) -> Iterator[Spot]:
        return ((x * self.half[0], -y * self.half[1]) for x, y in FORMATION[:count])

    def check(self, state: flicking.Table) -> None:
        super().check(state)
        if not state.flicks:
            raise ImpossiblePosition("`flicks:` counts those that are left in this turn, from 1 to 3")
        if any(goals >= wanted for goals, wanted in zip(state.goals, self.figures["goals"], strict=True)):
            raise ImpossiblePosition("a team has the goals that it needs, so the game is over")

    def handicaps(self) -> list[Handicap]:
        fewest = min(self.counts("goals"))
        return [Handicap("goals", range(1, 31), fewest), *super().handicaps()]
