"""Who wins a sum of islands, where the last taker loses. Grundy values do not add there.

This follows Conway, On Numbers and Games, chapter 12. A position's *genus* is its pair of Grundy values,
under normal and misère play. A game is tame if each of its positions has the genus of some position of Nim:
(0, 1), (1, 0) or (n, n). A sum of tame games plays as those positions of Nim do. Any other sum is searched,
as a multiset of parts. To keep the sums few, two lone counters cancel out, and a small shape is replaced by a
simpler sum that is equivalent to it in every sum.
"""

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import count
from operator import xor
from typing import NamedTuple, TypeAlias

from coupsur.games.contract.errors import LimitError
from coupsur.games.equipment.islands import Islands, board_of, is_straight
from coupsur.games.equipment.polyominoes import Shape
from coupsur.games.families.takeaway import runs
from coupsur.solvers.runtime.run import Run

Sum: TypeAlias = tuple[int, ...]  # the numbers of its parts, in ascending order

MOST_SUMS = 1_000_000  # the most that one search may solve
MOST_ISLAND, MOST_STRAIGHT = 16, 100  # the most counters of an island in a search
_SIMPLIFIED = 9  # counters of the largest shape for which a simpler sum is sought
_LONE = 0  # the number of the part that is one counter


class SearchTooLong(LimitError):
    """A sum of islands is too hard to search."""


class _Genus(NamedTuple):
    last_wins: int
    last_loses: int


class MisereSums:
    def __init__(self, most: int, run: Run) -> None:
        self._most, self._run = most, run
        self._parts: list[Shape] = []  # a shape that plays as each part
        self._sums: dict[Shape, Sum] = {}
        self._by_options: dict[tuple[Sum, ...], Sum] = {}
        self._is_lost: dict[Sum, bool] = {(): False}
        self._left_of = cache(self._options)
        self._genus_of = cache(self._genus)
        self._value_of = cache(self._value)
        self.sum_of([((0, 0),)])

    # Parts

    def sum_of(self, shapes: Iterable[Shape]) -> Sum:
        return _joined((), tuple(part for shape in shapes for part in self._sum_for(shape)))

    def _sum_for(self, shape: Shape) -> Sum:
        if shape not in self._sums:
            self._sums[shape] = self._simplest(shape) if len(shape) <= _SIMPLIFIED else self._new_part(shape)
        return self._sums[shape]

    def _new_part(self, shape: Shape) -> Sum:
        self._parts.append(shape)
        return (len(self._parts) - 1,)

    def _simplest(self, shape: Shape) -> Sum:
        options = self._left_of(shape)
        if options not in self._by_options:
            answers = {option: set(self._children(option)) for option in options}
            known = {_joined(option, (_LONE,)) for option in options if self._parts}.union(*answers.values())
            same = next((its for its in sorted(known) if self._is_same(its, answers)), None)
            self._by_options[options] = self._new_part(shape) if same is None else same
        return self._by_options[options]

    def _is_same(self, simpler: Sum, answers: dict[Sum, set[Sum]]) -> bool:
        """Whether a game equals `simpler`. `answers` maps each of the game's options to that option's own.

        The game must have every option of `simpler`, and each of its other options must have a move back to
        `simpler`. To equal the empty board it must also be won, as the empty board is.
        """
        kept = set(self._children(simpler))
        if not kept <= answers.keys() or any(simpler not in answers[its] for its in answers.keys() - kept):
            return False
        return bool(simpler) or any(map(self.is_lost, answers))

    def _options(self, shape: Shape) -> tuple[Sum, ...]:
        """What a move can leave of one shape. The simplest come first."""
        self._run.check_time()
        left: Iterable[tuple[Shape, ...]]
        if is_straight(shape):
            left = (
                tuple(filter(None, (shape[:long], shape[:short])))
                for long in range(len(shape))
                for short in range(max(len(shape) - self._most - long, 0), min(long + 1, len(shape) - long))
            )
        else:
            islands = Islands(board := board_of(shape))
            left = sorted({islands.shapes(board.full ^ run) for run in runs(board, self._most, board.full)})
        return tuple(sorted(set(map(self.sum_of, left)), key=self._sizes))

    def _sizes(self, position: Sum) -> tuple[list[int], Sum]:
        return sorted((len(self._parts[part]) for part in position), reverse=True), position

    def _choices(self, position: Sum) -> Iterator[tuple[int, Sum]]:
        """Yield each distinct part, the highest number first, with the rest of the sum."""
        for place in reversed(range(len(position))):
            if place == 0 or position[place] != position[place - 1]:
                yield position[place], position[:place] + position[place + 1 :]

    def _children(self, position: Sum) -> Iterator[Sum]:
        for part, rest in self._choices(position):
            yield from (_joined(rest, option) for option in self._left_of(self._parts[part]))

    # Tame sums

    def genus(self, position: Sum) -> _Genus | None:
        """None unless every part is tame."""
        total, is_swapped = 0, True
        for part in reversed(position):
            if (its := self._genus_of(part)) is None:
                return None
            total, is_swapped = total ^ its.last_wins, is_swapped and its.last_wins != its.last_loses
        return _Genus(total, total ^ is_swapped)

    def _is_heap(self, shape: Shape) -> bool:
        """Whether the shape plays as a Nim heap: it is a row short enough to be taken in one move."""
        return is_straight(shape) and 1 < len(shape) <= self._most

    def _genus(self, part: int) -> _Genus | None:
        if self._is_heap(shape := self._parts[part]):
            return _Genus(len(shape), len(shape))
        options = []
        for option in self._left_of(shape):
            if (its := self.genus(option)) is None:
                return None
            options.append(its)
        genus = _Genus(*map(_least_absent, zip(*options, strict=True)))
        return genus if genus.last_wins == genus.last_loses or sum(genus) == 1 else None

    # The search

    def _value(self, position: Sum) -> int:
        """The sum's Grundy value under normal play."""
        if len(position) != 1:
            return reduce(xor, (self._value_of((part,)) for part in position), 0)
        shape = self._parts[position[0]]
        return (
            len(shape) if self._is_heap(shape) else _least_absent(map(self._value_of, self._left_of(shape)))
        )

    def _likely_first(self, position: Sum) -> Iterator[Sum]:
        """The children, those of Grundy value 0 first: most large sums are lost just when that is 0."""
        total = reduce(xor, (self._value_of((part,)) for part in position))
        likely = [
            _joined(rest, option)
            for part, rest in (self._choices(position) if total else ())
            for option in self._left_of(self._parts[part])
            if self._value_of(option) == total ^ self._value_of((part,))
        ]
        yield from filter(self._settled, likely)
        yield from likely
        yield from self._children(position)

    def is_lost(self, position: Sum) -> bool:
        """Whether the side to move loses. The search keeps its own stack, since play can outlast Python's."""
        if (is_lost := self._settled(position)) is not None:
            return is_lost
        if any(
            len(its := self._parts[n]) > (MOST_STRAIGHT if is_straight(its) else MOST_ISLAND)
            for n in position
        ):
            raise SearchTooLong(
                f"each must have at most {MOST_ISLAND} counters, or {MOST_STRAIGHT} in a straight line"
            )
        stack, most = [(position, self._likely_first(position))], len(self._is_lost) + MOST_SUMS
        has_lost_child = False  # of the position on top of the stack
        while stack:
            self._run.check_time()
            if len(self._is_lost) > most:
                raise SearchTooLong(f"that takes more than {MOST_SUMS:,} positions")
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
                stack.append((child, self._likely_first(child)))
        return self._is_lost[position]

    def _settled(self, position: Sum) -> bool | None:
        if (is_lost := self._is_lost.get(position)) is None and (genus := self.genus(position)):
            return genus.last_loses == 0
        return is_lost


def _least_absent(values: Iterable[int]) -> int:
    present = set(values)
    return next(value for value in count() if value not in present)


def _joined(one: Sum, other: Sum) -> Sum:
    numbers = sorted(one + other)
    return tuple(numbers[numbers.count(_LONE) & ~1 :])
