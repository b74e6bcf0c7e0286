"""The column `grundy` of a table, for the games that have one."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, words
from coupsur.solvers.grundy_contract import UNDEFINED, Grundy
from coupsur.solvers.impartial import grundy_for, require_grundy
from coupsur.solvers.runtime.run import Run

NAME = "grundy"
_QUOTED = re.compile(r"""(["']).*?\1""")


class GrundyColumn:
    """The optional `grundy` column, which a table has if it is cheap or if the condition names it.

    A game's own column of that name takes precedence.
    """

    def __init__(self, rules: Rules, where: str | None, run: Run) -> None:
        self._rules, self._run = rules, run
        self._is_free = NAME not in rules.columns(words([rules.start]))
        self._is_asked = self._is_free and bool(re.search(rf"\b{NAME}\b", _QUOTED.sub("", where or "")))
        self.names = [NAME] if self._is_asked and self._solver else []  # for the condition to use

    @cached_property
    def _solver(self) -> Grundy | None:
        solver = grundy_for(self._rules, self._run) if self._is_free else None
        if self._is_asked:
            require_grundy(self._rules, solver)
        return solver if solver and solver.has_column(self._is_asked) else None

    def comparable(self, positions: Array) -> dict[str, Array]:
        if not (self._is_asked and self._solver):
            return {}
        values = self._solver.column(positions)
        return {NAME: np.where(values == UNDEFINED, np.nan, values) if UNDEFINED in values else values}

    def arrays(self, positions: Array) -> dict[str, Array]:
        return {NAME: self._solver.column(positions).astype(np.int64)} if self._solver else {}

    def cells(self, positions: Array) -> dict[str, Any]:
        return {
            name: pd.arrays.IntegerArray(its, its == UNDEFINED)
            for name, its in self.arrays(positions).items()
        }
