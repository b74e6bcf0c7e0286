"""Analyses of a solved game, each a DataFrame that `coupsur.plot` or `coupsur.gallery` can draw."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, repeat
from typing import Unpack

import numpy as np
import pandas as pd

from coupsur.answers.registry import analyst_for
from coupsur.answers.value_analyst import ValueAnalyst
from coupsur.frames.columns import about
from coupsur.frames.endless import all_under_rules
from coupsur.frames.lookup import scores_of
from coupsur.frames.value_tables import ValueRows
from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.rules import State, as_states, words
from coupsur.games.contract.skill import require_moves
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.render.drawers.registry import drawer_for
from coupsur.solvers.contract import Count, Table
from coupsur.solvers.general.best_moves import best_children
from coupsur.solvers.general.walk import classes_of
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.registry import require_kind
from coupsur.solvers.scores import END, UNTIMED

MOST_SCANNED = 200_000_000  # positions
_SCANNED_FOR_RECORDS = 5_000_000  # a larger tier is not scanned: its recorded longest is used
_WIDEST_BAND = 8  # plies


def remoteness_spread(
    name: GameLike,
    where: str | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """How many positions are won, and how many lost, in each number of plies."""
    selection = _timed_selection(name, where, limits, sample, seed)
    counts: Counter[int] = Counter()
    if sample is not None:
        for batch in selection.batches():
            timed = batch.dropna(subset="remoteness")
            counts.update((np.where(timed["value"] == "win", 1, -1) * (END - timed["remoteness"])).tolist())
    else:
        for solve in (False, True):
            if (size := selection.rows_to_read(solve)) > MOST_SCANNED:
                raise LimitError(
                    f"that would read {size:,} positions, and the limit is {MOST_SCANNED:,}. "
                    "Narrow it with `where`, or take a `sample`."
                )
        for count in selection.solve():
            for _, scores in selection.scores(count):
                distinct, times = np.unique(scores[np.abs(scores) > UNTIMED], return_counts=True)
                counts.update(dict(zip(distinct.tolist(), times.tolist(), strict=True)))
    plies = sorted({END - abs(score) for score in counts})
    columns = {"win": [counts[END - n] for n in plies], "loss": [counts[n - END] for n in plies]}
    frame = pd.DataFrame({"remoteness": plies, **columns}, dtype="int64")
    frame.attrs = about(selection.game, "proof" if sample is None else "estimate") | {"sample": sample}
    return frame


def longest_wins(
    name: GameLike, where: str | None = None, *, most: int = 10, **limits: Unpack[Limits]
) -> pd.DataFrame:
    """The longest wins, each with a best `line`. No two are turns or reflections of each other.

    The first is the longest there is. A tier of over five million positions contributes only its own longest.
    """
    selection = _timed_selection(name, where, limits)
    rules, run = selection.game.definition, selection.run
    analyst = ValueAnalyst(selection.game.start, run, "auto", Sampling())
    best: dict[State, tuple[int, State]] = {}  # by canonical form
    enough = most * max(rules.max_images, 24)  # positions enough to hold `most` symmetry classes
    bounds = [(selection.filter.longest_win(count), count) for count in selection.solve()]
    for bound, count in sorted(bounds, key=lambda pair: (-pair[0], -(pair[1].longest or 0))):
        ranked = sorted(score for score, _ in best.values())
        to_beat = END - ranked[most - 1] if len(ranked) >= most > 0 else 0
        if bound <= to_beat:
            break
        if count.longest_at and count.win + count.draw + count.loss > _SCANNED_FOR_RECORDS:
            verdict = analyst.engine.solve(state := count.longest_at)
            record = selection.passing(
                words([state if verdict.score > 0 or verdict.best is None else verdict.best])
            )
            batches = (
                iter([record])
                if len(record[0])
                else _longest_allowed(selection, count, range(bound, to_beat, -1), enough)
            )
        else:
            batches = selection.scores(count)
        for positions, scores in batches:
            wins = np.flatnonzero(scores > UNTIMED)
            wins = wins[np.argsort(scores[wins], kind="stable")[:enough]]
            states = as_states(positions[wins])
            for key, state, score in zip(
                classes_of(rules, states), states, scores[wins].tolist(), strict=True
            ):
                best.setdefault(key, (score, state))
    chosen = sorted(best.values())[: max(most, 0)]
    positions = words([state for _, state in chosen]).reshape(-1, rules.width)
    frame = selection.rows_of(positions, np.array([score for score, _ in chosen], np.int32))
    lines = [analyst.answer(Position(selection.game, state)).line for _, state in chosen]
    frame["best_move"] = pd.array([line[0] if line else None for line in lines], "string")
    frame["line"] = pd.array([" ".join(line) for line in lines], "string")
    frame.attrs = selection.facts
    return frame


def _longest_allowed(
    selection: ValueRows, count: Count, plies: range, enough: int
) -> Iterator[tuple[Array, Array]]:
    """Yield a tier's longest wins that meet the condition. `plies` has the lengths to try, longest first.

    Lengths are scanned in bands, until a band has a match. A band of one length stops after `enough`
    positions.
    """
    found, widths = 0, chain([1, 1], repeat(_WIDEST_BAND))
    while plies and not found:
        band, plies = plies[: (width := next(widths))], plies[width:]
        for positions, scores in selection.scores(
            count, partial(np.isin, test_elements=END - np.array(band))
        ):
            yield positions, scores
            if (found := found + len(positions)) >= enough and width == 1:
                return


def zugzwangs(
    name: GameLike,
    where: str | None = None,
    *,
    most: int | None = 10,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """Positions where the side to move would do better if it could pass. Drawn at random; `most=None` gives all."""
    chosen = game(name)
    rules = require_moves(chosen.definition)
    if len(rules.sides) != 2:
        raise InputError(f"a zugzwang needs a game of two sides, and {chosen.name} has {len(rules.sides)}")
    alone = start_run({**limits, "progress": False, "threads": 1})

    def would_pass(table: Table, positions: Array, scores: Array) -> Array:
        passes = scores <= 0
        passes[passes] = best_children(table, positions[passes])[1] > 0
        passed = rules.passed(positions[passes])
        theirs = all_under_rules(rules, passed, scores_of(rules, passed, alone, table))
        passes[passes] = -np.sign(theirs) > np.sign(scores[passes])
        return passes

    return ValueRows(chosen, where, start_run(limits), most, seed, would_pass).frame()


def first_moves(
    name: GameLike, position: str | Position | None = None, **limits: Unpack[Limits]
) -> pd.DataFrame:
    """For each cell, how many of the moves that play on it win, draw and lose."""
    root = game(name).position(position)
    rules, state = require_kind(root.game.definition, "value"), root.state
    drawer = drawer_for(rules)
    counts: dict[str, Counter[str]] = {}
    for row in analyst_for(root, start_run(limits)).move_rows(root):
        for cell in drawer.touched_cells(state, row["move"]):
            counts.setdefault(cell, Counter())[row["value"] or "open"] += 1
    if not counts:
        raise InputError(f"no move of {root} plays on a cell; `analyse` lists its moves")
    values = ["win", "draw", "loss", *(["open"] if any(count["open"] for count in counts.values()) else [])]
    frame = pd.DataFrame(
        [
            [cell, *point, *(counts.get(cell, Counter())[value] for value in values)]
            for cell, point in drawer.cell_points(counts).items()
        ],
        columns=["cell", "row", "column", *values],
    ).sort_values(["row", "column"], ignore_index=True)
    frame.attrs = about(root.game, "search" if "open" in values else "proof")
    return frame


def _timed_selection(
    name: GameLike, where: str | None, limits: Limits, sample: int | None = None, seed: int = 0
) -> ValueRows:
    if limits.get("values_only"):
        raise InputError("this question is about remoteness, which `values_only` leaves out")
    if traits_of((chosen := game(name)).definition).points:
        raise InputError(
            f"{chosen.name} is played for the widest margin, so its positions have no remoteness"
        )
    return ValueRows(chosen, where, start_run(limits), sample, seed)
