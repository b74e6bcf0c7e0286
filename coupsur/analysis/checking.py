"""Check a game against the contract, on a large sample of positions."""

from typing import Any, Unpack

from coupsur.games.contract.checker import Inspection
from coupsur.games.contract.errors import BrokenPromise, InputError
from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.skill import require_moves
from coupsur.model.game import Game
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.admission import explain
from coupsur.solvers.runtime.run import Run


def check(name: GameLike, *, sample: int = 10_000, seed: int = 0, **limits: Unpack[Limits]) -> dict[str, Any]:
    """Check a game's promises on up to `sample` positions of random play: fewer if they have many moves.

    Return what `coupsur check GAME --json` prints, or raise BrokenPromise, which names each broken promise
    and a position that shows it.
    """
    found = check_report(game(name), sample, seed, start_run(limits))
    refuse_faults(found)
    return found


def check_report(chosen: Game, sample: int, seed: int, run: Run) -> dict[str, Any]:
    if sample < 1 or seed < 0:
        raise InputError("a sample has at least one position, and its seed is not negative")
    rules = require_moves(chosen.definition)
    known = provenance_of(rules)
    if known and known.is_checked:  # solving may have disabled the parts that failed the check
        rules = game(type(rules), **rules.given).definition
    inspection = Inspection(rules, sample, seed, run.check_time)
    faults = [
        {
            "promise": breach.promise,
            "position": inspection.written(breach.state),
            "problem": breach.problem,
            "message": explain(inspection, breach),
        }
        for breach in inspection.breaches
    ]
    return {
        "game": chosen.name,
        "rules": chosen.rules,
        "ok": not faults,
        "promises": inspection.promises,
        "checked": inspection.examined,
        "seed": seed,
        "faults": faults,
        "seconds": round(run.elapsed(), 6),
    }


def refuse_faults(found: dict[str, Any]) -> None:
    if found["faults"]:
        raise BrokenPromise("\n".join(fault["message"] for fault in found["faults"]))
