"""Atout and Cœurs."""

from tests.naive.hands.table import Table, rank


class Tricks(Table):
    trick = ()

    def legal(self):
        return sorted(self.hands[self.turn])

    def apply(self, card):
        self.lose(self.turn, [card])
        self.trick += (card,)
        self.turn = self.next_seat(self.turn)
        if len(self.trick) == self.players:
            self.turn = self.next_seat(self.turn, self.trick.index(self.best_card()))
            self.win(self.turn, self.trick)
            self.trick = ()
            self.deal_each(1)
            self.is_over = not any(self.hands)


class Atout(Tricks):
    order = "A234567JQK"

    def deal(self):
        self.deal_each(3)
        (self.turned,) = self.off_the_stock(1)
        self.stock += (self.turned,)

    def best_card(self):
        led, reply = self.trick
        if led[1] == reply[1]:
            return min(self.trick, key=lambda card: "A3KQJ76542".index(card[0]))
        return reply if reply[1] == self.turned[1] else led

    def points(self):
        worth = {"A": 11, "3": 10, "K": 4, "Q": 3, "J": 2}
        return [sum(worth.get(card[0], 0) for card in pile) for pile in self.won]


class Coeurs(Tricks):
    def deal(self):
        self.share_out()

    def best_card(self):
        return max(self.trick, key=rank)

    def points(self):
        return [sum(rank(card) for card in pile if card[1] == "H") for pile in self.won]
