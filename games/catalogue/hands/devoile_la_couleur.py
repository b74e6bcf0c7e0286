from coupsur.games.equipment.cards import RANKS, SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.passing import Passing
from coupsur.games.families.hands.table import Shape, Thought


class DevoileLaCouleur(Passing):
    """Each player gets seven cards, and the rest are set aside. On your turn, draw a card blind from the next
    player's hand, and give that player any card of yours. That player goes next. The first player to hold seven
    cards of one suit wins.

    A position is a deal, which is each hand in turn and then the cards set aside. Or it names what you see, as in
    `hand1: AS 3S 7S 9S 2H 5D KC`. The draw is a move of chance, and the gift is a move. Each is a card, or `??` if
    you do not see it.
    """

    name = "devoile-la-couleur"
    options = (players(4, 7), ranks_option(2, len(RANKS)), SEED)
    assumptions = (
        "The card that was just drawn may be given back.",
        "If an exchange completes both hands, the game is a draw.",
    )
    thought = Thought(effort=20_000, trust=1100)

    def setup(self) -> None:
        pack = self.lowest_ranks()
        size = min(7, len(pack) // 4, len(pack) // int(self.settings["players"]))
        self.arrange(Shape(pack, hand_size=size, depth=4, is_private=True, set_size=size, set_is_suit=True))
