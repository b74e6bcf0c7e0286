"""Who wins a sum of islands, where the last taker loses. Grundy values do not add there.

A game is tame if each of its positions has the pair of values, for the two endings, of some position of Nim:
(0, 1), (1, 0) or (n, n). A sum of tame games plays as those positions of Nim do (Conway, On Numbers and Games,
chapter 12). Any other sum is searched, as a multiset of shapes in which two lone counters cancel out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from math import comb, prod
from typing import NamedTuple, TypeAlias

from coupsur.games.equipment.islands import Islands, board_of, is_straight
from coupsur.games.equipment.polyominoes import Shape
from coupsur.games.families.takeaway import runs
from coupsur.solvers.runtime.run import Run

Sum: TypeAlias = tuple[int, ...]  # the numbers of its shapes, in ascending order

MOST_SUMS = 1_000_000  # that may follow a position that is searched
_MOST_FOLLOWERS = 2000  # of one of its islands
_LONE = 0  # the number of the shape of one counter


class _Genus(NamedTuple):
    last_wins: int
    last_loses: int


class MisereSums:
    def __init__(self, most: int, run: Run) -> None:
        self._most, self._run = most, run
        self._shapes: list[Shape] = []
        self._numbers: dict[Shape, int] = {}
        self._options: dict[int, list[Sum]] = {}
        self._genera: dict[int, _Genus | None] = {}
        self._followers: dict[int, int] = {}
        self._is_lost: dict[Sum, bool] = {(): False}
        self.sum_of([((0, 0),)])

    def sum_of(self, shapes: Iterable[Shape]) -> Sum:
        return _joined((), tuple(map(self._number, shapes)))

    def _number(self, shape: Shape) -> int:
        if shape not in self._numbers:
            self._numbers[shape] = len(self._shapes)
            self._shapes.append(shape)
        return self._numbers[shape]

    def _options_of(self, number: int) -> list[Sum]:
        """What a move can leave of one shape. Those with the smallest islands come first."""
        if number not in self._options:
            self._run.check_time()
            self._options[number] = list(dict.fromkeys(self._left_of(self._shapes[number])))
        return self._options[number]

    def _left_of(self, shape: Shape) -> Iterator[Sum]:
        if is_straight(shape):
            pieces = [(), *((self._number(shape[:length]),) for length in range(1, len(shape)))]
            for long in range(len(shape)):
                shorts = range(max(len(shape) - self._most - long, 0), min(long + 1, len(shape) - long))
                yield from (_joined(pieces[long], pieces[short]) for short in shorts)
            return
        islands = Islands(board := board_of(shape))
        left = {islands.shapes(board.full ^ run) for run in runs(board, self._most, board.full)}
        yield from map(self.sum_of, sorted(left, key=lambda shapes: ([*map(len, shapes)], shapes)))

    # Tame sums

    def genus(self, position: Sum) -> _Genus | None:
        """None unless every island is tame."""
        total, is_swapped = 0, True
        for number in position:
            if number not in self._genera:
                self._genera[number] = self._genus_of(number)
            if (its := self._genera[number]) is None:
                return None
            total, is_swapped = total ^ its.last_wins, is_swapped and its.last_wins != its.last_loses
        return _Genus(total, total ^ is_swapped)

    def _genus_of(self, number: int) -> _Genus | None:
        length = len(shape := self._shapes[number])
        if (
            is_straight(shape) and 1 < length <= self._most
        ):  # no move keeps or raises the nim-sum of the lengths
            return _Genus(length, length)
        options = []
        for option in self._options_of(number):
            if (its := self.genus(option)) is None:
                return None
            options.append(its)
        genus = _Genus(
            *(next(n for n in count() if n not in values) for values in zip(*options, strict=True))
        )
        return genus if genus.last_wins == genus.last_loses or sum(genus) == 1 else None

    # The search

    def can_search(self, position: Sum) -> bool:
        """Whether at most MOST_SUMS can follow, by a bound that takes the islands one at a time."""
        kinds = Counter(position).items()
        if any(self._followers_of(number) > _MOST_FOLLOWERS for number, _ in kinds):
            return False
        return prod(comb(self._followers[n] + copies - 1, copies) for n, copies in kinds) <= MOST_SUMS

    def _followers_of(self, number: int) -> int:
        if number not in self._followers:
            met: list[Sum] = [(number,)]
            known = set(met)
            for position in met:
                fresh = set(self._children(position)) - known
                known |= fresh
                met += fresh
                if len(met) > _MOST_FOLLOWERS:
                    break
            self._followers[number] = len(met)
        return self._followers[number]

    def _children(self, position: Sum) -> Iterator[Sum]:
        for place, number in enumerate(position):
            if place == 0 or number != position[place - 1]:
                rest = position[:place] + position[place + 1 :]
                yield from (_joined(rest, option) for option in self._options_of(number))

    def is_lost(self, position: Sum) -> bool:
        """For the side to move. Play can outlast Python's limit on recursion, so the search keeps its own stack."""
        stack = [] if self._settled(position) is not None else [(position, self._children(position))]
        has_lost_child = False  # of the position on top of the stack
        while stack:
            self._run.check_time()
            parent, children = stack[-1]
            for child in () if has_lost_child else children:
                if (is_lost := self._settled(child)) is not False:
                    has_lost_child = bool(is_lost)
                    break
            else:
                has_lost_child = self._is_lost[parent] = not has_lost_child
                stack.pop()
                continue
            if is_lost is None:
                stack.append((child, self._children(child)))
        return self._is_lost[position]

    def _settled(self, position: Sum) -> bool | None:
        if position not in self._is_lost and (genus := self.genus(position)):
            self._is_lost[position] = genus.last_loses == 0
        return self._is_lost.get(position)


def _joined(one: Sum, other: Sum) -> Sum:
    numbers = sorted(one + other)
    return tuple(numbers[numbers.count(_LONE) & ~1 :])
