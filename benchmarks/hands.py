"""Deals of Atout and of Place nette with every card known, against the C yardsticks, and the time of a choice."""

import json
import sys
import time
from collections.abc import Callable, Iterator

from benchmarks.harness import Bench, Row
from benchmarks.patience import race
from tests.reference import rows

MOST_SECONDS, MOVES_TIMED = 0.1, 60


def _reference_deals(bench: Bench, name: str) -> Row:
    deals = [row["position"] for row in rows(f"{name.replace('-', '_')}_deals")]
    return race(bench, name, deals, 10, "margin")[0]


def atout_deals(bench: Bench) -> Iterator[Row]:
    yield _reference_deals(bench, "atout")


def place_nette_deals(bench: Bench) -> Iterator[Row]:
    yield _reference_deals(bench, "place-nette")


def slowest_choice(bench: Bench) -> Iterator[Row]:
    ours = bench.process([sys.executable, "-m", "benchmarks.hands"])
    job = f"The slowest choice of the policy `best`, in {ours.answer['game']}"
    yield Row(job, ours, ours.seconds, "The limit", MOST_SECONDS, speedup=1)


def _time_choices() -> None:
    """Over the first moves of each game with hands, for every number of players."""
    from coupsur.games.contract.deals import completed
    from coupsur.games.contract.moves import is_chance
    from coupsur.model.limits import start_run
    from coupsur.solvers.odds_contract import Sampling
    from coupsur.solvers.selection import odds_solver_for
    from results.makers.hands import COVERS, seatings

    timings = []
    for game in (game for name in COVERS for game in seatings(name)):
        rules = game.definition
        state = completed(rules, rules.start, 1)
        solver = odds_solver_for(rules, state, start_run({}), "auto", Sampling(policy=["best"]))
        for _ in range(MOVES_TIMED):
            if not (children := rules.children(state)):
                break
            started = time.perf_counter()
            state = children[0 if is_chance(rules, state) else solver.choose(state)]
            timings.append((time.perf_counter() - started, game.name))
    seconds, name = max(timings[1:])  # the first loads the compiled code
    print(json.dumps({"seconds": seconds, "game": name}))


QUICK = [atout_deals, place_nette_deals, slowest_choice]
LONG: list[Callable[[Bench], Iterator[Row]]] = []

if __name__ == "__main__":
    _time_choices()
