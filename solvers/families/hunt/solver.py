"""The tier solver of hunt games. Boards too large for its index go to the general solvers."""

from collections.abc import Iterable, Sequence
from typing import Any

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import ONGOING, State, Tier, as_states, words
from coupsur.games.families.hunt.chase import CAPTURED, PREY
from coupsur.games.families.hunt.rules import Hunt
from coupsur.games.families.hunt.siege import Siege
from coupsur.solvers.contract import Engine, Table, Verdict
from coupsur.solvers.families.hunt.goal_table import GoalTable
from coupsur.solvers.families.hunt.index import can_index
from coupsur.solvers.families.hunt.table import Stage, TierTable
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.team import Team
from coupsur.solvers.scores import UNKNOWN, remoteness_of

_TIMES_FASTER = 100  # for each position, compared with the general exhaustive solver
_PRACTICAL, _PRACTICAL_IN_A_HURRY = 2 * 10**10, 10**8  # positions, without and with a time limit


class Tiers(Engine):
    method = "exhaustive"
    ranks_draws = True
    rules: Hunt

    def __init__(self, rules: Hunt, run: Run) -> None:
        super().__init__(rules, run)
        self._table = open_table(rules, run)

    def scores(self, states: Sequence[State]) -> Array:
        return self.bulk_scores(words(states))

    def bulk_scores(self, positions: Array) -> Array:
        scores = self._table.probe(positions)
        if (is_missing := scores == UNKNOWN).any():
            missing = as_states(positions[is_missing])
            solve_missing(
                self._table, {Stage(state[PREY].bit_count(), state[CAPTURED]) for state in missing}, self.run
            )
            scores[is_missing] = self._table.probe(positions[is_missing])
        return scores

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        if (
            verdict.score == 0
            or remoteness_of(verdict.score) is not None
            or self.rules.result(state) != ONGOING
        ):
            return {}
        return {"note": "With values only, each move keeps the value, but the line may not make progress."}


def open_table(rules: Hunt, run: Run) -> TierTable:
    return (GoalTable if rules.chase.has_goals else TierTable)(rules, run)


def _suits(rules: Siege, state: State, run: Run, method: str) -> bool:
    """Whether solving whole tiers is worth it for this position of a siege.

    Prey that have left most of the board behind reach little of a tier, and the tiers may be far too large.
    """
    stage = Stage(state[PREY].bit_count(), 0)
    if open_table(rules, run).stored(stage):
        return True
    positions = sum(rules.tier_size(t) for t in rules.tiers() if rules.material(t)[0] <= stage.prey)
    positions //= rules.max_images
    fits = positions <= (_PRACTICAL if run.seconds is None else _PRACTICAL_IN_A_HURRY)
    return (fits or method == "exhaustive") and positions <= _TIMES_FASTER * rules.reach(state)


def solve_missing(table: TierTable, stages: Iterable[Stage], run: Run) -> None:
    """Solve and store those of the stages that the table lacks."""
    if missing := [stage for stage in stages if not table.stored(stage)]:
        with paused():  # a question that stored stages answer need not wait for these imports
            from coupsur.solvers.families.hunt import schedule
            from coupsur.solvers.families.hunt.capture_chains import RelaySolver
            from coupsur.solvers.families.hunt.cluster_tasks import solve_on_cluster
            from coupsur.solvers.families.hunt.tier_solver import TierSolver
        if not (missing := schedule.missing(table, missing)):
            return
        schedule.announce(table, missing, run)
        solver = RelaySolver if table.rules.chase.has_relays else TierSolver
        if run.cluster:
            solve_on_cluster(solver, table, missing, run)
        else:
            solver(table, run, Team()).solve(missing)


def engine(rules: Hunt, state: State, run: Run, method: str) -> Engine | None:
    if method == "alpha-beta" or not can_index(rules):
        return None
    return None if isinstance(rules, Siege) and not _suits(rules, state, run, method) else Tiers(rules, run)


def table(rules: Hunt, tiers: Sequence[Tier] | None, run: Run) -> Table | None:
    if not can_index(rules):
        return None
    found = open_table(rules, run)
    solve_missing(found, {Stage(*rules.material(tier)) for tier in tiers or rules.tiers()}, run)
    return found
