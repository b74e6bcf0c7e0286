"""A game in progress: its history, the rules that depend on that, and a computer to play against."""

import math
import random
from contextlib import suppress
from functools import cached_property
from typing import Unpack

from coupsur.answers.solution import Solution, answer
from coupsur.games.contract.errors import IllegalMove, InputError, TimeUp, excerpt, suggest
from coupsur.games.contract.rules import State
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game, of_skill
from coupsur.solvers.contract import Engine
from coupsur.solvers.general import solver as general
from coupsur.solvers.selection import engine_for

LEVELS = {"random": 0, "easy": 2, "medium": 4, "perfect": None}  # the plies that each looks ahead


class Match:
    """Moves are checked against every rule, those that depend on history included."""

    def __init__(
        self,
        name: GameLike,
        position: str | Position | None = None,
        *,
        seed: int | None = None,
        **limits: Unpack[Limits],
    ) -> None:
        self.game = game(name)
        self.positions = [self.game.position(position)]
        self.moves: list[str] = []
        self._rules, self._run, self._chance = of_skill(self.game), start_run(limits), random.Random(seed)
        self._lookers: dict[int, Engine] = {}

    @cached_property
    def _engine(self) -> Engine:
        return engine_for(self._rules, self.positions[0].state, self._run, "auto")

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def _history(self) -> list[State]:
        return [position.state for position in self.positions]

    def _allowed(self) -> list[State]:
        history = self._history
        return [
            child for child in self._rules.children(history[-1]) if not self._rules.forbids(history, child)
        ]

    def _ending(self) -> tuple[str | None, str] | None:
        position, sides = self.position, self.game.sides
        if position.is_over:
            if len(sides) == 1:
                return position.winner, "the goal is reached" if position.winner else "no move is left"
            return position.winner, "the game is over"
        if repeated := self._rules.repetition(self._history):
            return None if repeated[0] is None else sides[repeated[0]], repeated[1]
        if not self._allowed():
            rule = self._rules.forbids(self._history, self._rules.children(position.state)[0])
            other = sides[1 - sides.index(position.to_move)] if len(sides) == 2 else None
            return other, f"{position.to_move} has no move left, by {rule}"
        return None

    @property
    def is_over(self) -> bool:
        return self._ending() is not None

    @property
    def winner(self) -> str | None:
        """None in a draw, and while the game goes on."""
        return (self._ending() or (None,))[0]

    @property
    def reason(self) -> str | None:
        """Why the game has ended."""
        return (self._ending() or (None, None))[1]

    @property
    def legal_moves(self) -> list[str]:
        children = [] if self.is_over else self._allowed()
        return [self._rules.name_move(self.position.state, child) for child in children]

    def play(self, *moves: str) -> "Match":
        """Play these moves. If one is refused, none is played."""
        played = len(self.moves)
        try:
            for move in (part for text in moves for part in self._rules.split_move(text)):
                if not self.position.is_over and (reason := self.reason):
                    raise IllegalMove(f"illegal move {excerpt(move)}: the game is over, since {reason}")
                child = self._rules.read_move(self.position.state, move)
                if rule := self._rules.forbids(self._history, child):
                    raise IllegalMove(f"illegal move {excerpt(move)} in {self.position}: it breaks {rule}")
                self._advance(child)
        except IllegalMove:
            del self.moves[played:], self.positions[played + 1 :]
            raise
        return self

    def _advance(self, child: State) -> None:
        self.moves.append(self._rules.name_move(self.position.state, child))
        self.positions.append(self.position._then(child))

    def undo(self, plies: int = 1) -> "Match":
        if not 0 <= plies <= len(self.moves):
            raise InputError(f"cannot take back {plies} of {len(self.moves)} moves")
        del self.moves[len(self.moves) - plies :], self.positions[len(self.positions) - plies :]
        return self

    def solution(self) -> Solution:
        """The value of the position, as if play began here."""
        self._run.begin()
        return answer(self._engine, self.position, {})

    def hint(self, level: str = "perfect") -> str:
        """The move that the computer would play at this level: random, easy, medium or perfect."""
        if level not in LEVELS:
            raise InputError(
                f"unknown level {excerpt(level)}.{suggest(level, LEVELS)} They are {', '.join(LEVELS)}."
            )
        if reason := self.reason:
            raise InputError(f"there is no move to play, since {reason}")
        history, depth = self._history, LEVELS[level]
        safe = [child for child in self._allowed() if not self._loses_by_repeating(child)] or self._allowed()
        choice = self._chance.choice(safe) if depth == 0 else self._choice(history, depth)
        if choice not in safe:
            choice = self._best_of(safe) if depth is None else self._chance.choice(safe)
        return self._rules.name_move(history[-1], choice)

    def reply(self, level: str = "perfect") -> str:
        """Have the computer move, and return its move."""
        return self.play(self.hint(level)).moves[-1]

    def _choice(self, history: list[State], depth: int | None) -> State:
        if depth is None:
            with suppress(TimeUp):  # a table that cannot be made in time leaves the move to a short search
                return self._engine.choose(history[-1], history)
        depth = depth or LEVELS["medium"] or 0
        if depth not in self._lookers:
            self._lookers[depth] = general.engine(self._rules, history[-1], self._run, "alpha-beta")
        return self._lookers[depth].choose(history[-1], history, depth=depth)

    def _loses_by_repeating(self, child: State) -> bool:
        repeated = self._rules.repetition([*self._history, child])
        return repeated is not None and repeated[0] not in (
            None,
            self.game.sides.index(self.position.to_move),
        )

    def _best_of(self, children: list[State]) -> State:
        self._run.begin()
        with suppress(TimeUp):
            scores = dict(zip(*self._engine.move_scores(self.position.state), strict=True))
            return max(children, key=lambda child: scores.get(child, -math.inf))
        return children[0]

    def __repr__(self) -> str:
        return f"<match of {self.game.name} after {len(self.moves)} moves: {self.position}>"

    def _repr_svg_(self) -> str:
        return self.position.svg()
