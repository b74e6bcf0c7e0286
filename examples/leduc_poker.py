from functools import cached_property

import coupsur

# A position is the seat to move, the two private cards, the board card, and the number in BETTING of each round's bets.
TURN, HANDS, BOARD, ROUNDS = 0, 1, 3, 4
CARDS = (".", "JS", "JH", "QS", "QH", "KS", "KH", "??")  # not dealt, the pack of six, not seen
UNSEEN = len(CARDS) - 1
OPEN = ("-", "k", "r", "kr", "rr", "krr")  # k is a check, r a raise, c a call and f a fold
CALLED = ("kk", "rc", "krc", "rrc", "krrc")
BETTING = (*OPEN, *CALLED, "rf", "krf", "rrf", "krrf")
NAMES = {"k": "check", "r": "raise", "c": "call", "f": "fold"}
FIRST_CALLED, FIRST_FOLDED = len(OPEN), len(OPEN) + len(CALLED)

# The betting after each move, or 0 where the move is not allowed; and the raises that both players have paid.
AFTER = tuple(
    tuple(BETTING.index(then) if (then := bets.strip("-") + move) in BETTING else 0 for move in "fkcr")
    for bets in OPEN
)
PAID = tuple(bets.count("r") - bets.endswith("f") for bets in BETTING)


class LeducPoker(coupsur.Rules):
    """Each player antes a chip and is dealt one of six cards: two jacks, two queens and two kings. A round of betting
    follows, then a card is turned up on the board, then there is a second round. A round has at most two raises, of
    2 chips in the first and 4 in the second. Unless one folds, a pair with the board wins, or else the higher rank."""

    name = "leduc-poker"
    traits = coupsur.Traits(chance=True, hidden=True, points=True)
    start, width = (coupsur.CHANCE, 0, 0, 0, 0, 0), 6

    @staticmethod
    def moves(data, position, out):
        count = 0
        if position[TURN] == coupsur.CHANCE:
            place = BOARD if position[HANDS + 1] else HANDS + 1 if position[HANDS] else HANDS
            for card in range(1, UNSEEN):
                if card != position[HANDS] and card != position[HANDS + 1]:
                    for word in range(len(position)):
                        out[count, word] = position[word]
                    out[count, TURN], out[count, place] = coupsur.CHANCE if place == HANDS else 0, card
                    count += 1
            return count
        place = ROUNDS + 1 if position[BOARD] else ROUNDS
        for betting in AFTER[position[place]]:
            if betting:
                for word in range(len(position)):
                    out[count, word] = position[word]
                turns_board = place == ROUNDS and FIRST_CALLED <= betting < FIRST_FOLDED
                out[count, TURN] = coupsur.CHANCE if turns_board else 1 - position[TURN]
                out[count, place] = betting
                count += 1
        return count

    @staticmethod
    def outcome(data, position):
        is_over = position[ROUNDS] >= FIRST_FOLDED or position[ROUNDS + 1] >= FIRST_CALLED
        return coupsur.OVER if is_over else coupsur.ONGOING

    @staticmethod
    def points(data, position, seat):
        """The chips won. After a fold, the seat to move is the one that raised."""
        chips = 1 + 2 * PAID[position[ROUNDS]] + 4 * PAID[position[ROUNDS + 1]]
        if position[ROUNDS] >= FIRST_FOLDED or position[ROUNDS + 1] >= FIRST_FOLDED:
            return chips if seat == position[TURN] else 0
        mine, theirs = (position[HANDS + seat] + 1) // 2, (position[HANDS + 1 - seat] + 1) // 2
        board = (position[BOARD] + 1) // 2
        return chips if mine == board or (theirs != board and mine > theirs) else 0

    @staticmethod
    def observe(data, position, seat):
        if position[HANDS + 1 - seat] and not FIRST_CALLED <= position[ROUNDS + 1] < FIRST_FOLDED:
            position[HANDS + 1 - seat] = UNSEEN

    def name_move(self, state, child):
        place = next(word for word in range(self.width - 1, 0, -1) if child[word] != state[word])
        return NAMES[BETTING[child[place]][-1]] if place >= ROUNDS else CARDS[child[place]]

    def write(self, state):
        cards, rounds = state[HANDS:ROUNDS], state[ROUNDS:]
        return " ".join([*(CARDS[card] for card in cards), *(BETTING[bets] for bets in rounds)])

    @cached_property
    def positions(self):
        """The game is small enough to list."""
        states = [self.start]
        for state in states:
            states += self.children(state)
        return {self.write(state).lower(): state for state in states}

    def read(self, text):
        if state := self.positions.get(" ".join(text.lower().split())):
            return state
        raise coupsur.UnreadablePosition("write the hands, the board and both rounds, as in 'QS KH JS rc kr'")
