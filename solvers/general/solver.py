"""The solvers that every game can use, and the choice between them."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State, Tier, words
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.contract import Engine, Table
from coupsur.solvers.general.choosing import fits
from coupsur.solvers.general.duels import duel
from coupsur.solvers.general.exhaustive.table import START, GraphTable
from coupsur.solvers.general.margins import MarginEngine, MarginTable
from coupsur.solvers.general.multiplayer import SeveralSides, SidedTable, contest
from coupsur.solvers.general.sizes import PRACTICAL, SMALL
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN


class Exhaustive(Engine):
    """The exhaustive engine.

    It uses the start's table if that is stored or small, and otherwise solves each position when it is asked
    about.
    """

    method = "exhaustive"
    ranks_draws = True

    def __init__(self, rules: Rules, run: Run) -> None:
        super().__init__(rules, run)
        stored = GraphTable.stored(rules, START, run)
        self._tables = [table for table in (GraphTable.largest_stored(rules, run), stored) if table]
        self._has_start = bool(stored)

    def scores(self, states: Sequence[State]) -> Array:
        scores = np.full(len(states), UNKNOWN, np.int32)
        self._fill(scores, states, self._tables)
        while len(missing := np.flatnonzero(scores == UNKNOWN).tolist()):
            self._tables.append(self._solve([states[index] for index in missing]))
            self._fill(scores, states, self._tables[-1:])
        return scores

    def prepare(self, states: Sequence[State]) -> None:
        self.scores(states)

    def held_bytes(self) -> int:
        return sum(table.held_bytes() for table in self._tables)

    def _fill(self, scores: Array, states: Sequence[State], tables: Sequence[Table]) -> None:
        for table in reversed(tables):
            if asked := [
                i for i in np.flatnonzero(scores == UNKNOWN).tolist() if len(states[i]) == table.rules.width
            ]:
                scores[asked] = table.probe(words([states[index] for index in asked]))

    def _solve(self, roots: list[State]) -> GraphTable:
        """Solve a new table: either the start's, or one that holds at least the first root."""
        rules = self.rules.fitted(roots[0])
        if rules is not self.rules:
            return GraphTable.of_roots(rules, words(roots[:1]), rules.reach(roots[0]), self.run)
        if not self._has_start and (rules.start in roots or (rules.reach(rules.start) or PRACTICAL) <= SMALL):
            table = GraphTable.of_start(rules, self.run)
            self._has_start = True
            return table
        roots = [root for root in roots if rules.fitted(root) is rules]
        return GraphTable.of_roots(
            rules, words(roots), max(rules.reach(root) or 0 for root in roots), self.run
        )


def engine(rules: Rules, state: State, run: Run, method: str) -> Engine:
    if len(rules.sides) > 2:
        return SeveralSides(rules, run, partial(_solver_for, rules, run, method))
    solver = _solver_for(rules, run, method, state)
    if traits_of(rules).points:
        return MarginEngine(rules, run, solver)
    return solver(_as_solved(rules), run)


def _as_solved(rules: Rules) -> Rules:
    traits = traits_of(rules)
    return duel(rules) if len(rules.sides) == 2 and (traits.extra_turns or traits.points) else rules


def _solver_for(rules: Rules, run: Run, method: str, state: State) -> type[Engine]:
    # A stored table has no margins, so a game with points would still have to solve its other duels.
    may_be_stored = not traits_of(rules).points or rules.can_cycle
    if method == "exhaustive" or (
        method == "auto"
        and (fits(rules, state, run) or (may_be_stored and _is_stored(_as_solved(rules), state, run)))
    ):
        return Exhaustive
    with paused():  # the search has many kernels, which a game that is solved whole need not load
        from coupsur.solvers.general.alphabeta.deepening import AlphaBeta
    return AlphaBeta


def _is_stored(rules: Rules, state: State, run: Run) -> bool:
    if rules.fitted(state) is not rules:
        return False
    tables = (GraphTable.stored(rules, START, run), GraphTable.largest_stored(rules, run))
    return any(table and table.probe(words([state]))[0] != UNKNOWN for table in tables)


def table(rules: Rules, tiers: Sequence[Tier] | None, run: Run) -> Table:
    """A table of the tiers asked for and those below them, if the game has a dense index.

    Otherwise, a table of every position reachable from the start.
    """
    if len(rules.sides) > 2:
        contests = [contest(rules, side) for side in range(len(rules.sides))]
        return SidedTable(rules, [_graph_table(its, tiers, run) for its in contests])
    if traits_of(rules).points:
        plain = _graph_table(duel(rules), tiers, run)
        # A stored table may hold more tiers than were asked for, and every duel must have the same.
        held = list(map(tuple, plain.facts["tiers"])) if "tiers" in plain.facts else tiers
        return MarginTable(rules, plain, lambda least: _graph_table(duel(rules, least), held, run))
    is_duel = len(rules.sides) == 2 and traits_of(rules).extra_turns
    return _graph_table(duel(rules) if is_duel else rules, tiers, run)


def _graph_table(rules: Rules, tiers: Sequence[Tier] | None, run: Run) -> GraphTable:
    tiers = rules.tiers() if tiers is None else tiers
    is_dense = any(rules.tier_size(tier) is not None for tier in tiers)
    found = GraphTable.of_tiers(rules, tiers, run) if is_dense else GraphTable.of_start(rules, run)
    if is_dense or rules.start_reaches_all:
        found.counting = Table.counting
    return found
