from tests.naive.grids import cells, changed, name

VARIANTS = [{"size": "3x3", "tiles": "322"}, {}, {"board": "_####/#####/##_##/####_", "tiles": "4321"}]


def moves(position, rules):
    board, side, *hands = position.split()
    marks, mover, found = cells(board), "fs".index(side), {}
    for tile in set(hands[mover]) - {"-"}:
        left = [*hands[:mover], hands[mover].replace(tile, "", 1) or "-", *hands[mover + 1 :]]
        for (r, c), (up, right) in [(point, way) for point in marks for way in ((1, 0), (0, 1))]:
            covered = [(r - n * up, c + n * right) for n in range(int(tile))]
            if all(marks.get(point) == "." for point in covered):
                move = "-".join(name(board, end) for end in dict.fromkeys([covered[0], covered[-1]]))
                found[move] = " ".join([changed(board, dict.fromkeys(covered, "X")), "sf"[mover], *left])
    return found


def result(position, rules):
    return "loss"
