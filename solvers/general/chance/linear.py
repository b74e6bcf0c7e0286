"""Solve x = Px + b, where P holds the transition probabilities of an absorbing Markov chain.

The fill-in of a direct solver grows faster than the chain, so only small chains use one. The rest use
BiCGSTAB, which needs only a few vectors, preconditioned by Gauss-Seidel sweeps.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, identity
from scipy.sparse.linalg import LinearOperator, bicgstab, splu

from coupsur.games.compiling.jit import Array, kernel
from coupsur.solvers.runtime.run import Run

_ALWAYS_DIRECT, _DIRECT_IF_NEEDED = 1500, 40_000
_ROUNDS, _ITERATIONS_A_ROUND = 4, 300
_TIGHT = 2e-14  # the default tolerance for the residual, relative to the solution
_ROUNDING = 4 * np.finfo(float).eps  # how much of a residual rounding may hide


class System:
    def __init__(self, chances: csr_array, run: Run) -> None:
        self._chances, self._run, self._size = chances, run, chances.shape[0]

    def solve(self, constants: Array, tolerance: float = _TIGHT) -> tuple[Array, float]:
        """The solution and its largest residual. The error is at most that, times the mean steps to the end."""
        solution, residual = self._refined(self._iterated, constants, tolerance, self._size > _ALWAYS_DIRECT)
        if not residual <= tolerance * np.abs(solution).max() and self._size <= _DIRECT_IF_NEEDED:
            solution, residual = self._refined(lambda b, _: self._factors(b), constants, tolerance, True)
        return solution, residual + _ROUNDING * float(np.abs(solution).max())

    def _refined(
        self, method: Callable[[Array, float], Array], constants: Array, tolerance: float, is_tried: bool
    ) -> tuple[Array, float]:
        solution, left = np.zeros(self._size), constants
        for _ in range(_ROUNDS if is_tried else 0):
            if not (largest := np.abs(left).max()) > (wanted := tolerance * np.abs(solution).max()):
                break
            with np.errstate(all="ignore"):
                solution += largest * method(left / largest, max(wanted / largest, tolerance) / 10)
                left = constants - self._apply(solution)
        return solution, float(np.abs(left).max())

    def _apply(self, vector: Array) -> Array:
        return vector - self._chances @ vector

    @cached_property
    def _factors(self) -> Callable[[Array], Array]:
        try:
            return splu((identity(self._size, format="csc") - self._chances.tocsc()).tocsc()).solve
        except RuntimeError:  # singular: the chance of ever ending is so small that it rounded to zero
            return lambda constants: constants * np.nan

    def _iterated(self, constants: Array, tolerance: float) -> Array:
        def relaxed(vector: Array) -> Array:
            self._run.check_time()
            guess, chances = np.zeros(self._size), self._chances
            _relax(chances.indptr, chances.indices, chances.data, vector, guess)
            return guess

        shape = self._chances.shape
        return bicgstab(
            LinearOperator(shape, self._apply, dtype=float),
            constants,
            x0=relaxed(constants),
            rtol=tolerance,
            maxiter=_ITERATIONS_A_ROUND,
            M=LinearOperator(shape, relaxed, dtype=float),
        )[0]


@kernel
def _relax(starts: Array, targets: Array, chances: Array, constants: Array, guess: Array) -> None:
    """Gauss-Seidel sweeps from the last position found to the first: roughly from the game's end."""
    for _ in range(2):
        for node in range(len(guess) - 1, -1, -1):
            total = constants[node]
            for edge in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                total += chances[edge] * guess[np.uint32(targets[edge])]
            guess[node] = total
