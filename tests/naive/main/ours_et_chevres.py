from tests.naive.grids import cells, changed, name
from tests.naive.hunts import jumps, on_lines, steps

VARIANTS = [
    {"size": "3x3", "goats": 4, "captures": 2},
    {},
    {"board": "B...B/...../_..._/_.B._", "goats": 9, "captures": 3},
]


def moves(position, rules):
    board, side, captured = position.split()
    if int(captured) == int(rules["captures"]):
        return {}
    if side == "b":
        taken = {f"{a}x{b}": f"{after} g {int(captured) + 1}" for a, b, after in jumps(board, "G", on_lines)}
        return taken | {move: f"{after} g {captured}" for move, after in steps(board, "B", on_lines)}
    if board.count("G") + int(captured) < int(rules["goats"]):
        empty = [point for point, mark in cells(board).items() if mark == "."]
        return {name(board, point): f"{changed(board, {point: 'G'})} b {captured}" for point in empty}
    return {move: f"{after} b {captured}" for move, after in steps(board, "G", on_lines)}


def result(position, rules):
    return "win" if position.endswith(f"b {rules['captures']}") else "loss"
