"""Le Cri des animaux.

With two players, whoever wins the last duel has every card turned so far and half the rest, and so wins. The
game is a tie only if there is no duel, that is, if no two consecutive cards have the same rank.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, RANKS
from coupsur.games.equipment.noise import one_of
from coupsur.solvers.families.reflexes import reactions
from coupsur.solvers.families.reflexes.reactions import leader, reaction, slips
from coupsur.solvers.general.skill_simulation import SkillSimulation
from coupsur.solvers.odds_contract import Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import SkillSolver, exactly, wants_exact

_SUITS, _NO_CARD = 4, -1


def chance_of_no_duel(ranks: int) -> float:
    """The chance that no two consecutive cards share a rank.

    By inclusion-exclusion: each rank's cards are glued into runs, and all the runs are then permuted.
    """
    ways = [
        (-1) ** (_SUITS - runs) * math.comb(_SUITS - 1, runs - 1) * math.perm(_SUITS, _SUITS - runs)
        for runs in range(1, _SUITS + 1)
    ]
    signed = np.array([1], object)  # by the number of runs in all
    for _ in range(ranks):
        signed = np.convolve(signed, np.array([0, *ways], object))
    orders = sum(count * math.factorial(runs) for runs, count in enumerate(signed))
    return float(Fraction(orders, math.factorial(_SUITS * ranks)))


class ForTwo(SkillSolver):
    method = "closed-form"
    rules: Any

    def outlook(self, state: Any) -> Outlook:
        players = reactions.players_of(self.rules)
        slip, other_slip = players[reactions.SLIP]
        duel = (
            (1 - slip)
            * (other_slip + (1 - other_slip) * reactions.first_is_faster(players))
            / (1 - slip * other_slip)
        )
        return exactly(
            (1 - chance_of_no_duel(len(RANKS))) * np.array([duel, 1 - duel]), float(CARDS_IN_A_PACK)
        )


@step
def _wins_duel(players: Array, seat: int, other: int, luck: Array) -> bool:
    while True:
        is_wrong, is_other_wrong = slips(players, seat, luck), slips(players, other, luck)
        if is_wrong != is_other_wrong:
            return is_other_wrong
        if not is_wrong:
            return reaction(players, seat, luck) < reaction(players, other, luck)


@kernel
def _play_games(
    players: Array, pack: Array, tops: Array, piles: Array, luck: Array, how: Array, turns: Array
) -> None:
    seats = len(piles)
    for game in range(len(how)):
        for seat in range(seats):
            tops[seat], piles[seat] = _NO_CARD, 0
        turns[game] = len(pack) - len(pack) % seats
        for turned in range(turns[game]):
            seat, drawn = turned % seats, turned + one_of(luck, len(pack) - turned)
            pack[turned], pack[drawn] = pack[drawn], pack[turned]
            tops[seat] = pack[turned]
            piles[seat] += 1
            # At most one card matches, since a duel leaves only one of its two cards in view.
            for other in range(seats):
                if other != seat and tops[other] == pack[turned]:
                    winner, loser = (seat, other) if _wins_duel(players, seat, other, luck) else (other, seat)
                    piles[winner] += piles[loser]
                    tops[loser], piles[loser] = _NO_CARD, 0
        how[game] = leader(piles)


def odds_solver(rules: Any, state: Any, run: Run, method: str, sampling: Sampling) -> SkillSolver:
    if wants_exact(rules, method, sampling, "with more than two players" if len(rules.sides) > 2 else None):
        return ForTwo(rules, run)

    def loop(state: Any, *arrays: Array) -> None:
        room = np.zeros((2, len(rules.sides)), np.int64)
        _play_games(reactions.players_of(rules), np.arange(CARDS_IN_A_PACK) // _SUITS, *room, *arrays)

    return SkillSimulation(rules, run, sampling, loop, reactions.USUAL_GAMES, reactions.GAMES_A_BATCH)
