"""The table on which counters hop and discs slide."""

from collections.abc import Mapping

from coupsur.games.contract.errors import ImpossiblePosition, InputError, excerpt
from coupsur.games.contract.options import Option, dimensions
from coupsur.games.families.dexterity.notation import Spot, written_spot

_LEAST_SIDE, _MOST_SIDE = 200, 5000


def table_option(default: str) -> Option:
    return Option("table", default, "The table's width and length, in mm.", read=_read)


def half_sides(settings: Mapping[str, str]) -> tuple[float, float]:
    width, length = map(int, settings["table"].split("x"))
    return width / 2, length / 2


def check_on_table(spot: Spot, half: tuple[float, float]) -> None:
    if abs(spot[0]) > half[0] or abs(spot[1]) > half[1]:
        raise ImpossiblePosition(f"{written_spot(spot)} is off the table. Places are in mm from its centre")


def _read(text: str) -> str:
    sides = dimensions(text.lower().removesuffix("mm"))
    if sides is None or len(sides) != 2 or not all(_LEAST_SIDE <= side <= _MOST_SIDE for side in sides):
        raise InputError(
            f"{excerpt(text)} is not a width and a length in mm, such as 600x900, "
            f"each from {_LEAST_SIDE} to {_MOST_SIDE:,}"
        )
    return f"{sides[0]}x{sides[1]}"
