"""Read many positions at once, where they are written exactly as we write them."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import extract, mix, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.vectors import LANES, equal, load
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Lines, Rules, as_states, words
from coupsur.games.equipment.board import EMPTY, Board, mask_of

_SPACE, _ZERO, _EMPTY = ord(" "), ord("0"), ord(EMPTY)
_MOST_DIGITS, _MOST_SUFFIX = 18, 7
_COUNT_BITS, _MOST_KINDS = 7, 9
_SLOTS = 1 << 13
_UNREAD = _SLOTS  # the group of lines that differ from the template


class _Template(NamedTuple):
    """A written board, in vectors of bytes."""

    text: Array
    length: int
    cells: Array  # for each vector, the places that hold a cell
    literals: Array  # for each vector, the places whose character is fixed
    marks: Array  # the character of each kind of piece


def read_boards(rules: Rules, board: Board, marks: str, lines: Lines, positions: Array) -> Array:
    """Fill in `positions`, and say which were read. `marks` has a character for each kind of piece.

    Lines with the same suffix and the same piece counts are all valid or all invalid, so `rules.read` checks
    only one line of each group.
    """
    kinds, text = len(marks), board.write(EMPTY * board.size)
    if kinds > _MOST_KINDS or not marks.isascii():
        return np.zeros(len(positions), bool)
    pieces = [text[at : at + LANES] for at in range(0, len(text), LANES)]
    cells = [mask_of(place for place, mark in enumerate(piece) if mark == EMPTY) for piece in pieces]
    template = _Template(
        np.array(list(text.ljust(LANES * len(pieces)).encode()), np.uint8),
        len(text),
        words(cells),
        words([(1 << len(piece)) - 1 ^ its for piece, its in zip(pieces, cells, strict=True)]),
        np.array(list(marks.encode())),
    )
    groups, slots = np.empty(len(positions), np.int16), np.zeros((_SLOTS, 3), np.int64)
    _read_masks(lines, template, positions, groups, slots)
    judged, passes = np.zeros((_SLOTS + 1, rules.width), np.int64), np.zeros(_SLOTS + 1, bool)
    for group in np.flatnonzero(slots[:, 0]):
        row = slots[group, 2]
        line = lines.content[lines.starts[row] : lines.ends[row]].tobytes().decode(errors="replace")
        with suppress(InputError):
            judged[group] = words(rules.read(line))
            passes[group] = rules.write(as_states(judged[group : group + 1])[0]) == line
    for word in range(kinds, rules.width):
        positions[:, word] = judged[:, word].take(groups)
    return passes.take(groups)


@step
def _group(slots: Array, suffix: int, counts: int, row: int) -> int:
    """Find or add a row's group in a hash table.

    A slot holds the suffix (never 0), the counts and the first row.
    """
    slot = mix(suffix ^ mix(counts)) & _SLOTS - 1
    for _ in range(LANES):
        slot = slot + 1 & _SLOTS - 1
        if slots[slot, 0] == 0:
            slots[slot, 0], slots[slot, 1], slots[slot, 2] = suffix, counts, row
        if slots[slot, 0] == suffix and slots[slot, 1] == counts:
            return slot
    return _UNREAD


@kernel
def _read_masks(lines: Lines, template: _Template, out: Array, groups: Array, slots: Array) -> None:
    for row in range(len(out)):
        start, stop, groups[row] = lines.starts[row], lines.ends[row], _UNREAD
        fits = start + len(template.text) <= len(lines.content)  # whole vectors are loaded
        if not fits or not 0 <= stop - start - template.length <= _MOST_SUFFIX:
            continue
        wrong, first_cell, counts, suffix = 0, 0, 0, 1
        for vector in range(len(template.cells)):
            text, cells = load(lines.content, start + vector * LANES), template.cells[vector]
            wrong |= template.literals[vector] & ~equal(text, load(template.text, vector * LANES))
            unmarked = cells & ~equal(text, _EMPTY)
            for kind in range(len(template.marks)):
                marked = equal(text, template.marks[kind]) & cells
                out[row, kind] |= extract(marked, cells) << (first_cell & 63)
                unmarked, counts = unmarked & ~marked, counts + (popcount(marked) << _COUNT_BITS * kind)
            wrong, first_cell = wrong | unmarked, first_cell + popcount(cells)
        for at in range(start + template.length, stop):
            suffix = suffix << 8 | lines.content[at]
        if not wrong:
            groups[row] = _group(slots, suffix, counts, row)


@kernel
def read_numbers(lines: Lines, out: Array, is_read: Array) -> None:
    """Read lines of exactly as many numbers as `out` has columns, one space between two."""
    for row in range(len(out)):
        column, digits, is_read[row] = 0, 0, True
        for byte in lines.content[lines.starts[row] : lines.ends[row]]:
            if byte == _SPACE and digits and column + 1 < out.shape[1]:
                column, digits = column + 1, 0
            elif 0 <= byte - _ZERO <= 9 and digits < _MOST_DIGITS:
                out[row, column], digits = 10 * out[row, column] + (byte - _ZERO), digits + 1
            else:
                is_read[row] = False
        is_read[row] &= digits > 0 and column + 1 == out.shape[1]
