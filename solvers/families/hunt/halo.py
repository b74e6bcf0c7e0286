"""Follow the hunters' moves into solved blocks, when some of those belong to other members of the team.

Those blocks are this member's halo, and it reads them from the table's folder. With enough memory it keeps
the whole halo. Otherwise it reads a few blocks at a time, and keeps only the least code that each of its own
positions leads to.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.solvers.families.hunt.codes import NO_MOVE
from coupsur.solvers.families.hunt.edges import Edges, edges_of, listed
from coupsur.solvers.families.hunt.index import TierShape
from coupsur.solvers.families.hunt.saving import Saver
from coupsur.solvers.families.hunt.shares import lots_of
from coupsur.solvers.families.hunt.sweeps import Children, Sweeps
from coupsur.solvers.families.hunt.table import CHUNK

Chunks = Callable[[int], Array]  # gives the codes of a stored array's chunk, from its number


@dataclass
class Solved:
    """One array of a solved tier. It must not change once moves have been followed into it."""

    shape: TierShape
    codes: Array  # of this member's blocks
    chunks: Chunks | None = None  # reads the whole array, if that is stored
    halo: Array | None = None  # the codes of the halo, once they are read


def read_blocks(sweeps: Sweeps, shape: TierShape, chunks: Chunks, blocks: Array) -> Array:
    """The codes of these blocks, end to end. Each chunk is decoded once."""
    codes, place = sweeps.new_codes(len(blocks) * shape.stride), 0
    pieces: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for lot in lots_of(blocks):
        start, stop = lot.start * shape.stride, lot.stop * shape.stride
        while start < stop:
            size = min(stop - start, CHUNK - start % CHUNK)
            pieces[start // CHUNK].append((start % CHUNK, place, size))
            start, place = start + size, place + size

    def read(number: int, _: int) -> None:
        chunk = chunks(number)
        for offset, at, size in pieces[number]:
            codes[at : at + size] = chunk[offset : offset + size]

    sweeps.each(read, [(number, number + 1) for number in pieces])
    return codes


class Halo:
    def __init__(self, sweeps: Sweeps, saver: Saver, is_kept: bool) -> None:
        self._sweeps, self._saver, self._is_kept, self._share = sweeps, saver, is_kept, sweeps.share
        self._selected: dict[
            tuple[int, int, int], Edges
        ] = {}  # by the id of edges that the share keeps alive

    def children(self, shape: TierShape, moves: Sequence[tuple[Edges, Solved]]) -> list[Children]:
        """Prepare the `Children` that `Sweeps` needs for these moves. All members must call it together."""
        own, halo = len(self._share.own), self._share.halo
        for _, solved in moves:
            if len(self._share.team) > 1 and solved.shape.stride and solved.chunks is None:
                solved.chunks = self._saver.set_aside(solved.shape, solved.codes).decode
        if not len(halo) or not any(solved.shape.stride for _, solved in moves):
            return [Children(edges, solved.shape, solved.codes) for edges, solved in moves]
        if not self._is_kept:
            return [self._gathered(shape, moves)]
        children = [self._here(edges, solved) for edges, solved in moves]
        for edges, solved in moves:
            if solved.chunks:
                if solved.halo is None:
                    solved.halo = read_blocks(self._sweeps, solved.shape, solved.chunks, halo)
                children.append(
                    Children(self._towards(edges, own, own + len(halo)), solved.shape, solved.halo, own)
                )
        return children

    def _here(self, edges: Edges, solved: Solved) -> Children:
        """The moves that need no other member's codes.

        A tier where the game is over has a stride of 0: one block stands for all, so no move needs the halo.
        """
        edges = self._towards(edges, 0, len(self._share.own)) if solved.shape.stride else edges
        return Children(edges, solved.shape, solved.codes)

    def _gathered(self, shape: TierShape, moves: Sequence[tuple[Edges, Solved]]) -> Children:
        """Read the halo in batches, and find each position's least child code.

        The result has one edge from each position to itself, in an array that holds that code.
        """
        sweeps, own, held = self._sweeps, len(self._share.own), self._share.held
        least, batch = sweeps.new_codes(self._share.length(shape)), max(own // 2, 1)
        least.fill(NO_MOVE)
        sweeps.lower_all(shape, [self._here(edges, solved) for edges, solved in moves], least)
        for edges, solved in moves:
            for first in range(own, len(held), batch):
                if solved.chunks and (some := self._towards(edges, first, first + batch)).first[-1]:
                    codes = read_blocks(sweeps, solved.shape, solved.chunks, held[first : first + batch])
                    sweeps.lower_all(shape, [Children(some, solved.shape, codes, first)], least)
                    del codes  # so that the next batch can take its room
        return Children(edges_of(own, np.arange(own), 0, 0, 0, np.arange(own), 0), shape, least)

    def _towards(self, edges: Edges, first: int, stop: int) -> Edges:
        """Select the edges that lead to the blocks from `first` up to `stop`. Every tier asks for the same ones."""
        if (key := (id(edges), first, stop)) not in self._selected:
            target = edges.target[: edges.first[-1]]
            columns = listed(edges)[:, (first <= target) & (target < stop)]
            self._selected[key] = edges_of(len(edges.first) - 1, *columns)
        return self._selected[key]
