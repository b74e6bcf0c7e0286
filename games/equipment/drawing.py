"""Turn a drawing, as people type or save it, into rows of one character a cell."""

import re
import textwrap

from coupsur.games.contract.errors import InputError, excerpt

NO_CELL = "_"
BLANK = " "
MOST_CHARACTERS = 100_000

SHEET_ERROR = re.compile(
    r"#(n/a\b|div/0!|(ref|value|valeur|num|nombre|null?)!|(name|nom)\?)", re.I
)  # no comment

_FILLED = "#xo1*@■█●"
_UNFILLED = "._0-·□" + BLANK
_SEPARATOR = re.compile(r"[,;\t]")
_COMMENT = re.compile(r"\s*(#+\s*|//\s*)[^\W\d_xXoO]\w{2}")
_WORD = re.compile(r"[^\W\d_]{2}|\d\s*[x×]\s*\d|^sep=")
_RANK_LABEL = re.compile(r"^\s*\d+[\s,;]")


def grid(text: str, symbols: str) -> list[str]:
    """Return the rows, in lower case and equally long, with BLANK wherever nothing was drawn.

    Ranks are lines, or are joined by `/`. Cells may be spaced out, or separated as a spreadsheet saves
    them. Blank lines, indentation, comments, titles above the drawing and coordinates are passed over.
    """
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"a drawing holds at most {MOST_CHARACTERS:,} characters")
    allowed = set(symbols.lower() + NO_CELL + BLANK)
    lines = _without_coordinates(_drawn_lines(text, allowed))
    is_sheet = any(_SEPARATOR.search(line.strip()) for _, line in lines)
    lines = [(number, line) for number, line in lines if is_sheet or line.strip()]
    if not lines:
        raise InputError(f"nothing is drawn in {excerpt(text)}; a cell is one of {' '.join(symbols)}")
    if is_sheet:
        rows = [_spreadsheet_row(number, line) for number, line in lines]
    else:
        rows = _typed_rows([line for _, line in lines])
    for (number, _), row in zip(lines, rows, strict=True):
        if stray := [mark for mark in row if mark not in allowed]:
            raise InputError(f"line {number} has {stray[0]!r}, but a cell is one of {' '.join(symbols)}")
    width = max(map(len, rows))
    return [row.ljust(width) for row in rows]


def shape(text: str) -> list[str]:
    """Read a figure: `#` for each cell (also drawn `x`, `o`, `1` or `*`), NO_CELL elsewhere, cropped."""
    rows = grid(text, _FILLED + _UNFILLED.strip())
    return crop(["".join("#" if mark in _FILLED else NO_CELL for mark in row) for row in rows])


def setting(text: str, marks: str) -> str:
    """Read a start, on one line: pieces in these marks, `.` for an empty cell and NO_CELL for none.

    Where `#` is drawn, that is the empty cell, and `.` is none, as in a figure.
    """
    rows = grid(text, marks + ".#")
    if "#" in "".join(rows):
        rows = [row.replace(".", NO_CELL).replace("#", ".") for row in rows]
    return "/".join(crop(rows))


def crop(rows: list[str]) -> list[str]:
    """Write BLANK as NO_CELL, and drop the margins that hold no cell."""
    rows = [row.replace(BLANK, NO_CELL) for row in rows]
    cells = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != NO_CELL]
    if not cells:
        raise InputError("the drawing has no cell")
    left, right = min(c for _, c in cells), max(c for _, c in cells)
    return [row[left : right + 1] for row in rows[cells[0][0] : cells[-1][0] + 1]]


def _drawn_lines(text: str, allowed: set[str]) -> list[tuple[int, str]]:
    """Number the lines, or the ranks of a one-line drawing, and keep those that draw something."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.lower().replace("\xa0", BLANK).splitlines(), start=1):
        line = line.lstrip("\ufeff").replace('"', "")
        marks = set(_SEPARATOR.sub("", line).replace("/", ""))
        is_prose = bool(marks - allowed) and len(marks - {BLANK}) > 3
        has_cells = sum(len(cell.strip()) == 1 for cell in _SEPARATOR.split(line)) > 1
        is_title = not lines and _WORD.search(line) and not marks & set("._") and not has_cells
        if line.strip().startswith("```"):
            continue
        if is_prose and (is_title or _COMMENT.match(line)) and not SHEET_ERROR.search(line):
            continue
        if marks - {BLANK} or (lines and _SEPARATOR.search(line)):  # a spreadsheet's empty row is a gap
            lines.append((number, line))
    while lines and not _SEPARATOR.sub("", lines[-1][1]).strip():
        lines.pop()
    if len(lines) == 1 and "/" in lines[0][1]:
        return list(enumerate(lines[0][1].strip(" \t,;").split("/"), start=1))
    return [(number, line.rstrip(BLANK).removesuffix("/")) for number, line in lines]


def _without_coordinates(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Remove the letters above or below the board, and the numbers beside it."""
    ranks = [(number, line) for number, line in lines if not _is_ruler(line)]
    if len(ranks) == len(lines) or not all(_RANK_LABEL.match(line) for _, line in ranks):
        return ranks
    return [(n, _RANK_LABEL.sub(lambda label: BLANK * len(label[0]), line)) for n, line in ranks]


def _is_ruler(line: str) -> bool:
    letters = re.sub(r"[\s,;]", "", line)
    return len(letters) > 1 and "abcdefghijklmnopqrstuvwxyz".startswith(letters)


def _spreadsheet_row(number: int, line: str) -> str:
    cells = [re.sub(r"^([01])\.0+$", r"\1", cell.strip()) or BLANK for cell in _SEPARATOR.split(line)]
    if len(drawn := [cell for cell in cells if cell != BLANK]) == 1 and cells[0] == drawn[0]:
        return cells[0]
    if long := [cell for cell in cells if len(cell) > 1]:
        raise InputError(f"line {number} has {excerpt(long[0])} in one cell, where one mark is expected")
    return "".join(cells)


def _typed_rows(lines: list[str]) -> list[str]:
    """Where every row has as many marks, spaces only decorate. Otherwise they say where cells stand."""
    rows = textwrap.dedent("\n".join(line.expandtabs().rstrip() for line in lines)).split("\n")
    tight = [row.replace(BLANK, "") for row in rows]
    if len(set(map(len, tight))) == 1 and len(set("".join(tight))) > 1:
        return tight
    columns = {c for row in rows for c, mark in enumerate(row) if mark != BLANK}
    pitches = (8, 4, 3, 2) if any("\t" in line for line in lines) else (4, 3, 2)
    pitch = next((p for p in pitches if all(c % p == 0 for c in columns)), 1)
    return [row[::pitch] for row in rows]
