"""Large work arrays: in memory while the limit allows, and else in files that are mapped in."""

import mmap
import os
import tempfile
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.compiling.vectors import aligned
from coupsur.solvers.runtime.memory import mapped_files, resident
from coupsur.solvers.storage.folders import Folder

RESERVE = 384 << 20  # for the interpreter, the compiler and each thread's buffers


@dataclass(eq=False)
class _Buffer:
    """A block of memory that is reused for one array after another. Only written pages take room."""

    content: Array
    used: int = 0  # the size in bytes of the largest of those arrays


class Workspace:
    def __init__(self, folder: Folder | None, memory: int, largest: int = 0) -> None:
        """The files go in the system's temporary folder, unless `folder` is a local one.

        `largest` is the size that the arrays of `empty` will grow to.
        """
        self._folder, self._limit, self._largest = (
            folder if isinstance(folder, Path) else None,
            memory,
            largest,
        )
        self.room = max(memory - RESERVE, 0)
        self._buffers: list[_Buffer] = []
        self._idle: list[_Buffer] = []
        self._maps: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()

    @property
    def _held(self) -> int:
        return sum(buffer.used for buffer in self._buffers)

    def zeros(self, size: int) -> Array:
        """A zeroed array of `size` bytes. Its memory is freed when the last reference to it goes."""
        return self._new(size, size, self._buffers.remove)

    def empty(self, size: int) -> Array:
        """As `zeros`, but the bytes may hold anything, and their memory is kept for the next such array.

        The system takes longer to hand out a new page than a sweep does to fill it.
        """
        is_ample = 2 * self._held <= self.room  # if so, an array may take a buffer that is too large
        fitting = [b for b in self._idle if size <= len(b.content) and (b.used <= size or is_ample)]
        best = min(fitting, key=lambda buffer: (buffer.used < size, abs(buffer.used - size)), default=None)
        if best is not None:
            self._idle.remove(best)
            if self._has_room(size - best.used):
                return self._lend(best, size, self._idle.append)
            self._buffers.remove(best)
        self._drop_idle()
        return self._new(size, max(size, min(self._largest, self.room)), self._idle.append)

    def _drop_idle(self) -> None:
        while self._idle:
            self._buffers.remove(self._idle.pop())

    def _has_room(self, size: int) -> bool:
        if self._held + size > self.room:
            self._drop_idle()
        return self._held + size <= self.room

    def _lend(self, buffer: _Buffer, size: int, give_back: Callable[[_Buffer], None]) -> Array:
        buffer.used = max(buffer.used, size)
        # Slices keep an array from `frombuffer` alive. Slices of a view would refer only to its base.
        array = np.frombuffer(buffer.content.data, np.int8, size)
        weakref.finalize(array, give_back, buffer)
        return array

    def _new(self, size: int, capacity: int, give_back: Callable[[_Buffer], None]) -> Array:
        if self._has_room(size):
            self._buffers.append(buffer := _Buffer(aligned(capacity, np.int8)))
            return self._lend(buffer, size, give_back)
        with tempfile.TemporaryFile(dir=self._folder) as file:
            file.truncate(size)
            if hasattr(os, "posix_fallocate"):  # a full disk is then an error now, not a crash later
                os.posix_fallocate(file.fileno(), 0, size)
            mapped = mmap.mmap(file.fileno(), size)
        self._maps.add(mapped)
        mapped_files.add(mapped)
        return np.frombuffer(mapped, np.int8)

    def trim(self) -> None:
        """Near the limit, hand the mapped pages back to the system, which writes them out as needed."""
        if not self._maps or not hasattr(mmap, "MADV_DONTNEED"):
            return
        if resident() > self._limit - (self._limit - self._held) // 2:
            for mapped in list(self._maps):
                mapped.madvise(mmap.MADV_DONTNEED)
