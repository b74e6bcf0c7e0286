"""Search one position on one thread. The threads of a process share a table of positions."""

import pickle
import queue
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import TimeUp
from coupsur.solvers.families.placement.endgame import NO_WIN, STOPPED
from coupsur.solvers.families.placement.nodes import Node
from coupsur.solvers.families.placement.search import (
    SearchState,
    moves_tried,
    new_search,
    search_bytes,
    winning_move,
)
from coupsur.solvers.families.placement.transpositions import FEWEST_SLOTS
from coupsur.solvers.runtime.clock import now
from coupsur.solvers.runtime.run import Run

_MOVES_TO_DOUBLE_TABLE = 280
_MOST_SLOTS, _SLOT_BYTES = 1 << 26, 8


class GameFacts(NamedTuple):
    """All that a search needs to know of the rules, here or on a worker."""

    fingerprint: str  # keeps the tables of different rules apart
    max_moves: int
    last_wins: bool


class Job(NamedTuple):
    moves: Array
    piece_bits: Array
    depth: int


def job_of(node: Node) -> Job:
    return Job(*node.packed(), node.depth)


class Searcher:
    def __init__(self, game: GameFacts) -> None:
        self.game = game
        self._table = np.zeros(0, np.int64)
        self._idle: queue.SimpleQueue[SearchState] = queue.SimpleQueue()

    def make_room(self, run: Run, moves: int) -> None:
        """Size the table for searching a position with this many moves, within the memory limit."""
        threads = run.threads * search_bytes(self.game.max_moves)
        least = threads + FEWEST_SLOTS * _SLOT_BYTES
        run.require("the search", memory=least, advice="Allow more with --memory, or use fewer --threads.")
        slots = min(FEWEST_SLOTS << moves // _MOVES_TO_DOUBLE_TABLE, _MOST_SLOTS)
        while slots > FEWEST_SLOTS and slots * _SLOT_BYTES > (run.room - threads) // 2:
            slots //= 2
        if slots > len(self._table):
            self._table = np.zeros(slots, np.int64)

    def search(self, job: Job, run: Run) -> int:
        """The index of a move that wins, or NO_WIN."""
        return self.search_counting(job, run)[0]

    def search_counting(self, job: Job, run: Run) -> tuple[int, int]:
        """As `search`, but also return how many of the position's moves were tried."""
        try:
            search = self._idle.get_nowait()._replace(stop=run.stop)
        except queue.Empty:
            search = new_search(self.game.max_moves, self.game.last_wins, run.stop)
        search.moves[: len(job.moves)], search.piece_bits[:] = job.moves, job.piece_bits
        index = winning_move(search, self._table, len(job.moves), job.depth)
        tried = moves_tried(search)
        self._idle.put(search)
        if index == STOPPED:
            raise TimeUp("the search was stopped")  # `run.map` reports what stopped it instead
        return int(index), tried


_kept_searcher = lru_cache(1)(Searcher)


def packed(jobs: list[Job]) -> bytes:
    """Pack jobs as bytes.

    Dask's pickler inspects every object in Python, which is slow for many small arrays.
    """
    return pickle.dumps([(job.moves.tobytes(), job.piece_bits.tobytes(), job.depth) for job in jobs])


def _unpacked(task: bytes) -> list[Job]:
    words = partial(np.frombuffer, dtype=np.int64)
    return [Job(words(moves), words(bits), depth) for moves, bits, depth in pickle.loads(task)]


def search_afar(game: GameFacts, largest: int, run: Run, task: tuple[bytes, bool]) -> tuple[list[int], float]:
    """Search a task's positions on a worker, and return the results and the seconds taken.

    The first lost position ends the task, unless the task says to `go_on`.
    """
    content, go_on = task
    searcher = _kept_searcher(game)  # a worker keeps its table from task to task
    searcher.make_room(run, largest)
    found: list[int] = []

    def search(jobs: list[Job]) -> float:
        started = now()
        for job in jobs:
            found.append(searcher.search(job, run))
            if found[-1] == NO_WIN and not go_on:
                break
        return now() - started

    return found, run.map(search, [_unpacked(content)])[0]
