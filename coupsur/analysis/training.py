"""Positions as NumPy arrays with exact labels, for training models: at once, in batches, or in a file."""

import os
from collections.abc import Iterator
from typing import Any, Unpack

import numpy as np

from coupsur.formats.output import replacing
from coupsur.frames.arrays import ArrayRows, MoveForm
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.skill import require_moves
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.registry import kind_of

ARRAYS_SUFFIX = ".npz"


def arrays(
    name: GameLike,
    where: str | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    moves: MoveForm = "mask",
    **limits: Unpack[Limits],
) -> dict[str, np.ndarray[Any, Any]]:
    """The rows of `table`, in the same order, as NumPy arrays. docs/training.md describes each array.

    The inputs are `planes` where the game has a board, `words`, `to_move` and `counts`. The labels are `value`
    (-1, 0 or 1) and `remoteness` or `margin`. By default `legal`, `move_value` and `move_remoteness` or `move_margin`
    have a column for each name in `moves`, which depends only on the rules. `moves="list"` gives an item for each
    legal move instead, and `moves="none"` leaves the moves out.
    """
    return _rows(name, where, sample, seed, moves, limits).whole()


def array_batches(
    name: GameLike,
    where: str | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    moves: MoveForm = "mask",
    **limits: Unpack[Limits],
) -> Iterator[dict[str, np.ndarray[Any, Any]]]:
    """The rows of `arrays` in batches of up to 65,536, so that a table of any size can be read."""
    rows = _rows(name, where, sample, seed, moves, limits)
    return rows.run.lending(rows.in_batches())


def export_arrays(
    name: GameLike,
    out: str | os.PathLike[str],
    where: str | None,
    sample: int | None,
    seed: int,
    moves: MoveForm,
    limits: Limits,
) -> dict[str, Any]:
    """Write a `.npz` file. It is built in memory, since `numpy.load` must hold each whole array anyway."""
    with replacing(out) as draft, draft.open("wb") as file:
        rows = _rows(name, where, sample, seed, moves, limits)
        found: dict[str, Any] = rows.whole()
        np.savez(file, **found)
    return rows.facts | {
        "out": str(out),
        "rows": len(found["value"]),
        "seconds": round(rows.run.elapsed(), 6),
    }


def _rows(
    name: GameLike, where: str | None, sample: int | None, seed: int, moves: MoveForm, limits: Limits
) -> ArrayRows:
    chosen = game(name)
    if kind_of(require_moves(chosen.definition)) != "value":
        raise InputError(
            f"{chosen.name} has chance or hidden information, so it has no exact values to label arrays with. "
            "Where its odds can be found exactly, `table` gives them as a DataFrame or in a .parquet file."
        )
    return ArrayRows(chosen, where, start_run(limits), sample, seed, moves)
