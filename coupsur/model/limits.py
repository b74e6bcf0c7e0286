"""The limits on time, memory and threads that every call accepts, and how they are parsed."""

import math
import os
import re
import sys
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypedDict

from coupsur.games.contract.errors import InputError, excerpt

if TYPE_CHECKING:
    from coupsur.solvers.runtime.cluster import Cluster
    from coupsur.solvers.runtime.run import Measure, Run, Watch

MOST_THREADS = 1024

# The watch that enforces the limits over a whole command. It is None in a call from Python.
command_watch: "ContextVar[Watch | None]" = ContextVar("command_watch", default=None)


class Limits(TypedDict, total=False):
    threads: int | None  # by default, all the cores that this process may use
    memory: int | str | None  # bytes, or text such as "4GiB"; most of the free memory by default
    time: float | str | None  # seconds, or text such as "5m"
    tables: str | os.PathLike[str] | None  # the folder of stored tables, or its fsspec URL
    scheduler: Any  # the address of a Dask scheduler, or a `Client`; local threads by default
    values_only: bool  # leave remoteness out where that saves time or space
    progress: bool  # on standard error; on by default


def start_run(limits: Limits) -> "Run":
    from coupsur.solvers.runtime.progress import Progress
    from coupsur.solvers.runtime.run import Run
    from coupsur.solvers.storage.store import Store

    if unknown := set(limits) - set(Limits.__annotations__):
        raise TypeError(f"unexpected argument {min(unknown)!r}; rule options go to coupsur.game()")
    threads, memory, time = limits.get("threads"), limits.get("memory"), limits.get("time")
    if threads is not None and not 1 <= threads <= MOST_THREADS:
        raise InputError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
    size, watch = None if memory is None else read_bytes(memory), command_watch.get()
    return Run(
        Store(limits.get("tables")),
        threads=threads,
        memory=size,
        seconds=None if time is None else read_seconds(time),
        values_only=limits.get("values_only", False),
        progress=Progress(sys.stderr if limits.get("progress", True) else None),
        cluster=_cluster(limits.get("scheduler")),
        gauge=watch.gauge if watch else _gauge(size),
        watch=watch,
    )


def _gauge(size: int | None) -> "Measure | None":
    if size is None:
        return None
    from coupsur.solvers.runtime.memory import Gauge

    return Gauge(size, is_whole=False)


def _cluster(scheduler: Any) -> "Cluster | None":
    if scheduler is None:
        return None
    from coupsur.solvers.runtime.cluster import Cluster

    return Cluster(scheduler)


def read_bytes(size: int | str) -> int:
    """Parse a memory size. K, M, G and T are powers of 1024, however they are spelled."""
    found = re.fullmatch(r"(\d{1,20}(?:\.\d+)?)\s*(?:([kmgt])i?)?[bo]?", str(size).strip().lower())
    if not found or not (amount := int(float(found[1]) * 1024 ** " kmgt".index(found[2] or " "))):
        raise InputError(f"cannot read the memory limit {excerpt(str(size))}: write it as 500MiB or 4GiB")
    return amount


def read_seconds(time: float | str) -> float:
    found = re.fullmatch(r"([\d.e+-]+)\s*(ms|s|m|min|h)?", str(time).strip().lower())
    try:
        seconds = (
            float(found[1]) * {"ms": 0.001, "m": 60, "min": 60, "h": 3600}.get(found[2], 1) if found else 0
        )
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise InputError(f"cannot read the time limit {excerpt(str(time))}: write it as 30, 30s, 5m or 2h")
    return seconds
