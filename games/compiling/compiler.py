"""Observe Numba's compiler: when it runs, what it imports, and why it fails."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any, NamedTuple

from numba.core import entrypoints, event
from numba.core.errors import NumbaError

_watchers: list[tuple[Callable[[], None], Callable[[], None]]] = []


class _Listener(event.Listener):
    def __init__(self, started: Callable[[Any], None], ended: Callable[[], None] = lambda: None) -> None:
        self._started, self._ended = started, ended

    def on_start(self, happening: Any) -> None:
        self._started(happening.data)

    def on_end(self, _: Any) -> None:
        self._ended()


def around_loading(started: Callable[[], None], ended: Callable[[], None]) -> None:
    """From now on, call these before and after code is loaded. The pairs may nest.

    Numba holds its compiler lock both to compile and to read its cache. An import counts if it is made under
    `loading_code`.
    """
    _watchers.append((started, ended))
    event.register("numba:compiler_lock", _Listener(lambda _: started(), ended))


@contextmanager
def loading_code() -> Iterator[None]:
    """Mark a block, such as a lazy import, as time spent on loading code."""
    with ExitStack() as endings:
        for started, ended in _watchers:
            started()
            endings.callback(ended)
        yield


def before_compiling(tell: Callable[[], None]) -> None:
    """From now on, call this whenever a kernel has to be compiled, because the cache does not hold it."""

    def started(facts: dict[str, Any]) -> None:
        is_kernel = facts["dispatcher"].targetoptions.get("nogil")  # Numba's own helpers lack `nogil`
        if is_kernel and not str(facts["dispatcher"].py_func.__module__).endswith(
            ".inlining"
        ):  # that module's code is never cached
            tell()

    event.register("numba:compile", _Listener(started))


def finish_imports() -> None:
    """Import now what Numba would import at a kernel's first call, so that it is not timed there."""
    import_module("numpy.ma")
    entrypoints.init_all()


class CompileFault(NamedTuple):
    reason: str
    line: int | None


def compile_fault(error: Exception, file_name: str) -> CompileFault | None:
    """Why Numba refused a function, and at which line of the named file. None if the error is not Numba's."""
    if not isinstance(error, NumbaError):
        return None
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    reasons = (
        line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")
    )
    place = re.search(rf'{re.escape(file_name)}", line (\d+)', text)
    return CompileFault(next(reasons, ""), int(place[1]) if place else None)
