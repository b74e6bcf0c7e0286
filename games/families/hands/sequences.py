"""Games in which each suit is laid out in order, from one rank up and down."""

from collections.abc import Mapping

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition
from coupsur.games.equipment.cards import NAMES, RANKS, UNKNOWN
from coupsur.games.families.hands.kernels import sequences
from coupsur.games.families.hands.kernels.layout import PACK, PLAYED
from coupsur.games.families.hands.kernels.sequences import OPENERS, STARTERS
from coupsur.games.families.hands.notation import Parts, sizes_text
from coupsur.games.families.hands.rules import HandRules
from coupsur.games.families.hands.spelling import Said, rank_cards, read_rank
from coupsur.games.families.hands.spread import Spread, cards_in


class Sequences(HandRules):
    """Its own word of `data` is the set of cards that may open the game."""

    kernels = sequences
    pile_label = stock_label = None

    def own_parts(self, spread: Spread) -> Parts:
        starters = cards_in(spread.words[STARTERS]) if "opening" in self.own_labels else []
        return super().own_parts(spread) | {"opening": RANKS[starters[0] // 4] if starters else ""}

    def read_own(self, parts: Mapping[str, str], spread: Spread) -> list[int]:
        if UNKNOWN in (cards := super().read_own(parts, spread)):
            raise UnreadablePosition("the cards on the table are seen, so they need their names and not ??")
        if cards and "opening" in parts:
            spread.words[STARTERS] = rank_cards(read_rank(parts["opening"]))
        elif cards:
            openers = int(self.data[OPENERS])
            if len(ranks := {card // 4 for card in cards_in(openers & spread.table.named or openers)}) > 1:
                raise UnreadablePosition(
                    "'opening:' is not given. It is the rank of the first card that was laid"
                )
            spread.words[STARTERS] = rank_cards(ranks.pop())
        return cards

    def check(self, spread: Spread) -> None:
        sizes, dealt = [len(hand) for hand in spread.hands], self.dealt_sizes(int(spread.words[PLAYED]))
        if any(size > most for size, most in zip(sizes, dealt, strict=True)) or sizes.count(0) > 1:
            raise ImpossiblePosition(
                f"the hands have {sizes_text(sizes)} cards, but they are dealt {sizes_text(dealt)}, and play ends "
                "as soon as one is empty"
            )
        table = spread.table.named
        if table and not table & self.data[OPENERS]:
            raise ImpossiblePosition(f"play opens with {NAMES[cards_in(self.data[OPENERS])[0]]}")
        table |= (starters := int(spread.words[STARTERS])) & ~int(self.data[PACK])
        joined = table & starters
        for _ in RANKS:
            joined |= (joined << 4 | joined >> 4) & table
        if apart := cards_in(table & ~joined):
            raise ImpossiblePosition(f"{NAMES[apart[0]]} is on the table, but not joined to the opening rank")

    def why_not(self, spread: Spread, typed: Said) -> str | None:
        side = self.sides[spread.seat]
        if typed.word == "pass" and spread.hands[spread.seat].unnamed:
            return f"{side} must hold a card that can be played"
        if typed.word == "pass":
            return "whoever can play must"
        if len(typed.cards) != 1:
            return None
        return (
            super().why_not(spread, typed) or f"{NAMES[typed.cards[0]]} neither opens a row nor continues one"
        )
