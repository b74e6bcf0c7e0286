from tests.naive.grids import cells, changed, name
from tests.naive.main import nim

VARIANTS = [
    {"size": "3x3"},
    {},
    {"size": "6x6"},
    {"size": "2x7", "most": 2, "last": "wins"},
    {"board": ".#./###/#.#"},
    {"size": "6x11", "most": 3},
]

result = nim.result


def moves(position, rules):
    board, found = cells(position), {}
    for first in board:
        for up, right in ((1, 0), (0, 1)):
            run, point = [], first
            while board.get(point) == "o" and len(run) < int(rules.get("most", 99)):
                run.append(point)
                ends = dict.fromkeys([name(position, first), name(position, point)])
                found["-".join(ends)] = changed(position, dict.fromkeys(run, "."))
                point = (point[0] - up, point[1] + right)
    return found
