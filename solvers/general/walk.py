"""Visit the positions reachable from a root, breadth first, one ply at a time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.moves import is_chance
from coupsur.games.contract.rules import Rules, State, as_states, words
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.general.best_moves import moves_of
from coupsur.solvers.general.exhaustive.retrograde import EVERY_SYMMETRY, least_images
from coupsur.solvers.runtime.run import Run

MOST_MOVES = 10_000_000  # the most moves in one ply
_WORDS_AT_ONCE = 1 << 15

# Given positions and the children of each, the child to go to.
Choice = Callable[[list[State], list[list[State]]], list[State]]


class Ply(NamedTuple):
    number: int
    states: list[State]  # those met here for the first time
    children: list[list[State]]
    chosen: list[int]  # the indexes of the states whose children were cut down to the chosen one


def children_of(
    rules: Rules, states: Sequence[State], advice: str = "", check: Callable[[], None] = lambda: None
) -> list[list[State]]:
    """The children of each position. `check` is called often, and may raise to stop the work."""
    if rules.moves is None:  # a game of dice, which has few moves and no kernel that lists them
        return [rules.children(state) for state in states]
    every: list[State] = []
    counts = np.zeros(len(states), np.int64)
    for parents, children in moves_of(rules, words(states)) if states else ():
        counts += np.bincount(parents, minlength=len(states))
        if len(every) + len(children) > MOST_MOVES:
            raise LimitError(f"one ply here has more than {MOST_MOVES:,} moves, which is the limit. {advice}")
        for start in range(0, len(children), size := max(_WORDS_AT_ONCE // rules.width, 1)):
            check()
            every += as_states(children[start : start + size])
    ends = np.cumsum(counts).tolist()
    return [every[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def classes_of(rules: Rules, states: Sequence[State]) -> list[State]:
    """The canonical form of each position: a key that is equal for all its symmetric images."""
    if type(rules).class_of is not Rules.class_of or not states:
        return list(map(rules.class_of, states))
    return as_states(least_images(rules, EVERY_SYMMETRY, words(states)))


def canonical_forms(rules: Rules, positions: Array) -> Array:
    """The same as `classes_of`, but taking and returning arrays."""
    if type(rules).class_of is Rules.class_of:
        return least_images(rules, EVERY_SYMMETRY, positions)
    return words(classes_of(rules, as_states(positions))).reshape(positions.shape)


class Walk(NamedTuple):
    rules: Rules
    root: State
    turn: int  # the side to move at the root
    run: Run
    depth: int | None
    most: int  # the most positions to visit
    advice: str  # added to the error message if the walk passes a limit

    def plies(self, merge: bool, side: int | None = None, choose: Choice | None = None) -> Iterator[Ply]:
        """Yield each ply.

        Every move is followed, except that `side` plays only what `choose` picks. With `merge`, only one
        position of each symmetry class is visited.
        """
        rules, frontier, visited = self.rules, [self.root], 0
        is_impartial, has_chance = rules.side_to_move(self.root) is None, traits_of(rules).chance
        seen: list[set[State]] = [set() for _ in (rules.sides if is_impartial and choose else [None])]
        with self.run.progress.task("Following moves, positions") as task:
            for number in count():
                self.run.check_time()
                known, states = seen[number % len(seen)], []
                for key, state in zip(
                    classes_of(rules, frontier) if merge else frontier, frontier, strict=True
                ):
                    if key not in known:
                        known.add(key)
                        states.append(state)
                if (visited := visited + len(states)) > self.most:
                    raise LimitError(
                        f"this takes more than {self.most:,} positions, the limit. {self.advice}"
                    )
                if not states:
                    return
                is_last = number == self.depth
                children = (
                    [[] for _ in states]
                    if is_last
                    else children_of(rules, states, self.advice, self.run.check_time)
                )
                turn = (self.turn + number) % len(rules.sides)
                own = [
                    index
                    for index, state in enumerate(states if choose else ())
                    if children[index]
                    and (turn if is_impartial else rules.side_to_move(state)) == side
                    and not (has_chance and is_chance(rules, state))
                ]
                if choose and own:
                    choices = choose([states[index] for index in own], [children[index] for index in own])
                    for index, child in zip(own, choices, strict=True):
                        children[index] = [child]
                task.advance(len(states))
                yield Ply(number, states, children, own)
                frontier = list(dict.fromkeys(child for listed in children for child in listed))
