"""Take a snapshot of a user's kernels, with every value that Numba would freeze into their machine code.

Numba reads globals, closures, defaults and module attributes once, at compile time, and a compiled helper
keeps those values. So this module never compiles the user's functions themselves. It compiles private copies,
which hold their own copies of every value they read. The digests are computed during the copying, so they
describe exactly the code that runs.
"""

import builtins
import dis
import hashlib
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import builtin_registry
from numba.extending import register_jitable

from coupsur.games.compiling.jit import Kernel, checked_kernel, is_ours, sources_digest
from coupsur.games.compiling.signatures import EVERY_SIGNATURE

# Numba recognises these modules and their functions by identity, so they are not copied. `coupsur` is safe to
# list because its constants never change.
_LIBRARIES = {"builtins", "cmath", "coupsur", "heapq", "math", "numba", "numpy", "operator", "random"}
_PLAIN = (type(None), type(...), int, float, complex, str, bytes, np.dtype, numba.types.Type)

_compiled: dict[str, dict[str, Kernel]] = {}  # by `code_digest`


class Snapshot:
    """Private copies of a user's kernels, with two digests of them.

    `digest` covers the bytecode and the values, and keys stored tables. `code_digest` keys the machine code,
    so it also covers things that change no result: file paths, NumPy's version and the source of our helpers.
    `is_whole` is false if a kernel uses something that cannot be inspected, such as a C function.
    """

    def __init__(self, kernels: Mapping[str, FunctionType], has_source: bool) -> None:
        """The machine code is cached on disk only if the game has source files (`has_source`)."""
        self._has_source, self.is_whole = has_source, True
        self._values, self._code = hashlib.sha256(), hashlib.sha256(np.__version__.encode())
        self._copies: dict[Any, tuple[int, Any]] = {}  # of functions and modules, numbered as they are met
        self._attributes: set[str] = set()  # every name that a function might look up in a module
        self._helpers: list[FunctionType] = []
        self._signatures: dict[CPUDispatcher, list[Any]] = {}
        self.kernels = {}
        for name, function in kernels.items():
            self._note(name)
            self.kernels[name] = self._fill(self._blank(function), function)
        while self._fill_modules():
            pass
        self.is_whole &= "objmode" not in self._attributes
        self.digest = self._values.hexdigest()
        self.code_digest = hashlib.sha256(self._values.digest() + self._code.digest()).hexdigest()

    def compiled(self) -> dict[str, Kernel]:
        """Compile the copies.

        They are cached, in memory or on disk, only if the digest covers all they use.
        """
        if self.is_whole and self.code_digest in _compiled:
            return _compiled[self.code_digest]
        for helper in self._helpers:
            register_jitable(boundscheck=True)(helper)
        for dispatcher, signatures in self._signatures.items():
            for signature in signatures:
                dispatcher.compile(signature)
            dispatcher.disable_compile()
        stamp = self.code_digest if self.is_whole and self._has_source else ""
        kernels = {name: checked_kernel(its, stamp and stamp + name) for name, its in self.kernels.items()}
        for name, kernel in kernels.items():
            kernel.compile(EVERY_SIGNATURE[name])
        if self.is_whole:
            _compiled[self.code_digest] = kernels
        return kernels

    def _note(self, *facts: Any) -> None:
        self._values.update(repr(facts).encode())

    def _copy(self, value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            self._note(value.dtype.descr, value.shape, hashlib.sha256(value.tobytes()).hexdigest())
            return value.copy("K")
        if isinstance(value, Enum):
            self._note(value.name)
            self._copy(type(value))
        elif isinstance(value, _PLAIN):
            self._note(value)
        elif isinstance(value, tuple):
            self._note(len(value), getattr(value, "_fields", None))
            return getattr(value, "_make", tuple)([self._copy(item) for item in value])
        elif isinstance(value, slice | range):
            self._note(value)
        elif isinstance(value, ModuleType) and value.__name__.partition(".")[0] in _LIBRARIES:
            self._note(value.__name__)
        elif isinstance(value, ModuleType):
            return self._copy_once(value)
        elif _is_provided(value):
            self._note_provided(value)
        elif isinstance(value, CPUDispatcher) or (inspect.isfunction(value) and not _is_overloaded(value)):
            return self._copy_once(value)
        elif isinstance(value, type) and issubclass(value, Enum):
            self._copy(tuple((name, member.value) for name, member in value.__members__.items()))
        elif isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
            self._copy((value._fields, tuple(getattr(value, "_field_defaults", {}).values())))
        else:
            self._note(type(value).__name__)
            self.is_whole &= isinstance(value, type) and issubclass(value, BaseException)
        return value

    def _note_provided(self, value: Any) -> None:
        """Add a function of ours or of a library to the digests.

        Its name goes into `digest`. Its module may change between releases, so that goes only into
        `code_digest`.
        """
        self._note(value.__name__)
        home = getattr(value, "__module__", None) or "numpy"
        self._code.update(home.encode())
        if is_ours(value):
            self._code.update(sources_digest(Path(str(sys.modules[home].__file__))).encode())
            for cell in getattr(getattr(value, "py_func", value), "__closure__", None) or ():
                self._copy(cell.cell_contents)
        if inspect.isfunction(value) and home.partition(".")[0] not in _LIBRARIES:
            self._helpers.append(value)

    def _copy_once(self, original: Any) -> Any:
        """Copy a function or a module, once.

        The copy is registered before it is filled, to allow recursion.
        """
        if original in self._copies:
            self._note("again", self._copies[original][0])
            return self._copies[original][1]
        number = len(self._copies)
        if isinstance(original, ModuleType):
            self._note("module")
            return self._copies.setdefault(original, (number, ModuleType(f"snapshot_{number}")))[1]
        function = getattr(original, "py_func", original)
        copy = blank = self._blank(function)
        if isinstance(original, CPUDispatcher):
            copy = CPUDispatcher(blank, original.locals, dict(original.targetoptions))
            if not original._can_compile:
                self._signatures[copy] = original.nopython_signatures
            options = {name: _text(option) for name, option in original.targetoptions.items()}
            self._note(sorted(options.items()), sorted(original.locals.items()), self._signatures.get(copy))
        else:
            self._helpers.append(blank)
        self._copies[original] = number, copy
        self._fill(blank, function)
        return copy

    def _blank(self, function: FunctionType) -> FunctionType:
        """A copy of the function, without its globals and closure values.

        The copy belongs to this module, which Numba can import in any process that loads the cached code.
        """
        cells = tuple(CellType() for _ in function.__closure__ or ())
        defaults = tuple(map(self._copy, function.__defaults__ or ())) or None
        blank = FunctionType(function.__code__, {"__name__": __name__}, None, defaults, cells)
        keywords = sorted((function.__kwdefaults__ or {}).items())
        blank.__kwdefaults__ = {name: self._copy(value) for name, value in keywords} or None
        return blank

    def _fill(self, blank: FunctionType, function: FunctionType) -> FunctionType:
        code, names = function.__code__, set[str]()
        self._note(_text(code))
        self._code.update(f"{code.co_filename} {code.co_firstlineno} {code.co_qualname}".encode())
        for instruction in _instructions(code):
            if instruction.opname == "LOAD_GLOBAL":
                names.add(instruction.argval)
            elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_CONST"):  # for `getattr`
                self._attributes |= {instruction.argval} if isinstance(instruction.argval, str) else set()
        self.is_whole &= "objmode" not in names
        visible = vars(builtins) | function.__globals__
        for name in sorted(names & visible.keys() - {"__name__"}):
            self._note(name)
            blank.__globals__[name] = self._copy(visible[name])
        for cell, held in zip(blank.__closure__ or (), function.__closure__ or (), strict=True):
            with suppress(ValueError):  # an empty cell, which Numba will report
                cell.cell_contents = self._copy(held.cell_contents)
        return blank

    def _fill_modules(self) -> bool:
        """Copy the module attributes needed so far.

        Return whether there were any, as they may need others.
        """
        wanted = [
            (module, number, copy, name)
            for module, (number, copy) in self._copies.items()
            if isinstance(module, ModuleType)
            for name in sorted(self._attributes - set(dir(copy)))
            if hasattr(module, name)
        ]
        for module, number, copy, name in wanted:
            self._note(number, name)
            setattr(copy, name, self._copy(getattr(module, name)))
        return bool(wanted)


def _is_provided(value: Any) -> bool:
    """Whether this is a function or a class of ours, of NumPy, of Numba or of Python itself."""
    if isinstance(value, np.ufunc):
        return getattr(np, value.__name__, None) is value
    if not callable(value) or not isinstance(name := getattr(value, "__name__", None), str):
        return False
    home = str(getattr(value, "__module__", ""))
    if is_ours(value):
        return True
    is_library = home.partition(".")[0] in _LIBRARIES | sys.stdlib_module_names
    return is_library and getattr(sys.modules.get(home), name, None) is value


def _is_overloaded(function: FunctionType) -> bool:
    """Whether `numba.extending.overload` has replaced the function's body. `register_jitable` does not."""
    bodies = [
        getattr(template, "_overload_func", None)
        for known, kind in builtin_registry.globals
        if known is function
        for template in kind.templates
    ]
    return any(getattr(body, "__module__", None) != register_jitable.__module__ for body in bodies)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _text(value: Any) -> str:
    """As `repr`, but the same in every process, and with the contents of a code object."""
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
        return repr((value.co_code, value.co_exceptiontable, names, list(map(_text, value.co_consts))))
    return repr(sorted(map(repr, value)) if isinstance(value, set | frozenset) else value)
