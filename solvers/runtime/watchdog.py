"""Enforce a command's time and memory limits, whatever the command is doing.

A solver that meets a limit in `Run.check_time` stops by itself, and keeps what it has proven. Other work is
stopped by a thread that reads the clock and the memory. The thread raises `Overrun` in the main thread, which
unwinds as at Ctrl-C. If unwinding is too slow, the thread ends the process. So only a program that owns its
process may use a watchdog.
"""

import ctypes
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

from coupsur.games.contract.errors import LimitError
from coupsur.solvers.runtime.clock import now, paused
from coupsur.solvers.runtime.memory import Gauge
from coupsur.solvers.runtime.run import Overrun, time_up

_POLL_SECONDS, _CLOSE_POLL_SECONDS = 0.01, 0.002
_CLOSE, _INTERRUPTING, _ENDING = 0.7, 1.03, 1.05  # fractions of the memory limit
# Seconds of work past the limit. They count only while the process computes, so that neither a busy machine
# nor a slow reader of the output costs a partial answer.
_INTERRUPTING_AFTER, _ENDING_AFTER = 0.6, 0.75
_UNWINDING_SECONDS = 5.0  # by the wall clock, in case the unwinding waits for ever


class Watchdog:
    """The limit of `seconds` counts from `started`, a reading of `time.perf_counter`.

    With `for_each`, each `question` gets the whole limit instead.

    `leave` reports an error and ends the process.
    """

    def __init__(
        self,
        seconds: float | None,
        memory: int | None,
        *,
        for_each: bool,
        started: float,
        leave: Callable[[LimitError], None],
    ) -> None:
        self.gauge = Gauge(memory, is_whole=True) if memory else None
        self._seconds, self._for_each, self._leave = seconds or math.inf, for_each, leave
        self._started, self._work_started, self._asked = started, now(), math.inf
        self._late = self._interrupted = 0.0
        self.stopping: LimitError | None = None
        self._main, self._has_ended, self._acting = threading.get_ident(), threading.Event(), threading.Lock()

    def time_left(self) -> float:
        """The seconds left for the whole command. Loading code counts, but for at most half of the limit."""
        if self._for_each:
            return math.inf
        worked, passed = now() - self._work_started, time.perf_counter() - self._started
        return self._seconds - min(passed, worked + self._seconds / 2)

    @contextmanager
    def question(self) -> Iterator[None]:
        if not self._for_each:
            yield
            return
        self._asked = now()
        try:
            yield
        finally:
            with self._acting:
                self._asked, self._late, self.stopping = math.inf, 0.0, None

    @contextmanager
    def watching(self) -> Iterator[None]:
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()
        try:
            yield
        finally:
            with self._acting:
                self._has_ended.set()

    def _watch(self) -> None:
        share, was_importing, before = 0.0, False, _clocks()
        with ExitStack() as pause:
            while not self._has_ended.wait(_CLOSE_POLL_SECONDS if share > _CLOSE else _POLL_SECONDS):
                # Stop the clock during any import, since few lazy imports use `paused`, and none in libraries
                # do.
                is_importing = _is_importing(sys._current_frames().get(self._main))  # noqa: SLF001
                if is_importing != was_importing:
                    pause.enter_context(paused()) if is_importing else pause.close()
                was_importing, after = is_importing, _clocks()
                if self.time_left() < 0 or now() - self._asked > self._seconds:
                    self._late += max(min(after[0] - before[0], after[1] - before[1]), 0)
                before, share = after, self.gauge.share() if self.gauge else 0
                with self._acting:
                    if not self._has_ended.is_set():
                        self._judge(share)

    def _judge(self, share: float) -> None:
        if self.stopping and time.perf_counter() - self._interrupted > _UNWINDING_SECONDS:
            self._leave(self.stopping)
        elif self.gauge and share > _INTERRUPTING:
            self._leave(self.gauge.error()) if share > _ENDING else self._interrupt(self.gauge.error())
        elif self._late > _INTERRUPTING_AFTER:
            error = time_up(self._seconds)
            self._leave(error) if self._late > _ENDING_AFTER else self._interrupt(error)

    def _interrupt(self, error: LimitError) -> None:
        if self.stopping:
            return
        self.stopping, self._interrupted = error, time.perf_counter()
        raised = type(Overrun.__name__, (Overrun,), {"error": error})  # only a class can be sent
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._main), ctypes.py_object(raised))


def _clocks() -> tuple[float, float]:
    """The clock of the work, and the processor time of all threads but this one."""
    return now(), time.process_time() - time.thread_time()


def _is_importing(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    return frame is not None
