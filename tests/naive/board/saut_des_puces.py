from tests.naive.grids import cells, changed, name

VARIANTS = [{"board": "WW./.BB"}, {}, {"capture": "compulsory"}]
FELLI = ["a5 c5 e5", "b4 c4 d4", "b2 c2 d2", "a1 c1 e1", "a5 b4 c3 d2 e1", "e5 d4 c3 b2 a1", "c5 c4 c3 c2 c1"]
GRID = ["a2 b2 c2", "a1 b1 c1", "a1 a2", "b1 b2", "c1 c2"]


def runs(board, rules, wanted):
    """Each run of consecutive points that holds these marks, as their names and as points."""
    marks = cells(board)
    at = {name(board, point): point for point in marks}
    for line in map(str.split, FELLI if rules["board"] == "felli" else GRID):
        for way in (line, line[::-1]):
            for names in (way[first : first + len(wanted)] for first in range(len(way))):
                if "".join(marks[at[point]] for point in names) == wanted:
                    yield names, [at[point] for point in names]


def moves(position, rules):
    board, side = position.split()
    mine, theirs = ("W", "B") if side == "w" else ("B", "W")
    if theirs not in board:
        return {}
    found, must = {}, rules["capture"] == "compulsory"

    def jump(move, before):
        further = [run for run in runs(before, rules, f"{mine}{theirs}.") if move[-2:] in ("", run[0][0])]
        if move and not (must and further):
            found[move] = before
        for names, points in further:
            jump(
                f"{move or names[0]}x{names[2]}", changed(before, dict(zip(points, f"..{mine}", strict=True)))
            )

    jump("", board)
    if not (must and found):
        for names, (origin, to) in runs(board, rules, f"{mine}."):
            found["-".join(names)] = changed(board, {origin: ".", to: mine})
    return {move: f"{after} {theirs.lower()}" for move, after in found.items()}


def result(position, rules):
    return "loss"
