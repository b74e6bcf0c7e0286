from tests.naive.board.armies import line, played, points_of, sides
from tests.naive.grids import cells
from tests.naive.hunts import SLANTED, STRAIGHT

VARIANTS = [
    {"size": "3x3", "deadline": 2},
    {},
    {"size": "4x5", "deadline": "none"},
    {"size": "4x4", "deadline": 6},
]


def camp(board, piece, rules):
    """The cells nearest to a corner."""
    rows, columns = map(int, rules["size"].split("x"))
    row, column = (rows - 1, 0) if piece == "R" else (0, columns - 1)
    return set(sorted(cells(board), key=lambda p: abs(p[0] - row) + abs(p[1] - column))[: int(rules["men"])])


def winner(position, rules):
    board, friend, enemy, _ = sides(position)
    for piece, other in ((enemy, friend), (friend, enemy)):
        men = set(points_of(board, piece))
        if men == camp(board, other, rules):
            return piece
        if rules["deadline"] != "none":
            made = int(position.split()[2]) + (piece == "R" == enemy)
            if made >= int(rules["deadline"]) and men & camp(board, piece, rules):
                return other
    return None


def moves(position, rules):
    board, friend, _, turn = sides(position)
    if rules["deadline"] != "none":
        turn += f" {min(int(position.split()[2]) + (friend == 'Y'), int(rules['deadline']))}"
    found = {}
    for origin in [] if winner(position, rules) else points_of(board, friend):
        marks, reached = cells(board) | {origin: "."}, [origin]
        for point in reached:
            for ahead in (line(marks, point, way) for way in STRAIGHT + SLANTED):
                if len(ahead) > 1 and marks[ahead[0]] != "." == marks[ahead[1]] and ahead[1] not in reached:
                    reached.append(ahead[1])
        steps = [p for way in STRAIGHT + SLANTED for p in line(marks, origin, way)[:1] if marks[p] == "."]
        for target in reached[1:] + steps:
            move, after = played(board, origin, target, [])
            found[move] = after + turn
    return found


def result(position, rules):
    return "win" if winner(position, rules) == sides(position)[1] else "loss"
