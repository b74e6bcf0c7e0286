"""The strategy of one side in a game with values, as a DataFrame."""

from typing import Any

import numpy as np
import pandas as pd

from coupsur.frames.columns import about, value_columns
from coupsur.frames.endless import under_rules
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import words
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position, side_named
from coupsur.solvers.admission import check_promises
from coupsur.solvers.contract import Engine
from coupsur.solvers.general.strategy import Strategy
from coupsur.solvers.general.walk import Walk
from coupsur.solvers.registry import family_of
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN, are_settled, margin_of, value_of
from coupsur.solvers.selection import engine_for

MOST_POSITIONS = 2_000_000  # with either side to move
_SOLVED_WHOLE = 2_000_000  # a smaller game gets remoteness, even where its own solver gives none


def value_strategy(
    root: Position, side: str | None, run: Run, images: bool, smallest: bool, depth: int | None
) -> pd.DataFrame:
    walk = walk_from(root, run, depth, MOST_POSITIONS)
    engine = engine_for_walk(walk)
    if smallest and traits_of(walk.rules).points and walk.rules.can_cycle:
        raise InputError(
            "in a game with points, --smallest could go round in circles unless `can_cycle` is False"
        )
    rules, index = walk.rules, walk.turn if side is None else side_named(root.game, side)
    steps = Strategy(engine, walk, index, smallest).steps(images)
    states, children = (words([step[n] for step in steps]).reshape(-1, rules.width) for n in (0, 1))
    scores = np.array([under_rules(rules, index, step.score) for step in steps], np.int32)
    texts = {
        "position": pd.array(rules.write_many(states) if steps else [], "string"),
        "best_move": pd.array(rules.name_moves(states, children) if steps else [], "string"),
    }
    frame = pd.DataFrame(texts | value_columns(rules, scores, run))
    at_root = engine.solve(root.state).score
    if index != walk.turn and at_root != UNKNOWN:
        at_root = int(engine.scores_for(index, [root.state])[0]) if len(rules.sides) > 2 else -at_root
    facts: dict[str, Any] = {"side": rules.sides[index], "from": str(root), "images": images, "depth": depth}
    has_points = traits_of(rules).points
    facts |= {"value": value_of(under_rules(rules, index, at_root))}
    facts |= {"margin": margin_of(at_root)} if has_points else {}
    frame.attrs = about(root.game, "proof" if are_settled(scores, has_points) else "search") | facts
    return frame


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
