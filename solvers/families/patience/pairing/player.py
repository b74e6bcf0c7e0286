"""Play with the stock hidden.

`greedy` takes the move that the game's `evaluate` rates highest. `best` shuffles the unknown cards many
times, solves each shuffle after each move, and takes the move that wins most often. Once no card is unknown,
it plays perfectly. Both are given only what the player sees, and the shuffles use the same seeds at every
turn, so a choice depends on nothing else.
"""

from typing import ClassVar

import numpy as np

from coupsur.games.compiling.addresses import generate, judge
from coupsur.games.compiling.bits import atomic_load
from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.contract.deals import is_fixed
from coupsur.games.contract.moves import is_chance
from coupsur.games.contract.rules import ONGOING, WIN, State, as_states, observation, words
from coupsur.games.equipment.luck import SEEDS, below
from coupsur.games.equipment.piles import copy_to, hide_face_down
from coupsur.games.families.cards.patience import Patience
from coupsur.solvers.families.patience.contract import ANY_EFFORT, Player, Prover
from coupsur.solvers.general.calls import Kernels, bind
from coupsur.solvers.odds_contract import RANDOM

_ROOM = 1 << 27  # bytes
_ROUNDS = (32, 32, 64)  # the shuffles in each round; the rounds stop once one move is left
_CLEAR_LEAD = 2.0  # a move is dropped if it trails the best by this many standard errors


class PairingPlayer(Player):
    prover: ClassVar[type[Prover]]
    effort: ClassVar[int]  # the most nodes for solving one shuffle
    hope: ClassVar[float]  # the worth of a shuffle left undecided, where a win is 1

    def __init__(self, rules: Patience, policy: str, stop: Array) -> None:
        super().__init__(rules, policy, stop)
        self._prover, self._luck = self.prover(rules, _ROOM, stop), np.random.default_rng(0)

    def obvious_move(self, seen: State, children: list[State]) -> int | None:
        """A move that is as good as any, whatever the unknown cards are."""
        return None

    def plan(self, seen: State) -> list[State]:
        rules, line = self.rules, [seen]
        if self.policy == "best" and is_fixed(rules, seen):
            (result,), (trail,) = self._prover.search(words([seen]), ANY_EFFORT)
            return as_states(self._prover.line(words(seen), trail)) if result == WIN else []
        while not is_chance(rules, line[-1]) and (children := rules.children(line[-1])):
            line.append(children[self._choice(line[-1], children)])
            if self.policy == RANDOM:
                break
        return line[1:]

    def _choice(self, seen: State, children: list[State]) -> int:
        if self.policy == RANDOM or len(children) == 1:
            return int(self._luck.integers(len(children)))
        worths = [self.rules.evaluate(self.rules.data, child) for child in words(children)]
        moves = sorted(range(len(children)), key=lambda move: -worths[move])
        if self.policy == "greedy":
            return moves[0]
        obvious = self.obvious_move(seen, children)
        return moves[self._most_winning([children[move] for move in moves])] if obvious is None else obvious

    def _most_winning(self, children: list[State]) -> int:
        """Every child gets the same shuffles. Among equals, the first is taken."""
        moves, worths = np.arange(len(children)), np.zeros((len(children), 0))
        for count in _ROUNDS:
            seeds = SEEDS - 1 - worths.shape[1] - np.arange(count)  # far from those of the deals
            shuffles = np.concatenate([self.rules.completions(children[move], seeds) for move in moves])
            results = self._prover.search(shuffles, self.effort).results.reshape(len(moves), count)
            worths = np.hstack([worths, np.where(results == ONGOING, self.hope, results == WIN)])
            lags = worths[worths.sum(axis=1).argmax()] - worths
            is_kept = lags.sum(axis=1) <= _CLEAR_LEAD * np.sqrt((lags**2).sum(axis=1))
            moves, worths = moves[is_kept], worths[is_kept]
            if len(moves) == 1:
                break
        return int(moves[worths.sum(axis=1).argmax()])

    def play(self, positions: Array, seed: int) -> tuple[Array, Array]:
        is_won, moves = np.zeros(len(positions), bool), np.zeros(len(positions), np.int64)
        if self.policy == "best":
            for row, state in enumerate(as_states(positions)):
                is_won[row], moves[row] = self._play_best(state)
        else:
            game, is_random = bind(self.rules, "moves", "outcome", "evaluate"), self.policy == RANDOM
            space = positions[0].copy(), positions[0].copy(), self.rules.move_buffer()
            _play_out(game, positions, is_random, seed, *space, is_won, moves, self.stop)
        return is_won, moves

    def _play_best(self, state: State) -> tuple[bool, int]:
        """The player gives up once every card is known and no line wins."""
        rules, played = self.rules, 0
        while (children := rules.children(state)) and not self.stop[0]:
            if is_fixed(rules, seen := observation(rules, state, 0)):
                line = self.plan(seen)
                return bool(line), played + len(line)
            state, played = children[self._choice(seen, rules.children(seen))], played + 1
        return rules.result(state) == WIN, played


@step
def _greedy_move(game: Kernels, position: Array, seen: Array, children: Array) -> int:
    copy_to(position, seen)
    hide_face_down(game.data, seen, 0)
    chosen, most = 0, -1
    for move in range(generate(game.moves, game.data, seen, children)):
        worth = judge(game.evaluate, game.data, children[move])
        if worth > most:
            chosen, most = move, worth
    return chosen


@kernel
def _play_out(
    game: Kernels,
    starts: Array,
    is_random: bool,
    counter: int,
    position: Array,
    seen: Array,
    children: Array,
    is_won: Array,
    moves: Array,
    stop: Array,
) -> None:
    for row in range(len(starts)):
        copy_to(starts[row], position)
        while judge(game.outcome, game.data, position) == ONGOING and not atomic_load(stop, 0):
            count = generate(game.moves, game.data, position, children)
            if count == 0:
                break
            counter, moves[row] = counter + 1, moves[row] + 1
            move = below(counter, count)
            if count > 1 and not is_random:
                move = _greedy_move(game, position, seen, children)
                generate(game.moves, game.data, position, children)
            copy_to(children[move], position)
        is_won[row] = judge(game.outcome, game.data, position) == WIN
