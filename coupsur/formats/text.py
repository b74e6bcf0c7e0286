"""Read text as people save it."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from coupsur.formats.extras import extra
from coupsur.games.contract.errors import InputError, LimitError

MOST_BYTES = 256 << 20
MOST_DRAWING_BYTES = 1 << 20
MOST_LINE = 100_000  # characters

_HEAD_BYTES = 4096
_XML_BYTES_A_CHARACTER = 16  # how much larger than its text a workbook may be, once unzipped
_ELSE_WINDOWS = "coupsur-cp1252"


def _as_windows(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_ELSE_WINDOWS, _as_windows)


def is_file(text: str) -> bool:
    """Whether the text names a file. Unlike `Path.is_file`, any text may be asked about."""
    return os.path.isfile(os.path.expanduser(text))


def read_text(path: str | os.PathLike[str], most: int = MOST_DRAWING_BYTES) -> str:
    return "".join(line + "\n" for line in read_lines(path, most))


def read_lines(path: str | os.PathLike[str], most: int) -> Iterator[str]:
    """Stream UTF-8, UTF-16 or Windows-1252. A workbook's first sheet comes tab-separated. `-` is stdin."""
    with opened(path, most) as file:
        head = file.peek(_HEAD_BYTES)
        lines = _sheet_lines(path, file, most) if head.startswith(b"PK\x03\x04") else _text_lines(file, head)
        size = 0
        for number, line in enumerate(lines, start=1):
            if "\0" in line:
                raise InputError(f"cannot read {path}: it is not a text file")
            if len(line) > MOST_LINE:
                raise LimitError(
                    f"line {number} of {path} is longer than {MOST_LINE:,} characters, the limit"
                )
            if (size := size + len(line) + 1) > most + 1:
                raise too_large(path, most)
            yield line.lstrip("\ufeff").rstrip("\x1a")


@contextmanager
def opened(path: str | os.PathLike[str], most: int) -> Iterator[io.BufferedReader]:
    """A file that is known to be too large is refused unread."""
    try:
        source: Any = _Unclosed(sys.stdin.buffer) if str(path) == "-" else io.FileIO(os.path.expanduser(path))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    try:
        with io.BufferedReader(source) as file:
            if isinstance(source, io.FileIO) and os.fstat(source.fileno()).st_size > most:
                raise too_large(path, most)
            yield file
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


class _Unclosed(io.RawIOBase):
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return int(self._stream.readinto(buffer))


def too_large(path: str | os.PathLike[str], most: int) -> LimitError:
    return LimitError(f"{path} is larger than {most >> 20} MiB, the limit for this kind of file")


def _encoding(head: bytes) -> tuple[str, str]:
    """The codec, and what is done with bytes that do not fit it."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32", "replace"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16", "replace"
    if head.count(0) * 3 > len(head):
        return "utf-16-le" if head[0] else "utf-16-be", "replace"
    return "utf-8-sig", _ELSE_WINDOWS


def decode(content: bytes) -> str:
    return content.decode(*_encoding(content[:_HEAD_BYTES]))


def _text_lines(file: io.BufferedReader, head: bytes) -> Iterator[str]:
    text = io.TextIOWrapper(file, *_encoding(head))
    while line := text.readline(MOST_LINE + 2):
        yield line.removesuffix("\n")


def _sheet_lines(path: str | os.PathLike[str], file: io.BufferedReader, most: int) -> Iterator[str]:
    import warnings
    import zipfile

    openpyxl = extra("openpyxl", "excel")
    try:
        book = file if file.seekable() else io.BytesIO(file.read(most))
        unzipped = sum(member.file_size for member in zipfile.ZipFile(book).infolist())
        if unzipped > (limit := min(most * _XML_BYTES_A_CHARACTER, MOST_BYTES)):
            raise too_large(f"{path}, unzipped,", limit)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            sheet = openpyxl.load_workbook(book, read_only=True, data_only=True).worksheets[0]
        sheet.reset_dimensions()  # some programs record them wrongly
        for row in sheet.iter_rows(values_only=True):
            cells = ("" if cell is None else str(cell).replace("\t", " ").replace("\n", "/") for cell in row)
            yield "\t".join(cells).rstrip("\t") or "\t"
    except LimitError:
        raise
    except Exception:  # the library raises whatever its zip and XML readers do
        raise InputError(f"cannot read {path}: it is not text, nor an .xlsx workbook") from None
