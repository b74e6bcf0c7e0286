from coupsur.games.equipment.cards import RANKS, SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.kernels.layout import EVERY_CARD
from coupsur.games.families.hands.table import Shape, Thought
from coupsur.games.families.hands.trading import Trading


class EnCherchantLaPaix(Trading):
    """Each player gets five cards, and everybody knows them. In turn, each calls a partner and offers a card, and
    the partner gives one back. For each of the two cards, both players score 2 if it makes a pair in its new hand,
    4 for three of a kind, and 8 for four. A player who holds four of a kind then swaps a card at random with each
    of the next five players. The game ends when everybody has called once, and the highest score wins.

    A position is a deal, which is each hand in turn and then the cards set aside. Or it names each hand, with
    `calls:` and `points:`. A call such as `third:7H` is followed by the partner's card.
    """

    name = "en-cherchant-la-paix"
    options = (players(6, 10), ranks_option(2, len(RANKS)), SEED)
    assumptions = (
        "After four of a kind, the exchange is with the next five seats, at random.",
        "Four of a kind that is dealt, or that such an exchange makes, is exchanged too.",
        "A card that is given away does not count towards a match with the card that is received.",
    )
    thought = Thought(effort=20_000, breadth=12, slips=25, trust=300)

    def setup(self) -> None:
        self.arrange(Shape(self.lowest_ranks(), hand_size=5, plain=EVERY_CARD))
