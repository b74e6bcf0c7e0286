"""Check the stored table of a game."""

from typing import Any, Unpack

from coupsur.games.contract.errors import DamagedTable, InputError
from coupsur.model.game import Game
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.admission import check_promises
from coupsur.solvers.registry import require_kind
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.verification.audit import Audit

_MOST_LISTED = 10
_CYCLES = (
    "With values only, a cycle of wrong wins and losses could bear one another out. A table with remoteness "
    "leaves no such room."
)


def verify(
    name: GameLike,
    *,
    sample: int | None = None,
    seed: int = 0,
    repair: bool = False,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Check every checksum, then that each stored value and remoteness follows from the position's moves.

    `sample` checks the values of only that many positions, drawn at random. `repair` solves again the parts
    that are damaged. Return what `coupsur verify GAME --json` prints, or raise DamagedTable if a fault
    remains.
    """
    found = table_report(game(name), sample, seed, repair, start_run(limits))
    refuse_faults(found)
    return found


def table_report(chosen: Game, sample: int | None, seed: int, repair: bool, run: Run) -> dict[str, Any]:
    if (sample is not None and sample < 1) or seed < 0:
        raise InputError("a sample has at least one position, and its seed is not negative")
    with paused():
        check_promises(require_kind(chosen.definition, "value"))
    audit = Audit(require_kind(chosen.definition, "value"), run, sample, seed, repair)
    report = vars(audit.report()).copy()
    note = {"note": _CYCLES} if report.pop("has_untimed_cycles") else {}
    about = {"game": chosen.name, "rules": chosen.rules, "table": str(audit.shelf.folder)}
    return about | {"ok": not report["faults"], **report, **note, "seconds": round(run.elapsed(), 6)}


def refuse_faults(found: dict[str, Any]) -> None:
    if faults := found["faults"]:
        lines = [f"  {describe(fault)}" for fault in faults[:_MOST_LISTED]]
        lines += [f"  and {len(faults) - _MOST_LISTED:,} more parts"] * (len(faults) > _MOST_LISTED)
        is_ours = any(
            mended["part"] == faults[0]["part"] for mended in found["mended"] if mended["tier"] is not None
        )
        advice = (
            "Solving it again did not mend it, so the solver and the game's moves disagree."
            if is_ours
            else "With --repair, only what is damaged is solved again."
        )
        raise DamagedTable("\n".join([f"the stored table {found['table']} is damaged:", *lines, advice]))


def describe(fault: dict[str, Any]) -> str:
    tier = " ".join(f"{name}={value}" for name, value in (fault["tier"] or {}).items())
    places = [fault["part"], tier and f"tier {tier}", fault["position"] and f"position {fault['position']}"]
    return f"{', '.join(filter(None, places))}: {fault['problem']}"
