"""A stored Zarr 3 array, read and written in whole chunks. Each is checked against its part's checksums.

The chunks go straight through Zarr's codec library. The `zarr` package would read a missing chunk as
zeros, and it spends longer on a chunk, holding the GIL, than the codec does.
"""

import json
import threading
from collections.abc import Hashable
from operator import attrgetter
from typing import Any, Protocol, Self

import numpy as np
from cachetools import LRUCache, cached
from numcodecs import Blosc, Zstd

from coupsur.games.compiling.addresses import item_at
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.grouping import groups
from coupsur.solvers.storage.threads import Threads

_CACHED_BYTES = 256 << 20  # of decoded chunks, over all arrays
_GATHERED = 1 << 12  # with fewer indexes than this, the kernel is not worth loading


class Files(Protocol):
    """The files of a part, by their paths inside it."""

    def read(self, key: str) -> bytes: ...

    def write(self, key: str, content: bytes) -> None: ...

    def stamp(self, key: str) -> Hashable:
        """Two files with equal stamps have the same content."""


def _codec(name: str, itemsize: int) -> dict[str, Any]:
    if name == "zstd":
        return {"name": "zstd", "configuration": {"level": 1, "checksum": False}}
    settings = {"cname": "lz4", "clevel": 5, "shuffle": "shuffle", "typesize": itemsize, "blocksize": 0}
    return {"name": "blosc", "configuration": settings}  # for sorted words, whose high bytes repeat


class Chunked:
    def __init__(self, files: Files, name: str, metadata: dict[str, Any]) -> None:
        self._files, self._name = files, name
        self._chunk_shape = metadata["chunk_grid"]["configuration"]["chunk_shape"]
        self.rows: int = metadata["shape"][0]
        self.chunk_rows: int = self._chunk_shape[0]
        self.dtype = np.dtype(metadata["data_type"]).newbyteorder("<")
        is_zstd = metadata["codecs"][1]["name"] == "zstd"
        self._codec = Zstd(1) if is_zstd else Blosc("lz4", 5, Blosc.SHUFFLE)
        self._stamps: dict[int, Hashable] = {}

    @classmethod
    def open(cls, files: Files, name: str) -> Self:
        return cls(files, name, json.loads(files.read(f"{name}/zarr.json")))

    @classmethod
    def create(
        cls, files: Files, name: str, shape: tuple[int, ...], dtype: Any, chunk: int, codec: str
    ) -> Self:
        chunk_shape, dtype = [max(min(chunk, shape[0]), 1), *shape[1:]], np.dtype(dtype)
        metadata = {
            "zarr_format": 3,
            "node_type": "array",
            "shape": list(shape),
            "data_type": dtype.name,
            "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": chunk_shape}},
            "chunk_key_encoding": {"name": "default", "configuration": {"separator": "."}},
            "fill_value": 0,
            "codecs": [
                {"name": "bytes", "configuration": {"endian": "little"}},
                _codec(codec, dtype.itemsize),
            ],
        }
        files.write(f"{name}/zarr.json", json.dumps(metadata).encode())
        return cls(files, name, metadata)

    def _key(self, number: int) -> str:
        return f"{self._name}/c.{number}" + ".0" * (len(self._chunk_shape) - 1)

    def write(self, start: int, rows: Array) -> None:
        """Write one chunk. Threads may write different chunks at once."""
        if len(rows) < self.chunk_rows:  # Zarr's last chunk is as large as the others
            rows = np.concatenate(
                [rows, np.zeros((self.chunk_rows - len(rows), *rows.shape[1:]), rows.dtype)]
            )
        content = self._codec.encode(np.ascontiguousarray(rows, self.dtype))
        self._files.write(self._key(start // self.chunk_rows), content)

    def write_all(self, rows: Array, threads: Threads) -> None:
        threads.map_ranges(
            lambda start, stop: self.write(start, rows[start:stop]), self.rows, self.chunk_rows
        )

    def decode(self, number: int) -> Array:
        rows = np.frombuffer(self._codec.decode(self._files.read(self._key(number))), self.dtype)
        return rows.reshape(self._chunk_shape)[: self.rows - number * self.chunk_rows]

    def _stamp(self, number: int) -> Hashable:
        if number not in self._stamps:
            self._stamps[number] = self._files.stamp(self._key(number))
        return self._stamps[number]

    @cached(LRUCache(_CACHED_BYTES, getsizeof=attrgetter("nbytes")), key=_stamp, lock=threading.Lock())
    def chunk(self, number: int) -> Array:
        """As `decode`, but through a cache of recently used chunks that all arrays share."""
        return self.decode(number)

    def read_all(self) -> Array:
        return np.concatenate([self.decode(number) for number in range(-(-self.rows // self.chunk_rows))])

    def take(self, indexes: Array) -> Array:
        """The rows at these indexes. Each chunk is read once."""
        if (
            len(indexes)
            and (only := int(indexes.min()) // self.chunk_rows) == indexes.max() // self.chunk_rows
        ):
            return self.chunk(only)[indexes - only * self.chunk_rows]
        out = np.empty((len(indexes), *self._chunk_shape[1:]), self.dtype)
        numbers = indexes // self.chunk_rows
        if len(indexes) >= _GATHERED and out.ndim == 1 and self.rows * out.itemsize <= _CACHED_BYTES:
            held = {number: self.chunk(number) for number in np.flatnonzero(np.bincount(numbers)).tolist()}
            starts = np.zeros(max(held) + 1, np.int64)  # the address that row 0 would have, by chunk
            starts[list(held)] = [c.ctypes.data - n * self.chunk_rows * out.itemsize for n, c in held.items()]
            if indexes.max() >= self.rows:
                raise IndexError(f"row {indexes.max()} of {self.rows}")
            _gather(starts, numbers, indexes, out)
            return out
        for number, members in groups(numbers):
            out[members] = self.chunk(number)[indexes[members] - number * self.chunk_rows]
        return out


@kernel
def _gather(starts: Array, numbers: Array, indexes: Array, out: Array) -> None:
    for row in range(len(out)):
        out[row] = item_at(starts[numbers[row]] + indexes[row] * out.itemsize, out)
