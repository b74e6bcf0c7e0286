"""The seven games of Pile ou Face for several players."""

from coupsur.games.contract.options import Option, whole_number
from coupsur.games.families.marbles import bitboards
from coupsur.games.families.marbles.rules import MOST_MARBLES, OPTIONS, Marbles, TakingMarbles

_BOX = """

    Two to four play, in the order red, blue, yellow, green; four may form two teams of facing seats. The
    marbles start wherever a shake of the box leaves them, among the 61 holes of a hexagon. Each player has {} of
    them when two play, {} when three do, and {} when four do. The hexagon is sheared onto the grid, so that its
    third direction is the diagonal that falls to the right.
    """
_WALK = """
    A move takes one of your marbles a step to a free neighbouring hole, or else by one or more jumps, each
    over a neighbour of any colour into the free hole just beyond. What is jumped stays. Write a move by its ends:
    `e5-e6`.
    """
_BLOCKED = "Of two players, one who cannot move loses. Of three or four, that player passes."
_EITHER_PARTNER = "In teams, each colour seeks the goal by itself, and the first to reach it wins for both."
_PARTNERS = "In teams, partners' marbles act together, and never take each other."
_LANDING = "Only the marble that has just moved makes a capture, so it is safe to move into a trap."
_RIM = Option(
    "rim", "safe", "Whether a marble on the rim is safe, or open to fewer attackers.", ("safe", "open")
)


def _captures(default: str) -> Option:
    return Option("captures", default, "The captures that win.", ("all",), whole_number(1, 3 * MOST_MARBLES))


def _in_the_box(game: type[Marbles]) -> type[Marbles]:
    """A decorator that appends the rules common to all these games to a game's docstring."""
    shared = _BOX.format(*game.marbles_each) + _WALK * (game.goal != bitboards.FEWEST)
    game.__doc__ = (game.__doc__ or "").rstrip() + shared
    return game


@_in_the_box
class Border(Marbles):
    """Be the first with all your marbles on the rim of the board."""

    name, goal, marbles_each = "pile-ou-face-1", bitboards.BORDER, (12, 10, 8)
    options = OPTIONS
    assumptions = (_BLOCKED, _EITHER_PARTNER)


@_in_the_box
class Fewest(TakingMarbles):
    """End with the fewest marbles. One of your marbles jumps a neighbour into the free hole just beyond, and
    may jump on: `e5xe7xg7`. Every marble jumped is removed, be it your own. You may `pass`, but not twice
    running if you can jump. After the colour to move, a position has a 1 for each player who has just passed
    by choice, and a 0 for each other.
    """

    name, marbles_each = "pile-ou-face-2", (12, 9, 8)
    options = (
        *OPTIONS,
        Option(
            "chains",
            "free",
            "Whether a chain of jumps may stop early, or must be finished.",
            ("free", "finished"),
        ),
    )
    assumptions = (
        "A player jumps only with marbles of their own colour, and a chain may stop after any jump.",
        "A player with no jump passes, and that does not use up the pass by choice.",
        "The game ends when nobody can jump. Sides that tie for the fewest marbles draw.",
        "In teams, partners' marbles are counted together.",
    )


class _Capturing(Marbles):
    def target(self) -> int:
        return 0 if self.settings["captures"] == "all" else int(self.settings["captures"])


@_in_the_box
class Surround(_Capturing):
    """Take the enemy marbles. One is taken when yours stand on every second hole around it, and the holes
    between them are free. That needs three marbles, or two against one in a corner.
    """

    name, goal, marbles_each = "pile-ou-face-3", bitboards.SURROUND, (12, 10, 8)
    options = (*OPTIONS, _captures("all"), _RIM)
    assumptions = (
        "The last side with marbles wins; the option `captures` sets a number instead.",
        "A marble on the rim can be taken only in a corner; with rim=open, two marbles take it anywhere.",
        _LANDING,
        _BLOCKED,
        _PARTNERS,
    )


@_in_the_box
class Ring(Marbles):
    """Be the first to enclose one or more enemy marbles in an unbroken ring of your own."""

    name, goal, marbles_each = "pile-ou-face-4", bitboards.RING, (12, 11, 9)
    options = (*OPTIONS, _RIM)
    assumptions = (
        "The rim closes no ring; with rim=open, a group on it is also caught once it touches only your marbles.",
        "A ring may hold free holes too, and a marble that jumps into one is caught.",
        _BLOCKED,
        _PARTNERS,
    )


@_in_the_box
class Line(Marbles):
    """Be the first with five of your marbles side by side in a straight line."""

    name, goal, marbles_each = "pile-ou-face-5", bitboards.LINE, (12, 10, 8)
    options = (*OPTIONS, Option("line", "5", "The length of a winning line.", read=whole_number(2, 9)))
    assumptions = ("The line has no gap, and a longer one wins too.", _BLOCKED, _EITHER_PARTNER)

    def target(self) -> int:
        return int(self.settings["line"])


@_in_the_box
class Groups(Marbles):
    """Be the first whose marbles all lie in groups of three or more that touch."""

    name, goal, marbles_each = "pile-ou-face-6", bitboards.GROUPS, (12, 11, 10)
    options = OPTIONS
    assumptions = ("A group may have any shape, and may touch other colours.", _BLOCKED, _EITHER_PARTNER)


@_in_the_box
class Sandwich(_Capturing):
    """Take six enemy marbles. One is taken when it lies between two of yours on a straight line, however many
    free holes part them. Two or more between yours are safe. After the colour to move, a position has each
    side's captures.
    """

    name, goal, marbles_each = "pile-ou-face-7", bitboards.SANDWICH, (12, 11, 10)
    options = (*OPTIONS, _captures("6"))
    assumptions = (
        _LANDING,
        "One move may capture along several lines. A side that is alone on the board has won.",
        _BLOCKED,
        "In teams, partners' marbles act together, and their captures are added.",
    )
