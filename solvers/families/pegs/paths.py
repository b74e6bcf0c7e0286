"""Count the solutions of a winning position, and find one with the fewest moves."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, words
from coupsur.games.equipment.board import permuted
from coupsur.games.families.pegs import Pegs
from coupsur.solvers.families.pegs import kernels
from coupsur.solvers.families.pegs.sweep import Sweep

_SLICE = 1 << 14


class Solutions:
    def __init__(self, sweep: Sweep, winners: Sequence[Array]) -> None:
        """`winners` has every winning position that the root can reach, by level from the root's own."""
        self._sweep = sweep
        self._levels: list[kernels.Paths] = []  # by pegs, less one
        for level in reversed(winners):
            counts = np.zeros((len(level), kernels.LIMBS), np.int64)
            paths = kernels.Paths(level, counts, np.zeros_like(level), np.zeros_like(level))
            if self._levels:
                sweep.run.map_ranges(partial(self._trace, paths), len(level), _SLICE)
            else:
                counts[:, 0] = 1
            self._levels.append(paths)

    def _trace(self, paths: kernels.Paths, start: int, stop: int) -> None:
        shape = self._sweep.shape
        kernels.trace(shape, paths, self._levels[-1], kernels.image_buffer(shape), start, stop)

    def _find(self, pegs: int) -> tuple[kernels.Paths, int | None]:
        paths, least = self._levels[pegs.bit_count() - 1], self._sweep.least(words([pegs]))[0]
        row = int(np.searchsorted(paths.positions, least, side="right")) - 1
        return paths, row if paths.positions[row] == least else None

    def count(self, pegs: int) -> int:
        paths, row = self._find(pegs)
        return sum(
            limb << kernels.LIMB_BITS * place for place, limb in enumerate(paths.solutions[row].tolist())
        )

    def fewest_moves(self, pegs: int, moving: int = 0) -> int | None:
        """The fewest moves to win, or None if lost.

        The peg in the mask `moving` has just jumped, and may continue its move.
        """
        paths, row = self._find(pegs)
        if row is None:
            return None
        symmetry = next(s for s in self._sweep.symmetries if permuted(pegs, s) == paths.positions[row])
        return int(paths.fewest[row]) - bool(permuted(moving, symmetry) & int(paths.openers[row]))

    def shortest(self, state: State) -> list[State]:
        return shortest_line(self._sweep.rules, state, self.fewest_moves)


def shortest_line(rules: Pegs, state: State, fewest_moves: Callable[[int, int], int | None]) -> list[State]:
    """`fewest_moves` takes a position, and the mask of the peg that has just jumped."""
    line, moving = [state], 0
    while line[-1][0].bit_count() > 1:
        options = []
        for child in rules.children(line[-1]):
            jump = rules.jump_between(line[-1], child)
            if (rest := fewest_moves(child[0], jump.after)) is not None:
                options.append((rest + (moving != 1 << jump.origin), child, jump.after))
        _, child, moving = min(options)
        line.append(child)
    return line[1:]
