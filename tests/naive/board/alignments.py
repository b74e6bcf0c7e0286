"""Dropping, stepping and lining up, on boards whose lines are written out."""

from itertools import pairwise

from tests.naive.grids import cells, changed, name

# By board: the lines along its sides, those that point at the centre, and the diagonals.
LINES = {
    "3x3": ("a1b1c1 a3b3c3 a1a2a3 c1c2c3", "a2b2c2 b1b2b3", "a1b2c3 a3b2c1"),
    "two-squares": ("a1c1e1 a5c5e5 a1a3a5 e1e3e5 b2c2d2 b4c4d4 b2b3b4 d2d3d4", "a3b3 d3e3 c1c2 c4c5", ""),
    "three-squares": (
        "a1d1g1 a7d7g7 a1a4a7 g1g4g7 b2d2f2 b6d6f6 b2b4b6 f2f4f6 c3d3e3 c5d5e5 c3c4c5 e3e4e5",
        "a4b4c4 e4f4g4 d1d2d3 d5d6d7",
        "a1b2c3 e5f6g7 a7b6c5 e3f2g1",
    ),
}


def lines(rules, winning):
    sides, radial, diagonal = LINES[rules["board"]]
    others = f"{radial} {diagonal if rules['diagonals'] == 'yes' else ''}"
    chosen = sides if winning and rules["lines"] == "sides" else f"{sides} {others}"
    return [[line[at : at + 2] for at in range(0, len(line), 2)] for line in chosen.split()]


def has_line(board, piece, rules):
    held = {name(board, point) for point, mark in cells(board).items() if mark == piece}
    return any(len(line) == 3 and held.issuperset(line) for line in lines(rules, winning=True))


def moves(position, rules):
    board, side = position.split()
    piece, then = side.upper(), " b" if side == "w" else " w"
    if has_line(board, "W", rules) or has_line(board, "B", rules):
        return {}
    marks = cells(board)
    at = {name(board, point): point for point in marks}
    if board.count(piece) < int(rules["men"]):
        return {to: changed(board, {at[to]: piece}) + then for to in at if marks[at[to]] == "."}
    joined = [
        pair for line in lines(rules, winning=False) for way in (line, line[::-1]) for pair in pairwise(way)
    ]
    return {
        f"{a}-{b}": changed(board, {at[a]: ".", at[b]: piece}) + then
        for a, b in joined
        if (marks[at[a]], marks[at[b]]) == (piece, ".")
    }


def result(position, rules):
    return "loss"
