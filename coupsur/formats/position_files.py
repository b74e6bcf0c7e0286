"""Find the positions in a file, as people type and save them. Few lines are held at a time."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from coupsur.formats.card_files import from_card_lines
from coupsur.formats.position_lines import FENCE, PADDING, NumberedLine, Reading, from_lines, read_line
from coupsur.formats.text import is_file, read_text
from coupsur.games.contract.errors import InputError, UnreadablePosition, excerpt
from coupsur.games.contract.rules import Rules, State
from coupsur.games.contract.skill import SkillRules
from coupsur.games.equipment.drawing import SHEET_ERROR
from coupsur.games.families.cards.notation import count_cards
from coupsur.games.families.cards.rules import WrittenCards

HEADER_LINES = 20
_MOST_LINES_A_ROW = 30  # the most lines in a table's row, since quoted cells may hold line breaks
_FILE_NAME = re.compile(r"\S+\.(?:txt|json|csv|tsv|xlsx|board)")
_NUMBERED_NAME = re.compile(r"(?:cards?|cartes?|c)?[ _]?[0-9]+")


class Header(NamedTuple):
    number: int  # of its line
    delimiter: str
    names: list[str]


def one_position(rules: Rules, text: str) -> State:
    """A position as typed, or else the one in the file of that name."""
    found = read_line(rules, text)
    if isinstance(found, UnreadablePosition) and is_file(text):
        content = read_text(text)
        if not content.strip():
            raise UnreadablePosition(f"{text} holds no position")
        if isinstance(rules, SkillRules):  # its parts may be on separate lines, each of which parses alone
            return rules.read(content)
        positions = [position for _, position in islice(read_positions(rules, content.split("\n")), 2)]
        if len(positions) == 2 and _are_several(rules, positions, content):
            raise InputError(f"{text} holds several positions: use `coupsur analyse --file`")
        found = positions[0] if len(positions) == 1 else read_line(rules, content)
        if isinstance(found, UnreadablePosition) and not isinstance(
            whole := read_line(rules, content), UnreadablePosition
        ):
            found = whole
    elif (
        isinstance(found, UnreadablePosition)
        and isinstance(rules, WrittenCards)
        and _FILE_NAME.fullmatch(text)
    ):
        raise UnreadablePosition(f"there is no file {excerpt(text)}")
    if isinstance(found, InputError):
        raise found
    return found


def _are_several(rules: Rules, positions: list[State | InputError], content: str) -> bool:
    """Whether a file really holds several positions, and not the fragments of one faulty position."""
    if isinstance(rules, WrittenCards) and 2 * count_cards(content) > 3 * len(rules.pack):
        return True
    return not any(isinstance(position, InputError) for position in positions)


def read_positions(rules: Rules, text: Iterable[str]) -> Iterator[Reading]:
    """Read positions written one per line, in a table's `position` column, or drawn over several lines."""
    lines = enumerate(text, start=1)
    head = list(islice(lines, HEADER_LINES))
    start = 0
    for number, delimiter, names in headers(head):
        if columns := [n for n, name in enumerate(names) if name in ("position", "positions")]:
            if sum(map(bool, names)) > 1:
                return _from_column(rules, chain(head[number:], lines), delimiter, columns[0], len(names))
            # This is a title or the only column, so a comma below it belongs to a position.
            start = start or number
    if isinstance(rules, WrittenCards):
        return _from_cards(rules, head[start:], lines)
    return from_lines(rules, chain(head[start:], lines))


def _from_cards(
    rules: WrittenCards, head: list[NumberedLine], lines: Iterator[NumberedLine]
) -> Iterator[Reading]:
    """Read a card game's positions.

    A table may have a numbered column per card, or a column called `deal`.
    """
    for number, delimiter, names in headers(head):
        below = chain((line for line in head if line[0] > number), lines)
        columns = [n for n, name in enumerate(names) if _NUMBERED_NAME.fullmatch(name)]
        if len(columns) == len(rules.pack):
            rows = table_rows(below, delimiter, len(names))
            return ((n, read_line(rules, " ".join(cells[at] for at in columns))) for n, cells in rows)
        named = [names.index(name) for name in ("cards", "cartes", "deal", "donne") if name in names]
        if named and sum(map(bool, names)) > 1 and not count_cards(" ".join(names)):
            return _from_column(rules, below, delimiter, named[0], len(names))
    return from_card_lines(rules, chain(head, lines))


def headers(head: list[NumberedLine]) -> Iterator[Header]:
    """Every way to read one of a file's first lines as the header of a table."""
    for number, line in head:
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            yield Header(number, delimiter, [name.strip(PADDING).lower() for name in line.split(delimiter)])


def _from_column(
    rules: Rules, lines: Iterator[NumberedLine], delimiter: str, column: int, width: int
) -> Iterator[Reading]:
    for number, cells in table_rows(lines, delimiter, width):
        if any(cells[width:]):
            yield number, InputError("it has more cells than the header: put the position in quotes")
        elif not cells[column]:
            yield number, InputError("its position is empty")
        else:
            yield number, read_line(rules, cells[column])


def table_rows(lines: Iterator[NumberedLine], delimiter: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """The line and the cells of each row that is not blank or a comment. It has at least `width` cells."""
    ahead: list[NumberedLine] = []
    while ahead := ahead + list(islice(lines, _MOST_LINES_A_ROW - len(ahead))):
        (number, line), (row, used) = ahead[0], _row(ahead, delimiter)
        del ahead[:used]
        cells = [cell.strip() for cell in row] + [""] * width
        is_comment = line.lstrip().startswith("#") and not any(cells[1:]) and not SHEET_ERROR.search(line)
        if any(cells) and not is_comment and not FENCE.match(line):
            yield number, cells


def _row(lines: list[NumberedLine], delimiter: str) -> tuple[list[str], int]:
    """The cells of the first row, and how many lines it takes.

    An unclosed quote affects only its own line.
    """
    reader = csv.reader(
        (line + "\n" for _, line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    with suppress(csv.Error):
        return next(reader), reader.line_num
    return next(csv.reader([lines[0][1]], delimiter=delimiter, skipinitialspace=True), []), 1
