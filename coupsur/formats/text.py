"""Read a user's file as lines of text, within the limits on its size."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import cast

from coupsur.formats import workbooks
from coupsur.games.contract.errors import InputError, LimitError

MOST_BYTES = 256 << 20
MOST_DRAWING_BYTES = 1 << 20
MOST_LINE = 100_000  # characters

_BLOCK_BYTES = 1 << 16
_XML_BYTES_A_CHARACTER = 16  # how much larger than its text a workbook may be, once unzipped
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)")


def is_file(text: str) -> bool:
    """Whether the text names a file. Unlike `Path.is_file`, this never raises, whatever the text."""
    return os.path.isfile(os.path.expanduser(text))


def read_text(path: str | os.PathLike[str], most: int = MOST_DRAWING_BYTES) -> str:
    return "".join(line + "\n" for line in read_lines(path, most))


def read_lines(path: str | os.PathLike[str], most: int) -> Iterator[str]:
    """The lines of a text file, or the tab-separated rows of a workbook's first sheet."""
    size = 0
    for number, line in enumerate(_lines(path, most), start=1):
        if "\0" in line:
            raise InputError(f"cannot read {path}: it is not a text file")
        if len(line) > MOST_LINE:
            raise LimitError(f"line {number} of {path} is longer than {MOST_LINE:,} characters, the limit")
        if (size := size + len(line) + 1) > most + 1:  # a workbook's text may be larger than its file
            raise _too_large(path, most)
        yield line.lstrip("\ufeff").rstrip("\x1a")


def read_content(path: str | os.PathLike[str], most: int) -> bytes:
    """The bytes of a file, or of standard input for `-`. A file that is too large is refused unread."""
    is_stdin, content = str(path) == "-", bytearray()
    try:
        with nullcontext(sys.stdin.buffer) if is_stdin else open(os.path.expanduser(path), "rb") as file:
            if not is_stdin and os.fstat(file.fileno()).st_size > most:
                raise _too_large(path, most)
            while block := file.read(_BLOCK_BYTES):  # a pipe does not tell its size
                content += block
                if len(content) > most:
                    raise _too_large(path, most)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    return bytes(content)


def decode(content: bytes) -> str:
    """The text of UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte-order mark.

    Statistical detectors are not used, since they take a short drawing of `#` and `.` for Chinese. Latin-1
    fits any bytes, which keeps Beautiful Soup from asking such a detector.
    """
    from bs4 import UnicodeDammit  # it takes a tenth of a second, and most commands read no file

    if not content:  # the library would warn of it
        return ""
    encodings = [json.detect_encoding(content), "windows-1252", "latin-1"]
    return cast(str, UnicodeDammit(content, user_encodings=encodings).unicode_markup)


def _lines(path: str | os.PathLike[str], most: int) -> Iterator[str]:
    content = read_content(path, most)
    if not workbooks.is_zipped(content):
        return (line[1] for line in _LINE.finditer(decode(content)))
    if workbooks.unzipped_size(path, content) > (limit := min(most * _XML_BYTES_A_CHARACTER, MOST_BYTES)):
        raise _too_large(f"{path}, unzipped,", limit)
    return workbooks.sheet_lines(path, content)


def _too_large(path: str | os.PathLike[str], most: int) -> LimitError:
    return LimitError(f"{path} is larger than {most >> 20} MiB, the limit for this kind of file")
