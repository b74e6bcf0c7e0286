"""Turn a drawing, as people type or save it, into rows of one character a cell, and give its marks their meaning."""

from typing import NamedTuple, Self

from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.equipment.drawing.cells import Spaces, cell_rows
from coupsur.games.equipment.drawing.lines import drawn_lines
from coupsur.games.equipment.drawing.marks import BLANK, FILLED, NO_CELL, UNFILLED, Line, two_readings

MOST_CHARACTERS = 100_000


class Drawing(NamedTuple):
    lines: list[Line]  # where each row comes from
    typed: list[str]  # the rows, each letter in the case that it was typed

    @classmethod
    def read(cls, text: str, symbols: str, spaces: Spaces = Spaces.GAPS, filled: str = "") -> Self:
        """`symbols` are the marks allowed. Beside a mark of `filled`, those of UNFILLED are no cell."""
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"a drawing holds at most {MOST_CHARACTERS:,} characters")
        allowed, ranks = set(symbols.lower() + NO_CELL), text.split("/")
        if all(ranks) and set(text.lower()) <= allowed | {"/"} and "-1" not in text:
            return cls([Line(1, rank) for rank in ranks], ranks)
        if not (lines := drawn_lines(text, allowed)):
            raise InputError(f"nothing is drawn in {excerpt(text)}; a cell is one of {' '.join(symbols)}")
        return cls.of(lines, symbols, spaces, filled)

    @classmethod
    def of(cls, lines: list[Line], symbols: str, spaces: Spaces, filled: str) -> Self:
        allowed = set(symbols.lower() + NO_CELL)
        for line in lines:  # a stray mark is named before the spacing that it upsets
            if stray := [
                mark for mark in line.text if mark.lower() not in allowed and mark not in " \t,;-.01"
            ]:
                raise _stray(line, stray[0], symbols)
        rows = cell_rows(lines, spaces, filled)
        for line, row in zip(lines, rows, strict=True):
            if stray := [mark for mark in row if mark.lower() not in allowed and mark != BLANK]:
                raise _stray(line, stray[0], symbols)
        return cls(lines, rows)

    @property
    def rows(self) -> list[str]:
        """In lower case and equally long, with BLANK wherever nothing was drawn."""
        width = max(map(len, self.typed))
        return [row.lower().ljust(width) for row in self.typed]

    def used(self, among: str) -> list[str]:
        """Those of some marks that are drawn, the most frequent first."""
        marks = "".join(self.typed).lower()
        return sorted((mark for mark in dict.fromkeys(among) if mark in marks), key=marks.count, reverse=True)

    def line_of(self, mark: str) -> Line:
        """The first line that has a mark, in this case if any has."""
        pairs = list(zip(self.lines, self.typed, strict=True))
        return next(
            line for exact in (1, 0) for line, row in pairs if mark in (row if exact else row.lower())
        )

    def refuse_mixed(self, kin: str, meaning: str) -> None:
        """Marks that all have one meaning would not be drawn side by side by someone who meant that."""
        if len(used := self.used(kin)) > 1:
            usual, odd = used[:2]
            raise two_readings(
                self.line_of(odd),
                f"have {odd!r} for {meaning}, like the {usual!r} elsewhere",
                "for something else",
                f"Draw {meaning} in one mark throughout",
            )

    def refuse_mixed_case(self, fix: str, any_capital: bool = False) -> None:
        """`O` beside `o` may be another piece. Unless `any_capital`, one that opens a row is only a capital."""
        marks = "".join(row if any_capital else row.strip()[1:] for row in self.typed)
        for mark in sorted(set(marks)):
            if mark.isupper() and mark.lower() in marks:
                odd = min(mark, mark.lower(), key=marks.count)
                one = f"have {odd!r} for the same as {odd.swapcase()!r}"
                raise two_readings(self.line_of(odd), one, "for something else", fix)

    def figure(self, filled: str = FILLED) -> list[str]:
        """`#` for each cell, NO_CELL elsewhere, cropped."""
        self.refuse_mixed(filled, "a cell")
        self.refuse_mixed(UNFILLED, "a gap")
        self.refuse_mixed("o0", "a cell")
        if self.used("o"):  # a large ring may be a hole, but an x is a cell in either case
            self.refuse_mixed_case("Draw every cell in one mark, and a gap as .")
        return crop(["".join("#" if mark in filled else NO_CELL for mark in row) for row in self.rows])


def _stray(line: Line, mark: str, symbols: str) -> InputError:
    return InputError(f"line {line.number} has {mark!r}, but a cell is one of {' '.join(symbols)}")


def grid(text: str, symbols: str, spaces: Spaces = Spaces.RAGGED, filled: str = "") -> list[str]:
    """Return the rows, in lower case and equally long, with BLANK wherever nothing was drawn."""
    return Drawing.read(text, symbols, spaces, filled).rows


def shape(text: str) -> list[str]:
    """Read a figure: `#` for each cell (also drawn `x`, `o`, `1` or `*`), NO_CELL elsewhere, cropped."""
    return Drawing.read(text, FILLED + UNFILLED, filled=FILLED).figure()


def setting(text: str, marks: str, spaces: Spaces = Spaces.GAPS) -> str:
    """Read a start, on one line: pieces in these marks, `.` for an empty cell and NO_CELL for none.

    Where `#` is drawn, that is the empty cell, and `.` is none, as in a figure.
    """
    drawing = Drawing.read(text, marks + ".#", spaces, filled="#")
    rows = drawing.rows
    if drawing.used("#"):
        drawing.refuse_mixed("." + NO_CELL, "a gap")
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
