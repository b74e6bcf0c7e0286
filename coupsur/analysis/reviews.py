"""Go over a played game: what each move was worth, which ones cost something, and what was better."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from coupsur.answers.contract import Analyst
from coupsur.answers.registry import analyst_for
from coupsur.formats.move_files import given_moves, split_moves, split_numeric_moves
from coupsur.games.contract.errors import IllegalMove
from coupsur.games.contract.moves import branches
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.model.record import Record
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.run import Run

if TYPE_CHECKING:
    import pandas as pd

GAMES_A_POSITION = 2000  # where the odds are simulated


def review(
    name: GameLike,
    moves: str | Iterable[str] = (),
    position: str | Position | None = None,
    *,
    file: str | os.PathLike[str] | None = None,
    **limits: Unpack[Limits],
) -> "pd.DataFrame":
    """A row for each move, with the value for the side that played it, `before` it and after (`value`).

    A `mistake` is a move that gave up value or margin, and `better` would have kept it. `position` is the one reached.
    A game with odds has that side's `chance` in place of its value.
    """
    return Review(game(name).position(position), moves, file, start_run(limits)).frame()


class Review:
    """`found` is the object that `coupsur review --json` prints. A time limit is for the whole review."""

    def __init__(
        self, root: Position, moves: str | Iterable[str], file: str | os.PathLike[str] | None, run: Run
    ) -> None:
        self.record = _replayed(root, moves if isinstance(moves, str) else " ".join(moves), file)
        self._analyst = analyst_for(root, run, sampling=Sampling(GAMES_A_POSITION))
        self.found = _judged(self.record, self._analyst)

    def frame(self) -> "pd.DataFrame":
        from coupsur.frames.columns import typed_frame

        frame = typed_frame([self._analyst.flat(row) for row in self.found["moves"]])
        frame.attrs = {key: value for key, value in self.found.items() if key != "moves"}
        return frame


def _replayed(root: Position, typed: str, file: str | os.PathLike[str] | None) -> Record:
    rules, record = root.game.definition, Record(root)
    opening = branches(rules, root.state)
    has_chance = traits_of(rules).chance
    replies = [reply for move in opening for reply in branches(rules, move.child)] if has_chance else []
    names = {move.name.lower() for move in (*opening, *replies)}
    split = split_numeric_moves if has_chance or any(map(str.isdigit, names)) else split_moves
    for place, move in given_moves(split(typed), file, split, names):
        try:
            record.play(move)
        except IllegalMove as error:
            raise IllegalMove(f"{place}: {error}") from None
    return record


def _judged(record: Record, analyst: Analyst) -> dict[str, Any]:
    run, rows = analyst.run, []
    with run.question() as spent, run.progress.task("Reviewing moves", len(record.moves)) as task:
        for ply in range(len(record.moves), 0, -1):  # from the end, whose positions help to solve the others
            run.begin()
            played = {"ply": ply, "side": record.positions[ply - 1].to_move, "move": record.moves[ply - 1]}
            rows.append(played | analyst.judge(record, ply) | {"position": str(record.positions[ply])})
            task.advance()
        seconds = spent()
    return {
        "game": record.game.name,
        "rules": record.game.rules,
        "position": str(record.positions[0]),
        "sides": list(record.game.sides),
        "moves": rows[::-1],
        "over": record.is_over,
        "winner": record.winner,
        "reason": record.reason,
        **analyst.review_facts(rows),
        "seconds": round(seconds, 6),
    }
