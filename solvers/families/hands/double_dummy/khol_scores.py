"""The cards and the score of Khol, as its solver holds them.

A set of cards has four bits for each rank. Only clubs and the ten of diamonds score apart, so all other cards of a
rank are *plain*, and interchangeable. From the lowest bit up:

    in a hand       the number of plain cards (two bits) | the club | the ten of diamonds
    on the table    a plain card | a second | the club | a third, or the ten of diamonds

A *card* is the index of such a bit, and a plain card that is played has the lowest. A hand gains and loses cards by
addition and subtraction.

Scores, slacks and verdicts are those of `capture_scores.py`, with these leads from the lowest byte up:

    cards | clubs | unused | points

The points are the ten of diamonds and the two of clubs, less the margin that the side is trying to reach.
"""

from collections.abc import Iterable

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import step
from coupsur.games.equipment.cards import RANKS, SUITS, read_card
from coupsur.solvers.families.hands.double_dummy.capture_scores import POINT, opposed, points_of

_CLUB, _PLAIN_PLACES = 2, (0, 1, 3)
ONE_RANK = (1 << 4) - 1
PLAIN = sum(1 << 4 * rank for rank in range(len(RANKS)))  # the lowest bit of each rank
CLUBS = PLAIN << _CLUB
_TEN_OF_DIAMONDS = 4 * RANKS.index("T") + 3
PRIZES = 1 << _TEN_OF_DIAMONDS | 1 << 4 * RANKS.index("2") + _CLUB  # the cards that score a point alone

_CLUBS_AT, _UNUSED_AT, _NO_LEAD, _MOST = 8, 16, 64, 127
_FOR_MOST_CARDS = 2  # points
WIDEST_MARGIN = 5
CARD_WORTH, CLUB_WORTH, PRIZE_WORTH = 10, 10, 30  # guesses, by which plays are ordered


def as_hand(cards: Iterable[int]) -> int:
    """Convert the rules' card numbers to a hand."""
    return sum(1 << _kind(card) for card in cards)


def as_table(cards: Iterable[int]) -> int:
    """Convert the rules' card numbers to a set of cards on the table."""
    table = 0
    for kind in map(_kind, cards):
        table |= 1 << next(kind + place for place in _PLAIN_PLACES if not table >> kind + place & 1)
    return table


def _kind(card: int) -> int:
    if card == read_card("TD"):
        return _TEN_OF_DIAMONDS
    return card // 4 * 4 + _CLUB * (SUITS[card % 4] == "C")


@step
def gain_of(cards: int) -> int:
    """What taking these cards from the table adds to a score."""
    return popcount(cards) | popcount(cards & CLUBS) << _CLUBS_AT | popcount(cards & PRIZES) * POINT


@step
def _cards_and_clubs(gain: int) -> tuple[int, int]:
    return gain & _MOST, gain >> _CLUBS_AT & _MOST


@step
def _surplus(score: int) -> int:
    """The side wins with this final score if its surplus is 0 or more."""
    cards, clubs = _cards_and_clubs(score)
    most_cards, most_clubs = (cards > _NO_LEAD) - (cards < _NO_LEAD), (clubs > _NO_LEAD) - (clubs < _NO_LEAD)
    return points_of(score) - _NO_LEAD + _FOR_MOST_CARDS * most_cards + most_clubs


@step
def _slack_of_lead(lead: int) -> int:
    """How far a lead can fall without changing its prize. If the prize is already lost, there is no limit."""
    return _MOST if lead < _NO_LEAD else max(lead - _NO_LEAD - 1, 0)


@step
def _slack(score: int) -> int:
    cards, clubs = _cards_and_clubs(score)
    leads = _slack_of_lead(cards) | _slack_of_lead(clubs) << _CLUBS_AT | _MOST << _UNUSED_AT
    return leads | _surplus(score) * POINT


@step
def is_settled(score: int, loose: int) -> bool:
    """Whether one side wins even if the other gets all of `loose`, the gain of the cards that nobody has won."""
    return (_surplus(score - loose) >= 0) | (_surplus(score + loose) < 0)


@step
def settled_verdict(score: int, loose: int) -> int:
    return _slack(score - loose) if _surplus(score - loose) >= 0 else ~_slack(opposed(score) - loose)


@step
def worths_at(score: int, loose: int) -> tuple[int, int]:
    """The worths of a card and of a club, which are next to nothing once the prize for most is decided."""
    (cards, clubs), (loose_cards, loose_clubs) = _cards_and_clubs(score), _cards_and_clubs(loose)
    return (
        1 if abs(cards - _NO_LEAD) > loose_cards else CARD_WORTH,
        0 if abs(clubs - _NO_LEAD) > loose_clubs else CLUB_WORTH,
    )


@step
def worth_of(gain: int, worths: tuple[int, int]) -> int:
    cards, clubs = _cards_and_clubs(gain)
    return worths[0] * cards + worths[1] * clubs + PRIZE_WORTH * points_of(gain)
