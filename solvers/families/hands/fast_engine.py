"""Deals face up, for the games that have a double-dummy solver of their own."""

import queue
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import TimeUp
from coupsur.games.contract.rules import State, words
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.families.hands.kernels import layout
from coupsur.games.families.hands.kernels.fishing import LAST
from coupsur.games.families.hands.kernels.layout import FINISHED, ON_TABLE, SEAT, STAGE, STOCK_SIZE
from coupsur.games.families.hands.kernels.tricks import LAID, PLANES, POINT_BITS, TRICK, TRUMPS
from coupsur.games.families.hands.rules import HandRules
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.registry import load
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN

_SOLVERS = {"trumps": "TrumpSolver", "captures": "CaptureSolver"}
_MOST_A_BATCH, _BATCHES_A_THREAD = 64, 8
_MOST_KEPT = 100_000  # positions


class _Rows:
    """Hands, piles and stocks of many positions.

    Arrays by seat have the seat to move first, and then the other.
    """

    def __init__(self, rules: HandRules, positions: Array) -> None:
        stock_at, rows = rules.data[layout.STOCK_AT], np.arange(len(positions))[:, None]
        places = positions[:, layout.PLACES : stock_at].reshape(len(positions), -1, layout.PLACE_WORDS)
        seats = layout.STOCK + 1 + 2 * (positions[:, SEAT, None] ^ [0, 1])
        self.hands, self.piles = (places[rows, seats + its, layout.NAMED].T for its in (0, 1))
        self.tallies, self.points = (places[rows, seats + its, layout.THIRD].T for its in (0, 1))
        self.stock_size = positions[:, STOCK_SIZE]
        from_top = np.maximum(self.stock_size[:, None] - 1 - np.arange(CARDS_IN_A_PACK), 0)
        self.stock = positions[rows, stock_at + from_top]


def _lowest(cards: Array) -> Array:
    return np.bitwise_count((cards & -cards) - 1).astype(np.int64)


def _trump_rows(positions: Array, rows: _Rows) -> tuple[Array, ...]:
    """The arguments of `TrumpSolver.margins`. The turned card is the last of the stock."""
    led = np.where(positions[:, LAID] > 0, positions[:, TRICK], -1)
    turned = positions[:, ON_TABLE] & ~np.where(led < 0, 0, 1 << np.maximum(led, 0))
    rows.stock[np.arange(len(led)), rows.stock_size] = _lowest(turned)
    return *rows.hands, led, _lowest(positions[:, TRUMPS]), rows.stock, rows.stock_size + (turned > 0)


def _points_ahead(rules: HandRules, rows: _Rows) -> Array:
    planes = rules.data[PLANES : PLANES + POINT_BITS]
    own, other = np.bitwise_count(rows.piles[..., None] & planes) @ (1 << np.arange(POINT_BITS))
    return own - other


def _trumps(solver: Any, rules: HandRules, positions: Array, rows: _Rows) -> Array:
    return solver.margins(*_trump_rows(positions, rows)) + _points_ahead(rules, rows)


def _captures(solver: Any, rules: HandRules, positions: Array, rows: _Rows) -> Array:
    last = np.where(positions[:, LAST] > 0, (positions[:, LAST] - 1) ^ positions[:, SEAT], -1)
    cards = *rows.hands, positions[:, ON_TABLE], *rows.piles
    margins = solver.margins(*cards, last, rules.shape.hand_size, rows.stock, rows.stock_size)
    return margins + rows.tallies[0] - rows.tallies[1]


class FastFaceUp(Engine):
    method = "double-dummy"
    rules: HandRules

    def __init__(self, rules: HandRules, run: Run) -> None:
        super().__init__(rules, run)
        name = str(rules.double_dummy)
        self._kind = load(f"families.hands.double_dummy.{name}:{_SOLVERS[name]}")
        self._margins = _trumps if name == "trumps" else _captures
        self._idle: queue.LifoQueue[Any] = queue.LifoQueue()
        self._kept: dict[State, int] = {}

    def _solve(self, positions: Array) -> Array:
        try:
            solver = self._idle.get_nowait()
        except queue.Empty:
            solver = self._kind(self.run.stop)
        rows = _Rows(self.rules, positions)
        margins = self._margins(solver, self.rules, positions, rows)
        self._idle.put(solver)
        return np.where(positions[:, STAGE] == FINISHED, rows.points[0] - rows.points[1], margins)

    def bulk_scores(self, positions: Array) -> Array:
        scores = np.full(len(positions), UNKNOWN, np.int32)

        def solve(start: int, stop: int) -> None:
            margins = self._solve(positions[start:stop])
            if not self.run.stop[0]:
                scores[start:stop] = margins
            task.advance(stop - start)

        batch = min(max(len(positions) // (_BATCHES_A_THREAD * self.run.threads), 4), _MOST_A_BATCH)
        with suppress(TimeUp), self.run.progress.task("Solving deals", len(positions)) as task:
            self.run.map_ranges(solve, len(positions), batch)
        return scores

    def scores(self, states: Sequence[State]) -> Array:
        if len(self._kept) > _MOST_KEPT:
            self._kept.clear()
        if new := [state for state in dict.fromkeys(states) if state not in self._kept]:
            found = zip(new, self.bulk_scores(words(new)).tolist(), strict=True)
            self._kept |= {state: score for state, score in found if score != UNKNOWN}
        return np.array([self._kept.get(state, UNKNOWN) for state in states], np.int32)

    def prepare(self, states: Sequence[State]) -> None:
        self.scores(states)

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        children = self.rules.children(state)
        return children, self.scores_for(state[SEAT], children)

    def solve(self, state: State) -> Verdict:
        """The moves are tried until one keeps the margin. The last needs no search, since one of them must."""
        (score,), children = self.scores([state]).tolist(), self.rules.children(state)
        if score == UNKNOWN or not children:
            return Verdict(score)
        for child in children[:-1]:
            if (own := self.scores_for(state[SEAT], [child])[0]) in (score, UNKNOWN):
                return Verdict(score, child if own == score else None)
        self._kept[children[-1]] = score if children[-1][SEAT] == state[SEAT] else -score
        return Verdict(score, children[-1])

    def line(self, state: State, verdict: Verdict) -> list[State]:
        line = []
        while verdict.best is not None:
            line.append(verdict.best)
            verdict = self.solve(verdict.best)
        return line


class FastTrumps(FastFaceUp):
    """Atout, where one solve gives the whole best line, which is then cached."""

    def __init__(self, rules: HandRules, run: Run) -> None:
        super().__init__(rules, run)
        self._next: dict[State, State] = {}

    @cached_property
    def _liner(self) -> Any:
        return self._kind(self.run.stop)

    def solve(self, state: State) -> Verdict:
        if state[STAGE] == FINISHED:
            return super().solve(state)
        if state not in self._next or state not in self._kept:
            self._keep_line(state)
        return Verdict(self._kept[state], self._next[state])

    def _keep_line(self, state: State) -> None:
        rows = _Rows(self.rules, positions := words([state]))
        *numbers, stock, size = (column[0] for column in _trump_rows(positions, rows))
        later, cards = self._liner.line(*map(int, numbers), stock[:size])
        margin, hero = later + int(_points_ahead(self.rules, rows)[0]), state[SEAT]
        self._next.clear()
        for card in cards:
            self._next[state] = child = self.rules.leads_to(state)[card]
            self._kept[state], state = margin if state[SEAT] == hero else -margin, child
        self._kept[state] = margin if state[SEAT] == hero else -margin
