"""Staging folders: each writer has its own, and clears away those whose writers have died.

A folder is named `SCOPE-PID-TIME-RANDOM`. A writer can tell at once whether another of its scope is alive:

- For a local folder on Linux, the scope is the running kernel and the mounted file system. The writer holds
  a lock on its folder, which every container sees, and which the kernel releases when the writer dies.
- Otherwise the scope is the set of processes that share process ids, and the writer is looked up by its id.

A host name proves nothing, since containers and machines may share one. To writers of other scopes, a writer
shows that it is alive by a heartbeat: it adds an empty file `.alive-TIME` every few minutes.

No name here has an `@`, because the first release of coupsur removes any folder named `HOST@PID@RANDOM` on
its host whose process it cannot see.
"""

import hashlib
import os
import re
import socket
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from coupsur.solvers.storage.folders import Folder, last_change, remove, subfolders, sweep_away

if sys.platform != "win32":
    import fcntl

_BEAT_SECONDS = 300
_DAY = 24 * 3600  # a writer of another scope that is silent for this long is taken for dead
_WEEK = 7 * _DAY  # the same for a writer with no heartbeat, or whose process id is still in use
_NAME = re.compile(r"(?P<scope>\w+)-(?P<pid>[0-9]+)-(?P<time>[0-9]+)-\w+")
_BEAT = ".alive-"
_NO_SCOPE = "none"
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")  # drawn at random when the kernel starts


@contextmanager
def staging_folder(parent: Folder, record: str) -> Iterator[Folder]:
    """A new folder in `parent` that lasts for the block. `record` names the file that completes a part."""
    if isinstance(parent, Path):
        parent.mkdir(parents=True, exist_ok=True)
    scope = _scope(parent)
    for other in subfolders(parent):  # first, since they may be what fills the disk
        with suppress(OSError):  # its writer has just ended, or it is another user's
            if _is_abandoned(other, scope):
                remove(other, first=record)
    rest = f"{os.getpid()}-{int(time.time())}-{uuid.uuid4().hex}"
    with ExitStack() as stack:
        if isinstance(parent, Path) and sys.platform == "linux":
            # The folder has no scope until it is locked, so that nobody takes the missing lock for a dead
            # writer.
            (path := parent / f"{_NO_SCOPE}-{rest}").mkdir()
            with suppress(OSError):  # on a file system with no locks, it keeps no scope
                stack.enter_context(_locked(path, fcntl.LOCK_SH))
                path = path.rename(parent / f"{scope}-{rest}")
            folder: Folder = path
        else:
            (folder := parent / f"{scope}-{rest}").mkdir()
            # In an object store, a folder exists only once it holds a file.
            if not isinstance(folder, Path):
                _beat(folder)
        stack.callback(sweep_away, folder)
        stack.enter_context(_beating(folder))
        yield folder


def _is_abandoned(folder: Folder, scope: str) -> bool:
    if not (writer := _NAME.fullmatch(folder.name)):
        return time.time() - last_change(folder) > _WEEK
    if writer["scope"] != scope or scope == _NO_SCOPE:
        return _is_silent(folder, int(writer["time"]), _DAY)
    if isinstance(folder, Path) and sys.platform == "linux":
        with suppress(BlockingIOError), _locked(folder, fcntl.LOCK_EX):
            return True
        return False
    import psutil  # slow to import, and not needed for a local folder on Linux

    return not psutil.pid_exists(int(writer["pid"])) or _is_silent(folder, int(writer["time"]), _WEEK)


def _is_silent(folder: Folder, started: int, seconds: int) -> bool:
    if time.time() - started <= seconds:
        return False
    beats = (re.fullmatch(f"{re.escape(_BEAT)}([0-9]+)", file.name) for file in folder.iterdir())
    return all(time.time() - int(beat[1]) > seconds for beat in beats if beat)


def _beat(folder: Folder) -> None:
    (folder / f"{_BEAT}{int(time.time())}").write_bytes(b"")


@contextmanager
def _beating(folder: Folder) -> Iterator[None]:
    def beat() -> None:
        while not has_ended.wait(_BEAT_SECONDS):
            with suppress(OSError):  # the next heartbeat may succeed
                _beat(folder)

    has_ended = threading.Event()
    (thread := threading.Thread(target=beat, daemon=True)).start()
    try:
        yield
    finally:
        has_ended.set()
        thread.join()


@contextmanager
def _locked(folder: Path, mode: int) -> Iterator[None]:
    """Raise BlockingIOError if another holds the lock, even another thread of this process."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def _scope(parent: Folder) -> str:
    if sys.platform != "linux":
        return _digest(socket.gethostname(), uuid.getnode())
    try:
        kernel = _BOOT_ID.read_text()
        if isinstance(parent, Path):
            # A network file system does not show a folder's lock to other machines or other mounts.
            return _digest(kernel, parent.stat().st_dev)
        # The processes of other users may be hidden, and clones of a running machine have one boot id.
        return _digest(kernel, os.readlink("/proc/self/ns/pid"), os.getuid(), socket.gethostname())
    except OSError:
        return _NO_SCOPE


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]
