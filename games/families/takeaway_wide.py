"""The kernels of a take-away board that is too large for a table. Cell `n` is bit `n % 64` of word `n // 64`.

`data` holds the header below and then two words for each cell: the next cell to its right, and the next below it.
"""

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import ONGOING

EMPTY_OUTCOME, MOST, CELLS, NEXT = range(4)
EDGE = -1  # in place of the next cell


@step
def _holds(position: Array, cell: int) -> bool:
    return cell != EDGE and position[cell >> 6] >> (cell & 63) & 1 == 1


@kernel
def moves(data: Array, position: Array, out: Array) -> int:
    count = 0
    for first in range(data[CELLS]):
        single = count  # the row of the move that takes this cell alone, from which its runs grow
        if _holds(position, first):
            for word in range(len(position)):
                out[single, word] = position[word]
            out[single, first >> 6] ^= 1 << (first & 63)
            count += 1
            for way in range(2):
                shorter, length, cell = single, 1, data[NEXT + 2 * first + way]
                while length < data[MOST] and _holds(position, cell):
                    for word in range(len(position)):
                        out[count, word] = out[shorter, word]
                    out[count, cell >> 6] ^= 1 << (cell & 63)
                    shorter, length, cell = count, length + 1, data[NEXT + 2 * cell + way]
                    count += 1
    return count


@kernel
def outcome(data: Array, position: Array) -> int:
    for word in range(len(position)):
        if position[word]:
            return ONGOING
    return data[EMPTY_OUTCOME]


@kernel
def evaluate(data: Array, position: Array) -> int:
    counters = 0
    for word in range(len(position)):
        counters += popcount(position[word])
    return counters
