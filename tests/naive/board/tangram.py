"""Tangram: a piece is any three or four points of the grid with the right distances between them."""

import re
from functools import cache
from itertools import combinations, product

VARIANTS = [{}, {"board": "d##b./q###b/.qp.."}, {"board": "##.#p/##.p./...../d#b.."}]
SMALL = ["L:a3c3c5 L:c3c5e3"]

DRAWINGS = {"square": ".db./d##b/q##p/.qp."}
SQUARED_DISTANCES = {
    "L": [4, 4, 8],
    "M": [2, 2, 4],
    "P": [1, 1, 1, 2, 2, 5],
    "Q": [1, 1, 1, 1, 2, 2],
    "S": [1, 1, 2],
}
SPOTS = [(0.5, 0.1), (0.9, 0.5), (0.5, 0.9), (0.1, 0.5)]
HOLDS = {
    "#": lambda x, y: True,
    ".": lambda x, y: False,
    "b": lambda x, y: x + y < 1,
    "q": lambda x, y: x + y > 1,
    "d": lambda x, y: y < x,
    "p": lambda x, y: y > x,
}


def is_inside(spot, triangle):
    def area(a, b, c):
        return abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))

    return sum(area(spot, *side) for side in combinations(triangle, 2)) < area(*triangle) + 1e-9


@cache
def shapes():
    """Each piece in each attitude, with its first corner at the origin: its letter, corners and spots."""
    later = [point for point in product(range(3), range(-2, 3)) if point > (0, 0)]
    spots = [(x + a, y + b) for x, y in product(range(2), range(-2, 2)) for a, b in SPOTS]
    return [
        (letter, points, [s for s in spots if any(is_inside(s, three) for three in combinations(points, 3))])
        for points in (((0, 0), *rest) for n in (2, 3) for rest in combinations(later, n))
        for letter, wanted in SQUARED_DISTANCES.items()
        if sorted((a - c) ** 2 + (b - d) ** 2 for (a, b), (c, d) in combinations(points, 2)) == wanted
    ]


@cache
def placements(board):
    rows = DRAWINGS.get(board, board).split("/")[::-1]
    figure = {
        (round(x + a, 1), round(y + b, 1))
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        for a, b in SPOTS
        if HOLDS[mark](a, b)
    }
    found = {}
    for (letter, points, spots), x, y in product(shapes(), range(len(rows[0])), range(len(rows) + 1)):
        if (covered := {(round(x + a, 1), round(y + b, 1)) for a, b in spots}) <= figure:
            found[f"{letter}:" + "".join(f"{chr(ord('a') + x + a)}{y + b + 1}" for a, b in points)] = covered
    return found


def moves(position, rules):
    every, laid = placements(rules["board"]), re.findall(r"\w:\w+", position)
    covered = set().union(*(every[move] for move in laid))
    return {
        move: " ".join(sorted([*laid, move]))
        for move, spots in every.items()
        if not spots & covered and position.count(move[:2]) < "LLMPQSS".count(move[0])
    }


def result(position, rules):
    return "win" if position.count(":") == 7 else "loss"
