"""A defence that holds Pile ou Face 3 and 4 for ever, whatever twelve enemy marbles do.

The defender keeps six marbles in each half of the two outer rings. Each is joined to the rim through friends, so it
cannot be ringed. Each touches a friend or stands on the rim outside a corner, so it cannot be surrounded. Each six can
enter seven or more different holes and stay in such a formation. Twelve enemies cannot fill fourteen holes.
"""

from functools import cache
from itertools import combinations

import pytest

import coupsur

WAYS = ((0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0))
ROWS = [[(row, column) for column in range(-4, 5) if abs(row - column) <= 4] for row in range(-4, 5)]
HOLES = {hole for row in ROWS for hole in row}  # counted from the centre
BESIDE = {(r, c): {(r + down, c + right) for down, right in WAYS} & HOLES for r, c in HOLES}
RIM = {hole for hole in HOLES if len(BESIDE[hole]) < 6}
HALF = {near for hole in RIM for near in BESIDE[hole] if near > (0, 0)}
ENEMIES = 12


def turned(hole, half):
    return (-hole[0], -hole[1]) if half else hole


def is_safe(six):
    joined = six & RIM
    while more := {hole for hole in six - joined if BESIDE[hole] & joined}:
        joined |= more
    return joined == six and all(BESIDE[hole] & six or len(BESIDE[hole]) == 4 for hole in six)


def moves(six, formations):
    """By the hole that is entered: the hole that is left. A move is a step, or a jump over a friend."""
    steps = [(at, to) for at in sorted(six) for to in BESIDE[at]]
    jumps = [(at, (2 * over[0] - at[0], 2 * over[1] - at[1])) for at, over in steps if over in six]
    return {to: at for at, to in steps + jumps if six ^ {at, to} in formations}


@cache
def fortress():
    formations = {six for six in map(frozenset, combinations(HALF, 6)) if is_safe(six)}
    while cramped := {six for six in formations if 2 * len(moves(six, formations)) <= ENEMIES}:
        formations -= cramped
    return formations


def name(hole):
    return f"{'abcdefghi'[4 + hole[1]]}{5 - hole[0]}"


def test_some_formations_always_have_a_move_to_another():
    assert fortress()
    assert len({turned(hole, half) for hole in HALF for half in range(2)}) == 42


@pytest.mark.parametrize("number", [3, 4])
def test_the_search_gains_nothing_against_it(number):
    sixes = [min(fortress(), key=sorted)] * 2
    held = {turned(hole, half) for half, six in enumerate(sixes) for hole in six}
    enemies = sorted(HOLES - held, key=lambda hole: (-len(BESIDE[hole] & held), hole))
    marks = dict.fromkeys(held, "R") | dict.fromkeys(enemies[:ENEMIES], "B")
    board = "/".join("".join(marks.get(hole, ".") for hole in row) for row in ROWS)
    position = coupsur.game(f"pile-ou-face-{number}").position(f"{board} r")
    for _ in range(30):
        choices = {
            f"{name(turned(at, half))}-{name(turned(to, half))}": (half, {at, to})
            for half, six in enumerate(sixes)
            for to, at in moves(six, fortress()).items()
        }
        half, changed = choices[move := min(set(choices) & set(position.moves))]
        sixes[half] ^= changed
        position = position.play(move)
        position = position.play(coupsur.Match(position.game, position).hint("easy"))
        assert not position.is_over
        assert str(position).count("R") == 12
