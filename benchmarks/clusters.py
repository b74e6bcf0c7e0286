"""Dask workers of one thread each, on this machine, against two local threads."""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.harness import GIB, THREADS, Bench, Row, agree, require
from coupsur.solvers.runtime.mail import SENT

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
TARGET = 0.8  # on a job of a minute or more
SMALL_HUNT = "stats bagh-chal -r size=4x5 -r goats=2 -r captures=2"
CAP = 3 * GIB  # Au Coin's tier of 14 whites has 6.6 billion positions, of a byte each


@contextmanager
def _cluster(workers: int = THREADS, *options: str) -> Iterator[Any]:
    """`dask scheduler` and `dask worker`, as the manual starts them. Gives a client."""
    require("distributed")
    from distributed import Client

    with tempfile.TemporaryDirectory() as folder, ExitStack() as started:
        file = Path(folder, "scheduler.json")
        for words in [("scheduler", "--port", "0"), *[("worker", "--nthreads", "1", *options)] * workers]:
            command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", str(file)]
            process = started.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            started.callback(process.terminate)
        while not (file.exists() and file.stat().st_size):
            time.sleep(0.1)
        with Client(json.loads(file.read_text())["address"]) as client:
            client.wait_for_workers(workers, timeout=60)
            yield client


def _records(tables: Path) -> dict[str, bytes]:
    """A hunt's records hold the checksum of each of its files."""
    return {path.parent.name: path.read_bytes() for path in tables.glob("*/scores-*/part.json")}


def _compare(bench: Bench, warm_up: str, job: str, field: str) -> Iterator[Row]:
    bench.ours(*warm_up.split())
    with bench.large_tables() as here:
        local, records = bench.ours(*job.split(), tables=here), _records(here)
    with _cluster() as client, tempfile.TemporaryDirectory() as there:
        bench.ours(*warm_up.split(), "--scheduler", client.scheduler.address)
        spread = bench.ours(*job.split(), "--scheduler", client.scheduler.address, tables=Path(there))
        agree((spread.answer[field], _records(Path(there))), (local.answer[field], records))
    yield Row(f"`{job}` on two workers", spread, spread.seconds, "two local threads", local.seconds, TARGET)


def dask_packing(bench: Bench) -> Iterator[Row]:
    return _compare(bench, "pack 6x10 --count", "pack 5x19 --count -r pieces=FFILLNNPPTTUVWXXYYZ", "oriented")


def dask_golomb(bench: Bench) -> Iterator[Row]:
    return _compare(bench, "analyse golomb -r size=5x5", "solve golomb", "best_move")


def dask_deals(bench: Bench) -> Iterator[Row]:
    return _compare(bench, "odds klondike --open --games 40", "odds klondike --open --games 120000", "win")


def dask_tiers(bench: Bench) -> Iterator[Row]:
    return _compare(bench, SMALL_HUNT, "stats bagh-chal", "tiers")


def dask_cycles(bench: Bench) -> Iterator[Row]:
    return _compare(bench, "stats au-coin --where whites<=6", "stats au-coin", "tiers")


def dask_split(bench: Bench) -> Iterator[Row]:
    """Dask kills a worker that passes its cap. The peak is that of the worker that took the most."""
    job = ("stats", "au-coin", "--where", "whites==14")
    with tempfile.TemporaryDirectory() as folder:
        bench.ours(*job, tables=(tables := Path(folder)))
        records = _records(tables)
        shutil.rmtree(next(tables.glob("*/scores-14-0")))
        with _cluster(4, "--memory-limit", str(CAP)) as client:
            workers = client.nthreads()
            spread = bench.ours(*job, "--scheduler", client.scheduler.address, tables=tables)
            usage = client.run(resource.getrusage, resource.RUSAGE_SELF)
        agree((_records(tables), usage.keys()), (records, workers.keys()))
    spread = replace(spread, peak=max(its.ru_maxrss for its in usage.values()) * 1024)
    yield Row("Au Coin's tier of 14 whites on four workers", spread, spread.seconds, memory=CAP)


def _sent(client: Any) -> float:
    """The bytes that the workers have sent to one another so far."""
    return sum(client.run(lambda dask_worker: dask_worker.digests_total[SENT]).values())


def dask_traffic(bench: Bench) -> Iterator[Row]:
    """The measurement behind the estimate for Halte in `docs/clusters.md`."""
    job = ("stats", "halte", "--where", "cars<=6")
    with _cluster() as client:
        bench.ours(*job[:-1], "cars<=4", "--scheduler", client.scheduler.address)  # compile
        before = _sent(client)
        spread = bench.ours(*job, "--scheduler", client.scheduler.address)
        sent = _sent(client) - before
    name = f"`{' '.join(job)}` on two workers, which send {sent / 1e6:.0f} MB and store {spread.disk / 1e6:.0f} MB"
    yield Row(name, spread, spread.seconds)


QUICK = []
LONG = [dask_packing, dask_golomb, dask_deals, dask_tiers, dask_cycles, dask_split, dask_traffic]
