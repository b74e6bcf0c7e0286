"""Check a user's game before it is first solved, and check its stored table before it is first read.

If the game breaks a promise of the contract in a way that would spoil the values, it is refused. If the
solver can work without that promise, it warns and goes on. docs/contract.md lists which is which.
"""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from itertools import cycle

import numpy as np

from coupsur.games.compiling.jit import Array, Kernel, checked_kernel
from coupsur.games.contract.checker import Breach, Inspection
from coupsur.games.contract.errors import BrokenPromise, DamagedTable
from coupsur.games.contract.provenance import Provenance, provenance_of
from coupsur.games.contract.rules import Rules
from coupsur.games.families.grid.rules import GridRules
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.store import Damage, Shelf
from coupsur.solvers.verification.audit import Audit

QUICK_POSITIONS = 300

_log = logging.getLogger("coupsur")


def admit(rules: Rules, run: Run, needs_unmoves: Callable[[], bool]) -> None:
    with paused():
        check_promises(rules, needs_unmoves)
        check_stored(rules, run)


def check_promises(rules: Rules, needs_unmoves: Callable[[], bool] = lambda: True) -> None:
    """Test the promises of a user's game.

    Catalogue games, and games that have already passed, are skipped.
    """
    known = provenance_of(rules)
    if known is None or known.is_checked:
        return
    inspection, warnings = Inspection(rules, QUICK_POSITIONS), []
    if inspection.false_symmetries and (kept := _symmetries_of_start(inspection)):
        trial = copy(rules)
        trial.images = _only(kept, rules)
        if not (again := Inspection(trial, QUICK_POSITIONS)).false_symmetries:
            breach = next(breach for breach in inspection.breaches if breach.promise == "symmetry")
            warnings.append(f"{inspection.describe(breach)} Only the symmetries of the start are used.")
            rules.images, known.trusts_unstamped, inspection = trial.images, False, again
    for breach in inspection.breaches:
        if breach.spoils and (breach.promise != "unmoves" or needs_unmoves()):
            raise BrokenPromise(explain(inspection, breach))
    for breach in inspection.breaches:
        warnings.append(inspection.describe(breach) + _do_without(breach, rules, known))
    for warning in warnings:
        _log.warning("Warning: %s", warning)
    known.is_checked = True


def explain(inspection: Inspection, breach: Breach) -> str:
    """Describe the breach.

    If a grid game claims a false symmetry, suggest a `symmetric` setting that holds.
    """
    rules, text = inspection.rules, inspection.describe(breach)
    if (
        breach.promise != "symmetry"
        or not isinstance(rules, GridRules)
        or rules.images is not GridRules.images
    ):
        return text
    if not inspection.false_symmetries:
        return text
    held = [its for number, its in enumerate(rules.symmetries) if number not in inspection.false_symmetries]
    names = tuple(name for name, its in rules.board.named_symmetries.items() if its in held[1:])
    return f"{text} Try `symmetric = {names[0] if len(names) == 1 else names or False!r}`."


def _do_without(breach: Breach, rules: Rules, known: Provenance) -> str:
    if breach.promise == "unmoves":
        rules.unmoves, known.trusts_unstamped = None, False
        return " The game is solved without its un-moves."
    if breach.promise == "can_cycle":
        rules.can_cycle = True
        return " The game is solved as one that can cycle."
    return ""


def _symmetries_of_start(inspection: Inspection) -> list[int]:
    """The symmetries that leave the start unchanged, or an empty list if any of them is false.

    The start's table is reduced by these alone.
    """
    images = inspection.rules.images_of(inspection.rules.start)
    kept = [number for number, image in enumerate(images) if image == inspection.rules.start]
    is_subgroup = 0 in kept and len(images) == inspection.rules.max_images and len(images) % len(kept) == 0
    return kept if is_subgroup and inspection.false_symmetries.isdisjoint(kept) else []


def _only(kept: list[int], rules: Rules) -> Kernel:
    """Build an `images` kernel that uses only the `kept` symmetries.

    Each kept symmetry stays in its own row, because stored tables record symmetries by number. The other rows
    repeat the kept symmetries, each equally often, so that the size of a symmetry class still comes out
    right.
    """
    filler, images = cycle(kept), rules.images
    rows = np.array([number if number in kept else next(filler) for number in range(rules.max_images)])

    def kept_images(data: Array, position: Array, out: Array) -> int:
        count = images(data, position, out)
        for row in range(count):
            for word in range(len(position)):
                out[row, word] = out[rows[row], word]
        return count

    return checked_kernel(kept_images, stamp="")


def check_stored(rules: Rules, run: Run) -> None:
    """Verify the stored table if some part may have been solved with other values frozen into the kernels.

    A marker file records a pass, so each such table is verified only once.
    """
    known = provenance_of(rules)
    if known is None or not rules.storable or str(run.store.folder) in known.checked_stores:
        return
    shelf = run.store.shelf(rules)
    if doubtful := _doubtful_parts(shelf, known):
        mark = (
            shelf.folder
            / f".verified-{hashlib.sha256(repr((known.frozen, doubtful)).encode()).hexdigest()[:16]}"
        )
        if not mark.exists():
            _verify(rules, run, shelf)
            with suppress(OSError):  # a folder that cannot be written is verified on each run
                mark.write_bytes(b"")
    known.checked_stores.add(str(run.store.folder))


def _doubtful_parts(shelf: Shelf, known: Provenance) -> list[tuple[str, dict[str, int]]]:
    trusted, found = {known.frozen, *[None] * known.trusts_unstamped}, []
    for name in sorted(shelf.names()):
        with suppress(Damage):  # whoever reads the part will report it
            if (part := shelf.open(name)) and part.facts.get("frozen") not in trusted:
                found.append((name, part.checksums))
    return found


def _verify(rules: Rules, run: Run, shelf: Shelf) -> None:
    unhurried = copy(run)
    unhurried.seconds = None
    if faults := Audit(rules, unhurried, sample=None, seed=0, repair=False).report().faults:
        where = f" in the position '{faults[0]['position']}'" if faults[0]["position"] else ""
        raise DamagedTable(
            f"the stored table {shelf.folder} does not agree with the game as it is now{where}: "
            f"{faults[0]['problem']}. Solve it again with `coupsur verify GAME --repair`, or remove it with "
            f"`coupsur tables --remove {shelf.folder.name}`."
        )
