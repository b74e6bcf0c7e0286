"""Endgame tables for the search: the exhaustive solver makes and stores them, and a kernel looks them up."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, step
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules, State, Tier, as_states, words
from coupsur.solvers.general.calls import Kernels, canonical
from coupsur.solvers.general.exhaustive.retrograde import EVERY_SYMMETRY, bytes_needed
from coupsur.solvers.general.exhaustive.table import GraphTable
from coupsur.solvers.general.position_set import PositionSet, index_keys, locate, position_set
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN

_MOST_SOLVED = 3_000_000  # the most positions to solve here; a stored table may be larger
_MOST_READ = 200_000_000
# Positions allowed for each second of the time limit, so that most of the time is left for the search.
_SOLVED_A_SECOND, _READ_A_SECOND = 50_000, 3_000_000
_LEAST_NODES = 20_000  # a shorter search is not helped by solving a table
_SAMPLES = 16


class EndgameTable(NamedTuple):
    known: PositionSet
    scores: Array
    # The most bits set in each word of any position, then in a whole position; all -1 in an empty table.
    most_bits: Array


@step
def look_up(game: Kernels, endgame: EndgameTable, position: Array, images: Array) -> int:
    """The position's score, or UNKNOWN. A bit count rejects most positions without touching the table."""
    bits = 0
    for word in range(len(position)):
        if popcount(position[word]) > endgame.most_bits[word]:
            return UNKNOWN
        bits += popcount(position[word])
    if bits > endgame.most_bits[len(position)]:
        return UNKNOWN
    row = locate(endgame.known, images[canonical(game, EVERY_SYMMETRY, position, images)[0]], False)
    return UNKNOWN if row < 0 else endgame.scores[row]


def no_endgame(rules: Rules) -> EndgameTable:
    return EndgameTable(
        position_set(1, rules.width), np.zeros(0, np.int32), np.full(rules.width + 1, -1, np.int64)
    )


class _Choice(NamedTuple):
    tiers: Sequence[Tier] = ()
    positions: int = 0
    most_bits: int = 0


class EndgameKeeper:
    """Holds the largest endgame table that this game's searches have needed and had time to read or solve."""

    def __init__(self, rules: Rules, run: Run) -> None:
        self._rules, self._run = rules, run
        self.table = no_endgame(rules)
        self.positions = 0  # in the table, with mirror images counted apart
        self._most_tried = 0  # a table that met a limit is not tried again
        self._has_read = False
        self._choices: dict[tuple[Tier, ...], _Choice] = {}

    def read_stored(self, state: State, in_haste: bool) -> None:
        """Load the largest stored table that fits.

        With `in_haste`, skip any that would take much of the time limit.
        """
        if self._has_read or not self._rules.endgame(state):
            return
        seconds, self._has_read = self._run.seconds, True
        most = min(_MOST_READ, self._run.room // bytes_needed(self._rules, 1))
        most = min(most, int(seconds * _READ_A_SECOND)) if in_haste and seconds else most
        with suppress(LimitError):
            if stored := GraphTable.largest_stored(self._rules, self._run, most):
                self._adopt(stored)

    def solve_if_near(self, state: State, depth: int, nodes: int) -> None:
        """Solve a table once it is likely to pay.

        The search must have visited as many nodes as the table has positions, and be deep enough to capture
        the pieces by which `state` exceeds the table.
        """
        if nodes >= _LEAST_NODES:
            choice = self._choice(state)
            if nodes >= choice.positions and sum(map(int.bit_count, state)) - choice.most_bits <= depth:
                self.solve(state)

    def solve(self, state: State) -> None:
        if (choice := self._choice(state)).positions > max(self.positions, self._most_tried):
            self._most_tried = choice.positions
            with suppress(LimitError):
                self._adopt(GraphTable.of_tiers(self._rules, choice.tiers, self._run))

    def _choice(self, state: State) -> _Choice:
        ladder = tuple(self._rules.endgame(state))
        if ladder not in self._choices:
            self._choices[ladder] = self._affordable(ladder)
        return self._choices[ladder]

    def _affordable(self, ladder: Sequence[Tier]) -> _Choice:
        """The longest prefix of `ladder` that fits in time and memory and has no move into a later tier.

        The moves are checked on a random sample of each tier.
        """
        rules, seconds = self._rules, self._run.seconds
        most = _MOST_SOLVED if seconds is None else min(_MOST_SOLVED, seconds * _SOLVED_A_SECOND)
        most = min(most, self._run.room // 2 // bytes_needed(rules, 1))  # the search has the other half
        places = {tier: place for place, tier in enumerate(ladder)}
        choice, positions, furthest, bits = _Choice(), 0, 0, 0
        for place, tier in enumerate(ladder if seconds is None or seconds >= 1 else ()):
            size = rules.tier_size(tier) or 0
            if (positions := positions + size) > most:
                break
            sample = (
                as_states(rules.unrank(tier, np.random.default_rng(0).integers(size, size=_SAMPLES)))
                if size
                else []
            )
            if children := [child for state in sample for child in rules.children(state)]:
                columns = rules.columns(words(children))
                reached = zip(*(columns[name].tolist() for name in rules.tier_columns), strict=True)
                furthest = max(furthest, *(places.get(its, 0) for its in reached))
            bits = max([bits, *(sum(map(int.bit_count, state)) for state in sample)])
            if furthest <= place:
                choice = _Choice(ladder[: place + 1], positions, bits)
        return choice

    def _adopt(self, table: GraphTable) -> None:
        keys, scores = table.contents()
        known = PositionSet(keys, np.zeros(2 << len(keys).bit_length(), np.int32), np.array([len(keys)]))
        self._run.map_ranges(partial(index_keys, known), len(keys), 1 << 20)
        bits = np.bitwise_count(keys.view(np.uint64))
        self.table = EndgameTable(
            known, scores, np.array([*bits.max(axis=0), bits.sum(axis=1).max()], np.int64)
        )
        self.positions = sum(count.win + count.draw + count.loss for count in table.census())
