"""A game as a sparse payoff matrix between the two seats' sequences, and the exact best replies to a strategy."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from coupsur.games.compiling.jit import Array
from coupsur.solvers.general.equilibria.regret_kernels import Side, multiply, realise, reply
from coupsur.solvers.general.equilibria.tree import Tree
from coupsur.solvers.general.equilibria.walk_kernels import Entries

Profile: TypeAlias = tuple[Array, Array]  # a behaviour for each seat


class SequenceForm:
    def __init__(self, tree: Tree, entries: Entries) -> None:
        matrix = sparse.csr_array((entries.payoffs, (entries.firsts, entries.seconds)), shape=tree.sequences)
        transposed = matrix.T.tocsr()
        transposed.data *= -1
        self.sides = _side(tree, 0, matrix), _side(tree, 1, transposed)
        self.sequences = tree.sequences
        self.size = matrix.nnz + sum(tree.sequences)  # the work of an iteration is proportional to this

    def behaviour(self, seat: int, weights: Array) -> Array:
        """Normalise weights, such as a plan, into probabilities at each information set.

        A set with no weight is uniform.
        """
        firsts = np.append(0, self.sides[seat].firsts)  # the empty sequence is a set of its own
        counts = np.diff(firsts)
        totals = np.repeat(np.add.reduceat(weights, firsts[:-1]), counts)
        return np.divide(weights, totals, out=np.repeat(1 / counts, counts), where=totals > 0)

    def uniform(self) -> Profile:
        return self.behaviour(0, np.ones(self.sequences[0])), self.behaviour(1, np.ones(self.sequences[1]))

    def plan(self, seat: int, behaviour: Array) -> Array:
        realise(self.sides[seat], behaviour, plan := np.empty(self.sequences[seat]))
        return plan

    def earnings(self, seat: int, other_plan: Array, behaviour: Array, is_free: Array | bool) -> float:
        """Change `behaviour` to a best reply at the sets marked in `is_free`. Return what it earns."""
        side, values = self.sides[seat], np.empty(self.sequences[seat])
        multiply(side, other_plan, values)
        return float(reply(side, values, np.full(len(side.parents), is_free), behaviour))

    def best_earnings(self, seat: int, other_plan: Array) -> float:
        return self.earnings(seat, other_plan, np.empty(self.sequences[seat]), True)

    def gains(self, profile: Profile) -> tuple[float, float]:
        """What each seat would gain by a best reply.

        The profile's value differs from the game's by at most the larger gain.
        """
        first, second = self.plan(0, profile[0]), self.plan(1, profile[1])
        value = self.earnings(0, second, profile[0], False)
        return max(self.best_earnings(0, second) - value, 0.0), max(self.best_earnings(1, first) + value, 0.0)

    def exploitability(self, profile: Profile) -> float:
        return sum(self.gains(profile)) / 2


def _side(tree: Tree, seat: int, matrix: sparse.csr_array) -> Side:
    """The indexes are unsigned, so that the kernels need not allow for negative ones."""
    views = tree.views
    has_choice = (views.seats == seat) & (views.counts > 1)
    firsts = np.append(views.firsts[has_choice], tree.sequences[seat])
    starts, columns, firsts, parents = (
        indexes.astype(np.int32, copy=False).view(np.uint32)
        for indexes in (matrix.indptr, matrix.indices, firsts, views.parents[has_choice])
    )
    return Side(starts, columns, matrix.data, firsts, parents)
