"""Go over a played game: what each move was worth, which ones cost something, and what was better."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from coupsur.answers.contract import Analyst
from coupsur.answers.registry import analyst_for
from coupsur.games.contract.deals import is_fixed
from coupsur.games.contract.errors import InputError
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.model.record import Record
from coupsur.model.transcripts import Transcript, read_transcript
from coupsur.solvers.general.sizes import DEFAULT_SECONDS, is_too_large
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.selection import family_function

if TYPE_CHECKING:
    import pandas as pd

GAMES_A_POSITION = 2000  # games per position, if the odds are simulated


def review(
    name: GameLike,
    moves: str | Iterable[str] = (),
    position: str | Position | None = None,
    *,
    file: str | os.PathLike[str] | None = None,
    number: int | None = None,
    hidden: bool = False,
    **limits: Unpack[Limits],
) -> "pd.DataFrame":
    """A row for each move, with the value for the side that played it, `before` it and after (`value`).

    A `mistake` is a move that gave up value or margin, and `better` would have kept it. `position` is the one reached.
    A game with odds has that side's `chance` in place of its value. `number` chooses among a file's games, from 1.
    A deal with every card named is reviewed face up, unless `hidden` asks to judge each move on what its player saw.
    """
    run = start_run(limits)
    return Review(read_transcript(game(name).position(position), moves, file, number), run, hidden).frame()


class Review:
    """The review of one game, under one time limit. `found` is what `coupsur review --json` prints."""

    def __init__(self, played: Transcript, run: Run, hidden: bool = False) -> None:
        self.record = played.record
        if not self.record.moves:
            raise InputError(
                f"{played.source} holds no move" if played.source else "there is no move to review"
            )
        if run.seconds is None and not hidden and _is_vast_deal(self.record.positions[0]):
            run.seconds = DEFAULT_SECONDS  # for the whole game, and not for each move
        self._analyst = analyst_for(
            self.record.positions[0], run, sampling=Sampling(GAMES_A_POSITION, is_cap=True), as_played=hidden
        )
        self.found = _judged(self.record, self._analyst)
        if played.tags:
            self.found["tags"] = played.tags

    def frame(self) -> "pd.DataFrame":
        from coupsur.frames.columns import typed_frame

        frame = typed_frame([self._analyst.flat(row) for row in self.found["moves"]])
        frame.attrs = {key: value for key, value in self.found.items() if key != "moves"}
        return frame


def _is_vast_deal(start: Position) -> bool:
    """Whether this is a fully known deal that may be too large for its solver to finish."""
    rules, state = start.game.definition, start.state
    is_vast = family_function(rules, "is_vast") if family_function(rules, "engine") else is_too_large
    return is_fixed(rules, state) and bool(is_vast and is_vast(rules, state))


def _judged(record: Record, analyst: Analyst) -> dict[str, Any]:
    run, rows = analyst.run, []
    with run.question() as spent, run.progress.task("Reviewing moves", len(record.moves)) as task:
        # Go backwards, since solving later positions helps with the earlier ones.
        for ply in range(len(record.moves), 0, -1):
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
