"""The outcome table and the strategy of a game of chance, as DataFrames. Both are exact, or refused."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from coupsur.frames.columns import about
from coupsur.frames.conditions import Condition
from coupsur.frames.rows import Rows
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.moves import acting_seat, choice_names, has_choices
from coupsur.games.contract.rules import Rules, as_states, words
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Game, Position, side_named
from coupsur.solvers.general.chance.chain import Chain
from coupsur.solvers.odds_contract import EXACT, Sampling
from coupsur.solvers.registry import load
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.selection import admit_odds, family_function, has_equilibrium, odds_solver_for

_BATCH = 1 << 14
_STAGES = np.array(["throw", "choose", "won", "tied"])
_TEXTS = {"position", "best_move"}


class OddsRows(Rows):
    """A row for each position that the start can reach."""

    basis = "exact"

    def __init__(self, chosen: Game, where: str | None, run: Run, sample: int | None, seed: int) -> None:
        super().__init__(chosen, run, sample, seed)
        own = self._rules.columns(words([self._rules.start]))
        self._names = ["position", "to_move", "stage", *_odds_names(self._rules), "best_move", *own]
        self._condition = None if where is None else Condition(where, self._names, chosen.sides)

    def batches(self) -> Iterator[pd.DataFrame]:
        chain, run = exact_chain(self.game.start, self.run), self.run
        nodes = np.arange(chain.graph.size)
        if condition := self._condition:
            parts = _batches(nodes, run, "Filtering rows")
            nodes = np.concatenate([part[_meets(condition, chain, part)] for part in parts])
        if self._sample is not None and self._sample < len(nodes):
            nodes = np.sort(np.random.default_rng(self._seed).choice(nodes, self._sample, replace=False))
        for part in _batches(nodes, run, "Reading rows"):
            yield _frame(_figures(chain, part) | _texts(chain, part), self._names)


def odds_strategy(root: Position, side: str | None, run: Run, sampling: Sampling) -> pd.DataFrame:
    """The best choice in each position that can arise when `side` follows the table, whatever the others do."""
    chosen, rules = root.game, root.game.definition
    seat = side_named(chosen, side) if side else acting_seat(rules, root.state)
    if found := _solvers_strategy(root, seat, run, sampling):
        columns, facts = found
        frame = _frame(columns, list(columns))
        frame.attrs = about(chosen, "exact") | {"side": chosen.sides[seat], "from": str(root)} | facts
        return frame
    no_choice = f"nobody has a choice in {chosen.name} here, so there is no strategy. See `coupsur odds`."
    if not has_choices(rules) or not (chain := exact_chain(root, run)).policy:
        raise InputError(no_choice)
    graph = chain.graph
    is_mine = chain.is_choice & (graph.seats == seat)
    met = graph.following(np.arange(graph.size) == 0, (graph.chances > 0) | ~graph.by_edge(is_mine))
    worths = {"chance": chain.ends[:, seat]} | (
        {} if chain.margins is None else {"margin": chain.margins[:, seat]}
    )
    frame = pd.concat(
        [
            _frame(
                _texts(chain, part) | {name: its[part] for name, its in worths.items()},
                ["position", "best_move", *worths],
            )
            for part in _batches(np.flatnonzero(met & is_mine), run, "Reading rows")
        ],
        ignore_index=True,
    )
    facts = {
        "side": chosen.sides[seat],
        "from": str(root),
        **{name: float(its[0]) for name, its in worths.items()},
    }
    frame.attrs = about(chosen, "exact") | facts | {"error_bound": chain.error}
    return frame


def _solvers_strategy(
    root: Position, seat: int, run: Run, sampling: Sampling
) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """The strategy from an equilibrium or from the family's own solver, or None.

    A target exploitability is met only by a solver that is given `sampling`.
    """
    rules, state = root.game.definition, root.state
    if has_equilibrium(rules):
        general = load("general.equilibria.choosing")
        return general.strategy_columns(admit_odds(rules, run), state, seat, run, sampling)
    if sampling.exploitability is not None and (
        found := odds_solver_for(rules, state, run, "exact", sampling).strategy_columns(seat)
    ):
        return found
    own = family_function(rules, "strategy_columns")
    return own(rules, state, seat, run) if own else None


def exact_chain(root: Position, run: Run) -> Chain:
    chain = Chain(admit_odds(root.game.definition, run), [root.state], run)
    if chain.error > EXACT:
        raise LimitError(f"the best choices are not proven: a player might gain {chain.error:.2g} by others")
    return chain


def _batches(nodes: Array, run: Run, label: str) -> Iterator[Array]:
    with run.progress.task(label, len(nodes)) as task:
        for part in task.tallying(np.array_split(nodes, len(nodes) // _BATCH + 1)):
            run.check_time()
            yield part


def _odds_names(rules: Rules) -> list[str]:
    margins = [f"margin_{side}" for side in rules.sides] if traits_of(rules).points else []
    return [*(f"win_{side}" for side in rules.sides), "draw", "endless", "expected_turns", *margins]


def _figures(chain: Chain, nodes: Array) -> dict[str, Array]:
    graph, rules, ends = chain.graph, chain.rules, chain.ends[nodes]
    turns = np.where(ends[:, -1] > 0, np.nan, chain.turns[nodes])
    margins = () if chain.margins is None else chain.margins[nodes].T
    return {
        "to_move": np.array([*rules.sides, "chance"])[
            np.minimum(graph.positions[nodes, rules.turn_word], len(rules.sides))
        ],
        "stage": _STAGES[graph.stages[nodes]],
        **dict(zip(_odds_names(rules), [*ends.T, turns, *margins], strict=True)),
        **rules.columns(graph.positions[nodes]),
    }


def _texts(chain: Chain, nodes: Array) -> dict[str, Any]:
    rules, states = chain.rules, as_states(chain.graph.positions[nodes])
    best: list[str | None] = [None] * len(nodes)
    for row in np.flatnonzero(chain.is_choice[nodes]):
        best[row] = choice_names(rules, states[row])[chain.branch[nodes[row]]]
    return {"position": [rules.write(state) for state in states], "best_move": best}


def _meets(condition: Condition, chain: Chain, nodes: Array) -> Array:
    columns = _figures(chain, nodes)
    if condition.columns & _TEXTS:
        columns |= {
            name: np.array([text or "" for text in its]) for name, its in _texts(chain, nodes).items()
        }
    return condition.may_hold(columns, len(nodes))


def _frame(columns: dict[str, Any], names: list[str]) -> pd.DataFrame:
    texts = {*_TEXTS, "to_move", "stage", "history", "move"}
    return pd.DataFrame({n: pd.array(columns[n], "string") if n in texts else columns[n] for n in names})
