"""Decide which marks of a drawing are pegs, which are empty holes, and which are outside the board."""

import re
import textwrap

from coupsur.games.contract.errors import InputError
from coupsur.games.equipment.drawing.cells import Spaces
from coupsur.games.equipment.drawing.marks import BLANK, FILLED, NO_CELL, two_readings
from coupsur.games.equipment.drawing.reader import Drawing, crop

PEG, HOLE = "o", "."

_HOLLOW = ".0○□·-"  # never a peg, unless a key says so
_MARKS = PEG + _HOLLOW + "2" + FILLED.replace(PEG, "")
_ROLES = {
    NO_CELL: r"no\s+hole|outside|off|invalid|unused|none|wall|hors|pas\s+de\s+trou",
    PEG: r"pegs?|marbles?|pions?|billes?|fiches?",
    HOLE: r"empty|vacant|holes?|vide|trous?",
}
_NAMES = {NO_CELL: "outside", PEG: "peg", HOLE: "empty"}


def read_pegs(text: str, spaces: Spaces) -> Drawing:
    drawing = Drawing.read(text, _MARKS, spaces, filled=FILLED.replace(PEG, ""))
    drawing.refuse_mixed_case("Draw a peg as o, and an empty hole as .")
    return drawing


def key_in(text: str) -> dict[str, str]:
    """The role of each mark, according to a legend such as `# 1 = peg, 2 = empty, 0 = outside`."""
    mark, text = rf"['\"`]?([{re.escape(_MARKS)}])['\"`]?", text.lower()
    for form in (
        rf"(?<![\w.]){mark}\s*[=:]\s*(?:an?\s+)?(?:{{}})\b",
        rf"\b(?:{{}})\s*[=:]\s*{mark}(?![\w.])",
    ):
        # If several roles match a mark, the first in _ROLES wins, because "no hole" also matches "hole".
        roles = reversed(_ROLES.items()) if re.search("[=:]", text) else ()
        if key := {its: role for role, words in roles for its in re.findall(form.format(words), text)}:
            return key
    return {}


def peg_roles(drawing: Drawing, marks: list[str], key: dict[str, str]) -> dict[str, str]:
    """Assign PEG or HOLE to each mark that stands on a hole. `marks` has the most frequent first."""
    roles = {mark: key[mark] for mark in marks if key.get(mark) in (PEG, HOLE)}
    rest = [mark for mark in marks if mark not in roles]
    if len(marks) > 2 and rest:
        raise _question(drawing, rest[-1], "a peg", "an empty hole", PEG)
    if len(rest) == 1 and roles:
        return roles | {rest[0]: HOLE if PEG in roles.values() else PEG}
    hollow = [mark for mark in rest if mark in _HOLLOW]
    if len(rest) == 2 and len(hollow) != 1:
        is_vacancy = "".join(drawing.rows).count(rest[1]) == 1 and (
            sorted(rest) == ["1", "2"] or rest[1] == "o"
        )
        if hollow or not is_vacancy:
            raise _question(drawing, rest[1], "a peg", "an empty hole", PEG)
        hollow = rest[1:]
    return roles | {mark: HOLE if mark in hollow else PEG for mark in rest}


def peg_board(text: str) -> list[str]:
    """Read a peg board: a start in PEG and HOLE, or the bare holes in `#`. Staggered rows use half cells."""
    drawing, key = read_pegs(text, Spaces.HALVES), key_in(text)
    marks = drawing.used(_MARKS)
    outside = [mark for mark in marks if key.get(mark) == NO_CELL] or _outside(drawing, marks, key)
    marks = [mark for mark in marks if mark not in outside]
    is_figure = (len(marks) == 1 and marks[0] not in (PEG, HOLE)) or (marks == [PEG] and bool(outside))
    roles = {marks[0]: "#"} if is_figure else peg_roles(drawing, marks, key)
    return crop(["".join(roles.get(mark, NO_CELL) for mark in row) for row in drawing.rows])


def _outside(drawing: Drawing, marks: list[str], key: dict[str, str]) -> list[str]:
    """The mark for no hole, if the drawing has one besides NO_CELL and the blank."""
    rows = textwrap.dedent("\n".join(row.rstrip() for row in drawing.rows)).strip("\n").split("\n")
    has_gaps = any(NO_CELL in row or BLANK in row for row in rows)
    open_marks = [mark for mark in marks if mark not in key and mark != "○"]
    if len(marks) > 2:
        corners = [mark for mark in open_marks if mark not in "o1●" and _fills_corners(rows, mark)]
        return corners if len(corners) == 1 and not has_gaps else []
    hollow = [mark for mark in marks if mark in _HOLLOW]
    if len(marks) < 2 or len(hollow) != 1 or hollow[0] not in open_marks:
        return []
    mark, count, is_ragged = hollow[0], "".join(rows).count(hollow[0]), len(set(map(len, rows))) > 1
    if "#" in marks:
        if not has_gaps:
            return hollow
    elif has_gaps or (is_ragged and count == 1):
        return []
    elif sorted(marks) == [HOLE, PEG]:
        last = rows[-1][0] if is_ragged and rows[0].startswith(HOLE * 2) else rows[-1][-1] * (not is_ragged)
        if count <= 3 or not rows[0][0] == last == HOLE:
            return []
    elif _fills_corners(rows, mark):
        return hollow
    raise _question(drawing, mark, "an empty hole", "no hole", HOLE)


def _fills_corners(rows: list[str], mark: str) -> bool:
    """Whether the mark fills the corners: it occurs more than once, always connected to a corner."""
    width = max(map(len, rows))
    at = {(r, c): its for r, row in enumerate(rows) for c, its in enumerate(row.ljust(width))}
    left = {point for point, its in at.items() if its in (mark, BLANK)}
    reached = [(r, c) for r in (0, len(rows) - 1) for c in (0, width - 1) if (r, c) in left]
    for r, c in reached:
        near = left & {(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        left -= near
        reached += near
    return "".join(rows).count(mark) > 1 and all(at[point] != mark for point in left)


def _question(drawing: Drawing, mark: str, one: str, other: str, role: str) -> InputError:
    return two_readings(
        drawing.line_of(mark),
        f"have {mark!r} for {one}",
        f"for {other}",
        f"Draw a peg as o, an empty hole as . and no hole as _, "
        f"or give a key above, such as // {mark} = {_NAMES[role]}",
    )
