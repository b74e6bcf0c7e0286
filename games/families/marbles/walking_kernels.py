"""Kernels of the games where a marble steps or jumps without taking, and wins or captures by where it lands."""

from coupsur.games.compiling.bits import highest, lowest, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN
from coupsur.games.families.grid.rules import OWN
from coupsur.games.families.marbles.bitboards import (
    BORDER,
    CORNERS,
    COUNTER_BITS,
    FULL,
    GOAL,
    GROUPS,
    IS_STRICT,
    LINE,
    NEIGHBOURS,
    PLAYERS,
    RAYS,
    RIM,
    RING,
    SANDWICH,
    SIDES,
    SURROUND,
    TARGET,
    TRIADS,
    all_marbles,
    around,
    landings,
    shift,
    side_of,
    team_marbles,
    write_pass,
)

_A_CAPTURE = 400  # in an evaluation
_FAR = 4  # holes: greater distances are not told apart


@step
def _exposed(own: Array) -> int:
    """Where a marble can be surrounded."""
    return own[FULL] & ~own[RIM] | own[CORNERS] if own[IS_STRICT] else own[FULL]


@step
def _surrounded(own: Array, cell: int, friends: int, enemies: int) -> int:
    """The enemies beside `cell` that have friends on every second neighbour, and holes between those."""
    taken, beside = 0, own[NEIGHBOURS + cell] & enemies & _exposed(own)
    while beside:
        enemy = lowest(beside)
        ring, triad = own[NEIGHBOURS + enemy], own[TRIADS + enemy]
        triad = triad if triad >> cell & 1 else ring ^ triad
        if ring & friends == triad and not ring & enemies and popcount(triad) > 1:
            taken |= 1 << enemy
        beside &= beside - 1
    return taken


@step
def _sandwiched(own: Array, cell: int, friends: int, enemies: int) -> int:
    """The enemies that are first along a line from `cell`, with a friend next."""
    taken = 0
    for way in range(6):
        met = own[RAYS + 6 * cell + way] & (friends | enemies)
        if met & friends and met & enemies:
            first = met & -met if way < 3 else 1 << highest(met)
            met ^= first
            second = met & -met if way < 3 else 1 << highest(met)
            taken |= first & enemies if second & friends else 0
    return taken


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    own = data[data[OWN] :]
    players, player = own[PLAYERS], position[own[PLAYERS]]
    side, marbles = side_of(own, player), all_marbles(own, position)
    friends = team_marbles(own, position, side)
    count, movers, enemies = 0, position[player], marbles ^ friends
    while movers:
        origin = movers & -movers
        movers ^= origin
        ends, fresh = 0, origin
        while fresh:
            fresh = landings(own, fresh, marbles) & ~ends
            ends |= fresh
        ends |= own[NEIGHBOURS + lowest(origin)] & ~marbles
        while ends:
            cell, child, taken = lowest(ends), out[count], 0
            ends &= ends - 1
            write_pass(own, position, child)
            child[player] ^= origin | 1 << cell
            if own[GOAL] == SURROUND:
                taken = _surrounded(own, cell, friends ^ origin | 1 << cell, enemies)
            elif own[GOAL] == SANDWICH:
                taken = _sandwiched(own, cell, friends ^ origin, enemies)
            if taken:
                for other in range(players):
                    child[other] &= ~taken
                if own[TARGET]:
                    child[players + 1] += popcount(taken) << COUNTER_BITS * side
            count += 1
    if count == 0 and players > 2:
        write_pass(own, position, out[0])
        return 1
    return count


@step
def _flooded(own: Array, sources: int, through: int) -> int:
    reached, before = sources, 0
    while reached != before:
        reached, before = reached | around(own, reached) & through, reached
    return reached


@step
def _encircles(own: Array, friends: int, enemies: int) -> bool:
    """Whether an enemy is cut off from the rim or, where the rim may close a ring, from every hole."""
    if enemies & ~_flooded(own, own[RIM] & ~friends, ~friends):
        return True
    return not own[IS_STRICT] and enemies & ~_flooded(own, own[FULL] ^ friends ^ enemies, enemies) != 0


@step
def _has_line(own: Array, mine: int) -> bool:
    found = 0
    for way in range(3):
        ends = mine
        for _ in range(own[TARGET] - 1):
            ends = shift(own, ends, way) & mine
        found |= ends
    return found != 0


@step
def _grouped(own: Array, mine: int) -> int:
    """The marbles in groups of three or more: those with two neighbours, and their neighbours."""
    once = twice = 0
    for way in range(6):
        beside = shift(own, mine, way) & mine
        once, twice = once | beside, twice | once & beside
    return twice | around(own, twice) & mine


@step
def _captures(own: Array, position: Array, side: int) -> int:
    return position[own[PLAYERS] + 1] >> COUNTER_BITS * side & (1 << COUNTER_BITS) - 1


@kernel
def winners(data: Array, position: Array) -> int:
    """The winner, as a bit. If several players meet the goal, the last to have moved wins."""
    own = data[data[OWN] :]
    goal, player = own[GOAL], position[own[PLAYERS]]
    for _ in range(own[PLAYERS]):
        player = (player or own[PLAYERS]) - 1
        mine, side = position[player], side_of(own, player)
        if goal == BORDER:
            has_won = mine & ~own[RIM] == 0
        elif goal == LINE:
            has_won = _has_line(own, mine)
        elif goal == GROUPS:
            has_won = _grouped(own, mine) == mine
        else:
            friends = team_marbles(own, position, side)
            enemies = all_marbles(own, position) ^ friends
            if goal == RING:
                has_won = _encircles(own, friends, enemies)
            else:
                has_won = not enemies or (own[TARGET] > 0 and _captures(own, position, side) >= own[TARGET])
        if has_won:
            return 1 << side
    return 0


@kernel
def outcome(data: Array, position: Array) -> int:
    own, winner = data[data[OWN] :], winners(data, position)
    return ONGOING if not winner else WIN if winner >> side_of(own, position[own[PLAYERS]]) & 1 else LOSS


@step
def _distance(own: Array, marbles: int, goal: int) -> int:
    """The steps from each marble to the nearest cell of `goal`, in all."""
    steps = 0
    for _ in range(_FAR):
        if not marbles & ~goal:
            break
        steps += popcount(marbles & ~goal)
        goal |= around(own, goal)
    return steps


@step
def _lines_begun(own: Array, mine: int, others: int) -> int:
    """Score each line that no other colour blocks and that lacks at most 3 marbles.

    Fewer missing scores more.
    """
    weight = 0
    for way in range(3):
        held, free = mine, own[FULL] & ~others
        lines, lacks_0, lacks_1, lacks_2, lacks_3 = free, mine, -1, -1, -1
        for _ in range(own[TARGET] - 1):
            held, free = shift(own, held, way), shift(own, free, way)
            lacks_3, lacks_2 = lacks_3 & held | lacks_2, lacks_2 & held | lacks_1
            lacks_1, lacks_0, lines = lacks_1 & held | lacks_0, lacks_0 & held, lines & free
        weight += (
            40 * popcount(lines & lacks_1) + 8 * popcount(lines & lacks_2) + 2 * popcount(lines & lacks_3)
        )
    return weight


@step
def _rings_begun(own: Array, friends: int, enemies: int) -> int:
    """Score rings in progress: chiefly the enemy nearest to being ringed, and the friends near it."""
    best, total, targets = 0, 0, enemies & ~own[RIM] if own[IS_STRICT] else enemies
    while targets:
        ring = own[NEIGHBOURS + lowest(targets)]
        closed = 6 - popcount(ring & ~friends)
        weight = 3 * closed * closed - 6 * popcount(ring & enemies)
        best, total = max(best, weight * 64 + lowest(targets)), total + closed
        targets &= targets - 1
    if not best:
        return total - 2 * _FAR * popcount(friends)
    ring = own[NEIGHBOURS + (best & 63)]
    return 2 * (best >> 6) + total - 2 * _distance(own, friends & ~ring, ring & ~friends)


@step
def _triads_begun(own: Array, friends: int, enemies: int) -> int:
    weight, targets = 0, enemies & _exposed(own)
    while targets:
        ring, triad = own[NEIGHBOURS + lowest(targets)], own[TRIADS + lowest(targets)]
        for posts in (triad, ring ^ triad):
            wrong = popcount(posts & ~friends) + popcount(ring & (enemies | friends & ~posts))
            weight += 24 >> 2 * wrong - 2 if 0 < wrong < 4 and popcount(posts) > 1 else 0
        targets &= targets - 1
    return weight - _distance(own, friends, enemies | around(own, enemies))


@step
def _promise(own: Array, position: Array, player: int) -> int:
    """How near a player is to the goal."""
    goal, mine, marbles, side = own[GOAL], position[player], all_marbles(own, position), side_of(own, player)
    if goal == BORDER:
        inside = mine & ~own[RIM]
        return -6 * popcount(inside) - 2 * _distance(own, inside, own[RIM] & ~marbles)
    if goal == LINE:
        return _lines_begun(own, mine, marbles ^ mine) - popcount(mine & own[RIM])
    if goal == GROUPS:
        grouped = _grouped(own, mine)
        loose = mine ^ grouped
        return 2 * popcount(loose & around(own, mine)) - 8 * popcount(loose) - _distance(own, loose, grouped)
    friends = team_marbles(own, position, side)
    if goal == RING:
        return _rings_begun(own, friends, marbles ^ friends)
    material = _A_CAPTURE * (_captures(own, position, side) if own[TARGET] else popcount(friends))
    if goal == SURROUND:
        return material + _triads_begun(own, friends, marbles ^ friends)
    return material + _A_CAPTURE // 8 * popcount(friends) + 4 * popcount(friends & own[RIM])


@kernel
def evaluate(data: Array, position: Array) -> int:
    """The mover's side's progress minus that of the others, with most weight on the best of them."""
    own = data[data[OWN] :]
    side, is_pooled = side_of(own, position[own[PLAYERS]]), own[GOAL] in (SURROUND, RING, SANDWICH)
    ours = theirs = -(1 << 30)
    balance = 0
    for player in range(own[SIDES] if is_pooled else own[PLAYERS]):
        promise = _promise(own, position, player)
        if side_of(own, player) == side:
            ours, balance = max(ours, promise), balance + (own[SIDES] - 1) * promise
        else:
            theirs, balance = max(theirs, promise), balance - promise
    return 3 * (ours - theirs) + balance
