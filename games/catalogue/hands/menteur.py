from coupsur.games.equipment.cards import SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.bluffing import Bluffing
from coupsur.games.families.hands.kernels.layout import EVERY_CARD
from coupsur.games.families.hands.table import Shape, Thought


class Menteur(Bluffing):
    """The players get equal shares of a pack of ace to 10. In turn, each lays one card face down and calls the next
    number, from 1 to 10 and round again. The others may then challenge it, in the order of play. The card is shown,
    and whoever was wrong picks up all the cards on the table. The first player with no card left wins.

    A position is a deal, which is each hand in turn and then any cards left over. Or it names what you see, as in
    `hand1: ... hand2: ??*12 laid1: AS laid2: ?? number: 3 turn: third`. A move is a card, or `??` if you do not see
    it, and then each other player's `pass` or `challenge`.
    """

    name = "menteur"
    options = (players(3, 6), ranks_option(2, 10), SEED)
    assumptions = (
        "After a challenge, the next player goes on with the next number.",
        "A last card may be challenged too.",
    )

    def setup(self) -> None:
        self.arrange(Shape(self.lowest_ranks(), hand_size=13, depth=6, is_private=True, plain=EVERY_CARD))
        seats = len(self.sides)  # a round has a card from each seat, and an answer to it from every other
        self.thought = Thought(
            effort=650 * seats**2, breadth=3, horizon=5 * seats**2, card=50, presumes=True, trust=65 * seats
        )
