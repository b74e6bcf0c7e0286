"""A clock that stands still while code is imported or compiled."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event


class _Clock(event.Listener):
    """Numba holds its compiler lock both to compile and to load from its cache."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._depth = 0
        self._paused_at = self._paused_for = 0.0

    def on_start(self, _: Any = None) -> None:
        with self._lock:
            if self._depth == 0:
                self._paused_at = time.perf_counter()
            self._depth += 1

    def on_end(self, _: Any = None) -> None:
        with self._lock:
            self._depth -= 1
            if self._depth == 0:
                self._paused_for += time.perf_counter() - self._paused_at

    def now(self) -> float:
        with self._lock:
            return (self._paused_at if self._depth else time.perf_counter()) - self._paused_for


class _CompileWatch(event.Listener):
    def __init__(self) -> None:
        self.tell: Callable[[], None] | None = None

    def on_start(self, started: Any) -> None:
        if self.tell and started.data["dispatcher"].targetoptions.get("nogil"):  # one of our kernels
            tell, self.tell = self.tell, None
            tell()

    def on_end(self, _: Any) -> None:
        pass


_clock, _watch = _Clock(), _CompileWatch()
event.register("numba:compiler_lock", _clock)
event.register("numba:compile", _watch)

now = _clock.now


@contextmanager
def paused() -> Iterator[None]:
    """Leave a lazy import out of the reported time."""
    _clock.on_start()
    try:
        yield
    finally:
        _clock.on_end()


def on_next_compile(tell: Callable[[], None] | None) -> None:
    _watch.tell = tell
