"""Choose one side's move in every position that can arise while it follows those choices."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from graphlib import TopologicalSorter
from itertools import islice
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import TimeUp
from coupsur.games.contract.rules import State
from coupsur.games.contract.traits import traits_of
from coupsur.solvers.contract import Engine
from coupsur.solvers.general.walk import Choice, Ply, Walk, children_of, classes_of
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED, backed_up, remoteness_of

_TRIMMING_ROUNDS = 8

_Node = tuple[State, int]  # a symmetry class, and whose turn it is, for games whose positions do not say


class Step(NamedTuple):
    state: State
    child: State
    score: int


class Strategy:
    """One side's strategy.

    It maps each symmetry class that arises to a *target*: the class its move leads to.
    """

    def __init__(
        self,
        engine: Engine,
        walk: Walk,
        side: int,
        smallest: bool,
        require: Callable[[int], None] | None = None,
    ) -> None:
        """`require` gets the number of rows before each ply is chosen, and may raise to refuse it."""
        self._engine, self._walk, self._side, self._rules = engine, walk, side, walk.rules
        self._traits = traits_of(self._rules)
        # A puzzle's strategy is one line. With no remoteness, another choice of winning moves might cycle.
        smallest = smallest and not (len(self._rules.sides) == 1 and self._rules.can_cycle)
        alternates = len(self._rules.sides) == 2 and not self._traits.reads_turn
        self._is_table = engine.method == "exhaustive" and alternates
        self._scores: dict[State, int] = {}
        # If play cannot cycle, any winning move will do, unless the margin counts. If it can, only the
        # quickest wins are sure to make progress.
        self._takes_any_win = smallest and not self._rules.can_cycle and not self._traits.points
        self._require = None if smallest else require  # the smallest has fewer rows than the first plan
        self._targets = self._plan(self._best)
        if smallest:
            self._options: dict[State, list[State]] = {}
            self._replies: dict[State, set[State]] = {}
            self._met: set[State] = set()
            self._targets = min(self._targets, self._trimmed(self._plan(self._cheapest)), key=len)

    def plies(self, merge: bool) -> Iterator[Ply]:
        return self._walk.plies(merge, self._side, self._following(self._targets))

    def steps(self, images: bool) -> list[Step]:
        moves = {ply.states[i]: ply.children[i][0] for ply in self.plies(not images) for i in ply.chosen}
        for state, child in list(moves.items()) if images else ():
            for image, its_child in zip(*map(self._rules.images_of, (state, child)), strict=True):
                moves.setdefault(image, its_child)
        keys = classes_of(self._rules, list(moves))
        if self._takes_any_win:
            self._time_wins()
        return [Step(*move, self._scores[key]) for move, key in zip(moves.items(), keys, strict=True)]

    def _time_wins(self) -> None:
        """Set each win's remoteness to the longest game that the chosen moves allow.

        If the walk has a depth limit, best play is assumed beyond it.
        """
        rules, following, own = self._rules, dict[_Node, list[_Node]](), list[_Node]()
        turns = len(rules.sides) if rules.side_to_move(self._walk.root) is None else 1
        plies: dict[_Node, float] = {}
        for ply in self.plies(True):
            nodes = [(key, ply.number % turns) for key in classes_of(rules, ply.states)]
            for node, keys in zip(nodes, self._classes(ply.children), strict=True):
                following[node] = [(key, (ply.number + 1) % turns) for key in keys]
            own += [nodes[index] for index in ply.chosen]
            if ply.number == self._walk.depth:
                lengths = map(remoteness_of, self._engine.scores_for(self._side, ply.states).tolist())
                plies = {node: math.inf if n is None else n for node, n in zip(nodes, lengths, strict=True)}
        for node in TopologicalSorter(following).static_order():
            plies.setdefault(node, 1 + max((plies[child] for child in following[node]), default=-1))
        for key, turn in own:
            if self._scores[key] > UNTIMED:
                self._scores[key] = int(max(END - plies[key, turn], UNTIMED))

    def _plan(self, choose: Choice) -> dict[State, State]:
        """Walk the game with `choose`, and return the target of each class that arises."""
        targets: dict[State, State] = {}
        for ply in self._walk.plies(True, self._side, choose):
            states, children = [ply.states[i] for i in ply.chosen], [ply.children[i][0] for i in ply.chosen]
            targets.update(
                zip(classes_of(self._rules, states), classes_of(self._rules, children), strict=True)
            )
        return targets

    def _following(self, targets: dict[State, State]) -> Choice:
        def choose(states: list[State], children: list[list[State]]) -> list[State]:
            keys = zip(classes_of(self._rules, states), self._classes(children), children, strict=True)
            return [listed[classes.index(targets[key])] for key, classes, listed in keys]

        return choose

    def _classes(self, children: Sequence[Sequence[State]]) -> list[list[State]]:
        keys = iter(classes_of(self._rules, [child for listed in children for child in listed]))
        return [list(islice(keys, len(listed))) for listed in children]

    def _record(self, states: list[State], scores: Sequence[int]) -> None:
        if UNKNOWN in scores:
            raise TimeUp(
                "the time limit came before every move was proven. Allow more time, or less --depth."
            )
        self._scores.update(zip(classes_of(self._rules, states), scores, strict=True))

    def _move_scores(self, states: list[State], children: list[list[State]]) -> list[Array]:
        if self._is_table:
            scores = backed_up(self._engine.scores([c for listed in children for c in listed]), True)
            each = np.split(scores, np.cumsum([len(listed) for listed in children])[:-1])
        else:
            each = [self._engine.move_scores(state)[1] for state in states]
        self._record(states, [int(scores.max()) for scores in each])
        return each

    def _best(self, states: list[State], children: list[list[State]]) -> list[State]:
        """Choose a best move in each position.

        A walk to the end reads the table in bulk. A walk with a depth limit is small enough to ask the engine
        one position at a time, which also ranks drawing moves.
        """
        if self._require:
            self._require(len(self._scores) + len(states))
        if self._is_table and self._walk.depth is None:
            each = self._move_scores(states, children)
            return [listed[int(scores.argmax())] for listed, scores in zip(children, each, strict=True)]
        verdicts = [self._engine.resist(state) for state in states]
        self._record(states, [UNKNOWN if v.best is None else v.score for v in verdicts])
        return [verdict.best for verdict in verdicts if verdict.best is not None]

    def _cheapest(self, states: list[State], children: list[list[State]]) -> list[State]:
        """Choose by greedy set cover: prefer targets that add fewest new replies per position served."""
        keys, classes = classes_of(self._rules, states), self._classes(children)
        served: dict[State, set[State]] = defaultdict(set)
        for key, targets, scores in zip(keys, classes, self._move_scores(states, children), strict=True):
            keeps = scores > 0 if self._takes_any_win and scores.max() > 0 else scores == scores.max()
            self._options[key] = list(dict.fromkeys(targets[i] for i in np.flatnonzero(keeps)))
            for target in self._options[key]:
                served[target].add(key)
        fresh = [target for target in served if target not in self._replies]
        replies = self._classes(children_of(self._rules, fresh, self._walk.advice))
        self._replies.update(zip(fresh, map(set, replies), strict=True))
        self._met.update(keys)
        chosen: dict[State, State] = {}

        def cost(target: State) -> float:
            return len(self._replies[target] - self._met) / len(served[target])

        waiting = sorted((cost(target), target) for target in served)
        while waiting:
            quoted, target = heapq.heappop(waiting)
            served[target] = {key for key in served[target] if key not in chosen}
            if served[target] and (price := cost(target)) > quoted:
                heapq.heappush(waiting, (price, target))
            elif served[target]:
                chosen |= dict.fromkeys(served[target], target)
                self._met |= self._replies[target]
        return [
            listed[its.index(chosen[key])] for key, its, listed in zip(keys, classes, children, strict=True)
        ]

    def _trimmed(self, targets: dict[State, State]) -> dict[State, State]:
        """Drop each target whose positions can all be redirected to other targets that are already in use."""
        for _ in range(_TRIMMING_ROUNDS if self._walk.depth is None else 0):
            users: dict[State, list[State]] = defaultdict(list)
            for key, target in targets.items():
                users[target].append(key)
            sharing = Counter(reply for target in users for reply in self._replies[target])
            for target in sorted(users, key=lambda t: -sum(1 / sharing[reply] for reply in self._replies[t])):
                others = {
                    k: [t for t in self._options[k] if t != target and t in users] for k in users[target]
                }
                if all(others.values()):
                    del users[target]
                    for key, possible in others.items():
                        targets[key] = max(possible, key=lambda t: len(users[t]))
                        users[targets[key]].append(key)
            before, targets = len(targets), self._plan(self._following(targets))
            if len(targets) == before:
                break
        return targets
