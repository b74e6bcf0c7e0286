"""Fishing games. A move is a card, then `x` and the cards that it takes: `7Hx3S+4D`. `second:7H` takes a pile."""

from collections import Counter
from collections.abc import Mapping, Sequence

from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition
from coupsur.games.contract.options import Option
from coupsur.games.contract.rules import State
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, NAMES, UNKNOWN
from coupsur.games.families.hands.kernels import fishing
from coupsur.games.families.hands.kernels.fishing import (
    DRAWS,
    ENDS_WITH_STOCK,
    FEATURES,
    LAST,
    LEFTOVERS,
    MOST_PRIZES,
    MUST_TAKE,
    STEAL,
    STEALS,
    SUMS,
    SWEEPS_SCORE,
    THIRD,
)
from coupsur.games.families.hands.kernels.layout import CARD_BITS, CARD_OF, EVERY_CARD, ONE_HAND, TO_POINTS
from coupsur.games.families.hands.notation import Parts, sizes_text
from coupsur.games.families.hands.rules import HandRules
from coupsur.games.families.hands.spelling import (
    Said,
    rank_cards,
    read_cards,
    read_numbers,
    read_seat,
    write_numbers,
)
from coupsur.games.families.hands.spread import Spread, cards_in, set_of
from coupsur.games.families.hands.table import Shape

_MATCH_POINTS = 11
GOAL = Option(
    "goal", "hand", "Play one hand, or hands until somebody has 11 points.", ("hand", str(_MATCH_POINTS))
)
MUST_TAKE_OPTION = Option(
    "must-take", "no", "Whether a player who holds a card that can take must play such a card.", ("no", "yes")
)

_CARD_WORTH, _PRIZE_WORTH = (
    10,
    70,
)  # for the policy `greedy`: the worth of any card, and of a prize's point, shared by its cards
_MOST_SUMS, _MOST_PLAIN = 1280, 160  # the most moves of a hand that may hold any card


class Fishing(HandRules):
    kernels = fishing

    def arrange_fishing(self, shape: Shape, features: int, prizes: Sequence[tuple[int, int]] = ()) -> None:
        """Set the game up. A prize is a set of cards and the points for winning most of them.

        The first prize is for the whole pack.
        """
        features |= MUST_TAKE * (self.settings.get("must-take") == "yes")
        pack, special = set_of(shape.pack), [cards for cards, _ in prizes[1:]]
        worths = [
            _CARD_WORTH
            + sum(_PRIZE_WORTH * its // cards.bit_count() for cards, its in prizes[1:] if cards >> card & 1)
            for card in range(CARDS_IN_A_PACK)
        ]
        listed = [word for cards, points in prizes for word in (cards & pack, points)]
        apart = [cards for cards in special if cards not in map(rank_cards, range(CARDS_IN_A_PACK // 4))]
        shape = shape._replace(
            least_stock=int(bool(features & ENDS_WITH_STOCK)),
            most_options=_MOST_SUMS if features & SUMS else _MOST_PLAIN,
            depth=(shape.hand_size if features & DRAWS else 1) if features & MUST_TAKE else 0,
            plain=EVERY_CARD & ~set_of(card for cards in apart for card in cards_in(cards)),
            match=ONE_HAND if self.settings.get("goal", "hand") == "hand" else TO_POINTS,
            goal=_MATCH_POINTS,
        )
        self.arrange(shape, [features, *listed, *[0] * (2 * MOST_PRIZES - len(listed)), *worths])

    def has(self, feature: int) -> bool:
        return bool(self.data[FEATURES] & feature)

    # Positions

    def own_parts(self, spread: Spread) -> Parts:
        last = self.sides[spread.words[LAST] - 1] if spread.words[LAST] else ""
        sweeps = write_numbers(spread.tallies) if self.has(SWEEPS_SCORE) else ""
        return super().own_parts(spread) | {"last": last, "sweeps": sweeps}

    def pile_order(self, spread: Spread, seat: int) -> list[int]:
        """A pile's cards in written order. If piles can be stolen, the top card comes last."""
        top = int(spread.tallies[seat]) if self.has(STEALS) else 0
        return sorted(spread.piles[seat].cards, key=lambda card: top >> card & 1)

    def read_own(self, parts: Mapping[str, str], spread: Spread) -> list[int]:
        takers = [seat for seat, pile in enumerate(spread.piles) if pile]
        if "last" in parts:
            spread.words[LAST] = read_seat(self.sides, parts["last"]) + 1
        elif self.has(LEFTOVERS) and takers:
            if len(takers) > 1 or self.has(STEALS):
                raise UnreadablePosition(
                    "'last:' is not given. It is the player who last took from the table"
                )
            spread.words[LAST] = takers[0] + 1
        if "sweeps" in parts:
            spread.tallies[:] = read_numbers(parts["sweeps"], spread.seats, len(self.pack) // 2, "sweeps")
        for seat in takers if self.has(STEALS) else ():
            top = read_cards(parts[f"won{seat + 1}"])[-1]
            spread.tallies[seat] = 0 if top == UNKNOWN else rank_cards(top // 4)
        return super().read_own(parts, spread)

    def _deals(self) -> dict[int, int]:
        """For games that deal again: the size of the hands, keyed by the stock's size after each deal."""
        stock, seats, deals = len(self.pack) - self.shape.table_size, len(self.sides), {}
        while each := min(self.shape.hand_size, stock // seats):
            stock -= each * seats
            deals[stock] = each
        return deals

    def check(self, spread: Spread) -> None:
        sizes, full = [len(spread.hands[seat]) for seat in spread.from_mover()], self.shape.hand_size
        least = full if self.has(DRAWS) and spread.stock else sizes[0] - 1
        if sizes != sorted(sizes, reverse=True) or not least <= sizes[-1] <= sizes[0] <= full:
            raise ImpossiblePosition(
                f"from {self.sides[spread.seat]}, who is to move, the hands have {sizes_text(sizes)} cards. Playing "
                f"in turn from hands of {full} does not lead to that"
            )
        if not self.has(DRAWS) and sizes[0] > self._deals().get(len(spread.stock), -1):
            raise ImpossiblePosition(
                f"no deal leaves a stock of {len(spread.stock)} cards with hands of {sizes_text(sizes)}. The deals "
                f"leave {sizes_text(list(self._deals()))}"
            )
        ranks = Counter(card // 4 for card in cards_in(spread.table.named))
        spare = len(ranks) if self.has(THIRD) else max(self.shape.table_size - 1, 0)
        if ranks.total() - len(ranks) > spare or (self.has(THIRD) and max(ranks.values(), default=0) > 2):
            raise ImpossiblePosition("the table has more cards of equal rank than play can leave there")
        if spread.table.unnamed and (any(spread.piles) or len(spread.table) != self.shape.table_size):
            raise UnreadablePosition("the cards on the table are seen, so they need their names and not ??")
        last = spread.words[LAST] - 1
        if last >= 0 and not (any(spread.piles) if self.has(STEALS) else spread.piles[last]):
            raise ImpossiblePosition(f"{self.sides[last]} is given as the last to take, but has won no card")
        for seat, pile in enumerate(spread.piles):
            may_be_leftovers = self.has(STEALS) and seat == last and not any(sizes)
            is_short = len(pile) == 1 and not may_be_leftovers
            if is_short or (self.has(SWEEPS_SCORE) and 2 * spread.tallies[seat] > len(pile)):
                raise ImpossiblePosition(
                    f"{self.sides[seat]} has won too few cards: each capture wins two at least"
                )

    # Moves

    def name_action(self, state: State, action: int) -> str:
        card, taken = NAMES[action & CARD_OF], (action & ~STEAL) >> CARD_BITS
        if action & STEAL:
            return f"{self.sides[taken]}:{card}"
        return card + "x" * bool(taken) + "+".join(NAMES[its] for its in cards_in(taken))

    def also_means(self, spread: Spread, typed: Said, move: Said) -> bool:
        """Accept short forms: a bare card for any capture, or a pile named by a card of its top rank."""
        if typed.seat is not None or not typed.cards or typed.cards[0] != move.cards[0]:
            return False
        if move.seat is None or len(typed.cards) != 2:
            return len(typed.cards) == 1
        return typed.cards[1] in cards_in(spread.piles[move.seat].named & int(spread.tallies[move.seat]))

    def why_not(self, spread: Spread, typed: Said) -> str | None:
        if not typed.cards:
            return None
        if unheld := super().why_not(spread, typed):
            return unheld
        if absent := [card for card in typed.cards[1:] if card not in spread.table.cards]:
            return f"{NAMES[absent[0]]} is not on the table"
        if len(typed.cards) == 1 and typed.seat is None and self.has(MUST_TAKE):
            is_seen = not spread.hands[spread.seat].unnamed
            return (
                "whoever can take must"
                if is_seen
                else f"{self.sides[spread.seat]} must hold a card that can take"
            )
        return f"{NAMES[typed.cards[0]]} cannot take that"
