"""Positions in sorted order with a value beside each, in memory or stored. A look-up reads one chunk."""

from bisect import bisect_right
from typing import Any, Self

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.grouping import groups
from coupsur.solvers.storage.store import Part
from coupsur.solvers.storage.threads import Threads

CHUNK_ROWS = 1 << 17
_ROWS_A_BISECTION = 300  # `sort_key` converts this many rows in the time of one bisection in Python


def sort_key(rows: Array) -> Array:
    """One sortable item for each row, in the order of `compare` in solvers/general/calls.py."""
    if rows.shape[1] == 1:
        return rows[:, 0]
    unsigned = np.ascontiguousarray(rows ^ np.iinfo(np.int64).min, dtype=">i8")
    return unsigned.view(f"S{8 * rows.shape[1]}").ravel()


def sorting_order(rows: Array) -> Array:
    """As `np.argsort(sort_key(rows))`, for distinct rows. NumPy sorts single words many times as fast."""
    spans = [(int(column.min()), int(column.max())) for column in rows.T]
    sizes, spare = [(most - least).bit_length() for least, most in spans], len(rows).bit_length()
    if sum(sizes) > 63:
        return np.argsort(sort_key(rows))
    packed = np.zeros(len(rows), np.int64)
    for column, (least, _), size in zip(rows.T, spans, sizes, strict=True):
        packed <<= size
        packed += column
        packed -= least
    if sum(sizes) + spare > 63:
        return np.argsort(packed)
    packed <<= spare
    packed |= np.arange(len(rows), dtype=np.int32)
    packed.sort()
    packed &= (1 << spare) - 1
    return packed


def distinct(rows: Array) -> Array:
    """Sort the rows, and drop repeats."""
    return rows[np.unique(sort_key(rows), return_index=True)[1]]


class Held:
    """An array in memory, with the reading interface of a stored one."""

    def __init__(self, array: Array) -> None:
        self._array = array
        self.rows = self.chunk_rows = len(array)

    def chunk(self, number: int) -> Array:
        return self._array

    def read_all(self) -> Array:
        return self._array

    def take(self, indexes: Array) -> Array:
        return self._array[indexes]


class SortedRows:
    def __init__(self, keys: Any, values: Any, fences: Array) -> None:
        """`fences` has the first key of each chunk."""
        self.keys, self.values, self._fences = keys, values, sort_key(fences)

    @classmethod
    def hold(cls, keys: Array, values: Array) -> Self:
        return cls(Held(keys), Held(values), keys[:1])

    @classmethod
    def open(cls, part: Part, prefix: str = "") -> Self:
        fences = np.array(part.facts[f"{prefix}fences"], np.int64)
        return cls(part.array(f"{prefix}keys"), part.array(f"{prefix}values"), fences)

    def save(self, part: Part, threads: Threads, prefix: str = "") -> None:
        keys, values = self.keys.read_all(), self.values.read_all()
        part.facts[f"{prefix}fences"] = keys[::CHUNK_ROWS].tolist()
        part.create(f"{prefix}keys", keys.shape, keys.dtype, CHUNK_ROWS, "shuffle").write_all(keys, threads)
        part.create(f"{prefix}values", values.shape, values.dtype, CHUNK_ROWS).write_all(values, threads)

    def look_up(self, rows: Array, absent: int) -> Array:
        wanted, found = sort_key(rows), np.full(len(rows), absent, np.int32)
        for number, members in groups(np.searchsorted(self._fences, wanted, side="right") - 1):
            if number >= 0:
                keys, asked = self.keys.chunk(number), rows[members]
                if keys.shape[1] > 1 and len(members) * _ROWS_A_BISECTION < len(keys):
                    ends = np.array(
                        [bisect_right(keys, row, key=np.ndarray.tolist) for row in asked.tolist()]
                    )
                else:
                    ends = np.searchsorted(sort_key(keys), wanted[members], side="right")
                hits = (keys[ends - 1] == asked).all(axis=1)
                found[members[hits]] = self.values.chunk(number)[ends[hits] - 1]
        return found
