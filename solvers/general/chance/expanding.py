"""List the edges of a game's positions a slice at a time, from dice kernels or from a `moves` kernel."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.dice import CHOOSE, SEAT, STAGE, THROW, TIED, WON, ChanceRules
from coupsur.games.contract.rules import Rules
from coupsur.games.contract.traits import CHANCE, traits_of
from coupsur.solvers.general.calls import copy
from coupsur.solvers.general.chance.dice_kernels import (
    DiceKernels,
    after_choice,
    after_throw,
    bind,
    enter,
    legal_choices,
)
from coupsur.solvers.general.chance.listed_kernels import ListedKernels, bind_listed, list_moves, settle
from coupsur.solvers.general.position_set import PositionSet, locate


class Standings(NamedTuple):
    """The stage and seat of each position, in the terms of the contract for dice games."""

    stages: Array  # THROW for any move of chance, CHOOSE, WON or TIED
    seats: Array  # the seat that chooses, or that has won
    margins: Array | None = None  # each seat's margin in a game with points; 0 until the game ends


class Expander(ABC):
    widest: int  # the most edges of one position

    @abstractmethod
    def expand(self, known: PositionSet, first: int, *edges: Array) -> tuple[int, int]:
        """List the edges of the positions from `first` on, while there is room. Return both counts.

        `edges` are the four arrays to fill: each position's number of edges, and each edge's target, its
        probability, and whether it ends a turn.
        """

    @abstractmethod
    def standings(self, positions: Array) -> Standings: ...


def expander_for(rules: Rules) -> Expander:
    return _DiceExpander(rules) if isinstance(rules, ChanceRules) else _ListExpander(rules)


class _DiceExpander(Expander):
    def __init__(self, rules: ChanceRules) -> None:
        weights = np.array(list(rules.throws.values()), float)
        self._rules, self._throws = rules, weights / weights.sum()
        self.widest = max(len(weights), len(rules.choices))

    def expand(self, known: PositionSet, first: int, *edges: Array) -> tuple[int, int]:
        child = np.empty(self._rules.width, np.int64)
        return _expand_dice(bind(self._rules), self._throws, self.widest, known, first, child, *edges)

    def standings(self, positions: Array) -> Standings:
        return Standings(positions[:, STAGE].astype(np.int8), positions[:, SEAT].astype(np.int8))


class _ListExpander(Expander):
    def __init__(self, rules: Rules) -> None:
        self._rules, self._children, self.widest = rules, rules.move_buffer(), rules.max_moves

    def expand(self, known: PositionSet, first: int, *edges: Array) -> tuple[int, int]:
        return _expand_listed(bind_listed(self._rules), known, first, self._children, *edges)

    def standings(self, positions: Array) -> Standings:
        stages, seats = np.zeros((2, len(positions)), np.int8)
        margins = np.zeros((len(positions), len(self._rules.sides)), np.int64)
        _classify(bind_listed(self._rules), positions, self._children, stages, seats, margins)
        return Standings(stages, seats, margins if traits_of(self._rules).points else None)


@kernel
def _expand_dice(
    game: DiceKernels,
    throws: Array,
    widest: int,
    known: PositionSet,
    first: int,
    child: Array,
    counts: Array,
    targets: Array,
    chances: Array,
    ends_turn: Array,
) -> tuple[int, int]:
    rows = edges = 0
    while first + rows < known.size[0] and rows < len(counts):
        if edges + widest > len(targets) or known.size[0] + widest > len(known.keys):
            break
        position, begun = known.keys[first + rows], edges
        choices = legal_choices(game, position) if position[STAGE] == CHOOSE else 0
        while choices:
            copy(position, child)
            ends_turn[edges] = enter(game, child, after_choice(game, child, lowest(choices)))
            targets[edges], chances[edges] = locate(known, child, True), 0.0
            edges, choices = edges + 1, choices & (choices - 1)
        for throw in range(len(throws) if position[STAGE] == THROW else 0):
            copy(position, child)
            ends = enter(game, child, after_throw(game, child, throw))
            target, edge = locate(known, child, True), begun
            while edge < edges and (targets[edge] != target or ends_turn[edge] != ends):
                edge += 1
            if edge == edges:
                targets[edge], chances[edge], ends_turn[edge] = target, 0.0, ends
                edges += 1
            chances[edge] += throws[throw]
        counts[rows] = edges - begun
        rows += 1
    return rows, edges


@kernel
def _expand_listed(
    game: ListedKernels,
    known: PositionSet,
    first: int,
    children: Array,
    counts: Array,
    targets: Array,
    chances: Array,
    ends_turn: Array,
) -> tuple[int, int]:
    """Expand a game that lists its moves.

    It does not say where its turns end, so every move counts as a turn.
    """
    rows = edges = 0
    while first + rows < known.size[0] and rows < len(counts):
        if edges + len(children) > len(targets) or known.size[0] + len(children) > len(known.keys):
            break
        position = known.keys[first + rows]
        count = list_moves(game, position, children)
        for row in range(count):
            targets[edges], ends_turn[edges] = locate(known, children[row], True), True
            chances[edges] = 1 / count if position[game.turn_word] == CHANCE else 0.0
            edges += 1
        counts[rows] = count
        rows += 1
    return rows, edges


@kernel
def _classify(
    game: ListedKernels, positions: Array, children: Array, stages: Array, seats: Array, margins: Array
) -> None:
    for row in range(len(positions)):
        if list_moves(game, positions[row], children) == 0:
            winner = settle(game, positions[row], margins[row])
            stages[row], seats[row] = (WON, winner) if winner < game.seats else (TIED, 0)
        else:
            actor = positions[row, game.turn_word]
            stages[row], seats[row] = (THROW, 0) if actor == CHANCE else (CHOOSE, actor)
