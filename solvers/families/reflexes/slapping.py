"""Prends l'as. Packs are shuffled whenever they grow, so for two players a few counts make a Markov chain."""

import math
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import splu

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.equipment.cards import CARDS_IN_A_PACK
from coupsur.games.equipment.noise import one_of
from coupsur.solvers.families.reflexes import reactions
from coupsur.solvers.families.reflexes.piles import CARDS, deal, move_card, take_pile
from coupsur.solvers.families.reflexes.reactions import leader, reaction, slips
from coupsur.solvers.general.skill_simulation import SkillSimulation
from coupsur.solvers.odds_contract import LONGEST_GAME, Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import ROUNDING, SkillSolver, exactly, wants_exact

ACES = 4
# The least chance of losing a race; at 0, a player who held only aces could play for ever.
_LEAST_UPSET = 1e-13


class Chain(SkillSolver):
    """The exact chain for two players.

    A state is the first player's cards and aces, the size of the pile (which has no ace), and who is to play.
    """

    method = "markov-chain"
    rules: Any

    def outlook(self, state: Any) -> Outlook:
        every = product(range(CARDS_IN_A_PACK + 1), range(ACES + 1), range(CARDS_IN_A_PACK + 1), range(2))
        cards, aces, pile, turn = np.array(list(every)).T
        others = CARDS_IN_A_PACK - cards - pile
        is_live = (aces <= cards) & (ACES - aces <= others) & (np.maximum(cards, others) < CARDS_IN_A_PACK)
        cards, aces, pile, turn, others = (its[is_live] for its in (cards, aces, pile, turn, others))
        size = len(cards)
        # The number `size + 1` means that the second player has won.
        numbers = np.full((CARDS_IN_A_PACK + 1, ACES + 1, CARDS_IN_A_PACK + 1, 2), size + 1)
        numbers[CARDS_IN_A_PACK] = size  # the first player has won
        numbers[cards, aces, pile, turn] = np.arange(size)

        players = reactions.players_of(self.rules)
        faster, (slip, other_slip) = reactions.first_is_faster(players), players[reactions.SLIP]
        faster = min(max(faster, _LEAST_UPSET), 1 - _LEAST_UPSET)
        # A player with no card is passed over.
        is_first = np.where(turn == 0, cards > 0, others == 0).astype(np.int64)
        ace = np.where(is_first, aces / np.maximum(cards, 1), (ACES - aces) / np.maximum(others, 1))
        left, with_pile = cards - is_first, cards - is_first + pile + 1
        moves = [
            (ace * faster, with_pile, aces + 1 - is_first, 0, 0),
            (ace * (1 - faster), left, aces - is_first, 0, 1),
            ((1 - ace) * slip * (1 - other_slip / 2), left, aces, 0, 0),
            ((1 - ace) * other_slip * (1 - slip / 2), with_pile, aces, 0, 1),
            ((1 - ace) * (1 - slip) * (1 - other_slip), left, aces, pile + 1, is_first),
        ]
        chances = np.concatenate([chance for chance, *_ in moves])
        targets = np.concatenate(
            [numbers[to_cards, np.clip(to_aces, 0, ACES), *rest] for _, to_cards, to_aces, *rest in moves]
        )
        steps = coo_array(
            (chances, (np.tile(np.arange(size), len(moves)), targets)), (size, size + 2)
        ).tocsc()
        system = (eye_array(size) - steps[:, :size]).tocsc()
        sides = np.column_stack([steps[:, [size]].toarray(), np.ones(size)])
        solved = splu(system).solve(sides)
        residual = np.abs(system @ solved - sides)[:, 0].max()

        own, other = self.rules.cards
        deals = [math.comb(own, count) * math.comb(other, ACES - count) for count in range(ACES + 1)]
        starts = numbers[own, :, 0, 0].clip(max=size - 1)
        win, turns = np.average(solved[starts], axis=0, weights=deals)
        # Each card that is played can add this much to the error.
        return exactly([win, 1 - win], float(turns), float(turns * (residual + _LEAST_UPSET) + ROUNDING))


@step
def _pay_for_a_slip(packs: Array, is_in: Array, culprit: int, luck: Array) -> None:
    seats, seat = len(is_in), culprit
    while packs[CARDS, seats]:
        seat = (seat + 1) % seats
        if is_in[seat] and seat != culprit:
            move_card(packs, seats, seat, luck)


@step
def _play(players: Array, packs: Array, is_in: Array, limit: int, luck: Array) -> tuple[int, int]:
    seats, turn = len(is_in), 0
    for played in range(1, (limit or LONGEST_GAME) + 1):
        while not packs[CARDS, turn]:
            turn = (turn + 1) % seats
        mover, turn = turn, (turn + 1) % seats
        if move_card(packs, mover, seats, luck):
            soonest = math.inf
            for seat in range(seats):
                time = reaction(players, seat, luck)
                if is_in[seat] and time < soonest:
                    soonest, turn = time, seat
            take_pile(packs, turn)
            # A player who has just played their last card stays in for one more chance.
            for seat in range(seats):
                is_in[seat] &= packs[CARDS, seat] > 0 or seat == mover
        else:
            culprits = 0
            for seat in range(seats):
                if is_in[seat] and slips(players, seat, luck):
                    culprits += 1
                    turn = turn if one_of(luck, culprits) else seat
            if culprits:
                _pay_for_a_slip(packs, is_in, turn, luck)
        for seat in range(0 if packs[CARDS, seats] else seats):
            if packs[CARDS, seat] == CARDS_IN_A_PACK:
                return seat, played
    return (leader(packs[CARDS, :seats]), limit) if limit else (seats + 1, LONGEST_GAME)


@kernel
def _play_games(
    players: Array,
    cards: Array,
    limit: int,
    packs: Array,
    is_in: Array,
    luck: Array,
    how: Array,
    turns: Array,
) -> None:
    for game in range(len(how)):
        deal(packs, cards, ACES, luck)
        for seat in range(len(is_in)):
            is_in[seat] = True
        how[game], turns[game] = _play(players, packs, is_in, limit, luck)


def odds_solver(rules: Any, state: Any, run: Run, method: str, sampling: Sampling) -> SkillSolver:
    seats, limit = len(rules.sides), int(rules.settings.get("limit", 0))
    if wants_exact(
        rules, method, sampling, "with more than two players, or a `limit`" if seats > 2 or limit else None
    ):
        return Chain(rules, run)

    def loop(state: Any, *arrays: Array) -> None:
        room = np.zeros((2, seats + 1), np.int64), np.zeros(seats, bool)
        _play_games(reactions.players_of(rules), np.array(rules.cards), limit, *room, *arrays)

    return SkillSimulation(rules, run, sampling, loop, reactions.USUAL_GAMES, reactions.GAMES_A_BATCH)
