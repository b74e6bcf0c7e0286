"""A stored Zarr 3 array, read and written by whole chunks, each held to the checksum that its part records.

The chunks go straight through Zarr's codec library. The `zarr` package would read a missing chunk as
zeros, and it spends longer on a chunk, holding the GIL, than the codec does.
"""

import json
import threading
import zlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numcodecs import Blosc, Zstd

from coupsur.games.compiling.addresses import item_at
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.grouping import groups
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.store import Part, damaged, reading

_CACHED_BYTES = 256 << 20  # of decoded chunks, over all arrays
_GATHERED = 1 << 12  # indexes; for fewer, the kernel is not worth loading


def _codec(name: str, itemsize: int) -> dict[str, Any]:
    if name == "zstd":
        return {"name": "zstd", "configuration": {"level": 1, "checksum": False}}
    settings = {"cname": "lz4", "clevel": 5, "shuffle": "shuffle", "typesize": itemsize, "blocksize": 0}
    return {"name": "blosc", "configuration": settings}  # for sorted words, whose high bytes repeat


class Chunked:
    def __init__(self, part: Part, name: str, metadata: dict[str, Any]) -> None:
        self._part, self._name = part, name
        self._chunk_shape = metadata["chunk_grid"]["configuration"]["chunk_shape"]
        self.rows: int = metadata["shape"][0]
        self.chunk_rows: int = self._chunk_shape[0]
        self.dtype = np.dtype(metadata["data_type"]).newbyteorder("<")
        is_zstd = metadata["codecs"][1]["name"] == "zstd"
        self._codec = Zstd(1) if is_zstd else Blosc("lz4", 5, Blosc.SHUFFLE)
        self._stamps: dict[int, Hashable] = {}

    @classmethod
    def open(cls, part: Part, name: str) -> Self:
        return cls(part, name, json.loads(_read(part, f"{name}/zarr.json")))

    @classmethod
    def create(
        cls, part: Part, name: str, shape: tuple[int, ...], dtype: Any, chunk: int, codec: str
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
        (part.folder / name).mkdir()
        _write(part, f"{name}/zarr.json", json.dumps(metadata).encode())
        return cls(part, name, metadata)

    def _key(self, number: int) -> str:
        return f"{self._name}/c.{number}" + ".0" * (len(self._chunk_shape) - 1)

    def write(self, start: int, rows: Array) -> None:
        """Write one chunk. Threads may write different chunks at once."""
        if len(rows) < self.chunk_rows:  # Zarr's last chunk is as large as the others
            rows = np.concatenate(
                [rows, np.zeros((self.chunk_rows - len(rows), *rows.shape[1:]), rows.dtype)]
            )
        content = self._codec.encode(np.ascontiguousarray(rows, self.dtype))
        _write(self._part, self._key(start // self.chunk_rows), content)

    def write_all(self, rows: Array, run: Run) -> None:
        run.map_ranges(lambda start, stop: self.write(start, rows[start:stop]), self.rows, self.chunk_rows)

    def decode(self, number: int) -> Array:
        rows = np.frombuffer(self._codec.decode(_read(self._part, self._key(number))), self.dtype)
        return rows.reshape(self._chunk_shape)[: self.rows - number * self.chunk_rows]

    def chunk(self, number: int) -> Array:
        """As `decode`, but the chunks used last are kept."""
        if number not in self._stamps:
            self._stamps[number] = self._stamp(self._key(number))
        return _recent.get(self._stamps[number], lambda: self.decode(number))

    def _stamp(self, key: str) -> Hashable:
        """What a later opening of the table shares with this one, as long as the file is untouched."""
        file = self._part.folder / key
        with reading(file):
            status = file.stat() if isinstance(file, Path) else None
        return (
            (str(file), self._part.checksums.get(key), status.st_ctime_ns, status.st_size)
            if status
            else object()
        )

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
            starts = np.zeros(max(held) + 1, np.int64)  # where each chunk would have row 0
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


class _Recent:
    """The arrays used last, up to a size in all."""

    def __init__(self) -> None:
        self._held: OrderedDict[Hashable, Array] = OrderedDict()
        self._bytes, self._lock = 0, threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Array]) -> Array:
        with self._lock:
            if key in self._held:
                self._held.move_to_end(key)
                return self._held[key]
        array = make()
        with self._lock:
            self._bytes += array.nbytes * (self._held.setdefault(key, array) is array)
            while self._bytes > _CACHED_BYTES:
                self._bytes -= self._held.popitem(last=False)[1].nbytes
        return array


_recent = _Recent()


def _write(part: Part, key: str, content: bytes) -> None:
    part.checksums[key] = zlib.crc32(content)
    (part.folder / key).write_bytes(content)


def _read(part: Part, key: str) -> bytes:
    with reading(part.folder / key):
        content = (part.folder / key).read_bytes()
    if zlib.crc32(content) != part.checksums.get(key):
        raise damaged(part.folder / key, "its checksum does not match")
    return content
