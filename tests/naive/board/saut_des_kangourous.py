from tests.naive.board.armies import line, played, points_of, sides
from tests.naive.grids import cells, name
from tests.naive.hunts import SLANTED

VARIANTS = [{"size": "4x4"}, {}, {"size": "7x5"}]


def moves(position, rules):
    board, friend, enemy, turn = sides(position)
    marks, found = cells(board), {}
    for origin in points_of(board, friend) if enemy in board else ():
        for way in SLANTED:
            taken, path, ahead = [], [origin], line(marks, origin, way)
            for before, point in zip([origin, *ahead], ahead, strict=False):
                is_landing = marks[before] == enemy
                if marks[point] == friend or (is_landing and marks[point] == enemy):
                    break
                if is_landing:
                    taken, path = [*taken, before], [*path, point]
                if is_landing or (marks[point] == "." and not taken):
                    move, after = played(board, origin, point, taken)
                    found[move] = after + turn
                if is_landing:
                    found["x".join(name(board, stop) for stop in path)] = after + turn
    return found


def result(position, rules):
    board, _, enemy, _ = sides(position)
    return "loss" if enemy in board else "win"
