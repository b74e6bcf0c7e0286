"""Go over a played game: the value after each move, where it changed hands, and what was better."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from coupsur.answers.match import Match
from coupsur.formats.move_files import given_moves, split_moves
from coupsur.frames.endless import under_rules
from coupsur.games.contract.errors import IllegalMove, TimeUp
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.scores import UNKNOWN, VALUES, backed_up, remoteness_of, value_of

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("ply", "side", "move", "before", "value", "remoteness", "mistake", "better", "position")


def review(
    name: GameLike,
    moves: str | Iterable[str] = (),
    position: str | Position | None = None,
    *,
    file: str | os.PathLike[str] | None = None,
    **limits: Unpack[Limits],
) -> "pd.DataFrame":
    """A row for each move, with the value for the side that played it, `before` it and after (`value`).

    A `mistake` is a move that gave up value, and `better` would have kept it. `position` is the one reached.
    """
    if (chosen := game(name)).definition.has_chance:
        from coupsur.analysis import dice_reviews as reviews

        root = chosen.position(position)
        return reviews.review_frame(reviews.reviewed(root, moves, file, start_run(limits)))
    return review_frame(reviewed(Match(chosen, position, **limits), moves, file))


def review_frame(found: dict[str, Any]) -> "pd.DataFrame":
    import pandas as pd

    from coupsur.frames.value_tables import VALUE

    kinds = {"before": VALUE, "value": VALUE, "remoteness": "Int64", "mistake": bool, "better": "string"}
    frame = pd.DataFrame(found["moves"], columns=COLUMNS).astype(kinds)
    frame.attrs = {key: value for key, value in found.items() if key != "moves"}
    return frame


def reviewed(match: Match, moves: str | Iterable[str], file: str | os.PathLike[str] | None) -> dict[str, Any]:
    """The object that `coupsur review --json` prints. A time limit is for each position."""
    _replay(match, split_moves(moves if isinstance(moves, str) else " ".join(moves)), file)
    seconds, rows = 0.0, []
    with match._run.progress.task("Reviewing moves", len(match.moves)) as task:
        for ply in range(len(match.moves), 0, -1):  # from the end, whose positions help to solve the others
            match._run.begin()
            rows.append(_row(match, ply))
            seconds += match._run.elapsed()
            task.advance()
    return {
        "game": match.game.name,
        "rules": match.game.rules,
        "position": str(match.positions[0]),
        "moves": rows[::-1],
        "over": match.is_over,
        "winner": match.winner,
        "reason": match.reason,
        "proven": all(row["before"] and row["value"] for row in rows),
        "seconds": round(seconds, 6),
    }


def _replay(match: Match, typed: list[str], file: str | os.PathLike[str] | None) -> None:
    for place, move in given_moves(typed, file):
        try:
            match.play(move)
        except IllegalMove as error:
            raise IllegalMove(f"{place}: {error}") from None


def _row(match: Match, ply: int) -> dict[str, Any]:
    engine, rules = match._engine, match._rules
    before, after = match.positions[ply - 1 : ply + 1]
    side, had, kept, better = rules.sides.index(before.to_move), UNKNOWN, UNKNOWN, None
    try:
        if len(rules.sides) > 2:
            kept = int(backed_up(-engine.scores_for(side, [after.state]), True)[0])
        else:
            kept = int(backed_up(np.array([engine.solve(after.state).score]), engine.alternating)[0])
        match._run.begin()
        verdict = engine.advise(before.state)
        had, better = verdict.score, verdict.best
    except TimeUp:
        pass
    had, kept = under_rules(rules, side, had), under_rules(rules, side, kept)
    values = [value_of(had), value_of(kept)]
    if ply == len(match.moves) and match.is_over and not after.is_over:  # a rule on history has ended it
        values[1], kept = "draw" if match.winner is None else VALUES[2 * (match.winner == before.to_move)], 0
    is_mistake = None not in values and VALUES.index(str(values[1])) < VALUES.index(str(values[0]))
    name = rules.name_move(before.state, better) if is_mistake and better else None
    if name == match.moves[ply - 1]:
        earlier = Match(match.game, match.positions[0])
        earlier._engine, earlier._run = engine, match._run
        name = earlier.play(*match.moves[: ply - 1]).hint()
    remoteness = None if match._run.values_only else remoteness_of(kept)
    cells = (ply, before.to_move, match.moves[ply - 1], *values, remoteness, is_mistake, name, str(after))
    return dict(zip(COLUMNS, cells, strict=True))
