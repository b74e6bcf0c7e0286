"""Check a proof of a game of laying pieces. docs/golomb.md gives the format.

This is kept short and plain so that it can be read and trusted. It takes the legal moves from the rules,
and nothing from the solver: no symmetry, no stored value, no table of positions, no packing of moves.
"""

from typing import Any

import numpy as np

from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import BadProof, TimeUp
from coupsur.games.contract.rules import State, as_states
from coupsur.games.families.placement import MOST_PIECES, Placement
from coupsur.solvers.runtime.run import Run

_BATCH = 4096  # positions searched between two reports of progress
_TRIED = 1 << 40


@kernel
def _mover_wins(
    cells: Array, kinds: Array, replies: Array, sizes: Array, last_wins: bool, stop: Array
) -> bool:
    """Try every move, those that leave fewest replies first. Row `n` holds the moves at ply `n`."""
    ply, arrived = 0, True
    while not atomic_load(stop, 0):
        size, here, pieces, left = sizes[ply], cells[ply], kinds[ply], replies[ply]
        if arrived:
            for move in range(size):
                count = 0
                for reply in range(size):
                    count += (here[move] & here[reply] == 0) & (pieces[move] != pieces[reply])
                left[move] = count
        best, fewest = 0, _TRIED
        for move in range(size):
            if left[move] < fewest:
                best, fewest = move, left[move]
        arrived = fewest != _TRIED
        if arrived:
            left[best], count = _TRIED, 0
            for reply in range(size):
                cells[ply + 1, count], kinds[ply + 1, count] = here[reply], pieces[reply]
                count += (here[best] & here[reply] == 0) & (pieces[best] != pieces[reply])
            ply += 1
            sizes[ply] = count
            continue
        # With no move left to try, this position is lost, unless having no move at all is what wins.
        winning_ply = ply if size == 0 and not last_wins else ply - 1
        if winning_ply <= 0:
            return winning_ply == 0
        ply = winning_ply - 1
    return True


class _LeafSearch:
    """One thread's work space for `_mover_wins`. `cells` and `kinds` give each move's mask and piece."""

    def __init__(self, rules: Placement, cells: Array, kinds: Array, run: Run) -> None:
        self._last_wins, self._cells, self._kinds, self._stop = rules.last_wins, cells, kinds, run.stop
        self._rows = np.zeros((3, MOST_PIECES + 1, len(cells) + 1), np.int64)
        self._sizes = np.zeros(MOST_PIECES + 1, np.int64)

    def mover_wins(self, legal: Array) -> bool:
        cells, kinds, replies = self._rows
        self._sizes[0] = len(legal)
        cells[0, : len(legal)], kinds[0, : len(legal)] = self._cells[legal], self._kinds[legal]
        wins = _mover_wins(cells, kinds, replies, self._sizes, self._last_wins, self._stop)
        if wins and self._stop[0]:
            raise TimeUp("the check was stopped")
        return bool(wins)


class Checker:
    """Checks one proof.

    A `line` is the moves that lead to a position, and `legal` is its moves. Both are indexes into `names`.
    """

    def __init__(self, rules: Placement, state: State, names: Any, run: Run) -> None:
        self.rules, self.run = rules, run
        children = rules.children(state)
        self.names = [rules.name_move(state, child) for child in children]
        if names != self.names:
            raise BadProof("its list of moves is not that of its position")
        laid = np.array(children, np.uint64).reshape(-1, len(state)) ^ np.array(state, np.uint64)
        self.cells, self.kinds = laid.max(axis=1).view(np.int64), laid.argmax(axis=1)
        self.answers = 0  # how many moves the proof gives for the winner
        self.leaves: list[tuple[int, ...]] = []  # the lines where the proof stops, left to be searched

    def check(self, won: bool, tree: Any) -> None:
        """Raise BadProof unless the tree shows that the side to move has this result."""
        with self.run.progress.task("Reading the proof"):
            (self._read_win if won else self._read_loss)((), np.arange(len(self.names)), tree)
        with self.run.progress.task("Checking the proof", len(self.leaves)) as task:
            size = min(_BATCH, len(self.leaves) // (8 * self.run.threads) + 1)
            batches = [self.leaves[start : start + size] for start in range(0, len(self.leaves), size)]
            self.run.map(lambda lines: task.advance(self._search(lines)), batches)

    def _after(self, legal: Array, move: int) -> Array:
        return legal[(self.cells[legal] & self.cells[move] == 0) & (self.kinds[legal] != self.kinds[move])]

    def _flaw(self, line: tuple[int, ...], what: str) -> BadProof:
        where = f"after {' '.join(self.names[move] for move in line)}" if line else "in its position"
        return BadProof(f"{where}, {what}")

    def _read_win(self, line: tuple[int, ...], legal: Array, tree: Any) -> None:
        if tree is None and not len(legal) and not self.rules.last_wins:
            return
        spelled_out = isinstance(tree, list) and len(tree) == 2
        move = tree[0] if spelled_out else tree
        if type(move) is not int or not 0 <= move < len(self.names) or move not in legal:
            raise self._flaw(line, "it gives no legal move for the winner")
        self.answers += 1
        if spelled_out:
            self._read_loss((*line, move), self._after(legal, move), tree[1])
        else:
            self.leaves.append((*line, move))

    def _read_loss(self, line: tuple[int, ...], legal: Array, tree: Any) -> None:
        self.run.check_time()
        if not len(legal) and not self.rules.last_wins:
            raise self._flaw(line, "the side that should lose has no move, and so has won")
        if not isinstance(tree, list) or len(tree) != len(legal):
            raise self._flaw(line, f"it does not answer each of the {len(legal):,} legal moves")
        for move, answer in zip(legal.tolist(), tree, strict=True):
            self._read_win((*line, move), self._after(legal, move), answer)

    def _search(self, lines: list[tuple[int, ...]]) -> int:
        searcher = _LeafSearch(self.rules, self.cells, self.kinds, self.run)
        for line in lines:
            legal = np.arange(len(self.names))
            for move in line:
                legal = self._after(legal, move)
            if searcher.mover_wins(legal):
                raise self._flaw(line, "the side that should lose can win")
        return len(lines)


def movers_win(rules: Placement, positions: Array, run: Run) -> Array:
    """Whether the side to move wins each position, by the same plain search."""
    searcher = _LeafSearch(rules, rules.cells, rules.kinds, run)
    return np.array([searcher.mover_wins(rules.legal(state)) for state in as_states(positions)], bool)
