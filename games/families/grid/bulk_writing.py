"""Write many positions and name many moves at once, with no Python object for each."""

import numpy as np

from coupsur.games.compiling.bits import lowest, mix, plus, times
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import Lines, Rules, as_states
from coupsur.games.equipment.board import EMPTY
from coupsur.games.families.grid.plainness import is_plain
from coupsur.games.families.grid.rules import GridRules, are_local

_SLOTS = 1 << 16


@kernel
def _group(rows: Array, others: Array, may_share: Array, slots: Array, groups: Array, examples: Array) -> int:
    """Group pairs of rows that differ in the same bits, in the same way. Return the number of groups.

    A slot remembers only the last group that hashed to it, so equal pairs may end up in different groups.
    """
    count = 0
    for row in range(len(rows)):
        hashed = 0
        for word in range(rows.shape[1]):
            hashed = times(plus(hashed, rows[row, word] - others[row, word]), 0x2545F4914F6CDD1D)
        slot = mix(hashed) & len(slots) - 1
        group = slots[slot] if may_share[row] else -1
        differs = 0
        for word in range(rows.shape[1] if group >= 0 else 0):
            changed, example = rows[row, word] ^ others[row, word], examples[group]
            differs |= changed ^ rows[example, word] ^ others[example, word]
            differs |= changed & (rows[row, word] ^ rows[example, word])
        if group < 0 or differs:
            group, examples[count], count = count, row, count + 1
            if may_share[row]:
                slots[slot] = group
        groups[row] = group
    return count


def _grouped(rows: Array, others: Array, may_share: Array) -> tuple[Array, Array]:
    groups, examples = np.empty((2, len(rows)), np.int64)
    rows, others = np.ascontiguousarray(rows), np.ascontiguousarray(others)
    return examples[: _group(rows, others, may_share, np.full(_SLOTS, -1), groups, examples)], groups


def move_names(rules: Rules, positions: Array, children: Array) -> tuple[list[str], Array]:
    """Name many moves. Return a list of names, which may repeat, and each move's index in that list."""
    examples, groups = _grouped(positions, children, are_local(rules, positions, children))
    return list(rules.name_moves(positions[examples], children[examples])) if len(groups) else [], groups


@kernel
def _write(
    positions: Array, groups: Array, blanks: Lines, places: Array, marks: Array, content: Array, bounds: Array
) -> None:
    bounds[0] = 0
    for row in range(len(positions)):
        first, length = blanks.starts[groups[row]], blanks.ends[groups[row]] - blanks.starts[groups[row]]
        blank, line = blanks.content[first:], content[bounds[row] :]
        for at in range(length):
            line[at] = blank[at]
        for kind in range(len(marks)):
            cells = positions[row, kind]
            while cells:
                line[places[np.uint64(lowest(cells))]], cells = marks[kind], cells & cells - 1
        bounds[row + 1] = bounds[row] + length


def written(rules: Rules, positions: Array) -> tuple[Array, Array] | None:
    """The texts of `write_many` as one UTF-8 array, and their bounds.

    None if the game has its own notation.
    """
    if not isinstance(rules, GridRules) or not is_plain(rules, "write_many"):
        return None
    if not rules.pieces.isascii() or not len(positions):
        return None
    board, tails = rules.board, positions[:, len(rules.pieces) :]
    examples, groups = _grouped(tails, np.zeros_like(tails), np.ones(len(tails), bool))
    empty = board.write(EMPTY * board.size)
    blanks = [(empty + rules.suffix(state)).encode() for state in as_states(positions[examples])]
    ends = np.cumsum([0, *map(len, blanks)])
    content, bounds = (
        np.empty(len(tails) * max(map(len, blanks)), np.uint8),
        np.empty(len(tails) + 1, np.int64),
    )
    _write(
        np.ascontiguousarray(positions),
        groups,
        Lines(np.frombuffer(b"".join(blanks), np.uint8), ends[:-1], ends[1:]),
        np.array([row * (board.width + 1) + column for row, column in board.points], np.uint64),
        np.frombuffer(rules.pieces.encode(), np.uint8),
        content,
        bounds,
    )
    return content[: bounds[-1]], bounds
