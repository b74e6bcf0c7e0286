from itertools import combinations

from tests.naive.grids import cells, changed, name

VARIANTS = [{"size": "2x2"}, {}, {"size": "2x3"}]


def moves(position, rules):
    board, side, *is_choosing = position.split()
    marks, gap = cells(board), board.index("_")
    left, right = [p for p in marks if p[1] < gap], [p for p in marks if p[1] > gap]
    if any(all(marks[point] == "o" for point in points) for points in (left, right)):
        return {}
    own = left if side == "f" else right
    then = " f" if side == "s" else " s choose" if is_choosing else " s"
    if is_choosing:
        turns = {name(board, a) + name(board, b): [a, b] for a, b in combinations(own, 2)}
    else:
        turns = {name(board, p): [q for q in own if abs(p[0] - q[0]) + abs(p[1] - q[1]) <= 1] for p in own}
    return {
        move: changed(board, {p: "o" if marks[p] == "." else "." for p in points}) + then
        for move, points in turns.items()
    }


def result(position, rules):
    return "loss"
