from itertools import combinations

from tests.naive.grids import cells, changed, name
from tests.naive.hunts import jumps, on_lines, steps

VARIANTS = [{"board": "_._/.../CCC"}, {}, {"board": "small", "captures": 2}]
FLEETS = {"cross": 24, "small": 7}


def have_won(board, rules):
    """The agents."""
    fleet = FLEETS.get(rules["board"], rules["board"].count("c"))
    return fleet - board.count("C") >= int(rules.get("captures", fleet))


def moves(position, rules):
    board, side = position.replace("A", "B").split()
    if have_won(board, rules):
        return {}
    if side == "c":
        found = dict(steps(board, "C", lambda _: [(-1, 0), (0, -1), (0, 1)]))
    elif "B" not in board:
        pairs = combinations([point for point, mark in cells(board).items() if mark == "."], 2)
        found = {name(board, a) + name(board, b): changed(board, {a: "B", b: "B"}) for a, b in pairs}
    else:
        found = dict(steps(board, "B", on_lines)) | {
            f"{a}x{b}": after for a, b, after in jumps(board, "C", on_lines)
        }
    return {move: after.replace("B", "A") + (" a" if side == "c" else " c") for move, after in found.items()}


def result(position, rules):
    return "win" if have_won(position, rules) and position.endswith("a") else "loss"
