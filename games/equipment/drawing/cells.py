"""Split the rows of a drawing into cells, deciding which spaces are only layout and which are gaps."""

import re
import textwrap
from enum import Enum, auto
from itertools import pairwise
from math import gcd

from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.equipment.drawing.marks import (
    BLANK,
    NO_CELL,
    SEPARATOR,
    UNFILLED,
    Line,
    is_spaced,
    marks_of,
    row_or_remark,
    two_readings,
)

_NUMBER = re.compile(r"(-1|[0-9])(?:\.0*)?")
_GAP_FIX = "Draw each gap as _, and space all the rows alike"


class Spaces(Enum):
    """What the spaces of a drawing can mean to its reader."""

    LAYOUT = auto()  # nothing, since the board is known
    RAGGED = auto()  # gaps, but only if the rows have different numbers of marks
    GAPS = auto()
    HALVES = auto()  # gaps, or half a cell each where the rows are staggered, as on a triangular lattice


def cell_rows(lines: list[Line], spaces: Spaces, filled: str) -> list[str]:
    """Each line as a row of one character per cell.

    If the drawing uses a mark of `filled`, the marks of UNFILLED stand for no cell.
    """
    if spaces in (Spaces.GAPS, Spaces.HALVES):
        _refuse_two_blocks(lines)
    cells = [SEPARATOR.split(line.text) for line in lines]
    if not any(SEPARATOR.search(line.text.strip()) for line in lines):
        return _numbers(lines) or _typed_rows(lines, spaces, filled)
    if not any(
        marks_of("".join(row[1:])) for row in cells
    ):  # a spreadsheet with a row in each cell of column A
        return _typed_rows(
            [line._replace(text=row[0]) for line, row in zip(lines, cells, strict=True)], spaces, filled
        )
    return [_spreadsheet_row(line, row) for line, row in zip(lines, cells, strict=True)]


def _refuse_two_blocks(lines: list[Line]) -> None:
    """Refuse two blocks of rows with a blank line between them, since they may be two drawings."""
    starts = [n for n, line in enumerate(lines) if line.is_apart or not n]
    blocks = [start for start, end in pairwise([*starts, len(lines)]) if end - start > 1]
    if len(blocks) > 1:
        fix = "Remove the blank line above it, or draw a gap as a row of _"
        raise two_readings(lines[blocks[1]], "go on with the rows above", "stand apart from them", fix)


def _mark(cell: str) -> str:
    number = _NUMBER.fullmatch(cell)
    return number[1].replace("-1", NO_CELL) if number else cell


def _spreadsheet_row(line: Line, row: list[str]) -> str:
    cells = [_mark(cell.strip()) or BLANK for cell in row]
    if not marks_of("".join(cells[1:])) and row[0] == marks_of(row[0]):
        return cells[0]
    if long := [cell for cell in cells if len(cell) > 1]:
        raise InputError(f"line {line.number} has {excerpt(long[0])} in one cell, where one mark is expected")
    return "".join(cells)


def _numbers(lines: list[Line]) -> list[str] | None:
    """The rows of a grid of numbers in which some, such as `-1` for no cell, are longer than a mark."""
    rows = [line.text.split() for line in lines]
    cells = [cell for row in rows for cell in row]
    if len(cells) > len(rows) and max(map(len, cells)) > 1 and all(map(_NUMBER.fullmatch, cells)):
        for line, row in zip(lines, rows, strict=True):
            if len(row) != len(rows[0]):
                raise InputError(
                    f"line {line.number} has {len(row)} numbers, and line {lines[0].number} has {len(rows[0])}"
                )
        return ["".join(map(_mark, row)) for row in rows]
    drawn = [marks_of(line.text) for line in lines]
    odd = next((line for line in lines if "-1" in line.text), None)
    if odd and len({len(row.replace("-1", "_")) for row in drawn}) == 1 < len(set(map(len, drawn))):
        raise two_readings(odd, "have -1 for no cell", "a gap and then a 1", _GAP_FIX)
    return None


def _typed_rows(lines: list[Line], spaces: Spaces, filled: str) -> list[str]:
    tight = [marks_of(line.text) for line in lines]
    used, is_even = set("".join(tight).lower()), len(set(map(len, tight))) == 1
    if spaces is Spaces.LAYOUT or (spaces is Spaces.RAGGED and is_even and len(used) > 1):
        return tight
    rows = textwrap.dedent("\n".join(line.text.expandtabs().rstrip() for line in lines)).split("\n")
    absent = used & set(UNFILLED if used & set(filled) else NO_CELL)
    is_plain = all(is_spaced(row) or BLANK not in row.strip() for row in rows)
    columns = [[c for c, mark in enumerate(row) if mark != BLANK] for row in rows]
    pitch = min((b - a for row in columns for a, b in pairwise(row)), default=1)
    unit = gcd(pitch, *(column for row in columns for column in row))
    if is_even and absent and is_plain and not (spaces is Spaces.HALVES and 2 * unit == pitch):
        return tight
    if unit < pitch and not (spaces is Spaces.HALVES and 2 * unit == pitch):
        odd = next(line for line, row in zip(lines, columns, strict=True) if any(c % pitch for c in row))
        raise two_readings(odd, "be shifted by part of a cell", "have a gap at each space", _GAP_FIX)
    rows = [row[::unit] for row in rows]
    if unit == pitch and spaces is not Spaces.RAGGED:
        _refuse_odd_tail(lines, rows, absent)
        _refuse_doubtful_gaps(lines, rows, absent, is_even, len(used) > 1)
    return rows


def _refuse_odd_tail(lines: list[Line], rows: list[str], absent: set[str]) -> None:
    """Refuse a row whose ending, such as `# . .`, may be a remark.

    Marks for no cell normally end a row only to pad it, so they are suspect in a row whose length is unique.
    """
    lengths = list(map(len, rows))
    for line, row in zip(lines, rows, strict=True):
        is_odd = len(rows) > 1 and lengths.count(len(row)) == 1
        if is_odd and row[-1:] in absent and re.search(r"(^|\s)# [^#]*$", line.text.rstrip()):
            raise row_or_remark(line)


def _refuse_doubtful_gaps(
    lines: list[Line], rows: list[str], absent: set[str], is_even: bool, has_pieces: bool
) -> None:
    """Refuse a drawing whose spaces could be either gaps or layout.

    They are in doubt if it also has another mark for gaps, or if it would be a rectangle without them.
    """
    indents = [len(row) - len(row.lstrip()) for row in rows]
    lost_first_indent = len(rows) > 2 and len(set(indents[1:])) == 1 and indents[1] >= len(rows[0])
    has_whole_row = any(BLANK not in row.strip() for row in rows)
    for line, row in zip(lines, rows, strict=True):
        has_inner = BLANK in row.strip()
        if (has_inner and absent & set(row)) or (
            is_even
            and BLANK in row
            and (has_pieces or lost_first_indent or (has_inner and has_whole_row and is_spaced(row)))
        ):
            raise two_readings(line, "have spaces that only lay it out", "that are gaps", _GAP_FIX)
