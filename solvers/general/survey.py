"""Survey a game by playing a few random games.

The result guides the choice of a solver, and never a value.
"""

import random
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from coupsur.games.contract.provenance import provenance_of
from coupsur.games.contract.rules import ONGOING, Rules, as_states, words

_SURVEY = "coupsur survey"  # the key under which the survey is cached in the rules' `vars`
_GAMES, _MOST_PLIES, _MOST_MOVES = 12, 500, 50_000
_GUESSED_MOVES = 6  # how many moves of each position are evaluated, in the first game only


class Survey(NamedTuple):
    has_ended: bool  # every game ended, and no move could have repeated an earlier position
    varying: tuple[int, ...]  # for each word of a position, the bits that changed
    guess_step: float  # the usual difference between the evaluations of two moves, where they differ


def always_ends(rules: Rules) -> bool:
    """Whether the game promises not to cycle, or is a user's game whose survey shows no cycle."""
    return not rules.can_cycle or (provenance_of(rules) is not None and survey_of(rules).has_ended)


def survey_of(rules: Rules) -> Survey:
    if _SURVEY not in vars(rules):
        vars(rules)[_SURVEY] = _survey(rules)
    return vars(rules)[_SURVEY]


def _survey(rules: Rules) -> Survey:
    luck, start, out = random.Random(0), words(rules.start), rules.move_buffer()
    varying, steps, listed = np.zeros_like(start), list[int](), 0
    has_ended = True
    for game in range(_GAMES if rules.can_cycle else _GAMES // 4):
        position, seen = start, {rules.start}
        while rules.outcome(rules.data, position) == ONGOING and (
            count := rules.moves(rules.data, position, out)
        ):
            children, listed = out[:count].copy(), listed + count
            varying |= np.bitwise_or.reduce(children ^ start)
            if game == 0:
                rows = [row for row in children[:_GUESSED_MOVES] if rules.outcome(rules.data, row) == ONGOING]
                steps += [abs(a - b) for a, b in pairwise(rules.evaluate(rules.data, row) for row in rows)]
            if len(seen) > _MOST_PLIES or (rules.can_cycle and not seen.isdisjoint(as_states(children))):
                has_ended = False
                break
            position = children[luck.randrange(count)]
            seen.update(as_states(position[None]))
        if listed > _MOST_MOVES:
            break
    return Survey(has_ended, as_states(varying[None])[0], median([*filter(None, steps)] or [1]))
