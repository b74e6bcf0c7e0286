from coupsur.games.equipment.cards import RANKS, SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.asking import ASK, IN_PLAY, Asking
from coupsur.games.families.hands.kernels.asking import CARD
from coupsur.games.families.hands.table import Shape, Thought


class SeptFamilles(Asking):
    """The players share the whole pack. A family is the four cards of a rank. On your turn, ask any player for any
    card. If that player holds it, you get it and ask again. If not, the turn passes to that player. A whole family
    is laid down at once, and the player with most families wins.

    A position is a deal, which is each hand in turn. Or it names what you see, as in `hand1: ... hand2: 7H ??*16
    lacks3: 7S`. A request such as `second:7S` is followed by the answer, `yes` or `no`.
    """

    name = "sept-familles"
    options = (players(3, 6), ASK, ranks_option(1, len(RANKS)), SEED)
    assumptions = (
        "A player with no card is passed over.",
        "The first seats get the cards that are left over.",
        IN_PLAY,
    )
    own_labels = (*Asking.own_labels, "short")
    stock_label = None
    thought = Thought(effort=20_000, point=50, trust=300)

    def setup(self) -> None:
        self.arrange_asking(Shape(self.lowest_ranks(), hand_size=18, deals_all=True, set_size=4), CARD)
