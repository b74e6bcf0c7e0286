"""Build a strategy for a game of laying pieces. If it grows too large, it stops where a proof would."""

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import as_states, words
from coupsur.solvers.contract import Engine
from coupsur.solvers.families.placement.proof import MOST_MOVES_LEFT_TO_CHECKER
from coupsur.solvers.families.placement.solver import PlacementEngine
from coupsur.solvers.general.best_moves import moves_of
from coupsur.solvers.general.walk import MOST_MOVES, Walk
from coupsur.solvers.strategies.contract import PLAIN_POSITIONS, Brief, Choices, Playbook
from coupsur.solvers.strategies.hashed_marks import HashedMarks
from coupsur.solvers.strategies.whole import as_wanted, playbook_of

_BATCH = 1 << 12  # positions


def playbook(engine: Engine, brief: Brief) -> Playbook | None:
    """Build the strategy ply by ply. Each move adds a piece, so no position occurs at two different plies."""
    if not isinstance(engine, PlacementEngine) or brief.smallest:
        return None
    walk, held, rows, met, is_cut = brief.walk, list[Choices](), 0, 0, False
    followed, positions = HashedMarks(walk.rules, walk.run, False), words([walk.root])
    if walk.turn != brief.side:
        positions = _replies(walk, positions)
    with walk.run.progress.task("Following the strategy, rows") as task:
        while len(positions := positions[_move_counts(engine, positions) > 0]):
            brief.room.require(rows + len(positions))
            task.total, ply = rows + len(positions), []
            for start in range(0, len(positions), _BATCH):
                ply.append(_choices(engine, positions[start : start + _BATCH]))
                task.advance(len(ply[-1].scores))
            chosen = Choices(*map(np.concatenate, zip(*ply, strict=True)))
            held.append(as_wanted(brief, chosen))
            brief.room.require(rows := rows + len(held[-1].scores))
            targets, counts = chosen.children, _move_counts(engine, chosen.children)
            met += len(positions) + len(targets)
            if not (is_cut := is_cut or counts.sum() > MOST_MOVES):
                positions = _replies(walk, targets)
            if is_cut := is_cut or met + len(positions) > PLAIN_POSITIONS:
                targets = targets[(counts > MOST_MOVES_LEFT_TO_CHECKER) | (counts == 0) | (chosen.scores < 0)]
                positions = _replies(walk, targets)
            followed.add(targets)
    return playbook_of(held)._replace(is_followed=followed.holds if is_cut else None)


def _choices(engine: PlacementEngine, positions: Array) -> Choices:
    verdicts = engine.resist_all(as_states(positions))
    scores = np.array([verdict.score for verdict in verdicts], np.int32)
    return Choices(positions, words([verdict.best for verdict in verdicts]), scores)


def _move_counts(engine: PlacementEngine, positions: Array) -> Array:
    return np.array([len(engine.rules.legal(state)) for state in as_states(positions)], np.int64)


def _replies(walk: Walk, targets: Array) -> Array:
    """The positions after every reply to the targets, with one from each symmetry class."""
    seen, distinct = HashedMarks(walk.rules, walk.run, False), [targets[:0]]
    for _, replies in moves_of(walk.rules, targets):
        walk.run.check_time()
        distinct.append(replies[seen.add(replies)])
    return np.concatenate(distinct)
