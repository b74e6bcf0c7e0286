"""Deal the unnamed cards at random, in a way that agrees with all that the position records.

Each unnamed card is a *slot*, which allows some cards. A shuffle fills the slots. Augmenting paths, as in
bipartite matching, then repair the slots that got a card they do not allow, and random swaps make the result
more uniform. The swaps also break up any set, such as a pair, that a hand would have had to declare.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest, popcount, times
from coupsur.games.compiling.jit import Array, routine, scalar_kernel, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, UNKNOWN
from coupsur.games.equipment.luck import below, shuffle
from coupsur.games.families.hands.kernels.handling import unnamed_cards
from coupsur.games.families.hands.kernels.knowledge import SHARED, bound_of, identify, known_by
from coupsur.games.families.hands.kernels.layout import (
    DEPTH,
    FINISHED,
    FOLLOWED,
    IS_PRIVATE,
    KNOWN,
    PLAYED,
    SEATS,
    SET_IS_SUIT,
    SET_SIZE,
    STAGE,
    STOCK,
    STOCK_AT,
    STOCK_SIZE,
    TABLE,
    UNSURE,
    copy_words,
    hand,
    named,
    rank_of,
    suit_of,
    tally,
    unnamed,
)

IMPOSSIBLE = -1
_SWAPS = 6  # swaps for each constrained slot
_MOST_SWAPS = 60_000  # the limit when breaking up sets; a feasible case takes a few hundred
_UPHILL = 24  # while sets remain, 1 swap in this many may add one, to get the walk unstuck
_STREAM = 1 << 20  # random numbers for the swaps of one seed
_NONE, _FAMILY = -1, 4


class Slots(NamedTuple):
    """Working space. Slots are in dealing order, so without constraints a seed gives its usual deal."""

    allowed: Array
    places: Array
    cards: Array  # in each slot
    shuffled: Array  # the same cards in another random order, to choose among them without bias
    bounded: Array  # the constrained slots, ended by _NONE
    holders: Array  # the slot of each card
    wanted_by: Array  # in the search for an augmenting path, the slot from which each card was reached
    queue: Array
    held: Array  # the cards of each place
    spare: Array  # a position


def new_slots(width: int) -> Slots:
    return Slots._make([*np.zeros((9, CARDS_IN_A_PACK + 1), np.int64), np.zeros(width, np.int64)])


@step
def _limits_sets(data: Array, position: Array, place: int) -> bool:
    is_hand = place > STOCK and place == hand((place - 2) >> 1)
    is_settled = is_hand and not position[UNSURE] >> ((place - 2) >> 1) & 1
    return data[SET_SIZE] != 0 and is_settled and position[STAGE] != FINISHED


@step
def _add_slots(data: Array, position: Array, slots: Slots, place: int, view: int, count: int) -> int:
    """Add a place's slots, the newest first. Return the number of all slots so far, or IMPOSSIBLE."""
    pool, bound, depth, first = unnamed_cards(data, position), bound_of(data, view, place), data[DEPTH], count
    secret = position[named(place)] & ~position[known_by(data, view)] if depth else 0
    while secret:
        identify(data, slots.spare, bound, lowest(secret))
        secret &= secret - 1
    size = position[unnamed(place)]
    if place == STOCK:
        for at in range(position[STOCK_SIZE]):
            size -= position[data[STOCK_AT] + at] != UNKNOWN
    for newer in range(size):
        slots.allowed[count] = pool & ~slots.spare[bound + min(newer, depth - 1)] if depth else pool
        slots.places[count], count = place, count + 1
    owed, taken = slots.spare[bound + depth], 0
    while owed:
        rank, slot = rank_of(lowest(owed)), count - 1
        while slot >= first and (taken >> slot & 1 or not slots.allowed[slot] & rank):
            slot -= 1
        if slot < first:
            return IMPOSSIBLE
        slots.allowed[slot] &= rank
        owed, taken = owed & ~rank, taken | 1 << slot
    return count


@routine
def list_slots(data: Array, position: Array, slots: Slots) -> int:
    """Build the slots of all the unnamed cards. Return their number, or IMPOSSIBLE."""
    seats, count, bounded = data[SEATS], 0, 0
    view = min(lowest(position[FOLLOWED]), seats - 1) if data[IS_PRIVATE] else SHARED
    copy_words(position, slots.spare, len(position))
    for turn in range(2 * seats + 2):
        place = hand((position[PLAYED] + turn) % seats) + (turn >= seats)  # the hands, and then the piles
        place = place if turn < 2 * seats else TABLE if turn == 2 * seats else STOCK
        count = _add_slots(data, position, slots, place, view, count)
        if count == IMPOSSIBLE:
            return IMPOSSIBLE
    pool = unnamed_cards(data, position)
    for slot in range(count):
        if slots.allowed[slot] != pool or _limits_sets(data, position, slots.places[slot]):
            slots.bounded[bounded], bounded = slot, bounded + 1
    slots.bounded[bounded], slots.allowed[count] = _NONE, pool
    return count


@step
def _first_shuffled(slots: Slots, cards: int) -> int:
    at = 0
    while not cards >> slots.shuffled[at] & 1:
        at += 1
    return slots.shuffled[at]


@step
def _augment(slots: Slots, start: int, free: int) -> int:
    """Fill an empty slot, moving other cards along if need be. Return the free card that this used, or _NONE."""
    slots.queue[0], head, tail, reached = start, 0, 1, 0
    while head < tail:
        slot, head = slots.queue[head], head + 1
        if slots.allowed[slot] & free:
            used = card = _first_shuffled(slots, slots.allowed[slot] & free)
            while True:
                card, slots.cards[slot] = slots.cards[slot], card
                slots.holders[slots.cards[slot]] = slot
                if slot == start:
                    return used
                slot = slots.wanted_by[card]
        fresh, reached = slots.allowed[slot] & ~reached, reached | slots.allowed[slot]
        at = 0
        while fresh:
            card, at = slots.shuffled[at], at + 1
            if fresh >> card & 1:
                slots.wanted_by[card], slots.queue[tail] = slot, slots.holders[card]
                fresh, tail = fresh ^ 1 << card, tail + 1
    return _NONE


@step
def _match(slots: Slots, count: int, seed: int) -> bool:
    free, empty = 0, 0
    for slot in range(count):
        slots.holders[slots.cards[slot]], slots.shuffled[slot] = slot, slots.cards[slot]
        if not slots.allowed[slot] >> slots.cards[slot] & 1:
            free, empty = free | 1 << slots.cards[slot], empty | 1 << slot
    if empty:
        shuffle(slots.shuffled, count, seed)
    while empty:
        used = _augment(slots, lowest(empty), free)
        if used == _NONE:
            return False
        free, empty = free ^ 1 << used, empty & (empty - 1)
    return True


@step
def _is_in_set(data: Array, cards: int, card: int) -> bool:
    return popcount(cards & (suit_of(card) if data[SET_IS_SUIT] else rank_of(card))) >= data[SET_SIZE]


@step
def _replace(data: Array, slots: Slots, limited: int, slot: int, card: int) -> int:
    """Put a card in a slot.

    Return the change in the surplus: the cards by which hands exceed the set limit.
    """
    place, old = slots.places[slot], slots.cards[slot]
    slots.cards[slot] = card
    if not limited >> place & 1:
        return 0
    before = _is_in_set(data, slots.held[place], old)
    slots.held[place] ^= 1 << old | 1 << card
    return int(_is_in_set(data, slots.held[place], card)) - int(before)


@step
def _surplus(data: Array, position: Array, slots: Slots, count: int, limited: int) -> int:
    surplus = 0
    for place in range(hand(data[SEATS])):
        slots.held[place] = position[named(place)]
    for seat in range(
        data[SEATS] if data[SET_SIZE] == _FAMILY and not data[SET_IS_SUIT] else 0
    ):  # see the tallies of `asking.py`
        slots.held[hand(seat)] |= position[tally(seat)] & position[KNOWN]
    for slot in range(count):
        if limited >> slots.places[slot] & 1:
            slots.held[slots.places[slot]] |= 1 << slots.cards[slot]
            surplus += _is_in_set(data, slots.held[slots.places[slot]], slots.cards[slot])
    return surplus


@step
def _walk(data: Array, position: Array, slots: Slots, count: int, counter: int) -> bool:
    """A random walk that swaps the cards of two slots, or rotates three. Return whether no hand keeps a set.

    Every exchange is as likely as its reverse.
    """
    limited, bounded = 0, 0
    for place in range(hand(data[SEATS])):
        limited |= int(_limits_sets(data, position, place)) << place
    while slots.bounded[bounded] != _NONE:
        bounded += 1
    surplus, left = _surplus(data, position, slots, count, limited), _SWAPS * bounded
    for swap in range(_MOST_SWAPS):
        if not left:
            return True
        left -= surplus == 0
        luck = below(counter + swap, 1 << 22)
        one, two = slots.bounded[swap % bounded], (luck & 0x3FF) * count >> 10
        three = (luck >> 10 & 0x3FF) * count >> 10 if luck >> 21 else two
        first, second, third = slots.cards[one], slots.cards[two], slots.cards[three]
        if not slots.allowed[one] >> third & slots.allowed[two] >> first & 1:
            continue
        if three != two and not slots.allowed[three] >> second & 1:
            continue
        if one in (two, three):
            continue
        # A card that moves within one hand would briefly be there twice, so such rotations are skipped. Two
        # swaps have the same effect.
        is_within = slots.places[one] == slots.places[two]
        if three == two and is_within:
            slots.cards[one], slots.cards[two] = second, first
            continue
        if is_within or (three != two and slots.places[three] in (slots.places[one], slots.places[two])):
            continue
        change = _replace(data, slots, limited, one, third) + _replace(data, slots, limited, two, first)
        change += _replace(data, slots, limited, three, second) if three != two else 0
        if change <= 0 or (surplus and below(~counter - swap, _UPHILL) == 0):
            surplus += change
            continue
        _replace(data, slots, limited, one, first)
        _replace(data, slots, limited, two, second)
        if three != two:
            _replace(data, slots, limited, three, third)
    return surplus == 0


@routine
def deal(data: Array, position: Array, slots: Slots, count: int, seed: int, world: Array) -> bool:
    """After `list_slots`, write in `world` the position with every card named. False if no deal agrees with it."""
    pool = slots.allowed[count]
    for slot in range(count):
        slots.cards[slot], pool = lowest(pool), pool & (pool - 1)
    shuffle(slots.cards, count, seed)
    is_bounded = slots.bounded[0] != _NONE
    counter = times(~seed, _STREAM) >> 1
    if is_bounded and not (_match(slots, count, ~seed) and _walk(data, position, slots, count, counter)):
        return False
    copy_words(position, world, len(position))
    top = data[STOCK_AT] + position[STOCK_SIZE] - 1
    for slot in range(count):
        place = slots.places[slot]
        if place != STOCK:
            world[named(place)] |= 1 << slots.cards[slot]
            world[unnamed(place)] = 0
            continue
        while world[top] != UNKNOWN:
            top -= 1
        world[top] = slots.cards[slot]
    world[FOLLOWED] = (1 << data[SEATS]) - 1
    return True


@scalar_kernel
def deal_all(data: Array, position: Array, slots: Slots, seeds: Array, out: Array) -> bool:
    """Write a deal in `out` for each seed. Return False if no deal agrees with the position."""
    count = list_slots(data, position, slots)
    for row in range(len(seeds)):
        if count == IMPOSSIBLE or not deal(data, position, slots, count, seeds[row], out[row]):
            return False
    return True
