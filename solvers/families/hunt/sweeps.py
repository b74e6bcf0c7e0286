"""Run kernels over a share of a tier: cut it into spans of whole rows, and deal those out to the threads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.compiling.tiles import MARGIN
from coupsur.solvers.families.hunt import codes as coding
from coupsur.solvers.families.hunt.edge_plans import Plans, new_plans
from coupsur.solvers.families.hunt.edges import Edges
from coupsur.solvers.families.hunt.index import Index, Span, TierShape
from coupsur.solvers.families.hunt.pull import pull
from coupsur.solvers.families.hunt.shares import Share
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.workspace import Workspace

Result = TypeVar("Result")
Item = TypeVar("Item")

_SPAN = 1 << 21  # positions of a large block: enough of its long rows to fill tiles
_SMALL_BLOCKS = 4  # small blocks are joined into spans of _SPAN / this, which stay in the cache
_MOST_PLAN_BYTES = 64 << 20  # for each thread


class Children(NamedTuple):
    """One kind of move, and the tier that it leads to."""

    edges: Edges
    shape: TierShape
    codes: Array
    first: int = 0  # the block at which `codes` starts


def inside_margins(codes: Array) -> Array:
    return codes[MARGIN:-MARGIN]


def game_over(shape: TierShape) -> tuple[TierShape, Array]:
    """A tier that is lost for the prey throughout, so one block stands for all."""
    return shape._replace(stride=0), inside_margins(np.full(shape.stride + 2 * MARGIN, coding.LOST, np.int8))


class _Pool(Generic[Item]):
    """Things that are costly to make, each lent to one thread at a time."""

    def __init__(self, make: Callable[[], Item]) -> None:
        self._make, self._idle = make, list[Item]()

    @contextmanager
    def borrowed(self) -> Iterator[Item]:
        """Lend an item. If the borrower raises, the item may be half changed, so it is not lent again."""
        try:
            item = self._idle.pop()
        except IndexError:
            item = self._make()
        yield item
        self._idle.append(item)


def _new_plans(index: Index, run: Run) -> Plans:
    return new_plans(index.blocks, min(_MOST_PLAN_BYTES, run.memory // (32 * run.threads)))


def _new_buffer(index: Index) -> Array:
    """A buffer for the codes of a span. Spans are cut between rows, so one may exceed _SPAN by a row."""
    return inside_margins(np.empty(_SPAN + len(index.blocks.masks) + 2 * MARGIN, np.int8))


class Sweeps:
    def __init__(self, share: Share, run: Run, space: Workspace) -> None:
        self.share, self.run, self.space, index = share, run, space, share.index
        self._plans, self._buffers = (
            _Pool(partial(_new_plans, index, run)),
            _Pool(partial(_new_buffer, index)),
        )

    def new_codes(self, length: int) -> Array:
        """An uninitialised array of codes, with margins that vector loads may read."""
        return inside_margins(self.space.empty(length + 2 * MARGIN))

    def spans(self, shape: TierShape) -> list[Span]:
        return self.share.spans(shape, _SPAN, _SPAN // _SMALL_BLOCKS)

    def each(self, work: Callable[[int, int], Result], spans: Iterable[Span]) -> list[Result]:
        def trimmed(span: Span) -> Result:
            self.space.trim()
            return work(*span)

        return self.run.map(trimmed, spans)

    def lower(self, shape: TierShape, children: Sequence[Children], least: Array, start: int) -> None:
        """Lower each entry of `least`, a span from index `start`, to the least code among these children."""
        with self._plans.borrowed() as plans:
            for edges, their_shape, codes, first in children:
                pull(self.share.blocks, edges, shape, their_shape, codes, first, plans, least, start)

    def lower_all(self, shape: TierShape, children: Sequence[Children], least: Array) -> None:
        self.each(
            lambda start, stop: self.lower(shape, children, least[start:stop], start), self.spans(shape)
        )

    def _find_least(self, shape: TierShape, children: Sequence[Children], least: Array, start: int) -> None:
        least.fill(coding.NO_MOVE)
        self.lower(shape, children, least, start)
        least[: len(least) // shape.stride * shape.stride].reshape(-1, shape.stride)[:, shape.size :] = 0

    @contextmanager
    def least(self, shape: TierShape, children: Sequence[Children], start: int, stop: int) -> Iterator[Array]:
        """The least code among these children for each position of a span, and 0 between its blocks."""
        with self._buffers.borrowed() as buffer:
            self._find_least(shape, children, buffer[: stop - start], start)
            yield buffer[: stop - start]

    def settle(
        self, shape: TierShape, children: Sequence[Children], codes: Array, start: int, stop: int
    ) -> None:
        """Solve a span whose every move leads to a solved position."""
        self._find_least(shape, children, least := codes[start:stop], start)
        if self.run.values_only:
            coding.forget_plies(least)
        coding.back_up(least)
        codes[stop : shape.padded(stop)] = 0
