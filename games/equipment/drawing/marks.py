"""The symbols and lines of a drawing, and the error for an ambiguous line."""

import re
from typing import NamedTuple

from coupsur.games.contract.errors import InputError, excerpt

NO_CELL = "_"
BLANK = " "
FILLED = "#xo1*@■█●"  # the cells of a figure
UNFILLED = "._0-·□"

SEPARATOR = re.compile(r"[,;\t]")
SHEET_ERROR = re.compile(r"#(n/a\b|div/0!|(ref|value|valeur|num|nombre|null?)!|(name|nom)\?)", re.I)

_SPACING = re.compile(r"[\s,;]+")


class Line(NamedTuple):
    number: int
    text: str
    is_apart: bool = False  # whether a blank line stands above it


def tokens(text: str) -> list[str]:
    return [token for token in _SPACING.split(text) if token]


def marks_of(text: str) -> str:
    """What a line draws, without its spacing."""
    return _SPACING.sub("", text)


def is_spaced(text: str) -> bool:
    """Whether no two marks of a line touch."""
    return all(len(token) == 1 for token in tokens(text))


def foreign(text: str, allowed: set[str]) -> str:
    """The characters of the text that cannot be part of a drawing."""
    return "".join(mark for mark in marks_of(text) if mark.lower() not in allowed and mark != "/")


def two_readings(line: Line, one: str, other: str, fix: str) -> InputError:
    return InputError(f"line {line.number}, {excerpt(line.text.strip(), 40)}, could {one}, or {other}. {fix}")


def row_or_remark(line: Line) -> InputError:
    fix = "Open a remark with //, and draw a row in marks alone, as long as the others"
    return two_readings(line, "draw cells with its #", "have a remark there", fix)
