"""What a piece of work may use (threads, memory, time, a table folder, a cluster), and how it spreads."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from coupsur.games.contract.errors import LimitError, TimeUp
from coupsur.solvers.runtime.clock import now
from coupsur.solvers.runtime.machine import free_memory, usable_cores
from coupsur.solvers.runtime.progress import Progress, size_text
from coupsur.solvers.storage.store import Store

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_SHARE_OF_FREE_MEMORY = 0.8


class Workers(Protocol):
    """What a run asks of a cluster. A cluster's workers make runs of their own, so this module does not import it."""

    threads: int  # of all workers together

    def stream(
        self,
        function: Callable[[Any, Any], Any],
        items: Iterable[Any],
        settings: dict[str, Any],
        waiting: Callable[[], None],
    ) -> Generator[tuple[int, Any], None, None]:
        """Call `function(run, item)` for each item, with a run made from `settings`. Yield indexes and results."""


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
    ) -> None:
        self.store = store
        self.cluster = cluster
        self._threads = threads
        self.seconds = seconds
        self.values_only = values_only
        self.progress = progress or Progress(None)
        self._memory = memory
        # A kernel that may run long polls `atomic_load(stop, 0)`, and returns at once when it is set.
        self.stop = np.zeros(1, np.int64)
        self.begin()

    def begin(self, spent: float = 0) -> None:
        """Start the clock: each question has the whole time limit, less what it has `spent`."""
        self.stop[0] = 0
        self._started = now() - spent

    def elapsed(self) -> float:
        """Seconds of work, without imports and compilation."""
        return now() - self._started

    def check_time(self) -> None:
        """Keep the progress display alive, and raise TimeUp past the limit."""
        self.progress.refresh()
        if self.seconds is not None and self.elapsed() > self.seconds:
            raise TimeUp(f"stopped by the time limit of {self.seconds:g} s")

    @cached_property
    def threads(self) -> int:
        return self._threads or usable_cores()

    @cached_property
    def memory(self) -> int:
        return self._memory or int(free_memory() * _SHARE_OF_FREE_MEMORY)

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

        This thread only waits, so it sees Ctrl-C and the time limit at once. It then sets `stop`, lets the
        calls in hand return, and raises: no result of a call that was cut short is ever returned.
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
        """Call `work(start, stop)` over `range(total)`, in slices of `size` that each end soon."""
        if 0 < total <= size:
            self.check_time()
            return [work(0, total)]
        return self.map(lambda start: work(start, min(start + size, total)), range(0, total, size))

    def ahead(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """As `map`, for any number of items: the results come in order, while the threads work on the next few."""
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
        """Call `work(run, item)` on the cluster, or else here in turn. Yield each index and result as it ends.

        All must be picklable, and a call may be repeated if its worker dies. A call on a worker has a `Run` of
        its own, with the whole time limit, unless all the calls are under this run's `one_clock`.
        """
        if self.cluster is None:
            return ((index, work(self, item)) for index, item in enumerate(items))
        folder = self.store.folder
        settings = {
            "folder": folder.absolute() if isinstance(folder, Path) else folder,
            "memory": self._memory,
            "seconds": None if one_clock else self.seconds,
            "values_only": self.values_only,
        }
        return self.cluster.stream(
            work, items, settings, self.check_time if one_clock else self.progress.refresh
        )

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
