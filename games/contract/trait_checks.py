"""Check the promises that come with a game's traits.

A breach would spoil the answers, so it raises KernelFault.
"""

from coupsur.games.contract.errors import CoupsurError
from coupsur.games.contract.moves import branches
from coupsur.games.contract.observations import apparent_moves, seen_move
from coupsur.games.contract.random_play import Caller, KernelFault
from coupsur.games.contract.rules import ONGOING, OVER, State, margins_of, observation, words
from coupsur.games.contract.traits import CHANCE, MOST_MARGIN, traits_of


class TraitChecks:
    def __init__(self, caller: Caller) -> None:
        self._rules, self._traits = caller.rules, traits_of(caller.rules)
        self._choices: dict[State, tuple[State, list[str]]] = {}  # keyed by the mover's observation

    def check(self, state: State, children: list[State]) -> None:
        checks = {"turns": self._turns, "points": self._points, "observations": self._observations}
        for promise, fault_in in checks.items():
            try:
                problem = fault_in(state, children)
            except (CoupsurError, MemoryError):
                raise
            except Exception as error:
                problem = f"the game raises {type(error).__name__}: {error}"
            if problem:
                raise KernelFault(promise, state, problem)

    def unlike(self, state: State, image: State) -> str | None:
        """Say how a symmetric image differs in its margin or in which moves keep the turn.

        None if it does not.
        """
        rules = self._rules
        if not self._traits.reads_turn or max(state[rules.turn_word], image[rules.turn_word]) >= len(
            rules.sides
        ):
            return None
        if self._traits.points and rules.result(state) != ONGOING:
            own, its = (margins_of(rules, one)[one[rules.turn_word]] for one in (state, image))
            return None if own == its else f"has the margin {its}, while the position itself has {own}"
        ours, theirs = (
            {
                (rules.class_of(child), child[rules.turn_word] == one[rules.turn_word])
                for child in rules.children(one)
            }
            for one in (state, image)
        )
        return None if ours == theirs else "does not keep the turn after the same moves"

    def _is_stuck(self, state: State, children: list[State]) -> bool:
        return not children and self._rules.outcome(self._rules.data, words(state)) == ONGOING

    def _turns(self, state: State, children: list[State]) -> str | None:
        actor, seats = state[self._rules.turn_word], len(self._rules.sides)
        if actor >= seats and not (actor == CHANCE and self._traits.chance):
            return f"its word `turn_word` holds {actor}, which is no seat"
        if self._rules.side_to_move(state) != actor:
            return f"`side_to_move` does not give the word `turn_word`, which holds {actor}"
        if self._is_stuck(state, children) and (actor == CHANCE or seats > 2 or self._traits.points):
            return "no move is left, and `outcome` says that the game goes on"
        return None

    def _points(self, state: State, children: list[State]) -> str | None:
        if not self._traits.points or children:
            return None
        if len(self._rules.sides) > 1 and self._rules.outcome(self._rules.data, words(state)) != OVER:
            return "`outcome` names a winner, where the points decide. It must return OVER"
        widest = max(map(abs, margins_of(self._rules, state)))
        return f"a margin is {widest:,}, and the limit is {MOST_MARGIN:,}" if widest > MOST_MARGIN else None

    def _observations(self, state: State, children: list[State]) -> str | None:
        if not self._traits.hidden:
            return None
        rules, actor = self._rules, state[self._rules.turn_word]
        for seat, side in enumerate(rules.sides):
            seen = observation(rules, state, seat)
            rules.show(seen)
            if observation(rules, seen, seat) != seen:
                return f"`observe` changes '{rules.write(seen)}', which is already what {side} sees"
        if not children or actor == CHANCE:
            return None
        seen, moves = observation(rules, state, actor), branches(rules, state)
        names = [move.name for move in moves]
        if seen[rules.turn_word] != actor:
            return f"`observe` hides from {rules.sides[actor]} that it is to move"
        apparent = [move.name for move in apparent_moves(rules, seen)]
        if len(apparent) == len(names) and apparent != names:
            return f"the names of its moves, {', '.join(names)}, tell more than '{rules.write(seen)}' does"
        for seat in range(len(rules.sides)):  # `play` must be able to name a move to each seat
            seen_move(rules, state, moves[-1], [seat])
        other, its_names = self._choices.setdefault(seen, (state, names))
        if its_names != names:
            return f"{rules.sides[actor]} cannot tell it from '{rules.write(other)}', which has other moves"
        return None
