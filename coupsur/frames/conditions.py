"""`--where`: the comparisons of a pandas query, read without running any code.

A condition is evaluated in three-valued logic: a comparison on a missing column is unknown. So a whole tier
can be tested before its positions are known.
"""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError, excerpt, suggest
from coupsur.games.contract.sides import side_called

_MOST_CHARACTERS = 1000
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: np.isin,
    ast.NotIn: lambda column, items: ~np.isin(column, items),
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mod: np.mod,
}
_AS_WORDS = {"&": " and ", "|": " or ", "~": " not ", "=": "==", "`": ""}  # as pandas reads them


class Condition:
    def __init__(self, text: str, columns: Collection[str], sides: Sequence[str] = ()) -> None:
        self._text = text
        if len(text) > _MOST_CHARACTERS:
            raise self._error(f"it is longer than {_MOST_CHARACTERS} characters")
        spelled = re.sub(r"""'[^']*'|"[^"]*"|[&|~`]|[<>!=]?=""", lambda m: _AS_WORDS.get(m[0], m[0]), text)
        try:
            with warnings.catch_warnings(action="ignore"):  # such as Python's warning about a stray backslash
                self._tree = ast.parse(spelled.strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._error("write comparisons such as counters <= 8, joined by and, or, not") from None
        self._bounds(self._tree, {})  # refuses anything but comparisons
        self.columns = {node.id for node in ast.walk(self._tree) if isinstance(node, ast.Name)}
        for name in sorted(self.columns - set(columns)):
            known = f"The columns are {', '.join(columns)}." if columns else "This game has no tiers."
            raise self._error(
                f"there is no column {name!r}.{suggest(name, columns)} {known} Text needs quotes"
            )
        _respell_sides(self._tree, sides)

    def may_hold(self, columns: Mapping[str, Array], rows: int) -> Array:
        """Whether each row can pass. Exact when every column of the condition is given."""
        try:
            with np.errstate(all="ignore"):
                return np.broadcast_to(self._bounds(self._tree, columns)[1], rows)
        except (TypeError, ValueError, OverflowError):
            raise self._error("it compares a number with text") from None

    def _bounds(self, node: ast.expr, columns: Mapping[str, Array]) -> tuple[Any, Any]:
        """Two masks: the rows where the node is certainly true, and those where it may be true."""
        if isinstance(node, ast.BoolOp):
            join = np.logical_and if isinstance(node.op, ast.And) else np.logical_or
            surely, maybe = zip(*(self._bounds(part, columns) for part in node.values), strict=True)
            return reduce(join, surely), reduce(join, maybe)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            surely, maybe = self._bounds(node.operand, columns)
            return np.logical_not(maybe), np.logical_not(surely)
        if not isinstance(node, ast.Compare) or any(type(op) not in _OPERATORS for op in node.ops):
            raise self._error("it may only compare columns, as in counters <= 8")
        terms = [self._term(term, columns) for term in (node.left, *node.comparators)]
        if any(term is None for term in terms):
            return False, True
        tests = [_compare(op, *pair) for op, pair in zip(node.ops, pairwise(terms), strict=True)]
        return (reduce(np.logical_and, tests),) * 2

    def _term(self, node: ast.expr, columns: Mapping[str, Array]) -> Any:
        """The value of a term, or None if it depends on a column that is not given."""
        if isinstance(node, ast.Name):
            return columns.get(node.id)
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            left, right = self._term(node.left, columns), self._term(node.right, columns)
            return None if left is None or right is None else _OPERATORS[type(node.op)](left, right)
        try:
            constant = ast.literal_eval(node)
        except (ValueError, TypeError):
            constant = None
        items = list(constant) if isinstance(constant, list | tuple | set) else [constant]
        if not all(isinstance(item, int | float | str) for item in items):
            raise self._error("it may only compare columns, numbers and quoted text")
        return items if isinstance(constant, list | tuple | set) else constant

    def _error(self, why: str) -> InputError:
        return InputError(f"cannot read the condition {excerpt(self._text)}: {why}")


def _respell_sides(tree: ast.expr, sides: Sequence[str]) -> None:
    """Replace any name of a side that is compared with `to_move` by the game's own name for it."""
    for comparison in (node for node in ast.walk(tree) if isinstance(node, ast.Compare)):
        parts = list(ast.walk(comparison))
        if not any(isinstance(part, ast.Name) and part.id == "to_move" for part in parts):
            continue
        for text in (part for part in parts if isinstance(part, ast.Constant)):
            if isinstance(text.value, str) and (side := side_called(sides, text.value)) is not None:
                text.value = sides[side]


def _compare(op: ast.cmpop, left: Any, right: Any) -> Any:
    if (np.asarray(left).dtype.kind in "OU") != (np.asarray(right).dtype.kind in "OU"):
        raise TypeError
    if isinstance(right, list):  # pandas reads `== [...]` as `in`
        return _OPERATORS[ast.NotIn if isinstance(op, ast.NotEq | ast.NotIn) else ast.In](left, right)
    return _OPERATORS[type(op)](left, right)
