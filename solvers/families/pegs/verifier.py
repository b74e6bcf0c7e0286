"""The census of a peg game, for the verifier."""

from typing import Any

from coupsur.games.families.pegs import Pegs
from coupsur.solvers.families.pegs.census import Census
from coupsur.solvers.storage.store import Part
from coupsur.solvers.verification.parts import Entries, Parts

_NAME = "census"


class PegParts(Parts):
    rules: Pegs

    def entries(self, name: str, part: Part) -> list[Entries]:
        if name != _NAME:
            return super().entries(name, part)
        table = Census(self.rules, part, self.run)
        return [Entries(table, count) for count in sorted(table.census())]

    def solve(self, name: str, facts: dict[str, Any]) -> None:
        if name == _NAME:
            Census.solve(self.rules, self.run)
        else:
            super().solve(name, facts)
