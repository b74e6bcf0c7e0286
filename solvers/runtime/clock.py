"""A clock that stands still while code is imported or compiled."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from coupsur.games.compiling.compiler import around_loading, loading_code


class _Clock:
    """Pauses may nest, and may overlap on several threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._depth = 0
        self._paused_at = self._paused_for = 0.0

    def pause(self) -> None:
        with self._lock:
            if self._depth == 0:
                self._paused_at = time.perf_counter()
            self._depth += 1

    def resume(self) -> None:
        with self._lock:
            self._depth -= 1
            if self._depth == 0:
                self._paused_for += time.perf_counter() - self._paused_at

    def now(self) -> float:
        with self._lock:
            return (self._paused_at if self._depth else time.perf_counter()) - self._paused_for


_clock = _Clock()
around_loading(_clock.pause, _clock.resume)

now = _clock.now
paused = loading_code  # `with paused():` leaves a lazy import out of the reported time


@contextmanager
def stopped() -> Iterator[None]:
    """Stop the clock for a block that loads data. Unlike `paused`, its memory counts as the work's."""
    _clock.pause()
    try:
        yield
    finally:
        _clock.resume()
