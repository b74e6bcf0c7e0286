from coupsur.games.contract.options import Option, whole_number
from coupsur.games.equipment.cards import RANKS, SEED, ranks_option
from coupsur.games.families.hands.kernels.layout import ONE_HAND, TO_WINS
from coupsur.games.families.hands.table import Shape, Thought
from coupsur.games.families.hands.tricks import Tricks

_IN_THE_PACK = "A234567JQK"
_WEAKEST_FIRST = "24567JQK3A"
_POINTS = {"A": 11, "3": 10, "K": 4, "Q": 3, "J": 2}
# The weights of the policy `greedy`, in the order of `kernels/tricks.py`: with a stock, with a low one, and with none.
# They were fitted by least squares to how much better one card did than another in playouts.
_WEIGHTS = (
    (7, 27, 131, 279, 118, -33, 35, -457, -67, 0, -149, 14, 42, 75, 100, 3, -211, -30, 0),
    (-18, 43, -196, 284, 118, -69, 169, 60, -98, 161, -162, 38, 25, 69, 100, 160, -372, 104, -176),
    (-32, 138, -59, 259, 100, 339, 1052, -385, -31, 0, -210, -9, 108, 109, 100, 274, -208, -107, 0),
)


class Atout(Tricks):
    """Two players hold three cards each, from a pack with no 8, 9 or 10. One more card is turned up, and its suit
    is trumps. Any card may be played to a trick. The second card wins if it is higher in the suit led, or is a
    trump on another suit. The order is A, 3, K, Q, J, 7, 6, 5, 4, 2. The winner draws first and leads next, and the
    turned card is drawn last. An ace counts 11, a 3 counts 10, a king 4, a queen 3 and a jack 2. More than 60
    points win.

    A position is a deal, which is both hands, the trump card and then the stock. Or it names what you see, as in
    `hand1: AS 3H 7D trump: 5C`. Later in a hand, add the cards that each player has won and any card that is led, as
    in `won1: AH 2S won2: JD QD trick: KD`. A move is a card.
    """

    name = "atout"
    options = (
        Option(
            "hands",
            "1",
            "The hands that a player must win. The book asks for 3.",
            ("1", "3"),
            whole_number(1, 9),
        ),
        ranks_option(2, len(_IN_THE_PACK)),
        SEED,
    )
    assumptions = ("In a match the players lead the hands in turn, and a hand of 60 each counts for nobody.",)
    own_labels = ("trump", "trick")
    double_dummy = "trumps"
    thought = Thought(effort=100_000, slips=50, trust=200)

    def setup(self) -> None:
        pack, hands = self.lowest_ranks(_IN_THE_PACK), int(self.settings["hands"])
        shape = Shape(pack, hand_size=3, table_size=1, match=TO_WINS if hands > 1 else ONE_HAND, goal=hands)
        points = {card: _POINTS.get(RANKS[card // 4], 0) for card in pack}
        self.arrange_tricks(shape, points, [_WEAKEST_FIRST.find(rank) for rank in RANKS], sum(_WEIGHTS, ()))
