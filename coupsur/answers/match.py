"""A game in progress, with a computer to play against."""

import random
from typing import Unpack, cast

from coupsur.answers.registry import analyst_for
from coupsur.answers.solution import Solution
from coupsur.games.contract.deals import is_fixed
from coupsur.games.contract.errors import InputError, excerpt, suggest
from coupsur.games.contract.moves import branches, is_chance
from coupsur.games.contract.observations import common_view
from coupsur.games.contract.rules import Move
from coupsur.games.contract.skill import require_moves
from coupsur.games.contract.traits import traits_of
from coupsur.games.equipment.luck import SEEDS
from coupsur.languages.language import language
from coupsur.model.game import Position, caption_of, with_cards_named
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.model.record import Record, advance
from coupsur.solvers.odds_contract import Sampling

LEVELS = {"random": 0, "easy": 2, "medium": 4, "perfect": None}  # the plies that each looks ahead
_GAMES_A_HINT = 20_000
_MOST_DEALS = 10**9


class Match(Record):
    """A game in progress, in which the computer can hint or reply.

    Moves are checked against every rule, including those that depend on history. `positions` holds the start,
    then the position after each of `moves`. `seed` makes the computer's random choices, the moves of chance
    and the deal repeatable.
    """

    def __init__(
        self,
        name: GameLike,
        position: str | Position | None = None,
        *,
        seed: int | None = None,
        **limits: Unpack[Limits],
    ) -> None:
        deal = random.randrange(_MOST_DEALS) if seed is None else seed % SEEDS
        given = game(name).position(position)
        require_moves(given.game.definition)
        super().__init__(with_cards_named(given, deal))
        self.is_shuffled = position is not None and self.position != given != given.game.start
        sampling = Sampling(_GAMES_A_HINT, is_cap=True)
        self.analyst = analyst_for(self.position, start_run(limits), sampling=sampling, as_played=True)
        self._luck = random.Random(seed)

    def solution(self) -> Solution:
        """What `coupsur.solve` says of the position, as if play began here."""
        self.analyst.run.begin()
        is_face_up = is_fixed(self.game.definition, self.position.state)
        analyst = analyst_for(self.position, self.analyst.run) if is_face_up else self.analyst
        return cast(Solution, analyst.answer(self.position))

    def hint(self, level: str = "perfect") -> str:
        """The move that the computer would play at this level: random, easy, medium or perfect."""
        if is_chance(self.game.definition, self.position.state):
            raise InputError("the next move is not a choice: `reply` lets chance make it")
        return self._next_move(level).name

    def advice(self, lang: str = "en") -> str:
        """A hint for the side to move, in English or French (`fr`), with what the position is worth to it."""
        self._require_open()
        with self.analyst.run.question():
            return self.analyst.advice(self, self._luck, language(lang))

    def reply(self, level: str = "perfect") -> str:
        """Have the computer move, or chance if the next move is a throw or a deal. Return that move."""
        advance(self, self._next_move(level))
        return self.moves[-1]

    def _require_open(self) -> None:
        if reason := self.reason:
            raise InputError(f"there is no move to play, since {reason}")

    def _next_move(self, level: str) -> Move:
        if level not in LEVELS:
            raise InputError(
                f"unknown level {excerpt(level)}.{suggest(level, LEVELS)} They are {', '.join(LEVELS)}."
            )
        self._require_open()
        rules, state = self.game.definition, self.position.state
        if not is_chance(rules, state):
            with self.analyst.run.question():
                return self.analyst.choose(self, LEVELS[level], self._luck)
        moves = branches(rules, state)
        return self._luck.choices(moves, [move.chance or 0 for move in moves])[0]

    def _on_show(self) -> Position:
        """The position as all the players may see it, since they share the notebook's display."""
        rules = self.game.definition
        if not traits_of(rules).hidden:
            return self.position
        return Position(self.game, common_view(rules, self.position.state, range(len(rules.sides))))

    def __repr__(self) -> str:
        return f"<match of {self.game.name} after {len(self.moves)} moves: {self._on_show()}>"

    def _repr_svg_(self) -> str:
        from coupsur.render.positions import picture

        return picture(self.game.definition, self._on_show().state, caption=caption_of(self.position))
