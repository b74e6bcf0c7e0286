"""Solve a tier where both sides step, and so play can cycle.

The work goes level by level. Level r is the set of positions that are won or lost in r plies.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.compiling.vectors import LANES
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.solvers.families.hunt import codes as coding
from coupsur.solvers.families.hunt import epochs, retrograde, seeds
from coupsur.solvers.families.hunt.codes import LEVELS, WON, code_of
from coupsur.solvers.families.hunt.frontier import Frontier
from coupsur.solvers.families.hunt.halo import Halo, Solved, read_blocks
from coupsur.solvers.families.hunt.index import SEGMENT, TierShape, cut
from coupsur.solvers.families.hunt.side_state import Side, forget_captures
from coupsur.solvers.families.hunt.sweeps import Children, Sweeps
from coupsur.solvers.families.hunt.table import CHUNK
from coupsur.solvers.runtime.clock import now
from coupsur.solvers.storage.chunks import Chunked

# First guesses at the seconds that one thread spends on a position: a fixed part, and a part for each edge of
# the position's block. Measurements replace them.
_PUSH_SECONDS, _SWEEP_SECONDS = (60e-9, 2e-9), (0.3e-9, 0.12e-9)
_WORTH_TIMING = 500  # a level with less than one position in this many is too sparse to time
_PUSHED_AT_ONCE = 1 << 16  # positions, on average


def _marks_bytes(length: int) -> int:
    """The bytes reserved for a side's marks. Only the levels that occur are written, and so take memory."""
    return LEVELS * 8 * -(-length // (64 * SEGMENT))


def side_bytes(length: int) -> int:
    """The memory that one side of a tier takes while it is solved."""
    return length + length // 8 + _marks_bytes(length)


@dataclass
class Pace:
    """The measured cost of the two ways to process a level.

    A push un-moves from each position of the level, and a sweep reads the children of every position in the
    tier. Both give the same codes, so the solver may take whichever is faster.
    """

    push: float  # seconds for a position
    sweep: float  # seconds for the tier

    def favours_sweep(self, pending: int) -> bool:
        return pending * self.push > self.sweep


class Cycles:
    """Solves one stage by retrograde analysis.

    Seed the hunters first: once their captures are read, the prey's codes can reuse the memory of the tier
    below.
    """

    def __init__(self, sweeps: Sweeps, halo: Halo, shape: TierShape) -> None:
        self._sweeps, self._halo, self._shape, self._spans = sweeps, halo, shape, sweeps.spans(shape)
        self._share, self._length = sweeps.share, sweeps.share.length(shape)
        self._frontier = Frontier(sweeps, shape) if len(self._share.team) > 1 else None
        self._sides: dict[int, Side] = {}
        self._paces = [[self._first_pace(side) for _value in range(2)] for side in (PREY, HUNTERS)]
        self._pending = np.zeros((2, LEVELS), np.int64)  # about how many positions each level has, by side

    def _first_pace(self, side: int) -> Pace:
        sweeps = self._sweeps
        edges = self._share.steps[1 - side].first[-1] / len(self._share.own)
        push, sweep = (
            (fixed + each * edges) / sweeps.run.threads for fixed, each in (_PUSH_SECONDS, _SWEEP_SECONDS)
        )
        return Pace(push, sweep * self._length)

    @property
    def codes(self) -> list[Array]:
        """The two arrays of codes, indexed by the side to move."""
        return [self._sides[side].codes for side in (PREY, HUNTERS)]

    def seed(self, mover: int, exits: Sequence[Children] = ()) -> None:
        """Allocate one side's arrays, and decide what needs no un-move. `exits` are the side's captures."""
        sweeps, share, blocks = self._sweeps, self._share, self._share.blocks
        bits = len(share.near) * self._shape.stride if mover == PREY else self._length  # see `frontier.py`
        side = self._sides[mover] = Side(
            sweeps.new_codes(self._length),
            sweeps.space.zeros(bits // 8).view(np.int64),
            sweeps.space.zeros(_marks_bytes(self._length)).view(np.int64).reshape(LEVELS, -1),
            share.steps[mover],
            share.unsteps[mover],
            mover == HUNTERS,
        )
        side.open[self._length // 64 :] = -1

        def work(start: int, stop: int) -> Array:
            side.codes[start : self._shape.padded(stop)] = 0
            tally = self._take_exits(side, exits, start, stop)
            by_column = np.empty(len(blocks.masks) + LANES, np.int64)
            seeds.take_ends(blocks, self._shape, side, by_column, tally, start, stop)
            return tally

        self._pending[mover] += sum(sweeps.each(work, self._spans))

    def _take_exits(self, side: Side, exits: Sequence[Children], start: int, stop: int) -> Array:
        tally = np.zeros(LEVELS, np.int64)
        with self._sweeps.least(self._shape, exits, start, stop) as least:
            if self._sweeps.run.values_only and exits:
                coding.forget_plies(least)
            seeds.take_exits(side, least, tally, start)
        return tally

    def spread(self, report: Callable[[int], None]) -> bool:
        """Process the levels of one epoch. Return whether positions are left for the next epoch."""
        pending = np.array(self._share.team.gather(self._pending))  # by member, side and level
        for level in range(coding.MOST_PLIES):
            if sides := np.flatnonzero(pending[:, :, level].any(axis=0)).tolist():  # the prey first
                report(level)
                for side in sides:
                    self._pending[1 - side] += self._tell_level(side, level, pending[:, side, level])
                pending = np.array(self._share.team.gather(self._pending))
        self._forget_captures(-1)
        return bool(pending[:, :, coding.MOST_PLIES].any())

    def _tell_level(self, side: int, level: int, pending: Array) -> Array | int:
        """Update the parents of one side's positions at a level. `pending` counts those by member.

        Only the prey's level needs the team. A position with the hunters to move follows a move of the prey,
        so its parents are in its own block.
        """
        if side == PREY and self._frontier:
            return self._frontier.tell_parents(self._sides[HUNTERS], self._sides[PREY], level, pending)
        return self._tell_parents(side, level) if self._pending[side, level] else 0

    def _forget_captures(self, code: int) -> None:
        self._sweeps.each(
            partial(forget_captures, self._sides[HUNTERS], code), cut((0, self._length), 16 * CHUNK)
        )

    def _tell_parents(self, side: int, level: int) -> Array:
        sweeps, code = self._sweeps, code_of(level)
        children, parents = self._sides[side], self._sides[1 - side]
        marks, pending = children.marks[level], self._pending[side, level]
        most_edges = int(np.diff(parents.unsteps.first).max())

        def push(start: int, stop: int) -> Array:
            queues, tally = retrograde.new_queues(most_edges), np.zeros(LEVELS, np.int64)
            retrograde.push(
                self._share.blocks, self._shape, parents, children, marks, code, queues, tally, start, stop
            )
            return tally

        pace, started = self._paces[side][level % 2], now()
        if pace.favours_sweep(pending):
            tally = self._sweep(side, code)
            pace.sweep = now() - started
            return tally
        pieces = min(len(marks), 4 * sweeps.run.threads + pending // _PUSHED_AT_ONCE + len(marks) // 4096)
        tallies = sweeps.each(push, pairwise(np.linspace(0, len(marks), pieces + 1, dtype=int).tolist()))
        if pending * _WORTH_TIMING > self._length:
            pace.push = (now() - started) / pending
        return np.sum(tallies, axis=0)

    def _sweep(self, side: int, code: int) -> Array:
        children, parents = self._sides[side], self._sides[1 - side]
        if code < 0 and children.captures:
            self._forget_captures(code)
        steps = [Children(parents.steps, self._shape, children.codes)]
        if side == PREY:
            steps = self._halo.children(self._shape, [(parents.steps, Solved(self._shape, children.codes))])

        def work(start: int, stop: int) -> Array:
            tally = np.zeros(LEVELS, np.int64)
            with self._sweeps.least(self._shape, steps, start, stop) as least:
                retrograde.adopt(parents, least, code, tally, start)
            return tally

        return np.sum(self._sweeps.each(work, self._spans), axis=0)

    def next_epoch(self) -> None:
        """Start the next epoch, when no capture leads to a position that is decided in it or later."""
        self._restart_levels()
        for side in self._sides.values():
            self._sweeps.each(partial(_restart, side.codes), cut((0, self._length), 16 * CHUNK))

    def next_epoch_with(self, find_exits: Callable[[], Sequence[Children]], last: Sequence[Chunked]) -> None:
        """Start the next epoch, when some captures lead to positions that are decided in it.

        `find_exits` needs the memory that the codes take, so they are dropped and then read back from `last`.
        """
        self._restart_levels()
        self._sides = {mover: side._replace(codes=np.empty(0)) for mover, side in self._sides.items()}
        exits = find_exits()
        self._read_back(HUNTERS, last)
        work = partial(self._take_exits, self._sides[HUNTERS], exits)
        self._pending[HUNTERS] += sum(self._sweeps.each(work, self._spans))
        del exits, work
        self._read_back(PREY, last)
        self._pending[HUNTERS] += self._sweep(PREY, WON)  # the hunters whose steps all lost in earlier epochs

    def _read_back(self, mover: int, last: Sequence[Chunked]) -> None:
        codes = read_blocks(self._sweeps, self._shape, last[mover].decode, self._share.own)
        self._sweeps.each(partial(_restart, codes), cut((0, self._length), 16 * CHUNK))
        self._sides[mover] = self._sides[mover]._replace(codes=codes)

    def _restart_levels(self) -> None:
        last = coding.MOST_PLIES
        for mover, side in self._sides.items():
            pending = self._pending[mover]
            side.marks[2] = side.marks[last]
            for level in np.flatnonzero(pending[3:]) + 3:
                side.marks[level] = 0
            pending[2], pending[:2], pending[3:] = pending[last], 0, 0


def _restart(codes: Array, start: int, stop: int) -> None:
    epochs.restart(codes[start:stop], code_of(coding.MOST_PLIES))
