"""Ways to harm a stored table, and to tell whether two are the same."""

import json
import logging
import os
import subprocess
import sys
import zlib
from pathlib import Path

from coupsur.solvers.storage.store import RECORD, Part, _write_sealed

ROOT = Path(__file__).parent.parent
_DROP_CAPABILITY, _OVERRIDE_PERMISSIONS = 24, 1


def only(folder, pattern):
    (path,) = folder.glob(pattern)
    return path


def flip(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def truncate(path):
    path.write_bytes(path.read_bytes()[:10])


def reseal(folder, edit):
    """Edit a part's record, and give it a valid checksum again."""
    record = json.loads((folder / RECORD).read_text())
    del record["sha256"]
    edit(record)
    _write_sealed(folder / RECORD, record)


def plant(folder, array, index, change):
    """Change one entry of an array, under valid checksums."""
    record = json.loads((folder / RECORD).read_text())
    part = Part(folder, record["facts"], record["checksums"])
    stored = part.array(array)
    number, offset = divmod(index, stored.chunk_rows)
    rows = stored.decode(number).copy()
    rows[offset] = change(rows[offset])
    stored.write(number * stored.chunk_rows, rows)
    reseal(folder, lambda record: record.update(checksums=part.checksums))


def contents(tables):
    """A checksum of each file that a reader can see."""
    files = (path.relative_to(tables) for path in tables.rglob("*") if path.is_file())
    seen = (file for file in files if not any(part.startswith(".") for part in file.parts))
    return {str(file): zlib.crc32((tables / file).read_bytes()) for file in seen}


def python(*arguments, **options):
    options = {"cwd": ROOT, "capture_output": True, "text": True, "timeout": 600} | options
    return subprocess.run([sys.executable, *map(str, arguments)], check=False, **options)


def heed_permissions():
    """For `preexec_fn`: root may write anywhere, unless it gives that up."""
    if os.geteuid() == 0:
        import ctypes

        ctypes.CDLL(None).prctl(_DROP_CAPABILITY, _OVERRIDE_PERMISSIONS, 0, 0, 0)


def set_writable(folder, writable):
    for path in (folder, *folder.rglob("*")):
        path.chmod(path.stat().st_mode & ~0o222 | 0o200 * writable)


def loopback(**options):
    """A Dask cluster that listens on this machine alone."""
    from distributed import LocalCluster

    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        host="127.0.0.1",
        protocol="tcp://",
        scheduler_port=0,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs=quiet,
        silence_logs=logging.CRITICAL,
        **options,
    )
