"""Columns of positions and moves, made and read in bulk."""

from typing import Any

import numpy as np
import pandas as pd

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import Lines, Rules
from coupsur.games.families.grid.bulk_writing import move_names, written


def position_column(rules: Rules, positions: Array) -> Any:
    if pd.StringDtype().storage == "pyarrow" and (texts := written(rules, positions)):
        import pyarrow

        content, bounds = map(pyarrow.py_buffer, texts)
        return pd.arrays.ArrowStringArray(
            pyarrow.LargeStringArray.from_buffers(len(positions), bounds, content)
        )
    return pd.array(rules.write_many(positions) if len(positions) else [], "string")


def move_column(rules: Rules, positions: Array, children: Array) -> Any:
    names, numbers = move_names(rules, positions, children)
    return pd.array(names, "string").take(numbers)


def lines_of(texts: pd.Series) -> Lines:
    """A column of texts as `Lines`.

    Arrow already stores strings end to end, so its buffers are used as is.
    """
    if texts.dtype.storage == "pyarrow" and len(texts):
        import pyarrow

        array = pyarrow.chunked_array(pyarrow.array(texts)).cast(pyarrow.large_string()).combine_chunks()
        _, bounds, content = (array := array.fill_null("") if array.null_count else array).buffers()
        ends = np.frombuffer(bounds, np.int64)[array.offset :][: len(texts) + 1]
        return _read_only(np.frombuffer(content or b"", np.uint8), ends)
    encoded = [text.encode(errors="replace") for text in texts.fillna("").tolist()]
    ends = np.cumsum([0, *map(len, encoded)])
    return _read_only(np.frombuffer(b"".join(encoded), np.uint8), ends)


def _read_only(content: Array, ends: Array) -> Lines:
    """Mark the arrays read-only, since Numba would compile a kernel again for writable ones."""
    content.flags.writeable = ends.flags.writeable = False
    return Lines(content, ends[:-1], ends[1:])
