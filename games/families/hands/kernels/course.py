"""The flow of play in all games with hands: naming cards, ending a hand, and the contract's kernels."""

from functools import cache
from types import ModuleType
from typing import Any

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.dispatchers import specialised
from coupsur.games.compiling.jit import Array, Kernel, routine, scalar_kernel, step
from coupsur.games.compiling.views import rows_at
from coupsur.games.contract.rules import DRAW, ONGOING, OVER, WIN
from coupsur.games.contract.traits import CHANCE
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.families.hands.kernels.handling import NOWHERE, candidates, place_to_name
from coupsur.games.families.hands.kernels.knowledge import (
    SHARED,
    bound_of,
    identify,
    known_by,
    normalise,
    view_at,
)
from coupsur.games.families.hands.kernels.layout import (
    ACTION,
    CONTRADICTED,
    FINISHED,
    FOLLOWED,
    GO_ON,
    GOAL,
    HAND_OVER,
    HAND_SIZE,
    HAS_POINTS,
    IS_PRIVATE,
    KNOWN,
    LONG_HANDS,
    LUCK,
    MATCH,
    MODE,
    MOST_OPTIONS,
    ON_TABLE,
    ONE_HAND,
    PACK,
    PLAYED,
    SEAT,
    SEATS,
    SET_SIZE,
    SO_MANY_HANDS,
    STAGE,
    STOCK,
    STOCK_AT,
    STOCK_SIZE,
    TABLE,
    TABLE_SIZE,
    TO_WINS,
    TURN,
    UNSURE,
    VIEWS_AT,
    copy_words,
    hand,
    least,
    most,
    named,
    offer,
    pile,
    tally,
    total,
    unnamed,
)

_options: Any = None  # `moves_of` puts a family's kernels in place of these three
_play: Any = None
_appraise: Any = None


@step
def margin_of(data: Array, position: Array, seat: int) -> int:
    """A seat's LEAST, minus the highest LEAST of the other seats."""
    rival = -(1 << 30)
    for other in range(data[SEATS]):
        if other != seat:
            rival = max(rival, position[least(other)])
    return position[least(seat)] - rival


@scalar_kernel
def deal_unnamed(data: Array, position: Array) -> None:
    """Clear the table for a new hand, and deal every card as unknown."""
    seats, followed, mode, played = data[SEATS], position[FOLLOWED], position[MODE], position[PLAYED]
    for word in range(len(position)):
        if (word - total(0)) % (total(1) - total(0)) or not total(0) <= word < total(seats):
            position[word] = 0
    position[FOLLOWED], position[MODE], position[PLAYED], position[SEAT] = (
        followed,
        mode,
        played,
        played % seats,
    )
    position[UNSURE] = (1 << seats) - 1 if data[SET_SIZE] else 0
    for later in range(seats):
        position[unnamed(hand((played + later) % seats))] = data[HAND_SIZE] + (later < data[LONG_HANDS])
    position[unnamed(TABLE)] = data[TABLE_SIZE]
    position[STOCK_SIZE] = (
        popcount(data[PACK]) - seats * data[HAND_SIZE] - data[LONG_HANDS] - data[TABLE_SIZE]
    )
    for depth in range(position[STOCK_SIZE]):
        position[data[STOCK_AT] + depth] = UNKNOWN


@routine
def end_hand(data: Array, position: Array) -> None:
    """After `appraise`: add up the scores, and either finish the game or deal again."""
    highest, leader = 0, NOWHERE
    for seat in range(data[SEATS]):
        leader = seat if margin_of(data, position, seat) > 0 else leader
    for seat in range(data[SEATS]):
        gain = int(seat == leader) if data[MATCH] == TO_WINS else position[least(seat)]
        position[least(seat)] = position[total(seat)] + gain
        highest = max(highest, position[least(seat)])
    reached = position[PLAYED] + 1 if data[MATCH] == SO_MANY_HANDS else highest
    if data[MATCH] == ONE_HAND or reached >= data[GOAL]:
        position[STAGE] = FINISHED
        if not data[HAS_POINTS] and leader != NOWHERE:
            position[SEAT] = leader
        return
    for seat in range(data[SEATS]):
        position[total(seat)] = position[least(seat)]
    position[PLAYED] += 1
    deal_unnamed(data, position)


@scalar_kernel
def tidy(data: Array, position: Array) -> None:
    """Set TURN, and clear the kernels' scratch words, so that equal positions have equal words."""
    is_finished = position[STAGE] == FINISHED
    is_chance = position[STAGE] == LUCK or place_to_name(data, position) != NOWHERE
    position[TURN] = CHANCE if is_chance and not is_finished else position[SEAT]
    for word in range(data[STOCK_AT] + position[STOCK_SIZE], data[VIEWS_AT]):
        position[word] = 0
    for seat in range(data[SEATS]):
        position[least(seat)], position[most(seat)] = position[least(seat)] if is_finished else 0, 0
        if not data[IS_PRIVATE]:
            position[KNOWN] |= position[ON_TABLE] | position[named(pile(seat))]
        elif position[FOLLOWED] >> seat & 1:
            position[known_by(data, seat)] |= position[named(hand(seat))] | position[named(pile(seat))]
    for seat in range(data[SEATS]):
        if not data[IS_PRIVATE]:
            normalise(data, position, SHARED, hand(seat))
        elif position[FOLLOWED] >> seat & 1:
            for place in range(hand(data[SEATS])):
                normalise(data, position, seat, place)


@step
def _viewer(data: Array, position: Array) -> int:
    return min(lowest(position[FOLLOWED]), data[SEATS] - 1) if data[IS_PRIVATE] else SHARED


@routine
def namings(data: Array, position: Array, place: int, out: Array) -> int:
    cards, count = candidates(data, position, _viewer(data, position), place), 0
    while cards:
        count, cards = offer(out, count, lowest(cards), 0), cards & (cards - 1)
    return count


@routine
def name_card(data: Array, position: Array, place: int, card: int) -> None:
    position[named(place)] |= 1 << card
    position[unnamed(place)] -= 1
    if data[IS_PRIVATE] and popcount(position[FOLLOWED]) == 1:
        identify(data, position, bound_of(data, _viewer(data, position), place), card)
        position[known_by(data, _viewer(data, position))] |= 1 << card


@scalar_kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    """List the moves.

    Each one's action is stored after the rows of `out`, where `listed_actions` reads it.
    """
    listed, place, kept = (
        rows_at(out[data[MOST_OPTIONS]], 0, data[MOST_OPTIONS], 2),
        place_to_name(data, position),
        0,
    )
    count = _options(data, position, listed) if place == NOWHERE else namings(data, position, place, listed)
    for row in range(count):
        child, action = out[kept], listed[row, ACTION]
        copy_words(position, child, len(position))
        if place != NOWHERE:
            name_card(data, child, place, action)
        _play(data, child, action if place == NOWHERE else GO_ON)
        if child[MODE] == CONTRADICTED:
            continue
        if child[STAGE] == HAND_OVER:
            _appraise(data, child)
            end_hand(data, child)
        tidy(data, child)
        listed[kept, ACTION], kept = action, kept + 1
    return kept


@cache
def moves_of(family: ModuleType) -> Kernel:
    """The contract's `moves`, from a module with the three kernels of a family."""
    return specialised(
        _moves, family.play, _options=family.options, _play=family.play, _appraise=family.appraise
    )


def listed_actions(data: Array, out: Array, count: int) -> list[int]:
    return out[data[MOST_OPTIONS] :].reshape(-1)[ACTION : 2 * count : 2].tolist()


@scalar_kernel
def winners(data: Array, position: Array) -> int:
    seats = 0
    for seat in range(data[SEATS]):
        seats |= int(margin_of(data, position, seat) >= 0) << seat
    return seats


@scalar_kernel
def outcome(data: Array, position: Array) -> int:
    if position[STAGE] != FINISHED:
        return ONGOING
    if data[HAS_POINTS]:
        return OVER
    return WIN if margin_of(data, position, position[SEAT]) > 0 else DRAW


@scalar_kernel
def points(data: Array, position: Array, seat: int) -> int:
    return position[least(seat)]


@scalar_kernel
def observe(data: Array, position: Array, seat: int) -> None:
    """Hide what this seat cannot see.

    If the position does not track its knowledge, give an onlooker's view.
    """
    position[FOLLOWED] &= 1 << seat
    seen = position[known_by(data, seat)] | position[named(hand(seat))] * (position[FOLLOWED] >> seat)
    if data[IS_PRIVATE]:
        for other in range(data[SEATS]):
            position[tally(other)] *= other == seat
        for word in range(data[VIEWS_AT], len(position)):
            if not view_at(data, seat) <= word < view_at(data, seat + 1):
                position[word] = 0
    for place in range(hand(data[SEATS])):
        if place != STOCK:
            position[unnamed(place)] += popcount(position[named(place)] & ~seen)
            position[named(place)] &= seen
    for word in range(data[STOCK_AT], data[STOCK_AT] + position[STOCK_SIZE]):
        position[word] = UNKNOWN
