"""The seven games of Pile ou Face for several players. `game` is the number that the book gives each."""

from tests.naive.grids import cells, changed, name

AROUND = [(0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0)]


def away(point, way, times=1):
    return point[0] + times * way[0], point[1] + times * way[1]


def beside(board, point):
    return [away(point, way) for way in AROUND if away(point, way) in board]


def sides(rules):
    return ["RY", "BG"] if rules["teams"] == "yes" else list("RBYG"[: int(rules["players"])])


def side_of(colour, rules):
    return next(side for side in sides(rules) if colour in side)


def spread(board, points, marks):
    """All that can be reached from these points through cells with these marks."""
    found = list(points)
    for point in found:
        found += [near for near in beside(board, point) if board[near] in marks and near not in found]
    return set(found)


def chains(board, path, takes):
    """Every chain of jumps that goes on from this path, with the board after it."""
    for way in AROUND:
        over, end = away(path[-1], way), away(path[-1], way, 2)
        if board.get(over, ".") != "." and board.get(end) == "." and (takes or end not in path):
            after = board | {path[-1]: ".", end: board[path[-1]]} | ({over: "."} if takes else {})
            yield [*path, end], after
            yield from chains(after, [*path, end], takes)


def can_jump(board, points):
    return any(any(chains(board, [point], True)) for point in points if board[point] != ".")


def surrounded(board, end, friends, rules):
    for point in beside(board, end):
        ring = [board.get(away(point, way)) for way in AROUND]
        if board[point] not in friends + "." and (rules["rim"] == "open" or ring.count(None) != 2):
            for first in (0, 1):
                posts, gaps = [mark for mark in ring[first::2] if mark], ring[1 - first :: 2]
                if len(posts) > 1 and set(posts) <= set(friends) and set(gaps) <= {".", None}:
                    yield point


def sandwiched(board, end, friends):
    for way in AROUND:
        met = [p for p in (away(end, way, n) for n in range(1, 9)) if board.get(p, ".") != "."]
        if len(met) > 1 and board[met[0]] not in friends and board[met[1]] in friends:
            yield met[0]


def has_won(game, board, colour, counts, rules):
    mine, friends = [point for point in board if board[point] == colour], side_of(colour, rules)
    rim = [point for point in board if len(beside(board, point)) < 6]
    enemies = {point for point in board if board[point] not in friends + "."}
    if game == 1:
        return set(mine) <= set(rim)
    if game == 4:
        others = set("RBYG.") - set(friends)
        free = spread(board, [point for point in rim if board[point] in others], others)
        if rules["rim"] == "open":
            free &= spread(board, [point for point in board if board[point] == "."], others)
        return not enemies <= free
    if game == 5:
        length = range(int(rules["line"]))
        return any(all(away(point, way, n) in mine for n in length) for point in mine for way in AROUND)
    if game == 6:
        return all(len(spread(board, [point], colour)) >= 3 for point in mine)
    return not enemies or (bool(counts) and counts[sides(rules).index(friends)] >= int(rules["captures"]))


def winners(game, position, rules):
    text, mover, *counts = position.split()
    board, colours = cells(text), "RBYG"[: int(rules["players"])]
    if game == 2:
        left = {side: sum(mark in side for mark in board.values()) for side in sides(rules)}
        return [] if can_jump(board, board) else [side for side in left if left[side] == min(left.values())]
    turn = colours.index(mover.upper())
    for colour in reversed(colours[turn:] + colours[:turn]):
        if has_won(game, board, colour, list(map(int, counts)), rules):
            return [side_of(colour, rules)]
    return []


def moves(game, position, rules):
    if winners(game, position, rules):
        return {}
    text, mover, *counts = position.split()
    board, colour, colours = cells(text), mover.upper(), "rbyg"[: int(rules["players"])]
    friends, turn, found = side_of(colour, rules), colours.index(mover), {}

    def written(after, counter=0, count=None):
        numbers = [str(count) if n == counter and count is not None else old for n, old in enumerate(counts)]
        return " ".join([changed(text, after), colours[(turn + 1) % len(colours)], *numbers])

    for origin in [point for point in board if board[point] == colour]:
        if game == 2:
            for path, after in chains(board, [origin], True):
                if rules["chains"] == "free" or not can_jump(after, path[-1:]):
                    found["x".join(name(text, point) for point in path)] = written(after, turn, 0)
            continue
        ends = {path[-1] for path, _ in chains(board, [origin], False)}
        for end in ends | {point for point in beside(board, origin) if board[point] == "."}:
            after, taken = board | {origin: ".", end: colour}, []
            if game in (3, 7):
                taken = list(
                    surrounded(after, end, friends, rules) if game == 3 else sandwiched(after, end, friends)
                )
            side = sides(rules).index(friends)
            move = name(text, origin) + ("x" if taken else "-") + name(text, end)
            found[move] = written(
                after | dict.fromkeys(taken, "."), side, counts and int(counts[side]) + len(taken)
            )
    if game == 2 and not (found and counts[turn] == "1"):
        found["pass"] = written(board, turn, int(bool(found)))
    return found or ({"pass": written(board)} if len(colours) > 2 else {})


def result(game, position, rules):
    first, side = winners(game, position, rules), side_of(position.split()[1].upper(), rules)
    return "win" if first == [side] else "draw" if side in first else "loss"
