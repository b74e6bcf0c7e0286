"""Stream DataFrames to Parquet, CSV, Excel or JSON Lines."""

import io
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coupsur.formats.extras import extra
from coupsur.formats.output import scratch_folder
from coupsur.games.contract.errors import InputError, LimitError

EXCEL_ROWS = (1 << 20) - 1  # the rows that fit under the header
LEAST_BYTES_A_ROW = {".parquet": 8, ".csv": 30, ".jsonl": 90, ".xlsx": 30}
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CONVERTED = "|".join(
    [
        r"[=+@-].*",  # a formula
        r"\d*[.,]?\d+(e[+-]?\d+)?%?|\d{1,3}([ ,.]\d{3})+",  # a number
        rf"\d{{1,4}}([-/:.]\d{{1,4}}){{1,2}}|\d{{1,2}} [ap]m?|\d+[- ]?{_MONTH}|{_MONTH}[- ]?\d+",  # a date or a time
        "true|false",
    ]
)
_NEVER_FLOATS = {"string", "integer", "boolean", "categorical", "empty"}  # as `infer_dtype` names them

Batches = Iterator[pd.DataFrame]


def checked_suffix(out: str | os.PathLike[str], also: str = "") -> str:
    """The file's suffix. Raise InputError, before any solving, if that format cannot be written."""
    suffix = Path(out).suffix.lower()
    if suffix not in _WRITERS:
        raise InputError(
            f"cannot tell the format of {out}: its name must end in {', '.join([*_WRITERS, *also.split()])}"
        )
    if suffix in _NEEDS:
        extra(*_NEEDS[suffix])
    return suffix


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    """Write a DataFrame that has its game and rules in `attrs`."""
    if path.suffix.lower() == ".xlsx" and len(frame) > EXCEL_ROWS:
        raise LimitError(f"the table has {len(frame):,} rows, and Excel takes at most {EXCEL_ROWS:,}")
    write_batches(iter([frame]), path, frame.attrs)


def write_batches(batches: Batches, path: Path, about: dict[str, Any]) -> int:
    """Write the batches, and return the number of rows. `about` is stored too, if the format allows."""
    sizes = []

    def counted() -> Batches:
        for batch in batches:
            sizes.append(len(batch))
            yield batch

    _WRITERS[path.suffix.lower()](counted(), path, about)
    return sum(sizes)


def _parquet(batches: Batches, path: Path, about: dict[str, Any]) -> None:
    import pyarrow
    import pyarrow.parquet

    first = next(batches)
    # pandas 2 keeps text as objects, to which Arrow gives no type in a column that is empty or all missing.
    texts = [name for name in first if first[name].dtype == object and first[name].isna().all()]
    schema = pyarrow.Schema.from_pandas(first.astype(dict.fromkeys(texts, "string")), preserve_index=False)
    schema = schema.with_metadata(schema.metadata | {b"PANDAS_ATTRS": json.dumps(about)})  # DataFrame.attrs
    with pyarrow.parquet.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in filter(len, chain([first], batches)):
            writer.write_table(pyarrow.Table.from_pandas(batch, schema, preserve_index=False))


def _csv(batches: Batches, path: Path, _about: dict[str, Any]) -> None:
    """Write CSV.

    A cell has no type, so text that a spreadsheet would convert is prefixed with an apostrophe.
    """
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, batch in enumerate(batches):
            for name in {"position", "best_move", "move", "better"} & set(batch.columns):
                texts = batch[name].astype("string")
                if (is_at_risk := texts.str.fullmatch(_CONVERTED, case=False).fillna(False)).any():
                    batch = batch.assign(**{name: texts.mask(is_at_risk, "'" + texts)})
            batch.to_csv(file, index=False, header=number == 0, lineterminator="\n")


def _json_lines(batches: Batches, path: Path, _about: dict[str, Any]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for batch in filter(len, batches):
            file.write(_json_text(batch))


def _json_text(batch: pd.DataFrame) -> str:
    """A batch as JSON Lines. pandas is faster than `json`, but keeps only 15 decimals, so floats avoid it."""
    if all(pd.api.types.infer_dtype(column) in _NEVER_FLOATS for _, column in batch.items()):
        return str(batch.to_json(orient="records", lines=True).replace("\\/", "/"))
    encode, names = json.JSONEncoder(separators=(",", ":")).encode, list(batch.columns)
    return "".join(encode(dict(zip(names, cells, strict=True))) + "\n" for cells in _rows(batch))


def _rows(batch: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """The rows as Python values. Missing and infinite values become None, since JSON and Excel lack them."""
    is_held = batch.notna() & ~batch.isin([np.inf, -np.inf])
    return iter(batch.astype(object).where(is_held, None).itertuples(index=False, name=None))


def _excel(batches: Batches, path: Path, about: dict[str, Any]) -> None:
    """Write a workbook.

    Text cells are typed as text, so no position becomes a date, a number or a formula.
    """
    import xlsxwriter

    class ExactSheet(xlsxwriter.worksheet.Worksheet):
        def _xml_number_element(self, number: float, attributes: Iterable[tuple[str, Any]] = ()) -> None:
            """Write a number in full. xlsxwriter always writes 16 digits, and a float may need 17."""
            self._xml_start_tag("c", attributes)
            self.fh.write(f"<v>{number}</v></c>")

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    content = io.BytesIO()  # xlsxwriter cannot close a file that it failed to write
    with _plain_errors(), scratch_folder() as folder, ExitStack() as row_files:
        # As a context manager, a workbook would zip its rows even after an error, a limit or Ctrl-C.
        book = xlsxwriter.Workbook(content, options | {"tmpdir": folder})
        sheet, rules, row = book.add_worksheet("table", ExactSheet), book.add_worksheet("rules"), 0
        row_files.enter_context(sheet.row_data_fh)
        row_files.enter_context(rules.row_data_fh)
        for number, pair in enumerate({"game": about["game"], **about["rules"]}.items()):
            rules.write_row(number, 0, pair)
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 0, 40)
        for number, batch in enumerate(batches):
            if number == 0:
                sheet.write_row(0, 0, batch.columns)
            for cells in _rows(batch):
                sheet.write_row(row := row + 1, 0, cells)
        book.close()
    path.write_bytes(content.getbuffer())


@contextmanager
def _plain_errors() -> Iterator[None]:
    from xlsxwriter.exceptions import FileCreateError

    try:
        yield
    except FileCreateError as error:
        raise error.args[0] from None


_WRITERS: dict[str, Callable[[Batches, Path, dict[str, Any]], None]] = {
    ".parquet": _parquet,
    ".csv": _csv,
    ".xlsx": _excel,
    ".jsonl": _json_lines,
}
_NEEDS = {".parquet": ("pyarrow", "parquet"), ".xlsx": ("xlsxwriter", "excel")}
