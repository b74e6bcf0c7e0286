"""Move cards that only some seats see, and bring each seat's memory up to date.

A position follows either every seat or just one. In the first case it names every card that moves. In the
second it names only the cards whose place that seat knows.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, routine, step
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.families.hands.kernels.handling import candidates
from coupsur.games.families.hands.kernels.knowledge import bound_of, identify, known_by, normalise, widen
from coupsur.games.families.hands.kernels.layout import (
    DEPTH,
    FOLLOWED,
    MODE,
    RECORDED,
    SEATS,
    named,
    unnamed,
)

EVERYBODY = -1  # as a set of seats


@step
def may_give(data: Array, position: Array, place: int, witnesses: int) -> int:
    """The cards that may leave a place. If no followed seat sees the move, this is only the bit UNKNOWN."""
    if position[MODE] == RECORDED and not position[FOLLOWED] & witnesses:
        return 1 << UNKNOWN
    cards = position[named(place)]
    if position[unnamed(place)]:
        cards |= candidates(data, position, lowest(position[FOLLOWED]), place)
    return cards


@step
def _lose_sight(data: Array, position: Array, view: int, source: int, target: int) -> None:
    """Update a view when an unseen card moves.

    Any card that the seat knew in `source` may be the one that left.
    """
    lost, bound = position[named(source)] & position[known_by(data, view)], bound_of(data, view, source)
    position[known_by(data, view)] ^= lost
    for level in range(data[DEPTH]):
        position[bound + level] &= ~lost
    widen(data, position, bound_of(data, view, target), position[bound])


@routine
def _remember(data: Array, position: Array, source: int, target: int, card: int, witnesses: int) -> None:
    for view in range(data[SEATS]):
        if not position[FOLLOWED] >> view & 1:
            continue
        if not witnesses >> view & 1:
            for place in range(2 + 2 * data[SEATS]):
                normalise(data, position, view, place)
            _lose_sight(data, position, view, source, target)
        elif not position[known_by(data, view)] >> card & 1:
            identify(data, position, bound_of(data, view, source), card)
            position[known_by(data, view)] |= 1 << card


@step
def pass_card(data: Array, position: Array, source: int, target: int, card: int, witnesses: int) -> None:
    """Move a card that `may_give` allows. `witnesses` has a bit for each seat that sees which card it is."""
    if position[MODE] == RECORDED:
        _remember(data, position, source, target, card, witnesses)
    if card == UNKNOWN:
        position[unnamed(source)] += popcount(position[named(source)]) - 1
        position[named(source)] = 0
        position[unnamed(target)] += 1
        return
    if position[named(source)] >> card & 1:
        position[named(source)] ^= 1 << card
    else:
        position[unnamed(source)] -= 1
    position[named(target)] |= 1 << card


@routine
def _remember_all(data: Array, position: Array, source: int, target: int) -> None:
    for view in range(data[SEATS]):
        if position[FOLLOWED] >> view & 1:
            normalise(data, position, view, source)
            normalise(data, position, view, target)
            known, bound = position[known_by(data, view)], bound_of(data, view, source)
            unknown = popcount(position[named(source)] & ~known) + position[unnamed(source)]
            for newer in range(unknown - 1, -1, -1):
                excluded = position[bound + min(newer, data[DEPTH] - 1)]
                widen(data, position, bound_of(data, view, target), excluded)


@step
def pass_all(data: Array, position: Array, source: int, target: int) -> None:
    """Move every card of a place, face down."""
    if position[MODE] == RECORDED:
        _remember_all(data, position, source, target)
    position[named(target)] |= position[named(source)]
    position[unnamed(target)] += position[unnamed(source)]
    position[named(source)] = position[unnamed(source)] = 0
