"""Separate a drawing's remarks from its cells, since `#` can open a remark or draw a cell."""

import re
from typing import NamedTuple

from coupsur.games.equipment.drawing.marks import (
    SHEET_ERROR,
    Line,
    foreign,
    is_spaced,
    marks_of,
    row_or_remark,
)

_SLASHES = re.compile(r"(?<![^\s,;])//.*")
_HASHES = re.compile(r"(?<![^\s,;])#+")
_LABEL = re.compile(r"^\s*\d*[2-9]\d*[\s,;]")
_WORD = re.compile(r"(?<=#\s)\s*[^\W\d_]{3,}(?!\S)|\d\s*[x×]\s*\d")


class _Doubt(NamedTuple):
    """A line, cut at the `#` that may open a remark."""

    head: str
    hashes: str
    tail: str
    lead: str  # the part of `tail` before its first word, or its first character that is not a mark
    has_words: bool

    @property
    def stands_off(self) -> bool:
        """Whether the `#` is farther from the row than another cell would be."""
        after = len(self.tail) - len(self.tail.lstrip())
        return self.head.endswith(" " * max(2, after + 1)) and bool(self.head.strip())


def without_remarks(lines: list[Line], allowed: set[str]) -> list[Line]:
    """The lines with their remarks removed. A line that is only a remark becomes empty."""
    lines = [line._replace(text=_SLASHES.sub("", line.text)) for line in lines]
    doubts = {n: doubt for n, line in enumerate(lines) if (doubt := _doubt(line.text, allowed))}
    if not doubts:
        return lines

    def sure_rows() -> dict[int, str]:
        heads = (_LABEL.sub("", doubts[n].head if n in doubts else line.text) for n, line in enumerate(lines))
        return {n: head for n, head in enumerate(heads) if marks_of(head) and not foreign(head, allowed)}

    if all(map(is_spaced, (sure := sure_rows()).values())):  # then `# . .` is a row like any other
        has_hashes = "#" in "".join(sure.values())
        doubts = {
            n: doubt
            for n, doubt in doubts.items()
            if doubt.has_words
            or not is_spaced(lines[n].text)
            or (not has_hashes and (doubt.stands_off or foreign(doubt.tail, allowed)))
        }
    rows = _Rows(sure_rows(), allowed)
    kept = list(lines)
    for n, doubt in doubts.items():
        if rows.is_remark(n, lines, doubt):
            kept[n] = lines[n]._replace(text=doubt.head.rstrip(" ").removesuffix("\t"))
    _refuse_frame(kept, allowed)
    return kept


def _doubt(text: str, allowed: set[str]) -> _Doubt | None:
    if "#" not in text or SHEET_ERROR.search(text):
        return None
    start = label.end() if (label := _LABEL.match(text)) else 0
    strange = (at for at in range(start, len(text)) if foreign(text[at], allowed | {"#"}))
    words = [found.start() for found in _WORD.finditer(text) if _is_word(found[0].strip())]
    prose = min([next(strange, len(text)), *words])
    openings = list(_HASHES.finditer(text, 0, prose))
    if not openings:
        return None
    opening = openings[-1] if "#" in allowed else openings[0]
    head, hashes, tail = text[: opening.start()], opening[0], text[opening.end() :]
    odd = foreign(tail, allowed | {"#"})
    has_words = (
        bool(words) or len(odd) > 1 or any(foreign(its, allowed) for its in re.findall(r"\w\w+", tail))
    )
    if tail[:1].isspace():
        is_doubt = has_words or (hashes == "#" and bool(marks_of(tail)) and "#" not in tail)
    else:
        is_doubt = has_words and ("#" not in allowed or (hashes == "#" and len(tail) > 2 and "#" not in tail))
    return _Doubt(head, hashes, tail, text[opening.end() : prose], has_words) if is_doubt else None


def _is_word(text: str) -> bool:
    """Whether the text is a size, or a real word that happens to be spelled in the letters of pieces."""
    return text[0].isdigit() or (len(set(text.lower())) > 2 and re.search("[aeiouy]", text) is not None)


class _Rows:
    """The rows that are certainly part of the drawing. Each doubtful line is compared with them."""

    def __init__(self, rows: dict[int, str], allowed: set[str]) -> None:
        self._rows, self._allowed = rows, allowed
        self._used = set(marks_of("".join(rows.values())).lower())
        self._counts = {len(marks_of(row)) for row in rows.values()}

    def is_remark(self, n: int, lines: list[Line], doubt: _Doubt) -> bool:
        if "#" not in self._allowed:
            return True
        line, lead = lines[n], marks_of(doubt.lead).lower()
        if not doubt.has_words and not foreign(doubt.tail, self._allowed):
            has_letters = any(map(str.isalpha, lead))
            if has_letters and "#" in self._used and self._used & set(lead):
                return False
            if (
                doubt.stands_off
                and "#" not in self._used
                and not any(map(str.isalpha, self._used & set(lead)))
            ):
                return True
            fits = is_spaced(line.text) and len(marks_of(line.text)) in self._counts
            is_clear = len(lead) > 1 and not (has_letters or fits or self._used & set(lead))
        elif "#" not in self._used:
            return True
        elif doubt.stands_off:
            is_clear = doubt.hashes == "#"
        elif self._used & set(lead):
            is_clear = False
        elif doubt.hashes != "#":
            is_clear = not marks_of(doubt.head) and self._is_heading(n, lines, doubt)
        else:
            head = doubt.head.strip()
            is_one_run = len(head) > 1 and head == marks_of(head)
            is_clear = not marks_of(head) or is_one_run or (len(self._counts) == 1 < len(self._rows))
        if not is_clear:
            raise row_or_remark(line)
        return True

    def _is_heading(self, n: int, lines: list[Line], doubt: _Doubt) -> bool:
        """Whether a line like `## Title` is a heading.

        Next to rows of a like length, it may be a labelled row.
        """
        touches = (n - 1 in self._rows and not lines[n].is_apart) or (
            n + 1 in self._rows and not lines[n + 1].is_apart
        )
        is_alike = len(self._counts) > 1 or len(doubt.hashes) in self._counts
        return doubt.tail.rstrip(" ,;\t").endswith(" " + doubt.hashes) or not (touches and is_alike)


def _refuse_frame(lines: list[Line], allowed: set[str]) -> None:
    """Refuse a first row of `#` that may only frame a remark.

    It is suspect if it touches a remark, and no other row is near its length.
    """
    rows = [n for n, line in enumerate(lines) if line.text.strip() and not foreign(line.text, allowed)]
    if not rows or set(bar := lines[rows[0]].text.strip()) != {"#"}:
        return

    def is_remark(n: int) -> bool:
        return 0 <= n < len(lines) and not lines[n].text.strip()

    if is_remark(rows[0] + 1) or (bar == "#" and is_remark(rows[0] - 1)):
        below = [lines[n].text for n in rows[1:] if not (is_remark(n - 1) and lines[n].text.strip() == bar)]
        if len(below) > 1 and all(abs(len(marks_of(row)) - len(bar)) > 1 for row in below):
            raise row_or_remark(lines[rows[0]])
