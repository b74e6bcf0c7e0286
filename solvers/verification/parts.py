"""The verifier's interface to a table's parts, implemented here for the general solver's tables."""

import re
import threading
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules
from coupsur.solvers.contract import Count, Table
from coupsur.solvers.general.duels import duel
from coupsur.solvers.general.exhaustive.table import START, GraphTable
from coupsur.solvers.general.multiplayer import contest
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.store import Part

MOST_FLAWS = 32  # the check of a tier stops once it has found this many


@dataclass
class Screening:
    """The result of a family's fast check of a whole tier.

    The counts are valid only if there are no suspects.
    """

    suspects: list[int] = field(default_factory=list)  # the numbers of positions that seem wrong
    checked: int = 0  # stored positions
    counted: int = 0  # the same, each with its mirror images
    win: int = 0
    loss: int = 0
    longest: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, other: "Screening") -> None:
        """Any thread may call this."""
        with self._lock:
            self.suspects += other.suspects
            self.checked, self.counted = self.checked + other.checked, self.counted + other.counted
            self.win, self.loss = self.win + other.win, self.loss + other.loss
            self.longest = max(self.longest, other.longest)


class Entries:
    """The stored positions of one tier, numbered from 0 to `size`."""

    def __init__(self, table: Table, count: Count, is_timed: bool = True) -> None:
        self.table, self.count, self.is_timed = table, count, is_timed
        self.size = count.win + count.draw + count.loss

    def screen(self, task: Task) -> Screening | None:
        """Check the whole tier in a quicker way than position by position, if its family has one."""
        return None

    def prepare(self, wanted: int) -> None:
        """Get ready to read `wanted` positions. This is called before any thread starts."""
        self.table.rows(self.count.tier, np.zeros(1, np.int64))

    def read(self, numbers: Array) -> tuple[Array, Array, Array]:
        """The positions with these ascending numbers, their scores, and their weights in the counts."""
        positions = np.ascontiguousarray(self.table.rows(self.count.tier, numbers))
        return positions, self.look_up(positions), np.ones(len(numbers), np.int64)

    def look_up(self, children: Array) -> Array:
        return self.table.probe(children)


class Parts:
    """The parts of a stored table. A family with its own solver subclasses this to add its kinds of part."""

    def __init__(self, rules: Rules, run: Run) -> None:
        self.rules, self.run = rules, run

    def in_order(self, names: list[str]) -> list[str]:
        """Sort the parts so that each comes after those that its values depend on."""
        return sorted(names)

    def inputs(self, name: str) -> list[tuple[str, ...]]:
        """The parts that this part's values depend on. At least one part of each tuple must be stored."""
        return []

    def entries(self, name: str, part: Part) -> list[Entries]:
        """The part's tiers, last in play first where that is known. Empty if the values cannot be checked."""
        table = GraphTable.stored(*self._contest(name), self.run) if "group" in part.facts else None
        return [Entries(table, count) for count in table.census()] if table else []

    def solve(self, name: str, facts: dict[str, Any]) -> None:
        """Solve and store the part again, if its name or its old `facts` say what it held.

        `facts` may be empty.
        """
        rules, name = self._contest(name)
        if name == START:
            GraphTable.of_start(rules, self.run)
        elif "tiers" in facts:
            GraphTable.of_tiers(rules, list(map(tuple, facts["tiers"])), self.run)

    def _contest(self, name: str) -> tuple[Rules, str]:
        """The rules that a part was solved under, and its name without the `sideN-` prefix.

        A game of more than two sides has a table for each side's contest against the others. A duel has just
        one.
        """
        if named := re.fullmatch(r"side([0-9]+)-(.*)", name):
            is_duel = len(self.rules.sides) == 2
            return duel(self.rules) if is_duel else contest(self.rules, int(named[1])), named[2]
        return self.rules, name

    def run_for(self, values_only: bool) -> Run:
        run = copy(self.run)
        run.values_only = values_only
        return run
