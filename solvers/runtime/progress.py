"""Tell the user how long work is going: a bar on a terminal, an occasional line in a log."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TextIO, TypeVar

from coupsur.games.compiling.compiler import before_compiling
from coupsur.solvers.runtime.clock import now

if TYPE_CHECKING:
    from coupsur.solvers.runtime.meters import Bar

Result = TypeVar("Result")
Batch = TypeVar("Batch", bound=Sized)

_QUIET_SECONDS = 1.0
_BAR_SECONDS, _LOG_SECONDS = 0.1, 10.0


@dataclass(eq=False)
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


class _CompileNotice:
    """Announces compilation once in each process, on the most recently created display."""

    def __init__(self) -> None:
        self.say: Callable[[str], None] | None = None
        self._is_given = False

    def give(self) -> None:
        if self.say and not self._is_given:
            self._is_given = True
            self.say("Compiling the solver for this machine. Later runs reuse it.")


_compile_notice = _CompileNotice()
before_compiling(_compile_notice.give)


class _Outlet:
    """A stream that never fails: a closed terminal or a full log is no reason to lose the work."""

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream
        self.encoding = getattr(stream, "encoding", None)  # which tells tqdm what to draw the bar with

    def write(self, text: str) -> None:
        try:
            if self.stream:
                self.stream.write(text)
                self.stream.flush()
        except (OSError, ValueError):
            self.stream = None

    def flush(self) -> None:
        """Do nothing, since `write` always flushes."""


class Progress:
    def __init__(self, stream: TextIO | None) -> None:
        self._outlet = _Outlet(stream)
        self._is_terminal = stream is not None and stream.isatty()
        self._tasks: list[Task] = []
        self._due = 0.0
        self._logged: dict[Task, tuple[str, float]] = {}  # each task's label and count at the last log line
        self._bar: Bar | None = None
        self._drawing = threading.RLock()
        _compile_notice.say = self.say if stream else None

    def say(self, message: str) -> None:
        with self._drawing:
            self._erase()
            self._outlet.write(message + "\n")

    @contextmanager
    def task(self, label: str, total: float | None = None) -> Iterator[Task]:
        """Show a task while it lasts.

        When tasks nest, a bar shows the outermost, and a log shows the outermost that has advanced.
        """
        if not self._tasks:
            self._due = now() + _QUIET_SECONDS
        self._tasks.append(task := Task(label, total))
        try:
            yield task
        finally:
            with self._drawing:
                self._tasks.remove(task)  # not always the last, since a generator may hold one
                if not self._tasks:
                    self._erase()

    def refresh(self) -> None:
        """Show the task again, if that is due. Any thread may call this, as often as it likes."""
        if not self._outlet.stream or not self._tasks or now() < self._due:
            return
        self._due = now() + (_BAR_SECONDS if self._is_terminal else _LOG_SECONDS)
        with self._drawing:
            if self._tasks:
                self._show()

    def _show(self) -> None:
        from coupsur.solvers.runtime import meters  # most work ends before tqdm is needed

        news = self._tasks[0] if self._is_terminal else self._news()
        task = news or self._tasks[0]
        done, total = (task.done, task.total) if news else (0, None)
        reading = meters.Reading(task.label, done, total, now() - task.started)
        if not self._is_terminal:
            self._outlet.write(meters.line(reading) + "\n")
        elif self._bar is None:
            self._bar = meters.Bar(self._outlet, reading)
        else:
            self._bar.show(reading)

    def _news(self) -> Task | None:
        """The outermost task that has changed since the last log line, or None if none has."""
        before, self._logged = self._logged, {task: (task.label, task.done) for task in list(self._tasks)}
        return next((task for task, state in self._logged.items() if state != before.get(task)), None)

    def _erase(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def time_text(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def size_text(size: int) -> str:
    if size >= 1 << 70:
        return f"10^{int(math.log10(size))} bytes"
    power = max(size.bit_length() - 1, 0) // 10
    return f"{size / 1024**power:.1f} {'KMGTPE'[power - 1]}iB" if power else f"{size} bytes"
