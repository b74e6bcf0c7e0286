"""The table on which counters hop and discs slide."""

from collections.abc import Mapping

from coupsur.games.contract.errors import InputError, excerpt
from coupsur.games.contract.options import Option, dimensions

_LEAST_SIDE, _MOST_SIDE = 200, 5000


def table_option(default: str) -> Option:
    return Option("table", default, "The table's width and length, in mm.", read=_read)


def half_sides(settings: Mapping[str, str]) -> tuple[float, float]:
    width, length = map(int, settings["table"].split("x"))
    return width / 2, length / 2


def _read(text: str) -> str:
    sides = dimensions(text.lower().removesuffix("mm"))
    if sides is None or len(sides) != 2 or not all(_LEAST_SIDE <= side <= _MOST_SIDE for side in sides):
        raise InputError(
            f"{excerpt(text)} is not a width and a length in mm, such as 600x900, "
            f"each from {_LEAST_SIDE} to {_MOST_SIDE:,}"
        )
    return f"{sides[0]}x{sides[1]}"
