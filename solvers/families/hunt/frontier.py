"""Un-move from one level of the prey's positions, when their parents may belong to other members of the team.

To decide a position with the hunters to move, a member only needs to know whether each child is still open.
So it keeps that one bit for the blocks that its hunters' steps reach, and none of their codes. Each member
lists its own positions of the level, and sends them to the members that keep their bits. Those members clear
the bits, and update the parents that they own.
"""

from itertools import pairwise

import numpy as np
from numcodecs import Blosc

from coupsur.games.compiling.bits import atomic_and, prefetch
from coupsur.games.compiling.jit import Array, kernel
from coupsur.solvers.families.hunt import retrograde
from coupsur.solvers.families.hunt.codes import LEVELS, code_of
from coupsur.solvers.families.hunt.index import SEGMENT, TierShape, cut
from coupsur.solvers.families.hunt.shares import NOT_HELD, numbers_of
from coupsur.solvers.families.hunt.side_state import Side
from coupsur.solvers.families.hunt.sweeps import Sweeps

_SENT_AT_ONCE = 1 << 20  # positions of one member, on average
_AT_ONCE = 1 << 17  # positions that one call of a kernel takes
_AHEAD = 16
_CODEC = Blosc("lz4", 5, Blosc.SHUFFLE)  # the indexes ascend, so their high bytes repeat


@kernel
def _renumber(indexes: Array, starts: Array, numbers: Array, stride: int, out: Array) -> int:
    """Renumber indexes for another member, dropping the blocks that it lacks. Return the count."""
    count = 0
    for block in range(len(numbers)):
        if numbers[block] != NOT_HELD:
            for index in indexes[starts[block] : starts[block + 1]]:
                out[count] = index + (numbers[block] - block) * stride
                count += 1
    return count


@kernel
def _close(is_open: Array, indexes: Array) -> None:
    for row in range(len(indexes)):
        prefetch(is_open, indexes[min(row + _AHEAD, len(indexes) - 1)] >> 6)
        atomic_and(is_open, indexes[row] >> 6, ~(1 << (indexes[row] & 63)))


class Frontier:
    def __init__(self, sweeps: Sweeps, shape: TierShape) -> None:
        self._sweeps, self._shape, share = sweeps, shape, sweeps.share
        # For each member, the number that it gives to each of this member's blocks, or NOT_HELD.
        self._numbers = [
            numbers_of(near, len(share.owners))[share.own] for near in share.team.gather(share.near)
        ]

    def tell_parents(self, hunters: Side, prey: Side, level: int, pending: Array) -> Array:
        """Update the parents of the prey's positions at a level, and return how many were decided, by level.

        `pending` estimates how many positions of the level each member has.
        """
        team, marks, tally = self._sweeps.share.team, prey.marks[level], np.zeros(LEVELS, np.int64)
        words = len(marks) if pending[team.rank] else 0  # with none pending, the marks may be stale
        rounds = -(-int(pending.max()) // _SENT_AT_ONCE)
        for start, stop in pairwise(words * number // rounds for number in range(rounds + 1)):
            own = self._list(prey, level, start, stop)
            received = team.exchange(self._messages(own))
            theirs = [
                np.frombuffer(_CODEC.decode(message), np.int64).copy() for message in received if message
            ]
            self._sweeps.run.map(lambda indexes: _close(prey.open, indexes), theirs)
            tally += self._push(hunters, prey, level, [own, *theirs])
        return tally

    def _list(self, prey: Side, level: int, start: int, stop: int) -> Array:
        """The ascending indexes of the level's positions in the segments that `marks[start:stop]` flag."""

        def find(word: int, stop: int) -> list[Array]:
            found = []
            while word < stop:
                out = np.empty(_AT_ONCE + 64 * SEGMENT, np.int64)
                word, count = retrograde.list_level(prey, prey.marks[level], code_of(level), out, word, stop)
                found.append(out[:count].copy())
            return found

        pieces = cut((start, stop), (stop - start) // self._sweeps.run.threads + 1)
        return np.concatenate(
            [np.zeros(0, np.int64), *(its for found in self._sweeps.each(find, pieces) for its in found)]
        )

    def _messages(self, own: Array) -> list[bytes]:
        share, stride, out = self._sweeps.share, self._shape.stride, np.empty_like(own)
        starts = np.searchsorted(own, np.arange(len(share.own) + 1) * stride)
        messages = [b""] * len(share.team)
        for member, numbers in enumerate(self._numbers):
            if member != share.team.rank and (count := _renumber(own, starts, numbers, stride, out)):
                messages[member] = _CODEC.encode(out[:count])
        return messages

    def _push(self, hunters: Side, prey: Side, level: int, lists: list[Array]) -> Array:
        blocks, most_edges = self._sweeps.share.blocks, int(np.diff(hunters.unsteps.first).max())
        indexes = np.concatenate(lists)

        def push(start: int, stop: int) -> Array:
            queues, tally = retrograde.new_queues(most_edges), np.zeros(LEVELS, np.int64)
            retrograde.push_listed(
                blocks, self._shape, hunters, prey, indexes[start:stop], code_of(level), queues, tally
            )
            return tally

        size = min(_AT_ONCE, len(indexes) // self._sweeps.run.threads + 1)
        return sum(self._sweeps.each(push, cut((0, len(indexes)), size)), np.zeros(LEVELS, np.int64))
