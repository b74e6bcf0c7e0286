"""Have the workers of a cluster solve a hunt's stages as one team, and form a new team when a worker dies."""

import time
from functools import partial

from coupsur.games.contract.errors import CoupsurError
from coupsur.games.families.hunt.rules import Hunt
from coupsur.solvers.families.hunt.table import Stage, TierTable
from coupsur.solvers.families.hunt.tier_solver import TierSolver
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.team import MemberLost, Team
from coupsur.solvers.storage.folders import Folder, check_shared

_MOST_TEAMS = 4  # attempts at one stage, each with a new team
_LOOK_SECONDS = 0.5  # how often the client checks which stages are stored, to show the progress


def solve_on_cluster(solver: type[TierSolver], table: TierTable, stages: list[Stage], run: Run) -> None:
    waiting, teams, looked = stages[::-1], 0, time.monotonic()
    total = sum(table.index.length(stage.prey) for stage in stages)

    def look() -> None:
        nonlocal teams, looked
        while waiting and table.stored(waiting[-1]):
            task.advance(table.index.length(waiting.pop().prey))
            teams = 0
        task.label = f"Solving tier {min(len(stages) - len(waiting) + 1, len(stages))} of {len(stages)}"
        looked = time.monotonic()

    def watch() -> None:
        run.check_time()
        if time.monotonic() - looked > _LOOK_SECONDS:
            look()

    with table.shelf.scratch() as folder, run.progress.task("Solving", total) as task:
        while waiting:
            try:
                work = partial(_solve_share, solver, table.rules, waiting[::-1], folder)
                run.together(work, len(table.index.weights), watch)
                return
            except MemberLost as loss:
                look()
                if (teams := teams + 1) == _MOST_TEAMS:
                    raise CoupsurError(
                        f"one tier was begun {teams} times, and each time a worker was lost, perhaps for want of "
                        f"memory: {loss}. What was stored is kept, and the same command resumes."
                    ) from None
                run.progress.say("A worker was lost. The others begin this tier again.")


def _solve_share(
    solver: type[TierSolver], rules: Hunt, stages: list[Stage], shared: Folder, run: Run, team: Team
) -> None:
    check_shared(shared)
    solver(TierTable(rules, run), run, team).solve(stages)
