from tests.naive.board.armies import line, played, points_of, sides
from tests.naive.grids import cells
from tests.naive.hunts import SLANTED, STRAIGHT

VARIANTS = [{"size": "3x3", "captures": 2}, {}, {"size": "6x8", "diagonals": "yes", "captures": 9}]


def is_beaten(board, piece, rules):
    rows, columns = map(int, rules["size"].split("x"))
    army = 2 * ((columns if piece == "R" else rows) - 2)
    return piece not in board or army - board.count(piece) >= int(rules["captures"])


def moves(position, rules):
    board, friend, enemy, turn = sides(position)
    marks, found = cells(board), {}
    if is_beaten(board, friend, rules) or is_beaten(board, enemy, rules):
        return {}
    for origin in points_of(board, friend):
        for down, right in STRAIGHT + SLANTED * (rules["diagonals"] == "yes"):
            ahead, behind = line(marks, origin, (down, right)), line(marks, origin, (-down, -right))
            length = sum(marks[point] != "." for point in [*ahead, origin, *behind])
            if length > len(ahead):
                continue
            *crossed, target = ahead[:length]
            if marks[target] != friend and all(marks[point] != enemy for point in crossed):
                move, after = played(board, origin, target, [target] * (marks[target] == enemy))
                found[move] = after + turn
    return found


def result(position, rules):
    board, _, enemy, _ = sides(position)
    return "win" if is_beaten(board, enemy, rules) else "loss"
