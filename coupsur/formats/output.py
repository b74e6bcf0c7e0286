"""Write a file whole, or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coupsur.games.contract.errors import WriteError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a temporary path that takes the place of `path` only if the block succeeds."""
    try:
        target = Path(os.path.realpath(os.path.expanduser(path)))
        if target.exists() and not target.is_file():
            raise WriteError(
                f"cannot write {path}: it is {'a folder' if target.is_dir() else 'not a plain file'}"
            )
        draft = target.with_name(f".{uuid.uuid4().hex}{Path(path).suffix}")
        draft.touch()
        try:
            yield draft
            with draft.open("ab") as file:  # or a power cut could leave neither the old file nor the new
                os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror or error}") from None
