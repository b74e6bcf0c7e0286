import coupsur

TURN, HANDS, BID, PRIZE, LEAD = 0, 1, 3, 4, 5
UNSEEN, LEVEL = 99, 50  # LEVEL is the word LEAD while neither side leads


class Bidding(coupsur.Rules):
    """A die of 1, 1 and 2 names a prize. Both bid a card unseen, and the higher takes it, or the first on a tie.
    The richer side wins. A position keeps no history, and its hands are masks of cards."""

    name = "bidding"
    traits = coupsur.Traits(chance=True, hidden=True)
    options = (
        coupsur.Option("cards", "3", "In each hand.", ("2", "3", "4", "5", "6", "12")),
        coupsur.Option("tie", "first", "With `again`, tied bids are taken back.", ("first", "again")),
    )
    width = 6

    def setup(self):
        hand = 2 ** int(self.settings["cards"]) - 1
        self.start = (coupsur.CHANCE, hand, hand, 0, 0, LEVEL)
        self.data = coupsur.Rules.data + (self.settings["tie"] == "again")

    @staticmethod
    def moves(data, position, out):
        turn, count = position[TURN], 0
        for move in range(3 if turn == coupsur.CHANCE else 12):
            if turn != coupsur.CHANCE and not position[HANDS + turn] >> move & 1:
                continue
            child = out[count]
            count += 1
            for word in range(len(position)):
                child[word] = position[word]
            if turn == coupsur.CHANCE:
                child[TURN], child[PRIZE] = 0, 1 + move // 2
            elif turn == 0:
                child[TURN], child[BID] = 1, move + 1
            elif data[0] and position[BID] == move + 1:
                child[TURN], child[BID] = 0, 0
            else:
                child[HANDS] &= ~(1 << (position[BID] - 1) % 12)
                child[HANDS + 1] &= ~(1 << move)
                child[LEAD] += position[PRIZE] if position[BID] > move else -position[PRIZE]
                child[TURN], child[BID], child[PRIZE] = coupsur.CHANCE if child[HANDS + 1] else 0, 0, 0
        return count

    @staticmethod
    def outcome(data, position):
        return coupsur.ONGOING if position[HANDS + 1] else max(-1, min(1, position[LEAD] - LEVEL))

    @staticmethod
    def observe(data, position, seat):
        if position[HANDS + 1]:
            position[HANDS + 1 - seat] = UNSEEN
        if seat == 1 and position[BID]:
            position[BID] = UNSEEN

    def name_children(self, state, children):
        if state[TURN] == coupsur.CHANCE:
            return [f"prize{child[PRIZE]}" for child in children]
        return [str(card + 1) for card in range(12) if state[HANDS + state[TURN]] >> card & 1]

    def write(self, state):
        return " ".join(map(str, state))

    def read(self, text):
        return tuple(map(int, text.split()))
