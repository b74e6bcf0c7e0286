"""Random numbers and shuffles inside kernels. They are the same on every machine, and stay so in every release."""

from coupsur.games.compiling.bits import shift_right, times
from coupsur.games.compiling.jit import Array, step

# SplitMix64. NumPy's generators would cost as much as the rest of a throw.
_INCREMENT, _FIRST, _SECOND = (
    n - (1 << 64) for n in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)
_RANDOM_BITS = 40
_MOST_SHUFFLED = 64  # items
SEEDS = 1 << 56  # the number of different seeds for a shuffle


@step
def below(counter: int, bound: int) -> int:
    """A random number from 0 to `bound - 1`, determined by `counter`."""
    word = times(counter, _INCREMENT)
    word = times(word ^ shift_right(word, 30), _FIRST)
    word = times(word ^ shift_right(word, 27), _SECOND)
    return shift_right(word ^ shift_right(word, 31), 64 - _RANDOM_BITS) * bound >> _RANDOM_BITS


@step
def shuffle(items: Array, count: int, seed: int) -> None:
    """The Fisher-Yates shuffle of the first `count` items. No two seeds share a random number."""
    for last in range(count - 1, 0, -1):
        other = below(seed * _MOST_SHUFFLED + last, last + 1)
        items[last], items[other] = items[other], items[last]
