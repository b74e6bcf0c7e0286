"""The strategy of one side in a game with values, as DataFrames."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from coupsur.frames.columns import about, value_columns
from coupsur.frames.endless import under_rules
from coupsur.frames.strategy_rows import StrategyRows, room_in_a_frame
from coupsur.frames.texts import move_column, position_column
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position, side_named
from coupsur.solvers.admission import check_promises
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.general.walk import Walk
from coupsur.solvers.registry import family_of
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN, UNTIMED, margin_of, value_of
from coupsur.solvers.selection import engine_for
from coupsur.solvers.strategies.contract import PLAIN_POSITIONS, Brief, Choices, Playbook, Room
from coupsur.solvers.strategies.planning import playbook_for

_BYTES_A_POSITION = 1000  # of a strategy that is worked out position by position
_SOLVED_WHOLE = 2_000_000  # a smaller game is enumerated, to get the remoteness that its own solver may lack


def value_strategy(
    root: Position, side: str | None, run: Run, images: bool, smallest: bool, depth: int | None
) -> pd.DataFrame:
    return value_strategy_rows(root, side, run, images, smallest, depth, room_in_a_frame(run)).frame(run)


def value_strategy_rows(
    root: Position, side: str | None, run: Run, images: bool, smallest: bool, depth: int | None, room: Room
) -> StrategyRows:
    walk = walk_from(root, run, depth, max(PLAIN_POSITIONS, run.memory // _BYTES_A_POSITION))
    rules, index = walk.rules, walk.turn if side is None else side_named(root.game, side)
    engine, has_points = engine_for_walk(walk), traits_of(rules).points
    if smallest and has_points and rules.can_cycle:
        raise InputError(
            "in a game with points, --smallest could go round in circles unless `can_cycle` is False"
        )
    if len(rules.sides) == 1 and not root.is_over and engine.solve(root.state) == Verdict(-UNTIMED):
        raise InputError("the goal cannot be reached from this position, so there is no strategy")
    brief = Brief(walk, index, images, smallest, room)
    book = playbook_for(engine, brief)
    at_root = engine.solve(root.state).score
    if index != walk.turn and at_root != UNKNOWN:
        at_root = int(engine.scores_for(index, [root.state])[0]) if len(rules.sides) > 2 else -at_root
    facts: dict[str, Any] = {"side": rules.sides[index], "from": str(root), "images": images, "depth": depth}
    facts |= {"smallest": smallest, "value": value_of(under_rules(rules, index, at_root))}
    facts |= {"margin": margin_of(at_root)} if has_points else {}
    facts |= {"only_draws": True} if book.only_draws else {}
    facts |= {"stops_early": True} if book.is_followed else {}
    facts |= history_note(rules)
    none = np.zeros((0, rules.width), np.int64)
    batches = book.batches or [partial(Choices, none, none, np.zeros(0, np.int32))]
    return StrategyRows(
        about(root.game, "proof" if book.is_settled else "search") | facts,
        book.rows,
        [partial(_frame, brief, book, batch) for batch in batches],
    )


def history_note(rules: Rules) -> dict[str, str]:
    if type(rules).forbids is Rules.forbids:
        return {}
    return {
        "note": "A strategy knows no earlier moves, so the rule that bars a move because of them is left out."
    }


def _frame(brief: Brief, book: Playbook, batch: Callable[[], Choices]) -> pd.DataFrame:
    (positions, children, scores), rules, run = batch(), brief.walk.rules, brief.walk.run
    drawn = under_rules(rules, brief.side, 0)
    columns = {
        "position": position_column(rules, positions),
        "best_move": move_column(rules, positions, children),
        **value_columns(rules, np.where(scores == 0, drawn, scores).astype(np.int32), run),
    }
    if book.only_draws:
        columns["secured"] = value_columns(rules, np.full(len(scores), drawn, np.int32), run)["value"]
    if book.is_followed:
        columns["ends_here"] = ~book.is_followed(children)
    return pd.DataFrame(columns, copy=False)


def walk_from(root: Position, run: Run, depth: int | None, most: int) -> Walk:
    rules, state = root.game.definition.fitted(root.state), root.state
    if depth is not None and depth < 1:
        raise InputError(f"the depth is at least 1 ply, not {depth}")
    advice = f"Give {'a smaller' if depth else 'a'} --depth, or start from a later position."
    turn = rules.sides.index(root.to_move) if root.to_move in rules.sides else 0
    return Walk(rules, state, turn, run, depth, most, advice)


def engine_for_walk(walk: Walk) -> Engine:
    """The engine that suits a walk over many positions."""
    rules, state, run = walk.rules, walk.root, walk.run
    if run.values_only:
        with paused():
            check_promises(rules, needs_unmoves=lambda: False)  # it may find that play can cycle after all
        if rules.can_cycle:
            raise InputError(
                f"play can cycle in {rules.name}, so a move needs its remoteness: drop --values-only"
            )
    is_small = len(rules.sides) == 2 and (rules.reach(state) or _SOLVED_WHOLE) < _SOLVED_WHOLE
    is_enumerated = is_small and not family_of(rules).enumerates_when_small
    return engine_for(rules, state, run, "exhaustive" if is_enumerated else "auto")
