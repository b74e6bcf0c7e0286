"""What a Dask worker runs. The scheduler imports this too, so heavy imports wait until a task comes."""

import ctypes
import hashlib
import pickle
import platform
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from coupsur.games.contract.errors import CoupsurError, InputError, TimeUp

# The fractions of a worker's memory limit that its tasks may use. Dask starts no further task above 0.8,
# which does not matter to a task that runs alone, and kills the worker at 0.95.
_SHARED_MEMORY, _OWN_MEMORY = 0.7, 0.9
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # glibc's numbers for the two settings


@cache
def code_digest() -> str:
    """A hash of coupsur's source code. The workers and their client must have the same one."""
    digest = hashlib.sha256()
    for package in ("coupsur", "coupsur.games", "coupsur.solvers"):
        folder = Path(import_module(package).__path__[0])
        for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.py")):
            if not name.startswith(("games/", "solvers/")):  # in a wheel, those are inside `coupsur`
                digest.update(name.encode() + b"\0" + (folder / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


@cache
def _reuse_freed_memory() -> None:
    """Let glibc keep freed blocks of up to 32 MiB, as it learns to do in an ordinary process.

    Dask starts a worker with `MALLOC_TRIM_THRESHOLD_` set, which stops that learning (see `man mallopt`). Each
    chunk and each buffer would then be mapped anew, and fault on every page.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def serve(code: str, job: bytes, item: bytes) -> bytes:
    """Do one task. Return its result, or the error that is meant for the user."""
    from distributed import get_worker

    worker = get_worker()
    try:
        if code != code_digest():
            raise InputError(f"the worker {worker.address} runs another version of coupsur: install the same")
        _reuse_freed_memory()
        function, settings = pickle.loads(job)
        return pickle.dumps((function(_run_on(worker, **settings), pickle.loads(item)), None))
    except CoupsurError as error:
        return pickle.dumps((None, error))


def _run_on(worker: Any, folder: Any, alone: bool, memory: int | None, **settings: Any) -> Any:
    """A task has one of the worker's threads and its share of the memory, unless it is `alone`."""
    from coupsur.solvers.runtime.run import Run
    from coupsur.solvers.storage.store import Store

    threads, task = worker.state.nthreads, worker.state.tasks.get(worker.get_current_task())

    class TaskRun(Run):
        def check_time(self) -> None:
            if task is not None and task.state == "cancelled":
                raise TimeUp("the task is no longer wanted")
            super().check_time()

    if limit := worker.memory_manager.memory_limit:
        memory = min(memory or limit, int(limit * (_OWN_MEMORY if alone else _SHARED_MEMORY / threads)))
    return TaskRun(Store(folder), threads=threads if alone else 1, memory=memory, **settings)
