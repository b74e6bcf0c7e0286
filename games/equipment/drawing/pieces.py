"""Find the shapes in a drawing of several, each in `#` or in the letter that names it."""

import re
from collections.abc import Iterator
from itertools import groupby

from coupsur.games.contract.errors import InputError
from coupsur.games.equipment.drawing.cells import Spaces
from coupsur.games.equipment.drawing.lines import drawn_lines
from coupsur.games.equipment.drawing.marks import FILLED, UNFILLED, marks_of
from coupsur.games.equipment.drawing.reader import Drawing

_REMARK = re.compile(r"(?<![^\s,;])(#|//).*")


def drawn_shapes(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the letter, if any, and the rows of each shape. Empty lines and remarks separate the shapes."""
    numbered = enumerate(text.replace('"', "").splitlines())
    for is_drawn, group in groupby(numbered, lambda line: bool(marks_of(line[1]))):
        if is_drawn:
            numbers, lines = zip(*group, strict=True)
            yield from _in_block("\n" * numbers[0] + "\n".join(lines))


def _in_block(text: str) -> Iterator[tuple[str, list[str]]]:
    spelled = (set(re.findall("[a-z]", _REMARK.sub("", line))) for line in text.lower().splitlines())
    letters = "".join(sorted(set().union(*(its for its in spelled if len(its) < 3))))
    filled = "".join(dict.fromkeys(FILLED + letters))
    lines = drawn_lines(text, set(filled + UNFILLED))
    is_one_line = len({line.number for line in lines}) == 1
    for _, group in groupby(enumerate(lines), lambda its: is_one_line or its[1].number - its[0]):
        rows = [line for _, line in group]
        where = f"the piece at line {rows[0].number}"
        try:
            drawing = Drawing.of(rows, filled + UNFILLED, Spaces.GAPS, filled)
            names = sorted(name.upper() for name in drawing.used(letters))
            figure = drawing.figure(filled) if len(names) < 2 else None
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if figure is None:
            raise InputError(f"{where} mixes the letters {', '.join(names)}: draw each piece apart")
        yield "".join(names), figure
