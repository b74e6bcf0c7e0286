"""Play out rounds in which each seat draws its card from a mix."""

import numpy as np

from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.rules import LOSS, ONGOING, WIN, Rules, State
from coupsur.games.equipment.luck import below
from coupsur.games.families.cards.showdown import KINDS, LAID, NO_CARD, PILES, TURN, figures_held
from coupsur.solvers.families.showdown.equilibrium import FIRST_WINS, SECOND_WINS, TIE
from coupsur.solvers.families.showdown.rounds import Rounds
from coupsur.solvers.general.chance.playouts import Played, Playouts
from coupsur.solvers.odds_contract import LONGEST_GAME

_ENDLESS = TIE + 1
_GRAINS = 1 << 23  # the resolution of a random draw: the largest range that `below` allows


def opening_mixes(mixes: Array, at: int, state: State) -> Array:
    """Each seat's mix for the current round.

    If a named card is already on the table, its seat plays it for certain.
    """
    opening, seat = mixes[:, at].copy(), 1 - state[TURN]
    if state[LAID] < KINDS:
        opening[seat] = np.arange(KINDS) == figures_held(state[PILES], seat).index(state[LAID])
    return opening


class MixedPlayouts(Playouts):
    def __init__(self, rules: Rules, rounds: Rounds, mixes: Array) -> None:
        super().__init__(rules, np.zeros(2, np.int64))
        self._rounds, self._mixes = rounds, mixes

    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        at, (how, rounds) = self._rounds.number(state[PILES]), np.zeros((2, games), np.int64)
        _play(self._rounds, self._mixes, at, opening_mixes(self._mixes, at, state), seed, how, rounds, stop)
        turns = 2 * rounds - (state[LAID] != NO_CARD)
        return Played(how, turns, int(turns.sum()))

    def branch_of(self, state: State, picked: int) -> int:
        return picked


@step
def _drawn(mix: Array, choices: int, counter: int) -> int:
    left = (below(counter, _GRAINS) + 0.5) / _GRAINS
    for choice in range(choices - 1):
        left -= mix[choice]
        if left < 0:
            return choice
    return choices - 1


@kernel
def _play(
    rounds: Rounds,
    mixes: Array,
    start: int,
    opening: Array,
    counter: int,
    how: Array,
    played: Array,
    stop: Array,
) -> None:
    for game in range(len(how)):
        if atomic_load(stop, 0):
            break
        at, count = start, 0
        while rounds.results[at] == ONGOING and 2 * count < LONGEST_GAME:
            row = _drawn(mixes[0, at] if count else opening[0], rounds.choices[at, 0], counter)
            column = _drawn(mixes[1, at] if count else opening[1], rounds.choices[at, 1], counter + 1)
            at, count, counter = rounds.children[at, row, column], count + 1, counter + 2
        result, played[game] = rounds.results[at], count
        if result == ONGOING:
            how[game] = _ENDLESS
        else:
            how[game] = FIRST_WINS if result == WIN else SECOND_WINS if result == LOSS else TIE
