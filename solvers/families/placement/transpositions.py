"""Values of positions met in the search, one word each, so that threads need no lock.

A position's moves follow from two masks: the cells that some move covers, and the pieces that have a move.
An entry holds the pieces and the top of `mix(cells)`, and its slot gives the rest. `mix` is one to one, so
a match is exact.

    63 ............ 18 17 ....... 2 1 ... 0
      mix(cells) >> 18     pieces    value
"""

from coupsur.games.compiling.bits import atomic_load, atomic_store, mix
from coupsur.games.compiling.jit import Array, step
from coupsur.games.families.placement import MOST_PIECES

OPEN, LOST, WON = range(3)

_VALUE_BITS = 2
_VALUE = (1 << _VALUE_BITS) - 1
FEWEST_SLOTS = 1 << MOST_PIECES + _VALUE_BITS  # every table's size is a power of two


@step
def locate(table: Array, cells: int, pieces: int) -> tuple[int, int]:
    """A position's slot, and its key: the entry without the value bits."""
    mixed = mix(cells)
    return (mixed ^ mix(pieces)) & len(table) - 1, mixed & -FEWEST_SLOTS | pieces << _VALUE_BITS


@step
def probe(table: Array, slot: int, key: int) -> int:
    entry = atomic_load(table, slot)
    return entry & _VALUE if entry & ~_VALUE == key else OPEN


@step
def store(table: Array, slot: int, key: int, value: int) -> None:
    atomic_store(table, slot, key | value)
