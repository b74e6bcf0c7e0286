"""Whether a game's board follows from its masks alone, so that many positions can be drawn or written at once."""

from functools import singledispatch
from typing import Literal, TypeAlias

from coupsur.games.contract.rules import Rules
from coupsur.games.families.grid.rules import GridRules

BoardMethod: TypeAlias = Literal["marks", "write", "write_many"]


@singledispatch
def is_plain(rules: Rules, method: BoardMethod) -> bool:
    """Whether the game's method behaves exactly like that of `GridRules`."""
    return isinstance(rules, GridRules) and getattr(type(rules), method) is getattr(GridRules, method)
