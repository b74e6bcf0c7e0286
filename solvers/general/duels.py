"""Wrap a two-sided game that has extra turns or points as a *duel*, which the general solvers can solve.

Those solvers already let a party move several times in a row, as `multiplayer.py` needs. With two sides, each
party is one side, so scores are for the side to move. In the duel of a game with points, a side wins if its
margin is at least `least`, and any smaller margin is a draw. `margins.py` solves the duels for several values
of `least`.
"""

import copy

import numpy as np

from coupsur.games.compiling.addresses import address_of, call, generate, judge
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.compiling.signatures import SIGNATURES, TRAIT_SIGNATURES
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN, Rules
from coupsur.games.contract.traits import Traits, traits_of

_WRAPPED = ("moves", "outcome", "images", "evaluate")
_MOVES, _OUTCOME, _IMAGES, _EVALUATE, _POINTS, _LEAST, _TURN_WORD = range(-7, 0)  # added to the end of `data`


def duel(rules: Rules, least: int = 1) -> Rules:
    """The rules of the duel.

    With points, its table is stored only if `least` is 1, which is the plain game.
    """
    parties = copy.copy(rules)
    parties.hero, parties.unmoves, parties.traits = 0, None, Traits(extra_turns=True)
    # The duel's tables are stored as the game's own, so keep the identity computed from the original traits.
    parties.identity = rules.identity  # type: ignore[method-assign]
    if traits_of(rules).points:
        kernels = [address_of(getattr(rules, name), SIGNATURES[name]) for name in _WRAPPED]
        points = address_of(rules.points, TRAIT_SIGNATURES["points"])
        parties.data = np.append(rules.data, [*kernels, points, least, rules.turn_word])
        parties.moves, parties.outcome, parties.images, parties.evaluate = (
            _moves,
            _outcome,
            _images,
            _evaluate,
        )
        parties.storable = rules.storable and least == 1
    return parties


def needs_remoteness(rules: Rules) -> bool:
    """Whether the solver must find remoteness.

    A game with points shows none, so it needs it only if play can cycle, where the winner must know how to
    make progress.
    """
    return rules.can_cycle or rules.outcome is not _outcome


@kernel
def _moves(data: Array, position: Array, out: Array) -> int:
    return generate(data[_MOVES], data[:_MOVES], position, out)


@kernel
def _images(data: Array, position: Array, out: Array) -> int:
    return generate(data[_IMAGES], data[:_MOVES], position, out)


@kernel
def _evaluate(data: Array, position: Array) -> int:
    return judge(data[_EVALUATE], data[:_MOVES], position)


@step
def _points(data: Array, position: Array, side: int) -> int:
    return call(data[_POINTS], data[:_MOVES], position, side)


@kernel
def _outcome(data: Array, position: Array) -> int:
    if judge(data[_OUTCOME], data[:_MOVES], position) == ONGOING:
        return ONGOING
    mover = position[data[_TURN_WORD]]
    margin = _points(data, position, mover) - _points(data, position, 1 - mover)
    return WIN if margin >= data[_LEAST] else LOSS if margin <= -data[_LEAST] else DRAW
