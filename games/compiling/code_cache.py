"""Cache each kernel's machine code on disk, in a way that never loads the wrong code after a failure.

Numba writes an index and then the code that it names. A kill or a full disk between the two, or two processes
at once, would leave the index naming stale code. Here each signature has one file, under its own checksum.
"""

import hashlib
import itertools
import os
import pickle
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_SEAL_BYTES = 32


def _number_symbols_apart() -> None:
    """Keep the functions that this process compiles from sharing a symbol with those of any other.

    Numba ends each symbol with a counter that starts at 1 in every process. Cached code keeps its symbols, so
    two versions of a function could get the same one, and the linker would then run either in place of both.
    """
    FunctionIdentity._unique_ids = itertools.count(uuid.uuid4().int >> 64)


_number_symbols_apart()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_number_symbols_apart)


class CodeCache(FunctionCache):
    def __init__(self, function: Callable[..., Any], stamp: str) -> None:
        """Code that was saved under another `stamp` is never loaded."""
        super().__init__(function)
        checks = "-checked" if numba.config.BOUNDSCHECK else ""
        self._cache_file = _CodeFiles(Path(self.cache_path), self._impl.filename_base + checks, stamp)

    def _guard_against_spurious_io_errors(self) -> AbstractContextManager[None]:
        """A file that cannot be read or written costs a compilation, and nothing more."""
        return suppress(OSError)


class _CodeFiles:
    def __init__(self, folder: Path, name: str, stamp: str) -> None:
        self._folder, self._name, self._stamp = folder, name, f"{numba.__version__} {stamp}".encode()

    def _path(self, key: Any) -> Path:
        return self._folder / f"{self._name}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"

    def _seal(self, content: bytes) -> bytes:
        return hashlib.sha256(self._stamp + content).digest()

    def load(self, key: Any) -> Any:
        sealed = self._path(key).read_bytes()
        seal, content = sealed[:_SEAL_BYTES], sealed[_SEAL_BYTES:]
        if seal != self._seal(content):
            return None
        saved_key, code = pickle.loads(content)
        return code if saved_key == key else None

    def save(self, key: Any, code: Any) -> None:
        content, draft = dumps((key, code)), self._folder / f"{uuid.uuid4().hex}.tmp"
        try:
            draft.write_bytes(self._seal(content) + content)
            draft.replace(self._path(key))
        finally:
            draft.unlink(missing_ok=True)

    def flush(self) -> None:
        for path in self._folder.iterdir():
            if path.name.startswith(f"{self._name}."):
                path.unlink(missing_ok=True)
