"""Small games as a user would write them, with holes for a test to fill."""

from textwrap import dedent, indent

COUNTDOWN = """\
import coupsur
{head}

class Countdown(coupsur.Rules):
    name = "countdown"
    start = (12,)

    @staticmethod
    def moves(data, position, out):
        count = min(position[0], {most})
        for taken in range(count):
            out[taken, 0] = position[0] - taken - 1
        return count

    def read(self, text):
        return (int(text),)

    def write(self, state):
        return str(state[0])

    def name_move(self, state, child):
        return f"take{{state[0] - child[0]}}"
{body}
"""

# Twelve counters are lost if a move takes at most three, and won if it takes at most four.
VALUES = {3: "loss", 4: "win"}


def countdown(path, head="", most="MOST", body=""):
    path.write_text(COUNTDOWN.format(head=dedent(head), most=most, body=indent(dedent(body), "    ")))
    return path


def three_in_a_row(path, symmetric):
    """Discs fall down the columns of this board, so it has no symmetry but that from left to right."""
    path.write_text(f"""\
import coupsur

LINES = (0x007, 0x00E, 0x070, 0x0E0, 0x700, 0xE00, 0x111, 0x222, 0x444, 0x888, 0x421, 0x842, 0x124, 0x248)


class Falling(coupsur.GridRules):
    drawing = "..../..../...."
    pieces = "XO"
    sides = ("x", "o")
    symmetric = {symmetric!r}

    @staticmethod
    def moves(data, position, out):
        taken, count = position[0] | position[1], 0
        for cell in range(12):
            if not taken >> cell & 1 and (cell >= 8 or taken >> cell + 4 & 1):
                out[count, 0], out[count, 1], out[count, 2] = position[0], position[1], 1 - position[2]
                out[count, position[2]] |= 1 << cell
                count += 1
        return count

    @staticmethod
    def outcome(data, position):
        for line in LINES:
            if position[1 - position[2]] & line == line:
                return coupsur.LOSS
        return coupsur.DRAW if position[0] | position[1] == 0xFFF else coupsur.ONGOING
""")
    return path


def pawns(path, symmetric):
    """Hexapawn. Only the mirror from left to right keeps its rules, and only that one keeps its start."""
    path.write_text(f"""\
import coupsur


class Pawns(coupsur.GridRules):
    drawing = "BBB/.../WWW"
    pieces = "WB"
    sides = ("white", "black")
    symmetric = {symmetric!r}

    @staticmethod
    def moves(data, position, out):
        side, count = position[2], 0
        mine, theirs = position[side], position[1 - side]
        for cell in range(9):
            for aside in range(-1, 2):
                target = cell + 6 * side - 3 + aside
                if not (mine >> cell & 1 and 0 <= target < 9 and 0 <= cell % 3 + aside < 3):
                    continue
                if theirs >> target & 1 if aside else not (mine | theirs) >> target & 1:
                    out[count, side] = mine ^ 1 << cell ^ 1 << target
                    out[count, 1 - side], out[count, 2] = theirs & ~(1 << target), 1 - side
                    count += 1
        return count

    @staticmethod
    def outcome(data, position):
        return coupsur.LOSS if position[0] & 0o007 or position[1] & 0o700 else coupsur.ONGOING
""")
    return path
