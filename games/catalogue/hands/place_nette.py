from coupsur.games.equipment.cards import RANKS, SEED, SUITS, ranks_option
from coupsur.games.families.hands.fishing import GOAL, Fishing
from coupsur.games.families.hands.kernels.fishing import LEFTOVERS, RANK_FIRST, SUMS, SWEEPS_SCORE
from coupsur.games.families.hands.kernels.layout import EVERY_CARD, ONE_SUIT
from coupsur.games.families.hands.spelling import rank_cards
from coupsur.games.families.hands.table import Shape, Thought

_DIAMONDS, _SEVENS = ONE_SUIT << SUITS.index("D"), rank_cards(RANKS.index("7"))


class PlaceNette(Fishing):
    """Two players get three cards each from a pack of ace to 10, and four cards lie on the table. A card that is
    played takes a table card of its rank, or if there is none, cards that add up to it. A card that cannot take
    stays on the table. Empty hands are dealt three more, and the cards left at the end go to the last player who
    took. A point each goes to most cards, most diamonds, most 7s and the 7 of diamonds. Clearing the table is a
    sweep, and scores a point, except with the last card.

    A position is a deal, which is each hand in turn, the table and then the stock. Or it names what you see, as in
    `hand1: 7H 2S 9D table: 3S 4D TC AH`. A move is a card and what it takes, such as `7Hx3S+4D`.
    """

    name = "place-nette"
    options = (GOAL, ranks_option(2, 10), SEED)
    assumptions = (
        "If both players pass 11 points in one hand, the higher total wins, and equal totals draw.",
    )
    own_labels = ("table", "last", "sweeps")
    double_dummy = "captures"
    thought = Thought(effort=60_000, point=60, trust=200)

    def setup(self) -> None:
        self.arrange_fishing(
            Shape(self.lowest_ranks(), hand_size=3, table_size=4),
            SUMS | RANK_FIRST | LEFTOVERS | SWEEPS_SCORE,
            [(EVERY_CARD, 1), (_DIAMONDS, 1), (_SEVENS, 1), (_DIAMONDS & _SEVENS, 1)],
        )
