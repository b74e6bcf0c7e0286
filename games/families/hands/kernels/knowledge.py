"""What a player can infer of the cards that it has not seen.

A *view* is the set of cards whose place is known, and then a *bound* for each place. A bound is a few nested sets, its
levels: at most `j` of the place's unknown cards are in level `j`. A refusal adds cards to every level. A card that is
drawn afterwards moves each level up by one. Put another way, the `j`-th newest unknown card is not in level `j`.
After its levels, a bound has the ranks of which the place must hold an unknown card.

Most games have one view, which everybody shares, and its known cards are the word KNOWN. Where cards change places
unseen, each seat has a view of its own.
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
    """The word of the cards whose place is known."""
    return view_at(data, view) if data[IS_PRIVATE] else KNOWN


@step
def bound_of(data: Array, view: int, place: int) -> int:
    """The word of a bound's level 0."""
    return view_at(data, view) + 1 + place * (data[DEPTH] + 1)


@step
def exclude(data: Array, position: Array, bound: int, cards: int) -> None:
    """None of the place's unknown cards is one of these."""
    for level in range(data[DEPTH]):
        position[bound + level] |= cards


@step
def widen(data: Array, position: Array, bound: int, excluded: int) -> None:
    """The place gains an unknown card that is none of `excluded`.

    Each level may either keep its number and lose the other cards, or move up. The lowest keep their number for as
    long as that leaves them more cards.
    """
    below, is_moving = 0, False
    for level in range(data[DEPTH]):
        own = position[bound + level]
        is_moving = is_moving or popcount(own & excluded) < popcount(below)
        position[bound + level], below = below if is_moving else own & excluded, own


@step
def identify(data: Array, position: Array, bound: int, card: int) -> None:
    """One of the place's unknown cards turns out to be this. Taking it for the oldest that it can be loses nothing."""
    for level in range(1, data[DEPTH]):
        if position[bound + level] >> card & 1:
            position[bound + level - 1] = position[bound + level]
    position[bound + data[DEPTH]] &= ~rank_of(card)


@step
def normalise(data: Array, position: Array, view: int, place: int) -> None:
    """Add to a bound all that goes without saying, so that equal knowledge has equal words."""
    known, bound = position[known_by(data, view)], bound_of(data, view, place)
    unknown = popcount(position[named(place)] & ~known) + position[unnamed(place)]
    for level in range(data[DEPTH]):
        position[bound + level] = position[bound + level] | known if level < unknown else EVERY_CARD
