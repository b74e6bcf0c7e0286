"""Send positions to a cluster, in an order that avoids searches which an earlier result makes needless."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from coupsur.solvers.families.placement.nodes import Node
from coupsur.solvers.families.placement.searcher import GameFacts, job_of, packed, search_afar
from coupsur.solvers.runtime.run import Run

# Quick positions go several to a task, since Dask spends about 10 ms on each task.
_LEAST_TASK_SECONDS, _TASK_SECONDS = 0.1, 0.5
_PROMISING = 16  # a list with so many won positions and no lost one will probably be searched to its end
_ENDED_FOR_EACH_OPEN = 4  # so many lists must end for each extra open one, as an early list often suffices


@dataclass(eq=False)
class Candidates:
    """Positions to solve in order until one is lost for the side to move. With `go_on`, all are solved."""

    nodes: Sequence[Node]
    waiting: deque[int]  # the indexes of those that have not been sent
    go_on: bool = False
    when_solved: Callable[[], None] = lambda: None  # called for each position
    when_done: Callable[[], None] = lambda: None
    is_needed: Callable[[], bool] = lambda: True  # false once another list has made this one pointless
    solved: int = 0
    lost: list[int] = field(default_factory=list)
    awaited: set[int] = field(default_factory=set)  # the first index of each task that is still running

    def is_wanted(self, index: int) -> bool:
        return self.is_needed() and (self.go_on or not self.lost or index < min(self.lost))

    def note(self, index: int, is_lost: bool) -> None:
        self.solved += 1
        if is_lost:
            self.lost.append(index)
        self.when_solved()

    @property
    def has_more(self) -> bool:
        return any(map(self.is_wanted, islice(self.waiting, 1)))

    @property
    def is_done(self) -> bool:
        return not self.has_more and not any(map(self.is_wanted, self.awaited))


class Dispatcher:
    """Solves lists of `Candidates` on the cluster.

    `known(node)` says whether the side to move wins, or None if that needs a search. `record(node, index)`
    receives each search's result: the index of a winning move, or NO_WIN.
    """

    def __init__(
        self,
        run: Run,
        game: GameFacts,
        known: Callable[[Node], bool | None],
        record: Callable[[Node, int], None],
    ) -> None:
        self._run, self._game, self._known, self._record = run, game, known, record
        self._pace = _TASK_SECONDS  # a moving average of the seconds that a position takes

    def solve(self, lists: Iterable[Callable[[], Candidates]], largest: int) -> None:
        """Solve the lists. Most end early, so several run at once, at first with one task each.

        A list is built only when its turn comes, so that it can use everything found by then.
        """
        unopened, opened, sent = deque(lists), list[Candidates](), list[tuple[Candidates, list[int]]]()
        total = len(unopened)

        def close() -> None:
            while done := next((candidates for candidates in opened if candidates.is_done), None):
                opened.remove(done)
                done.when_done()

        def choose() -> Candidates | None:
            ready = [candidates for candidates in opened if candidates.has_more]
            if any(candidates.solved >= _PROMISING for candidates in ready):
                return ready[0]  # the earliest list, whose result may make the later ones pointless
            may_open = len(ready) * _ENDED_FOR_EACH_OPEN <= total - len(unopened) - len(opened)
            if unopened and may_open and all(candidates.awaited for candidates in ready):
                opened.append(unopened.popleft()())
                return opened[-1]
            return min(ready, key=lambda candidates: len(candidates.awaited), default=None)

        def tasks() -> Iterator[tuple[bytes, bool]]:
            while candidates := choose():
                if batch := self._batch(candidates):
                    sent.append((candidates, batch))
                    candidates.awaited.add(batch[0])
                    yield packed([job_of(candidates.nodes[index]) for index in batch]), candidates.go_on
                close()

        work = partial(search_afar, self._game, largest)
        with closing(self._run.stream(work, tasks(), one_clock=True)) as results:
            for number, (found, seconds) in results:
                self._pace, (candidates, batch) = (self._pace + seconds / len(found)) / 2, sent[number]
                for index, move in zip(batch, found, strict=False):
                    self._record(candidates.nodes[index], move)
                    candidates.note(index, self._known(candidates.nodes[index]) is False)
                candidates.awaited.remove(batch[0])
                close()
                if not opened and not unopened:  # what is still out is no longer wanted
                    break

    def _batch(self, candidates: Candidates) -> list[int]:
        assert self._run.cluster is not None
        # Tasks shrink towards the end of a list, so that the last ones finish together.
        even = len(candidates.waiting) * self._pace / (2 * self._run.cluster.threads)
        size, batch = min(max(even, _LEAST_TASK_SECONDS), _TASK_SECONDS) / self._pace, list[int]()
        while candidates.has_more and len(batch) < size:
            index = candidates.waiting.popleft()
            if (won := self._known(candidates.nodes[index])) is None:
                batch.append(index)
            else:
                candidates.note(index, not won)
        return batch
