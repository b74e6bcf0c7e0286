"""Decide whether the method `auto` solves a game exhaustively or searches it."""

import numpy as np

from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules, State, words
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.general.exhaustive.retrograde import (
    EVERY_SYMMETRY,
    Retrograde,
    bytes_needed,
    least_images,
)
from coupsur.solvers.general.sizes import PRACTICAL, SMALL, reaches_found
from coupsur.solvers.general.survey import always_ends
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.sorted_rows import sort_key

_POSITIONS_A_SECOND = 200_000  # a cautious guess, for choosing a solver under a time limit
# Above this many positions, as the game reports them, a direct proof is far quicker than a table.
_QUICK = 5_000_000
_WALKERS, _MOST_STEPS, _MOST_MOVES = 1 << 15, 40, 10_000_000
_DOUBT = 5  # added to the collisions seen, so that a lucky run with few does not make a game look large


def fits(rules: Rules, state: State, run: Run) -> bool:
    """Whether to solve exhaustively: yes, unless the job is too large or a search is much quicker."""
    rules = rules.fitted(state)
    if (reach := rules.reach(state)) is None:
        return run.seconds is None and _fits_by_trial(rules, state, run)
    most = min(PRACTICAL, max(SMALL, run.seconds * _POSITIONS_A_SECOND)) if run.seconds else PRACTICAL
    if reach > SMALL and _can_be_proven(rules):
        most = min(most, SMALL if traits_of(rules).points else _QUICK)  # a margin takes several tables
    return reach <= most and bytes_needed(rules, reach) <= run.room


def _can_be_proven(rules: Rules) -> bool:
    return len(rules.sides) > 1 and always_ends(rules)


def _fits_by_trial(rules: Rules, state: State, run: Run) -> bool:
    """`fits` for a game that does not report its size, which is then estimated by exploring.

    If the start fits, later positions are assumed to fit too.
    """
    if _least_reach(rules, rules.start, run) <= SMALL:
        return True
    if _can_be_proven(rules):
        return False
    return _least_reach(rules, rules.start, run) <= PRACTICAL or _least_reach(rules, state, run) <= PRACTICAL


def _least_reach(rules: Rules, state: State, run: Run) -> int:
    found = reaches_found(rules)
    if state not in found:
        try:
            found[state] = Retrograde(rules, EVERY_SYMMETRY, run).count(words([state]), SMALL)
        except LimitError:
            return SMALL + 1
        if found[state] > SMALL and not _can_be_proven(rules):
            found[state] = max(found[state], _least_by_walking(rules, state))
    return found[state]


def _least_by_walking(rules: Rules, state: State) -> int:
    """Estimate a lower bound on the number of positions, by the birthday paradox.

    Play k random games at once: among n positions, about k²/2n pairs of them collide, or more if some
    positions are likelier than others.
    """
    with paused():
        from coupsur.solvers.general.best_moves import moves_of
    luck, walkers, listed, least = np.random.default_rng(0), np.repeat(words([state]), _WALKERS, axis=0), 0, 0
    for _ in range(_MOST_STEPS):
        moved = [walkers[:0]]
        for parents, children in moves_of(rules, walkers):
            if (listed := listed + len(children)) > _MOST_MOVES:
                return least
            firsts = np.flatnonzero(np.diff(parents, prepend=-1))
            moved.append(children[firsts + luck.integers(np.diff(firsts, append=len(parents)))])
        walkers = np.concatenate(moved)
        together = np.unique(sort_key(least_images(rules, EVERY_SYMMETRY, walkers)), return_counts=True)[1]
        least = max(least, len(walkers) ** 2 // int(together @ (together - 1) + 2 * _DOUBT))
        if least > PRACTICAL or not len(walkers):
            break
    return least
