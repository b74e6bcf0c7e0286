"""Strategy tables: what one side should play in every position that it can meet."""

import os
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from coupsur.formats.exports import checked_suffix, write_frame
from coupsur.formats.output import replacing
from coupsur.frames.endless import under_rules
from coupsur.frames.value_tables import about, value_columns
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import words
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game, side_named
from coupsur.solvers.admission import check_promises
from coupsur.solvers.contract import Engine
from coupsur.solvers.general.strategy import Strategy
from coupsur.solvers.general.walk import Walk
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN, value_of
from coupsur.solvers.selection import engine_for

MOST_POSITIONS = 2_000_000  # with either side to move
_SOLVED_WHOLE = 2_000_000  # a smaller game gets remoteness, even where its own solver gives none


def strategy(
    name: GameLike,
    side: str | None = None,
    position: str | Position | None = None,
    *,
    images: bool = False,
    smallest: bool = False,
    depth: int | None = None,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """A row for each position that can arise when `side` follows the table and the opponent plays anything.

    A row stands for all the turns and reflections of its position, unless `images` is set. `smallest` picks
    moves that keep the table short, and `depth` stops after that many plies. `side` is by default the one to move.
    """
    return strategy_frame(game(name).position(position), side, start_run(limits), images, smallest, depth)


def export_strategy(
    name: GameLike,
    out: str | os.PathLike[str],
    side: str | None = None,
    position: str | Position | None = None,
    *,
    images: bool = False,
    smallest: bool = False,
    depth: int | None = None,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Write a strategy in a format of `export_table`, or as a booklet in `.html`. Return what was written."""
    is_booklet, run = Path(out).suffix.lower() == ".html", start_run(limits)
    if not is_booklet:
        checked_suffix(out, also=".html")
    root = game(name).position(position)
    with replacing(out) as draft:
        frame = strategy_frame(root, side, run, images, smallest, depth)
        if is_booklet:
            from coupsur.render.booklet import booklet

            draft.write_text(booklet(root.game.definition, frame), encoding="utf-8")
        else:
            write_frame(frame, draft)
    return frame.attrs | {"out": str(out), "rows": len(frame), "seconds": round(run.elapsed(), 6)}


def strategy_frame(
    root: Position, side: str | None, run: Run, images: bool, smallest: bool, depth: int | None
) -> pd.DataFrame:
    if root.game.definition.has_chance:
        from coupsur.frames import odds_tables as chance

        if smallest or depth is not None:
            raise InputError("--smallest and --depth have no meaning for a game of chance")
        return chance.strategy_frame(root.game, side, run, root)
    engine, walk = walk_from(root, run, depth, MOST_POSITIONS)
    rules, index = walk.rules, walk.turn if side is None else side_named(root.game, side)
    steps = Strategy(engine, walk, index, smallest).steps(images)
    states, children = (words([step[n] for step in steps]).reshape(-1, rules.width) for n in (0, 1))
    scores = np.array([under_rules(rules, index, step.score) for step in steps], np.int32)
    texts = {
        "position": pd.array(rules.write_many(states) if steps else [], "string"),
        "best_move": pd.array(rules.name_moves(states, children) if steps else [], "string"),
    }
    frame = pd.DataFrame(texts | value_columns(scores, run))
    at_root = engine.solve(root.state).score
    if index != walk.turn and at_root != UNKNOWN:
        at_root = int(engine.scores_for(index, [root.state])[0]) if len(rules.sides) > 2 else -at_root
    facts = {"side": rules.sides[index], "from": str(root), "images": images, "depth": depth}
    frame.attrs = about(root.game) | facts | {"value": value_of(under_rules(rules, index, at_root))}
    return frame


def walk_from(root: Position, run: Run, depth: int | None, most: int) -> tuple[Engine, Walk]:
    """The engine that suits a walk over many positions, and that walk."""
    rules, state = root.game.definition.fitted(root.state), root.state
    if depth is not None and depth < 1:
        raise InputError(f"the depth is at least 1 ply, not {depth}")
    if run.values_only:
        with paused():
            check_promises(rules, needs_unmoves=lambda: False)  # it may find that play can cycle after all
        if rules.can_cycle:
            raise InputError(
                f"play can cycle in {rules.name}, so a move needs its remoteness: drop --values-only"
            )
    is_small = len(rules.sides) == 2 and (rules.reach(state) or _SOLVED_WHOLE) < _SOLVED_WHOLE
    engine = engine_for(rules, state, run, "exhaustive" if is_small and rules.family != "heaps" else "auto")
    advice = f"Give {'a smaller' if depth else 'a'} --depth, or start from a later position."
    return engine, Walk(rules, state, rules.sides.index(root.to_move), run, depth, most, advice)
