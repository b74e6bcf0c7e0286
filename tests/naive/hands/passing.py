"""Menteur, Dévoile la couleur and En cherchant la paix."""

from tests.naive.hands.table import SEATS, Table, changed, rank


class Menteur(Table):
    order = "A23456789T"
    number = 1
    claim = None  # the seat and the card that may be challenged

    def deal(self):
        self.deal_each(len(self.stock) // self.players)

    def key_face_up(self):
        ranks = tuple(tuple(sorted(map(rank, cards))) for cards in (*self.hands, self.table))
        return ranks, self.turn, self.number, self.claim and (self.claim[0], rank(self.claim[1]))

    def legal(self):
        return ["pass", "challenge"] if self.claim else sorted(self.hands[self.turn])

    def as_seen(self, move, seat):
        return move if self.claim or seat == self.turn else "??"

    def apply(self, move):
        if not self.claim:
            self.claim = self.turn, move
            self.lose(self.turn, [move])
            self.table |= {move}
            self.turn = self.next_seat(self.turn)
            return
        layer, card = self.claim
        if move == "challenge":
            self.get(self.turn if rank(card) == self.number else layer, self.table)
            self.table = frozenset()
        self.turn = self.next_seat(self.turn)
        if move == "challenge" or self.turn == layer:
            self.claim, self.turn = None, self.next_seat(layer)
            self.number = self.number % self.ranks + 1
            self.is_over = not self.hands[layer]

    def points(self):
        return [int(not hand) for hand in self.hands]


class DevoileLaCouleur(Table):
    def deal(self):
        self.deal_each(min(7, len(self.stock) // self.players))
        self.is_chance = True
        self.is_over = any(self.points())

    def legal(self):
        return sorted(self.hands[self.next_seat(self.turn) if self.is_chance else self.turn])

    def as_seen(self, move, seat):
        return move if seat in (self.turn, self.next_seat(self.turn)) else "??"

    def apply(self, card):
        neighbour = self.next_seat(self.turn)
        if self.is_chance:
            self.lose(neighbour, [card])
            self.get(self.turn, [card])
        else:
            self.lose(self.turn, [card])
            self.get(neighbour, [card])
            self.turn = neighbour
            self.is_over = any(self.points())
        self.is_chance = not self.is_chance

    def points(self):
        return [int(len({card[1] for card in hand}) == 1) for hand in self.hands]


class EnCherchantLaPaix(Table):
    calls = 0
    offer = None
    shed = frozenset()  # the cards that a player with four of a kind has still to swap

    def deal(self):
        self.size = min(5, len(self.stock) // self.players)
        self.deal_each(self.size)
        self.scores = (0,) * self.players
        self.look_for_fours()

    def look_for_fours(self):
        self.turn, self.is_chance = self.calls % self.players, False
        for seat, hand in enumerate(self.hands):
            values = [card[0] for card in hand]
            if any(values.count(value) == 4 for value in values):
                self.turn, self.shed, self.is_chance = seat, hand, True
                return

    def swaps_with(self):
        return self.next_seat(self.turn, 1 + self.size - len(self.shed))

    def legal(self):
        hand = sorted(self.hands[self.turn])
        if self.shed:
            return [
                f"{own}-{card}" for own in sorted(self.shed) for card in sorted(self.hands[self.swaps_with()])
            ]
        return hand if self.offer else [f"{SEATS[seat]}:{card}" for seat in self.others() for card in hand]

    def swap(self, seat, card, other, other_card):
        self.lose(seat, [card])
        self.lose(other, [other_card])
        self.get(seat, [other_card])
        self.get(other, [card])

    def apply(self, move):
        if self.shed:
            own, card = move.split("-")
            self.swap(self.turn, own, self.swaps_with(), card)
            self.shed -= {own}
            if not self.shed:
                self.look_for_fours()
        elif self.offer:
            caller, partner = self.calls, self.turn
            self.swap(caller, self.offer, partner, move)
            for seat, received in (caller, move), (partner, self.offer):
                worth = {1: 0, 2: 2, 3: 4, 4: 8}[sum(card[0] == received[0] for card in self.hands[seat])]
                for scorer in caller, partner:
                    self.scores = changed(self.scores, scorer, self.scores[scorer] + worth)
            self.offer, self.calls = None, self.calls + 1
            self.is_over = self.calls == self.players
            self.look_for_fours()
        else:
            name, self.offer = move.split(":")
            self.turn = SEATS.index(name)

    def points(self):
        return list(self.scores)
