"""Salut aux cartes, by simulation."""

import math
from typing import Any

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.solvers.families.reflexes import reactions
from coupsur.solvers.families.reflexes.piles import CARDS, MARKED, deal, move_card
from coupsur.solvers.families.reflexes.reactions import reaction, slips
from coupsur.solvers.general.skill_simulation import SkillSimulation
from coupsur.solvers.odds_contract import LONGEST_GAME, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import SkillSolver, wants_exact

_GREETED = 16  # the cards that call for a greeting


@step
def _penalised(players: Array, luck: Array) -> int:
    """A mask of the seats that are penalised: those that slip, or if none does, the slowest."""
    wrong, slowest, latest = 0, 0, -math.inf
    for seat in range(players.shape[1]):
        wrong |= slips(players, seat, luck) << seat
    for seat in range(0 if wrong else players.shape[1]):
        time = reaction(players, seat, luck)
        if time > latest:
            slowest, latest = seat, time
    return wrong or 1 << slowest


@kernel
def _play_games(players: Array, cards: Array, packs: Array, luck: Array, how: Array, turns: Array) -> None:
    seats = len(cards)
    for game in range(len(how)):
        deal(packs, cards, _GREETED, luck)
        how[game] = seats + 1
        for played in range(LONGEST_GAME):
            mover, turns[game] = played % seats, played + 1
            if move_card(packs, mover, seats, luck):
                takers = _penalised(players, luck)
                each = packs[CARDS, seats] // popcount(takers)
                for seat in range(seats):
                    for _ in range(each if takers >> seat & 1 else 0):
                        move_card(packs, seats, seat, luck)
                packs[CARDS, seats] = packs[MARKED, seats] = 0
            if not packs[CARDS, mover]:
                how[game] = mover
                break


def odds_solver(rules: Any, state: Any, run: Run, method: str, sampling: Sampling) -> SkillSolver:
    wants_exact(rules, method, sampling, "for its six or more packs")

    def loop(state: Any, *arrays: Array) -> None:
        packs = np.zeros((2, len(rules.sides) + 1), np.int64)
        _play_games(reactions.players_of(rules), np.array(rules.cards), packs, *arrays)

    return SkillSimulation(rules, run, sampling, loop, reactions.USUAL_GAMES, reactions.GAMES_A_BATCH)
