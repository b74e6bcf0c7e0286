"""Plans: cached lists of how an edge maps a matrix's rows to its children's rows, and likewise its columns.

Once the hunters' cells are squeezed out of the masks, many edges act alike on one half of the board, and they
do so in every tier. So each thread keeps the lists that it has made, end to end in one array, and discards
them all when the array is full.

A list is its kind, its count, and its entries. A pair is a parent's rank << 32 | its child's rank.

    PAIRS   a pair for each legal move. Rows are always listed so, and so are the columns of a narrow matrix.
    RUNS    for adjacent parents with adjacent children: a pair of the column where a tile of parents starts
            and the first child, then the lane of the first parent << 32 | the length.
    TILES   for scattered columns: the column at which a tile of parents starts, then the places of its 32
            children, two to a word. After these come a count of the children's tiles, and where each starts.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import extract, lowest, mix, popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.tiles import HEIGHT, TILE_BYTES, WIDTH, place_of
from coupsur.games.compiling.vectors import aligned
from coupsur.solvers.families.hunt.codes import NO_MOVE
from coupsur.solvers.families.hunt.edges import Edges
from coupsur.solvers.families.hunt.index import MOST_HALF, Blocks, closed_up, rank_of, turned

PAIRS, RUNS, TILES = range(3)
KIND, COUNT, ENTRIES = range(3)
RUN_WORDS, TILE_WORDS = 2, 1 + WIDTH // 2
_RUNS_A_TILE = 2  # this many runs take as long as transposing one tile
_RANK_BITS = 32
_BOTH = 1 << _RANK_BITS | 1  # adding this to a pair advances both its parent and its child by one

# A slot's key says what an edge does to a half: where each cell goes, in two words, and then its masks.
_KEY_WORDS, _CELL_BITS, _CELLS_A_WORD = 3, 5, 12
_NOWHERE = (1 << _CELL_BITS) - 1
_WORDS_A_SLOT = 1 << 9  # the hash table has about one slot for this many words of lists
_WORDS, _SLOTS = range(2)


class Plans(NamedTuple):
    slots: Array  # a key, then where its list starts for each number of prey, or 0
    words: Array
    places: Array  # a view of `words` as 32-bit integers
    used: Array  # how many words and slots are in use, at _WORDS and _SLOTS
    images: Array  # work space: of a mask's low bits, and of its high bits
    # Work space: where the rows start, for the parents, their children, and the children to prefetch.
    rows: Array
    # Work space: a tile of NO_MOVE, for the parents that have no child, and then transposed children.
    columns: Array


def new_plans(blocks: Blocks, size: int) -> Plans:
    """Allocate a cache of about `size` bytes. Its pages take memory only once they are written."""
    words = np.empty(max(size // 8, 2 * _room_for(len(blocks.masks))), np.int64)
    slots = np.zeros(
        (1 << max(len(words) // _WORDS_A_SLOT, 8).bit_length(), _KEY_WORDS + MOST_HALF + 1), np.int64
    )
    images, rows = np.zeros((2, 1 << MOST_HALF // 2), np.int64), np.zeros((3, HEIGHT), np.int64)
    columns = aligned(2 * TILE_BYTES + HEIGHT * np.diff(blocks.first_mask).max(), np.int8)
    columns[:TILE_BYTES] = NO_MOVE
    return Plans(slots, words, words.view(np.int32), np.array([1, 0]), images, rows, columns)


def _room_for(masks: int) -> int:
    """The most words that one edge's lists can need: two pairs for each mask, and room to convert a list."""
    return 5 * masks + (MOST_HALF + 1) * 4 * TILE_WORDS


_room = step(_room_for)


@step
def parent_of(pair: int) -> int:
    return pair >> _RANK_BITS


@step
def child_of(pair: int) -> int:
    return pair & (1 << _RANK_BITS) - 1


@step
def make_room(blocks: Blocks, plans: Plans) -> None:
    """Make room for one more edge. This may clear the cache, so earlier slots and lists become invalid."""
    if plans.used[_WORDS] + _room(len(blocks.masks)) > len(plans.words) or 2 * plans.used[_SLOTS] > len(
        plans.slots
    ):
        plans.slots.fill(0)
        plans.used[_WORDS], plans.used[_SLOTS] = 1, 0


@step
def slot_of(
    blocks: Blocks, edges: Edges, edge: int, free: int, target_free: int, is_columns: int, plans: Plans
) -> int:
    symmetry, flip = edges.symmetry[edge], edges.flip[edge]
    gains = extract(turned(blocks, symmetry, flip & ~edges.need[edge]), target_free)
    masks = ((2 | is_columns) << MOST_HALF | gains) << MOST_HALF | extract(edges.need[edge], free)
    masks, low, high = masks << MOST_HALF | extract(edges.look[edge], free), 0, 0
    for cell in range(popcount(free)):
        image = extract(turned(blocks, symmetry, free & -free & ~flip), target_free)
        place = min(lowest(image) + 1, _NOWHERE) << cell % _CELLS_A_WORD * _CELL_BITS
        low, high = (low | place, high) if cell < _CELLS_A_WORD else (low, high | place)
        free &= free - 1
    slots, slot = plans.slots, mix(mix(low) ^ mix(masks) + high) & len(plans.slots) - 1
    while slots[slot, 2] and (slots[slot, 0] != low or slots[slot, 1] != high or slots[slot, 2] != masks):
        slot = slot + 1 & len(slots) - 1
    plans.used[_SLOTS] += slots[slot, 2] == 0
    slots[slot, 0], slots[slot, 1], slots[slot, 2] = low, high, masks
    return slot


@step
def plan_of(blocks: Blocks, plans: Plans, slot: int, bits: int, masks: int) -> int:
    """Find or build the list for the `masks` rows or columns that hold `bits` prey, and return its start."""
    if not plans.slots[slot, _KEY_WORDS + bits]:
        plans.slots[slot, _KEY_WORDS + bits] = plans.used[_WORDS]
        _list(blocks, plans, plans.slots[slot], bits, masks)
    return plans.slots[slot, _KEY_WORDS + bits]


@step
def _image_tables(key: Array, images: Array) -> int:
    """Fill the tables that map a mask's low and high bits to their images. Return the number of low bits.

    A mask's image is the union of its bits' images, so each further bit doubles a table.
    """
    cells = 0
    while key[cells // _CELLS_A_WORD] >> cells % _CELLS_A_WORD * _CELL_BITS:
        cells += 1
    for cell in range(cells):
        place = key[cell // _CELLS_A_WORD] >> cell % _CELLS_A_WORD * _CELL_BITS & _NOWHERE
        table, size = (images[0], 1 << cell) if cell < cells // 2 else (images[1], 1 << cell - cells // 2)
        for mask in range(size):
            table[size + mask] = table[mask] | (place != _NOWHERE) << place - 1
    return cells // 2


@kernel
def _list(blocks: Blocks, plans: Plans, key: Array, bits: int, masks: int) -> None:
    half, low = (1 << MOST_HALF) - 1, _image_tables(key, plans.images)
    look, need, gains = key[2] & half, key[2] >> MOST_HALF & half, key[2] >> 2 * MOST_HALF & half
    start, count = plans.used[_WORDS], 0
    plan = plans.words[start:]
    for rank in range(masks):
        mask = closed_up(blocks, bits, rank)
        image = gains | plans.images[0, mask & (1 << low) - 1] | plans.images[1, mask >> low]
        plan[np.uint64(ENTRIES + count)] = rank << _RANK_BITS | rank_of(blocks, image)
        count += mask & look == need
    plan[KIND], plan[COUNT] = PAIRS, count
    is_columns = key[2] >> 3 * MOST_HALF & 1
    size = _vectorise(plans, start, masks) if is_columns and count and masks >= WIDTH else count
    plans.used[_WORDS] += ENTRIES + size


@step
def _vectorise(plans: Plans, start: int, width: int) -> int:
    """Replace a list of PAIRS by RUNS or TILES, whichever is quicker. Return its size in words."""
    plan, spare = plans.words[start:], start + ENTRIES + plans.words[start + COUNT]
    pairs = plans.words[start + ENTRIES : spare]
    tiles, sources = _list_tiles(pairs, width, plans.words[spare:], plans.places[2 * spare :])
    tiled = tiles * TILE_WORDS + 1 + sources
    runs = _list_runs(pairs, width, plans.words[spare + tiled :], _RUNS_A_TILE * (tiles + sources))
    plan[KIND], plan[COUNT] = (RUNS, runs) if runs else (TILES, tiles)
    first, size = (spare + tiled, runs * RUN_WORDS) if runs else (spare, tiled)
    for word in range(size):
        plan[ENTRIES + word] = plans.words[first + word]
    return size


@step
def _list_runs(pairs: Array, width: int, out: Array, most: int) -> int:
    """Write the runs and return their count, or 0 if there are more than `most`.

    No tile of parents passes the end of its row.
    """
    count, first = 0, 0
    while first < len(pairs):
        if count == most:
            return 0
        parent, length = parent_of(pairs[first]), 1
        while (
            length < min(WIDTH, len(pairs) - first) and pairs[first + length] == pairs[first] + length * _BOTH
        ):
            length += 1
        lane = max(parent + WIDTH - width, 0)
        out[count * RUN_WORDS] = pairs[first] - (lane << _RANK_BITS)
        out[count * RUN_WORDS + 1] = lane << _RANK_BITS | length
        count, first = count + 1, first + length
    return count


@step
def _list_tiles(pairs: Array, width: int, out: Array, places: Array) -> tuple[int, int]:
    """Write the tiles, and return how many the parents have and how many the children have.

    No tile of parents passes the end of its row.
    """
    tiles, at, last = 0, -WIDTH, 0
    for pair in pairs:
        if parent_of(pair) >= at + WIDTH:
            at = out[tiles * TILE_WORDS] = min(parent_of(pair), width - WIDTH)
            tiles += 1
            out[(tiles - 1) * TILE_WORDS + 1 : tiles * TILE_WORDS] = 0
        places[2 * tiles * TILE_WORDS - WIDTH + parent_of(pair) - at] = TILE_BYTES + place_of(child_of(pair))
        last = max(last, child_of(pair) // WIDTH)
    starts, sources = out[tiles * TILE_WORDS + 1 :], 0
    starts[: last + 1] = 0
    for pair in pairs:
        starts[np.uint64(child_of(pair) // WIDTH)] = 1
    for tile in range(last + 1):
        is_read, starts[sources] = starts[tile], tile * WIDTH
        sources += is_read
    out[tiles * TILE_WORDS] = sources
    return tiles, sources
