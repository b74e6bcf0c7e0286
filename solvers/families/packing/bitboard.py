"""Count and list packings with the bitboard searches, on all threads."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import methodcaller

from coupsur.games.compiling.jit import Array
from coupsur.solvers.families.packing.front import NODE
from coupsur.solvers.families.packing.plain import Options, PlainSearch
from coupsur.solvers.families.packing.problem import Problem
from coupsur.solvers.families.packing.search import SlicedSearch
from coupsur.solvers.families.packing.symmetry import Pivot, Symmetries
from coupsur.solvers.families.packing.window import WindowLayout, WindowPlan, WindowSearch
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run

Searches = Callable[[int, int], SlicedSearch]  # takes a share's number and the number of shares

SHARES_A_THREAD = 4
COUNTING_BLOCK = 1 << 13  # nodes in a level: enough to merge many, few enough to stay in the cache
LISTING_BLOCK = 1 << 8  # a small block reaches the first packing sooner


class Bitboard:
    """The bitboard engine. The problem must have pieces left to place, and no `obstacle`."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.problem, self.run = problem, run
        self._layout = WindowLayout(problem)
        self._memory = run.room

    def pivot(self, symmetries: Symmetries) -> Pivot | None:
        """The piece to place first, if the search can start with it."""
        pivot = symmetries.pivot
        return pivot if pivot and self._layout.usable and self._layout.can_start_with(pivot) else None

    def count(self, symmetries: Symmetries) -> int:
        """Count every packing, with symmetric images counted separately.

        Conditions on pairs are not applied.
        """
        return self._total(self._searches(self.pivot(symmetries), 0), "Counting packings")

    def count_kept(self, symmetries: Symmetries, symmetry: int) -> int:
        """Count the packings that are their own image under this symmetry."""
        orbits = symmetries.orbits(symmetry)
        if not orbits:
            return 0
        searches = partial(PlainSearch, Options(self.problem, orbits, 0))
        return self._total(searches, "Counting symmetric packings")

    def packings(self, pivot: Pivot | None, batch_size: int) -> Iterator[Array]:
        """Yield a batch of packings, often empty, after each slice of work. The order is repeatable."""
        searches, shares = self._searches(pivot, batch_size), self._shares()
        waiting = list(range(shares))[::-1]
        active: list[SlicedSearch] = []
        while waiting or active:
            while waiting and len(active) < self.run.threads:
                active.append(searches(waiting.pop(), shares))
            for batch in self.run.lending(self.run.map(methodcaller("advance"), active)):
                yield self.problem.meeting_pairs(batch)
            active = [search for search in active if not search.finished]

    def _shares(self) -> int:
        return 1 if self.run.threads == 1 else SHARES_A_THREAD * self.run.threads

    def _searches(self, pivot: Pivot | None, batch_size: int) -> Searches:
        """A maker of searches that list `batch_size` packings at a time, or that only count if that is 0."""
        if not self._layout.usable:
            singles = [[placement] for placement in range(len(self.problem.kinds))]
            return partial(PlainSearch, Options(self.problem, singles, batch_size))
        bytes_a_node = self.run.threads * (self.problem.depth + 1) * NODE.itemsize
        block = LISTING_BLOCK if batch_size else COUNTING_BLOCK
        while block > LISTING_BLOCK and 2 * block * bytes_a_node > self._memory:
            block //= 2
        plan = WindowPlan(self._layout, pivot, batch_size, block)
        self.run.require("the search", memory=plan.capacity * bytes_a_node, advice="Use fewer threads.")
        return partial(WindowSearch, plan)

    def _total(self, searches: Searches, label: str) -> int:
        run = self.run
        shares = SHARES_A_THREAD * run.cluster.threads if run.cluster else self._shares()
        with run.progress.task(label, shares) as task:
            if not run.cluster:
                return sum(run.map(partial(_count_share, run, searches, shares, task), range(shares)))
            total = 0
            for _, count in run.stream(partial(_count_afar, searches, shares), range(shares), one_clock=True):
                total += count
                task.advance()
            return total


def _count_share(run: Run, searches: Searches, shares: int, task: Task, share: int) -> int:
    search, shown = searches(share, shares), 0.0
    while not search.finished and not run.stop[0]:
        search.advance()
        task.advance(search.done - shown)
        shown = search.done
    return search.total


def _count_afar(searches: Searches, shares: int, run: Run, share: int) -> int:
    with run.progress.task("") as task:
        return run.map(partial(_count_share, run, searches, shares, task), [share])[0]
