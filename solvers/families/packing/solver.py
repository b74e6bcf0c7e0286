"""Pack a figure with pieces: two bitboard searches that count and list, and CP-SAT."""

from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.contract import Engine
from coupsur.solvers.families.packing.positions import PackingEngine
from coupsur.solvers.runtime.run import Run


def engine(rules: Rules, state: State, run: Run, method: str) -> Engine | None:
    return PackingEngine(rules, run) if method == "auto" else None
