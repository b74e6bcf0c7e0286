"""Races of several horses each, round a ring and up a private stair.

A seat's words are a mask of its horses in play, and the number in its stable; the rest are home. The last word
of a position is the throw that waits for a choice. Each seat counts from its own start:

    bit 0 ... bit length - 1    bit length ... bit length + 5    bit 62
    the ring                    steps 1 to 6                     the stable, as a choice

A choice is the bit of the horse that moves.
"""

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.dice import CHOOSE, NEXT, OWN, SEAT, THROW, WON
from coupsur.games.families.dice.seats import MOST_RACERS, PLAYERS, unsigned

STEPS, STABLE, SIX = 6, 62, 6
LENGTH, TOP_NEEDS_SIX, ANY_SIX_REPLAYS, STARTS = 1, 2, 3, 4  # in `data`; a start for each seat

POLICIES = {
    "careful": "weigh what a move gains and captures against the risk of being captured",
    "capture": "capture if possible, else bring a horse out, else move the leader",
    "leader": "move the horse that is furthest on",
    "spread": "bring a horse out, else move the hindmost",
}
_CAREFUL, _CAPTURE, _LEADER, _SPREAD = range(4)
_SIX_THROWS = 21  # what waiting for one face of the die costs, in squares


@step
def movable(data: Array, position: Array, die: int) -> int:
    length, seat = data[LENGTH], position[SEAT]
    mine, in_stable = position[unsigned(OWN + seat)], position[unsigned(OWN + data[PLAYERS] + seat)]
    on_ring = mine & ~(mine >> die) & ((1 << (length - die)) - 1)
    climbing = mine & ~(mine >> 1) & (1 << (length + die - 2))
    leaving = mine & (1 << (length + STEPS - 1)) | ((in_stable > 0) & ~mine & 1) << STABLE
    return on_ring | climbing | leaving * (die == SIX)


@step
def target(data: Array, horse: int, die: int) -> int:
    return 0 if horse == STABLE else horse + (1 if horse >= data[LENGTH] - 1 else die)


@step
def seen_by(data: Array, seat: int, rival: int, square: int) -> int:
    """A square of the ring, as the rival counts it."""
    theirs = square + data[unsigned(STARTS + seat)] - data[STARTS + rival]
    theirs += data[LENGTH] if theirs < 0 else -data[LENGTH] if theirs >= data[LENGTH] else 0
    return theirs & 63  # meaningless off the ring, but it must still be a valid shift


@step
def ride(data: Array, position: Array, horse: int, die: int) -> int:
    seat, square = position[SEAT], target(data, horse, die)
    for rival in range(MOST_RACERS):
        if rival < data[PLAYERS]:
            theirs = seen_by(data, seat, rival, square)
            if position[OWN + rival] >> theirs & (square < data[LENGTH]):  # never one of the mover's own
                position[OWN + rival] ^= 1 << theirs
                position[OWN + data[PLAYERS] + rival] += 1
    mine, stable = unsigned(OWN + seat), unsigned(OWN + data[PLAYERS] + seat)
    is_home = square >= data[LENGTH] + STEPS - 1 + data[TOP_NEEDS_SIX]
    position[stable] -= horse == STABLE
    position[mine] = position[mine] & ~(1 << horse) | (1 - is_home) << square
    if position[mine] | position[stable] == 0:
        return WON
    return THROW if die == SIX else NEXT


@kernel
def after_throw(data: Array, position: Array, throw: int) -> int:
    """Play a throw. If only one horse can move, it moves at once."""
    die = throw + 1
    horses = movable(data, position, die)
    if horses & (horses - 1):
        position[-1] = die
        return CHOOSE
    if horses:
        return ride(data, position, lowest(horses), die)
    return THROW if die == SIX and data[ANY_SIX_REPLAYS] else NEXT


@kernel
def allowed(data: Array, position: Array) -> int:
    return movable(data, position, position[-1])


@kernel
def after_choice(data: Array, position: Array, horse: int) -> int:
    die, position[-1] = position[-1], 0
    return ride(data, position, horse, die)


@step
def rivals(data: Array, position: Array) -> tuple[int, int]:
    """Masks of the ring, as the mover counts it: where rivals stand, and where their next throw could land."""
    length, standing, reached = data[LENGTH], 0, 0
    ring = (1 << length) - 1
    for rival in range(MOST_RACERS):
        if rival < data[PLAYERS] and rival != position[SEAT]:
            horses, turn = position[OWN + rival] & ring, seen_by(data, position[SEAT], rival, 0)
            pairs = horses << 1 | horses << 2
            ahead = (pairs | pairs << 2 | pairs << 4) & ring | (position[OWN + data[PLAYERS] + rival] > 0)
            standing |= (horses >> turn | horses << (length - turn)) & ring
            reached |= (ahead >> turn | ahead << (length - turn)) & ring
    return standing, reached


@step
def merit(data: Array, position: Array, horse: int, policy: int, standing: int, reached: int) -> int:
    square = target(data, horse, position[-1])
    if policy == _LEADER:
        return square
    if policy == _SPREAD:
        return -square
    captures = standing >> square & 1
    if policy == _CAPTURE:
        return square + STABLE * (4 * captures + 2 * (horse == STABLE))
    is_rare = (horse == STABLE) | (square >= data[LENGTH] - 1)  # only this face of the die allows the move
    gain = SIX * _SIX_THROWS * (is_rare + 2 * captures)  # in sixths of a square, since a threat is one in six
    gain += (reached >> horse & 1) * (horse + _SIX_THROWS) - (reached >> square & 1) * (square + _SIX_THROWS)
    return square + STABLE * gain


@kernel
def pick(data: Array, position: Array, policy: int) -> int:
    standing, reached = rivals(data, position) if policy <= _CAPTURE else (0, 0)
    horses, best = movable(data, position, position[-1]), -(1 << 62)
    while horses:
        horse, horses = lowest(horses), horses & (horses - 1)
        best = max(best, merit(data, position, horse, policy, standing, reached) << 6 | horse)
    return best & 63
