from coupsur.games.families.alignment import Alignment, alignment_options

_ANY_LINE = "Any three consecutive points of a line win, though the book also speaks of a side of the board."
_MORRIS = (
    "The book's diagram is lost: the board is that of nine men's morris, three squares joined at their sides.",
    _ANY_LINE,
    "White drops first.",
)


class QueueLeuLeu(Alignment):
    """Each side has three men, and drops them one a turn on the empty points of a 3×3 board. After that, a
    move steps a man to the next point along a row or a column.

    The first to have three men in a row or a column wins. A side that cannot move loses. With
    `diagonals=yes` this is Tapatan.

    A position ends in `w` or `b`, for the side to move. Moves are `b2` and `b2-b3`.
    """

    name = "queue-leu-leu"
    options = alignment_options("3x3", men=3)
    assumptions = (
        "The book's diagram is lost: the board is 3×3, with no diagonals.",
        _ANY_LINE,
        "White drops first.",
    )


class TroisSurTrois(Alignment):
    """Each side has three men, and drops them one a turn on the empty points of three concentric squares,
    which are joined at the middles of their sides. After that, a move steps a man to the next point along a
    line.

    The first to have three men in a straight line wins. A side that cannot move loses.

    A position ends in `w` or `b`, for the side to move. Moves are `d2` and `d2-f2`.
    """

    name = "trois-sur-trois"
    options = alignment_options("three-squares", men=3)
    assumptions = _MORRIS


class MoulinANeuf(Alignment):
    """Each side has nine men, and drops them one a turn on the empty points of three concentric squares,
    which are joined at the middles of their sides. After that, a move steps a man to the next point along a
    line.

    The first to have three men in a straight line wins: unlike nine men's morris, nothing is captured and no
    man flies. A side that cannot move loses.

    A position ends in `w` or `b`, for the side to move. Moves are `d2` and `d2-f2`.
    """

    name = "moulin-a-neuf"
    options = alignment_options("three-squares", men=9)
    assumptions = (*_MORRIS, "A line made while the men are being dropped wins at once.")
