"""Find the positions in a file, as people type and save them. Only a few lines are held at a time."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from coupsur.formats.text import is_file, read_text
from coupsur.games.contract.errors import InputError, UnreadablePosition
from coupsur.games.contract.rules import Rules, State
from coupsur.games.equipment.drawing import SHEET_ERROR

HEADER_LINES = 20
_MOST_LINES_A_ROW = 30  # of a table, whose quoted cells may hold line breaks
_PADDING = ' \t,;"\xa0'
_FENCE = re.compile(r"\s*```")

NumberedLine = tuple[int, str]
Reading = tuple[int, State | InputError]


class Header(NamedTuple):
    number: int  # of its line
    delimiter: str
    names: list[str]


def one_position(rules: Rules, text: str) -> State:
    """A position as typed, or else the one in the file of that name."""
    found = _read(rules, text)
    if isinstance(found, UnreadablePosition) and is_file(text):
        content = read_text(text)
        positions = [position for _, position in islice(read_positions(rules, content.split("\n")), 2)]
        if [not isinstance(position, InputError) for position in positions] == [True, True]:
            raise InputError(f"{text} holds several positions: use `coupsur analyse --file`")
        found = positions[0] if len(positions) == 1 else _read(rules, content)
    if isinstance(found, InputError):
        raise found
    return found


def read_positions(rules: Rules, text: Iterable[str]) -> Iterator[Reading]:
    """Positions stand one a line, in the `position` column of a table, or drawn over several lines."""
    lines = enumerate(text, start=1)
    head = list(islice(lines, HEADER_LINES))
    start = 0
    for number, delimiter, names in headers(head):
        if columns := [n for n, name in enumerate(names) if name in ("position", "positions")]:
            if sum(map(bool, names)) > 1:
                return _from_column(rules, chain(head[number:], lines), delimiter, columns[0], len(names))
            # This is a title or the only column, so a comma below it belongs to a position.
            start = start or number
    return _from_lines(rules, chain(head[start:], lines))


def headers(head: list[NumberedLine]) -> Iterator[Header]:
    """Each way to take one of a file's first lines for the header of a table."""
    for number, line in head:
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            yield Header(number, delimiter, [name.strip(_PADDING).lower() for name in line.split(delimiter)])


def _from_lines(rules: Rules, lines: Iterator[NumberedLine]) -> Iterator[Reading]:
    ranks, is_first = rules.write(rules.start).count("/") + 1, True
    comment = re.compile(r"[\s\"]*#" + (r"\s+\w\w" if "#" in getattr(rules, "pieces", "") else ""))
    lines = (
        (number, line)
        for number, line in lines
        if line.strip(_PADDING)
        and (not comment.match(line) or SHEET_ERROR.search(line))
        and not _FENCE.match(line)
    )
    ahead: list[NumberedLine] = []
    while ahead := ahead + list(islice(lines, ranks + 3 - len(ahead))):
        number, line = ahead[0]
        found, used = _read(rules, line.strip(_PADDING)), 1
        if isinstance(found, UnreadablePosition) and "/" not in line and ranks > 1:
            found, used = _read_drawn(rules, [line for _, line in ahead], ranks) or (found, 1)
        if not (is_first and isinstance(found, UnreadablePosition) and _is_title(line)):
            is_first = False
            yield number, found
        del ahead[:used]


def _is_title(line: str) -> bool:
    has_word = any(len(set(word)) > 3 for word in re.findall(r"[^\W\d_]+", SHEET_ERROR.sub("", line)))
    return (has_word and line.count("/") < 3) or line.strip(_PADDING).lower() == "sep="


def _read(rules: Rules, text: str) -> State | InputError:
    try:
        return rules.read(text.removeprefix("'"))  # which keeps a spreadsheet from converting it
    except InputError as error:
        return error.with_traceback(None)


def _read_drawn(rules: Rules, lines: list[str], ranks: int) -> tuple[State | InputError, int] | None:
    """The drawing that these lines open with, and its length: a ruler or the side to move may add lines."""
    for used in range(len(lines), ranks - 1, -1):
        found = _read(rules, "\n".join(lines[:used]))
        if not isinstance(found, UnreadablePosition):
            return found, used
    return None


def _from_column(
    rules: Rules, lines: Iterator[NumberedLine], delimiter: str, column: int, width: int
) -> Iterator[Reading]:
    for number, cells in table_rows(lines, delimiter, width):
        if any(cells[width:]):
            yield number, InputError("it has more cells than the header: put the position in quotes")
        elif not cells[column]:
            yield number, InputError("its position is empty")
        else:
            yield number, _read(rules, cells[column])


def table_rows(lines: Iterator[NumberedLine], delimiter: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """The line and the cells of each row that is not blank or a comment. It has at least `width` cells."""
    ahead: list[NumberedLine] = []
    while ahead := ahead + list(islice(lines, _MOST_LINES_A_ROW - len(ahead))):
        (number, line), (row, used) = ahead[0], _row(ahead, delimiter)
        del ahead[:used]
        cells = [cell.strip() for cell in row] + [""] * width
        is_comment = line.lstrip().startswith("#") and not any(cells[1:]) and not SHEET_ERROR.search(line)
        if any(cells) and not is_comment and not _FENCE.match(line):
            yield number, cells


def _row(lines: list[NumberedLine], delimiter: str) -> tuple[list[str], int]:
    """The cells of the first row, and its number of lines. A quote that is never closed spoils only its own."""
    reader = csv.reader(
        (line + "\n" for _, line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    with suppress(csv.Error):
        return next(reader), reader.line_num
    return next(csv.reader([lines[0][1]], delimiter=delimiter, skipinitialspace=True), []), 1
