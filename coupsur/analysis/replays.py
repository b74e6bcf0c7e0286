"""Check the file that `coupsur.export_strategy` wrote, or one of the user's own."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any, Unpack

from coupsur.formats.strategy_files import Part, open_strategy
from coupsur.frames.claims import ClaimReader
from coupsur.frames.columns import about
from coupsur.frames.endless import under_rules
from coupsur.frames.value_strategies import history_note, walk_from
from coupsur.games.catalogue import find, implied_rules
from coupsur.games.contract.errors import BadProof, InputError, UnknownGame, excerpt
from coupsur.games.contract.rules import as_states
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Game, Position, side_named
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.admission import check_promises
from coupsur.solvers.registry import require_kind
from coupsur.solvers.runtime.clock import paused
from coupsur.solvers.scores import margin_of, remoteness_of, value_of
from coupsur.solvers.strategies.replay import NOTHING, Claims, Replay


def verify_strategy(
    path: str | os.PathLike[str],
    name: "GameLike | None" = None,
    side: str | None = None,
    position: str | Position | None = None,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Replay a strategy's file against every defence, by the rules alone. Return what it secures, or raise
    BadProof.

    A Parquet file names its own game, side and start. For other formats, pass the game, and `position` unless
    play begins at the usual start. `side` defaults to the side to move in the first row.
    """
    file = open_strategy(path, (run := start_run(limits)).check_time)
    facts, chosen = file.facts, _game_of(path, file.facts, name)
    root = chosen.position(position or (str(facts["from"]) if "from" in facts else None))
    with paused():
        check_promises(require_kind(chosen.definition, "value", root.state), needs_unmoves=lambda: False)
    if facts.get("depth") is not None:
        raise InputError(
            f"{path} is an opening book. It stops before the game does, so a replay proves nothing"
        )
    walk, side = walk_from(root, run, None, file.rows), side or facts.get("side")
    rules = walk.rules
    try:
        index = side_named(chosen, side) if side else _first_mover(root, file.parts, file.unit, walk.turn)
        drawn = NOTHING if under_rules(rules, index, 0) < 0 else under_rules(rules, index, 0)
        reader, replay = ClaimReader(rules, drawn, file.unit), Replay(walk, index, drawn, file.rows)
        score = replay.secured([partial(_claims, reader, part) for part in file.parts])
    except BadProof as error:
        raise BadProof(f"{path} does not hold as a strategy for {rules.sides[index]}: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return about(chosen, "proof") | {
        "side": rules.sides[index],
        "from": str(root),
        "value": value_of(score),
        "remoteness": remoteness_of(score) if score > 0 else None,
        **({"margin": margin_of(score)} if traits_of(rules).points else {}),
        "rows": file.rows,
        "searched": replay.searched,
        **history_note(rules),
        "seconds": round(run.elapsed(), 6),
    }


def _claims(reader: ClaimReader, part: Part, with_moves: bool) -> Claims:
    return reader.claims(part(with_moves), with_moves)


def _first_mover(root: Position, parts: Sequence[Part], unit: str, default: int) -> int:
    """The side to move in the first row, or `default` if the position does not record it."""
    rules = root.game.definition.fitted(root.state)
    for part in parts[:1]:
        for state in as_states(ClaimReader(rules, 0, unit).claims(part(False).iloc[:1], False).positions):
            return default if (side := rules.side_to_move(state)) is None else side
    return default


def _game_of(path: str | os.PathLike[str], facts: dict[str, Any], name: "GameLike | None") -> Game:
    """The game of a strategy file.

    Its name is looked up only in the catalogue, so the file cannot run code.
    """
    given, rules = None if name is None else game(name), facts.get("rules")
    if not isinstance(facts.get("game"), str) or not isinstance(rules, dict):
        if given is None:
            raise InputError(f"{path} does not name its game, so give the GAME too, with its rules")
        return given
    if given is not None and (given.name, given.rules) == (facts["game"], rules):
        return given
    if given is not None and (
        given.name != facts["game"] or given.definition.given or given.definition.source_digest
    ):
        named = " ".join([facts["game"], *(f"{key}={value}" for key, value in rules.items())])
        raise InputError(f"{path} is for another game or other rules: {excerpt(named, 200)}")
    try:
        definition = find(facts["game"]).load()
    except UnknownGame:
        raise InputError(
            f"{path} is for {excerpt(facts['game'])}, so give the file of that GAME too"
        ) from None
    return Game(
        definition(implied_rules(facts["game"]) | {str(key): str(value) for key, value in rules.items()})
    )
