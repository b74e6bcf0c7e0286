"""The written position of a game with hands: a deal, or each hand and pile by name. docs/hands.md has the labels."""

from collections.abc import Mapping, Sequence
from itertools import chain, islice
from typing import ClassVar, TypeAlias

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import traits_of
from coupsur.games.equipment.cards import UNKNOWN, card_names, check_pack
from coupsur.games.equipment.piles import FACE_DOWN, NUMBER
from coupsur.games.families.cards.notation import bare_position, has_labels, labelled_parts, labels_in
from coupsur.games.families.hands.kernels.layout import (
    CONTRADICTED,
    FOLLOWED,
    KNOWN,
    MODE,
    ONE_HAND,
    PACK,
    PLAYED,
    SEAT,
    SO_MANY_HANDS,
    UNSURE,
    VIEWS_AT,
)
from coupsur.games.families.hands.spelling import (
    EMPTY,
    items,
    read_cards,
    read_kinds,
    read_numbers,
    read_seat,
    read_words,
    write_cards,
    write_kinds,
    write_numbers,
)
from coupsur.games.families.hands.spread import Spread, cards_in, set_of
from coupsur.games.families.hands.table import NO_DEAL, CardTable

Parts: TypeAlias = dict[str, str]  # the text after each label

_LEVELS = "|"
_MOST_PLAYED, _MOST_SCORE = 999, 9999


class WrittenHands(CardTable):
    own_labels: ClassVar[tuple[str, ...]] = ("table",)
    pile_label: ClassVar[str | None] = "won"  # the label of each seat's pile, if the game has such piles
    stock_label: ClassVar[str | None] = "stock"  # `aside` if it is never drawn, and None if all is dealt

    # What each family defines

    def own_parts(self, spread: Spread) -> Parts:
        """The text of `own_labels`. A part that is empty is not written."""
        return {"table": write_cards(spread.table.cards)}

    def read_own(self, parts: Mapping[str, str], spread: Spread) -> list[int]:
        """Read the table and the registers, after the hands and the piles.

        Return the cards that were read.
        """
        spread.table.fill(cards := read_cards(parts.get("table", "")))
        return cards

    def check(self, spread: Spread) -> None:
        """Raise ImpossiblePosition if play cannot reach this.

        The caller has checked that the pack is complete.
        """

    def pile_order(self, spread: Spread, seat: int) -> list[int]:
        return spread.piles[seat].cards

    def implied_size(self, parts: Mapping[str, str], spread: Spread, seat: int) -> int | None:
        """The size of a hand that the text leaves out, or None if it is in doubt.

        By default, only a fresh deal tells.
        """
        sizes = self.dealt_sizes(int(spread.words[PLAYED]))
        are_dealt = all(len(hand) in (0, size) for hand, size in zip(spread.hands, sizes, strict=True))
        is_begun = any(spread.piles) or len(spread.table) != self.shape.table_size
        return sizes[seat] if are_dealt and not is_begun else None

    # Labels

    def _each_seat(self, label: str | None) -> list[str]:
        return [f"{label}{seat + 1}" for seat in range(len(self.sides))] if label else []

    @property
    def piles(self) -> tuple[str, ...]:  # type: ignore[override]
        knows = not self.shape.is_private and self.shape.depth > 0
        return (
            *self._each_seat("hand"),
            *self.own_labels,
            *self._each_seat(self.pile_label),
            *filter(None, [self.stock_label]),
            *["shown"] * (not self.shape.is_private),
            *self._each_seat("lacks" if knows else None),
            *self._each_seat("holds" if knows else None),
            *["score", "played"] * (self.shape.match != ONE_HAND),
            "you",
            "turn",
        )

    def _labelled(self, text: str) -> Parts:
        """Split the text by label.

        A hand may go by its seat's name; a bare `hand` is that of `you`, or the mover's.
        """
        hands = self._each_seat("hand")
        aliases = dict(zip([*self.sides, *self._each_seat("main")], hands * 2, strict=True))
        aliases |= {"atout": "trump"} if "trump" in self.own_labels else {}
        aliases |= {"table": "trick"} if "trick" in self.own_labels else {}
        if "played" in labels_in(text) and "played" not in self.piles and self.pile_label == "won":
            raise UnreadablePosition(
                "no pile of this game is called 'played'. Give the cards that each player has won, after "
                f"{' and '.join(f'{label}:' for label in self._each_seat('won'))}"
            )
        typed = labelled_parts(text, self.piles, [*aliases, "hand"])
        if "hand" in typed:
            aliases["hand"] = hands[read_seat(self.sides, typed.get("you", typed.get("turn", "1")))]
        parts: Parts = {}
        for label, part in typed.items():
            if parts.setdefault(aliases.get(label, label), part) is not part:
                raise UnreadablePosition(f"'{aliases.get(label, label)}' is given twice")
        return parts

    # Reading

    def read(self, text: str) -> State:
        text = bare_position(text)
        if has_labels(text):
            return self._read_parts(self._labelled(text))
        if not (cards := read_cards(text)):
            raise UnreadablePosition(f"{excerpt(text)} is neither a deal nor a list of named piles")
        if 2 * len(cards) <= len(self.pack):
            raise ImpossiblePosition(
                f"a deal has the pack's {len(self.pack)} cards, and this has {len(cards)}. To give only what you "
                f"see, name each pile, as in `hand1: {card_names(cards[:3])}`. The piles are {', '.join(self.piles)}"
            )
        check_pack(cards, self.pack)
        return self.dealt(cards)

    def dealt(self, cards: Sequence[int]) -> State:
        """The position in which this pack has just been dealt."""
        if set(cards) == {UNKNOWN}:
            return self.undealt
        spread, rest = self.spread(self.undealt), iter(cards)
        for place in (*spread.hands, spread.table):
            place.fill(list(islice(rest, len(place))))
        spread.stock = list(rest)
        self._follow(spread, None, 0)
        return self._settled(spread)

    def _read_parts(self, parts: Parts) -> State:
        spread = self.spread(np.zeros(self.width, np.int64))
        self._read_match(parts, spread)
        spread.words[SEAT] = read_seat(self.sides, parts["turn"]) if "turn" in parts else spread.words[SEAT]
        rows = [read_words(parts.get(label, "")) for label in self._each_seat("hand")]
        piles = [read_cards(parts.get(label, "")) for label in self._each_seat(self.pile_label)]
        hands = [[word & NUMBER for word in row] for row in rows]
        for place, cards in chain(
            zip(spread.hands, hands, strict=True), zip(spread.piles, piles, strict=False)
        ):
            place.fill(cards)
        every = [*chain(*hands, *piles), *self.read_own(parts, spread)]
        every += self._fill_hands(parts, spread)
        every += (stock := self._stock(parts, every))
        check_pack(every, self.pack)
        spread.stock = stock
        if any(pile.unnamed for pile in spread.piles) and not self.shape.is_private:
            raise UnreadablePosition("every card that has been won was seen, so it needs its name and not ??")
        self.check(spread)
        if len(stock) > (dealt := len(self.spread(self.undealt).stock)):
            raise ImpossiblePosition(
                f"{len(stock)} cards are in no hand or pile, but a deal leaves only {dealt}"
            )
        secret = set_of(word & NUMBER for word in chain(*rows) if word & FACE_DOWN)
        self._follow(spread, parts.get("you"), secret)
        self._read_inferences(parts, spread)
        return self._settled(spread)

    def _read_match(self, parts: Parts, spread: Spread) -> None:
        is_counted = self.shape.match == SO_MANY_HANDS
        if "score" in parts:
            most = _MOST_SCORE if is_counted else self.shape.goal - 1
            spread.totals[:] = read_numbers(parts["score"], len(self.sides), most, "score")
        if "played" in parts:
            most = self.shape.goal - 1 if is_counted else _MOST_PLAYED
            (spread.words[PLAYED],) = read_numbers(parts["played"], 1, most, "played")
        spread.words[SEAT] = spread.words[PLAYED] % len(self.sides)

    def _fill_hands(self, parts: Parts, spread: Spread) -> list[int]:
        """Deal unnamed cards to the hands that are left out."""
        labels, added = self._each_seat("hand"), []
        sizes = {
            s: self.implied_size(parts, spread, s) for s, label in enumerate(labels) if label not in parts
        }
        for seat, size in sizes.items():
            if size is None:
                raise UnreadablePosition(
                    f"'{labels[seat]}:' is not given. Give ?? for each of its cards, or {EMPTY} if it has none"
                )
            spread.hands[seat].fill([UNKNOWN] * size)
            added += [UNKNOWN] * size
        return added

    def _stock(self, parts: Parts, others: list[int]) -> list[int]:
        """The stock's cards.

        If it is left out, it is the rest of the pack, named only if its order is irrelevant.
        """
        if self.stock_label in parts or self.stock_label is None:
            return read_cards(parts.get(self.stock_label or "", ""))
        if self.stock_label == "aside" and UNKNOWN not in others:
            return [card for card in self.pack if card not in others]
        return [UNKNOWN] * (len(self.pack) - len(others))

    def _usual_followed(self, spread: Spread) -> int | None:
        """The default FOLLOWED: the only seat whose hand is named, or else all. None if ambiguous."""
        whole = [seat for seat, hand in enumerate(spread.hands) if hand.named and not hand.unnamed]
        if not whole or not any(hand.unnamed for hand in spread.hands) or not traits_of(self).hidden:
            return self.undealt[FOLLOWED]
        return 1 << whole[0] if len(whole) == 1 else None

    def _follow(self, spread: Spread, you: str | None, secret: int) -> None:
        """Set whose view the position is.

        That player knows the cards named in other hands, except `secret`.
        """
        if you is None and (followed := self._usual_followed(spread)) is None:
            raise UnreadablePosition(
                "several hands are named and others are not, so say whose view it is with `you:`"
            )
        if you is not None:
            word = "".join(items(you)).lower()
            followed = {"all": self.undealt[FOLLOWED], "none": 0}.get(word)
            followed = 1 << read_seat(self.sides, you) if followed is None else followed
        spread.words[FOLLOWED] = followed if traits_of(self).hidden else self.undealt[FOLLOWED]
        others = sum(hand.named for seat, hand in enumerate(spread.hands) if not spread.follows(seat))
        if not self.shape.is_private:
            spread.words[KNOWN] |= others & ~secret
        elif not spread.follows_all:
            if not followed:
                raise UnreadablePosition(f"in {self.name}, `you:` is one seat, or `all`")
            seen = others | spread.table.named | sum(pile.named for pile in spread.piles)
            spread.views[cards_in(followed)[0], 0] = seen

    def _read_inferences(self, parts: Parts, spread: Spread) -> None:
        shown = read_kinds(parts.get("shown", "")) & int(self.data[PACK])
        if astray := shown & ~sum(hand.named for hand in spread.hands):
            raise ImpossiblePosition(
                f"{card_names(cards_in(astray))}: a card that is `shown` is named in a hand"
            )
        spread.words[KNOWN] |= shown
        for seat, side in enumerate(self.sides if not self.shape.is_private else ()):
            bound, levels = spread.hand_bounds[seat], parts.get(f"lacks{seat + 1}", "").strip(" \t\r\n,;|/")
            if levels.count(_LEVELS) >= max(self.shape.depth, 1):
                raise UnreadablePosition(f"'lacks{seat + 1}' has too many parts between {_LEVELS}")
            secret = spread.hands[seat].named & ~int(spread.words[KNOWN])
            for level, text in enumerate(levels.split(_LEVELS)):
                bound[level:-1] |= read_kinds(text) & self.data[PACK]
                if levels and (secret & int(bound[level])).bit_count() > level:
                    held = card_names(cards_in(secret & int(bound[level])))
                    raise ImpossiblePosition(f"{side} holds {held}, which `lacks{seat + 1}` rules out")
            bound[-1] = read_kinds(parts.get(f"holds{seat + 1}", ""))

    def _settled(self, spread: Spread) -> State:
        if not self.is_possible(spread.state()):
            raise ImpossiblePosition(NO_DEAL)
        self.settle(spread.words)
        if spread.words[MODE] == CONTRADICTED:
            raise ImpossiblePosition(NO_DEAL)
        return spread.state()

    # Writing

    def write(self, state: State) -> str:
        if (cards := self._deal_of(state)) is not None:
            return write_cards(cards)
        return " ".join(self._lines(state))

    def show(self, state: State) -> str:
        return "\n".join(self._lines(state))

    def _deal_of(self, state: State) -> list[int] | None:
        """The pack that was dealt, top first, or None if a move has been played."""
        spread, fresh = self.spread(state), self.spread(self.undealt)
        places, sizes = (*spread.hands, spread.table), (*map(len, fresh.hands), len(fresh.table))
        if tuple(map(len, places)) != sizes or any(spread.piles) or self._usual_followed(spread) is None:
            return None
        cards = [*chain.from_iterable(place.cards for place in places), *spread.stock]
        written = self.data[VIEWS_AT] if self.shape.is_private else self.width
        return cards if self.dealt(cards)[:written] == state[:written] else None

    def _lines(self, state: State) -> list[str]:
        spread, parts = self.spread(state), {}
        known, is_shared = int(spread.words[KNOWN]), not self.shape.is_private
        for seat, hand in enumerate(spread.hands):
            secret = hand.named & ~known if is_shared and not spread.follows(seat) else 0
            row = [card | FACE_DOWN * (secret >> card & 1) for card in hand.cards]
            parts[f"hand{seat + 1}"] = write_cards(row) or EMPTY
        parts |= self.own_parts(spread)
        for seat, label in enumerate(self._each_seat(self.pile_label)):
            parts[label] = write_cards(self.pile_order(spread, seat))
        parts[self.stock_label or ""] = write_cards(card | FACE_DOWN for card in spread.stock)
        if is_shared and traits_of(self).hidden:
            parts |= self._inferences(spread)
        parts |= {"score": write_numbers(spread.totals), "played": write_numbers([state[PLAYED]])}
        if state[FOLLOWED] != self._usual_followed(spread):
            seats = [self.sides[seat] for seat in cards_in(state[FOLLOWED])]
            parts["you"] = "all" if spread.follows_all else seats[0] if seats else "none"
        parts["turn"] = self.sides[spread.seat]
        return [f"{label}: {text}" for label, text in parts.items() if text]

    def _inferences(self, spread: Spread) -> Parts:
        known, pack = int(spread.words[KNOWN]), int(self.data[PACK])
        shown = sum(hand.named for seat, hand in enumerate(spread.hands) if spread.follows(seat)) & known
        parts = {"shown": card_names(cards_in(shown))}
        for seat, (hand, bound) in enumerate(zip(spread.hands, spread.hand_bounds, strict=True)):
            *levels, owed = bound.tolist()
            levels = levels[: len(hand) - (hand.named & known).bit_count()]
            texts = [
                write_kinds(own & ~lower, pack & ~known)
                for lower, own in zip([0, *levels], levels, strict=False)
            ]
            while texts and not texts[-1]:
                texts.pop()
            parts[f"lacks{seat + 1}"] = f" {_LEVELS} ".join(text or EMPTY for text in texts)
            parts[f"holds{seat + 1}"] = write_kinds(owed, pack)
        return parts

    def unsure_seats(self, spread: Spread) -> str:
        return " ".join(self.sides[seat] for seat in cards_in(spread.words[UNSURE]))


def sizes_text(sizes: Array | Sequence[int]) -> str:
    return ", ".join(map(str, sizes))
