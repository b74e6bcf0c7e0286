"""The words of a position of a game with hands, and of its `data`. A set of cards is a word, with a bit for each card.

    TURN ... REGISTERS   whose move it is, and a few numbers of the family's own
    PLACES               four words for the table, the stock, and each seat's hand and pile
    data[STOCK_AT]       the stock from its bottom, a word for each card
    data[VIEWS_AT]       what the players have learnt: see `knowledge.py`

A place has a set of *named* cards, and a number of *unnamed* ones, which are written `??`.

A family gives three kernels:

    options(data, position, out)   a row of `out` for each move: its action, then its merit. Returns how many
    play(data, position, action)   plays an action in place, and then all that follows without a choice
    appraise(data, position)       writes the LEAST and the MOST points with which each seat can end the hand.
                                   Returns a word that holds all that matters of the cards that have been won. With
                                   two seats, that leaves out points that are only added to those still to come

The policy `greedy` plays the move of the highest merit, so a merit rests only on what the mover can see.
"""

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, step

TURN = 0  # SEAT, or CHANCE
SEAT = 1
STAGE = 2
FOLLOWED = 3  # a bit for each followed seat, whose cards chance names as it gets them
MODE = 4
KNOWN = 5  # the cards whose place everybody knows
UNSURE = 6  # a bit for each hand that may hold a set which it has yet to declare
PLAYED = 7  # the hands played so far in the match; the lead moves on one seat each time
REGISTERS, PLACES = 8, 12

TABLE, STOCK = 0, 1  # places. The stock's UNNAMED word counts all its cards, named or not
NAMED, UNNAMED, THIRD, FOURTH, PLACE_WORDS = range(5)

# Stages. A family numbers its own from OWN_STAGE.
CHOOSING, LUCK, EXPOSING, HAND_OVER, FINISHED, OWN_STAGE = range(6)

# Modes
RECORDED = 0
PLAYOUT = 1  # all cards are named, no private memory is kept, and `options` may list only the best moves
FACE_UP = 2  # everything is known
CONTRADICTED = 3  # the last move needed a card that its player cannot have held

ACTION, MERIT = 0, 1  # the columns of `options`
GO_ON = -1  # the action that plays only what is forced; repeating it changes nothing
PRESUME = -2  # the action that adjusts a sampled deal to fit how people really play
OBVIOUS = 1 << 40  # a move of this merit is played without considering the others
CARD_BITS = 6  # an action has a card or rank in these low bits, and a seat or set of cards above
CARD_OF = (1 << CARD_BITS) - 1
NO_CARD = 62  # in an action: a pass or a refusal

# The words of `data`. A family's own start at OWN.
(
    PACK,
    SEATS,
    HAND_SIZE,
    LONG_HANDS,  # how many seats, from the leader on, are dealt one card more
    TABLE_SIZE,
    MOST_OPTIONS,
    STOCK_AT,
    VIEWS_AT,
    DEPTH,  # the number of levels in a bound
    IS_PRIVATE,  # whether cards change places unseen, so that each seat has a memory of its own
    SET_SIZE,  # a hand cannot keep this many cards of one rank or suit; 0 for no limit
    SET_IS_SUIT,
    PLAIN,  # cards whose suit does not matter: within a rank they are interchangeable
    HAS_POINTS,
    MATCH,
    GOAL,
    OWN,
) = range(17)
ONE_HAND, TO_POINTS, TO_WINS, SO_MANY_HANDS = range(4)  # the kinds of MATCH

EVERY_CARD = (1 << 52) - 1
ONE_RANK, ONE_SUIT = 0xF, EVERY_CARD // 0xF  # the aces, and the spades


@step
def hand(seat: int) -> int:
    """The place of a seat's hand."""
    return 2 + 2 * seat


@step
def pile(seat: int) -> int:
    """The place of the cards that a seat has won, or laid face down."""
    return 3 + 2 * seat


@step
def named(place: int) -> int:
    """The index of the word that has a place's named cards."""
    return PLACES + PLACE_WORDS * place + NAMED


@step
def unnamed(place: int) -> int:
    return PLACES + PLACE_WORDS * place + UNNAMED


@step
def tally(seat: int) -> int:
    """The index of a word that the family may use for each seat."""
    return named(hand(seat)) + THIRD


@step
def total(seat: int) -> int:
    """The index of the word that has a seat's score from the earlier hands of a match."""
    return named(hand(seat)) + FOURTH


@step
def least(seat: int) -> int:
    """The index of the LEAST score that `appraise` writes. In a finished game it has the seat's points."""
    return named(pile(seat)) + THIRD


@step
def most(seat: int) -> int:
    return named(pile(seat)) + FOURTH


STOCK_SIZE = PLACES + PLACE_WORDS * STOCK + UNNAMED
ON_TABLE = PLACES + PLACE_WORDS * TABLE + NAMED


@step
def size(position: Array, place: int) -> int:
    return popcount(position[named(place)]) + position[unnamed(place)]


@step
def seat_after(data: Array, seat: int) -> int:
    return seat + 1 if seat + 1 < data[SEATS] else 0


@step
def rank_of(card: int) -> int:
    """The four cards of this card's rank."""
    return ONE_RANK << (card & ~3)


@step
def suit_of(card: int) -> int:
    return ONE_SUIT << (card & 3)


@step
def whole_ranks(cards: int) -> int:
    """Every card that has the rank of one of these."""
    return ((cards | cards >> 1 | cards >> 2 | cards >> 3) & ONE_SUIT) * ONE_RANK


@step
def rank_counts(cards: int) -> int:
    """How many cards of each rank, in that rank's four bits."""
    return (cards & ONE_SUIT) + (cards >> 1 & ONE_SUIT) + (cards >> 2 & ONE_SUIT) + (cards >> 3 & ONE_SUIT)


@step
def offer(out: Array, count: int, action: int, merit: int) -> int:
    """Add a row to the options, and return their new number."""
    out[count, ACTION], out[count, MERIT] = action, merit
    return count + 1


@step
def copy_words(source: Array, target: Array, count: int) -> None:
    for word in range(count):
        target[word] = source[word]
