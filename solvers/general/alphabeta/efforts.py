"""The state of the search of one root position: its settings, and what has been found so far."""

from dataclasses import dataclass, field

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.runtime.run import Run


@dataclass(eq=False)
class Effort:
    rules: Rules
    state: State
    deadline: float  # on the run's clock
    is_too_large: bool
    symmetric: bool
    next_depth: int = 1
    repeats: Array = field(default_factory=lambda: np.zeros(0, bool))
    depth: int = 0
    score: int = 0
    last_nodes: int = 0
    move: int = -1
    final: bool = False
    is_cut_short: bool = False
    is_shared: bool = False  # whether all threads take part from the first iteration
    nodes: int = 0  # nodes searched by iterative deepening
    closure_capacity: int = 0  # the positions allowed in the last attempt to prove a draw
    is_decisive: bool = False  # one side is known to win, so no draw need be sought
    proved_a_node: int = 0  # how many nodes the prover may search for each node of deepening
    is_direct: bool = False  # whether the prover may search to the end of the game

    def time_left(self, run: Run) -> float:
        return run.time_left() if run.seconds else self.deadline - run.elapsed()
