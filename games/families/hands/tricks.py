"""Games of tricks in which no suit need be followed."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, NAMES, SUITS, SYMBOLS, UNKNOWN, card_names
from coupsur.games.families.hands.kernels import tricks
from coupsur.games.families.hands.kernels.layout import CARD_BITS, CARD_OF, ONE_SUIT
from coupsur.games.families.hands.kernels.tricks import LAID, POINT_BITS, TRICK, TRUMPS
from coupsur.games.families.hands.notation import Parts, sizes_text
from coupsur.games.families.hands.rules import HandRules
from coupsur.games.families.hands.spelling import items, read_cards
from coupsur.games.families.hands.spread import Spread, cards_in, set_of
from coupsur.games.families.hands.table import Shape

_SUIT_WORDS = {
    word: suit
    for suit, names in enumerate(
        ("spades pique", "clubs trèfle trefle", "hearts cœur coeur", "diamonds carreau")
    )
    for word in (SUITS[suit].lower(), SYMBOLS[suit], *names.split())
}


class Tricks(HandRules):
    """With a card dealt to the table, its suit is trumps, and only a trump or a card of the suit led can win."""

    kernels = tricks
    own_labels: ClassVar[tuple[str, ...]] = ("trick",)

    def arrange_tricks(
        self, shape: Shape, points: Mapping[int, int], strengths: Sequence[int], weights: Sequence[int] = ()
    ) -> None:
        """Set the game up.

        `points` has the points of each card that scores, and `strengths` orders the ranks.
        """
        cards, has_suits = range(CARDS_IN_A_PACK), shape.table_size > 0
        planes = [set_of(card for card in points if points[card] >> bit & 1) for bit in range(POINT_BITS)]
        above = [
            set_of(
                other
                for other in shape.pack
                if strengths[other // 4] > strengths[card // 4] and (other % 4 == card % 4 or not has_suits)
            )
            for card in cards
        ]
        self.arrange(
            shape, [*planes, *(points.get(card, 0) for card in cards), *above, sum(points.values()), *weights]
        )

    def trick_of(self, spread: Spread) -> list[int]:
        return [int(spread.words[TRICK]) >> CARD_BITS * at & CARD_OF for at in range(spread.words[LAID])]

    def turned(self, spread: Spread) -> list[int]:
        """A list with the turned trump card, which is empty once that card is drawn."""
        return [card for card in spread.table.cards if card not in self.trick_of(spread)]

    def own_parts(self, spread: Spread) -> Parts:
        suit = [SUITS[card] for card in cards_in(spread.words[TRUMPS])[:1]]
        return {
            "trump": card_names(self.turned(spread)) or "".join(suit),
            "trick": card_names(self.trick_of(spread)),
        }

    def read_own(self, parts: Mapping[str, str], spread: Spread) -> list[int]:
        trick, turned = read_cards(parts.get("trick", "")), self._read_trump(parts, spread)
        if UNKNOWN in trick or (trick and UNKNOWN in turned):
            raise UnreadablePosition("the cards on the table are seen, so they need their names and not ??")
        if len(trick) >= len(self.sides):
            raise ImpossiblePosition(f"a trick is gathered as soon as it has {len(self.sides)} cards")
        spread.words[TRICK] = sum(card << CARD_BITS * at for at, card in enumerate(trick))
        spread.words[LAID] = len(trick)
        spread.table.fill(trick + turned)
        return trick + turned

    def _read_trump(self, parts: Mapping[str, str], spread: Spread) -> list[int]:
        """Read `trump:`, which gives the turned card, or only its suit once the card is drawn."""
        if not self.shape.table_size:
            return []
        text = parts.get("trump", "")
        suit = _SUIT_WORDS.get("".join(items(text)).lower().rstrip("\ufe0e\ufe0f"))
        if len(turned := read_cards(text) if suit is None else []) != (suit is None):
            raise UnreadablePosition("'trump:' takes the turned card, or its suit once that card is drawn")
        if turned != [UNKNOWN]:
            spread.words[TRUMPS] = ONE_SUIT << (turned[0] % 4 if suit is None else suit)
        return turned

    def _sizes(self, spread: Spread, size: int) -> list[int]:
        """The size of each hand, given that the seat to move has `size` cards."""
        waiting = spread.from_mover()[: spread.seats - spread.words[LAID]]
        return [size - (seat not in waiting) for seat in range(spread.seats)]

    def implied_size(self, parts: Mapping[str, str], spread: Spread, seat: int) -> int | None:
        given = [its for its in range(spread.seats) if f"hand{its + 1}" in parts]
        if not given:
            return super().implied_size(parts, spread, seat)
        offsets = self._sizes(spread, 0)
        return max(len(spread.hands[given[0]]) - offsets[given[0]] + offsets[seat], 0)

    def check(self, spread: Spread) -> None:
        sizes, stock = [len(hand) for hand in spread.hands], len(spread.stock)
        size = self.shape.hand_size if stock else min(sizes[spread.seat], self.shape.hand_size)
        if sizes != self._sizes(spread, size):
            raise ImpossiblePosition(
                f"the hands have {sizes_text(sizes)} cards, but with {self.sides[spread.seat]} to move and this "
                f"trick and stock they would have {sizes_text([max(its, 0) for its in self._sizes(spread, size)])}"
            )
        if any(len(pile) % spread.seats for pile in spread.piles):
            raise ImpossiblePosition(f"cards are won in tricks of {spread.seats}")
        if bool(stock) != bool(turned := self.turned(spread)):
            cause = (
                f"{NAMES[turned[0]]} would have been drawn: give its suit"
                if turned
                else "give the turned card"
            )
            raise ImpossiblePosition(f"the stock has {stock} cards, so {cause} after 'trump:'")

    def narrate(self, before: Spread, after: Spread, name: str) -> list[str]:
        winners = [seat for seat in range(before.seats) if len(after.piles[seat]) > len(before.piles[seat])]
        taken = [f"{self.sides[seat].capitalize()} takes the trick." for seat in winners]
        return super().narrate(before, after, name) + taken
