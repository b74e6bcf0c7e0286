"""The moves of a hunt."""

from math import comb

from coupsur.games.compiling.bits import deposit, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import LOSS, ONGOING, WIN
from coupsur.games.families.grid.rules import OWN
from coupsur.games.families.hunt.chase import CAPTURED, HUNTERS, PREY, SIDE, Chase

_MOST_CHAINS = 1 << 14

# The family's own words of `data`: these, then a row for each cell.
_BOARD, _DROPS, _CAPTURES, _SURVIVORS, _CHAINS, _MOST_MOVES = range(6)
_FOLD, _REFUGE, _POSTS, _HUNTERS, _PASSES, _ROWS = range(6, 12)
_PREY_STEPS, _HUNTER_STEPS, _JUMPS = range(3)  # a jump is the mask of the cell jumped, then of the landing
_AMBUSHES = _JUMPS + 2 * 8  # each is the mask of the origin, then of the landing
_ROW = _AMBUSHES + 2 * 8


def most_moves(chase: Chase) -> int:
    return max(
        8 * len(chase.jumps) + _MOST_CHAINS * chase.chains, comb(chase.posts.bit_count(), chase.hunters)
    )


def own_words(chase: Chase) -> list[int]:
    board = (1 << len(chase.jumps)) - 1
    own = [board, chase.drops, chase.captures, chase.survivors, chase.chains, most_moves(chase)]
    own += [chase.fold, chase.refuge, chase.posts, chase.hunters, chase.passes]
    for cell, jumps in enumerate(chase.jumps):
        own += [chase.prey_steps[cell], chase.hunter_steps[cell]]
        for pairs in (jumps, chase.ambushes[cell] if chase.ambushes else []):
            own += [1 << c for pair in pairs for c in pair] + [0, 0] * (8 - len(pairs))
    return own


@step
def _put(out: Array, count: int, prey: int, hunters: int, side: int, captured: int) -> int:
    out[count, PREY], out[count, HUNTERS], out[count, SIDE], out[count, CAPTURED] = (
        prey,
        hunters,
        side,
        captured,
    )
    return count + 1


@step
def _jump(
    own: Array, cell: int, prey: int, others: int, captured: int, out: Array, first: int, count: int
) -> int:
    """Add the jumps of the hunter on `cell`. Chains that take the same prey and end alike are one move."""
    row = own[_ROWS + cell * _ROW :]
    for jump in range(_JUMPS, _AMBUSHES, 2):
        over, landing = row[jump], row[jump + 1]
        if not prey & over or (prey | others) & landing:
            continue
        twin = first
        while twin < count and (out[twin, PREY] != prey ^ over or out[twin, HUNTERS] != others | landing):
            twin += 1
        if twin == count:
            if count == own[_MOST_MOVES]:
                raise LimitError("a position has more chains of captures than the 16,384 that can be listed")
            count = _put(out, count, prey ^ over, others | landing, PREY, captured + (own[_DROPS] > 0))
    return count


@step
def _take_posts(own: Array, prey: int, out: Array) -> int:
    """List every way to put the hunters on free posts, in the order of their masks."""
    free, chosen, count = own[_POSTS] & ~prey, (1 << own[_HUNTERS]) - 1, 0
    while not chosen >> popcount(free):
        count = _put(out, count, prey, deposit(chosen, free), PREY, 0)
        carried = chosen + (chosen & -chosen)
        chosen = carried | (chosen ^ carried) >> 2 >> lowest(chosen)
    return count


@step
def _ambush(own: Array, prey: int, hunter: int, out: Array, count: int) -> int:
    row = own[_ROWS + lowest(hunter) * _ROW :]
    for jump in range(_AMBUSHES, _ROW, 2):
        origin, landing = row[jump], row[jump + 1]
        if not origin:
            break
        if prey & (origin | landing) == origin:
            count = _put(out, count, prey ^ origin ^ landing, 0, HUNTERS, 0)
    return count


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    own, count = data[data[OWN] :], 0
    prey, hunters, side, captured = position[PREY], position[HUNTERS], position[SIDE], position[CAPTURED]
    if not hunters:
        return _take_posts(own, prey, out)
    if side == PREY:
        count = _ambush(own, prey, hunters, out, count)
    empty = own[_BOARD] & ~(prey | hunters)
    is_drop = side == PREY and popcount(prey) + captured < own[_DROPS]
    movers = 1 if is_drop else position[side]
    while movers:
        mover = 0 if is_drop else movers & -movers
        targets = empty if is_drop else empty & own[_ROWS + lowest(mover) * _ROW + _PREY_STEPS + side]
        while targets:
            count = _put(out, count, prey, hunters, 1 - side, captured)
            out[count - 1, side] ^= mover | targets & -targets
            targets &= targets - 1
        movers &= movers - 1
    movers = hunters if side == HUNTERS else 0
    while movers:
        others, first = hunters ^ (movers & -movers), count
        count = _jump(own, lowest(movers), prey, others, captured, out, first, count)
        landed = first
        while own[_CHAINS] and landed < count:
            cell = lowest(out[landed, HUNTERS] ^ others)
            count = _jump(own, cell, out[landed, PREY], others, out[landed, CAPTURED], out, first, count)
            landed += 1
        movers &= movers - 1
    if not count and side == HUNTERS and hunters & own[_PASSES]:
        count = _put(out, count, prey, hunters, PREY, captured)
    return count


@kernel
def outcome(data: Array, position: Array) -> int:
    own, prey, hunters = data[data[OWN] :], position[PREY], position[HUNTERS]
    are_eaten = position[CAPTURED] >= own[_CAPTURES] if own[_DROPS] else popcount(prey) <= own[_SURVIVORS]
    if are_eaten or hunters & own[_REFUGE]:
        return WIN if position[SIDE] == HUNTERS else LOSS
    if (own[_FOLD] and not own[_FOLD] & ~prey) or not hunters | own[_POSTS]:
        return WIN if position[SIDE] == PREY else LOSS
    return ONGOING


@kernel
def evaluate(data: Array, position: Array) -> int:
    """Weigh captured prey heavily, prey in the fold less, and the hunters' mobility a little."""
    own, hunters = data[data[OWN] :], position[HUNTERS]
    lead = 16 * (position[CAPTURED] if own[_DROPS] else -popcount(position[PREY]))
    lead -= 3 * popcount(position[PREY] & own[_FOLD])
    while hunters:
        lead += popcount(own[_ROWS + lowest(hunters) * _ROW + _HUNTER_STEPS] & ~position[PREY])
        hunters &= hunters - 1
    return lead if position[SIDE] == HUNTERS else -lead
