"""The blocks that one member of a team solves, which are the same in every tier.

A move of the prey stays in its block, and only a hunter's move leaves it. The blocks of other members to
which the hunters can move are this member's *halo*. Each member renumbers the blocks for its kernels, in this
order:

    | its own blocks | those that a step reaches | those that only a jump reaches |

So its arrays are as long as its share, and the kernels work as they would on a whole tier.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.solvers.families.hunt.edges import Edges, Moves, edges_of, listed
from coupsur.solvers.families.hunt.index import Index, Span, TierShape
from coupsur.solvers.runtime.team import Team

NOT_HELD = -1
_moves_of = lru_cache(2)(Moves)


def bounds_of(blocks: int, threads: Sequence[int]) -> list[int]:
    """Divide the blocks among the members in proportion to their threads, giving each at least one.

    Return where each member's blocks start, and where the last member's end.
    """
    bounds = [0]
    for member, share in enumerate(np.cumsum(threads) / sum(threads), start=1):
        bounds.append(min(max(round(share * blocks), bounds[-1] + 1), blocks - len(threads) + member))
    return bounds


class Share:
    def __init__(self, index: Index, team: Team) -> None:
        self.index, self.team, self._moves = index, team, _moves_of(index)
        self.bounds = bounds_of(len(index.weights), team.threads)
        self.own = range(*self.bounds[team.rank : team.rank + 2])
        own = near = far = np.array(self.own)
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
        return edges.target[edges.first[self.own.start] : edges.first[self.own.stop]]

    def length(self, shape: TierShape) -> int:
        """The length of this member's part of a tier's array."""
        return len(self.own) * shape.stride

    def spans(self, shape: TierShape, size: int, together: int) -> list[Span]:
        base = self.own.start * shape.stride
        return [
            (start - base, stop - base) for start, stop in self.index.spans(shape, size, together, self.own)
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
