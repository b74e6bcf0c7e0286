"""Play games to their end, or until a position repeats, which proves that the game is endless.

Brent's method finds the repetition: one position is kept, and replaced whenever the number of tricks has
doubled. The first return to it gives the least period.
"""

from collections import Counter
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import address_of, judge
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, Kernel, kernel, step
from coupsur.games.compiling.signatures import JUDGES
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import State
from coupsur.games.equipment.piles import copy_to
from coupsur.games.families.cards.battles import PLAYERS, SHUFFLES, Battle
from coupsur.solvers.families.battles.queues import (
    GOING_ON,
    LUCK,
    TRICKS,
    TURNS,
    UNNAMED,
    is_same,
    loaded,
    random_below,
)

END = TRICKS + 1  # a game's record has its TURNS, CARDS and TRICKS, and then its end, as in `Outlook.ends`

_FIRST_KEPT = 32  # the trick at which a position is first kept
_MOST_TRICKS = 1 << 24  # the most tricks in one game
_UNSETTLED = -2


class Span(NamedTuple):
    turns: int
    cards: int
    tricks: int


class Course(NamedTuple):
    """How a game goes. An endless one has a `period`, and its `span` is what is played before it starts to repeat."""

    winner: int | None
    span: Span
    period: Span | None = None


class Deals(NamedTuple):
    """The ways to fill in a position's unknown cards.

    Orders that only swap cards of one kind are the same deal.
    """

    game: Array
    places: Array  # of the unknown cards, in `game`
    kinds: Array  # of those cards, in ascending order

    def total(self) -> int:
        return factorial(len(self.kinds)) // prod(map(factorial, Counter(self.kinds.tolist()).values()))


class Replayer:
    def __init__(self, rules: Battle, trick: Kernel) -> None:
        self.rules, self._trick = rules, address_of(trick, JUDGES)

    def deals(self, state: State) -> Deals:
        game = loaded(self.rules, state)
        named = Counter(self.rules.kinds.get(card, UNNAMED) for card in self.rules.cards_of(state))
        kinds = sorted((Counter(self.rules.kinds.values()) - named).elements())
        return Deals(game, np.flatnonzero(game == UNNAMED), np.array(kinds, np.int64))

    def course(self, game: Array) -> Course:
        """Play out a game that has no luck left, and describe how it goes."""
        seats, (last, kept) = len(self.rules.sides), np.tile(game, (2, 1))
        end = _settled(_play_out(self._trick, self.rules.data, last, kept))
        if end <= seats:
            return Course(end if end < seats else None, _span(last))
        period, entry = _span(last - kept), game.copy()
        _until_same(self._trick, self.rules.data, entry, self.after(game, period.tricks))
        return Course(None, _span(entry), period)

    def after(self, game: Array, tricks: int) -> Array:
        """The game so many tricks later. It must last that long."""
        later = game.copy()
        _advance(self._trick, self.rules.data, later, tricks)
        return later

    def sampled(self, deals: Deals, seed: int, count: int, stop: Array) -> Array:
        """The records of random deals, one in each column."""
        return self._records(deals, 0, seed, count, stop)

    def listed(self, deals: Deals, first: int, count: int, stop: Array) -> Array:
        """The records of the deals with these numbers, below `deals.total()`."""
        return self._records(deals, deals.total(), first, count, stop)

    def _records(self, deals: Deals, total: int, first: int, count: int, stop: Array) -> Array:
        records, (game, kept) = np.zeros((END + 1, count), np.int64), np.tile(deals.game, (2, 1))
        kinds = deals.kinds.copy()
        _play_many(self._trick, self.rules.data, deals, total, first, game, kept, kinds, records, stop)
        _settled(records[END].min())
        return records


def _span(game: Array) -> Span:
    return Span(*game[TURNS:END].tolist())


def _settled(end: int) -> int:
    if end == _UNSETTLED:
        raise LimitError(f"a game has neither ended nor come to a position again in {_MOST_TRICKS:,} tricks")
    return end


@kernel
def _play_out(trick: int, data: Array, game: Array, kept: Array) -> int:
    """Return the end. If the game is endless, `kept` is then its position one period earlier."""
    renewal = _FIRST_KEPT
    for tricks in range(_MOST_TRICKS):
        end = judge(trick, data, game)
        if end != GOING_ON:
            return end
        if tricks >= _FIRST_KEPT and not data[SHUFFLES]:
            if tricks > _FIRST_KEPT and is_same(game, kept, data[PLAYERS]):
                return data[PLAYERS] + 1
            if tricks == renewal:
                copy_to(game, kept)
                renewal *= 2
    return _UNSETTLED


@kernel
def _advance(trick: int, data: Array, game: Array, tricks: int) -> None:
    for _ in range(tricks):
        judge(trick, data, game)


@kernel
def _until_same(trick: int, data: Array, game: Array, ahead: Array) -> None:
    """Advance two games that are one period apart until they agree, which is where the cycle starts."""
    while not is_same(game, ahead, data[PLAYERS]):
        judge(trick, data, game)
        judge(trick, data, ahead)


@step
def _shuffle(game: Array, kinds: Array) -> None:
    for last in range(len(kinds) - 1, 0, -1):
        other = random_below(game, last + 1)
        kinds[last], kinds[other] = kinds[other], kinds[last]


@step
def _arrange(kinds: Array, number: int, total: int) -> None:
    """Permute the sorted `kinds` into arrangement `number`, of `total` in lexicographic order."""
    for place in range(len(kinds)):
        left, alike = len(kinds) - place, 0
        at = place + number * left // total  # each card comes first in an equal share of the arrangements
        kind = kinds[at]
        while at > place and kinds[at - 1] == kind:
            at -= 1
        while at + alike < len(kinds) and kinds[at + alike] == kind:
            alike += 1
        number, total = number - total * (at - place) // left, total * alike // left
        for later in range(at, place, -1):
            kinds[later] = kinds[later - 1]
        kinds[place] = kind


@kernel
def _play_many(
    trick: int,
    data: Array,
    deals: Deals,
    total: int,
    first: int,
    game: Array,
    kept: Array,
    kinds: Array,
    records: Array,
    stop: Array,
) -> None:
    """Play a deal for each column of `records`.

    If `total` is not 0, the deals are those numbered from `first`. Otherwise they are random, and `first` is
    the seed.
    """
    luck = first
    for number in range(records.shape[1]):
        if atomic_load(stop, 0):
            break
        copy_to(deals.game, game)
        game[LUCK] = luck
        if total:
            copy_to(deals.kinds, kinds)
            _arrange(kinds, first + number, total)
        else:
            _shuffle(game, kinds)
        for index in range(len(kinds)):
            game[deals.places[index]] = kinds[index]
        records[END, number] = _play_out(trick, data, game, kept)
        for field in range(END):
            records[field, number] = game[field]
        luck = game[LUCK]
