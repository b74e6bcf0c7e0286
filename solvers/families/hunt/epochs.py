"""Support for wins whose remoteness is too large for a one-byte code.

A stage is solved in epochs of `length()` plies. In epoch k, a one-byte code counts its plies from k *
length(). Positions decided in earlier epochs read as lost in 0 or won in 1, and those decided in later ones
read as draws. A stage that takes several epochs is stored as `int16`, in the same encoding with a wider
range.
"""

import numpy as np

from coupsur.games.compiling.jit import Array, Sized, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.solvers.families.hunt import codes as coding
from coupsur.solvers.families.hunt.codes import LOST, NO_MOVE, WON

_WIDER = np.iinfo(np.int16).max - NO_MOVE
MOST_PLIES = 60_000


def length() -> int:
    return coding.MOST_PLIES - 2


def epoch_of(plies: int) -> int:
    return max(plies - 2, 0) // length()


def too_long(most: int) -> LimitError:
    return LimitError(
        f"a win here takes {most:,} plies or more, the limit of a stored table. Use --values-only."
    )


def narrow(stored: Array, epoch: int) -> Array:
    """Convert stored codes to the one-byte codes of an epoch. `stored` is left as it is."""
    if stored.dtype == np.int16:
        out = np.empty(len(stored), np.int8)
        _narrow(stored, _WIDER - epoch * length() // 2, length() // 2, out)
        return out
    if epoch:
        coding.forget_plies(stored := stored.copy())
    return stored


def widen(codes: Array, epoch: int, out: Array) -> None:
    """Add what one epoch decided to `out`, which holds what the earlier ones did."""
    _widen(codes, _WIDER - epoch * length() // 2, out)


# Each result is cast at once to its array's type. Otherwise Numba would widen it to a word, and fewer values
# would fit in a vector.


@kernel
def _narrow(wide: Array, shift: int, half: int, out: Array) -> None:
    last_win, last_loss = np.int16(WON - half), np.int16(LOST + half)
    for i in range(len(out)):
        win, loss = np.int16(wide[i] - shift), np.int16(wide[i] + shift)
        won = min(win, np.int16(WON)) if win >= last_win else np.int16(0)
        lost = max(loss, np.int16(LOST)) if loss <= last_loss else np.int16(0)
        out[i] = won if wide[i] > 0 else lost if wide[i] < 0 else np.int16(0)


@kernel
def _widen(codes: Array, shift: int, out: Array) -> None:
    for i in range(len(codes)):
        code = np.int16(codes[i])
        sign = np.int16(min(max(code, np.int16(-1)), np.int16(1)))
        out[i] |= np.int16(code + sign * np.int16(shift)) & np.int16(-np.int16(out[i] == 0))


@kernel
def longest(wide: Array) -> tuple[Sized, Sized]:
    """The codes of the longest win and the longest loss, or 0 where there is none."""
    win, loss = np.uint16(0xFFFF), np.uint16(0)
    for i in range(len(wide)):
        win, loss = min(win, np.uint16(wide[i] - 1)), max(loss, np.uint16(wide[i]))
    return win + 1 if win < 0x7FFF else 0, loss - 0x10000 if loss > 0x7FFF else 0


@kernel
def restart(codes: Array, frontier: int) -> None:
    """Recode for the next epoch: `frontier` becomes lost in 2, and other results lost in 0 or won in 1."""
    last = np.int8(frontier)
    for i in range(len(codes)):
        value = np.int8(LOST) if codes[i] < 0 else np.int8(WON) if codes[i] > 0 else np.int8(0)
        codes[i] = np.int8(LOST + 1) if codes[i] == last else value
