"""What a player can infer about the cards that it has not seen.

A *view* is the set of cards whose place is known, followed by a *bound* for each place. A bound is a few
nested sets of cards, its levels: at most `j` of the place's unknown cards are in level `j`. So level 0 has
the cards that the place cannot hold. Put another way, the `j`-th newest unknown card is not in level `j`.
When a player shows that it lacks some cards, they are added to every level. When it then draws a card, each
level moves up by one. After its levels, a bound has the ranks of which the place must hold an unknown card.

Most games have one view, which everybody shares, and its known cards are the word KNOWN. In games where cards
change places unseen, each seat has a view of its own.
"""

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, step
from coupsur.games.families.hands.kernels.layout import (
    DEPTH,
    EVERY_CARD,
    IS_PRIVATE,
    KNOWN,
    SEATS,
    VIEWS_AT,
    hand,
    named,
    rank_of,
    unnamed,
)

SHARED = 0  # the view of a game that has only one


@step
def view_at(data: Array, view: int) -> int:
    return data[VIEWS_AT] + view * (1 + hand(data[SEATS]) * (data[DEPTH] + 1))


@step
def known_by(data: Array, view: int) -> int:
    """The index of the word that has the cards whose place is known in this view."""
    return view_at(data, view) if data[IS_PRIVATE] else KNOWN


@step
def bound_of(data: Array, view: int, place: int) -> int:
    """The index of the word that has level 0 of a place's bound."""
    return view_at(data, view) + 1 + place * (data[DEPTH] + 1)


@step
def exclude(data: Array, position: Array, bound: int, cards: int) -> None:
    """Record that none of the place's unknown cards is one of these."""
    for level in range(data[DEPTH]):
        position[bound + level] |= cards


@step
def widen(data: Array, position: Array, bound: int, excluded: int) -> None:
    """Record that the place gains an unknown card that is not in `excluded`.

    A level stays true if it is cut down to its cards in `excluded`, or if it moves up by one. The lowest
    levels are cut down, for as long as that keeps more cards; the rest move up.
    """
    below, is_moving = 0, False
    for level in range(data[DEPTH]):
        own = position[bound + level]
        is_moving = is_moving or popcount(own & excluded) < popcount(below)
        position[bound + level], below = below if is_moving else own & excluded, own


@step
def identify(data: Array, position: Array, bound: int, card: int) -> None:
    """Record that one of the place's unknown cards is `card`.

    It is taken to be the oldest card that it could be, which loses no information.
    """
    for level in range(1, data[DEPTH]):
        if position[bound + level] >> card & 1:
            position[bound + level - 1] = position[bound + level]
    position[bound + data[DEPTH]] &= ~rank_of(card)


@step
def normalise(data: Array, position: Array, view: int, place: int) -> None:
    """Add to a bound all the facts that are implied anyway, so that equal knowledge has equal words."""
    known, bound = position[known_by(data, view)], bound_of(data, view, place)
    unknown = popcount(position[named(place)] & ~known) + position[unnamed(place)]
    for level in range(data[DEPTH]):
        position[bound + level] = position[bound + level] | known if level < unknown else EVERY_CARD
