from coupsur.games.equipment.cards import RANKS, SEED, SUITS, ranks_option, read_card
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.fishing import GOAL, MUST_TAKE_OPTION, Fishing
from coupsur.games.families.hands.kernels.fishing import DRAWS, LEFTOVERS, SUMS
from coupsur.games.families.hands.kernels.layout import EVERY_CARD, ONE_SUIT
from coupsur.games.families.hands.table import Shape, Thought

_PRIZES = (
    (EVERY_CARD, 2),
    (ONE_SUIT << SUITS.index("C"), 1),
    (1 << read_card("TD"), 1),
    (1 << read_card("2C"), 1),
)


class Khol(Fishing):
    """Each player gets four cards, and four lie on the table. A card that is played takes one table card of its
    rank. A card from ace to 10 may instead take cards that add up to it. A card that cannot take stays on the
    table. The player then draws. The cards left at the end go to the last player who took. Most cards score 2
    points. Most clubs, the 10 of diamonds and the 2 of clubs score 1 each.

    A position is a deal, which is each hand in turn, the table and then the stock. Or it names what you see, as in
    `hand1: 7H 2S 9D KC table: 3S 4D TC AH`. A move is a card and what it takes, such as `7Hx3S+4D`.
    """

    name = "khol"
    options = (players(2, 4), GOAL, MUST_TAKE_OPTION, ranks_option(2, len(RANKS)), SEED)
    assumptions = (
        "A card that can take does, but a player is free to play another.",
        "A tie for most cards or most clubs scores for nobody.",
        "In a match the lead moves on after each hand. If several pass 11 points at once, the highest total wins.",
    )
    own_labels = ("table", "last")
    thought = Thought(effort=60_000, point=60, trust=200)

    def setup(self) -> None:
        self.arrange_fishing(
            Shape(self.lowest_ranks(), hand_size=4, table_size=4), SUMS | DRAWS | LEFTOVERS, _PRIZES
        )

    @property
    def double_dummy(self) -> str | None:  # type: ignore[override]
        return "khol" if len(self.sides) == 2 else None
