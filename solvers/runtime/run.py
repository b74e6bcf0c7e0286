"""The resources of a piece of work (threads, memory, time, a table folder, a cluster), and parallel maps."""

import math
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from coupsur.games.contract.errors import LimitError, TimeUp
from coupsur.solvers.runtime.clock import now
from coupsur.solvers.runtime.machine import free_memory, usable_cores
from coupsur.solvers.runtime.progress import Progress, size_text
from coupsur.solvers.runtime.team import Team
from coupsur.solvers.storage.store import Store

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_SHARE_OF_FREE_MEMORY = 0.8
_GAUGING_SECONDS = 0.005
_STOPPING_SHARE = 1.01  # work stops above this fraction of the memory limit
_GRACE_SECONDS = 0.25


class Overrun(BaseException):
    """Raised by the watchdog at an arbitrary point. No solver may catch it: its state may be inconsistent."""

    error: LimitError


def time_up(seconds: float) -> TimeUp:
    return TimeUp(f"stopped by the time limit of {seconds:g} s")


class Measure(Protocol):
    """What a run asks of a `memory.Gauge`."""

    @property
    def room(self) -> int: ...

    def begin(self) -> None: ...

    def share(self) -> float: ...

    def error(self) -> LimitError: ...


class Watch(Protocol):
    """What a run asks of the `watchdog.Watchdog` of its command."""

    @property
    def gauge(self) -> Measure | None: ...

    def time_left(self) -> float: ...

    def question(self) -> AbstractContextManager[None]: ...


class Workers(Protocol):
    """What a run needs from a cluster. It is a protocol because the cluster's code imports this module."""

    threads: int  # of all workers together

    def stream(
        self,
        function: Callable[[Any, Any], Any],
        items: Iterable[Any],
        settings: dict[str, Any],
        waiting: Callable[[], None],
    ) -> Generator[tuple[int, Any], None, None]:
        """Call `function(run, item)` on each item, with a run built from `settings`.

        Yield each item's index and result as it finishes.
        """

    def together(
        self,
        function: Callable[[Any, Team], Any],
        most: int,
        settings: dict[str, Any],
        waiting: Callable[[], None],
    ) -> list[Any]:
        """Call `function(run, team)` on each worker at once, or on `most` of them."""


class Run:
    def __init__(
        self,
        store: Store,
        *,
        threads: int | None = None,
        memory: int | None = None,
        seconds: float | None = None,
        values_only: bool = False,
        progress: Progress | None = None,
        cluster: Workers | None = None,
        gauge: Measure | None = None,
        watch: Watch | None = None,
    ) -> None:
        self.store = store
        self.cluster = cluster
        self._threads = threads
        self.seconds = seconds
        self.values_only = values_only
        self.progress = progress or Progress(None)
        self._memory = memory
        self.gauge, self._watch = gauge, watch
        self._gauged = -math.inf
        self._until: float | None = None  # a deadline that `begin` does not move
        # A kernel that may run long polls `atomic_load(stop, 0)`, and returns at once when it is set.
        self.stop = np.zeros(1, np.int64)
        self.begin()

    def begin(self, spent: float = 0) -> None:
        """Start the clock. Each question gets the whole time limit, less the seconds already `spent`."""
        self.stop[0] = 0
        self._begun = now()
        self._started = self._begun - spent
        if self.gauge and self._until is None:
            self.gauge.begin()

    @contextmanager
    def question(self) -> Iterator[Callable[[], float]]:
        """Put all the work of the block under one time limit.

        Yield a function that returns the seconds spent.
        """
        self.begin()
        started = self._begun
        with (
            self.allowing(self.seconds or math.inf),
            self._watch.question() if self._watch else nullcontext(),
        ):
            yield lambda: now() - started

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """If there is a time limit, give the block this many seconds in place of the time that is left."""
        kept, self._until = self._until, now() + seconds
        try:
            yield
        finally:
            self._until = kept

    def sharing(self, share: float) -> AbstractContextManager[None]:
        """The block has only this share of the time that is left."""
        left = self.time_left()
        return self.allowing(min(left, left * share))

    def time_left(self) -> float:
        """The seconds left: negative past the limit, and infinite if there is no limit."""
        if self.seconds is None:
            return math.inf
        left = self.seconds - self.elapsed() if self._until is None else self._until - now()
        return min(left, self._watch.time_left()) if self._watch else left

    def is_overdue(self) -> bool:
        """Whether the grace period is over, in which a solver past its limit may still finish quick work."""
        if self.time_left() > -_GRACE_SECONDS:
            return False
        is_command_late = self._watch is not None and self._watch.time_left() < -_GRACE_SECONDS
        return is_command_late or self._until is not None or now() - self._begun > _GRACE_SECONDS

    def elapsed(self) -> float:
        """Seconds of work, without imports and compilation."""
        return now() - self._started

    def check_time(self) -> None:
        """Refresh the progress display. Raise TimeUp past the time limit, or LimitError past the memory."""
        self.progress.refresh()
        if self.seconds is not None and self.time_left() < 0:
            raise time_up(self.seconds)
        if self.gauge and now() - self._gauged > _GAUGING_SECONDS:
            if self.gauge.share() > _STOPPING_SHARE:
                raise self.gauge.error()
            self._gauged = now()

    @cached_property
    def threads(self) -> int:
        return self._threads or usable_cores()

    @cached_property
    def memory(self) -> int:
        return self._memory or int(free_memory() * _SHARE_OF_FREE_MEMORY)

    @property
    def room(self) -> int:
        """The memory limit, less what a command's own code takes. Adjustable work is fitted to this."""
        return min(self.memory, self.gauge.room) if self.gauge else self.memory

    def lending(self, items: Iterable[Item]) -> Iterator[Item]:
        """Yield items to a caller in Python, without counting the memory that it takes between them."""
        for item in items:
            yield item
            if self.gauge:
                self.gauge.begin()

    def require(self, what: str, *, memory: int = 0, disk: int = 0, advice: str = "") -> None:
        """Refuse work that would not fit."""
        if memory > self.memory:
            room = f"{size_text(memory)} of memory, and {size_text(self.memory)} may be used"
        elif disk and (free := self.store.free_space()) is not None and disk > free:
            room = f"{size_text(disk)} of disk, and {size_text(free)} is free in {self.store.folder}"
        else:
            return
        raise LimitError(f"{what} needs about {room}. {advice}".strip())

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Call `work` on every item, on all threads, starting them in order.

        The calling thread only waits, so it notices Ctrl-C and the time limit at once. It then sets `stop`,
        waits for the running calls to return, and raises. So the result of an interrupted call is never
        returned.
        """
        self.check_time()
        queue = list(enumerate(items))[::-1]
        results: list[Any] = [None] * len(queue)
        failures: list[BaseException] = []

        def serve(done: threading.Event) -> None:
            try:
                while not self.stop[0] and (job := _pop(queue)):
                    results[job[0]] = work(job[1])
            except BaseException as failure:
                failures.append(failure)
                self.stop[0] = 1
            finally:
                done.set()

        workers = [threading.Event() for _ in range(min(self.threads, len(queue)))]
        try:
            for done in workers:
                threading.Thread(target=serve, args=(done,), daemon=True).start()
            for done in workers:
                while not done.wait(_POLL_SECONDS):
                    self.check_time()
        except BaseException:
            self.stop[0] = 1
            raise
        finally:
            for done in workers:
                done.wait()
            self.stop[0] = 0
        if failures:
            raise failures[0]
        return results

    def map_ranges(self, work: Callable[[int, int], Result], total: int, size: int) -> list[Result]:
        """Call `work(start, stop)` over `range(total)`, in slices of `size`. Each slice should be quick."""
        if 0 < total <= size:
            self.check_time()
            return [work(0, total)]
        return self.map(lambda start: work(start, min(start + size, total)), range(0, total, size))

    def ahead(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
        """As `map`, but lazily: yield the results in order, while the threads work on the next few items."""
        from concurrent.futures import Future, ThreadPoolExecutor, wait

        def first() -> Result:
            self.check_time()
            while not wait([waiting[0]], _POLL_SECONDS).done:
                self.check_time()
            return waiting.popleft().result()

        waiting: deque[Future[Result]] = deque()
        pool = ThreadPoolExecutor(self.threads)
        try:
            for item in items:
                waiting.append(pool.submit(work, item))
                if len(waiting) > self.threads:
                    yield first()
            while waiting:
                yield first()
        finally:
            self.stop[0] = bool(waiting)
            pool.shutdown(cancel_futures=True)
            self.stop[0] = 0

    def stream(
        self, work: "Callable[[Run, Item], Result]", items: Iterable[Item], *, one_clock: bool = False
    ) -> Generator[tuple[int, Result], None, None]:
        """Call `work(run, item)` on the cluster, or else here. Yield each index and result as it ends.

        The work, items and results must be picklable, and a call may be repeated if its worker dies. A call
        on a worker has its own `Run` with the whole time limit. With `one_clock`, all calls share this run's
        time limit instead.
        """
        if self.cluster is None:
            return ((index, work(self, item)) for index, item in enumerate(items))
        waiting = self.check_time if one_clock else self.progress.refresh
        return self.cluster.stream(work, items, self._settings(None if one_clock else self.seconds), waiting)

    def together(
        self, work: "Callable[[Run, Team], Result]", most: int, waiting: Callable[[], None]
    ) -> list[Result]:
        """Have up to `most` workers call `work(run, team)` at once, each with all its threads.

        `waiting` is called often, and may raise to stop them. Raise MemberLost if one of them dies.
        """
        assert self.cluster is not None
        return self.cluster.together(work, most, self._settings(None), waiting)

    def _settings(self, seconds: float | None) -> dict[str, Any]:
        """The settings from which a worker builds its own `Run`."""
        folder = self.store.folder
        return {
            "folder": folder.absolute() if isinstance(folder, Path) else folder,
            "memory": self._memory,
            "seconds": seconds,
            "values_only": self.values_only,
        }

    def spread(
        self, work: "Callable[[Run, Item], Result]", items: Iterable[Item], *, one_clock: bool = False
    ) -> list[Result]:
        """As `stream`, but return all the results, in the order of the items."""
        results = dict(self.stream(work, items, one_clock=one_clock))
        return [results[index] for index in range(len(results))]


def _pop(queue: list[Item]) -> Item | None:
    try:
        return queue.pop()
    except IndexError:
        return None
