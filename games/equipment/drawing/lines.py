"""Find the rows of a drawing among its titles, remarks, coordinates and lines of travel."""

import re
from itertools import pairwise
from string import ascii_lowercase

from coupsur.games.contract.errors import InputError
from coupsur.games.equipment.drawing.marks import (
    BLANK,
    SEPARATOR,
    SHEET_ERROR,
    Line,
    foreign,
    marks_of,
    tokens,
    two_readings,
)
from coupsur.games.equipment.drawing.remarks import without_remarks

LINKS = re.compile(r"[\s|/\\X]*[|\\][\s|/\\X]*")  # the lines of travel between two ranks

_SIZE = re.compile(r"(?<!\w)[1-9]\d*\s*[x×]\s*[1-9]\d*(?!\w)|^sep=", re.I)
_LABEL = re.compile(r"\s*(\d{1,4})[\s,;]")
_LIST_ROW = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")


def drawn_lines(text: str, allowed: set[str]) -> list[Line]:
    """The lines that draw rows. In a spreadsheet, empty rows between others are included."""
    lines = _from_lists(_numbered(text), allowed)
    lines = _without_empty(without_remarks(lines, allowed))
    lines = _without_coordinates(_without_links(lines, allowed), allowed)
    while lines and not marks_of(lines[-1].text):
        lines.pop()
    if len(lines) == 1 and "/" in lines[0].text:
        return _ranks(lines[0])
    return [line._replace(text=line.text.rstrip(BLANK).removesuffix("/")) for line in lines]


def _numbered(text: str) -> list[Line]:
    lines, is_apart = [], False
    for number, line in enumerate(text.replace("\xa0", BLANK).replace('"', "").splitlines(), start=1):
        line = line.lstrip("\ufeff")
        is_blank = not line.strip(BLANK) or line.lstrip().startswith("```")
        if not is_blank:
            lines.append(Line(number, line, is_apart))
        is_apart = is_blank
    return lines


def _without_empty(lines: list[Line]) -> list[Line]:
    kept, is_apart = [], False
    for line in lines:
        is_apart |= line.is_apart
        if line.text.strip(BLANK):
            kept.append(line._replace(is_apart=is_apart))
            is_apart = False
    return kept


def _from_lists(lines: list[Line], allowed: set[str]) -> list[Line]:
    """Respell the rows of a program's list of lists, `[[0, 1], [1, 1]]`, as a spreadsheet's."""
    if allowed & set("[]{}()"):
        return lines
    found = []
    for line in lines:
        code = line.text.partition("//")[0].strip()
        rows = _LIST_ROW.findall(code)
        if (
            not code
            or not set(_LIST_ROW.sub("", code)) <= set("[]{}(),; \t")
            or not set(code) & set("[]{}()")
        ):
            found.append(line)
            continue
        for row in rows:
            cells = row.replace("'", "").split("," if "," in row else None)
            found.append(Line(line.number, ",".join(cell.strip() for cell in cells)))
    return found


def _without_links(lines: list[Line], allowed: set[str]) -> list[Line]:
    has_links = any(LINKS.fullmatch(line.text) for line in lines) or (
        "-" not in allowed and any(" - " in line.text for line in lines)
    )
    if allowed & set("|\\") or not has_links:
        return lines
    ranks = (line for line in lines if not LINKS.fullmatch(line.text.replace("/", "|")))
    if "x" not in allowed:
        ranks = (line for line in ranks if set(marks_of(line.text)) != {"X"})
    return [line._replace(text=line.text.replace("-", BLANK)) for line in ranks]


def _without_coordinates(lines: list[Line], allowed: set[str]) -> list[Line]:
    """Remove the titles, the ruler above or below the board, and the numbers beside it."""
    rulers = [line for line in lines if _is_ruler(line.text, allowed)]
    rows = _without_titles([line for line in lines if not _is_ruler(line.text, allowed)], allowed)
    labels = [label for line in rows if (label := _LABEL.match(line.text))]
    steps = {int(b[1]) - int(a[1]) for a, b in pairwise(labels)}
    if not rows or len(labels) < len(rows) or steps not in (set(), {1}, {-1}):
        return rows
    pairs = list(zip(rows, labels, strict=True))
    if len(labels) == 1 or not foreign("".join(label[1] for label in labels), allowed):
        # A single number is a row label only if there is a ruler (a line of column labels). Numbers that
        # could be cells are labels only if the ruler has no column for them.
        cells = max(len(marks_of(line.text[label.end() :])) for line, label in pairs)
        if not rulers or (cells < len(marks_of(rulers[0].text)) and not foreign(labels[0][1], allowed)):
            return rows
    is_on_both_sides = bool(foreign(labels[0][1] + labels[-1][1], allowed)) and all(
        tokens(line.text)[-1] == label[1] for line, label in pairs
    )
    return [_unlabelled(line, label, is_on_both_sides) for line, label in pairs]


def _unlabelled(line: Line, label: re.Match[str], is_on_both_sides: bool) -> Line:
    text = line.text[label.end() :]
    if is_on_both_sides:
        text = re.sub(rf"[\s,;]{label[1]}\s*$", "", text)
    return line._replace(text=BLANK * label.end() + text)


def _is_ruler(text: str, allowed: set[str]) -> bool:
    names, marks = tokens(text), marks_of(text).lower()
    counted = [[str(first + n) for n in range(len(names))] for first in (0, 1)]
    is_series = (len(marks) > 1 and ascii_lowercase.startswith(marks)) or (
        len(names) > 2 and names in counted
    )
    return is_series and bool(foreign(marks, allowed))


def _without_titles(lines: list[Line], allowed: set[str]) -> list[Line]:
    rows = [marks_of(line.text).lower() for line in lines if not foreign(line.text, allowed)]
    used = set("".join(row for row in rows if not _SIZE.search(row)))
    for n, line in enumerate(lines):
        if marks_of(line.text) and not _is_title(line, allowed, used):
            return lines[n:]
    return []


def _is_title(line: Line, allowed: set[str], used: set[str]) -> bool:
    """Whether the line is a title. Raise InputError if it mixes words with the marks `used` in the rows."""
    text, odd = line.text.lower(), foreign(line.text, allowed).lower()
    if SHEET_ERROR.search(text) or sum(len(cell.strip()) == 1 for cell in SEPARATOR.split(text)) > 1:
        return False
    if _SIZE.search(text) if odd else _SIZE.fullmatch(text.strip(" \t,;")) and "x" not in used and used:
        text = _SIZE.sub("size", text)
    elif not any(foreign(word, allowed) for word in re.findall(r"[^\W\d_]{2,}", text)):
        return False
    letters = set(filter(str.isalpha, text))
    if not used and "/" in text and len(set(odd)) < 3:  # ranks on one line
        return False
    drawn = [token for token in tokens(text) if _is_drawn(token, allowed, used)]
    signs = sum(not mark.isalnum() and mark in (used or allowed) for mark in marks_of(text))
    is_prose = len(letters) > 3 or len(letters - allowed) > 1
    if not is_prose or tokens(text)[0] in drawn or max(len("".join(drawn)), signs) > 2:
        if not is_prose and not text.strip().isalpha():
            return False
        fix = "Open a title or a remark with //, and draw a row in marks alone"
        raise two_readings(
            line, "be a title", f"a row with a stray {(foreign(line.text, allowed) or 'x')[0]!r}", fix
        )
    return True


def _is_drawn(token: str, allowed: set[str], used: set[str]) -> bool:
    """Whether a word of a line could be a stretch of a row."""
    marks = set(token)
    return marks <= used or (marks <= allowed and bool(marks & used) and not token.isalpha())


def _ranks(line: Line) -> list[Line]:
    """Split a drawing that is written on one line, with `/` between ranks, into its rows."""
    ranks = line.text.rstrip(" \t,;").lstrip("\t,;").removesuffix("/").split("/")
    if not all(map(marks_of, ranks)):
        raise InputError(f"line {line.number} has an empty rank: draw a gap as a rank of _")
    if all(rank.startswith(BLANK) for rank in ranks[1:]):
        ranks = [rank.strip() for rank in ranks]
    elif ranks[0].startswith(BLANK) and len(marks_of(ranks[0])) >= max(len(marks_of(rank)) for rank in ranks):
        ranks[0] = ranks[0].lstrip()
    elif ranks[0].startswith(BLANK) and len(ranks[0].rstrip()) > max(map(len, ranks[1:])):
        raise two_readings(line, "be indented", "open with gaps", "Draw each gap as _")
    return [Line(line.number, rank) for rank in ranks]
