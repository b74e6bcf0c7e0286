"""A card game whose position is made of named piles. `games/equipment/piles.py` has the layout of its words."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import TypeAlias

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.deals import completed
from coupsur.games.contract.errors import UnreadablePosition, excerpt
from coupsur.games.contract.rules import Lines, State, words
from coupsur.games.contract.sides import side_called
from coupsur.games.contract.traits import CHANCE, Traits
from coupsur.games.equipment.cards import (
    GAP,
    NAMES,
    UNKNOWN,
    card_names,
    check_pack,
    with_standard_cards,
)
from coupsur.games.equipment.piles import (
    BOUNDS,
    CARDS,
    COUNTERS,
    FACE_DOWN,
    MOST_COUNTERS,
    MOST_PILES,
    NUMBER,
    SEAT,
    TURN,
    fill_in,
    hide_face_down,
)
from coupsur.games.families.cards.notation import (
    bare_position,
    has_labels,
    labelled_parts,
    read_clean_deals,
    read_row,
    write_row,
)
from coupsur.games.families.cards.picture import LaidCards, Place
from coupsur.games.families.dice.seats import number

Piles: TypeAlias = dict[str, list[int]]  # the words of each pile's cards, in the order of `PileRules.piles`

_TURN = "turn"
_FAN = 0.55  # the offset from one card of a row to the next, in card widths


class WrittenCards(LaidCards):
    """A position is written as a deal, or as piles and counters that each have a label."""

    pack: tuple[int, ...]
    piles: tuple[str, ...]
    counters: Mapping[str, range] = {}  # each counter's possible values; the first is its initial value


class PileRules(WrittenCards):
    """The base of card games whose position is a set of piles.

    A subclass's `setup` must set `piles` and `counters`, and call `arrange`. Its `moves` leaves the turns of
    chance to `piles.namings`.
    """

    traits = Traits(chance=True, hidden=True)
    turn_word = TURN
    observe = staticmethod(hide_face_down)

    def arrange(self, pack: Sequence[int], data: Sequence[int] = (), gaps: int = 0) -> None:
        """Set up the layout and the start.

        `data` follows the word PACK in `self.data`. `gaps` is the most empty places that the piles can hold.
        """
        self.pack, self.width = tuple(pack), CARDS + len(pack) + gaps
        self.data = np.array([sum(1 << card for card in pack), *data], np.int64)
        in_order = self.state_of(self.lay_out(list(pack)))
        places = {word & NUMBER: at for at, word in enumerate(in_order[: CARDS + len(pack)]) if at >= CARDS}
        self._dealing = [places[card] for card in pack]  # where each card of a deal goes
        self._undealt = self.state_of(self.lay_out([UNKNOWN] * len(pack)))
        self.start = self._undealt
        if "seed" in self.settings:
            self.start = completed(self, self._undealt, int(self.settings["seed"]))

    # What each game defines

    @abstractmethod
    def lay_out(self, cards: list[int]) -> Piles:
        """Deal these cards, given top first, into piles. A card that lies face down has FACE_DOWN added."""

    @abstractmethod
    def name_choice(self, state: State, child: State) -> str:
        """The name of a player's move."""

    def meant_piles(self, typed: Piles) -> Piles:
        """Complete the typed piles: turn up the face-up cards, and add those that are left out."""
        return typed

    def written_piles(self, piles: Piles) -> Piles:
        """The piles without the cards that the notation leaves out."""
        return piles

    def check(self, piles: Piles, counters: Mapping[str, int]) -> None:
        """Raise ImpossiblePosition if play cannot reach this.

        The caller has checked that the pack is complete.
        """

    def places(self, state: State) -> list[Place]:
        """The picture. By default each pile is a row."""
        found = []
        for y, (name, pile) in enumerate(self.piles_of(state).items()):
            found.append(Place(0.2, y, label=name))
            found += [Place(1.5 + _FAN * x, y, word) for x, word in enumerate(pile or [GAP])]
        return found

    # Positions

    def state_of(self, piles: Piles, counters: Mapping[str, int] = {}, seat: int = 0) -> State:
        rows = [piles.get(name, []) for name in self.piles]
        cards = list(chain(*rows))
        numbers = [counters.get(name, values[0]) for name, values in self.counters.items()]
        bounds = accumulate([*map(len, rows), *[0] * (MOST_PILES - len(rows))], initial=CARDS)
        head = [CHANCE if UNKNOWN in cards else seat, seat, *numbers, *[0] * (MOST_COUNTERS - len(numbers))]
        return (*head, *bounds, *cards, *[0] * (self.width - CARDS - len(cards)))

    def piles_of(self, state: State) -> Piles:
        bounds = pairwise(state[BOUNDS:CARDS])
        return {name: list(state[start:end]) for name, (start, end) in zip(self.piles, bounds, strict=False)}

    def counters_of(self, state: State) -> dict[str, int]:
        return dict(zip(self.counters, state[COUNTERS:BOUNDS], strict=False))

    def dealt(self, cards: Sequence[int]) -> State:
        """The position in which this pack has just been dealt."""
        state = list(self._undealt)
        for place, card in zip(self._dealing, cards, strict=True):
            state[place] = state[place] & FACE_DOWN | card
        state[TURN] = CHANCE if UNKNOWN in state[CARDS:] else state[SEAT]
        return tuple(state)

    def deal_of(self, state: State) -> list[int] | None:
        """The pack that was dealt, top first, or None if a move has been played."""
        if state[SEAT:CARDS] != self._undealt[SEAT:CARDS]:
            return None
        cards = [state[place] & NUMBER for place in self._dealing]
        return cards if GAP not in cards and self.dealt(cards) == state else None

    def are_fixed(self, positions: Array) -> Array:
        return ~((positions[:, CARDS:] & NUMBER) == UNKNOWN).any(axis=1)

    def completions(self, state: State, seeds: Array) -> Array:
        order = self._dealing if self.deal_of(state) else range(CARDS, state[BOUNDS + MOST_PILES])
        places = [place for place in order if state[place] & NUMBER == UNKNOWN]
        named = {word & NUMBER for word in state[CARDS : state[BOUNDS + MOST_PILES]]}
        cards = np.array([card for card in self.pack if card not in named], np.int64)
        out = np.empty((len(seeds), self.width), np.int64)
        fill_in(words(state), np.array(places, np.int64), cards, seeds, cards.copy(), out)
        return out

    # Notation

    def read(self, text: str) -> State:
        text = bare_position(text)
        if not has_labels(text):
            return self._read_deal(text)
        parts = labelled_parts(text, [*self.piles, *self.counters, *[_TURN] * (len(self.sides) > 1)])
        counters = {
            name: number(
                parts[name].strip(" \t\r\n,;|/"), values[0], values[-1], f"the number after '{name}'"
            )
            for name, values in self.counters.items()
            if name in parts
        }
        seat = side_called(self.sides, parts.get(_TURN, self.sides[0]).strip(" \t\r\n,;|/"))
        if seat is None:
            raise UnreadablePosition(f"{excerpt(parts[_TURN])} is none of {', '.join(self.sides)}")
        return self.checked_state(
            {name: read_row(parts.get(name, "")) for name in self.piles}, counters, seat
        )

    def _read_deal(self, text: str) -> State:
        typed = read_row(text)
        if not (cards := [word & NUMBER for word in typed]) or GAP in cards:
            raise UnreadablePosition(f"{excerpt(text)} is neither a deal nor a list of named piles")
        check_pack(cards, self.pack)
        state = self.dealt(cards)
        # Brackets around the whole list mean nothing. Around only some cards, they must mark cards that are
        # dealt face down.
        if len({word & FACE_DOWN for word in typed if word & NUMBER != UNKNOWN}) > 1:
            for word, place in zip(typed, self._dealing, strict=True):
                if word & NUMBER != UNKNOWN and word & ~state[place]:
                    raise UnreadablePosition(
                        f"{NAMES[word & NUMBER]} is in brackets, but in a deal it would lie face up. "
                        "A deal is the pack from its top. Piles need their names"
                    )
        return state

    def checked_state(self, typed: Piles, counters: Mapping[str, int] = {}, seat: int = 0) -> State:
        """Build a position from piles that a user typed, and check it."""
        piles = self.meant_piles({name: typed.get(name, []) for name in self.piles})
        every = [word & NUMBER for pile in piles.values() for word in pile]
        check_pack([card for card in every if card != GAP], self.pack)
        if len(every) > self.width - CARDS:
            raise UnreadablePosition(f"too many places are marked as empty, with '{NAMES[GAP]}'")
        self.check(piles, {name: values[0] for name, values in self.counters.items()} | dict(counters))
        return self.state_of(piles, counters, seat)

    def write(self, state: State) -> str:
        if cards := self.deal_of(state):
            return card_names(cards)
        return " ".join(self._parts(state))

    def show(self, state: State) -> str:
        return "\n".join(self._parts(state))

    def _parts(self, state: State) -> list[str]:
        piles = self.written_piles(self.piles_of(state))
        parts = [f"{name}: {write_row(pile)}" for name, pile in piles.items() if pile]
        if self.counters:
            counters = self.counters_of(state).items()
            parts += [f"{name}: {value}" for name, value in counters if value != self.counters[name][0]]
        parts += [f"{_TURN}: {self.sides[state[SEAT]]}"] * (len(self.sides) > 1)
        return parts or [f"{self.piles[0]}: -"]

    def read_many(self, lines: Lines) -> tuple[Array, Array]:
        cards, is_read = read_clean_deals(*lines, self.pack)
        undealt, sources = words(self._undealt), np.zeros(self.width, np.intp)
        sources[self._dealing] = range(len(self.pack))
        undealt[self._dealing] &= FACE_DOWN
        undealt[TURN] = undealt[SEAT]
        positions = np.tile(undealt, (len(cards), 1))
        positions[:, CARDS : CARDS + len(self.pack)] |= cards[:, sources[CARDS : CARDS + len(self.pack)]]
        return positions, is_read

    def name_move(self, state: State, child: State) -> str:
        """Name a move. A move of chance is named by the card that it turns up."""
        if state[TURN] == CHANCE and UNKNOWN in state[CARDS:]:
            return NAMES[child[state.index(UNKNOWN, CARDS)] & NUMBER]
        return self.name_choice(state, child)

    def standard_move(self, text: str) -> str:
        return with_standard_cards(text)
