from tests.naive.grids import cells, name
from tests.naive.hunts import jumps, on_lines, steps

VARIANTS = [{"board": ".W./.../SSS", "fold": "a3,b3"}, {}, {"board": "small", "first": "wolves"}]
FLOCKS = {"cross": 20, "small": 8}
FOLDS = {"cross": "c7,d7,e7,c6,d6,e6,c5,d5,e5", "small": "b3,c3,d3"}


def moves(position, rules):
    board, side = position.replace("W", "B").split()
    sheep = {name(board, point) for point, mark in cells(board).items() if mark == "S"}
    captured = FLOCKS.get(rules["board"], rules["board"].count("s")) - len(sheep)
    if captured >= int(rules["captures"]) or sheep >= set(
        (rules.get("fold") or FOLDS[rules["board"]]).split(",")
    ):
        return {}
    if side == "s":
        found = dict(steps(board, "S", lambda _: [(-1, 0), (0, -1), (0, 1)]))
    else:
        found = dict(steps(board, "B", on_lines))
        chains = [(f"{origin}x{to}", after) for origin, to, after in jumps(board, "S", on_lines)]
        for move, before in chains:
            found[move] = before
            further = jumps(before, "S", on_lines)
            chains += [(f"{move}x{to}", after) for origin, to, after in further if move.endswith(origin)]
    return {move: after.replace("B", "W") + (" w" if side == "s" else " s") for move, after in found.items()}


def result(position, rules):
    return "loss"
