"""Share the search among threads, here or on a cluster. Near the root, each move's position is one job."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from coupsur.games.families.placement import Placement
from coupsur.solvers.families.placement.dispatch import Candidates, Dispatcher
from coupsur.solvers.families.placement.endgame import NO_WIN
from coupsur.solvers.families.placement.ledger import Ledger
from coupsur.solvers.families.placement.nodes import Node
from coupsur.solvers.families.placement.searcher import GameFacts, Searcher, job_of
from coupsur.solvers.runtime.run import Run

# Sizes of positions, in legal moves.
WORTH_STORING = 400  # a position this large is stored, and is split among threads if asked alone
_LONG_OPENING = 1000  # a larger opening is split, so that openings share their common positions

_OPENING_SECONDS = 1  # the ledger is saved after an opening if the last save is older than this
_EXAMPLES = 256  # lost positions that guide the order of an opening's replies


class Prover:
    def __init__(self, rules: Placement, run: Run) -> None:
        self.rules = rules
        self.run = run
        self._ledger = Ledger(run.store.shelf(rules))
        self._searcher = Searcher(GameFacts(rules.fingerprint, rules.max_moves, rules.last_wins))
        self._places: list[list[int]] = []  # for each split position: the moves done, and the moves in all
        self._dispatcher = Dispatcher(
            run,
            self._searcher.game,
            self.known,
            lambda node, index: self._record(node, _placement(node, index)),
        )

    def known(self, node: Node) -> bool | None:
        """Whether the side to move wins, if that takes no search."""
        if (won := self._ledger.get(node.key)) is not None:
            return won
        if not len(node.moves):
            return not self.rules.last_wins
        return True if len(node.moves) >= WORTH_STORING and self._known_win(node) != NO_WIN else None

    def winning_moves(self, nodes: Sequence[Node]) -> list[int]:
        """For each position, the number of a placement that wins, or NO_WIN. Each must have a move."""
        with self._working(nodes):
            small = [node for node in nodes if len(node.moves) < WORTH_STORING and not self._is_split(node)]
            found = dict(zip(map(id, small), self.run.map(self._search, small), strict=True))
            return [found[id(node)] if id(node) in found else self._split(node) for node in nodes]

    def settle(self, nodes: Sequence[Node]) -> None:
        """Solve every one of these positions, so that `known` answers for each."""
        with self._working(nodes):
            self._first_lost(nodes, go_on=True)

    @contextmanager
    def _working(self, nodes: Sequence[Node]) -> Iterator[None]:
        self._largest = max((len(node.moves) for node in nodes), default=0)
        self._searcher.make_room(self.run, self._largest)
        try:
            with self.run.progress.task("Searching") as self._task:
                yield
        finally:
            self._places.clear()
            self._ledger.save()

    def _is_split(self, node: Node) -> bool:
        return (node.depth <= 1 and len(node.moves) > _LONG_OPENING) or not node.fits_a_word()

    def _known_win(self, node: Node) -> int:
        index = self._ledger.first_lost(*node.children())
        return NO_WIN if index is None else int(node.moves[index])

    def _split(self, node: Node) -> int:
        """Find a winning move on all threads."""
        won, move = self._ledger.get(node.key), self._known_win(node)
        if won is False or (won and move != NO_WIN):
            return move
        if move == NO_WIN:
            moves = self._ordered(node)
            lost = self._first_lost([node.after(move) for move in moves])
            move = NO_WIN if lost is None else moves[lost]
        self._record(node, move)
        return move

    def _first_lost(self, nodes: Sequence[Node], go_on: bool = False) -> int | None:
        """Solve positions until one is lost for the side to move, and return its index.

        The positions small enough for one thread are solved first, in order. Each of the others is then split
        among all the threads.
        """
        self._places.append([0, len(nodes)])
        large = [index for index, node in enumerate(nodes) if self._is_split(node)]
        found = Candidates(nodes, self._small(nodes), go_on, self._advance)

        def solve(index: int, find_win: Callable[[Node], object]) -> None:
            if found.is_wanted(index):
                if self.known(nodes[index]) is None:
                    find_win(nodes[index])
                found.note(index, self.known(nodes[index]) is False)

        def solve_large(index: int) -> None:
            solve(index, self._split)
            if len(self._places) == 1:
                self._ledger.save_after(_OPENING_SECONDS)

        def replies(index: int) -> Candidates:
            """The replies to a large position.

            Once the cluster solves them, `solve_large` finds them in the ledger.
            """
            node, is_needed = nodes[index], partial(found.is_wanted, index)
            moves = self._ordered(node) if is_needed() and self.known(node) is None else []
            after = [node.after(move) for move in moves]
            return Candidates(
                after, self._small(after), when_done=partial(solve_large, index), is_needed=is_needed
            )

        if self.run.cluster:
            self._dispatcher.solve([lambda: found], self._largest)
        else:
            self.run.map(lambda index: solve(index, self._job), found.waiting)
        if found.lost and not go_on:
            large.clear()
        if self.run.cluster:
            self._dispatcher.solve([partial(replies, index) for index in large], self._largest)
        else:
            for index in large:
                solve_large(index)
        self._places.pop()
        return min(found.lost, default=None)

    def _small(self, nodes: Sequence[Node]) -> deque[int]:
        return deque(index for index, node in enumerate(nodes) if not self._is_split(node))

    def _ordered(self, node: Node) -> list[int]:
        """The position's distinct moves, the likeliest to win first."""
        return node.distinct_moves(self._ledger.some_lost(2, _EXAMPLES) if node.depth == 1 else [])

    def _advance(self) -> None:
        self._places[-1][0] += 1
        self._task.label = "Searching move " + ", reply ".join(
            f"{min(done + 1, total):,} of {total:,}" for done, total in self._places
        )

    def _job(self, node: Node) -> None:
        self._record(node, self._search(node))

    def _record(self, node: Node, move: int) -> None:
        """Record a result. A stored win also stores its lost child, so that the move can be found again."""
        store = len(node.moves) >= WORTH_STORING
        if move != NO_WIN and store:
            self._ledger.add(node.after(move).key, False, store=True)
        self._ledger.add(node.key, move != NO_WIN, store=store)

    def _search(self, node: Node) -> int:
        """Find a winning move on this thread."""
        return _placement(node, self._searcher.search(job_of(node), self.run))


def _placement(node: Node, index: int) -> int:
    return NO_WIN if index == NO_WIN else int(node.moves[index])
