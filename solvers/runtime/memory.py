"""Measure the memory that work has really taken, against its limit."""

import mmap
import os
import sys
import threading
import weakref
from contextlib import suppress
from functools import cache

from coupsur.games.compiling.compiler import around_loading
from coupsur.games.contract.errors import LimitError
from coupsur.solvers.runtime.progress import size_text

LEAST_ROOM = 32 << 20  # the work always gets this much, however much of the limit the code takes

# Files that stand in for memory. Their pages can be handed back to the system at any time.
mapped_files: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()


def resident() -> int:
    """The bytes of this process that are in memory."""
    if sys.platform == "linux":
        # One system call, where psutil makes six, and a thread must wait for the GIL after each.
        with suppress(OSError):
            return int(os.pread(_figures_of(os.getpid()), 128, 0).split()[1]) * mmap.PAGESIZE
    import psutil

    return int(psutil.Process().memory_info().rss)


@cache
def _figures_of(_process: int) -> int:
    """Open this process's memory figures. The cache is keyed by process id, so a fork opens its own."""
    return os.open("/proc/self/statm", os.O_RDONLY)


class _Code:
    """Counts the memory that imports and compilation add. They may nest, and overlap on several threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.loading = self.bytes = self._before = 0

    def started(self) -> None:
        with self._lock:
            if not self.loading:
                self._before = resident()
            self.loading += 1

    def ended(self) -> None:
        with self._lock:
            if self.loading == 1:
                self.bytes += max(resident() - self._before, 0)
            self.loading -= 1


_code = _Code()
around_loading(_code.started, _code.ended)


class Gauge:
    """Measures memory against a limit.

    A command's limit covers its whole process (`is_whole`). For a call from Python, the limit covers only
    what the call adds.
    """

    def __init__(self, limit: int, *, is_whole: bool) -> None:
        self.limit, self._is_whole = limit, is_whole
        self._base = resident() - _code.bytes

    def begin(self) -> None:
        """Reset the baseline, so that memory which the caller took since the last question does not count."""
        if not self._is_whole:
            self._base = resident() - _code.bytes

    @property
    def code(self) -> int:
        """The bytes that do not belong to the work: the baseline, and the code loaded since."""
        return self._base + _code.bytes

    @property
    def room(self) -> int:
        """The bytes that the work may take."""
        return max(self.limit - self.code * self._is_whole, LEAST_ROOM)

    def share(self) -> float:
        """The fraction of the limit that is in use. It reads 0 while code is being loaded."""
        if (share := self._share(resident())) > 1 and mapped_files:
            share = self._share(_resident_without_files())
        return 0 if _code.loading else share

    def _share(self, held: int) -> float:
        return 1 + (held - self.code - self.room) / max(self.limit, self.room)

    def error(self) -> LimitError:
        return LimitError(
            f"stopped by the memory limit of {size_text(self.limit)}. Allow more with --memory, or ask for less."
        )


def _resident_without_files() -> int:
    files: list[mmap.mmap] = []
    while not files and mapped_files:
        with suppress(RuntimeError):  # another thread has just added one
            files = list(mapped_files)
    if not hasattr(mmap, "MADV_DONTNEED"):
        return resident() - sum(map(len, files))
    for file in files:
        file.madvise(mmap.MADV_DONTNEED)
    return resident()
