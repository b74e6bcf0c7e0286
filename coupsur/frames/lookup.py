"""Value a whole column of positions at once."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Unpack

import numpy as np
import pandas as pd

from coupsur.frames.columns import about, value_columns
from coupsur.frames.endless import all_under_rules
from coupsur.frames.texts import lines_of
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.deals import DealtRules
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.rules import Lines, Rules, State, as_states, words
from coupsur.games.contract.traits import traits_of
from coupsur.games.families.double_ends import have_ended_twice
from coupsur.model.game import Game, Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.contract import Engine, Table
from coupsur.solvers.registry import require_kind
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN, are_settled
from coupsur.solvers.selection import engine_for, table_for

_WORTH_A_TABLE = 2000  # fewer positions than this are solved one by one
_SLICE = 1 << 17
_MOST_PROBED = 1 << 19  # positions at once; each call visits every chunk, so few calls are best
_SAMPLED = 2000  # positions, to learn which tiers a column needs


def values(
    name: GameLike, positions: Iterable[str | Position], *, errors: str = "raise", **limits: Unpack[Limits]
) -> pd.DataFrame:
    """The `value` and `remoteness` of each position, under the index of a Series.

    A missing position has no value. With `errors="coerce"`, neither has one that cannot be read.
    """
    return value_frame(game(name), positions, errors, start_run(limits))


def value_frame(chosen: Game, positions: Iterable[str | Position], errors: str, run: Run) -> pd.DataFrame:
    if errors not in ("raise", "coerce"):
        raise InputError(f"`errors` is 'raise' or 'coerce', not {errors!r}")
    if isinstance(positions, pd.DataFrame) and "position" in positions:
        positions = positions["position"]
    elif isinstance(positions, pd.DataFrame | str | Position):
        raise InputError("give a column or a list of positions, or a DataFrame with a `position` column")
    column = positions if isinstance(positions, pd.Series) else pd.Series(list(positions), dtype=object)
    rules, texts = chosen.definition, column.astype("string")
    if not isinstance(rules, DealtRules):
        require_kind(rules, "value")
    content, starts, ends = lines_of(texts)
    read, is_read = np.empty((len(texts), rules.width), np.int64), np.empty(len(texts), bool)

    def read_slice(start: int, stop: int) -> None:
        read[start:stop], is_read[start:stop] = rules.read_many(
            Lines(content, starts[start:stop], ends[start:stop])
        )
        is_read[start:stop] &= ~have_ended_twice(rules, read[start:stop])  # `read` will explain the fault

    run.map_ranges(read_slice, len(texts), _SLICE)
    scores, apart = np.full(len(column), UNKNOWN, np.int32), {}
    for row in np.flatnonzero(~is_read).tolist():
        if not (text := content[starts[row] : ends[row]].tobytes().decode()) and pd.isna(texts.iloc[row]):
            continue
        try:
            state = rules.read(text.removeprefix("'"))
        except InputError as error:
            if errors == "raise":
                raise type(error)(f"row {column.index[row]}: {error}") from None
            continue
        if len(state) == rules.width:
            read[row], is_read[row] = words(state), True
        else:
            apart[row] = state
    rows = slice(None) if is_read.all() else is_read
    read = read[rows]
    found = _deal_scores(rules, read, run) if isinstance(rules, DealtRules) else scores_of(rules, read, run)
    scores[rows] = all_under_rules(rules, read, found)
    scores[list(apart)] = _solved(rules, list(apart.values()), run)
    frame = pd.DataFrame(value_columns(rules, scores, run), index=column.index)
    frame.attrs = about(chosen, "proof" if are_settled(scores[rows], traits_of(rules).points) else "search")
    return frame


def _deal_scores(rules: DealtRules, positions: Array, run: Run) -> Array:
    """Solve each deal, since no table holds deals. A deal that still involves luck is refused."""
    if not len(positions):
        return np.zeros(0, np.int32)
    (least_fixed,) = as_states(positions[[np.argmin(rules.are_fixed(positions))]])
    return engine_for(rules, least_fixed, run, "auto").bulk_scores(positions)


def scores_of(rules: Rules, positions: Array, run: Run, table: Table | None = None) -> Array:
    """Read from tables where there are many positions, and solve the rest one by one."""
    scores = table.probe(positions) if table else np.full(len(positions), UNKNOWN, np.int32)
    missing = np.flatnonzero(scores == UNKNOWN)
    with suppress(LimitError):
        while len(missing) >= _WORTH_A_TABLE:
            asked = positions if len(missing) == len(positions) else positions[missing]
            sample = rules.columns(asked[:: len(asked) // _SAMPLED + 1])
            needed = set(zip(*(sample[name].tolist() for name in rules.tier_columns), strict=True))
            table = table_for(rules, [tier for tier in rules.tiers() if tier in needed] or None, run)
            shares = np.array_split(asked, run.threads * -(-len(asked) // (run.threads * _MOST_PROBED)))
            scores[slice(None) if asked is positions else missing] = np.concatenate(
                run.map(table.probe, shares)
            )
            before, missing = len(missing), np.flatnonzero(scores == UNKNOWN)
            if len(missing) > before // 2:
                break
    scores[missing] = _solved(rules, as_states(positions[missing]), run)
    return scores


def _solved(rules: Rules, states: list[State], run: Run) -> list[int]:
    """Solve each position with the engine that suits it, since positions can differ hugely in size."""
    distinct = list(dict.fromkeys(states))
    scores: dict[State, int] = {}
    groups: dict[type, tuple[Engine, list[State]]] = {}
    engine = None
    for state in distinct:
        if engine is None or len(distinct) < _WORTH_A_TABLE or rules.fitted(state) is not rules:
            engine = engine_for(rules, state, run, "auto")
        groups.setdefault(type(engine), (engine, []))[1].append(state)
    for its_engine, its_states in groups.values():
        scores.update(zip(its_states, its_engine.scores(its_states).tolist(), strict=True))
    return [scores[state] for state in states]
