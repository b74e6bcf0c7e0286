from coupsur.games.equipment.cards import RANKS, SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.asking import ASK, IN_PLAY, Asking
from coupsur.games.families.hands.kernels.asking import RANK_AND_GUESS
from coupsur.games.families.hands.table import Shape, Thought


class Moucheron(Asking):
    """Each player gets three cards. On your turn, ask the next player for a rank, and guess its suit. If that
    player holds the rank, you win the card. If the suit was right too, you draw a card and ask the player after
    that one. Otherwise the turn passes on. A pair in your hand is laid down with the cards that you have won. With
    an empty hand, you draw a card and pass. The game ends when the last card of the stock is drawn. The player with
    most cards, won and in hand, wins.

    A position is a deal, which is each hand in turn and then the stock. Or it names what you see, as in `hand1: AS
    3H 7D`. A request is the rank with your guess, such as `7H`. It is followed by the answer, which is the card or
    `no`.
    """

    name = "moucheron"
    options = (players(2, 6), ASK, ranks_option(1, len(RANKS)), SEED)
    assumptions = (
        "A player with no card is not asked.",
        "A pair is always laid down, and everybody sees it.",
        IN_PLAY,
    )
    own_labels = (*Asking.own_labels, "after")
    thought = Thought(effort=6000, breadth=4, horizon=12, point=50, trust=200)

    def setup(self) -> None:
        self.arrange_asking(
            Shape(self.lowest_ranks(), hand_size=3, least_stock=1, set_size=2), RANK_AND_GUESS
        )
