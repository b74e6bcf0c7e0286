from coupsur.games.families.dice.track import Track, track_options

BOOK = """
    last 63
    9 again, 18 again, 27 again, 36 again, 45 again, 54 again
    6 to 12, 26 to 29, 42 to 30, 58 to start
    31 miss 1, 53 miss 1, 52 prison 2
"""


class JeuDeLOie(Track):
    """Throw two dice and move on by their sum. The first to land exactly on 63 wins; a throw that is too
    large bounces back from it.

    On 9, 18, 27, 36, 45 and 54 you throw again. Square 6 leads to 12, 26 to 29, 42 to 30, and 58 to the start.
    On 31 and 53 you miss a turn. Square 52 is the prison: you miss two turns, unless another player arrives
    there first.

    A position gives each player's square, then the side to move: `52+2 30 second` has the first player in
    prison for two more turns. A move is the sum thrown, or `pass` for a missed turn.
    """

    name = "jeu-de-l-oie"
    boards = {"book": BOOK}  # noqa: RUF012
    options = track_options(
        "book", 63, dice="2", start="1", doubles="no", again="always", overshoot="bounce", occupied="share"
    )
    assumptions = (
        "The first square, on which pieces start, is number 1.",
        "Pieces share squares, since the book names no capture. occupied=swap gives the traditional one.",
        "A player who frees a prisoner is imprisoned in turn.",
        "A special square also acts on a piece that bounces back to it, and a second throw is always taken.",
    )
