from coupsur.games.equipment.cards import SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.fishing import Fishing
from coupsur.games.families.hands.kernels.fishing import LEFTOVERS, MUST_TAKE, STEALS
from coupsur.games.families.hands.table import Shape, Thought


class PrendsLePaquet(Fishing):
    """Each player gets three cards from a pack of ace to 10, and four cards lie on the table. A card takes one
    table card of its rank, or the whole pile of an opponent whose top card has its rank. It then lies on top of its
    player's pile. A player who can take must, and otherwise lays a card on the table. Empty hands are dealt three
    more. The cards left at the end go to the last player who took from the table, and the largest pile wins.

    A position is a deal, which is each hand in turn, the table and then the stock. Or it names what you see, as in
    `hand1: 7H 2S 9D table: 7S 4D TC AH`. A pile's top card is written last. A move is a card and what it takes,
    such as `7Hx7S`, or `second:7H` to take a pile.
    """

    name = "prends-le-paquet"
    options = (players(2, 4), ranks_option(2, 10), SEED)
    own_labels = ("table", "last")
    thought = Thought(effort=50_000, trust=200)

    def setup(self) -> None:
        self.arrange_fishing(
            Shape(self.lowest_ranks(), hand_size=3, table_size=4), STEALS | MUST_TAKE | LEFTOVERS
        )
