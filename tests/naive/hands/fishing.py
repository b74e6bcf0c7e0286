"""The five games in which a card from the hand takes cards from the table."""

from tests.naive.hands.table import SEATS, Table, best_of, changed, in_order, rank


def sums(cards, total):
    """Every choice among these cards whose ranks add up to the total."""
    if total == 0:
        return [[]]
    return [
        [card, *rest]
        for index, card in enumerate(cards)
        if rank(card) <= total
        for rest in sums(cards[index + 1 :], total - rank(card))
    ]


class Fishing(Table):
    order = "A23456789T"
    hand_size = 3
    draws_each_turn = False
    last_takes_the_rest = True
    last = None

    def deal(self):
        self.hand_size = min(self.hand_size, (len(self.stock) - 4) // self.players)
        self.leader = self.turn
        self.deal_each(self.hand_size)
        self.table = frozenset(self.off_the_stock(4))

    def twins(self, card):
        return [[other] for other in in_order(self.table) if other[0] == card[0]]

    def takes(self, card):
        return self.twins(card)

    def captures(self, card):
        return [f"{card}x{'+'.join(taken)}" for taken in self.takes(card)]

    def must_take(self):
        return self.rules.get("must-take") == "yes"

    def legal(self):
        captures = {card: self.captures(card) for card in sorted(self.hands[self.turn])}
        if self.must_take() and any(captures.values()):
            return [move for moves in captures.values() for move in moves]
        return [move for card, moves in captures.items() for move in moves or [card]]

    def lay(self, move):
        card, *taken = move.replace("x", "+").split("+")
        self.lose(self.turn, [card])
        if taken:
            self.table -= set(taken)
            self.win(self.turn, [card, *taken])
            self.last = self.turn
        else:
            self.table |= {card}

    def apply(self, move):
        self.lay(move)
        if self.draws_each_turn:
            self.draw(self.turn)
        self.turn = self.next_seat(self.turn)
        if not any(self.hands):
            self.deal_each(min(self.hand_size, len(self.stock) // self.players))
        self.is_over = self.has_ended()
        if self.is_over and self.last_takes_the_rest and self.last is not None:
            self.win(self.last, self.table)
            self.table = frozenset()

    def has_ended(self):
        return not any(self.hands)

    def points(self):
        return [len(pile) for pile in self.won]

    def most(self, text=""):
        """1 for the seat that alone has won most cards with this text in their names, and 0 for the others."""
        counts = [sum(text in card for card in pile) for pile in self.won]
        return [int(seat == best_of(counts) and count > 0) for seat, count in enumerate(counts)]


class PlaceNette(Fishing):
    sweeps = (0, 0)

    def takes(self, card):
        return self.twins(card) or sums(in_order(self.table), rank(card))

    def lay(self, move):
        super().lay(move)
        if not self.table and (self.stock or any(self.hands)):
            self.sweeps = changed(self.sweeps, self.turn, self.sweeps[self.turn] + 1)

    def points(self):
        scored = self.sweeps, self.most(), self.most("D"), self.most("7"), self.most("7D")
        return [sum(each) for each in zip(*scored, strict=True)]


class AsQuiPrendTout(Fishing):
    last_takes_the_rest = False

    def takes(self, card):
        return [in_order(self.table)] if card[0] == "A" and self.table else self.twins(card)


class PrendsLePaquet(Fishing):
    def deal(self):
        super().deal()
        self.tops = (None,) * self.players

    def must_take(self):
        return True

    def captures(self, card):
        piles = [f"{SEATS[seat]}:{card}" for seat in self.others() if self.tops[seat] == card[0]]
        return super().captures(card) + piles

    def lay(self, move):
        if ":" in move:
            name, card = move.split(":")
            robbed = SEATS.index(name)
            self.lose(self.turn, [card])
            self.win(self.turn, [card, *self.won[robbed]])
            self.won = changed(self.won, robbed, frozenset())
            self.tops = changed(changed(self.tops, robbed, None), self.turn, card[0])
        else:
            super().lay(move)
            if "x" in move:
                self.tops = changed(self.tops, self.turn, move[0])


class Khol(Fishing):
    order = Table.order
    hand_size = 4
    draws_each_turn = True

    def takes(self, card):
        return sums(in_order(self.table), rank(card)) if rank(card) <= 10 else self.twins(card)

    def points(self):
        scored = self.most(), self.most(), self.most("C"), self.most("TD"), self.most("2C")
        return [sum(each) for each in zip(*scored, strict=True)]


class GrandBalDesJumeaux(Fishing):
    order = Table.order
    draws_each_turn = True
    last_takes_the_rest = False

    def deal(self):
        self.deal_each(min(6, (len(self.stock) - 1) // self.players))

    def takes(self, card):
        twins = [other for (other,) in self.twins(card)]
        return [twins] if twins else []

    def legal(self):
        may_leave = [card for card in sorted(self.hands[self.turn]) if len(self.twins(card)) == 1]
        return super().legal() + (may_leave if self.rules["third"] == "yes" else [])

    def has_ended(self):
        return not self.stock
