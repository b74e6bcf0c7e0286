"""Check the promises that the solvers rely on, on positions drawn from seeded random play."""

import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from coupsur.games.contract.dice import ChanceRules
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.moves import branches
from coupsur.games.contract.observations import is_written_whole
from coupsur.games.contract.random_play import Caller, KernelFault, play
from coupsur.games.contract.rules import ONGOING, WIN, Rules, State, as_states, words
from coupsur.games.contract.trait_checks import TraitChecks
from coupsur.games.contract.traits import traits_of

# The budget of work for each position requested. Work is counted, not timed, so that a seed always gives the
# same findings.
_PLIES, _ROWS_PLAYED, _ROWS_EXAMINED = 6, 2000, 150
_MOVES_TRIED = 3  # moves sampled from a position, for the checks that are slow
_NOTATION_EVERY, _MOST_NAMED = 8, 100  # notation is plain Python, and far slower than the kernels
_RESULTS = {-1: "lost", 0: "drawn", 1: "won", ONGOING: "not over"}


class Breach(NamedTuple):
    promise: str
    state: State
    problem: str
    spoils: bool  # whether a solver that trusts the promise would give wrong values


class Inspection:
    """One check of a game.

    `breaches` holds the first breach found of each kind. Those that would make values wrong come first.
    """

    def __init__(
        self, rules: Rules, positions: int, seed: int = 0, waiting: Callable[[], None] = lambda: None
    ) -> None:
        self.rules, self.examined, self.false_symmetries = rules, 0, set[int]()
        self._caller, self._chance = Caller(rules), random.Random(seed)
        self._found: dict[tuple[str, bool], Breach] = {}
        self._trait_checks = TraitChecks(self._caller)
        self._graph: dict[State, set[State]] = {}
        self.promises = ["kernels", "notation"]
        if not isinstance(rules, ChanceRules):
            traits = traits_of(rules)
            applies = {
                "max_moves": True,
                "symmetry": rules.max_images > 1,
                "unmoves": rules.unmoves is not None,
                "can_cycle": not rules.can_cycle,
                "alternation": len(rules.sides) == 2
                and rules.side_to_move(rules.start) is not None
                and not traits.reads_turn,
                "turns": traits.reads_turn,
                "points": traits.points,
                "observations": traits.hidden,
            }
            self.promises += [promise for promise, is_made in applies.items() if is_made]
        try:
            self._inspect(positions, waiting)
        except KernelFault as fault:
            self._breach(fault.promise, fault.state, str(fault))
        self.breaches = sorted(self._found.values(), key=lambda breach: not breach.spoils)

    def written(self, state: State) -> str:
        """The position in the game's notation, or its raw words if `write` fails."""
        with suppress(Exception):
            return str(self.rules.write(state))
        return str(state)

    def describe(self, breach: Breach) -> str:
        return (
            f"{self.rules.name} breaks the promise `{breach.promise}` in the position "
            f"'{self.written(breach.state)}': {breach.problem}."
        )

    def _breach(self, promise: str, state: State, problem: str, spoils: bool = True) -> None:
        self._found.setdefault((promise, spoils), Breach(promise, state, problem, spoils))

    def _inspect(self, positions: int, waiting: Callable[[], None]) -> None:
        self._graph = play(self._caller, positions * _PLIES, positions * _ROWS_PLAYED, self._chance, waiting)
        start, *others = self._graph
        self._chance.shuffle(others)
        most_rows = self._caller.rows + positions * _ROWS_EXAMINED
        movers: set[int | None] = set()
        for state in [start, *others][:positions]:
            waiting()
            result, rows = self._caller.expand(state)
            children = as_states(rows)
            self._graph[state].update(children)
            if "turns" in self.promises:
                self._trait_checks.check(state, children)
            if "symmetry" in self.promises:
                self._check_symmetry(state, result, children)
            if "unmoves" in self.promises:
                self._check_unmoves(state, children)
            is_new_mover = (mover := self.rules.side_to_move(state)) not in movers
            movers.add(mover)
            if (is_new_mover or self.examined % _NOTATION_EVERY == 0) and (
                "notation",
                False,
            ) not in self._found:
                self._check_notation(state, children)
            self.examined += 1
            if self._caller.rows > most_rows:
                break
        if "can_cycle" in self.promises:
            self._check_cycles()
        if "alternation" in self.promises:
            self._check_alternation()

    def _some(self, states: list[State]) -> list[State]:
        return self._chance.sample(states, min(len(states), _MOVES_TRIED))

    def _check_symmetry(self, state: State, result: int, children: list[State]) -> None:
        images = self._caller.images(state)
        orbits = [self._caller.images(child) for child in children]
        for number, image in enumerate(images):
            if number not in self.false_symmetries and (
                unlike := self._unlike(number, image, result, orbits)
                or self._trait_checks.unlike(state, image)
            ):
                self.false_symmetries.add(number)
                self._breach("symmetry", state, f"its image '{self.written(image)}' {unlike}")
        # The symmetries must form a group, identity first, only when the game has `unmoves`, which are
        # counted by the size of a symmetry class. Otherwise the values stay right, though counts may not.
        other = self._chance.choice(images)
        if images[0] != state:
            self._breach("symmetry", state, "`images` does not list it first", self.rules.unmoves is not None)
        elif set(self._caller.images(other)) != set(images):
            problem = f"its image '{self.written(other)}' has other images, so the symmetries are not a group"
            self._breach("symmetry", state, problem, self.rules.unmoves is not None)

    def _unlike(self, number: int, image: State, result: int, orbits: list[list[State]]) -> str | None:
        """Say how a symmetric image plays differently from its position, or return None if it does not.

        `result` is the position's result, and `orbits` holds the images of each of its children.
        """
        try:
            its_result, rows = self._caller.expand(image)
            children = as_states(rows)
            if its_result != result:
                return f"is {_RESULTS[its_result]}, while the position itself is {_RESULTS[result]}"
            if set(children) == {orbit[number % len(orbit)] for orbit in orbits}:
                return None
            # The values are still equal if the moves match under some other symmetry.
            its_orbits = [self._caller.images(child) for child in children]
        except KernelFault as fault:
            return f"cannot be played: {fault}"
        ours, theirs = set().union(*orbits), set().union(*its_orbits)
        for orbit in orbits:
            if theirs.isdisjoint(orbit):
                return f"has no move that matches the move to '{self.written(orbit[0])}'"
        for orbit in its_orbits:
            if ours.isdisjoint(orbit):
                return (
                    f"has a move to '{self.written(orbit[0])}', which matches no move of the position itself"
                )
        return None

    def _check_unmoves(self, state: State, children: list[State]) -> None:
        try:
            for child in self._some(children):
                back, forth = (
                    as_states(self._caller.listed("unmoves", child)).count(state),
                    children.count(child),
                )
                if back != forth:
                    problem = f"`moves` leads to '{self.written(child)}', and `unmoves` "
                    problem += f"leads back {back} times, not {forth}" if back else "does not lead back"
                    self._breach("unmoves", state, problem, spoils=not back)
            parents = as_states(self._caller.listed("unmoves", state))
        except KernelFault as fault:
            self._breach("unmoves", fault.state, str(fault))
            return
        # A false parent does harm only if play can reach it. That is certain only for sampled positions.
        met = [parent for parent in parents if parent in self._graph]
        for parent in dict.fromkeys([*self._some(met), *self._some(parents)]):
            with suppress(KernelFault):
                result, rows = self._caller.expand(parent)
                if result != ONGOING or state in as_states(rows):
                    continue
            problem = f"`unmoves` lists '{self.written(parent)}', which has no move to it"
            self._breach("unmoves", state, problem, spoils=parent in self._graph)

    def _check_notation(self, state: State, children: list[State]) -> None:
        try:
            problem = self._misread_position(state) or self._misread_move(state, children)
        except InputError as error:
            problem = f"the game cannot read what it wrote: {str(error).rstrip('.')}"
        except Exception as error:
            problem = f"reading or writing it, or one of its moves, raises {type(error).__name__}: {error}"
        if problem:
            self._breach("notation", state, problem, spoils=False)

    def _misread_position(self, state: State) -> str | None:
        again = tuple(self.rules.read(self.rules.write(state)))
        if not is_written_whole(self.rules) and self.rules.write(again) == self.rules.write(state):
            return None
        return None if again == state else f"`write` was given the words {state}, and `read` returns {again}"

    def _misread_move(self, state: State, children: list[State]) -> str | None:
        if traits_of(self.rules).reads_turn or len(children) <= _MOST_NAMED:
            moves = [(move.name, move.child) for move in branches(self.rules, state)]
        else:
            moves = [(self.rules.name_move(state, child), child) for child in self._some(children)]
        for name, times in Counter(name for name, _ in dict.fromkeys(moves)).items():
            if times > 1:
                return f"{times} different moves have the name '{name}'"
        # `read_move` may name every move to find one, so count that as work.
        self._caller.rows += 10 * len(children)
        for name, child in self._chance.sample(moves, min(len(moves), 1)):
            if (read := self.rules.read_move(state, name)) != child:
                return f"the move '{name}' leads to '{self.written(child)}', and is read as '{self.written(read)}'"
        return None

    def _check_cycles(self) -> None:
        try:
            TopologicalSorter(self._graph).prepare()
        except CycleError as error:
            cycle = error.args[1]
            problem = f"it comes again at ply {len(cycle) - 1} of a line from it, and `can_cycle` is False"
            self._breach("can_cycle", cycle[0], problem, spoils=False)

    def _check_alternation(self) -> None:
        side_of = self.rules.side_to_move
        moves = [(state, child) for state, children in self._graph.items() for child in children]
        kept = [(state, child) for state, child in moves if side_of(state) == side_of(child) is not None]
        # Solvers negate the value at every move. A move that keeps the turn is harmless in two cases: the
        # game never reads or writes the side to move, or the move ends the game and its result is not WIN.
        is_idle = len(kept) == len(moves) and all(
            self._ignores_side(state) for state, _ in kept[:_MOST_NAMED]
        )
        for state, child in kept:
            spoils = not is_idle and self._caller.expand(child)[0] in (ONGOING, WIN)
            problem = f"the same side is to move after the move to '{self.written(child)}'"
            self._breach(
                "alternation",
                state,
                f"{problem}. Declare `traits = coupsur.Traits(extra_turns=True)`",
                spoils,
            )
            if spoils or is_idle:
                return

    def _ignores_side(self, state: State) -> bool:
        (other,) = as_states(self.rules.passed(words([state])))
        children = as_states(self.rules.passed(self._caller.expand(state)[1]))
        return set(children) == set(as_states(self._caller.expand(other)[1]))
