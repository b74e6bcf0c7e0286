"""Solve a position, and turn the solver's scores into values, winners and named moves."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack, cast

from coupsur.answers.views import Views
from coupsur.formats.output import replacing
from coupsur.frames.endless import under_rules
from coupsur.games.contract.errors import InputError, TimeUp
from coupsur.games.contract.rules import State
from coupsur.model.game import Game, Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.scores import UNKNOWN, remoteness_of, value_of
from coupsur.solvers.selection import engine_for

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Solution(Views):
    """The answer for one position. While `proven` is false, there is no value and no best move."""

    position: Position
    value: str | None
    remoteness: int | None
    winner: str | None
    proven: bool
    best_move: str | None
    line: list[str]
    method: str
    seconds: float
    estimate: dict[str, Any] | None  # what an unfinished search believes
    facts: dict[str, Any]  # answers that only some games have, such as `solutions` or `reason`
    _engine: Engine = field(repr=False)

    @property
    def game(self) -> Game:
        return self.position.game

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("facts", ()):
            return self.facts[name]
        raise AttributeError(f"this solution has no {name!r}")

    def analyse(self, position: str | Position | None = None) -> "pd.DataFrame":
        """Every move of a position, best first, with its value for the side that plays it."""
        from coupsur.frames.value_tables import move_frame

        self._engine.run.begin()
        return move_frame(
            move_rows(self._engine, self.position if position is None else self.game.position(position))
        )

    analyze = analyse

    def to_dict(self, moves: bool = False) -> dict[str, Any]:
        """The object that `coupsur solve --json` prints, or with `moves`, `coupsur analyse --json`."""
        answer = {
            "game": self.game.name,
            "rules": self.game.rules,
            "position": str(self.position),
            "to_move": self.position.to_move,
            "value": self.value,
            "winner": self.winner,
            "remoteness": self.remoteness,
            "proven": self.proven,
            "best_move": self.best_move,
            "line": self.line,
            "method": self.method,
            "seconds": self.seconds,
            **({} if self.proven else {"estimate": self.estimate}),
            **self.facts,
        }
        if moves:
            run = self._engine.run
            run.begin(spent=self.seconds)
            answer["moves"] = move_rows(self._engine, self.position)
            if any(move["value"] is None for move in answer["moves"]):
                answer["partial"] = True
            answer["seconds"] = round(run.elapsed(), 6)
        return answer


def solve(
    game_or_position: "GameLike | Position",
    position: str | Position | None = None,
    *,
    method: str = "auto",
    count: bool = False,
    shortest: bool = False,
    fewest_pegs: bool = False,
    proof: str | os.PathLike[str] | None = None,
    **limits: Unpack[Limits],
) -> Solution:
    """Find the value of a position, a best move and a best line. The position is the start by default.

    With no `time`, the search of a game that is too large to prove stops after 10 s, with an `estimate`.
    With more than two sides, the value is what the side to move can force against all the others.

    For solitaire, `count` adds the number of solutions, `shortest` gives a line of the fewest moves, and
    `fewest_pegs` settles how few pegs can be left, however long that takes. For Golomb's game, `proof` names a
    file to write, which `coupsur.verify_proof` checks.
    """
    if isinstance(game_or_position, Position):
        position = position or game_or_position
        game_or_position = game_or_position.game
    root = game(game_or_position).position(position)
    if root.game.definition.has_chance:  # the answer is then `Odds`
        from coupsur.answers.odds import odds

        if count or shortest or fewest_pegs or proof:
            raise InputError(f"{root.game.name} is a game of chance: it has odds, and no solutions or proof")
        return cast(Solution, odds(root, method=method, **limits))
    engine = engine_for(root.game.definition, root.state, start_run(limits), method)
    asked = {"count": count, "shortest": shortest, "fewest_pegs": fewest_pegs}
    extras: dict[str, Any] = {name: wanted for name, wanted in asked.items() if wanted}
    if proof is None:
        return answer(engine, root, extras)
    with replacing(proof) as draft:
        solution = answer(engine, root, extras | {"proof": draft})
        if "stopped" in solution.facts or not solution.proven:
            raise TimeUp(f"the time limit came before the proof was whole, so {proof} is not written")
    solution.facts["proof"] = str(proof)
    return solution


def answer(engine: Engine, position: Position, extras: dict[str, Any]) -> Solution:
    rules, state = engine.rules, position.state
    for name in extras:
        if name not in engine.extras:
            raise InputError(f"--{name.replace('_', '-')} has no meaning for {rules.name} by {engine.method}")
    verdict, facts = Verdict(), {}
    line: list[State] = []
    try:
        verdict = engine.advise(state)
        facts = engine.facts(state, verdict, extras)
        line = facts.pop("line", None) or engine.line(state, verdict)
    except TimeUp as error:
        if verdict.score == UNKNOWN or extras:
            facts["stopped"] = str(error)
    proven = verdict.score != UNKNOWN
    if proven and not line and verdict.best is not None:
        line = [verdict.best]
    moves = [rules.name_move(*move) for move in zip([state, *line], line, strict=False)]
    estimate = verdict.estimate
    if not proven and verdict.best is not None:
        estimate = {"best_move": rules.name_move(state, verdict.best), **(estimate or {})}
    side = rules.sides.index(position.to_move)
    score = under_rules(rules, side, verdict.score)
    value = value_of(score)
    # Of several opponents, a loss does not say which wins: they choose.
    winner = {
        "win": rules.sides[side],
        "loss": rules.sides[1 - side] if len(rules.sides) == 2 else position.winner,
    }
    return Solution(
        position,
        value,
        None if engine.run.values_only and verdict.best is not None else remoteness_of(score),
        winner.get(value or ""),
        proven,
        moves[0] if moves else None,
        moves,
        engine.method,
        round(engine.run.elapsed(), 6),
        estimate,
        facts,
        engine,
    )


def move_rows(engine: Engine, position: Position) -> list[dict[str, Any]]:
    """A row for each move, best first. One that a limit left open has no value, and says that it is unproven."""
    rules, state = engine.rules, position.state
    try:
        children, scores = engine.move_scores(state)
        scored = list(zip(children, scores.tolist(), strict=True))
        traps = engine.traps(children, scores)
    except TimeUp:
        scored, traps = [(child, UNKNOWN) for child in rules.children(state)], {}
    side, rows = rules.sides.index(position.to_move), []
    for child, stored in sorted(
        scored, key=lambda move: (0.5 if move[1] == UNKNOWN else -move[1], -traps.get(move[0], 0))
    ):
        score = under_rules(rules, side, stored)
        remoteness = None if engine.run.values_only else remoteness_of(score)
        row = {"move": rules.name_move(state, child), "value": value_of(score), "remoteness": remoteness}
        if traps:
            row["losing_replies"] = traps.get(child)
        rows.append(row | {"proven": False} if score == UNKNOWN else row)
    return rows
