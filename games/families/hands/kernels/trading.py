"""A game of public hands, in which each player in turn swaps a card with a partner, and both score for the
matches.

A call packs the card offered in its low bits, and the partner's seat above them. The card waits on the table
for the partner's reply. A move of chance packs the card that a holder of four of a kind gives, and above it
the card that it gets. A seat's `tally` is its points.
"""

from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, scalar_kernel, step
from coupsur.games.families.hands.kernels.handling import is_waiting
from coupsur.games.families.hands.kernels.layout import (
    CARD_BITS,
    CARD_OF,
    CHOOSING,
    GO_ON,
    HAND_OVER,
    HAND_SIZE,
    KNOWN,
    LUCK,
    ON_TABLE,
    ONE_SUIT,
    OWN_STAGE,
    REGISTERS,
    SEAT,
    SEATS,
    STAGE,
    hand,
    least,
    most,
    named,
    offer,
    rank_counts,
    rank_of,
    tally,
)

REPLYING = OWN_STAGE
CALLS = REGISTERS  # the number of calls completed, which is also the caller's seat
TO_SHED = REGISTERS + 1  # the cards that the holder of four of a kind has still to exchange
_MOST_A_CALL = 16  # points


@step
def _points(cards: int, card: int) -> int:
    """For a card that joins these: 2 for a pair, 4 for three of a kind, 8 for four."""
    alike = popcount(cards & rank_of(card))
    return 1 << alike if alike else 0


@step
def _swap_points(caller: int, offered: int, partner: int, returned: int) -> int:
    return _points(caller & ~(1 << offered), returned) + _points(partner & ~(1 << returned), offered)


@step
def _best_reply(caller: int, offered: int, partner: int) -> int:
    best, cards = 0, partner
    while cards:
        best, cards = max(best, _swap_points(caller, offered, partner, lowest(cards))), cards & (cards - 1)
    return best


@step
def _next_to_swap(data: Array, position: Array) -> int:
    return (position[SEAT] + 1 + data[HAND_SIZE] - popcount(position[TO_SHED])) % data[SEATS]


@scalar_kernel
def options(data: Array, position: Array, out: Array) -> int:
    """List the moves. The merit is the swap's points; ties go to the partner with the lower score."""
    seat, stage, count = position[SEAT], position[STAGE], 0
    mine = position[named(hand(seat))]
    cards = position[TO_SHED] if stage == LUCK else mine
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        if stage == REPLYING:
            caller = position[named(hand(position[CALLS]))]
            count = offer(out, count, card, _swap_points(caller, lowest(position[ON_TABLE]), mine, card))
        for other in range(data[SEATS] if stage == CHOOSING else 0):
            if other != seat:
                merit = 100 * _best_reply(mine, card, position[named(hand(other))]) - position[tally(other)]
                count = offer(out, count, card | other << CARD_BITS, merit)
        theirs = position[named(hand(_next_to_swap(data, position)))] if stage == LUCK else 0
        while theirs:
            count, theirs = offer(out, count, card | lowest(theirs) << CARD_BITS, 0), theirs & (theirs - 1)
    return count


@step
def _go_on(data: Array, position: Array) -> None:
    position[SEAT] = position[CALLS] % data[SEATS]
    if position[CALLS] == data[SEATS]:
        position[STAGE] = HAND_OVER
        return
    for seat in range(data[SEATS] - 1, -1, -1):
        cards = position[named(hand(seat))]
        if rank_counts(cards) & 4 * ONE_SUIT:
            position[STAGE], position[SEAT], position[TO_SHED] = LUCK, seat, cards


@scalar_kernel
def play(data: Array, position: Array, action: int) -> None:
    seat, stage, card = position[SEAT], position[STAGE], action & CARD_OF
    if action != GO_ON and stage == CHOOSING:
        position[named(hand(seat))] ^= 1 << card
        position[STAGE], position[SEAT], position[ON_TABLE] = REPLYING, action >> CARD_BITS, 1 << card
    elif action != GO_ON and stage == REPLYING:
        caller, offered = position[CALLS], lowest(position[ON_TABLE])
        points = _swap_points(position[named(hand(caller))], offered, position[named(hand(seat))], card)
        position[named(hand(caller))] |= 1 << card
        position[named(hand(seat))] ^= 1 << card | 1 << offered
        position[tally(caller)] += points
        position[tally(seat)] += points
        position[STAGE], position[CALLS], position[ON_TABLE] = CHOOSING, caller + 1, 0
    elif action != GO_ON:
        both = 1 << card | 1 << (action >> CARD_BITS)
        position[named(hand(_next_to_swap(data, position)))] ^= both
        position[named(hand(seat))] ^= both
        position[TO_SHED] ^= 1 << card
        position[STAGE] = LUCK if position[TO_SHED] else CHOOSING
    for seat in range(data[SEATS]):
        position[KNOWN] |= position[named(hand(seat))]
    if position[STAGE] == CHOOSING and not is_waiting(data, position):
        _go_on(data, position)


@scalar_kernel
def appraise(data: Array, position: Array) -> int:
    for seat in range(data[SEATS]):
        position[least(seat)] = position[tally(seat)]
        position[most(seat)] = position[tally(seat)] + _MOST_A_CALL * (data[SEATS] - position[CALLS])
    return 0
