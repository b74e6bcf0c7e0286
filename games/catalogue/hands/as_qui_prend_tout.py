from coupsur.games.equipment.cards import SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.fishing import MUST_TAKE_OPTION, Fishing
from coupsur.games.families.hands.kernels.fishing import ACE_SWEEPS
from coupsur.games.families.hands.table import Shape, Thought


class AsQuiPrendTout(Fishing):
    """Each player gets three cards from a pack of ace to 10, and four cards lie on the table. A card that is played
    takes one table card of its rank, and an ace takes the whole table. A card that cannot take stays there. Empty
    hands are dealt three more. The cards left at the end go to nobody, and the player who has taken most cards
    wins.

    A position is a deal, which is each hand in turn, the table and then the stock. Or it names what you see, as in
    `hand1: 7H AS 9D table: 7S 4D TC 2H`. A move is a card and what it takes, such as `7Hx7S`.
    """

    name = "as-qui-prend-tout"
    options = (players(2, 4), MUST_TAKE_OPTION, ranks_option(2, 10), SEED)
    assumptions = ("A card that can take does, but a player is free to play another.",)
    thought = Thought(effort=50_000, point=30, trust=100)

    def setup(self) -> None:
        self.arrange_fishing(Shape(self.lowest_ranks(), hand_size=3, table_size=4), ACE_SWEEPS)
