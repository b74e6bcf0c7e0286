"""Choose how to compute a strategy: with its family's code, in arrays, or one position at a time."""

import numpy as np

from coupsur.games.contract.rules import Rules, words
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.contract import Engine
from coupsur.solvers.general.strategy import Strategy
from coupsur.solvers.registry import family_of, load
from coupsur.solvers.scores import are_settled
from coupsur.solvers.strategies.contract import PLAIN_POSITIONS, Brief, Choices, Playbook
from coupsur.solvers.strategies.whole import held_playbook, playbook_of


def playbook_for(engine: Engine, brief: Brief) -> Playbook:
    walk, rules = brief.walk, brief.walk.rules
    if walk.depth is None and len(rules.sides) == 2 and not traits_of(rules).reads_turn:
        strategist = family_of(rules).strategist
        if strategist and (found := load(strategist).playbook(engine, brief)):
            return found
        has_own_classes = brief.images and type(rules).class_of is not Rules.class_of
        if engine.method == "exhaustive" and not brief.smallest and not has_own_classes:
            return held_playbook(engine, brief)
    # Few rows are wanted, as for a booklet, so a longer walk would be wasted.
    if brief.room.rows < PLAIN_POSITIONS:
        walk = walk._replace(most=PLAIN_POSITIONS)
    steps = Strategy(engine, walk, brief.side, brief.smallest, brief.room.require).steps(brief.images)
    brief.room.require(len(steps))
    states, children = (words([step[n] for step in steps]).reshape(-1, rules.width) for n in (0, 1))
    scores = np.array([step.score for step in steps], np.int32)
    book = playbook_of([Choices(states, children, scores)])
    return book._replace(is_settled=are_settled(scores, traits_of(rules).points))
