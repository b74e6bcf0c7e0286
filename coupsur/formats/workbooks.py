"""Read the first sheet of an `.xlsx` workbook as tab-separated lines."""

import io
import os
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from coupsur.formats.extras import extra
from coupsur.games.contract.errors import InputError


def is_zipped(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def unzipped_size(path: str | os.PathLike[str], content: bytes) -> int:
    with _refusing_other_files(path):
        return sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())


def sheet_lines(path: str | os.PathLike[str], content: bytes) -> Iterator[str]:
    """The lines of the first sheet. An empty row is a single tab, so that a board keeps it as a gap."""
    openpyxl = extra("openpyxl", "excel")
    with _refusing_other_files(path):
        with warnings.catch_warnings(
            action="ignore"
        ):  # the warnings concern styles and extensions, which are not read
            sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets[0]
        sheet.reset_dimensions()  # some programs record them wrongly
        for row in sheet.iter_rows(values_only=True):
            cells = ("" if cell is None else str(cell).replace("\t", " ").replace("\n", "/") for cell in row)
            yield "\t".join(cells).rstrip("\t") or "\t"


@contextmanager
def _refusing_other_files(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except Exception:  # the libraries raise whatever their zip and XML readers do
        raise InputError(f"cannot read {path}: it is not text, nor an .xlsx workbook") from None
