"""Sept familles, Pioche and Moucheron. A request is one move, and its answer is another."""

from tests.naive.hands.table import SEATS, Table, in_order


class Asking(Table):
    set_size = 2
    asker = request = None
    laid_first = (
        frozenset()
    )  # of three cards that are dealt together, the rules do not say which make the pair

    def lay_down(self, seat):
        for value in self.order:
            cards = in_order(card for card in self.hands[seat] if card[0] == value)
            cards.sort(key=lambda card: card not in self.laid_first)
            cards = cards[: len(cards) - len(cards) % self.set_size]
            self.lose(seat, cards)
            self.win(seat, cards)

    def deal_with_a_stock(self, most):
        self.deal_each(min(most, (len(self.stock) - 1) // self.players))
        for seat in range(self.players):
            self.lay_down(seat)

    def cards_to_ask(self):
        """The cards that are not laid down, of the ranks that the player may ask for."""
        held = {card[0] for card in self.hands[self.turn]}
        return [
            card
            for card in self.pack(self.rules)
            if not any(card in pile for pile in self.won) and (self.rules["ask"] == "any" or card[0] in held)
        ]

    def legal(self):
        return self.answers() if self.request else self.requests()

    def answers(self):
        return [card for card in self.hands[self.turn] if card[0] == self.request[0]] or ["no"]

    def apply(self, move):
        if self.request:
            asker, asked, request = self.asker, self.turn, self.request
            self.asker = self.request = None
            self.answer(asker, asked, request, move)
        else:
            self.asker = self.turn
            self.turn, self.request = self.addressed(move)

    def addressed(self, move):
        name, request = move.split(":")
        return SEATS.index(name), request

    def hand_over(self, card, giver, taker):
        self.lose(giver, [card])
        self.get(taker, [card])
        self.lay_down(taker)

    def points(self):
        return [len(pile) // self.set_size for pile in self.won]


class SeptFamilles(Asking):
    set_size = 4

    def deal(self):
        self.share_out()
        for seat in range(self.players):
            self.lay_down(seat)
        self.go_to(self.turn)

    def go_to(self, seat):
        self.is_over = not any(self.hands)
        self.turn = next(filter(self.hands.__getitem__, self.from_seat(seat)), seat)

    def requests(self):
        cards = self.cards_to_ask()
        return [f"{SEATS[seat]}:{card}" for seat in self.others() if self.hands[seat] for card in cards]

    def answers(self):
        return ["yes" if self.request in self.hands[self.turn] else "no"]

    def answer(self, asker, asked, card, move):
        if move == "yes":
            self.hand_over(card, asked, asker)
        self.go_to(asker if move == "yes" else asked)


class Pioche(Asking):
    def deal(self):
        self.deal_with_a_stock(7)
        self.is_over = not all(self.hands)

    def requests(self):
        values = sorted({card[0] for card in self.cards_to_ask()})
        return [f"{SEATS[seat]}:{value}" for seat in self.others() for value in values]

    def answer(self, asker, asked, value, move):
        if move == "no":
            self.draw(asker)
            self.lay_down(asker)
        else:
            self.hand_over(move, asked, asker)
            self.turn = asker
        self.is_over = not all(self.hands)


class Moucheron(Asking):
    after = None  # the seat that the player has just asked, in a turn that goes on

    def deal(self):
        self.deal_with_a_stock(3)
        self.go_to(self.turn)

    def to_ask(self):
        start = self.next_seat(self.turn if self.after is None else self.after)
        return next((seat for seat in self.from_seat(start) if seat != self.turn and self.hands[seat]), None)

    def go_to(self, seat, after=None):
        self.turn, self.after = seat, after
        while self.stock and (not self.hands[self.turn] or self.to_ask() is None):
            if not self.hands[self.turn]:
                self.draw(self.turn)
            self.turn, self.after = self.next_seat(self.turn), None
        self.is_over = not self.stock

    def requests(self):
        values = sorted({card[0] for card in self.cards_to_ask()})
        return [value + suit for value in values for suit in "SCHD"]

    def addressed(self, move):
        return self.to_ask(), move

    def answer(self, asker, asked, guess, move):
        if move != "no":
            self.lose(asked, [move])
            self.win(asker, [move])
        if move == guess:
            self.draw(asker)
            self.lay_down(asker)
            self.go_to(asker, after=asked)
        else:
            self.go_to(self.next_seat(asker))

    def points(self):
        return [len(pile) + len(hand) for pile, hand in zip(self.won, self.hands, strict=True)]
