"""Gather positions with exactly one winning move, and pick the hardest.

A small table gives them all. A large one is sampled by bands of remoteness, so that its many short wins do
not crowd out the long ones. A win beyond the last band is too long for a person, and is taken only if there
are too few others.
"""

from functools import partial
from itertools import pairwise

import numpy as np

from coupsur.frames.difficulty import Grades, grades
from coupsur.frames.value_tables import ValueRows
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, as_states, words
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.contract import ScoreTest
from coupsur.solvers.general.walk import classes_of
from coupsur.solvers.scores import END, UNTIMED

_READ_WHOLE = 1 << 19  # a table of up to this many rows is read in full
_BANDS = (2, 5, 9, 13, 19, 27, 39)  # plies; each band runs from just above one bound up to the next
_WINS_A_STRETCH = 1 << 11
# A sample stops at this many positions or stretches. Both limits grow if many puzzles are requested.
_POSITIONS, _STRETCHES, _POSITIONS_A_PUZZLE = 2000, 48, 10


class PuzzlePool:
    def __init__(self, selection: ValueRows, most: int, seed: int) -> None:
        """`selection` keeps the positions that have one winning move."""
        self._selection, self._rules, self._most = selection, selection.game.definition, most
        self._random, self._counts = np.random.default_rng(seed), [c for c in selection.solve() if c.win]
        self._classes: set[State] = set()
        self._graded: list[tuple[Array, Grades]] = []
        self.is_whole = self._fill()

    @property
    def size(self) -> int:
        return sum(len(positions) for positions, _ in self._graded)

    def hardest(self) -> tuple[Array, Grades]:
        """The hardest puzzles, sound ones preferred.

        They are sorted by difficulty, with ties in random order.
        """
        positions = np.concatenate([its for its, _ in self._graded])
        found = Grades(*map(np.concatenate, zip(*(its for _, its in self._graded), strict=True)))
        found = found._replace(difficulty=found.difficulty.round(2))
        order = np.lexsort((-found.difficulty, found.obvious, ~found.is_sound))[: self._most]
        order = order[np.argsort(-found.difficulty[order], kind="stable")]
        return positions[order], Grades(*(column[order] for column in found))

    def _fill(self) -> bool:
        """Fill the pool. Return whether it holds every candidate in the table."""
        # Where play can cycle, a win without a remoteness has no line that ends.
        least = UNTIMED if self._rules.can_cycle and not traits_of(self._rules).points else 0
        is_win = partial(_between, least + 1, END)
        if sum(count.win + count.draw + count.loss for count in self._counts) <= _READ_WHOLE:
            return self._add(is_win, None, None)
        for shortest, longest in pairwise(_BANDS) if any(count.longest for count in self._counts) else ():
            self._add(partial(_between, END - longest, END - shortest - 1), _WINS_A_STRETCH, 0)
        if self.size >= self._most:
            return False
        few = _POSITIONS_A_PUZZLE * self._most
        is_whole = self._add(is_win, _WINS_A_STRETCH, few)
        # Too few were found. Sampling each stretch may have missed them, so read the stretches in full.
        return self._add(is_win, None, few) if self.size < self._most and not is_whole else is_whole

    def _add(self, wanted: ScoreTest, a_stretch: int | None, needed: int | None) -> bool:
        """Grade a sample of at least `needed` new positions, or with None, all. Return whether none was left out."""
        selection, rules, many = self._selection, self._rules, _POSITIONS_A_PUZZLE * self._most
        fresh: dict[State, State] = {}  # by canonical form
        stretches, is_whole = 0, True
        for found in selection.scan(self._counts, wanted).shuffled(self._random, a_stretch):
            is_whole = is_whole and all(len(its) != a_stretch for its in found)
            stretches += len(found)
            states = as_states(self._random.permutation(selection.kept(np.concatenate(found))))
            keyed = zip(classes_of(rules, states), states, strict=True)
            fresh |= {key: state for key, state in keyed if key not in self._classes}
            is_enough = len(fresh) >= max(_POSITIONS, many) or stretches >= max(_STRETCHES, self._most)
            if needed is not None and len(fresh) >= needed and is_enough:
                is_whole = False
                break
        self._classes.update(fresh)
        positions = words(list(fresh.values())).reshape(-1, rules.width)
        if needed is not None:
            positions = positions[: max(_POSITIONS, many)]
        self._graded.append((positions, grades(selection.table, positions, selection.run)))
        return is_whole and len(positions) == len(fresh)


def _between(least: int, greatest: int, scores: Array) -> Array:
    return (scores >= least) & (scores <= greatest)
