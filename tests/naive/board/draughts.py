"""Draughts on a written board."""

from itertools import takewhile

from tests.naive.grids import cells, changed, name
from tests.naive.hunts import SLANTED


def moves(position, rules):
    board, side = position.split()
    (man, king), enemies = ("WQ", "BK") if side == "w" else ("BK", "WQ")
    if not set(enemies) & set(board):
        return {}
    last, ahead, is_english = board.count("/"), -1 if side == "w" else 1, rules["preset"] == "english"
    if rules.get("facing") == "corner":
        forwards = [way for way in SLANTED if way != (-ahead, -ahead)]
        crowns = [(0, 1), (1, 0)] if side == "w" else [(last, last - 1), (last - 1, last)]
    else:
        forwards = [(ahead, -1), (ahead, 1)]
        crowns = [point for point in cells(board) if point[0] == (0 if side == "w" else last)]
    flies = rules["preset"] == "international"
    man_jumps = SLANTED if rules.get("backwards", "no" if is_english else "yes") == "yes" else forwards
    man_takes = (
        enemies
        if rules.get("kings", "exposed" if is_english or flies else "safe") == "exposed"
        else enemies[0]
    )
    found = {}

    def arrive(move, after, point):
        found[move] = changed(after, {point: king} if point in crowns else {}) + f" {enemies[0].lower()}"

    def jump(move, before, point):
        marks, (r, c), has_jumped, goes_on = cells(before), point, "x" in move, False
        is_man = marks[point] == man
        is_stopped = is_man and point in crowns and rules["promotion"] == "stops"
        for down, right in () if is_stopped else man_jumps if is_man else SLANTED:
            over, to = (r + down, c + right), (r + 2 * down, c + 2 * right)
            if marks.get(to) == "." and marks[over] in (man_takes if is_man else enemies):
                goes_on = True
                jump(
                    f"{move}x{name(board, to)}",
                    changed(before, {point: ".", over: ".", to: marks[point]}),
                    to,
                )
        if has_jumped and not goes_on:
            arrive(move, before, point)

    def run(marks, point, way, reach):
        """The empty squares that lie next in one direction."""
        ahead = [(point[0] + n * way[0], point[1] + n * way[1]) for n in range(1, reach + 1)]
        return list(takewhile(lambda square: marks.get(square) == ".", ahead))

    def sweep(move, lifted, piece, point, taken):
        """The international capture. The piece is off the board, and its victims are still on it."""
        marks, reach = cells(lifted), 1 if piece == man else len(board)
        is_stopped = piece == man and point in crowns and rules["promotion"] == "stops"
        for way in () if is_stopped else man_jumps if piece == man else SLANTED:
            r, c = [point, *run(marks, point, way, reach - 1)][-1]
            over = r + way[0], c + way[1]
            if over not in taken and marks.get(over, ".") in (man_takes if piece == man else enemies):
                for to in run(marks, over, way, reach):
                    sweep(f"{move}x{name(board, to)}", lifted, piece, to, [*taken, over])
        if taken:
            arrive(move, changed(lifted, dict.fromkeys(taken, ".") | {point: piece}), point)

    marks = cells(board)
    own = [point for point, mark in marks.items() if mark in (man, king)]
    for point in own:
        if flies:
            sweep(name(board, point), changed(board, {point: "."}), marks[point], point, [])
        else:
            jump(name(board, point), board, point)
    if flies and found:
        most = max(move.count("x") for move in found)
        return {move: after for move, after in found.items() if move.count("x") == most}
    for r, c in () if found else own:
        for way in forwards if marks[r, c] == man else SLANTED:
            for to in run(marks, (r, c), way, len(board) if flies and marks[r, c] == king else 1):
                move = f"{name(board, (r, c))}-{name(board, to)}"
                arrive(move, changed(board, {(r, c): ".", to: marks[r, c]}), to)
    return found


def result(position, rules):
    """Only the game that is played to lose has the option `blocked`."""
    has_pieces = set("WQ" if position.endswith("w") else "BK") & set(position)
    return "win" if rules.get("blocked") == "wins" or ("blocked" in rules and not has_pieces) else "loss"
