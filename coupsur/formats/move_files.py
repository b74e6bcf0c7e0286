"""Find the moves of a played game in a file, as people type and save them."""

import csv
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from coupsur.games.compiling.jit import is_ours
from coupsur.games.contract.errors import IllegalMove
from coupsur.games.contract.moves import implied_moves
from coupsur.games.contract.rules import Rules, State
from coupsur.games.contract.sides import side_called
from coupsur.games.equipment.cards import CARD
from coupsur.games.equipment.drawing import SHEET_ERROR
from coupsur.games.families.cards.notation import DRAW_WORDS, ONTO
from coupsur.games.families.hands.spelling import SEATS

_COLUMN_NAMES = ("move", "moves", "coup", "coups")
# As in `1.`, `1)`, `1:`, `1...` and `1. ...`. A colon may also be a capture, `9:18`, and `3.0` is a spreadsheet's 3.
_NUMBER = re.compile(
    r"""(?<![^\s,;|"'])[0-9]+(?!\.0(?![0-9]))(?:[.)…]+:?|:(?![0-9]+(?![-x×–*0-9])))(?:\s*(?:\.{2,}|…))?"""
)
NO_MOVE = re.compile(r"\d+|1-0|0-1|1/2-1/2|½-½|\*|\.+|…|sep=|```\w*")  # bare move numbers, results and fences
_JOINT = re.compile(
    r"(?<=\d)\s*([-x×–:])\s*(?=[a-zA-Z]\d)|(?<=\d) *([-x×–]) *(?=\d)|(?<=\b\d\d) (\*) (?=\d\d\b)"
)
_ANY_CARD = re.sub(r"\?P<\w+>", "?:", CARD.pattern)  # without names, so that a pattern may have it twice
_CARD_AND_JOINT = re.compile(
    rf"(?<!\w)({CARD.pattern})(?: +(?:{ONTO}) +| +-+>?|(?:-+>?|[–→]) +)(?=\w)", CARD.flags
)
_CARD_MOVE = re.compile(rf"(?:{CARD.pattern})(?:$|[-–—−>→])", CARD.flags)
_CAPTURE = re.compile(
    rf"(?<!\w)(?:{_ANY_CARD})(?:[ \xa0]*[x×+][ \xa0]*(?:{_ANY_CARD}))+(?!\w)|(?<!\w)\w\w?[ \xa0][♠-♧]",
    CARD.flags,
)
_SEAT_AND_COLON = re.compile(r"(?<!\w)([^\W\d_]+)[ \xa0]*:[ \xa0]*(?=\w)")
_LABEL = re.compile(r"""^[\s"',;]*(?:moves|coups)\s*:""", re.IGNORECASE)
_HEADER_LINES = 20


def unnumbered(text: str) -> str:
    """The text without its move numbers, and without the `Moves:` label that `play` prints."""
    return _NUMBER.sub(" ", _LABEL.sub("", text))


def opens_moves(line: str) -> bool:
    """Whether a line starts with a `Moves:` label or a move number."""
    return bool(_LABEL.match(line) or _NUMBER.match(line.lstrip(" \t\"'")))


def typed_moves(rules: Rules, now: Callable[[], State], text: str) -> Iterator[str]:
    """Yield the moves that a text stands for. Text that starts with a move number may hold several, or none.

    `now` returns the current position, which the caller updates as it plays each move.
    """
    for word in typed_words(_joined(unnumbered(text))) if is_numbered(rules, now(), text) else [text]:
        yield from implied_moves(rules, now(), word)


def typed_words(text: str) -> list[str]:
    """Split a line of moves, as `--play` takes it, into words. Move numbers are left for `typed_moves`."""
    return (
        re.sub(r"(?<=[0-9][.)])\s+(?=\.\.|…)", "", cards_joined(text))
        .replace(",", " ")
        .replace(";", " ")
        .split()
    )


def is_numbered(rules: Rules, state: State, text: str) -> bool:
    """Whether a text starts with a move number, and is not a move of that name in a user's game."""
    if not _NUMBER.match(text.lstrip()):
        return False
    if not is_ours(type(rules)):
        with suppress(IllegalMove):
            rules.read_move(state, text)
            return False
    return True


def split_moves(text: str) -> list[str]:
    """Split moves at spaces, commas or semicolons. Move numbers and marks such as `!?` are skipped."""
    words = (word.strip("\"'").rstrip("!?") for word in re.split(r"[\s,;|]+", _joined(unnumbered(text))))
    return [word for word in words if word and not NO_MOVE.fullmatch(word.removesuffix(".0"))]


def split_numeric_moves(text: str) -> list[str]:
    """Split moves in a game where a bare number is a move. A move number must then end in `.`, `:` or `)`."""
    words = (
        word.strip("\"'").removesuffix(".0") for word in re.split(r"[\s,;|]+", cards_joined(unnumbered(text)))
    )
    return [word for word in words if word and word != "sep="]


def _joined(text: str) -> str:
    """Remove the spaces inside moves such as `b2 - b3` or `32 x 23`."""
    return _JOINT.sub(r"\1\2\3", cards_joined(text))


def cards_joined(text: str) -> str:
    """Remove the spaces inside card moves: `7H -> c2`, `7H on 8S`, `7 ♥`, `7H x 3S + 4D` and `second: 7H`."""
    text = _CAPTURE.sub(lambda move: "".join(move[0].split()), text)
    text = _SEAT_AND_COLON.sub(
        lambda found: found[0] if side_called(SEATS, found[1]) is None else f"{found[1]}:", text
    )
    return _CARD_AND_JOINT.sub(r"\1-", text)


def read_moves(
    text: str,
    split: Callable[[str], list[str]] = split_moves,
    words: Collection[str] = (),
    is_title: Callable[[str, list[str]], bool] = lambda line, words: _is_title(words),
) -> Iterator[tuple[int, str]]:
    """Each move with its line: from the `move` column of a table, or else from every line below a title.

    `words` are moves that look like the start of a title. `is_title` is given a line and its words.
    """
    lines = text.split("\n")
    if table := move_column(text):
        header, delimiter, column = table
        for number, row in enumerate(lines[header + 1 :], start=header + 2):
            if row.lstrip().startswith("#") and delimiter not in row:
                continue
            cells = next(csv.reader([row[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            yield from ((number, move) for cell in cells[column:][:1] for move in split(cell))
        return
    has_begun = False
    for number, line in enumerate(lines, start=1):
        moves = split(line if SHEET_ERROR.search(line) else re.sub(r"#.*|//.*", "", line))
        if has_begun or not is_title(line, moves) or moves[0].lower() in words:
            has_begun |= bool(moves)
            yield from ((number, move) for move in moves)


def move_column(text: str) -> tuple[int, str, int] | None:
    """If the text is a table of moves, return its header's line index, its delimiter and its move column."""
    for header, line in enumerate(text.split("\n", _HEADER_LINES)[:_HEADER_LINES]):
        delimiter = max(",;\t|", key=line.count)
        names = [name.strip(' "').lower() for name in line.split(delimiter)]
        if len(names) > 1 and (columns := [n for n, name in enumerate(names) if name in _COLUMN_NAMES]):
            return header, delimiter, columns[0]
    return None


def _is_title(words: list[str]) -> bool:
    """Whether these words are a title.

    A title starts with a word; no move does but a pass, a draw or a card.
    """
    are_cards = [word.lower() in DRAW_WORDS or bool(_CARD_MOVE.match(word)) for word in words]
    if 2 * sum(are_cards) > len(words) or any(_CARD_MOVE.match(word) and "-" in word for word in words):
        return False
    return (
        bool(words)
        and words[0].lower() != "pass"
        and re.match(r"[^\W\d_]{3}|[^\W\d_]+$|\W", words[0]) is not None
    )
