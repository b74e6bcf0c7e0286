"""Turn a drawing, typed or saved, into rows of one character per cell, and interpret its marks."""

from typing import NamedTuple, Self

from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.equipment.drawing.cells import Spaces, cell_rows
from coupsur.games.equipment.drawing.lines import drawn_lines
from coupsur.games.equipment.drawing.marks import BLANK, FILLED, NO_CELL, UNFILLED, Line, two_readings

MOST_CHARACTERS = 100_000


class Drawing(NamedTuple):
    lines: list[Line]  # where each row comes from
    typed: list[str]  # the rows, with upper and lower case as typed

    @classmethod
    def read(cls, text: str, symbols: str, spaces: Spaces = Spaces.GAPS, filled: str = "") -> Self:
        """Parse a drawing whose allowed marks are `symbols`.

        If it uses a mark of `filled`, the marks of UNFILLED stand for no cell.
        """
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
        for line in lines:  # report a stray mark first, since it would also upset the spacing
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
        """The rows, in lower case and padded to one length, with BLANK wherever nothing was drawn."""
        width = max(map(len, self.typed))
        return [row.lower().ljust(width) for row in self.typed]

    def used(self, among: str) -> list[str]:
        """The marks of `among` that the drawing uses, the most frequent first."""
        marks = "".join(self.typed).lower()
        return sorted((mark for mark in dict.fromkeys(among) if mark in marks), key=marks.count, reverse=True)

    def line_of(self, mark: str) -> Line:
        """The first line that contains the mark. A match of the same letter case is preferred."""
        pairs = list(zip(self.lines, self.typed, strict=True))
        return next(
            line for exact in (1, 0) for line, row in pairs if mark in (row if exact else row.lower())
        )

    def refuse_mixed(self, kin: str, meaning: str) -> None:
        """Refuse a drawing that mixes the synonyms in `kin`: its author may mean different things."""
        if len(used := self.used(kin)) > 1:
            usual, odd = used[:2]
            raise two_readings(
                self.line_of(odd),
                f"have {odd!r} for {meaning}, like the {usual!r} elsewhere",
                "for something else",
                f"Draw {meaning} in one mark throughout",
            )

    def refuse_mixed_case(self, fix: str, any_capital: bool = False) -> None:
        """Refuse a letter that is drawn in both cases, since `O` beside `o` may mean another piece.

        The first mark of a row is exempt, as it may just have been capitalised, unless `any_capital` is set.
        """
        marks = "".join(row if any_capital else row.strip()[1:] for row in self.typed)
        for mark in sorted(set(marks)):
            if mark.isupper() and mark.lower() in marks:
                odd = min(mark, mark.lower(), key=marks.count)
                one = f"have {odd!r} for the same as {odd.swapcase()!r}"
                raise two_readings(self.line_of(odd), one, "for something else", fix)

    def figure(self, filled: str = FILLED) -> list[str]:
        """The rows with `#` for each cell and NO_CELL elsewhere, cropped."""
        self.refuse_mixed(filled, "a cell")
        self.refuse_mixed(UNFILLED, "a gap")
        self.refuse_mixed("o0", "a cell")
        if self.used("o"):  # `O` beside `o` may mean a hole, whereas `X` and `x` are both cells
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
    """Read a start position, and return it on one line.

    Pieces are drawn in `marks`, an empty cell as `.` and a gap as NO_CELL. If the drawing uses `#`, then `#`
    is the empty cell and `.` is a gap, as in a figure.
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
