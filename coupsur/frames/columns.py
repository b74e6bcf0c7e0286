"""The columns that our DataFrames share, with their types."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Rules
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Game
from coupsur.solvers.contract import Basis
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED, VALUES

VALUE = pd.CategoricalDtype(VALUES, ordered=True)
_TYPES = {"value": VALUE, "remoteness": "Int64", "losing_replies": "Int64", "better": "string"}
# Beside a `value`, these hold a value or whole points. Beside odds, they hold fractions.
_TYPES_BESIDE_A_VALUE = {
    "before": VALUE,
    "margin": "Int64",
    "margin_before": "Int64",
    "estimate_before": "Int64",
    "estimate": "Int64",
}
_LAST = ("margin_of_error", "basis")  # so that the columns of release 0.1.0 keep their places


def about(chosen: Game, basis: Basis | None = None) -> dict[str, Any]:
    """The metadata for a DataFrame's `attrs` or an export.

    If `basis` varies by row, it is a column instead.
    """
    return {"game": chosen.name, "rules": chosen.rules} | ({"basis": basis} if basis else {})


def typed_frame(rows: Sequence[Mapping[str, Any]], first: Sequence[str] = ()) -> pd.DataFrame:
    """A DataFrame with our column types. It has the columns `first`, even with no rows, then any others."""
    names = dict.fromkeys([*first, *(name for row in rows for name in row)])
    is_valued = "value" in names and "draw" not in names
    types = _TYPES | (_TYPES_BESIDE_A_VALUE if is_valued else {})
    frame = pd.DataFrame(list(rows), columns=sorted(names, key=_LAST.__contains__))
    return frame.astype({name: kind for name, kind in types.items() if name in names})


def value_columns(rules: Rules, scores: Array, run: Run) -> dict[str, Any]:
    sizes = np.abs(scores)  # negative for UNKNOWN, by overflow
    is_timed = sizes > (END - 1 if run.values_only else UNTIMED)
    codes = np.where(scores == UNKNOWN, -1, np.sign(scores) + 1).astype(np.int8)
    columns = {
        "value": pd.Categorical.from_codes(codes, dtype=VALUE),
        "remoteness": pd.arrays.IntegerArray(END - sizes.astype(np.int64), ~is_timed),
    }
    if traits_of(rules).points:
        columns["margin"] = pd.arrays.IntegerArray(scores.astype(np.int64), (sizes < 0) | (sizes >= UNTIMED))
    return columns
