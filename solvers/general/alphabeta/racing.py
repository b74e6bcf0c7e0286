"""Start the threads of one search. Each watches the clock itself, and leaves its stack for the caller to read."""

from collections.abc import Callable
from contextlib import suppress

from coupsur.games.contract.errors import TimeUp
from coupsur.solvers.runtime.run import Run


def race(run: Run, serve: Callable[[int], None], threads: int) -> None:
    """Call `serve` on each thread with the thread's number.

    Reaching the time limit ends the race without an error.
    """
    if threads == 1:
        serve(0)
    else:
        with suppress(TimeUp):
            run.map(serve, range(threads))
