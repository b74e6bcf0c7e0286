"""Tell the user how long work is going: a bar on a terminal, an occasional line in a log."""

import math
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TextIO, TypeVar

from coupsur.games.compiling.compiler import before_compiling
from coupsur.solvers.runtime.clock import now

Result = TypeVar("Result")
Batch = TypeVar("Batch", bound=Sized)

_QUIET_SECONDS = 1.0
_BAR_SECONDS, _LOG_SECONDS = 0.1, 10.0
_BAR_WIDTH = 20


@dataclass
class Task:
    """Any thread may add to `done` or reword `label`."""

    label: str
    total: float | None
    done: float = 0
    started: float = field(default_factory=now)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def advance(self, amount: float = 1) -> None:
        with self._lock:
            self.done += amount

    def counting(self, work: Callable[[int, int], Result]) -> Callable[[int, int], Result]:
        """Wrap work on a range, so that it advances the task by the range's length."""

        def counted(start: int, stop: int) -> Result:
            result = work(start, stop)
            self.advance(stop - start)
            return result

        return counted

    def tallying(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Pass batches on, and advance the task by the length of each."""
        for batch in batches:
            self.advance(len(batch))
            yield batch

    def text(self, bar: bool) -> str:
        elapsed = now() - self.started
        if not self.total or self.done > self.total:
            return f"{self.label}: {f'{self.done:,.0f} so far, ' if self.done else ''}{time_text(elapsed)}"
        share = self.done / self.total
        drawn = f"[{'#' * int(share * _BAR_WIDTH):<{_BAR_WIDTH}}] " if bar else ""
        left = f", about {time_text(elapsed * (1 - share) / share)} left" if share else ""
        return f"{self.label}: {drawn}{share:.0%}{left}"


class _CompileNotice:
    """Says once in a process that it must compile, on the display that was made last."""

    def __init__(self) -> None:
        self.say: Callable[[str], None] | None = None
        self._is_given = False

    def give(self) -> None:
        if self.say and not self._is_given:
            self._is_given = True
            self.say("Compiling the solver for this machine. Later runs reuse it.")


_compile_notice = _CompileNotice()
before_compiling(_compile_notice.give)


class Progress:
    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self._bar = stream is not None and stream.isatty()
        self._tasks: list[Task] = []
        self._due = 0.0
        self._drawn = False
        _compile_notice.say = self.say if stream else None

    def say(self, message: str) -> None:
        self._erase()
        self._write(message + "\n")

    @contextmanager
    def task(self, label: str, total: float | None = None) -> Iterator[Task]:
        """Show a task while it lasts. Of nested tasks, the outermost is shown."""
        if not self._tasks:
            self._due = now() + _QUIET_SECONDS
        self._tasks.append(Task(label, total))
        try:
            yield self._tasks[-1]
        finally:
            self._tasks.pop()
            if not self._tasks:
                self._erase()

    def refresh(self) -> None:
        if not self._tasks or now() < self._due:
            return
        self._due = now() + (_BAR_SECONDS if self._bar else _LOG_SECONDS)
        text = self._tasks[0].text(self._bar)
        self._drawn = self._bar
        self._write(f"\r{text[: shutil.get_terminal_size().columns - 1]}\x1b[K" if self._bar else text + "\n")

    def _erase(self) -> None:
        if self._drawn:
            self._drawn = False
            self._write("\r\x1b[K")

    def _write(self, text: str) -> None:
        try:
            if self._stream:
                self._stream.write(text)
                self._stream.flush()
        except OSError:  # a closed terminal or a full log is no reason to lose the work
            self._stream = None


def time_text(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def size_text(size: int) -> str:
    if size >= 1 << 70:
        return f"10^{int(math.log10(size))} bytes"
    power = max(size.bit_length() - 1, 0) // 10
    return f"{size / 1024**power:.1f} {'KMGTPE'[power - 1]}iB" if power else f"{size} bytes"
