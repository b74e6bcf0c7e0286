"""A position of a game with hands as Python reads and changes it: NumPy views of its words."""

from collections.abc import Iterable, Sequence

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, words
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.families.hands.kernels.layout import (
    DEPTH,
    FOLLOWED,
    FOURTH,
    IS_PRIVATE,
    NAMED,
    PLACE_WORDS,
    PLACES,
    SEAT,
    SEATS,
    STOCK,
    STOCK_AT,
    STOCK_SIZE,
    TABLE,
    THIRD,
    UNNAMED,
    VIEWS_AT,
)

_FIRST_HAND = STOCK + 1


def cards_in(cards: int) -> list[int]:
    """The cards of a set, from the lowest."""
    cards = int(cards)
    return [card for card in range(cards.bit_length()) if cards >> card & 1]


def set_of(cards: Iterable[int]) -> int:
    return sum({1 << card for card in cards if card != UNKNOWN})


class Place:
    def __init__(self, place_words: Array) -> None:
        self._words = place_words

    @property
    def named(self) -> int:
        return int(self._words[NAMED])

    @property
    def unnamed(self) -> int:
        return int(self._words[UNNAMED])

    @property
    def cards(self) -> list[int]:
        """The cards in this place, with UNKNOWN for each unnamed one."""
        return cards_in(self.named) + [UNKNOWN] * self.unnamed

    def __len__(self) -> int:
        return self.named.bit_count() + self.unnamed

    def fill(self, cards: Sequence[int]) -> None:
        self._words[NAMED], self._words[UNNAMED] = set_of(cards), list(cards).count(UNKNOWN)


class Spread:
    """A position's hands, piles and other parts, as views of `words`. Changing a part changes `words`."""

    def __init__(self, data: Array, state: State | Array) -> None:
        self.words = words(state) if isinstance(state, tuple) else state
        self._data, self.seats = data, int(data[SEATS])
        places = self.words[PLACES : data[STOCK_AT]].reshape(-1, PLACE_WORDS)
        self.table = Place(places[TABLE])
        self.hands = list(map(Place, places[_FIRST_HAND::2]))
        self.piles = list(map(Place, places[_FIRST_HAND + 1 :: 2]))
        self.tallies, self.totals = places[_FIRST_HAND::2, THIRD], places[_FIRST_HAND::2, FOURTH]
        self.views = self.words[data[VIEWS_AT] :].reshape(self.seats if data[IS_PRIVATE] else 1, -1)

    @property
    def seat(self) -> int:
        return int(self.words[SEAT])

    @property
    def stock(self) -> list[int]:
        """The cards of the stock, top first."""
        return self.words[self._data[STOCK_AT] :][: self.words[STOCK_SIZE]][::-1].tolist()

    @stock.setter
    def stock(self, cards: Sequence[int]) -> None:
        self.words[self._data[STOCK_AT] : self._data[VIEWS_AT]] = 0
        self.words[self._data[STOCK_AT] :][: len(cards)], self.words[STOCK_SIZE] = cards[::-1], len(cards)

    @property
    def hand_bounds(self) -> Array:
        """In a game with one view, a row for each hand: its levels, and then the ranks that it must hold."""
        return self.views[0, 1:].reshape(-1, self._data[DEPTH] + 1)[_FIRST_HAND::2]

    def follows(self, seat: int) -> bool:
        return bool(self.words[FOLLOWED] >> seat & 1)

    @property
    def follows_all(self) -> bool:
        return self.words[FOLLOWED] == (1 << self.seats) - 1

    def from_mover(self) -> list[int]:
        """The seats in the order of play, from the one to move."""
        return [(self.seat + later) % self.seats for later in range(self.seats)]

    def state(self) -> State:
        return tuple(self.words.view(np.uint64).tolist())
