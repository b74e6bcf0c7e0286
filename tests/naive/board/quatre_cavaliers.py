from tests.naive.board.armies import open_line, played, points_of, sides
from tests.naive.grids import cells, changed, name
from tests.naive.hunts import SLANTED, STRAIGHT

VARIANTS = [{"board": "..Y/X../R.X", "arrows": 2}, {}, {"size": "4x5", "arrows": 32}]


def in_sight(board, point):
    marks = cells(board)
    return [seen for way in STRAIGHT + SLANTED for seen in open_line(marks, point, way)]


def is_spent(board, rules):
    return board.count("X") - rules.get("board", "").count("X") == 2 * int(rules["arrows"])


def moves(position, rules):
    board, friend, _, turn = sides(position)
    found = {}
    for origin in [] if is_spent(board, rules) else points_of(board, friend):
        for target in in_sight(board, origin):
            move, after = played(board, origin, target, [])
            for arrow in in_sight(after, target):
                found[f"{move}/{name(board, arrow)}"] = changed(after, {arrow: "X"}) + turn
    return found


def result(position, rules):
    board, friend, enemy, _ = sides(position)
    if not is_spent(board, rules):
        return "loss"
    own, theirs = (sum(not in_sight(board, p) for p in points_of(board, piece)) for piece in (friend, enemy))
    return "win" if own < theirs else "loss" if own > theirs else "draw"
