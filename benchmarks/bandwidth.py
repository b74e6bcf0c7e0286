"""A hunt's sweep, against the speed at which the same threads can read memory in order."""

import json
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from math import comb
from typing import Any

from benchmarks.harness import THREADS, Bench, Row

GOATS = 11  # Bagh-Chal's largest tiers


def bandwidth(bench: Bench) -> Iterator[Row]:
    ours = bench.process([sys.executable, "-m", "benchmarks.bandwidth"])
    moves, rate = ours.answer["moves"], ours.answer["rate"]
    job = f"The bears' steps with {GOATS} goats: {moves / ours.seconds / 1e9:.1f} billion children a second"
    yield Row(
        job, ours, ours.seconds, f"a byte for each, read in order at {rate / 1e9:.0f} GB/s", moves / rate
    )


def _quickest(work: Callable[[], Any]) -> float:
    return min(timeit.repeat(work, number=1, repeat=5))


def _measure() -> None:
    import numpy as np

    import coupsur
    from coupsur.games.families.hunt.chase import HUNTERS
    from coupsur.model.limits import start_run
    from coupsur.solvers.families.hunt.index import Index
    from coupsur.solvers.families.hunt.shares import Share
    from coupsur.solvers.families.hunt.sweeps import Children, Sweeps
    from coupsur.solvers.runtime.team import Team
    from coupsur.solvers.runtime.workspace import Workspace

    run, index = (
        start_run({"threads": THREADS, "progress": False}),
        Index(coupsur.game("bagh-chal").definition),
    )
    sweeps, shape = Sweeps(Share(index, Team()), run, Workspace(None, run.memory)), index.shape(GOATS)
    theirs, ours = (sweeps.new_codes(index.length(GOATS)) for _ in range(2))
    theirs.fill(1)
    steps, free = sweeps.share.steps[HUNTERS], index.rules.board.size - index.rules.chase.hunters
    settle = partial(sweeps.settle, shape, [Children(steps, shape, theirs)], ours)
    seconds = _quickest(partial(sweeps.each, settle, sweeps.spans(shape)))
    reading = _quickest(partial(run.map, np.max, np.array_split(theirs, THREADS)))
    moves = int(steps.first[-1]) * comb(free - 1, GOATS)  # a step needs one cell to be empty
    print(json.dumps({"seconds": seconds, "moves": moves, "rate": len(theirs) / reading}))


QUICK = [bandwidth]
LONG = []

if __name__ == "__main__":
    _measure()
