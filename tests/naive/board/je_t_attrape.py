from tests.naive.board.armies import open_line, played, points_of, sides
from tests.naive.grids import cells
from tests.naive.hunts import STRAIGHT

VARIANTS = [{"board": "B../.../W.W"}, {}, {"size": "4x7"}]


def moves(position, rules):
    board, friend, enemy, turn = sides(position)
    marks, found = cells(board), {}
    for origin in points_of(board, friend) if enemy in board else ():
        for r, c in [target for way in STRAIGHT for target in open_line(marks, origin, way)]:
            taken = [
                (r + down, c + right)
                for down, right in STRAIGHT
                if marks.get((r + down, c + right)) == enemy
                and (
                    marks.get((r - down, c - right)) == enemy
                    or marks.get((r + 2 * down, c + 2 * right)) == friend
                )
            ]
            move, after = played(board, origin, (r, c), taken)
            found[move] = after + turn
    return found


def result(position, rules):
    board, _, enemy, _ = sides(position)
    return "loss" if enemy in board else "win"
