"""Write a file atomically: it is either complete or left as it was."""

import os
import shutil
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coupsur.games.contract.errors import WriteError

_FINISHING_SECONDS = 5

_drafts: set[Path] = set()
_scratch_folders: set[str] = set()
_finishing = threading.Lock()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a temporary path that takes the place of `path` only if the block succeeds."""
    with _draft_for(path) as (draft, target):
        yield draft
        with _finishing:
            with draft.open("ab") as file:  # or a power cut could leave neither the old file nor the new
                os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
            draft.replace(target)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder, which `abandon_drafts` removes too."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _scratch_folders.add(folder)
        yield Path(folder)
    _scratch_folders.discard(folder)


def abandon_drafts() -> None:
    """Remove all temporary files, before the process exits without unwinding.

    No file is replaced afterwards.
    """
    _finishing.acquire(timeout=_FINISHING_SECONDS)
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()
    for folder in list(_scratch_folders):
        shutil.rmtree(folder, ignore_errors=True)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now the error that `replacing` would raise later. No file is left behind."""
    with _draft_for(path):
        pass


@contextmanager
def _draft_for(path: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    """Yield an empty temporary file, which is removed afterwards, and the resolved target beside it."""
    try:
        target = Path(os.path.realpath(os.path.expanduser(path)))
        if target.exists() and not target.is_file():
            raise WriteError(
                f"cannot write {path}: it is {'a folder' if target.is_dir() else 'not a plain file'}"
            )
        draft = target.with_name(f".{uuid.uuid4().hex}{Path(path).suffix}")
        _drafts.add(draft)
        try:
            draft.touch()
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
            _drafts.discard(draft)
    except OSError as error:
        raise WriteError(f"cannot write {path}: {error.strerror or error}") from None
