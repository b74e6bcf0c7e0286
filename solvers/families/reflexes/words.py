"""Cinq lièvres.

For two players, the distribution of the lead is summed exactly over the ways to deal each number's cards.
"""

import math
from itertools import product
from typing import Any

import numpy as np
from scipy.special import pdtrc

from coupsur.games.compiling.jit import Array
from coupsur.games.families.dexterity.words import COPIES, NUMBERS, PACK, WordRules, minutes_for
from coupsur.solvers.families.reflexes.reactions import USUAL_GAMES
from coupsur.solvers.general.skill_simulation import SkillSimulation, winners
from coupsur.solvers.odds_contract import Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import SkillSolver, exactly, wants_exact

_GAMES_A_BATCH = 10_000


def _scores(rate: float, number: int) -> list[Array]:
    """For 0 to 4 cards of this number, the distribution of a player's total score."""
    at_least = np.append(1, pdtrc(np.arange(number), rate * minutes_for(number)))
    totals = [np.ones(1)]
    for _ in range(COPIES):
        totals.append(np.convolve(totals[-1], -np.diff(at_least, append=0)))
    return totals


class ForTwo(SkillSolver):
    method = "convolution"
    rules: WordRules

    def outlook(self, state: Any) -> Outlook:
        (own, other), most = self.rules.counts("cards"), sum(PACK)
        # For each pair of counts of cards drawn so far: the weight of each lead, from -most up.
        leads = {(0, 0): np.eye(2 * most + 1)[most]}
        for number in NUMBERS:
            mine, theirs = (_scores(rate, number) for rate in self.rules.figures["skill"])
            earlier, leads = leads, {}
            for more, other_more in product(range(COPIES + 1), repeat=2):
                ways = math.comb(COPIES, more) * math.comb(COPIES - more, other_more)
                change, shift = ways * np.convolve(mine[more], theirs[other_more][::-1]), number * other_more
                for (drawn, other_drawn), lead in earlier.items() if ways else ():
                    if drawn + more <= own and other_drawn + other_more <= other:
                        key = drawn + more, other_drawn + other_more
                        leads[key] = leads.get(key, 0) + np.convolve(lead, change)[shift : shift + len(lead)]
        lead = leads[own, other] / leads[own, other].sum()
        return exactly([lead[most + 1 :].sum(), lead[:most].sum()], float(own + other))


def odds_solver(rules: WordRules, state: Any, run: Run, method: str, sampling: Sampling) -> SkillSolver:
    seats = len(rules.sides)
    if wants_exact(rules, method, sampling, "with more than two players" if seats > 2 else None):
        return ForTwo(rules, run)
    drawers, minutes = (
        np.repeat(np.arange(seats), rules.counts("cards")),
        np.array([*map(minutes_for, range(11))]),
    )

    def loop(state: Any, luck: Array, how: Array, turns: Array) -> None:
        random = np.random.default_rng(luck)
        cards = random.permuted(np.tile(PACK, (len(how), 1)), axis=1)[:, : len(drawers)]
        words = random.poisson(np.take(rules.figures["skill"], drawers) * minutes[cards])
        totals = np.add.reduceat(np.minimum(words, cards), drawers.searchsorted(np.arange(seats)), axis=1)
        how[:], turns[:] = winners(totals), len(drawers)

    return SkillSimulation(rules, run, sampling, loop, USUAL_GAMES, _GAMES_A_BATCH)
