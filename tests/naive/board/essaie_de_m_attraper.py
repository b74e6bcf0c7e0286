from tests.naive.hunts import SLANTED, jumps, steps

VARIANTS = [{"size": "5x5"}, {}, {"size": "6x6", "capture": "no", "fox": "a1", "first": "hounds"}]
DOWNWARDS = [(1, -1), (1, 1)]


def moves(position, rules):
    board, side = position.split()
    if "F" not in board or "F" in board.split("/")[0]:
        return {}
    if side == "f":
        return {move: f"{after} h" for move, after in steps(board, "F", lambda _: SLANTED)}
    found = dict(steps(board, "H", lambda _: DOWNWARDS))
    if rules["capture"] == "yes":
        captures = jumps(board.replace("H", "B"), "F", lambda _: DOWNWARDS)
        found |= {f"{origin}x{to}": after.replace("B", "H") for origin, to, after in captures}
    return {move: f"{after} f" for move, after in found.items()}


def result(position, rules):
    return "loss"
