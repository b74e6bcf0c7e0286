"""Read and write the positions of a memory game. `docs/games/memory.md` describes the notation."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.rules import State
from coupsur.games.contract.sides import side_called
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import GAP, NAMES, UNKNOWN, card_names, check_pack
from coupsur.games.equipment.piles import FACE_DOWN, NUMBER
from coupsur.games.families.cards.memory.knowledge import (
    HELD,
    IS_FRESH,
    LAST_PASS,
    LIST,
    LISTED,
    ON_TABLE,
    PASSES,
    SEAT,
    SUIT_COUNT,
    TURN,
    TURNING,
    UP,
    WON,
)
from coupsur.games.families.cards.memory.layout import PLACES
from coupsur.games.families.cards.notation import has_labels, labelled_parts, read_row, write_row
from coupsur.games.families.dice.seats import number

_LABELS = ("table", "up", "again", "turning", "order", "remembered", "passes", "turn")
_SPACING = " \t\r\n,;|/"


def mask_of(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


def members(mask: int) -> list[int]:
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def listed_cards(state: State) -> tuple[list[int], list[int]]:
    """The face-down cards that some seat remembers, the oldest first, and the cards that lie face up."""
    split, end = LIST + state[LISTED] - state[UP], LIST + state[LISTED]
    return list(state[LIST:split]), list(state[split:end])


class MemoryNotation:
    def __init__(
        self,
        pack: Sequence[int],
        places: Sequence[str],
        capacities: Mapping[str, int],
        forgets: bool,
        cards_a_turn: int,
    ) -> None:
        """`capacities` has each side's memory, in the order of the seats."""
        self._pack, self._places, self._sides = pack, places, list(capacities)
        self._capacities, self._forgets, self._cards_a_turn = list(capacities.values()), forgets, cards_a_turn

    def dealt(self, cards: Sequence[int]) -> State:
        """The position in which these cards have just been laid out."""
        head = [0] * PLACES
        head[ON_TABLE] = mask_of(self._pack)
        return (*head, *cards)

    # Writing

    def write(self, state: State) -> str:
        cards = state[PLACES:]
        if state == self.dealt(cards) and cards.count(UNKNOWN) in (0, len(cards)):
            return card_names(cards)
        return " ".join(f"{label}: {text}" for label, text in self._parts(state) if text)

    def _parts(self, state: State) -> Iterator[tuple[str, str]]:
        down, up = listed_cards(state)
        plain = {GAP, *down, *up}
        yield "table", write_row(card if card in plain else card | FACE_DOWN for card in state[PLACES:])
        for seat, side in enumerate(self._sides):
            yield side, card_names(members(state[WON + seat]))
        yield "order", card_names(down) if self._forgets and len(down) > 1 else ""
        held = [count - len(up) for count in state[HELD : HELD + len(self._sides)]]
        yield "remembered", "" if held == self._fullest(len(down)) else " ".join(map(str, held))
        yield "up" if state[IS_FRESH] else "again", card_names(up)
        yield "turning", self._places[state[TURNING] - 1] if state[TURNING] else ""
        yield "passes", str(state[PASSES] or "")
        yield "turn", self._sides[state[SEAT]]

    def _fullest(self, known: int) -> list[int]:
        return [min(capacity, known) for capacity in self._capacities]

    # Reading

    def read(self, text: str) -> State:
        if has_labels(text):
            return self._position(labelled_parts(text, [*_LABELS, *self._sides]))
        cards = [word & NUMBER for word in read_row(text)]
        if not cards or GAP in cards:
            raise UnreadablePosition(f"{excerpt(text)} is neither a deal nor a position with 'table:'")
        if UNKNOWN in cards:
            if not all(word & FACE_DOWN for word in read_row(text)):
                raise UnreadablePosition(
                    "these cards could be a deal or a table. Start with 'table:' if the players know those that are "
                    "named, or else put each of them in brackets"
                )
            return self._position({"table": text})
        check_pack(cards, self._pack)
        return self.dealt(cards)

    def _position(self, parts: Mapping[str, str]) -> State:
        table = read_row(parts.get("table", ""))
        cards = [word & NUMBER for word in table]
        won = [self._pairs(parts, side) for side in self._sides]
        taken = [card for pile in won for card in pile]
        if len(cards) != len(self._places):
            raise ImpossiblePosition(
                f"the table has {len(self._places)} places, not {len(cards)}. Write '.' for one that is empty"
            )
        if cards.count(GAP) != len(taken):
            raise ImpossiblePosition(
                f"{cards.count(GAP)} places are empty, but the players have taken {len(taken)} cards. "
                "Give each player's cards, as in 'first: 7S 7H'"
            )
        check_pack([*(card for card in cards if card != GAP), *taken], self._pack)
        down, up = self._known(parts, [word for word in table if word < GAP])
        if len(up) + ("turning" in parts) > 0 and len(up) >= min(self._cards_a_turn, len(cards) - len(taken)):
            raise ImpossiblePosition(f"with {len(up)} cards face up, the turn would be over")
        head = [0] * PLACES
        head[TURN] = head[SEAT] = self._seat(parts.get("turn", self._sides[0]).strip(_SPACING))
        head[ON_TABLE] = mask_of(self._pack) - mask_of(taken)
        head[WON : WON + len(won)] = map(mask_of, won)
        head[HELD : HELD + len(won)] = [count + len(up) for count in self._held(parts, len(down))]
        head[UP], head[LISTED], head[IS_FRESH] = len(up), len(down + up), int(bool(up) and "up" in parts)
        head[LIST : LIST + head[LISTED]] = down + up
        head[PASSES] = number(parts.get("passes", "0").strip(_SPACING), 0, LAST_PASS, "a number of passes")
        if "turning" in parts:
            head[TURN], head[TURNING] = CHANCE, self._unknown_place(parts["turning"], cards) + 1
        if head[PASSES] and head[IS_FRESH]:
            raise ImpossiblePosition("a new card has ended the passes. Give known cards after 'again:'")
        if head[PASSES] == LAST_PASS and (up or head[TURNING]):
            raise ImpossiblePosition("two passes have ended the game, so no card is being turned")
        return (*head, *cards)

    def _pairs(self, parts: Mapping[str, str], side: str) -> list[int]:
        cards = _named_cards(parts, side)
        ranks = Counter(card // SUIT_COUNT for card in set(cards))
        if len(set(cards)) == len(cards) and (odd := [c for c in cards if ranks[c // SUIT_COUNT] % 2]):
            raise ImpossiblePosition(f"{side} has taken {NAMES[odd[-1]]} without its pair")
        return cards

    def _known(self, parts: Mapping[str, str], known: list[int]) -> tuple[list[int], list[int]]:
        """Split the `known` cards, those outside brackets on the table, as `listed_cards` does."""
        if "up" in parts and "again" in parts:
            raise UnreadablePosition("the face-up cards stand after either 'up:' or 'again:', not both")
        up = _named_cards(parts, "up" if "up" in parts else "again")
        for card in up:
            if card not in known or up.count(card) > 1:
                raise ImpossiblePosition(
                    f"{NAMES[card]} is face up, so it must be given once, and stand on the table outside brackets"
                )
        down = [card for card in known if card not in up]
        order = _named_cards(parts, "order") if "order" in parts else down
        if sorted(order) != sorted(down):
            raise ImpossiblePosition(
                f"'order' must give each remembered face-down card once: {card_names(down) or 'there is none'}"
            )
        if self._forgets and len(down) > 1 and "order" not in parts:
            raise UnreadablePosition(
                "a player can forget, so give the known cards after 'order:', oldest first"
            )
        return order if self._forgets else sorted(down), up

    def _held(self, parts: Mapping[str, str], known: int) -> list[int]:
        """How many of the known face-down cards each seat remembers."""
        held = fullest = self._fullest(known)
        if max(fullest) < known:
            raise ImpossiblePosition(f"{known} cards are known, but no memory holds more than {max(fullest)}")
        if "remembered" in parts:
            texts = parts["remembered"].strip(_SPACING).replace(",", " ").split()
            if len(texts) != len(fullest):
                raise UnreadablePosition("'remembered' needs a number for each player")
            held = [number(t, 0, most, "a number of cards") for t, most in zip(texts, fullest, strict=True)]
        seats = list(zip(self._capacities, held, strict=True))
        if max(held) < known or any(
            one[0] >= other[0] and one[1] < other[1] for one in seats for other in seats
        ):
            raise ImpossiblePosition(
                "a memory holds all that a shorter one does, and the longest holds every known card"
            )
        return held

    def _seat(self, name: str) -> int:
        if (seat := side_called(self._sides, name)) is None:
            raise UnreadablePosition(f"{excerpt(name)} is none of {', '.join(self._sides)}")
        return seat

    def _unknown_place(self, text: str, cards: Sequence[int]) -> int:
        name = text.strip(_SPACING).lower()
        if name not in self._places or cards[self._places.index(name)] != UNKNOWN:
            raise ImpossiblePosition(f"'turning' gives a place whose card is ??, and {excerpt(name)} is none")
        return self._places.index(name)


def _named_cards(parts: Mapping[str, str], label: str) -> list[int]:
    cards = [word & NUMBER for word in read_row(parts.get(label, ""))]
    if GAP in cards or UNKNOWN in cards:
        raise ImpossiblePosition(f"every card after '{label}:' has been seen, so each needs its name")
    return cards
