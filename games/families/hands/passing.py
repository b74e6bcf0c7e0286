"""A game of drawing blind from a neighbour's hand, and of giving a card back."""

from collections.abc import Mapping, Sequence

from coupsur.games.contract.errors import ImpossiblePosition
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import Traits
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.families.hands.kernels import passing
from coupsur.games.families.hands.kernels.layout import LUCK, SEAT, STAGE, STOCK, UNSURE
from coupsur.games.families.hands.kernels.passing import GIVING
from coupsur.games.families.hands.notation import Parts, sizes_text
from coupsur.games.families.hands.rules import HandRules
from coupsur.games.families.hands.spelling import Said
from coupsur.games.families.hands.spread import Spread


class Passing(HandRules):
    """The seat to move has drawn if it holds a card too many."""

    kernels = passing
    traits = Traits(chance=True, hidden=True)
    can_cycle = has_luck = True
    own_labels = ()
    pile_label, stock_label = None, "aside"

    def _neighbour(self, seat: int) -> int:
        return (seat + 1) % len(self.sides)

    def _has_drawn(self, spread: Spread) -> bool:
        return len(spread.hands[spread.seat]) > self.shape.hand_size

    def own_parts(self, spread: Spread) -> Parts:
        return {}

    def read_own(self, parts: Mapping[str, str], spread: Spread) -> list[int]:
        spread.words[UNSURE] = self.undealt[UNSURE]
        if self._has_drawn(spread):
            spread.words[STAGE], spread.words[UNSURE] = GIVING, 1 << spread.seat
        return []

    def implied_size(self, parts: Mapping[str, str], spread: Spread, seat: int) -> int:
        return self.shape.hand_size - (self._has_drawn(spread) and seat == self._neighbour(spread.seat))

    def check(self, spread: Spread) -> None:
        sizes, full = [len(spread.hands[seat]) for seat in spread.from_mover()], self.shape.hand_size
        if sizes[:2] not in ([full, full], [full + 1, full - 1]) or set(sizes[2:]) != {full}:
            raise ImpossiblePosition(
                f"from {self.sides[spread.seat]}, who is to move, the hands have {sizes_text(sizes)} cards. Each has "
                f"{full}, but for a card that the player to move has drawn from the next"
            )

    def witnesses(self, state: State) -> Sequence[int]:
        return state[SEAT], self._neighbour(state[SEAT])

    def drawn_from(self, state: State) -> int:
        return STOCK + 1 + 2 * self._neighbour(state[SEAT])

    def why_not(self, spread: Spread, typed: Said) -> str | None:
        neighbour = self._neighbour(spread.seat)
        if not spread.follows(spread.seat) and not spread.follows(neighbour):
            return None if UNKNOWN in typed.cards else "you do not see the cards of this exchange"
        giver = neighbour if spread.words[STAGE] == LUCK else spread.seat
        return self.why_not_held(spread, giver, typed.cards[0]) if typed.cards else None

    def narrate(self, before: Spread, after: Spread, name: str) -> list[str]:
        side, neighbour = self.sides[before.seat].capitalize(), self.sides[self._neighbour(before.seat)]
        if before.words[STAGE] == LUCK:
            return [f"{side} draws a card from {neighbour}."]
        return [f"{side} gives a card to {neighbour}."]
