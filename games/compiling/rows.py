"""Steps on the rows that a move generator has written."""

from coupsur.games.compiling.jit import Array, step


@step
def is_listed(out: Array, first: int, row: int) -> bool:
    """Whether `out[row]` equals an earlier row, from `out[first]` on."""
    for earlier in range(first, row):
        differs = 0
        for word in range(out.shape[1]):
            differs |= out[earlier, word] ^ out[row, word]
        if not differs:
            return True
    return False
