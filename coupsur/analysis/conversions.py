"""Turn a position or a game from one notation into another. Nothing is solved."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from coupsur.games.contract.errors import InputError
from coupsur.games.contract.skill import require_moves
from coupsur.games.contract.traits import traits_of
from coupsur.model.annotating import Verdicts
from coupsur.model.game import Game, Position
from coupsur.model.limits import start_run
from coupsur.model.loading import GameLike, game, root_of
from coupsur.model.record import Record
from coupsur.model.transcribing import OWN, notation_named, transcribe
from coupsur.model.transcripts import Transcript, read_transcript, read_transcripts
from coupsur.solvers.registry import load
from coupsur.solvers.selection import admit_tree, family_function

if TYPE_CHECKING:
    import pandas as pd

EFG = "efg"


def convert(
    subject: "GameLike | Position | Record | pd.DataFrame",
    to: str,
    moves: str | Iterable[str] = (),
    *,
    file: str | os.PathLike[str] | None = None,
    number: int | Literal["all"] | None = None,
    ply: int | None = None,
) -> str:
    """Write a position, a `Match`, a review, or the game of `moves` or `file`, in the notation that `to`
    names.

    Draughts has `fen` and `pdn`, and Bagh-Chal `fen`, `pgn` and `obx`. Every game has our own `position` and
    `moves`. `efg` is Gambit's format for the whole tree that follows the position, in a two-sided game with
    traits. `number` chooses among a file's games, from 1, or is `all`. `ply` keeps only that many moves.
    """
    texts = []
    for text in converted(subject, to, moves, file, number, ply):
        if isinstance(text, InputError):
            raise text
        texts.append(text)
    return joined(texts, to)


def converted(
    subject: "GameLike | Position | Record | pd.DataFrame",
    to: str,
    moves: str | Iterable[str],
    file: str | os.PathLike[str] | None,
    number: int | Literal["all"] | None,
    ply: int | None,
) -> Iterator[str | InputError]:
    """Yield each game's text. With `number="all"`, a bad game yields its error and the others continue."""
    verdicts: Verdicts = ()
    games: Iterable[Transcript | InputError]
    if isinstance(subject, Record) or hasattr(subject, "attrs"):
        if moves or file is not None or number is not None:
            raise InputError("a match or a review has its own moves: give no others")
        own, verdicts = (Transcript(subject), ()) if isinstance(subject, Record) else _reviewed(subject)
        notation, games = _notation(own.record.game, to), [own]
    else:
        root = root_of(subject, None)
        require_moves(root.game.definition)
        notation, games = _notation(root.game, to), read_transcripts(root, moves, file)
        if number != "all":
            games = [read_transcript(root, moves, file, number)]
    if notation == EFG and number == "all":
        raise InputError("an .efg file holds one tree, so choose one of the games")
    played = None
    for played in games:
        try:
            if isinstance(played, InputError):
                raise played
            kept = _cut(_holding_something(played), ply)
            yield _tree(kept.record.position) if notation == EFG else transcribe(kept, notation, verdicts)
        except InputError as error:
            if number != "all":
                raise
            yield error
    if played is None:
        raise InputError(f"{file or 'the text'} holds no game")


def _notation(chosen: Game, name: str) -> str:
    return EFG if str(name).strip().lower() == EFG else notation_named(chosen, name)


def _tree(root: Position) -> str:
    """The game tree from `root`, in Gambit's format.

    A family may substitute other rules for the export, such as rules in which chance deals whole hands.
    """
    rules, state, repeats_draw, run = root.game.definition, root.state, False, start_run({})
    if tree_game := family_function(rules, "tree_game"):
        rules, state, repeats_draw = tree_game(rules, state)
    elif len(rules.sides) != 2 or rules.moves is None or not traits_of(rules).reads_turn:
        raise InputError(
            f"{rules.name} cannot be written as .efg, which is for two sides that list their moves, "
            "with points, extra turns, chance or hidden information"
        )
    else:
        admit_tree(rules, run)
    return str(load("general.equilibria.efg").efg_text(rules, state, run, repeats_draw))


def joined(texts: Iterable[str], notation: str) -> str:
    return ("\n" if notation.strip().lower() in ("fen", *OWN) else "\n\n").join(texts)


def _holding_something(played: Transcript) -> Transcript:
    """Refuse a file in which no game was found, which would otherwise be read as the start position."""
    record = played.record
    if played.source and not (record.moves or played.tags or record.position != record.game.start):
        raise InputError(f"{played.source} holds no move. A file of one position is given without --file")
    return played


def _reviewed(frame: "pd.DataFrame") -> tuple[Transcript, Verdicts]:
    if not {"game", "rules", "position"} <= frame.attrs.keys() or not {"ply", "move"} <= set(frame.columns):
        raise InputError("this table is not one that `coupsur.review` gives")
    if list(frame["ply"]) != list(range(1, len(frame) + 1)):
        raise InputError("this review has lost some of its moves, or their order")
    start = game(frame.attrs["game"], **frame.attrs["rules"]).position(frame.attrs["position"])
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return Transcript(Record(start).play(*frame["move"]), frame.attrs.get("tags", {})), rows


def _cut(played: Transcript, ply: int | None) -> Transcript:
    record = played.record
    if ply is None or ply == len(record.moves):
        return played
    if not isinstance(ply, int) or not 0 <= ply < len(record.moves):
        raise InputError(
            f"there is no ply {ply!r}: {played.source or 'the game'} has {len(record.moves)} moves"
        )
    tags = {name: value for name, value in played.tags.items() if name.lower() != "result"}
    return Transcript(
        Record(record.positions[0]).play(*record.moves[:ply]), tags, played.source, played.notes
    )
