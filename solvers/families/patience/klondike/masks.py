"""Sets of cards as bit masks, and the rules of the tableau in terms of them.

Each suit has a lane of 16 bits, with the ace lowest. The lanes are spades, hearts, clubs and diamonds, so
rotating a word by one lane changes every card's colour, and rotating it by two gives every card's *twin*: the
other card of its rank and colour. Two twins make a *class*. The *parents* of a class are the cards on which
it may lie in a column, and it is their *child*.

A run can always move from a card to its twin, if that is uncovered. So it does not matter which twin is
covered, and a table is legal exactly when no class has more children than cards.
"""

from coupsur.games.compiling.bits import lowest, shift_right
from coupsur.games.compiling.jit import step

LANE = 16
ACES = 0x0001_0001_0001_0001
EVERY_CARD = ACES * 0x1FFF
_ONE_LANE = (1 << LANE) - 1


@step
def bit_of(card: int) -> int:
    """A card's bit, from its number in the game, where the suits go spades, clubs, hearts, diamonds."""
    return 1 << (LANE * (2 * (card & 1) + (card >> 1 & 1)) + card // 4)


@step
def number_of(bit: int) -> int:
    lane, rank = lowest(bit) // LANE, lowest(bit) % LANE
    return 4 * rank + 2 * (lane & 1) + (lane >> 1)


@step
def first(cards: int) -> int:
    return cards & -cards


@step
def twins(cards: int) -> int:
    return cards << 2 * LANE | shift_right(cards, 2 * LANE)


@step
def _recoloured(cards: int) -> int:
    return cards << LANE | shift_right(cards, 3 * LANE)


@step
def either(cards: int) -> int:
    """The classes that have a card in the set."""
    return cards | twins(cards)


@step
def both(cards: int) -> int:
    return cards & twins(cards)


@step
def children(classes: int) -> int:
    return shift_right(_recoloured(classes), 1) & EVERY_CARD


@step
def parents(cards: int) -> int:
    """One parent of each card. For the highest rank, this gives a bit that is outside the pack."""
    return _recoloured(cards) << 1


@step
def uncovered(tableau: int, loose: int) -> int:
    """The classes that have more cards in the tableau than loose children."""
    covered = parents(loose)
    return either(tableau) & ~either(covered) | both(tableau) & ~both(covered)


@step
def overfull(tableau: int, loose: int) -> int:
    """The classes with fewer cards in the tableau than loose children.

    Kings have no parents, so leave them out of `loose`.
    """
    covered = parents(loose)
    return either(covered) & ~either(tableau) | both(covered) & ~both(tableau)


@step
def from_aces(cards: int) -> int:
    """Of each suit, the cards that follow on from its ace without a gap."""
    return cards & ~(cards + ACES)


@step
def next_up(founded: int) -> int:
    return (founded + ACES) & EVERY_CARD


@step
def _suit(card: int) -> int:
    return _ONE_LANE << (lowest(card) & -LANE)


@step
def and_lower(card: int) -> int:
    """The card, and those below it in its suit."""
    return (2 * card - 1) & _suit(card)


@step
def and_higher(card: int) -> int:
    return -card & _suit(card)


@step
def of_lowest_rank(cards: int) -> int:
    ranks = cards | shift_right(cards, 2 * LANE)
    return cards & first((ranks | ranks >> LANE) & _ONE_LANE) * ACES


@step
def safe(founded: int) -> int:
    """The cards that no other will ever need as a parent, and so can safely go up.

    Both children of such a card are on a foundation or next to go there, and so are their children. Each can
    therefore go up as soon as it is free.
    """
    ready = founded << 1 | ACES
    return (parents(both(ready)) | ACES) & (twins(ready) << 2 | 3 * ACES)


@step
def heights(founded: int) -> int:
    """The height of each foundation, in four bits."""
    tops, packed = founded + ACES, 0
    for suit in range(4):
        packed |= lowest(shift_right(tops, LANE * suit)) << 4 * suit
    return packed
