"""Write a game, or its current position, in a standard notation such as PDN or in our own."""

import os
from pathlib import Path

from coupsur.formats.game_files import lay_out
from coupsur.formats.output import check_writable, replacing
from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.contract.exchange import Exchange, exchange_of
from coupsur.model.annotating import Verdicts, annotated
from coupsur.model.game import Game
from coupsur.model.record import history_of
from coupsur.model.transcripts import Transcript

OWN = ("position", "moves")  # our notations, which every game has
_SET_ANEW = ("gametype", "rules", "setup", "fen", "result", "plycount")


def notation_named(game: Game, name: str) -> str:
    known, word = [*_of_the_field(game), *OWN], str(name).strip().lower()
    if word not in known:
        raise InputError(
            f"{game.name} has no notation {excerpt(word)} under these rules: it has {', '.join(known)}"
        )
    return word


def notation_of_file(game: Game, path: str | os.PathLike[str]) -> str:
    """The notation that a file's extension implies. A `.txt` file holds the moves, as `review` reads them."""
    known = {f".{name}": name for name in _of_the_field(game)} | {".txt": "moves"}
    if (suffix := Path(path).suffix.lower()) not in known:
        raise InputError(f"cannot write {path}: a game of {game.name} is saved as {' or '.join(known)}")
    return known[suffix]


def _of_the_field(game: Game) -> list[str]:
    exchange = exchange_of(game.definition)
    return ["fen", exchange.record, *exchange.listings] if exchange else []


def check_saving(game: Game, path: str | os.PathLike[str]) -> None:
    """Raise now the error that `save` would raise later for this path."""
    notation_of_file(game, path)
    check_writable(path)


def save(played: Transcript, path: str | os.PathLike[str], verdicts: Verdicts = ()) -> None:
    save_text(transcribe(played, notation_of_file(played.record.game, path), verdicts), path)


def save_text(text: str, path: str | os.PathLike[str]) -> None:
    with replacing(path) as draft:
        draft.write_text(f"{text}\n", encoding="utf-8")


def transcribe(played: Transcript, notation: str, verdicts: Verdicts = ()) -> str:
    """The game as text in `notation`, which must be a name returned by `notation_named`."""
    record, exchange = played.record, exchange_of(played.record.game.definition)
    if notation in OWN or not exchange:
        return str(record.position) if notation == "position" else " ".join(record.moves)
    if notation == "fen":
        return exchange.fen(history_of(record))
    if notation in exchange.listings:
        return "\n".join(exchange.listing(history_of(record)))
    return _record(played, exchange, verdicts)


def _record(played: Transcript, exchange: Exchange, verdicts: Verdicts) -> str:
    record, rules, history = played.record, exchange.rules, history_of(played.record)
    endings = {exchange.result(winner) for winner in (0, 1, None)}
    result = next((its for name, its in played.tags.items() if name.lower() == "result"), "*")
    if record.is_over:
        result = exchange.result(None if record.winner is None else rules.sides.index(record.winner))
    notes, verdicts = (played.notes, verdicts) if exchange.is_annotated else ({}, ())
    words = annotated(exchange, history, notes, verdicts)
    ending = exchange.ending(result if result in endings else "*")
    words[-1:] = [*words[-1:], ending.strip()] if ending[:1] == " " else ["".join(words[-1:]) + ending]
    kept = {name: value for name, value in played.tags.items() if name.lower() not in _SET_ANEW}
    return lay_out(kept | exchange.heading(history[0], result or "*"), words)
