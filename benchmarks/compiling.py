"""The first run on a machine, when Numba's cache is empty."""

import sys
import tempfile
from collections.abc import Iterator

from benchmarks.harness import Bench, Row, Timing
from coupsur.games.catalogue import GAMES

_SOLVE = """
import contextlib, json, sys, coupsur
from coupsur.games.contract.errors import LimitError
from coupsur.solvers.runtime.clock import now
solve, started = coupsur.solve, now()
with contextlib.suppress(LimitError):
    solve(sys.argv[1], time=2, progress=False)
print(json.dumps({"seconds": now() - started}))
"""


def _cold(bench: Bench, *arguments: str) -> Timing:
    with tempfile.TemporaryDirectory() as empty:
        folders = [f"NUMBA_CACHE_DIR={empty}/code", f"COUPSUR_TABLES={empty}/tables"]
        return bench.process(["env", *folders, sys.executable, *arguments])


def _importing(bench: Bench) -> float:
    return bench.process([sys.executable, "-c", "import numba"], 5).wall


def cold_start(bench: Bench) -> Iterator[Row]:
    ours = min(
        (_cold(bench, "-m", "coupsur.cli", "solve", "nim") for _ in range(3)), key=lambda timing: timing.wall
    )
    yield Row(
        "`solve nim`, with nothing compiled", ours, ours.wall, "`import numba`", _importing(bench), 1 / 15
    )


def slowest_compilation(bench: Bench) -> Iterator[Row]:
    """Each game's process, less its two seconds of solving at most."""
    timings = {entry.name: _cold(bench, "-c", _SOLVE, entry.name) for entry in GAMES}
    name, ours = max(timings.items(), key=lambda its: its[1].wall - its[1].seconds)
    job = f"Compiling `solve {name}`, the slowest of {len(timings)} games"
    yield Row(job, ours, ours.wall - ours.seconds, "`import numba`", _importing(bench), 1 / 100)


QUICK = [cold_start]
LONG = [slowest_compilation]
