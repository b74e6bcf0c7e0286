"""Inspect kernels, and derive new ones from them. Numba calls the object that wraps a kernel a dispatcher."""

from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

from coupsur.games.compiling.jit import Kernel, kernel
from coupsur.games.compiling.pipeline import ScalarPipeline


def python_function(function: Kernel) -> Callable[..., Any]:
    """The function that a kernel is compiled from. A plain function is returned as it is."""
    return function.py_func if hasattr(function, "py_func") else function


def is_loaded(function: Kernel) -> bool:
    """Whether this process has compiled the kernel, or read it from the cache."""
    return bool(function.signatures)


def specialised(loop: Kernel, origin: Kernel, **steps: Kernel) -> Kernel:
    """A copy of `loop` that calls these steps in place of its globals of the same names.

    The steps are built from the kernel `origin`. The copy is cached separately for each module that defines
    an `origin`, and is compiled again when that module changes.
    """
    copy = FunctionType(loop.py_func.__code__, loop.py_func.__globals__ | steps)
    copy.__qualname__ += "_" + origin.py_func.__module__.replace(".", "_")
    is_scalar = loop._compiler.pipeline_class is ScalarPipeline
    return kernel(copy, also_reads=Path(origin.py_func.__code__.co_filename), is_scalar=is_scalar)
