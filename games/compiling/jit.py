"""How kernels are compiled and cached.

Kernels work on `int64` words throughout, because Numba turns a mix of signed and unsigned words into floats.
They release the GIL, and do no reference counting, so threads that share an array never contend for its
count. The price is that a kernel cannot allocate or assign one array to another: the caller passes every
buffer.
"""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeAlias

import numba
import numpy as np

from coupsur.games.compiling.code_cache import CodeCache
from coupsur.games.compiling.linked_code import link_twin, linked
from coupsur.games.compiling.pipeline import Pipeline, ScalarPipeline

Array: TypeAlias = np.ndarray[Any, Any]
Kernel: TypeAlias = Any
Sized: TypeAlias = Any  # an integer that a kernel casts to a NumPy type; to Numba it is still an integer

_ROOT = Path(__file__).parents[2]  # the folder that holds `games` and `solvers`
_OWN_PACKAGES = ("coupsur.games.", "coupsur.solvers.")
_HOME_OF_COPIES = "coupsur.games.compiling.snapshot"  # the module of the copies made of a user's functions
_IMPORT = re.compile(r"\n *(?:from ([\w.]+) )?import (\((?:#.*|[^)#])*\)|.*)")


def is_ours(thing: Any) -> bool:
    """Whether a class, a function or a kernel comes from our games, and not from a user's."""
    home = str(getattr(thing, "__module__", ""))
    return home.startswith("coupsur.games.") and home != _HOME_OF_COPIES


def kernel(function: Callable[..., Any], also_reads: Path | None = None, is_scalar: bool = False) -> Kernel:
    """Compile at the first call, and keep the machine code on disk.

    `also_reads` is a source file that the cached code depends on, though the function's file does not import
    it.
    """
    pipeline = ScalarPipeline if is_scalar else Pipeline
    dispatcher = numba.njit(
        nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=is_scalar, pipeline_class=pipeline
    )(function)
    return _cached(dispatcher, Path(function.__code__.co_filename), *filter(None, [also_reads]))


def scalar_kernel(function: Callable[..., Any]) -> Kernel:
    """Like `kernel`, for one whose loops run only a few times, such as over the seats or the cards of a hand.

    LLVM neither unrolls nor vectorises them, which would lengthen the compilation and speed nothing up.
    """
    return kernel(function, is_scalar=True)


def routine(function: Callable[..., Any]) -> Kernel:
    """Like `kernel`, for a large one that other kernels call.

    It is optimised only with its caller, and is not forced inline. A plain kernel would be optimised twice, and
    compiled again for each constant argument that it is given.
    """
    link_twin(dispatcher := kernel(function))
    return dispatcher


def step(function: Callable[..., Any]) -> Kernel:
    """A named step of a kernel, which LLVM inlines. Python cannot call it."""
    return linked(function, is_inlined=True)


def checked_kernel(function: Callable[..., Any], stamp: str) -> Kernel:
    """Compile a user's function: it may allocate, and an index out of bounds raises.

    It is cached only under a `stamp`, which must cover its code and every outside value compiled into it.
    """
    dispatcher = numba.njit(nogil=True, boundscheck=True)(function)
    return _cached(dispatcher, Path(__file__), extra=stamp) if stamp else dispatcher


def _cached(dispatcher: Kernel, *sources: Path, extra: str = "") -> Kernel:
    """Key the disk cache on every source file that the kernel imports. Numba checks only the kernel's own."""
    with suppress(RuntimeError, OSError):  # no source file or nowhere to write: compile on each run
        dispatcher._cache = CodeCache(dispatcher.py_func, "".join(map(sources_digest, sources)) + extra)
    return dispatcher


@cache
def sources_digest(path: Path) -> str:
    """A digest of a file and of all our modules that it imports, directly or indirectly."""
    digest, sources = hashlib.sha256(), [path]
    for source in sources:
        text, imported = _source(source)
        digest.update(text)
        sources += [file for file in imported if file not in sources]
    return digest.hexdigest()


@cache
def _source(path: Path) -> tuple[bytes, list[Path]]:
    """A file's text, and the files of ours that it imports.

    A regex is used, as `ast` would slow every command.
    """
    text, modules = path.read_bytes(), list[str]()
    for origin, listed in _IMPORT.findall("\n" + text.decode(errors="replace")):
        names = re.findall(r"([\w.]+)(?:\s+as\s+\w+)?", re.sub("#.*", "", listed))
        if origin.startswith(".") and path.is_relative_to(_ROOT):
            origin = resolve_name(origin, ".".join(["coupsur", *path.relative_to(_ROOT).parent.parts]))
        if origin:  # each name may be a module of that package
            modules += [origin, *(f"{origin}.{name}" for name in names)]
        else:  # `import a.b` gives `a` too
            modules += [name.rsplit(".", up)[0] for name in names for up in range(name.count(".") + 1)]
    ours = [module for module in modules if f"{module}.".startswith(_OWN_PACKAGES)]
    return text, list(dict.fromkeys(filter(None, map(_file_of, ours))))


@cache
def _file_of(module: str) -> Path | None:
    base = os.path.join(_ROOT, *module.split(".")[1:])
    return next(map(Path, filter(os.path.isfile, (os.path.join(base, "__init__.py"), f"{base}.py"))), None)
