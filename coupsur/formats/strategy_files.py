"""Read a strategy back, in any format that it can be written in. Only Parquet is read a part at a time."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from coupsur.formats.extras import extra
from coupsur.formats.position_files import HEADER_LINES, headers, table_rows
from coupsur.formats.position_lines import NumberedLine
from coupsur.formats.text import MOST_BYTES, read_lines
from coupsur.games.contract.errors import InputError

NEEDED = ("position", "best_move", "value")
_COLUMNS = (*NEEDED, "remoteness", "margin", "secured", "ends_here")
_ROWS_A_PART = 1 << 16
_LINES_A_CHECK = 1 << 12

# A function that reads one part, with or without its moves. The frame's index gives the row's number for
# error messages, in the file's `unit`.
Part = Callable[[bool], pd.DataFrame]


class StrategyFile(NamedTuple):
    facts: dict[str, Any]  # empty, unless the format stores metadata
    rows: int
    parts: Sequence[Part]
    unit: str


def open_strategy(path: str | os.PathLike[str], check_time: Callable[[], None]) -> StrategyFile:
    if (suffix := Path(path).suffix.lower()) == ".parquet":
        return _parquet(os.path.expanduser(path))
    if suffix == ".html":
        raise InputError(
            f"{path} is a booklet. Write the strategy as .parquet, .csv, .xlsx or .jsonl to check it"
        )
    lines = _lines(path, check_time)
    head = list(islice(lines, HEADER_LINES))
    is_json = head[0][1].lstrip().startswith("{") if head else suffix == ".jsonl"
    records = dict(_objects(path, chain(head, lines)) if is_json else _cells(path, head, lines))
    frame = (
        pd.DataFrame(list(records.values()), list(records), dtype=object)
        if records
        else pd.DataFrame(columns=NEEDED)
    )
    frame = frame[_known(path, list(frame))].astype("string")
    starts = range(0, len(frame), _ROWS_A_PART)
    return StrategyFile({}, len(frame), [partial(_slice, frame, start) for start in starts], "line")


def _lines(path: str | os.PathLike[str], check_time: Callable[[], None]) -> Iterator[NumberedLine]:
    for number, line in enumerate(read_lines(path, MOST_BYTES), start=1):
        if number % _LINES_A_CHECK == 0:
            check_time()
        if line.strip():
            yield number, line


def _slice(frame: pd.DataFrame, start: int, _moves: bool) -> pd.DataFrame:
    return frame.iloc[start : start + _ROWS_A_PART]


def _known(path: str | os.PathLike[str], names: list[str]) -> list[str]:
    if missing := [name for name in NEEDED if name not in names]:
        raise InputError(f"{path} is not a strategy of a game with values: it has no column '{missing[0]}'")
    if twice := [name for name in _COLUMNS if names.count(name) > 1]:
        raise InputError(f"{path} has two columns named '{twice[0]}'")
    return [name for name in _COLUMNS if name in names]


def _objects(
    path: str | os.PathLike[str], lines: Iterator[NumberedLine]
) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in lines:
        try:
            cells = dict(json.loads(line).items())
            "".join(map(str, cells.values())).encode()  # reject a lone surrogate, which JSON can escape
            yield number, cells
        except (ValueError, AttributeError, RecursionError):
            raise InputError(
                f"line {number} of {path} is not a JSON object of plain text and numbers"
            ) from None


def _cells(
    path: str | os.PathLike[str], head: list[NumberedLine], lines: Iterator[NumberedLine]
) -> Iterator[tuple[int, dict[str, Any]]]:
    found = next((its for its in headers(head) if "position" in its.names), None)
    if found is None:
        raise InputError(f"{path} is not a strategy: it has no column 'position'")
    names = [name.replace(" ", "_") for name in found.names]
    _known(path, names)
    below = chain((line for line in head if line[0] > found.number), lines)
    for number, cells in table_rows(below, found.delimiter, len(names)):
        if any(cells[len(names) :]):
            raise InputError(f"line {number} of {path} has more cells than the header")
        yield number, dict(zip(names, cells, strict=False))


def _parquet(path: str) -> StrategyFile:
    arrow, parquet = extra("pyarrow", "parquet"), extra("pyarrow.parquet", "parquet")
    with _refusing_damage(path):
        layout = parquet.read_metadata(path)
        facts = dict(json.loads((layout.metadata or {}).get(b"PANDAS_ATTRS", b"{}")))
        fields = layout.schema.to_arrow_schema()
    columns = _known(path, [field.name for field in fields if not arrow.types.is_nested(field.type)])
    labels = [name for name in ("best_move", "value", "secured") if name in columns]
    types = {arrow.string(): pd.StringDtype("pyarrow"), arrow.large_string(): pd.StringDtype("pyarrow")}

    def read(group: int, first: int, moves: bool) -> pd.DataFrame:
        with (
            _refusing_damage(path),
            parquet.ParquetFile(path, metadata=layout, read_dictionary=labels) as file,
        ):
            wanted = [name for name in columns if moves or name != "best_move"]
            table = file.read_row_group(group, wanted, use_threads=False)
            table.validate(full=True)
            frame = table.to_pandas(use_threads=False, ignore_metadata=True, types_mapper=types.get)
        return frame.set_axis(pd.RangeIndex(first, first + len(frame)))

    parts, rows = [], 0
    for group in range(layout.num_row_groups):
        parts.append(partial(read, group, rows + 1))
        rows += layout.row_group(group).num_rows
    return StrategyFile(facts, rows, parts, "row")


@contextmanager
def _refusing_damage(path: str) -> Iterator[None]:
    import pyarrow

    try:
        yield
    except (OSError, ValueError, TypeError, pyarrow.ArrowException) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else None
        raise InputError(
            f"cannot read {path}: {cause or 'it is not a Parquet file, or it is damaged'}"
        ) from None
