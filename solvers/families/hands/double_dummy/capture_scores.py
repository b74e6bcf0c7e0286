"""The score of Place nette, and the slack by which a proof holds for lower scores too.

A *score* has a byte for each of four leads of one side over the other. From the lowest byte up:

    cards | diamonds | sevens | points

A lead of 0 is written as 64, so the top bit of each byte is free to guard a subtraction. The points are the
sweeps and the seven of diamonds, less the margin that the side is trying to reach. At the end, each of the
other three leads gives or costs a point, and the side *wins* if its points are then 0 or more. Exactly one
side wins.

A greater lead never hurts, and what a play adds does not depend on the score. So a proof that a side wins
comes with a *slack*, a byte for each lead: the same proof holds with every lead lower by up to its slack.
"""

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import step
from coupsur.games.equipment.cards import pack_of, read_card

PACK = pack_of("A23456789T")
SPADES = sum(1 << card for card in PACK[::4])
DIAMONDS = sum(1 << card for card in PACK[3::4])
_SEVENS = sum(1 << card for card in pack_of("7"))
_SEVEN_OF_DIAMONDS = read_card("7D")

_BYTE = 8
_CARDS_AT, _DIAMONDS_AT, _SEVENS_AT, _POINTS_AT = range(0, 4 * _BYTE, _BYTE)
_EACH = sum(1 << at for at in (_CARDS_AT, _DIAMONDS_AT, _SEVENS_AT, _POINTS_AT))
_NO_LEAD, _MOST, _GUARD_BIT = 64, 127, 7
POINT = 1 << _POINTS_AT
LEVEL = _NO_LEAD * _EACH  # the score with no lead
GREATEST = _MOST * _EACH  # more than any score, and as a slack, no limit
GUARDS = _EACH << _GUARD_BIT


@step
def gain_of(cards: int) -> int:
    """What taking these cards adds to a score."""
    return (
        popcount(cards) << _CARDS_AT
        | popcount(cards & DIAMONDS) << _DIAMONDS_AT
        | popcount(cards & _SEVENS) << _SEVENS_AT
        | (cards >> _SEVEN_OF_DIAMONDS & 1) << _POINTS_AT
    )


@step
def worth_of(gain: int) -> int:
    """A guess at a gain's worth, by which plays are ordered."""
    cards, diamonds, sevens = gain & _MOST, gain >> _DIAMONDS_AT & _MOST, gain >> _SEVENS_AT & _MOST
    return 2 * cards + 3 * diamonds + 4 * sevens + 15 * points_of(gain)


@step
def points_of(slack: int) -> int:
    """The points of a slack or of a gain."""
    return slack >> _POINTS_AT


@step
def opposed(score: int) -> int:
    """The other side's score. It needs one point more, since a tie goes to this side."""
    return 2 * LEVEL - POINT - score


@step
def lesser(one: int, other: int) -> int:
    """The minimum of each byte."""
    is_other = ((one | GUARDS) - other) & GUARDS
    return one ^ (one ^ other) & is_other - (is_other >> _GUARD_BIT)


@step
def _surplus_and_slack(score: int) -> tuple[int, int]:
    surplus, slack = points_of(score) - _NO_LEAD, 0
    for at in range(_CARDS_AT, _POINTS_AT, _BYTE):
        lead = (score >> at & _MOST) - _NO_LEAD
        surplus += (lead > 0) - (lead < 0)
        # A lead that is already negative can fall any further at no cost.
        slack |= (_MOST if lead < 0 else max(lead - 1, 0)) << at
    return surplus, slack | surplus << _POINTS_AT


@step
def final_verdict(score: int) -> int:
    """The slack if this final score wins, and else the complement of the other side's slack."""
    surplus, slack = _surplus_and_slack(score)
    return slack if surplus >= 0 else ~_surplus_and_slack(opposed(score))[1]
