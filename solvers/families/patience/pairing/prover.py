"""Search with a table that fits the processor's cache, and again with larger ones for the few hard deals."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import ONGOING
from coupsur.games.families.cards.patience import Patience
from coupsur.solvers.families.patience.contract import Prover, Searched
from coupsur.solvers.families.patience.pairing.table import ENTRY_BYTES, new_table

_TABLE_BITS = (15, 18, 22, 25)
_NODES_AN_ENTRY = 4  # a larger table is tried after this many nodes for each entry


class PairingProver(Prover):
    longest_trail: ClassVar[int]

    def __init__(self, rules: Patience, room: int, stop: Array) -> None:
        super().__init__(rules, room, stop)
        self._sizes = [bits for bits in _TABLE_BITS if 2 * ENTRY_BYTES << bits <= room] or [_TABLE_BITS[0]]
        self._tables: dict[int, Array] = {}

    @abstractmethod
    def settle(self, positions: Array, found: Searched, table: Array, effort: int) -> None:
        """Search each position whose result is still ONGOING."""

    def search(self, positions: Array, effort: int) -> Searched:
        count, positions = len(positions), np.ascontiguousarray(positions)
        found = Searched(np.full(count, ONGOING, np.int64), np.empty((count, self.longest_trail), np.int64))
        for bits in self._sizes:
            if bits not in self._tables:
                self._tables[bits] = new_table(bits)
            nodes = effort if bits == self._sizes[-1] else min(effort, _NODES_AN_ENTRY << bits)
            self.settle(positions, found, self._tables[bits], nodes)
            if nodes == effort or self.stop[0] or ONGOING not in found.results:
                break
        return found
