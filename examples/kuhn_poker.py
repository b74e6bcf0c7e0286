import coupsur

# A position is the seat to move, the two cards, and the number of the betting so far in BETTING.
CARDS = (".", "J", "Q", "K", "??")  # not dealt, the pack of three, not seen
ENDINGS = ("check-check", "bet-fold", "bet-call", "check-bet-fold", "check-bet-call")
BETTING = ("-", "check", "bet", "check-bet", *ENDINGS)
AFTER = ((1, 2), (4, 3), (5, 6), (7, 8))  # the betting after each of the two moves, while it is open
SHOWDOWN = (0, 0, 0, 0, 1, 0, 2, 0, 2)  # the chips that the higher card wins, if the cards are shown


class KuhnPoker(coupsur.Rules):
    """Each player antes a chip and is dealt one of three cards. A player may check or bet a chip, and a bet is
    called or folded to. Unless one folds, the higher card wins the pot."""

    name = "kuhn-poker"
    traits = coupsur.Traits(chance=True, hidden=True, points=True)
    start, width = (coupsur.CHANCE, 0, 0, 0), 4

    @staticmethod
    def moves(data, position, out):
        if position[0] == coupsur.CHANCE:
            for deal, cards in enumerate(((1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2))):
                out[deal] = (0, *cards, 0)
            return 6
        for move, betting in enumerate(AFTER[position[3]]):
            out[move] = (1 - position[0], position[1], position[2], betting)
        return 2

    @staticmethod
    def outcome(data, position):
        return coupsur.ONGOING if position[3] < len(AFTER) else coupsur.OVER

    @staticmethod
    def points(data, position, seat):
        """The chips won. After a fold, the seat to move is the one that bet."""
        if SHOWDOWN[position[3]]:
            return SHOWDOWN[position[3]] if position[1 + seat] > position[2 - seat] else 0
        return 1 if seat == position[0] else 0

    @staticmethod
    def observe(data, position, seat):
        if position[2 - seat] and not SHOWDOWN[position[3]]:
            position[2 - seat] = len(CARDS) - 1

    def name_move(self, state, child):
        is_deal = state[0] == coupsur.CHANCE
        return CARDS[child[1]] + CARDS[child[2]] if is_deal else BETTING[child[3]].split("-")[-1]

    def write(self, state):
        return f"{CARDS[state[1]]} {CARDS[state[2]]} {BETTING[state[3]]}"

    def read(self, text):
        known = [self.start]
        for state in known:  # the game is small enough to look through
            if self.write(state).lower() == " ".join(text.lower().split()):
                return state
            known += self.children(state)
        raise coupsur.UnreadablePosition("write both cards and then the betting, as in 'Q K check-bet'")
