"""The blocks that one member of a team solves, which are the same in every tier.

A move of the prey stays in its block, and only a hunter's move leaves it. The blocks of other members to
which the hunters can move are this member's *halo*. Each member renumbers the blocks for its kernels, in this
order:

    | its own blocks | those that a step reaches | those that only a jump reaches |

So its arrays are as long as its share, and the kernels work as they would on a whole tier.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.solvers.families.hunt.edges import Edges, Moves, edges_of, listed
from coupsur.solvers.families.hunt.index import Index, Span, TierShape
from coupsur.solvers.runtime.team import Team

NOT_HELD = -1
_TURNS = 4  # of the deal. More would balance better, but a chunk that spans two lots must be sent in part.
_moves_of = lru_cache(2)(Moves)


def lots_of(blocks: Array) -> list[range]:
    """Split a list of blocks into *lots*, which are runs of adjacent blocks."""
    return [range(run[0], run[-1] + 1) for run in np.split(blocks, np.flatnonzero(np.diff(blocks) != 1) + 1)]


def _quotas(blocks: int, threads: Sequence[int]) -> list[int]:
    """How many blocks each member gets: at least one, and otherwise in proportion to its threads."""
    bounds = [0]
    for member, so_far in enumerate(accumulate(threads), start=1):
        fair = blocks * so_far // sum(threads)
        bounds.append(min(max(fair, bounds[-1] + 1), blocks - len(threads) + member))
    return [stop - start for start, stop in pairwise(bounds)]


def deal(blocks: int, threads: Sequence[int]) -> Array:
    """The owner of each block. The deal goes through the members forwards, then backwards, and so on.

    The work in a block rises or falls with its number: the first half of Au Coin's blocks holds 95% of its
    wins. Going back and forth gives every member some costly blocks and some cheap ones.
    """
    quotas, owners = _quotas(blocks, threads), list[int]()
    for turn in range(_TURNS):
        for member in sorted(range(len(threads)), reverse=turn % 2 == 1):
            owners += [member] * len(range(turn, quotas[member], _TURNS))
    return np.array(owners)


class Share:
    def __init__(self, index: Index, team: Team) -> None:
        self.index, self.team, self._moves = index, team, _moves_of(index)
        self.owners = deal(len(index.weights), team.threads)
        self.own = own = near = far = np.flatnonzero(self.owners == team.rank)
        if len(team) > 1:
            near = np.union1d(own, self._reached(self._moves.steps[HUNTERS]))
            far = np.union1d(near, self._reached(self._moves.jumps))
        self.held = np.concatenate([own, np.setdiff1d(near, own), np.setdiff1d(far, near)])
        self.halo, self.near = self.held[len(own) :], self.held[: len(near)]
        self._numbers = numbers_of(self.held, len(index.weights))
        hunters, inner, outer, *_ = index.blocks
        self.blocks = index.blocks._replace(
            hunters=hunters[self.held], inner=inner[self.held], outer=outer[self.held]
        )

    def _reached(self, edges: Edges) -> Array:
        is_own = np.repeat(self.owners == self.team.rank, np.diff(edges.first))
        return edges.target[: len(is_own)][is_own]

    def length(self, shape: TierShape) -> int:
        """The length of this member's part of a tier's array."""
        return len(self.own) * shape.stride

    def lots(self, shape: TierShape) -> list[tuple[range, int]]:
        """This member's lots, each with its shift: an index in the whole tier, less the same in its own array."""
        return [(lot, int(lot.start - self._numbers[lot.start]) * shape.stride) for lot in lots_of(self.own)]

    def spans(self, shape: TierShape, size: int, together: int) -> list[Span]:
        return [
            (start - shift, stop - shift)
            for lot, shift in self.lots(shape)
            for start, stop in self.index.spans(shape, size, together, lot)
        ]

    def _own(self, edges: Edges, backwards: bool = False) -> Edges:
        """Renumber the edges that leave this member's blocks or, if `backwards`, those that arrive there."""
        if len(self.team) == 1:
            return edges
        source, look, need, flip, target, symmetry = listed(edges)
        columns = np.stack([self._numbers[source], look, need, flip, self._numbers[target], symmetry])
        kept = np.isin(target if backwards else source, self.own)
        return edges_of(len(self.near if backwards else self.own), *columns[:, kept])

    @cached_property
    def drops(self) -> Edges:
        return self._own(self._moves.drops)

    @cached_property
    def steps(self) -> tuple[Edges, Edges]:
        """The steps, indexed by the side that moves."""
        return self._own(self._moves.steps[PREY]), self._own(self._moves.steps[HUNTERS])

    @cached_property
    def unsteps(self) -> tuple[Edges, Edges]:
        """The steps reversed, indexed by the side that stepped."""
        return self._own(self._moves.unsteps[PREY]), self._own(self._moves.unsteps[HUNTERS], backwards=True)

    @cached_property
    def jumps(self) -> Edges:
        return self._own(self._moves.jumps)

    @cached_property
    def jumps_by_hunter(self) -> list[list[Edges]]:
        return [list(map(self._own, by_landing)) for by_landing in self._moves.jumps_by_hunter]


def numbers_of(held: Array, blocks: int) -> Array:
    """For each block of the index, its place in `held`, or NOT_HELD."""
    numbers = np.full(blocks, NOT_HELD)
    numbers[held] = np.arange(len(held))
    return numbers
