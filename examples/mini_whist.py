from functools import cached_property
from itertools import combinations

import numpy as np

import coupsur

# A position is the seat to move, each hand, the card that is led, all the cards played, and each seat's tricks.
TURN, HANDS, LED, PLAYED, TRICKS = 0, 1, 3, 4, 5
CARDS = ("JH", "QH", "KH", "JS", "QS", "KS")  # card n is bit n of each set of cards
HEARTS, SPADES = 0b000111, 0b111000
UNSEEN = 1 << len(CARDS)  # in place of a hand

# A kernel cannot call `combinations` or read a list, so the deals are worked out here, as an array.
PAIRS = [1 << low | 1 << high for low, high in combinations(range(len(CARDS)), 2)]
DEALS = np.array([(0, one, other, 0, 0, 0, 0) for one in PAIRS for other in PAIRS if not one & other])


def names(cards: int) -> str:
    return "??" if cards == UNSEEN else "+".join(n for bit, n in enumerate(CARDS) if cards >> bit & 1) or "-"


class MiniWhist(coupsur.Rules):
    """Each player is dealt two of six cards, the jack, queen and king of hearts and of spades. Follow suit if you
    can. The higher card of the suit that is led takes the trick, scores a point and leads next."""

    name = "mini-whist"
    traits = coupsur.Traits(chance=True, hidden=True, points=True)
    start, width = (coupsur.CHANCE, 0, 0, 0, 0, 0, 0), 7

    @staticmethod
    def moves(data: np.ndarray, position: np.ndarray, out: np.ndarray) -> int:
        seat, led, count = position[TURN], position[LED], 0
        if seat == coupsur.CHANCE:
            for deal in range(len(DEALS)):
                for word in range(len(position)):
                    out[deal, word] = DEALS[deal, word]
            return len(DEALS)
        hand, suit = position[HANDS + seat], HEARTS if led & HEARTS else SPADES
        allowed = hand & suit if led and hand & suit else hand
        for bit in range(len(CARDS)):
            card = 1 << bit
            if allowed & card:
                for word in range(len(position)):
                    out[count, word] = position[word]
                out[count, HANDS + seat] ^= card
                out[count, PLAYED] |= card
                if led:
                    taker = seat if card & suit > led else 1 - seat
                    out[count, TURN], out[count, LED] = taker, 0
                    out[count, TRICKS + taker] += 1
                else:
                    out[count, TURN], out[count, LED] = 1 - seat, card
                count += 1
        return count

    @staticmethod
    def outcome(data: np.ndarray, position: np.ndarray) -> int:
        return coupsur.OVER if position[TRICKS] + position[TRICKS + 1] == 2 else coupsur.ONGOING

    @staticmethod
    def points(data: np.ndarray, position: np.ndarray, seat: int) -> int:
        return position[TRICKS + seat]

    @staticmethod
    def observe(data: np.ndarray, position: np.ndarray, seat: int) -> None:
        if position[HANDS + 1 - seat]:
            position[HANDS + 1 - seat] = UNSEEN

    def name_move(self, state: coupsur.State, child: coupsur.State) -> str:
        """From what all can see, since `play` names the other seat's card from observations."""
        if state[TURN] == coupsur.CHANCE:
            return f"{names(child[HANDS])}/{names(child[HANDS + 1])}"
        return names(child[PLAYED] ^ state[PLAYED])

    def write(self, state: coupsur.State) -> str:
        if state[TURN] == coupsur.CHANCE:
            return "undealt"
        cards = " ".join(map(names, state[HANDS:TRICKS]))
        return f"{cards} {state[TRICKS]}-{state[TRICKS + 1]} {self.sides[state[TURN]]}"

    @cached_property
    def positions(self) -> dict[str, coupsur.State]:
        """The game is small enough to list."""
        states = [self.start]
        for state in states:
            states += self.children(state)
        return {self.write(state).lower(): state for state in states}

    def read(self, text: str) -> coupsur.State:
        if state := self.positions.get(" ".join(text.lower().split())):
            return state
        raise coupsur.UnreadablePosition(
            "write both hands, the card led, all the cards played, the tricks and who plays, as in "
            f"'JH+KS QH+QS - - 0-0 first'. Keep the order {' '.join(CARDS)}. For the hand that you cannot see, "
            "give any cards that it could hold: they do not change the equilibrium's answer"
        )
