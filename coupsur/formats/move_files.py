"""Find the moves of a played game in a file, as people type and save them."""

import csv
import os
import re
from collections.abc import Callable, Collection, Iterator

from coupsur.formats.text import read_text
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.equipment.drawing import SHEET_ERROR

MOST_MOVES = 10_000
_COLUMN_NAMES = ("move", "moves", "coup", "coups")
_NO_MOVE = re.compile(r"\d+[.)]*|1-0|0-1|1/2-1/2|½-½|\*|\.+|…|sep=")  # move numbers and results
_HEADER_LINES = 20


def split_moves(text: str) -> list[str]:
    """Moves stand apart by spaces, commas or semicolons. Move numbers and marks such as `!?` are passed over."""
    words = re.split(r"[\s,;|]+", re.sub(r"(?<=\d)\s*([-x×–:])\s*(?=[a-zA-Z]\d)", r"\1", text))
    words = [re.sub(r"^\d+[.)]+", "", word.strip("\"'")).rstrip("!?") for word in words]
    return [word for word in words if word and not _NO_MOVE.fullmatch(word)]


def split_numeric_moves(text: str) -> list[str]:
    """For a game in which a bare number is a move. One with a full stop or a bracket numbers the moves."""
    words = (re.sub(r"^\d+[.)]+(?!0$)|\.0$", "", word.strip("\"'")) for word in re.split(r"[\s,;|]+", text))
    return [word for word in words if word and word != "sep="]


def given_moves(
    typed: list[str],
    file: str | os.PathLike[str] | None,
    split: Callable[[str], list[str]] = split_moves,
    words: Collection[str] = (),
) -> list[tuple[str, str]]:
    """The moves of a review, each with the words that place it in a message."""
    if typed and file is not None:
        raise InputError("give the moves or a file of them, not both")
    moves = [(0, move) for move in typed] if file is None else list(read_moves(read_text(file), split, words))
    if not moves:
        raise InputError("there is no move to review" if file is None else f"{file} holds no move")
    if len(moves) > MOST_MOVES:
        raise LimitError(f"a review takes at most {MOST_MOVES:,} moves, not {len(moves):,}")
    places = (f"{file}, line {line}, " if line else "" for line, _ in moves)
    return [(f"{place}move {n + 1}", moves[n][1]) for n, place in enumerate(places)]


def read_moves(
    text: str, split: Callable[[str], list[str]] = split_moves, words: Collection[str] = ()
) -> Iterator[tuple[int, str]]:
    """Each move with its line: from the `move` column of a table, or else from every line below a title.

    `words` are moves that look like the start of a title.
    """
    lines = text.split("\n")
    for header, line in enumerate(lines[:_HEADER_LINES]):
        delimiter = max(",;\t|", key=line.count)
        names = [name.strip(' "').lower() for name in line.split(delimiter)]
        if len(names) > 1 and (column := [n for n, name in enumerate(names) if name in _COLUMN_NAMES]):
            for number, row in enumerate(lines[header + 1 :], start=header + 2):
                if row.lstrip().startswith("#") and delimiter not in row:
                    continue
                cells = next(csv.reader([row[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
                yield from ((number, move) for cell in cells[column[0] :][:1] for move in split(cell))
            return
    has_begun = False
    for number, line in enumerate(lines, start=1):
        moves = split(line if SHEET_ERROR.search(line) else re.sub(r"#.*|//.*", "", line))
        if has_begun or not _is_title(moves) or moves[0].lower() in words:
            has_begun |= bool(moves)
            yield from ((number, move) for move in moves)


def _is_title(words: list[str]) -> bool:
    """It opens with a word, as no move does but a pass."""
    return (
        bool(words)
        and words[0].lower() != "pass"
        and re.match(r"[^\W\d_]{3}|[^\W\d_]+$|\W", words[0]) is not None
    )
