from coupsur.games.equipment.cards import RANKS, SEED, SUITS, ranks_option
from coupsur.games.families.dice.seats import players
from coupsur.games.families.hands.spread import set_of
from coupsur.games.families.hands.table import Shape, Thought
from coupsur.games.families.hands.tricks import Tricks


class Coeurs(Tricks):
    """Four players share the whole pack. Any card may be played to a trick. The highest rank takes it, whatever its
    suit, and of equal ranks the one played first. The taker leads next. Each heart that a player takes scores its
    rank, from 1 for the ace to 13 for the king, and the highest score wins.

    A position is a deal, which is each hand in turn. Or it names what you see, as in `hand1: ... won2: ... trick:
    9H KS turn: third`. A move is a card.
    """

    name = "coeurs"
    options = (players(4, 4), ranks_option(1, len(RANKS)), SEED)
    assumptions = ("The ace is the lowest card, as it is in the scoring.",)
    stock_label = None
    thought = Thought(effort=50_000, slips=40, trust=200)

    def setup(self) -> None:
        pack = self.lowest_ranks()
        points = {card: card // 4 + 1 for card in pack if SUITS[card % 4] == "H"}
        shape = Shape(pack, hand_size=13, deals_all=True, plain=set_of(pack) & ~set_of(points))
        self.arrange_tricks(shape, points, range(len(RANKS)))
