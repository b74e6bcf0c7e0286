"""Find the value of every opening of a board, searching first the pairs that promise most for their cost.

A pair is a position with two pieces placed. Few pairs are lost, so the census estimates which are from their
*resistance*: the fraction of a pair's moves that the search had to try, which is 1 for a lost pair. A pair is
thought likelier to be lost the more its two pieces have resisted in other pairs. The estimate only orders the
work, and no value depends on it.
"""

import threading
from collections.abc import Callable

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.families.placement import Placement
from coupsur.solvers.families.placement.endgame import NO_WIN
from coupsur.solvers.families.placement.ledger import Ledger
from coupsur.solvers.families.placement.pairs import Pairs
from coupsur.solvers.families.placement.searcher import GameFacts, Searcher, job_of
from coupsur.solvers.families.placement.transpositions import OPEN
from coupsur.solvers.runtime.run import Run

_BATCH = 24  # replies to one opening that are searched in a row, to share the search's table and move order
_MOVES_TO_DOUBLE_COST = 140
# The priors: a piece's resistance, the number of pairs that this guess counts for, and the fraction of pairs
# that are lost.
_USUAL_RESISTANCE, _ASSUMED_PAIRS, _LOST_SHARE = 0.02, 20, 0.003


class Census:
    def __init__(self, rules: Placement, run: Run) -> None:
        self.pairs = Pairs(rules)
        # For each opening: the pairs searched that hold its piece, and the sum of their resistance.
        self.searched = np.zeros(len(self.pairs.openings), np.int64)
        self.resistance = np.zeros(len(self.pairs.openings))
        self._run, self._ledger = run, Ledger(run.store.shelf(rules))
        self._searcher = Searcher(GameFacts(rules.fingerprint, rules.max_moves, rules.last_wins))
        self._partner = self.pairs.opening_of[self.pairs.reply]
        self._cost = 2 ** (self.pairs.moves_left / _MOVES_TO_DOUBLE_COST)
        self._in_hand: set[int] = set()  # openings that a thread is working on
        self._lock = threading.Lock()
        self._read_ledger()

    def _read_ledger(self) -> None:
        for key in self.pairs.numbers:
            if (won := self._ledger.get(key)) is not None:
                self.pairs.note(key, won)
        for opening, node in enumerate(self.pairs.nodes):
            if self._ledger.get(node.key) is False:
                self.pairs.note_failures(opening)
        for entry in np.flatnonzero(self.pairs.moves_left == 0).tolist():
            self.pairs.note(self.pairs.node(entry).key, not self.pairs.rules.last_wins)

    def search(self, progressed: Callable[[], None]) -> None:
        """Search until every opening has a value, or the run stops. `progressed` is called under the lock."""

        def work(_: int) -> None:
            while len(batch := self._take_batch()):
                opening = self.pairs.opening[batch[0]]
                for entry in batch:
                    if self.pairs.values[self.pairs.pair[entry]] == OPEN == self.pairs.value(opening):
                        self._search_pair(entry)
                with self._lock:
                    self._in_hand.remove(opening)
                    progressed()

        self._searcher.make_room(self._run, self.pairs.rules.max_moves)
        try:
            self._run.map(work, range(self._run.threads))
        finally:
            self._in_hand.clear()
            self._ledger.save()

    def _take_batch(self) -> Array:
        """Claim the opening that has the most promising entry, and return its best entries."""
        with self._lock:
            entries, promise = self._promise()
            if not len(entries):
                return entries
            opening = self.pairs.opening[entries[promise.argmax()]]
            self._in_hand.add(opening)
            its = self.pairs.opening[entries] == opening
            return entries[its][np.argsort(-promise[its], kind="stable")[:_BATCH]]

    def _promise(self) -> tuple[Array, Array]:
        """The entries that can still settle an opening, and the expected gain of each for its cost."""
        pairs, count = self.pairs, len(self.searched)
        is_open = np.array([pairs.value(opening) == OPEN for opening in range(count)])
        wanted = is_open & ~np.isin(np.arange(count), list(self._in_hand))
        entries = np.flatnonzero(wanted[pairs.opening] & (pairs.values[pairs.pair] == OPEN))
        opening, partner = pairs.opening[entries], self._partner[entries]

        strength = (self.resistance / _USUAL_RESISTANCE + _ASSUMED_PAIRS) / (self.searched + _ASSUMED_PAIRS)
        lost = _LOST_SHARE * strength[opening] * strength[partner]
        # A won pair is one of many steps towards proving an opening, and helps only if no other pair is lost.
        steps = np.maximum(np.bincount(opening, minlength=count), 1)
        step = wanted * np.exp(-np.bincount(opening, lost, count)) / steps
        return entries, (lost * (1 + is_open[partner]) + step[opening] + step[partner]) / self._cost[entries]

    def _search_pair(self, entry: int) -> None:
        pairs, node = self.pairs, self.pairs.node(entry)
        if not node.fits_a_word():
            raise InputError("after two pieces, the free cells and the other pieces must be at most 64")
        index, tried = self._searcher.search_counting(job_of(node), self._run)
        with self._lock:
            settled = [node]
            if index != NO_WIN:  # any two of these three pieces are then a won pair
                third = node.moves[index]
                self._ledger.add(node.after(third).key, False, store=True)
                two = pairs.openings[pairs.opening[entry]], pairs.reply[entry]
                settled += [pairs.board.after(move).after(third) for move in two]
            for pair in settled:
                pairs.note(pair.key, index != NO_WIN)
                self._ledger.add(pair.key, index != NO_WIN, store=True)
            both = [pairs.opening[entry], self._partner[entry]]
            self.searched[both] += 1
            self.resistance[both] += tried / len(node.moves)
