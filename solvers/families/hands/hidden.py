"""A game with the hands hidden: the odds under some policies, by simulation, and advice."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.moves import is_chance
from coupsur.games.contract.rules import State, observation, words
from coupsur.games.families.hands.kernels.layout import FOLLOWED, SEAT
from coupsur.games.families.hands.rules import HandRules
from coupsur.solvers.families.hands.calls import bind
from coupsur.solvers.families.hands.playouts import BEST, GREEDY, NUMBERS, HandPlayouts
from coupsur.solvers.families.hands.thinking import greedy_action, new_mind, think
from coupsur.solvers.general.chance.simulation import seat_policies
from coupsur.solvers.general.chance.slow_simulation import SlowSimulation
from coupsur.solvers.odds_contract import RANDOM, Outlook, Sampling, worth
from coupsur.solvers.runtime.run import Run

# The budget of one simulation: moves that are played, and moves that `best` tries in its playouts.
_USUAL_MOVES, _USUAL_THOUGHT = 10**7, 10**9
_FEWEST_GAMES, _MOST_GAMES, _TRIAL_GAMES = 20, 200_000, 16
_MORE_THOUGHT = 6  # advice on one position gets this many times the policy's usual effort
_AS_NAMED = (
    "These odds are for the cards as you have named them, though each policy sees only what its seat does. "
    "For the odds as one player knows them, give ?? for each card that this player has not seen."
)
_OTHERS_MOVE = (
    "It is the move of {}, whose cards are not all named. For advice, give the moves up to your own turn."
)


class HiddenHands(SlowSimulation):
    """Unless a policy is named, the games are played under `greedy`, which is quick, and the advice is from `best`."""

    rules: HandRules

    def __init__(self, rules: HandRules, state: State, run: Run, sampling: Sampling) -> None:
        self._names = seat_policies(rules, sampling.policy) or []
        numbers = np.array([NUMBERS[name] for name in self._names])
        self._games = HandPlayouts(rules, numbers)
        super().__init__(rules, run, sampling, self._games, _usual_games(rules, state, numbers, run))
        self.adviser = None if sampling.policy else "best"
        self._choices = dict[State, int]()

    def advises_at(self, state: State) -> bool:
        return self.rules.is_choice(state) and self._names[state[SEAT]] != RANDOM

    def choose(self, state: State) -> int:
        seen = observation(self.rules, state, state[SEAT])
        if seen not in self._choices:
            (self._choices[seen],) = self.run.map(self._action, [seen])
        return self._games.branch_of(state, self._choices[seen])

    def _action(self, seen: State) -> int:
        game, thought, mind = bind(self.rules), self.rules.thought, new_mind(self.rules, self.run.stop)
        seed = self.seed % (1 << 60)
        if self.adviser:
            thought = thought._replace(effort=_MORE_THOUGHT * thought.effort)
        if (self.adviser or self._names[seen[SEAT]]) == "best":
            return int(think(game, thought, mind, words(seen), seed))
        return int(greedy_action(game, mind, words(seen), seed))

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        """The player's moves are all simulated on the same deals, so that they are compared fairly."""
        if self.rules.is_choice(state):
            self._games.openings |= {child: (state, self.rules.listed(state)[child]) for child in children}
        return super().outlooks_after(state, children)

    def second_look(self, state: State, child: State) -> tuple[Outlook, Outlook] | None:
        if not self.advises_at(state):
            return None
        rules, actions = self.rules, self.rules.listed(state)
        seen, advised = observation(rules, state, state[SEAT]), rules.children(state)[self.choose(state)]
        better, played = self.outlooks_after(
            seen, [rules.leads_to(seen)[actions[its]] for its in (advised, child)]
        )
        return better, played

    def is_mistake(self, before: Outlook, after: Outlook, seat: int) -> bool:
        """Judge the outlooks from `second_look`.

        A move is a mistake if its chance to win is significantly below that of the advised move, and ties do
        not make up the difference.
        """
        if before.sample is None or after.sample is None:
            return False
        is_clear = after.sample.ends[seat][1] < before.sample.ends[seat][0]
        return bool(is_clear and worth(after.ends)[seat] < worth(before.ends)[seat])

    def facts(self, state: State) -> dict[str, Any]:
        rules, spread = self.rules, self.rules.spread(state)
        facts: dict[str, Any] = {"longest_game": self._games.longest} if rules.can_cycle else {}
        facts |= {"adviser": self.adviser} if self.adviser and rules.is_choice(state) else {}
        if not rules.is_choice(state) and not is_chance(rules, state):
            return facts | {"note": _OTHERS_MOVE.format(rules.sides[spread.seat])}
        viewer = state[SEAT] if spread.follows_all else max(state[FOLLOWED].bit_length() - 1, 0)
        seen = rules.spread(observation(rules, state, viewer))
        is_all_seen = [hand.named for hand in seen.hands] == [hand.named for hand in spread.hands]
        is_all_seen &= seen.stock == spread.stock or rules.stock_label == "aside"
        return facts | ({} if is_all_seen else {"note": _AS_NAMED})


def _usual_games(rules: HandRules, state: State, policies: Array, run: Run) -> int:
    """The default number of games: a round number that takes a few seconds at most.

    It depends on the position, but not on the machine.
    """
    quick = HandPlayouts(rules, np.minimum(policies, GREEDY))
    moves = max(quick.play(state, 0, _TRIAL_GAMES, False, run.stop).steps / _TRIAL_GAMES, 1)
    games = min(_USUAL_MOVES / moves, _MOST_GAMES)
    if BEST in policies:
        games = min(games, _USUAL_THOUGHT / (moves * np.mean(policies == BEST) * rules.thought.effort))
    games = int(max(games, _FEWEST_GAMES))
    return games - games % 10 ** int(math.log10(games))
