"""A folder of tables is a local path or an fsspec URL. This module gives both the same few operations."""

import math
import os
import shutil
import socket
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from coupsur.games.contract.errors import InputError, excerpt

_REMOVED = ".removed"


@dataclass(frozen=True)
class Url:
    """The methods of `Path` that the store uses, on any fsspec file system. Every failure is an OSError."""

    system: Any
    path: str

    def __truediv__(self, name: str) -> "Url":
        return Url(self.system, f"{self.path}/{name}")

    def __str__(self) -> str:
        return str(self.system.unstrip_protocol(self.path))

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> "Url":
        return Url(self.system, self.path.rpartition("/")[0])

    def call(self, method: str, *arguments: Any, **options: Any) -> Any:
        try:
            self.system.invalidate_cache()  # other machines write here too
            return getattr(self.system, method)(*arguments, **options)
        except OSError:
            raise
        except Exception as error:  # each file system has errors of its own
            raise OSError(str(error)) from None

    def exists(self) -> bool:
        return bool(self.call("exists", self.path))

    def is_dir(self) -> bool:
        return bool(self.call("isdir", self.path))

    def iterdir(self) -> list["Url"]:
        paths = (path.rstrip("/") for path in self.call("ls", self.path, detail=False))
        return [Url(self.system, path) for path in paths if path != self.path]

    def mkdir(self, parents: bool = False) -> None:
        self.call("makedirs", self.path, exist_ok=True)

    def read_bytes(self) -> bytes:
        return bytes(self.call("cat_file", self.path))

    def write_bytes(self, content: bytes) -> None:
        self.call("pipe_file", self.path, bytes(content))


Folder: TypeAlias = Path | Url


def folder_at(place: "str | os.PathLike[str] | Url") -> Folder:
    if isinstance(place, Url):
        return place
    if not isinstance(place, str) or "://" not in place:
        return Path(os.path.expanduser(place))
    try:
        from fsspec.core import url_to_fs
        from fsspec.implementations.local import LocalFileSystem
    except ImportError:
        raise InputError(
            'a URL of tables needs fsspec. In the coupsur folder, install it with: pip install ".[dask]"'
        ) from None
    try:
        system, path = url_to_fs(place)
    except Exception as error:  # an unknown protocol, a missing package, or the file system's own refusal
        raise InputError(f"cannot open the tables at {place}: {error}") from None
    if isinstance(system, LocalFileSystem):
        return Path(path)
    _check_bucket(url := Url(system, path.rstrip("/")))
    return url


def _check_bucket(url: Url) -> None:
    """Refuse a bucket that does not exist, since `makedirs` would create a mistyped one.

    An object store is recognised by its `split_path` method.
    """
    if not hasattr(url.system, "split_path"):
        return
    bucket = Url(url.system, url.path.partition("/")[0])
    try:
        if bucket.path and (bucket.exists() or url.exists()):  # credentials may cover just one folder
            return
    except OSError as error:
        raise InputError(f"cannot open the tables at {url}: {error}") from None
    raise InputError(
        f"there is no bucket {excerpt(bucket.path)}, or it cannot be reached with these credentials. Check the "
        f"name in {url}, or create the bucket: coupsur never does."
    )


def subfolders(folder: Folder) -> list[Folder]:
    found = [child for child in folder.iterdir() if child.is_dir()] if folder.is_dir() else []
    return sorted(found, key=lambda child: child.name)


def move(source: Folder, target: Folder, last: str | None = None, holding: Iterable[str] = ()) -> None:
    """Move a file or a folder. A folder counts as having arrived once it holds the file `last`.

    A local folder moves in one step. An object store cannot do that, so `last` is moved after all the rest.
    An object store also lets a writer carry on in a folder that was removed, so this checks that the files in
    `holding` are still there.
    """
    if isinstance(source, Path) and isinstance(target, Path):
        source.replace(target)
        return
    assert isinstance(source, Url)
    assert isinstance(target, Url)
    if last is not None:
        if (target / last).exists():
            raise FileExistsError(str(target))
        names = {path.removeprefix(f"{source.path}/") for path in source.call("find", source.path)} - {last}
        if lost := set(holding) - names:
            raise FileNotFoundError(f"{source / min(lost)} was removed while its part was being written")
        for folder in {(target / name).parent for name in (last, *names)}:
            folder.mkdir()
        if names:
            source.call("copy", *([(end / name).path for name in sorted(names)] for end in (source, target)))
        source, target = source / last, target / last
    source.call("mv", source.path, target.path)


def remove(folder: Folder, first: str) -> None:
    """Remove a folder so that no reader takes what is left for complete.

    A local folder is renamed first. At a URL, every file called `first` is removed first.
    """
    if isinstance(folder, Path):
        renamed = folder.rename(folder.with_name(f".{uuid.uuid4().hex}{_REMOVED}"))
        shutil.rmtree(renamed, onerror=_unless_gone)
        for left in folder.parent.glob(f".*{_REMOVED}"):  # left by a process that was killed at this step
            sweep_away(left)
        return
    for path in folder.call("find", folder.path):
        if path.endswith(f"/{first}"):
            folder.call("rm_file", path)
    with suppress(FileNotFoundError):
        folder.call("rm", folder.path, recursive=True)


def _unless_gone(_function: object, _path: str, failure: tuple[Any, BaseException, Any]) -> None:
    """Ignore a file that is already gone, since two processes may be removing the same files."""
    if not isinstance(failure[1], FileNotFoundError):
        raise failure[1]


def sweep_away(folder: Folder) -> None:
    """Remove what can be removed of a folder that nobody reads."""
    if isinstance(folder, Path):
        shutil.rmtree(folder, ignore_errors=True)
        return
    with suppress(OSError):
        folder.call("rm", folder.path, recursive=True)


def bytes_in(folder: Folder) -> int:
    if isinstance(folder, Url):
        return int(folder.call("du", folder.path))
    total = 0
    for top, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # a writer has just moved it
                total += os.path.getsize(os.path.join(top, name))
    return total


def last_change(folder: Folder) -> float:
    """When anything in the folder was last written, as a Unix time. Infinite where a URL has no file."""
    if isinstance(folder, Path):
        return max(path.lstat().st_mtime for path in (folder, *folder.rglob("*")))
    times = (folder.call("modified", path).timestamp() for path in folder.call("find", folder.path))
    return float(max(times, default=math.inf))


def free_bytes(folder: Folder) -> int | None:
    """The free disk space, or None if the file system does not report it."""
    if isinstance(folder, Url):
        return None
    folder = folder.absolute()
    return shutil.disk_usage(next(path for path in (folder, *folder.parents) if os.path.exists(path))).free


def check_shared(folder: Folder) -> None:
    """On a worker, check that it can see a folder that the client has just made."""
    if not folder.exists():
        raise InputError(
            f"the worker on {socket.gethostname()} does not see {folder}. Give --tables a folder that has the "
            "same path on every machine, or a URL."
        )
