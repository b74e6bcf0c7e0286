from tests.naive.grids import cells
from tests.naive.hunts import SLANTED, STRAIGHT, jumps, on_lines, steps

VARIANTS = [
    {"board": "_B._/W..W/WWW."},
    {},
    {"whites": 17, "diagonals": "lines", "first": "blue", "endless": "white-loses"},
]


def moves(position, rules):
    board, side = position.split()
    if board.count("W") <= 3:
        return {}
    if side == "w":
        return {move: f"{after} b" for move, after in steps(board, "W", lambda _: STRAIGHT)}
    ways = on_lines if rules["diagonals"] == "lines" else lambda _: STRAIGHT + SLANTED
    found = dict(steps(board, "B", ways))
    chains = [(f"{origin}x{to}", after) for origin, to, after in jumps(board, "W", ways)]
    for move, before in chains:
        found[move] = before
        chains += [(f"{move}x{to}", after) for _, to, after in jumps(before, "W", ways)]
    if not found and rules["blocked"] == "corner" and not is_cornered(board):
        found["pass"] = board
    return {move: f"{after} w" for move, after in found.items()}


def is_cornered(board):
    """Whether two walls meet at blue's cell."""
    marks = cells(board)
    ((r, c),) = [point for point, mark in marks.items() if mark == "B"]
    walls = [(r + down, c + right) not in marks for down, right in STRAIGHT]
    return any(walls[way] and walls[way - 1] for way in range(4))


def result(position, rules):
    return "win" if position.count("W") <= 3 and position.endswith("b") else "loss"
