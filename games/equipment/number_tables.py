"""Read named columns of numbers from a table, as people type it or a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.equipment.letters import plain

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4}
DEGREES = {"degrees": 1.0, "deg": 1.0, "degres": 1.0, "°": 1.0}

_HEADER_LINES = 30
_NEAR_MISS = 0.85  # an unknown heading this similar to a known one is taken for a misspelling
_DELIMITERS = "\t;,| "
_HEADING = re.compile(r"(.*?)(?:\s*[(\[]\s*(.*?)\s*[)\]])?")
_NUMBER = re.compile(r"([+-]?(?:[0-9]+(?:[.,][0-9]+)*[.,]?|[.,][0-9]+)(?:e[+-]?[0-9]{1,2})?)\s*([^0-9]*)")
_CELL = r'(?<![^\n\t;,|])"(?:[^"]|"")*+"'
_QUOTED_LINES = re.compile(rf"{_CELL}(?:{_CELL}|[^\n])*+")  # a quoted cell, and the rest of its row
_TWO_MARKS = re.compile(r"[+-]?[0-9]{1,3}([.,])[0-9]{3}(?:\1[0-9]{3})*(?!\1)[.,][0-9]+")
_SPACING = re.compile(
    r"(?<=[0-9])[\s'](?=[0-9]{3}(?![0-9]))|(?<=[+-])\s"
)  # between thousands, or after a sign
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_SUMMARIES = {"total", "totals", "sum", "mean", "average", "median", "somme", "moyenne", "mediane"}
YES_OR_NO = dict.fromkeys(("yes", "y", "true", "oui", "vrai"), 1.0) | dict.fromkeys(
    ("no", "n", "false", "non", "faux"), 0.0
)


class Column(NamedTuple):
    spellings: str  # its accepted headings, in lower case without accents; the first is its name
    units: Mapping[str, float] = {}  # the size of each unit, measured in the first, which is the default
    words: Mapping[str, float] = {}  # words that stand for numbers, such as yes and no

    @property
    def name(self) -> str:
        return self.spellings.split()[0]


class NumberTable:
    """A table read from text. `unread` lists the headings that match none of the given columns."""

    def __init__(self, text: str, columns: Sequence[Column], example: str) -> None:
        self._columns = {column.name: column for column in columns}
        joined = _QUOTED_LINES.sub(_on_one_line, text).split("\n")
        lines = [(n, line) for n, line in enumerate(joined, 1) if line.strip(' \t\r;,|"')]
        tried = [
            (self._headings(_cells(line, delimiter)), at, delimiter)
            for at, (_, line) in enumerate(lines[:_HEADER_LINES])
            for delimiter in sorted(_DELIMITERS, key=lambda mark: mark not in line)
            if delimiter != " " or not (line.lstrip().startswith("#") or re.search("[\t;,|]", line))
        ]
        headings, at, self._delimiter = max(tried, key=lambda its: len(its[0]), default=([], 0, ""))
        if not headings:
            raise InputError(
                f"no line names the columns. The first row should be a header, such as `{example}`"
            )
        number, header = lines[at]
        self._places = {name: (place, unit) for name, place, unit in headings}
        if len(self._places) < len(headings):
            names = [name for name, *_ in headings]
            raise InputError(f"line {number} has two columns for `{max(names, key=names.count)}`: remove one")
        self._rows = list(self._rows_of(lines[at + 1 :], _cells(header, self._delimiter)))
        if not self._rows:
            raise InputError(f"there is no row under the header on line {number}")
        read = {place for place, _ in self._places.values()}
        self.unread = [
            cell for place, cell in enumerate(_cells(header, self._delimiter)) if cell and place not in read
        ]
        self._refuse_misspellings()
        self._refuse_mixed_units()

    def _refuse_misspellings(self) -> None:
        absent = [name for name in self._columns if name not in self]
        for heading in self.unread:
            if near := get_close_matches(_plain(heading), absent, 1, _NEAR_MISS):
                raise InputError(
                    f"the column {excerpt(heading)} is not known. If it is `{near[0]}`, call it so"
                )

    def _refuse_mixed_units(self) -> None:
        """Refuse a column of lengths with no unit beside one in, say, cm: it could be in cm or in mm."""
        lengths = [name for name in self._places if self._columns[name].units is MILLIMETRES]
        bare = [name for name in lengths if not self.has_unit(name)]
        for name in lengths if bare else ():
            if name not in bare and not (self._places[name][1] or self.texts(name)[0] or "mm").endswith("mm"):
                raise InputError(
                    f"the column `{name}` names its unit, and `{bare[0]}` does not. Name both, as in `{bare[0]} (cm)`"
                )

    def _headings(self, cells: Sequence[str]) -> list[tuple[str, int, str]]:
        """The name, the place and the unit of each column that is known."""
        found = []
        for place, cell in enumerate(cells):
            parts = _HEADING.fullmatch(_plain(cell).lstrip("# "))
            heading, unit = (re.sub(r"[\s_-]+", "_", parts[1]), parts[2] or "") if parts else ("", "")
            stem, _, ending = heading.rpartition("_")
            for column in self._columns.values():
                spellings = column.spellings.split()
                if heading in spellings:
                    found.append((column.name, place, unit))
                elif ending in column.units and re.sub("_(in|en)$", "", stem) in spellings:
                    found.append((column.name, place, ending))
        return found

    def _rows_of(
        self, lines: Sequence[tuple[int, str]], header: list[str]
    ) -> Iterator[tuple[int, list[str]]]:
        for number, line in lines:
            cells = _cells(line, self._delimiter)
            if cells == header or re.match(r"\s*(#(\s|$)|//|```|[-+|:\s]{3,}$)", line):
                continue
            if len(header) == 1 and re.fullmatch(r"[0-9]+,[0-9]+\D*", line.strip()):
                cells = [line.strip()]  # with one column, a comma is not a delimiter
            if any(cells[len(header) :]):
                raise InputError(
                    f"line {number} has more cells than the header. If it has decimal commas, write them as dots"
                )
            if _plain(next(filter(None, cells), "")).rstrip(": ") in _SUMMARIES:
                raise InputError(f"line {number} sums the others up, and is no record of its own: remove it")
            yield number, cells + [""] * len(header)

    def __contains__(self, name: str) -> bool:
        return name in self._places

    @property
    def lines(self) -> list[int]:
        return [number for number, _ in self._rows]

    def texts(self, name: str) -> list[str]:
        return [cells[self._places[name][0]] for _, cells in self._rows]

    def has_unit(self, name: str) -> bool:
        """Whether the heading, or every cell, says what the column is measured in."""
        place, unit = self._places[name]
        return bool(unit) or not any(cells[place][-1:].isdigit() for _, cells in self._rows)

    def numbers(self, name: str, usual: float | None = None) -> list[float]:
        """The column's numbers, in its default unit. `usual` replaces empty cells, or a missing column."""
        if name not in self:
            if usual is None:
                raise InputError(f"the header has no column `{name}`")
            return [usual] * len(self._rows)
        column, texts = self._columns[name], [_SPACING.sub("", _plain(text)) for text in self.texts(name)]
        figures = [found[1] for text in texts if (found := _NUMBER.fullmatch(text))]
        # A dot or comma is known to be the decimal mark if, in some number, it cannot separate thousands.
        marks = {
            mark for figure in figures if not _GROUPED.fullmatch(figure) for mark in ".," if mark in figure
        }
        if not marks and not any("," in figure for figure in figures) and self._delimiter != ";":
            marks = {"."}
        numbers = []
        for line, typed, text in zip(self.lines, self.texts(name), texts, strict=True):
            try:
                is_usual = not text and usual is not None
                numbers.append(
                    usual or 0.0 if is_usual else _number(text, column, self._places[name][1], marks)
                )
            except InputError as error:
                raise InputError(f"line {line}, column `{name}`: {excerpt(typed, 30)} {error}") from None
        return numbers


def _number(text: str, column: Column, heading_unit: str, marks: set[str]) -> float:
    if text in column.words:
        return column.words[text]
    if thousands := _TWO_MARKS.match(text):
        text = text.replace(thousands[1], "")
    if not (found := _NUMBER.fullmatch(text)) or len(re.findall("[.,]", found[1])) > 1:
        raise InputError("is not a number" if text else "is empty: fill it in, or remove the row")
    figure, unit = found[1], found[2] or heading_unit * bool(column.units)
    if unit and unit not in column.units:
        known = f"one of {', '.join(column.units)}" if column.units else "none"
        raise InputError(f"has the unit {excerpt(unit, 20)}, where the column takes {known}")
    if _GROUPED.fullmatch(figure) and marks != {figure[-4]}:
        whole = figure[:-4] + figure[-3:]
        raise InputError(f"could have a decimal mark or be in thousands: write {figure}0 or {whole}")
    return float(figure.replace(",", ".")) * column.units.get(unit, 1.0)


def _on_one_line(row: re.Match[str]) -> str:
    """Move line breaks in quoted cells to the end of the row, so that later lines keep their numbers."""
    return row[0].replace("\n", " ") + "\n" * row[0].count("\n")


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return re.split(r"\s+(?![\s(\[])", line.strip())
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def _plain(text: str) -> str:
    return plain(text.strip().replace("\N{MINUS SIGN}", "-"))
