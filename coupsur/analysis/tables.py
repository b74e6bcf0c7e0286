"""A game's outcome table: as one DataFrame, in batches, or streamed to a file."""

import os
import shutil
from collections.abc import Iterator
from typing import Any, Unpack

import pandas as pd

from coupsur.analysis.training import ARRAYS_SUFFIX, export_arrays
from coupsur.answers.registry import analyst_for
from coupsur.formats.exports import EXCEL_ROWS, LEAST_BYTES_A_ROW, checked_suffix, write_batches
from coupsur.formats.output import replacing
from coupsur.frames.arrays import MoveForm
from coupsur.frames.rows import Rows
from coupsur.games.contract.errors import InputError
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game


def table(
    name: GameLike,
    where: str | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """One row for each position that `stats` counts: position, value, remoteness, best_move, the game's columns.

    A game with points also has `margin`. A game of chance has a row of odds for each position that its start can reach.
    """
    return _rows(name, where, sample, seed, limits).frame()


def table_batches(
    name: GameLike,
    where: str | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> Iterator[pd.DataFrame]:
    """The rows of `table` in DataFrames of up to 65,536 rows, so that a table of any size can be read."""
    return filter(len, _rows(name, where, sample, seed, limits).batches())


def export_table(
    name: GameLike,
    out: str | os.PathLike[str],
    where: str | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    moves: MoveForm | None = None,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Write the outcome table in the format that the file's ending names. Return what was written.

    A `.npz` file holds what `arrays` returns, and it alone takes `moves`.
    """
    if os.fspath(out).lower().endswith(ARRAYS_SUFFIX):
        return export_arrays(name, out, where, sample, seed, moves or "mask", limits)
    if moves is not None:
        raise InputError(f"--moves goes with a {ARRAYS_SUFFIX} file")
    suffix, selection = checked_suffix(out, also=ARRAYS_SUFFIX), _rows(name, where, sample, seed, limits)
    facts, run = selection.facts, selection.run
    with replacing(out) as draft:
        most = shutil.disk_usage(draft).free // LEAST_BYTES_A_ROW[suffix]
        why = f"the disk has room for at most {most:,}"
        if suffix == ".xlsx" and most > EXCEL_ROWS:
            most, why = EXCEL_ROWS, f"Excel takes at most {EXCEL_ROWS:,}"
        rows = write_batches(selection.refuse_above(most, f"{why}. Use --where or --sample."), draft, facts)
    return facts | {"out": str(out), "rows": rows, "seconds": round(run.elapsed(), 6)}


def _rows(name: GameLike, where: str | None, sample: int | None, seed: int, limits: Limits) -> Rows:
    return analyst_for(game(name).start, start_run(limits)).rows(where, sample, seed)
