from coupsur.games.equipment.cards import RANKS, SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.asking import ASK, IN_PLAY, Asking
from coupsur.games.families.hands.kernels.asking import RANK
from coupsur.games.families.hands.kernels.layout import EVERY_CARD
from coupsur.games.families.hands.table import Shape, Thought


class Pioche(Asking):
    """Each player gets seven cards. On your turn, ask any player for any rank. If that player holds such a card,
    you get it and ask again. If not, you draw a card and the turn passes to that player. A pair is laid down at
    once. The game ends as soon as a hand is empty, and the player with most pairs wins.

    A position is a deal, which is each hand in turn and then the stock. Or it names what you see, as in `hand1: AS
    3H 7D 9C KS hand2: ??*7 won1: 5S 5D`. A request such as `second:7` is followed by the answer, which is the card
    or `no`.
    """

    name = "pioche"
    options = (players(2, 5), ASK, ranks_option(1, len(RANKS)), SEED)
    assumptions = (
        "Everybody sees a card that is handed over, and a pair as it is laid down.",
        "Once the stock is empty, a refusal only passes the turn.",
        IN_PLAY,
    )
    own_labels = (*Asking.own_labels, "asked")
    thought = Thought(effort=15_000, breadth=4, point=50, trust=800)

    def setup(self) -> None:
        self.arrange_asking(
            Shape(self.lowest_ranks(), hand_size=7, least_stock=1, set_size=2, plain=EVERY_CARD), RANK
        )
