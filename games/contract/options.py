"""Declare a game's rule options, and parse the values that users give them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from coupsur.games.contract.errors import BadOption, InputError, excerpt, few_nearest, suggest
from coupsur.games.contract.sides import side_called

MOST_SIDE = 100  # the longest side of a board: beyond any game's limit, yet quick to build and reject


@dataclass(frozen=True)
class Option:
    """One rule that a user may change. Values are text, in one standard spelling."""

    name: str
    default: str | None
    help: str
    choices: tuple[str, ...] = ()
    read: Callable[[str], str] | None = None  # validates a value outside `choices`, and normalises it
    file: bool = False  # a value outside `choices` may name a file, whose text `read` is then given
    # The values outside `choices` that a sweep tries for `all`, given the values of the game's other options.
    listed: Callable[[Mapping[str, str]], Sequence[str]] | None = None

    def standard(self, value: str) -> str:
        """The value in its standard spelling. Raise BadOption if the option cannot take it."""
        if (word := value.strip().lower()) in self.choices:
            return word
        if self.read is None:
            if self.name == "first" and (side := side_called(self.choices, value)) is not None:
                return self.choices[side]
            choices = ", ".join(self.choices)
            raise BadOption(
                f"option '{self.name}' cannot be {excerpt(value)}: it is one of {choices}."
                + suggest(word, self.choices)
            )
        try:
            return self.read(value)
        except InputError as error:
            raise BadOption(f"option '{self.name}': {error}") from None


def settle(game: str, options: Sequence[Option], given: Mapping[str, str]) -> dict[str, str]:
    """Return the value of every option that has one, given or by default."""
    names = [option.name for option in options]
    for name in given:
        if name not in names:
            hint = f"{few_nearest(name, names, 'Its options are')} `coupsur rules` explains every option."
            raise BadOption(
                f"unknown option {excerpt(name)} for {game}.{hint if names else ' It has no options.'}"
            )
    if "size" in given and "board" in given:
        raise BadOption("give either the option 'size' or the option 'board', not both")
    values = {o.name: o.standard(given[o.name]) if o.name in given else o.default for o in options}
    if "board" in given:
        values.pop("size", None)
    return {name: value for name, value in values.items() if value is not None}


def whole_number(least: int, most: int) -> Callable[[str], str]:
    def read(text: str) -> str:
        if not re.fullmatch(r"[0-9]{1,30}", text.strip()) or not least <= int(text) <= most:
            raise InputError(f"{excerpt(text)} is not a whole number from {least} to {most:,}")
        return str(int(text))

    return read


def dimensions(text: str) -> list[int] | None:
    """Read `6x10`, `6X10`, `6 × 10` or `3x4x5`. None if the text is something else."""
    parts = re.split(r"\s*[xX×*]\s*", text.strip())
    if len(parts) < 2 or not all(re.fullmatch(r"[0-9]{1,9}", part) for part in parts):
        return None
    return [int(part) for part in parts]


def read_size(text: str) -> str:
    sides = dimensions(text)
    if sides is None or len(sides) != 2 or not all(1 <= side <= MOST_SIDE for side in sides):
        raise InputError(f"{excerpt(text)} is not rows by columns, such as 4x5, each from 1 to {MOST_SIDE}")
    return f"{sides[0]}x{sides[1]}"


def rows_and_columns(size: str) -> tuple[int, int]:
    rows, columns = size.split("x")
    return int(rows), int(columns)
