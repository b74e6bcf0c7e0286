"""Work arrays share memory over time, and never at once."""

import numpy as np

from coupsur.solvers.runtime.workspace import RESERVE, Workspace

SIZE = 1 << 20


def test_memory_is_reused_only_when_no_slice_of_its_array_is_left():
    space = Workspace(None, RESERVE + 100 * SIZE, largest=2 * SIZE)
    piece = space.empty(SIZE)[64:].view(np.int64)
    address, other = piece.ctypes.data - 64, space.empty(SIZE)
    assert not np.shares_memory(piece, other)
    del piece
    assert space.empty(2 * SIZE).ctypes.data == address


def test_zeros_are_zeros_after_other_arrays():
    space = Workspace(None, RESERVE + 100 * SIZE)
    space.empty(SIZE).fill(1)
    space.zeros(SIZE).fill(1)
    assert not space.zeros(SIZE).any()


def test_idle_memory_gives_way_before_an_array_goes_to_disk():
    space = Workspace(None, RESERVE + 3 * SIZE)
    arrays = [space.empty(SIZE) for _ in range(3)]
    del arrays[1:]
    arrays.append(space.zeros(2 * SIZE))
    assert not space._maps
    arrays.append(space.empty(SIZE))
    assert len(space._maps) == 1
