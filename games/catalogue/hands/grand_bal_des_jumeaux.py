from coupsur.games.contract.options import Option
from coupsur.games.equipment.cards import RANKS, SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.fishing import Fishing
from coupsur.games.families.hands.kernels.fishing import DRAWS, ENDS_WITH_STOCK, THIRD
from coupsur.games.families.hands.table import Shape, Thought


class GrandBalDesJumeaux(Fishing):
    """Each player gets six cards, and the table starts empty. In turn, each lays a card and draws another. A card
    that meets one of its rank on the table wins that pair. The game ends when the last card of the stock is drawn,
    and the player who has won most cards wins.

    A position is a deal, which is each hand in turn and then the stock. Or it names what you see, as in `hand1: 7H
    2S 9D KC KS 4H`. A move is a card and what it takes, such as `7Hx7S`.
    """

    name = "grand-bal-des-jumeaux"
    options = (
        players(2, 4),
        Option(
            "third", "no", "Whether a pair may be left, so that a third card takes all three.", ("no", "yes")
        ),
        ranks_option(1, len(RANKS)),
        SEED,
    )
    assumptions = ("The two cards that a match wins are the pair on the table, and not two from the stock.",)
    thought = Thought(effort=40_000, point=30, trust=200)

    def setup(self) -> None:
        third = THIRD if self.settings["third"] == "yes" else 0
        self.arrange_fishing(Shape(self.lowest_ranks(), hand_size=6), DRAWS | ENDS_WITH_STOCK | third)
