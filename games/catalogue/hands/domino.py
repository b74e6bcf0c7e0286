from coupsur.games.contract.traits import Traits
from coupsur.games.equipment.cards import RANKS, SEED, SUITS, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.sequences import Sequences
from coupsur.games.families.hands.table import Shape, Thought


class Domino(Sequences):
    """Four players share the whole pack. Whoever holds the 7 of hearts lays it. In turn, each player then lays
    another 7, or the next card above or below in a suit that is on the table. Aces are low. Whoever can play must,
    and whoever cannot passes. The first player with no card left wins.

    A position is a deal, which is each hand in turn. Or it names what you see, as in `hand1: ... hand2: ??*12
    table: 7H 8H turn: third`. A move is a card, or `pass`.
    """

    name = "domino"
    options = (players(4, 4), ranks_option(1, len(RANKS)), SEED)
    assumptions = ("With fewer than seven ranks, the rows open at the middle rank.",)
    traits = Traits(chance=True, hidden=True)
    thought = Thought(effort=80_000, trust=700)

    def setup(self) -> None:
        pack, seven = self.lowest_ranks(), RANKS.index("7")
        opening = seven if len(pack) > 4 * seven else (len(pack) // 4 - 1) // 2
        self.arrange(
            Shape(pack, hand_size=13, deals_all=True, depth=1), [1 << 4 * opening + SUITS.index("H")]
        )
