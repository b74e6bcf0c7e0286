from tests.naive.grids import cells, changed, name

VARIANTS = [
    {"board": "triangle"},
    {},
    {"board": "french", "vacancy": "c1", "finish": "b4"},
    {"board": "hexagon37"},
    {"board": "hexagon61"},
    {"board": "oooo/o.oo/oooo", "finish": "any"},
]


def moves(position, rules):
    ways = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    if rules["board"].startswith(("triangle", "hexagon")):
        ways += [(1, 1), (-1, -1)]
    board, found = cells(position), {}
    for r, c in board:
        for down, right in ways:
            line = [(r + n * down, c + n * right) for n in range(3)]
            if [board.get(point) for point in line] == ["o", "o", "."]:
                move = f"{name(position, line[0])}x{name(position, line[2])}"
                found[move] = changed(position, dict(zip(line, "..o", strict=True)))
    return found


def result(position, rules):
    pegs = [name(position, point) for point, mark in cells(position).items() if mark == "o"]
    return "win" if len(pegs) == 1 and rules["finish"] in ("any", pegs[0]) else "loss"
