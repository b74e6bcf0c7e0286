"""Send tasks to a Dask cluster, slightly more than it has threads, and collect the results as they finish."""

import asyncio
import atexit
import io
import logging
import pickle
import queue
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from coupsur.games.contract.errors import CoupsurError, InputError, excerpt
from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.rules import Rules
from coupsur.solvers.runtime.mail import open_box, take_part
from coupsur.solvers.runtime.team import MemberLost, Team
from coupsur.solvers.runtime.worker import code_digest, serve

ANSWER_SECONDS = 5  # how long the scheduler has to accept a connection
_SILENT_SECONDS = 30  # how long a scheduler may be silent, or a cluster have no worker
_POLL_SECONDS, _COUNT_SECONDS = 0.05, 1.0
_TASKS_A_THREAD = 2
_KEPT = "What was stored is kept, and the same command resumes."

_clients: dict[str, Any] = {}


class Cluster:
    def __init__(self, scheduler: Any) -> None:
        """`scheduler` is an address or a `Client`. A `Client` that is passed in is never closed here."""
        self._client = _connect(scheduler) if isinstance(scheduler, str) else scheduler
        if not hasattr(self._client, "nthreads"):
            raise InputError(f"the scheduler is an address or a dask Client, not {excerpt(repr(scheduler))}")
        self._manned_at = time.monotonic()
        self._count()

    def _count(self) -> None:
        """Refresh the list of workers and their total `threads`, since workers may join and leave."""
        try:
            self._workers: dict[str, int] = self._client.nthreads(callback_timeout=_SILENT_SECONDS)
        except Exception:  # a time-out, a closed connection or a closed client, each in its own way
            raise CoupsurError(f"the Dask scheduler no longer answers. {_KEPT}") from None
        self.threads, self._counted_at = max(sum(self._workers.values()), 1), time.monotonic()
        if self._workers:
            self._manned_at = self._counted_at

    def stream(
        self,
        function: Callable[[Any, Any], Any],
        items: Iterable[Any],
        settings: dict[str, Any],
        waiting: Callable[[], None],
        team: Sequence[str] = (),
    ) -> Generator[tuple[int, Any], None, None]:
        """Run `function` on each item, and yield each item's index and result as it finishes.

        Items are drawn from the iterable only as they are sent. `waiting` is called often, and may raise to
        stop the work.

        With a `team` of worker addresses, item i runs on worker i and on no other.
        """
        is_alone = bool(team) or (isinstance(items, Sized) and len(items) == 1)
        job = _pickled((function, settings | {"alone": is_alone}))
        unsent, sent = enumerate(items), dict[Any, int]()
        ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._manned_at = time.monotonic()
        try:
            while True:
                while len(sent) < _TASKS_A_THREAD * self.threads and (task := next(unsent, None)):
                    future = self._submit(job, _pickled(task[1]), -task[0], team[task[0] : task[0] + 1])
                    sent[future] = task[0]
                    future.add_done_callback(partial(_fetch, ended))
                if not sent:
                    return
                waiting()
                self._watch()
                self._check_team(team)
                try:
                    future, result, error = ended.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    continue
                if error and team:  # one member's death can make the others fail in any way
                    self._count()
                    self._check_team(team)
                if error:
                    raise error
                yield sent.pop(future), result
        finally:
            for future in sent:  # a worker then drops the task, or stops it
                future.release()

    def together(
        self,
        function: Callable[[Any, Team], Any],
        most: int,
        settings: dict[str, Any],
        waiting: Callable[[], None],
    ) -> list[Any]:
        """Run `function` on a team of up to `most` current workers, preferring those with most threads."""
        self._manned_at = time.monotonic()
        self._count()
        while not self._workers:
            time.sleep(_POLL_SECONDS)
            waiting()
            self._watch()
        workers = dict(sorted(self._workers.items(), key=lambda worker: (-worker[1], worker[0]))[:most])
        name, members = uuid.uuid4().hex, range(len(workers))
        for work in (partial(open_box, name, len(workers)), partial(take_part, function, name, workers)):
            results = dict(self.stream(work, members, settings, waiting, list(workers)))
        return [results[member] for member in members]

    def _submit(self, job: bytes, item: bytes, priority: int, workers: Sequence[str]) -> Any:
        if self._client.status != "running":
            raise CoupsurError(f"the Dask scheduler no longer answers. {_KEPT}")
        return self._client.submit(
            serve, code_digest(), job, item, pure=False, priority=priority, workers=workers or None
        )

    def _check_team(self, team: Sequence[str]) -> None:
        if lost := set(team) - self._workers.keys():
            raise MemberLost(f"the worker {min(lost)} has left the cluster")

    def _watch(self) -> None:
        if time.monotonic() - self._counted_at > _COUNT_SECONDS:
            self._count()
            if self._counted_at - self._manned_at > _SILENT_SECONDS:
                raise CoupsurError(
                    f"the Dask cluster has had no worker for {_SILENT_SECONDS} s: start one with `dask worker`. {_KEPT}"
                )


def _pickled(content: Any) -> bytes:
    """Pickle a user's game by value, wherever it is in `content`.

    By name, a worker might load another copy.
    """
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, Rules) and (known := provenance_of(thing)):
                return known.reduce(thing)
            return super().reducer_override(thing)

    Pickler(file := io.BytesIO()).dump(content)
    return file.getvalue()


def _fetch(ended: queue.SimpleQueue[Any], future: Any) -> None:
    """Fetch a result on a thread of its own. If its worker has just died, Dask may wait for it for ever."""

    def fetch() -> None:
        try:
            ended.put((future, _result(future), None))
        except BaseException as error:
            ended.put((future, None, error))

    threading.Thread(target=fetch, daemon=True).start()


def _result(future: Any) -> Any:
    from distributed import KilledWorker

    if future.status == "cancelled":
        raise CoupsurError(f"the Dask scheduler dropped a task, or no longer answers. {_KEPT}")
    try:
        result, error = pickle.loads(future.result())
    except KilledWorker:
        raise CoupsurError(f"several workers died on one task, perhaps for want of memory. {_KEPT}") from None
    except (ImportError, RuntimeError) as failure:
        if isinstance(failure, RuntimeError) and "deserializ" not in str(failure):
            raise
        raise InputError("the Dask scheduler and every worker need the same coupsur installed") from None
    if error is not None:
        raise error
    return result


def _connect(address: str) -> Any:
    """Connect to a scheduler, or reuse the open connection to its address."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a scheduler needs Dask. In the coupsur folder, install it with: pip install ".[dask]"'
        ) from None
    if address in _clients and _clients[address].status == "running":
        return _clients[address]
    advice = "Start one with `dask scheduler`, and give the address that it prints."
    if not address.strip():
        raise InputError(f"the address of the Dask scheduler is empty. {advice}")
    try:
        with ThreadPoolExecutor(1) as pool:  # a notebook's own thread already runs an event loop
            pool.submit(asyncio.run, _greet(address.strip())).result()
        _clients[address] = Client(address.strip(), timeout=ANSWER_SECONDS, set_as_default=False)
    except (OSError, TimeoutError):
        raise InputError(f"no Dask scheduler answers at {excerpt(address)}. {advice}") from None
    except Exception:  # an address that Dask cannot read, or an answer that it cannot
        raise InputError(f"{excerpt(address)} is not the address of a Dask scheduler. {advice}") from None
    atexit.register(_close, _clients[address])
    return _clients[address]


async def _greet(address: str) -> None:
    """Check that a scheduler answers.

    A `Client` would wait for ever on a port that accepts and stays silent.
    """
    from distributed import Security
    from distributed.comm import connect

    arguments = Security().get_connection_args("client")
    comm = await asyncio.wait_for(connect(address, ANSWER_SECONDS, **arguments), ANSWER_SECONDS)
    await comm.close()


def _close(client: Any) -> None:
    """Close a client at exit, quietly: one that has lost its scheduler would log a traceback."""
    logging.getLogger("distributed.client").disabled = True
    with suppress(Exception):
        client.close(timeout=1)
