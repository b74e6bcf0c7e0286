"""A depth-first bitboard search for what `front.py` cannot do: wide figures, and symmetric packings.

An *option* is a set of placements that are made together. The array `left` is a row of slots: words of empty
cells, and then a count for each kind of piece. An option's needs are rows (slot, mask, amount), each met when
`left[slot] & mask >= amount`. The top bit of a word is unused, so that this one test works for both cells and
counts.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.solvers.families.packing.problem import Problem
from coupsur.solvers.families.packing.search import SLICE, SlicedSearch

_CELLS_A_WORD = 63
_SPLIT_DEPTH = 2  # the nodes at this depth are dealt out to the shares in turn

_DEPTH, _SHARE, _SHARES, _DEALT, _TOTAL, _LISTED = range(6)  # the words of `state`
_FIRST, _OPTION, _END = range(3)  # a row of `stack`: the range of options at its cell, and the current one


@step
def _fits(needs: Array, bounds: Array, option: int, left: Array) -> bool:
    for need in range(bounds[option], bounds[option + 1]):
        if left[needs[need, 0]] & needs[need, 1] < needs[need, 2]:
            return False
    return True


@step
def _change(needs: Array, bounds: Array, option: int, left: Array, sign: int) -> None:
    for need in range(bounds[option], bounds[option + 1]):
        left[needs[need, 0]] += sign * needs[need, 2]


@step
def _first_empty(left: Array, words: int) -> int:
    for word in range(words):
        if left[word]:
            return word * _CELLS_A_WORD + lowest(left[word])
    return -1


@kernel
def _advance(
    needs: Array, bounds: Array, starts: Array, left: Array, stack: Array, state: Array, packings: Array
) -> None:
    """Search for one slice, or until `packings` is full or the depth is -1.

    If `packings` has no rows, only count.
    """
    words, depth, budget = len(starts) // _CELLS_A_WORD, state[_DEPTH], SLICE
    while depth >= 0 and budget > 0 and not 0 < len(packings) == state[_LISTED]:
        option = stack[depth, _OPTION] + 1
        while option < stack[depth, _END] and not _fits(needs, bounds, option, left):
            option += 1
        budget -= option - stack[depth, _OPTION]
        stack[depth, _OPTION] = option
        if option == stack[depth, _END]:
            depth -= 1
            if depth >= 0:
                _change(needs, bounds, stack[depth, _OPTION], left, 1)
            continue
        if depth == _SPLIT_DEPTH:
            state[_DEALT] += 1
            if state[_DEALT] % state[_SHARES] != state[_SHARE]:
                continue
        _change(needs, bounds, option, left, -1)
        cell = _first_empty(left, words)
        if cell >= 0:
            depth += 1
            stack[depth, _FIRST], stack[depth, _END] = starts[cell], starts[cell + 1]
            stack[depth, _OPTION] = starts[cell] - 1
            continue
        if depth >= _SPLIT_DEPTH or state[_SHARE] == 0:
            state[_TOTAL] += 1
            if len(packings):
                for level in range(depth + 1):
                    packings[state[_LISTED], level] = stack[level, _OPTION]
                state[_LISTED] += 1
        _change(needs, bounds, option, left, 1)
    state[_DEPTH] = depth


class Options:
    """The options, sorted by their first cells.

    A search can list packings only if each option is one placement.
    """

    def __init__(self, problem: Problem, options: Sequence[Sequence[int]], batch_size: int) -> None:
        self.depth, self.batch_size = problem.depth, batch_size
        ranks, kinds = problem.scan_ranks.tolist(), problem.kinds.tolist()
        words = -(-problem.size // _CELLS_A_WORD)
        covered = [[ranks[cell] for p in option for cell in problem.cells_of(p)] for option in options]
        firsts = np.array([min(cells) for cells in covered], np.int64)
        order = np.argsort(firsts, kind="stable")
        needs: list[tuple[int, int, int]] = []
        bounds = [0]
        for index in order.tolist():
            needs += [(word, mask, mask) for word, mask in _masks(covered[index]).items()]
            needs += [(words + kind, -1, n) for kind, n in Counter(kinds[p] for p in options[index]).items()]
            bounds.append(len(needs))
        self.needs, self.bounds = np.array(needs, np.int64).reshape(-1, 3), np.array(bounds)
        self.starts = np.searchsorted(firsts[order], np.arange(words * _CELLS_A_WORD + 1))
        self.placements = np.array([option[0] for option in options], np.int64)[order]
        empty = problem.scan_ranks[:-1][problem.empty].tolist()
        masks = _masks(empty)
        self.left = np.array([masks[word] for word in range(words)] + problem.stock.tolist())
        self.first_cell = min(empty)


def _masks(cells: Sequence[int]) -> Counter[int]:
    masks: Counter[int] = Counter()
    for cell in cells:
        masks[cell // _CELLS_A_WORD] |= 1 << cell % _CELLS_A_WORD
    return masks


class PlainSearch(SlicedSearch):
    def __init__(self, options: Options, share: int, shares: int) -> None:
        self._options, self._left = options, options.left.copy()
        self._stack = np.zeros((options.depth, 3), np.int64)
        first, end = options.starts[options.first_cell : options.first_cell + 2]
        self._stack[0] = first, first - 1, end
        self._state = np.array([0, share, shares, 0, 0, 0])
        self._found = np.empty((options.batch_size, options.depth), np.int64)

    def advance(self) -> Array:
        options, state = self._options, self._state
        state[_LISTED] = 0
        _advance(options.needs, options.bounds, options.starts, self._left, self._stack, state, self._found)
        self.total, self.finished = int(state[_TOTAL]), bool(state[_DEPTH] < 0)
        self.done = 1.0
        for first, option, end in self._stack[: state[_DEPTH] + 1].tolist()[::-1]:
            self.done = (option - first + self.done) / (end - first) if end > first else 1.0
        return options.placements[self._found[: state[_LISTED]]]
