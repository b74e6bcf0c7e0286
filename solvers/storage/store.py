"""The folder of stored tables. docs/tables.md gives the format.

A table belongs to one fingerprint of the rules, and is made of parts. A part is written in a staging
folder and moved into place, so it is there whole or not at all, and it never changes afterwards.
"""

import errno
import hashlib
import json
import os
import re
import zlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_data_path

from coupsur.games.contract.errors import CoupsurError, DamagedTable, WriteError
from coupsur.solvers.storage.folders import Folder, Url, folder_at, free_bytes, move, remove, subfolders
from coupsur.solvers.storage.staging import staging_folder

if TYPE_CHECKING:
    from coupsur.games.contract.rules import Rules
    from coupsur.solvers.storage.chunks import Chunked

FORMAT = 1
MANIFEST, RECORD = "manifest.json", "part.json"
_STAGING = ".staging"
_TABLE_NAME = re.compile(r"[\w-]+-[0-9a-f]{16}")


class Damage(DamagedTable):
    """A file has changed since it was written, so solving again repairs it.

    A table of other rules, or of a newer format, raises a plain `DamagedTable` instead.
    """

    where = why = ""


class Store:
    def __init__(self, folder: "str | os.PathLike[str] | Url | None" = None) -> None:
        if not (folder := folder or os.environ.get("COUPSUR_TABLES")):
            folder = user_data_path("coupsur") / "tables"
        self.folder = folder_at(folder)

    def shelf(self, rules: "Rules") -> "Shelf":
        """The table of these rules. Nothing is created until a part is written."""
        identity, fingerprint = rules.identity(), rules.fingerprint
        name = re.sub(r"[^a-z0-9]+", "-", identity["game"].lower())[:40]
        manifest = {"fingerprint": fingerprint, "game": rules.name, "rules": rules.settings}
        return Shelf(self.folder / f"{name}-{fingerprint[:16]}", manifest | {"identity": identity})

    def table_folders(self) -> list[Folder]:
        with reading(self.folder):
            return [folder for folder in subfolders(self.folder) if _TABLE_NAME.fullmatch(folder.name)]

    def free_space(self) -> int | None:
        return free_bytes(self.folder)


class Shelf:
    """The parts of one table."""

    def __init__(self, folder: Folder, manifest: dict[str, Any]) -> None:
        self.folder = folder
        self._manifest = manifest

    def names(self) -> list[str]:
        return part_names(self.folder)

    def check_manifest(self) -> None:
        manifest = read_sealed(self.folder / MANIFEST)
        if manifest["fingerprint"] != self._manifest["fingerprint"]:
            rules = " ".join(f"{key}={value}" for key, value in manifest["rules"].items())
            raise DamagedTable(
                f"{self.folder} holds the table of other rules: {manifest['game']} {rules}. Move it away, or "
                f"remove it with `coupsur tables --remove {self.folder.name}`."
            )

    def open(self, name: str) -> "Part | None":
        """The part, or None if it has not been stored."""
        with reading(self.folder):
            if not _is_there(self.folder / name):
                return None
        self.check_manifest()
        record = read_sealed(self.folder / name / RECORD)
        if (record["fingerprint"], record["part"]) != (self._manifest["fingerprint"], name):
            raise damaged(self.folder / name, "it belongs to other rules or to another part")
        return Part(self.folder / name, record["facts"], record["checksums"])

    @contextmanager
    def write(self, name: str) -> Iterator["Part"]:
        """Fill the part's `facts` and arrays in the block. If another process is first, its part stays."""
        with self.scratch() as staging:
            part = Part(staging / name, {}, {})
            part.folder.mkdir()
            yield part
            record = {"fingerprint": self._manifest["fingerprint"], "part": name}
            checksums = dict(sorted(part.checksums.items()))  # the same order however the threads ran
            _write_sealed(part.folder / RECORD, record | {"facts": part.facts, "checksums": checksums})
            try:
                move(part.folder, self.folder / name, last=RECORD, holding=checksums)
            except OSError:
                if not (self.folder / name / RECORD).exists():
                    raise

    def discard(self, name: str) -> None:
        with self.writing():
            remove(self.folder / name, first=RECORD)

    @contextmanager
    def scratch(self, new_manifest: bool = False) -> Iterator[Folder]:
        """A folder on the table's disk that lasts for the block."""
        with self.writing(), staging_folder(self.folder / _STAGING, RECORD) as staging:
            if (self.folder / MANIFEST).exists() and not new_manifest:
                self.check_manifest()
            else:
                _write_sealed(staging / MANIFEST, self._manifest)
                move(staging / MANIFEST, self.folder / MANIFEST)
            yield staging

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Turn any OSError in the block into a WriteError that names the folder of tables."""
        try:
            yield
        except OSError as error:
            raise WriteError(
                f"cannot store the table in {self.folder.parent}: {error.strerror or error}. "
                "What was stored before is intact. Choose another folder with --tables."
            ) from None


def part_names(table: Folder) -> list[str]:
    with reading(table):
        return [part.name for part in subfolders(table) if not part.name.startswith(".") and _is_there(part)]


def _is_there(part: Folder) -> bool:
    """Whether a part is stored.

    A local part arrives in one step, so one without its record is there but damaged. At a URL, such a part is
    still arriving.
    """
    return part.is_dir() if isinstance(part, Path) else (part / RECORD).exists()


class Part:
    """Named arrays, and `facts`: a small JSON object, such as the counts of a tier."""

    def __init__(self, folder: Folder, facts: dict[str, Any], checksums: dict[str, int]) -> None:
        self.folder = folder
        self.facts = facts
        self.checksums = checksums

    def array(self, name: str) -> "Chunked":
        return _chunked().open(self, name)

    def create(
        self, name: str, shape: tuple[int, ...], dtype: Any, chunk: int, codec: str = "zstd"
    ) -> "Chunked":
        """An array cut into chunks of `chunk` rows. Every chunk must then be written."""
        (self.folder / name).mkdir()
        return _chunked().create(self, name, shape, dtype, chunk, codec)

    def write(self, key: str, content: bytes) -> None:
        """Write one file, and record its checksum. `key` is its path inside the part."""
        self.checksums[key] = zlib.crc32(content)
        (self.folder / key).write_bytes(content)

    def read(self, key: str) -> bytes:
        """Read one file, and check it against its checksum."""
        with reading(self.folder / key):
            content = (self.folder / key).read_bytes()
        if zlib.crc32(content) != self.checksums.get(key):
            raise damaged(self.folder / key, "its checksum does not match")
        return content

    def check(self, key: str) -> int:
        """Check one file against its checksum, and return its size."""
        return len(self.read(key))

    def stamp(self, key: str) -> Hashable:
        """A cache key for a file, which stays the same in every opening of the table until it changes."""
        file = self.folder / key
        if not isinstance(file, Path):
            return object()
        with reading(file):
            status = file.stat()
        return str(file), self.checksums.get(key), status.st_ctime_ns, status.st_size


def _chunked() -> "type[Chunked]":
    """Import `Chunked` on first use, so that work which stores nothing loads neither Numba nor the codecs."""
    from coupsur.games.compiling.compiler import loading_code

    with loading_code():
        from coupsur.solvers.storage.chunks import Chunked
    return Chunked


def damaged(path: Folder, why: str) -> Damage:
    table = next(filter(_TABLE_NAME.fullmatch, re.split(r"[\\/]", str(path))[::-1]), path.name)
    error = Damage(
        f"the stored table is damaged at {path}: {why}. Mend it with `coupsur verify GAME --repair`, under the "
        f"same rules, or remove it with `coupsur tables --remove {table}`."
    )
    error.where, error.why = str(path), why
    return error


@contextmanager
def reading(path: Folder) -> Iterator[None]:
    """Report a missing or corrupt file as damage, but a lack of permission or of network as a plain error."""
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise damaged(path, "it is missing") from None
    except OSError as error:
        if error.errno == errno.EIO and isinstance(path, Path):
            raise damaged(path, "the disk cannot read it") from None
        raise CoupsurError(f"cannot read the stored tables at {path}: {error.strerror or error}") from None


def read_sealed(path: Folder) -> dict[str, Any]:
    """Read a JSON object that carries its format version and its own checksum."""
    with reading(path):
        text = path.read_bytes()
    try:
        content = json.loads(text)
        version, seal = content["format"], content.pop("sha256", None)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged(path, "it is not the JSON that was written") from None
    # The checksum tells a flipped bit in the version, which is damage, from a file of a newer release.
    if isinstance(version, int) and version > FORMAT and seal != _seal(content | {"format": FORMAT}):
        raise DamagedTable(
            f"{path} has format {version}, and this release reads up to {FORMAT}. Upgrade coupsur."
        )
    if seal != _seal(content):
        raise damaged(path, "its checksum does not match")
    return dict(content)


def _write_sealed(path: Folder, content: dict[str, Any]) -> None:
    content = json.loads(json.dumps({"format": FORMAT, **content}))
    indent = 1 if path.name == MANIFEST else None  # a record can be long, and indenting is ten times slower
    path.write_bytes(json.dumps(content | {"sha256": _seal(content)}, indent=indent).encode())


def _seal(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
