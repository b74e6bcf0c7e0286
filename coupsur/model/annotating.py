"""Write the moves of a record, with the notes that it came with and those of a review."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from coupsur.formats.game_files import Notes, split_games
from coupsur.formats.move_files import split_moves
from coupsur.games.contract.errors import IllegalMove
from coupsur.games.contract.exchange import Exchange
from coupsur.games.contract.rules import State

_MOST_NESTED = 30
_STRENGTH = re.compile(r"\(?[!?]+\)?")

Verdicts = Sequence[Mapping[str, Any]]  # the rows of a review


def annotated(exchange: Exchange, history: Sequence[State], notes: Notes, verdicts: Verdicts) -> list[str]:
    """The move text of a game, as a list of words to wrap. A move and its number form one word."""
    notes = {ply: list(its) for ply, its in notes.items()}
    for ply, verdict in enumerate(verdicts[: len(history) - 1], start=1):
        own = notes.setdefault(ply, [])
        if verdict.get("mistake") and not any(map(_STRENGTH.fullmatch, own)):
            own.insert(0, "?")
        if (value := verdict.get("value")) is not None:
            plies = verdict.get("remoteness")
            own.append(f"{{{value}}}" if plies is None else f"{{{value} in {plies}}}")
        if isinstance(better := verdict.get("better"), str):
            own.append(f"({better})")
    return _line(exchange, history, notes, exchange.rules.side_to_move(history[0]) or 0, 0)


def _line(exchange: Exchange, history: Sequence[State], notes: Notes, first: int, depth: int) -> list[str]:
    """The words of one line of play. `first` is the number of plies played before it."""
    words, is_broken = [word for note in notes.get(0, ()) for word in _comment(note)], True
    for ply, (state, child) in enumerate(pairwise(history), start=first):
        number = f"{ply // 2 + 1}{'...' if ply % 2 else '.'} " * (is_broken or ply % 2 == 0)
        own = notes.get(ply - first + 1, [])
        words.append(number + exchange.move(state, child) + "".join(filter(_STRENGTH.fullmatch, own)))
        remarks = (
            tuple(_variation(exchange, state, note, ply, depth) if note[0] == "(" else _comment(note))
            for note in own
            if not _STRENGTH.fullmatch(note)
        )
        # Duplicates are dropped, so that a second review does not repeat the notes of the first.
        written = [word for remark in dict.fromkeys(remarks) for word in remark]
        words += written
        is_broken = bool(written)
    return words


def _variation(exchange: Exchange, state: State, note: str, ply: int, depth: int) -> list[str]:
    """The words of a variation. One that cannot be played from this position is kept as a comment."""
    line, *rest = split_games(note[1:-1])
    history, moves = [state], split_moves(line.main_line)
    if moves and depth < _MOST_NESTED and not any(its.main_line.strip() or its.notes for its in rest):
        with suppress(IllegalMove):
            for move in moves:
                history.append(exchange.rules.read_move(history[-1], move))
            words = _line(exchange, history, line.notes_by_ply(len(moves)), ply, depth + 1)
            words[0] = f"({words[0]}"
            return [*words[:-1], f"{words[-1]})"]
    return _comment(note)


def _comment(note: str) -> list[str]:
    return [note] if note[0] == "$" else ("{" + re.sub("[{}]", "", note).strip() + "}").split()
