from coupsur.games.contract.options import Option, whole_number
from coupsur.games.equipment.cards import RANKS, SEED, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.kernels.layout import ONE_HAND, SO_MANY_HANDS
from coupsur.games.families.hands.sequences import Sequences
from coupsur.games.families.hands.spread import set_of
from coupsur.games.families.hands.table import Shape, Thought


class ToutLeMondePasse(Sequences):
    """Three or four players share the whole pack, less the ace of spades if they are three. The dealer lays any
    card. In turn, each player then lays another card of that rank, or the next card above or below in a suit that
    is on the table. Aces are low. Whoever can play must, and whoever cannot passes. The first player with no card
    left scores a point for each card that the others still hold.

    A position is a deal, which is each hand in turn from the dealer's. Or it names what you see, as in `hand1: ...
    hand2: ??*16 table: 9H TH opening: 9`. A move is a card, or `pass`.
    """

    name = "tout-le-monde-passe"
    options = (
        players(3, 4),
        Option(
            "hands", "1", "The hands that are played. The deal moves on after each.", read=whole_number(1, 24)
        ),
        ranks_option(1, len(RANKS)),
        SEED,
    )
    assumptions = (
        "The opening is not put up for auction. `analyse` gives what each opening is worth.",
        "If three players open with an ace, the 2 of spades starts its suit.",
    )
    own_labels = ("table", "opening")
    thought = Thought(effort=60_000, breadth=13, point=40, trust=200)

    def setup(self) -> None:
        pack, hands = self.lowest_ranks(), int(self.settings["hands"])
        pack = pack[1:] if self.settings["players"] == "3" else pack
        match = SO_MANY_HANDS if hands > 1 else ONE_HAND
        self.arrange(
            Shape(pack, hand_size=17, deals_all=True, depth=1, match=match, goal=hands), [set_of(pack)]
        )
