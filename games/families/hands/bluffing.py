"""A game of laying cards face down, and of challenging them."""

from collections.abc import Mapping, Sequence

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import Traits
from coupsur.games.equipment.cards import UNKNOWN, card_names
from coupsur.games.families.dice.seats import number
from coupsur.games.families.hands.kernels import bluffing
from coupsur.games.families.hands.kernels.bluffing import CHALLENGE, DOUBTING, LAYER, NUMBER
from coupsur.games.families.hands.kernels.layout import CHOOSING, EXPOSING, SEAT, STAGE
from coupsur.games.families.hands.notation import Parts
from coupsur.games.families.hands.rules import HandRules
from coupsur.games.families.hands.spelling import Said, items, read_seat
from coupsur.games.families.hands.spread import Spread


class Bluffing(HandRules):
    kernels = bluffing
    traits = Traits(chance=True, hidden=True)
    can_cycle = True
    own_labels = ("table", "by", "challenger", "number")
    pile_label, stock_label = "laid", "aside"

    def own_parts(self, spread: Spread) -> Parts:
        return super().own_parts(spread) | {
            "by": self.sides[spread.words[LAYER]] if spread.table else "",
            "challenger": self.sides[spread.seat] if spread.words[STAGE] == EXPOSING else "",
            "number": str(spread.words[NUMBER] + 1),
        }

    def read_own(self, parts: Mapping[str, str], spread: Spread) -> list[int]:
        cards, words = super().read_own(parts, spread), spread.words
        if "number" in parts:
            words[NUMBER] = number("".join(items(parts["number"])), 1, len(self.pack) // 4, "the number") - 1
        elif cards or any(spread.piles):
            raise UnreadablePosition("'number:' is not given. It is the one that is being called")
        if len(cards) != ("by" in parts) or ("challenger" in parts and not cards):
            raise UnreadablePosition(
                "the one card that may be challenged goes after 'table:', and its player after 'by:'"
            )
        if cards:
            words[STAGE], words[LAYER] = DOUBTING, read_seat(self.sides, parts["by"])
        if "challenger" in parts:
            words[STAGE], words[SEAT] = EXPOSING, read_seat(self.sides, parts["challenger"])
        return cards

    def check(self, spread: Spread) -> None:
        if len(spread.stock) != (aside := len(self.pack) % spread.seats):
            raise ImpossiblePosition(
                f"{len(spread.stock)} cards are in no hand or pile, but a deal sets {aside} aside"
            )
        if spread.table and spread.words[LAYER] == spread.seat:
            raise ImpossiblePosition("a card is challenged only by another player")
        empty = [seat for seat, hand in enumerate(spread.hands) if not hand]
        if len(empty) > 1 or (empty and spread.table and empty != [spread.words[LAYER]]):
            raise ImpossiblePosition("play ends as soon as a player's last card has passed")

    def name_action(self, state: State, action: int) -> str:
        return "challenge" if action == CHALLENGE else super().name_action(state, action)

    def witnesses(self, state: State) -> Sequence[int]:
        return [state[SEAT]] if state[STAGE] == CHOOSING else super().witnesses(state)

    def why_not(self, spread: Spread, typed: Said) -> str | None:
        if spread.words[STAGE] == DOUBTING:
            return f"{self.sides[spread.seat]} has to pass or to challenge"
        if not spread.follows(spread.seat) and UNKNOWN not in typed.cards:
            return f"{self.sides[spread.seat]} lays a card that you do not see"
        return super().why_not(spread, typed)

    def narrate(self, before: Spread, after: Spread, name: str) -> list[str]:
        if before.words[STAGE] == CHOOSING:
            return [
                f"{self.sides[before.seat].capitalize()} lays a card, and calls {before.words[NUMBER] + 1}."
            ]
        losers = [
            side for seat, side in enumerate(self.sides) if len(after.hands[seat]) > len(before.hands[seat])
        ]
        shown = [f"The card is {card_names(before.table.cards)}, so {side} picks up." for side in losers]
        return super().narrate(before, after, name) + shown
