"""Sample the positions on which a game's promises are checked, by seeded random play from the start."""

import random
from collections.abc import Callable

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import ChanceRules
from coupsur.games.contract.errors import CoupsurError
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN, Rules, State, as_states, words

_LONGEST_GAME = 300  # plies before a game is abandoned, or a twentieth of the sample if that is more
_SPARE_ROWS = 4096  # after each buffer, so that code without bounds checks can overrun it harmlessly


class KernelFault(Exception):
    """A kernel raised an error, or returned something that the contract forbids."""

    def __init__(self, promise: str, state: State, problem: str) -> None:
        super().__init__(problem)
        self.promise, self.state = promise, state


class Caller:
    """Calls a game's kernels and checks their results.

    `rows` counts the rows written, to measure the work.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules, self.rows = rules, 0
        self._buffers: dict[tuple[int, int], Array] = {}

    def listed(self, name: str, state: State) -> Array:
        """The rows that `moves`, `unmoves` or `images` writes. The next call may overwrite them."""
        rules, limit = self.rules.fitted(state), "max_images" if name == "images" else "max_moves"
        kernel, most = getattr(rules, name), getattr(rules, limit)
        if (out := self._buffers.get((most, rules.width))) is None:
            rows = most if name == "images" else len(rules.move_buffer())
            out = self._buffers[most, rules.width] = np.zeros((rows + _SPARE_ROWS, rules.width), np.int64)
        try:
            try:
                count = kernel(rules.data, words(state), out[:most])
            except IndexError:
                if (count := kernel(rules.data, words(state), out)) <= most:
                    raise
        except Exception as error:
            raise _raised(name, state, error) from None
        if count > most:
            promise = "symmetry" if name == "images" else limit
            raise KernelFault(
                promise, state, f"`{name}` lists {count:,} positions, and `{limit}` is {most:,}"
            )
        if count < (name == "images"):
            raise KernelFault("kernels", state, f"`{name}` returns the count {count}")
        self.rows += 1 + count
        return out[:count]

    def images(self, state: State) -> list[State]:
        return (
            [state] if self.rules.fitted(state).max_images == 1 else as_states(self.listed("images", state))
        )

    def expand(self, state: State) -> tuple[int, Array]:
        """The result for the side to move, and the children."""
        rules = self.rules.fitted(state)
        if isinstance(rules, ChanceRules):
            try:
                children = words(rules.children(state))
            except Exception as error:
                raise _raised("after_throw` or `after_choice", state, error) from None
            if not len(children) and rules.result(state) == ONGOING:
                raise KernelFault("kernels", state, "a player must choose, and `allowed` allows no choice")
            self.rows += 1 + len(children)
            return rules.result(state), children
        try:
            outcome = rules.outcome(rules.data, words(state))
        except Exception as error:
            raise _raised("outcome", state, error) from None
        if outcome not in (WIN, DRAW, LOSS, ONGOING):
            raise KernelFault(
                "kernels", state, f"`outcome` returns {outcome}, not WIN, DRAW, LOSS or ONGOING"
            )
        if outcome != ONGOING:
            return outcome, np.zeros((0, rules.width), np.int64)
        children = self.listed("moves", state)
        return ONGOING if len(children) else LOSS, children


def _raised(name: str, state: State, error: Exception) -> Exception:
    if isinstance(error, CoupsurError | MemoryError):
        return error
    return KernelFault("kernels", state, f"`{name}` raises {type(error).__name__}: {error}")


def play(
    caller: Caller, plies: int, rows: int, chance: random.Random, waiting: Callable[[], None]
) -> dict[State, set[State]]:
    """Play at random until the budget of `plies` or of `rows` is spent.

    Return each position visited, with the children that were played from it.
    """
    graph: dict[State, set[State]] = {}
    longest, state, age = max(_LONGEST_GAME, plies // 20), caller.rules.start, 0
    for _ in range(plies):
        waiting()
        played, children = graph.setdefault(state, set()), caller.expand(state)[1]
        if caller.rows > rows:
            break
        if len(children) and age < longest:
            (state,), age = as_states(children[chance.randrange(len(children))][None]), age + 1
            played.add(state)
        else:
            state, age = caller.rules.start, 0
    return graph
