"""Domino and Tout le monde passe."""

from tests.naive.hands.table import RANKS, Table, rank


class Sequences(Table):
    opening = None

    def playable(self, seat):
        return [
            card
            for card in sorted(self.hands[seat])
            if self.opening in (None, card[0])
            or (self.players, self.opening, card) == (3, "A", "2S")
            or any(laid[1] == card[1] and abs(rank(laid) - rank(card)) == 1 for laid in self.table)
        ]

    def legal(self):
        return self.playable(self.turn) or ["pass"]

    def apply(self, move):
        if move != "pass":
            self.opening = self.opening or move[0]
            self.lose(self.turn, [move])
            self.table |= {move}
        self.is_over = not all(self.hands)
        self.turn = self.next_seat(self.turn)


class Domino(Sequences):
    def deal(self):
        self.share_out()
        self.opening = "7" if self.ranks >= 7 else RANKS[(self.ranks - 1) // 2]
        (self.turn,) = (seat for seat, hand in enumerate(self.hands) if self.opening + "H" in hand)

    def legal(self):
        return super().legal() if self.table else [self.opening + "H"]

    def points(self):
        return [int(not hand) for hand in self.hands]


class ToutLeMondePasse(Sequences):
    @classmethod
    def pack(cls, rules):
        return [card for card in super().pack(rules) if card != "AS" or int(rules["players"]) == 4]

    def deal(self):
        self.share_out()

    def points(self):
        return [0 if hand else sum(map(len, self.hands)) for hand in self.hands]
