"""A game of public hands, in which players swap cards to make sets. A call is `third:7H`, and its reply a card."""

from collections.abc import Mapping

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import Traits
from coupsur.games.equipment.cards import NAMES, UNKNOWN, card_names
from coupsur.games.families.hands.kernels import trading
from coupsur.games.families.hands.kernels.layout import CARD_BITS, CARD_OF, CHOOSING, LUCK, SEAT, STAGE
from coupsur.games.families.hands.kernels.trading import CALLS, REPLYING, TO_SHED
from coupsur.games.families.hands.notation import Parts, sizes_text
from coupsur.games.families.hands.rules import HandRules
from coupsur.games.families.hands.spelling import read_cards, read_numbers, write_numbers
from coupsur.games.families.hands.spread import Spread, cards_in, set_of

_MOST_POINTS = 999


class Trading(HandRules):
    kernels = trading
    traits = Traits(chance=True, points=True)
    has_luck = True
    own_labels = ("table", "shed", "calls", "points")
    pile_label, stock_label = None, "aside"

    def own_parts(self, spread: Spread) -> Parts:
        return super().own_parts(spread) | {
            "shed": card_names(cards_in(spread.words[TO_SHED])),
            "calls": write_numbers([spread.words[CALLS]]),
            "points": write_numbers(spread.tallies),
        }

    def read_own(self, parts: Mapping[str, str], spread: Spread) -> list[int]:
        cards, words = super().read_own(parts, spread), spread.words
        if "calls" in parts:
            (words[CALLS],) = read_numbers(parts["calls"], 1, spread.seats, "calls")
        if "points" in parts:
            spread.tallies[:] = read_numbers(parts["points"], spread.seats, _MOST_POINTS, "points")
        words[TO_SHED] = set_of(read_cards(parts.get("shed", "")))
        words[STAGE] = REPLYING if cards else LUCK if words[TO_SHED] else CHOOSING
        if words[STAGE] == CHOOSING and "calls" not in parts:
            words[CALLS] = words[SEAT]
        elif words[STAGE] == CHOOSING and "turn" in parts and words[SEAT] != words[CALLS] % spread.seats:
            raise ImpossiblePosition(
                f"after {words[CALLS]} calls, it is not the turn of {self.sides[spread.seat]}"
            )
        if words[STAGE] == CHOOSING:
            words[SEAT] = words[CALLS] % spread.seats
        return cards

    def check(self, spread: Spread) -> None:
        sizes, calls, stage = [len(hand) for hand in spread.hands], spread.words[CALLS], spread.words[STAGE]
        wanted = [
            self.shape.hand_size - (stage == REPLYING and seat == calls) for seat in range(spread.seats)
        ]
        if sizes != wanted:
            raise ImpossiblePosition(
                f"the hands have {sizes_text(sizes)} cards, and not {sizes_text(wanted)}"
            )
        if stage != CHOOSING and (
            UNKNOWN in spread.table.cards or any(hand.unnamed for hand in spread.hands)
        ):
            raise UnreadablePosition("the hands are public, so their cards need their names and not ??")
        if stage == REPLYING and (
            len(spread.table) > 1 or calls in (spread.seat, spread.seats) or spread.words[TO_SHED]
        ):
            raise ImpossiblePosition(
                "the table has the one card that the caller offers to the player to move"
            )
        if spread.words[TO_SHED] & ~spread.hands[spread.seat].named:
            raise ImpossiblePosition("the cards after 'shed:' are in the hand of the player to move")

    def name_action(self, state: State, action: int) -> str:
        card, above = NAMES[action & CARD_OF], action >> CARD_BITS
        if state[STAGE] == LUCK:
            return f"{card}-{NAMES[above]}"
        return card if state[STAGE] == REPLYING else f"{self.sides[above]}:{card}"
