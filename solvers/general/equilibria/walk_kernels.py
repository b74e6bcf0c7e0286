"""Walk the tree of a two-sided game depth first, in slices, so that Python can check the clock."""

from typing import NamedTuple

from coupsur.games.compiling.addresses import alter
from coupsur.games.compiling.bits import mix, plus, shift_right, times
from coupsur.games.compiling.jit import Array, kernel, routine, step
from coupsur.games.contract.traits import CHANCE
from coupsur.solvers.general.calls import copy
from coupsur.solvers.general.chance.listed_kernels import ListedKernels, list_moves, settle
from coupsur.solvers.general.equilibria.layout import BY_CHANCE, ENDLESS, LEAF, MOST_DEPTH, Nodes, Views

PAUSED, DONE, FULL, REPEATS, TOO_DEEP, OTHER_MOVES = range(6)  # why a kernel has returned

# The words of `Walk.tally`. SEQUENCES is the first of two, one for each seat.
DEPTH, NODES, VIEWS, INDEXED, ENTRIES, DEEPEST, SEQUENCES = range(7)
TALLY = SEQUENCES + 2

# The words of a level of `Line.levels`. Each seat has a SEQUENCE, and two words of HISTORY.
ROW, BELOW, DIGEST, NODE, EDGE, COUNT, TAKEN, SEQUENCE = range(8)
HISTORY = SEQUENCE + 2
LEVEL = HISTORY + 4

_SALT, _STIR = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D
_OVERHEAD = 8  # the fixed work at each node, counted in rows


class Line(NamedTuple):
    """The path from the root. A level's position is in its ROW, and its children are in the rows from BELOW on."""

    levels: Array
    chances: Array  # the product of the probabilities of the chance moves down to each level
    rows: Array
    times: Array  # how many equal rows of chance each row stands for
    slots: Array  # a hash table with which to find equal rows
    seen: Array  # an observation
    margins: Array
    most_moves: int
    repeats_draw: bool


class Entries(NamedTuple):
    """For each leaf that pays anything: both seats' sequences, and the first seat's payoff times its chance."""

    firsts: Array
    seconds: Array
    payoffs: Array


class Walk(NamedTuple):
    tally: Array
    keys: Array  # a 128-bit hash of each view's history
    slots: Array  # a hash table of views by their keys, in which -1 is free


@step
def _hash(position: Array) -> tuple[int, int]:
    """A two-word hash. Both words are sums, so the loop can be vectorised."""
    low = high = 0
    for word in range(len(position)):
        mixed = mix(plus(position[word], times(word + 1, _SALT)))
        low, high = plus(low, mixed), plus(high, times(mixed ^ shift_right(mixed, 27), _STIR))
    return low, high


@routine
def digest(position: Array) -> int:
    return _hash(position)[0]


@step
def _are_equal(one: Array, other: Array) -> bool:
    differences = 0
    for word in range(len(one)):
        differences |= one[word] ^ other[word]
    return differences == 0


@step
def _comes_again(levels: Array, rows: Array, depth: int) -> bool:
    position = rows[levels[depth, ROW]]
    levels[depth, DIGEST] = digest(position)
    for above in range(depth):
        if levels[above, DIGEST] == levels[depth, DIGEST] and _are_equal(rows[levels[above, ROW]], position):
            return True
    return False


@step
def _merge(rows: Array, repeats: Array, slots: Array, count: int) -> int:
    """Keep the first of equal rows, in order, and return how many are kept."""
    size, kept = 2, 0
    while size < 2 * count:
        size *= 2
    for slot in range(size):
        slots[slot] = -1
    for row in range(count):
        slot = digest(rows[row]) & (size - 1)
        while slots[slot] >= 0 and not _are_equal(rows[slots[slot]], rows[row]):
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            copy(rows[row], rows[kept])
            slots[slot], repeats[kept] = kept, 0
            kept += 1
        repeats[slots[slot]] += 1
    return kept


@routine
def _expand(game: ListedKernels, line: Line, depth: int) -> int:
    """List a level's children, merging equal rows of chance.

    Return how many rows the game wrote, or -1 if the position repeats one on its path.
    """
    level = line.levels[depth]
    position, children = line.rows[level[ROW]], line.rows[level[BELOW] : level[BELOW] + line.most_moves]
    level[COUNT] = level[TAKEN] = 0
    written = list_moves(game, position, children)
    if written and _comes_again(line.levels, line.rows, depth):
        return -1
    is_chance = position[game.turn_word] == CHANCE
    level[COUNT] = _merge(children, line.times[level[BELOW] :], line.slots, written) if is_chance else written
    return written


@step
def _remember(level: Array, seat: int, low: int, high: int) -> None:
    at = HISTORY + 2 * seat
    level[at], level[at + 1] = plus(mix(plus(level[at], low)), level[at + 1]), mix(level[at + 1] ^ high)


@step
def _slot_of(keys: Array, slots: Array, low: int, high: int) -> int:
    slot = low & (len(slots) - 1)
    while slots[slot] >= 0 and (keys[slots[slot], 0] != low or keys[slots[slot], 1] != high):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@step
def _view_of(game: ListedKernels, line: Line, walk: Walk, views: Views, level: Array, written: int) -> int:
    """Let both seats observe an inner node, and return its view, which may be a new one."""
    position, tally = line.rows[level[ROW]], walk.tally
    is_chance = position[game.turn_word] == CHANCE
    viewer, sight = 0 if is_chance else position[game.turn_word], 0
    for seat in range(2):
        copy(position, line.seen)
        if game.observe:
            alter(game.observe, game.data, line.seen, seat)
        low, high = _hash(line.seen)
        _remember(level, seat, low, high)
        sight = low if seat == viewer else sight
    low, high = level[HISTORY + 2 * viewer], level[HISTORY + 2 * viewer + 1] + (written if is_chance else 0)
    slot = _slot_of(walk.keys, walk.slots, low, high)
    if walk.slots[slot] < 0:
        view = walk.slots[slot] = tally[VIEWS]
        tally[VIEWS] = tally[INDEXED] = view + 1
        walk.keys[view, 0], walk.keys[view, 1] = low, high
        views.seats[view], views.counts[view] = BY_CHANCE if is_chance else viewer, written
        views.parents[view], views.firsts[view] = level[SEQUENCE + viewer], tally[SEQUENCES + viewer]
        views.sights[view], views.nodes[view] = sight, level[NODE]
        tally[SEQUENCES + viewer] += written if written > 1 and not is_chance else 0
    return walk.slots[slot]


@step
def _payoff(game: ListedKernels, position: Array, margins: Array) -> int:
    winner = settle(game, position, margins)
    return margins[0] if game.points else (winner == 0) - (winner == 1)


@step
def _descend(line: Line, views: Views, view: int, depth: int) -> None:
    """Fill the next level with the first child that this one has not taken."""
    level, child = line.levels[depth], line.levels[depth + 1]
    move, seat = level[TAKEN], views.seats[view]
    level[TAKEN] += 1
    copy(level, child)
    child[ROW], child[BELOW], child[EDGE] = level[BELOW] + move, level[BELOW] + level[COUNT], move
    line.chances[depth + 1] = line.chances[depth]
    if seat == BY_CHANCE:
        child[EDGE] = line.times[child[ROW]]
        line.chances[depth + 1] *= child[EDGE] / views.counts[view]
    elif level[COUNT] > 1:
        child[SEQUENCE + seat] = views.firsts[view] + move
        _remember(child, seat, move + 1, mix(move + 1))


@kernel
def walk_on(
    game: ListedKernels, line: Line, walk: Walk, nodes: Nodes, views: Views, entries: Entries, budget: int
) -> int:
    """Visit nodes until about `budget` rows are written. Between calls, the deepest level is still to be visited."""
    tally = walk.tally
    for view in range(tally[INDEXED], tally[VIEWS]):  # after the hash table has grown
        walk.slots[_slot_of(walk.keys, walk.slots, walk.keys[view, 0], walk.keys[view, 1])] = view
    tally[INDEXED] = tally[VIEWS]
    while budget > 0:
        depth, node, entry = tally[DEPTH], tally[NODES], tally[ENTRIES]
        level = line.levels[depth]
        if node == len(nodes.ends) or tally[VIEWS] == len(views.seats) or entry == len(entries.payoffs):
            return FULL
        if level[BELOW] + line.most_moves > len(line.rows):
            return FULL
        if depth == MOST_DEPTH:
            return TOO_DEEP
        written = _expand(game, line, depth)
        budget -= written + _OVERHEAD
        level[NODE], nodes.edges[node] = node, level[EDGE]
        tally[NODES], tally[DEEPEST] = node + 1, max(tally[DEEPEST], depth)
        if written > 0:
            nodes.labels[node] = _view_of(game, line, walk, views, level, written)
            if views.counts[nodes.labels[node]] != written:
                return OTHER_MOVES
        elif written == 0:
            payoff = _payoff(game, line.rows[level[ROW]], line.margins)
            nodes.labels[node] = LEAF + payoff
            entries.firsts[entry], entries.seconds[entry] = level[SEQUENCE], level[SEQUENCE + 1]
            entries.payoffs[entry] = payoff * line.chances[depth]
            tally[ENTRIES] += payoff != 0
        elif line.repeats_draw:
            nodes.labels[node] = ENDLESS
        else:
            return REPEATS
        while line.levels[depth, TAKEN] == line.levels[depth, COUNT]:
            nodes.ends[line.levels[depth, NODE]] = node + 1
            if depth == 0:
                return DONE
            depth -= 1
        _descend(line, views, nodes.labels[line.levels[depth, NODE]], depth)
        tally[DEPTH] = depth + 1
    return PAUSED


@kernel
def probe(game: ListedKernels, line: Line, seed: int, size: Array) -> int:
    """Follow one random line, and put in `size[0]` the size of a tree in which every line branches like it.

    The mean of this estimate is the true size (Knuth, "Estimating the efficiency of backtrack programs",
    1975).
    """
    size[0] = breadth = 1.0
    for depth in range(MOST_DEPTH):
        level = line.levels[depth]
        level[ROW], level[BELOW] = depth, depth + 1
        written = _expand(game, line, depth)
        if written <= 0:
            return DONE if written == 0 or line.repeats_draw else REPEATS
        breadth *= level[COUNT]
        size[0] += breadth
        move = shift_right(mix(times(seed * MOST_DEPTH + depth + 1, _SALT)), 1) % level[COUNT]
        copy(line.rows[depth + 1 + move], line.rows[depth + 1])
    return TOO_DEEP
