"""Check a stored table, first its files and then its values, and repair it if asked to."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules
from coupsur.solvers.registry import family_of, load
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.store import MANIFEST, Damage, Part
from coupsur.solvers.verification.parts import MOST_FLAWS, Entries, Parts
from coupsur.solvers.verification.values import Flaw, causes_first, find_flaws

_MOST_NAMED = 5  # the most positions reported for one part


@dataclass
class AuditReport:
    parts: int = 0
    files: int = 0
    bytes: int = 0
    stored: int = 0  # positions as stored, where mirror images mostly count once
    checked: int = 0
    checksums_only: list[str] = field(default_factory=list)  # parts whose values cannot be checked by moves
    has_untimed_cycles: bool = False
    faults: list[dict[str, Any]] = field(default_factory=list)  # the faults that were not repaired
    mended: list[dict[str, Any]] = field(default_factory=list)


class Audit:
    def __init__(self, rules: Rules, run: Run, sample: int | None, seed: int, repair: bool) -> None:
        self._rules, self._run, self._sample, self._seed, self._repair = rules, run, sample, seed, repair
        self.shelf, self._report = run.store.shelf(rules), AuditReport()
        self._sound: dict[str, tuple[int, int]] = {}  # the files and bytes of each part found sound
        self._parts: Parts = load(family_of(rules).verifier)(rules, run)

    def report(self) -> AuditReport:
        if not self._rules.storable or not self.shelf.names():
            raise InputError(
                f"no table of {self._rules.name} under these rules is stored in {self._run.store.folder}. "
                "`coupsur tables` lists those that are. The smallest are never stored."
            )
        self._check_manifest()
        if not self._report.faults:
            self._check_files()
        if not self._report.faults:
            self._check_values()
        if self._report.mended and not self._report.faults:
            for name in set(self.shelf.names()) - self._sound.keys():
                self._check_part(name)
        self._report.files = sum(files for files, _ in self._sound.values())
        self._report.bytes = sum(size for _, size in self._sound.values())
        return self._report

    def _check_manifest(self) -> None:
        try:
            self.shelf.check_manifest()
        except Damage as damage:
            fault = _fault(MANIFEST, damage.why)
            if self._repair:
                with self.shelf.scratch(new_manifest=True):
                    self._report.mended.append(fault | {"action": "written again"})
            else:
                self._report.faults.append(fault)

    def _check_files(self) -> None:
        names, faults = self._parts.in_order(self.shelf.names()), {}
        with self._run.progress.task("Checking checksums", len(names)) as task:
            for name in names:
                try:
                    self._check_part(name)
                except Damage as damage:
                    file = damage.where.removeprefix(str(self.shelf.folder / name)).lstrip("/\\")
                    faults[name] = _fault(name, f"{file}: {damage.why}" if file else damage.why)
                for choices in self._parts.inputs(name):
                    if not set(choices) & set(names):
                        faults[choices[0]] = _fault(choices[0], f"it is missing, and {name} rests on it")
                task.advance()
        self._report.parts = len(names)
        if self._repair:
            self._mend([faults[name] for name in self._parts.in_order(list(faults))])
        else:
            self._report.faults += faults.values()

    def _check_part(self, name: str) -> None:
        if part := self.shelf.open(name):
            sizes = self._run.map(part.check, part.checksums)
            self._sound[name] = 1 + len(sizes), sum(sizes)

    def _mend(self, faults: list[dict[str, Any]]) -> None:
        """Solve damaged parts again, given one fault for each.

        All of them are discarded first, so that no part is solved from a damaged one.
        """
        facts = {}
        for name in {fault["part"] for fault in faults} & set(self.shelf.names()):
            with suppress(Damage):
                facts[name] = part.facts if (part := self.shelf.open(name)) else {}
            self.shelf.discard(name)
            self._sound.pop(name, None)
        for fault in faults:
            self._parts.solve(fault["part"], facts.get(fault["part"], {}))
            action = "solved again" if self.shelf.open(fault["part"]) else "removed"
            self._report.mended.append(fault | {"action": action})

    def _entries(self, name: str) -> list[Entries]:
        part: Part | None = self.shelf.open(name)
        return self._parts.entries(name, part) if part else []

    def _check_values(self) -> None:
        """Stop at the first part that stays wrong, since the parts that depend on it would look wrong too."""
        report, names = self._report, self._parts.in_order(self.shelf.names())
        sizes = {name: sum(entries.size for entries in self._entries(name)) for name in names}
        report.parts, report.stored = len(names), sum(sizes.values())
        report.checksums_only = [name for name in names if not sizes[name]]
        wanted, before = min(self._sample or report.stored, report.stored), 0
        with self._run.progress.task("Checking values", wanted) as task:
            for name in filter(sizes.get, names):
                check = partial(self._flaws, name, before, wanted, task)
                if (faults := check()) and self._repair:
                    self._mend(faults[:1])
                    faults = check()
                report.faults += faults
                before += sizes[name]
                report.checked = before * wanted // report.stored
                if faults:
                    return

    def _flaws(self, name: str, before: int, wanted: int, task: Task) -> list[dict[str, Any]]:
        """Check a part, giving each tier its share of the sample.

        `before` counts the positions of earlier parts.
        """
        waiting, stored, flaws = self._entries(name), self._report.stored, list[Flaw]()
        while waiting and len(flaws) < MOST_FLAWS:
            entries = waiting.pop(0)  # this also frees what the previous tier held in memory
            share = (before + entries.size) * wanted // stored - before * wanted // stored
            before += entries.size
            self._report.has_untimed_cycles |= self._rules.can_cycle and not entries.is_timed
            if share:
                pick = partial(_pick, entries.size, share, [self._seed, before])
                flaws += find_flaws(entries, share, pick, self._run, task)
        return [
            _fault(
                name, flaw.problem, flaw.tier, None if flaw.state is None else self._rules.write(flaw.state)
            )
            for flaw in causes_first(self._rules, flaws)[:_MOST_NAMED]
        ]


def _pick(size: int, wanted: int, seed: list[int], start: int, stop: int) -> Array:
    """Cut `size` positions into `wanted` equal runs, and draw one from each run in `range(start, stop)`."""
    if wanted == size:
        return np.arange(start, stop)
    whole, rest = divmod(size, wanted)
    runs = np.arange(start, stop + 1)
    ends = runs * whole + np.minimum(runs, rest)
    return np.random.default_rng([*seed, start]).integers(ends[:-1], ends[1:])


def _fault(part: str, problem: str, tier: Any = None, position: str | None = None) -> dict[str, Any]:
    return {"part": part, "tier": tier, "position": position, "problem": problem}
