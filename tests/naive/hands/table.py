"""What the naive games with hidden hands share: the pack, the seats, and one deal in play with every card known."""

from copy import copy

RANKS, SUITS = "A23456789TJQK", "SCHD"
SEATS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]


def rank(card):
    return RANKS.index(card[0]) + 1


def in_order(cards):
    return sorted(cards, key=lambda card: (rank(card), SUITS.index(card[1])))


def best_of(figures):
    """The one seat with the highest figure, or None if several have it."""
    return figures.index(max(figures)) if figures.count(max(figures)) == 1 else None


class Table:
    """A game defines `deal`, `legal`, `apply` and `points`. Its fields hold nothing that can change in place."""

    order = RANKS
    is_over = False
    is_chance = False
    table = frozenset()
    drawn = ()  # (seat, card) for each card that the last move brought from the stock

    def __init__(self, rules, cards, leader=0):
        self.rules = rules
        self.players = int(rules.get("players", 2))
        self.ranks = int(rules["ranks"])
        self.turn = leader
        self.hands = self.won = (frozenset(),) * self.players
        self.stock = tuple(cards)
        self.deal()

    @classmethod
    def pack(cls, rules):
        return [value + suit for value in cls.order[: int(rules["ranks"])] for suit in SUITS]

    def moves(self):
        return [] if self.is_over else self.legal()

    def play(self, move):
        after = copy(self)
        after.drawn = ()
        after.apply(move)
        return after

    def key(self):
        return frozenset(
            (name, value) for name, value in vars(self).items() if name not in ("rules", "drawn")
        )

    def key_face_up(self):
        """Equal for positions that have the same value when every card is known."""
        return self.key()

    def winner(self):
        return best_of(self.points())

    def margin(self, seat):
        points = self.points()
        return points[seat] - max(points[:seat] + points[seat + 1 :])

    def as_seen(self, move, seat):
        """The name of a move, for a seat that watches it."""
        return move

    def next_seat(self, seat, steps=1):
        return (seat + steps) % self.players

    def from_seat(self, seat):
        return [self.next_seat(seat, steps) for steps in range(self.players)]

    def others(self):
        return self.from_seat(self.turn)[1:]

    def off_the_stock(self, count):
        cards, self.stock = self.stock[:count], self.stock[count:]
        return cards

    def draw(self, seat, count=1):
        cards = self.off_the_stock(count)
        self.drawn += tuple((seat, card) for card in cards)
        self.get(seat, cards)

    def deal_each(self, count):
        for seat in self.from_seat(self.turn):
            self.draw(seat, count)

    def share_out(self):
        count, extra = divmod(len(self.stock), self.players)
        for place, seat in enumerate(self.from_seat(self.turn)):
            self.draw(seat, count + (place < extra))

    def get(self, seat, cards):
        self.hands = changed(self.hands, seat, self.hands[seat] | set(cards))

    def lose(self, seat, cards):
        assert self.hands[seat] >= set(cards)
        self.hands = changed(self.hands, seat, self.hands[seat] - set(cards))

    def win(self, seat, cards):
        self.won = changed(self.won, seat, self.won[seat] | set(cards))


def changed(items, index, item):
    return (*items[:index], item, *items[index + 1 :])
