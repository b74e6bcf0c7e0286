"""Load a user's own game, from a `.py` file or a class, and compile its kernels."""

import inspect
import logging
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from coupsur.games.compiling.compiler import compile_fault
from coupsur.games.compiling.dispatchers import python_function
from coupsur.games.compiling.jit import is_ours
from coupsur.games.compiling.snapshot import Snapshot
from coupsur.games.contract.declarations import check_declarations, kernel_signatures, unread_kernels
from coupsur.games.contract.errors import CoupsurError, InputError
from coupsur.games.contract.provenance import PROVENANCE, Provenance
from coupsur.games.contract.rules import Rules
from coupsur.user_games.classes import SNAPSHOT, SOURCE, subclass
from coupsur.user_games.shipping import reduce_for_worker
from coupsur.user_games.sources import Source, from_file

# By the words in which Numba refuses a kernel.
_REMEDIES = {
    "reflected list": "A list that a kernel reads must be a tuple or a NumPy array",
    "Untyped global name": "A kernel can use numbers, tuples, NumPy arrays and plain functions of them. "
    "Work out anything else beforehand, as a constant of the file",
}


def load(given: Any, options: Callable[[type[Rules]], Mapping[str, str]]) -> Rules:
    """Load a game from a path or a class. `options` returns the rule options, once the class is known."""
    is_class = isinstance(given, type)
    if is_class and not issubclass(given, Rules):
        raise InputError(f"{given.__name__} is not a subclass of coupsur.Rules")
    with _blaming(given.__name__ if is_class else str(given)):
        if not is_class:
            rules = _instance(from_file(Path(given).expanduser()), options)
        elif is_ours(given):
            rules = given(options(given))
        else:
            rules = _instance(vars(given).get(SOURCE) or Source(given), options)
        check_declarations(rules)
        rules.data = np.ascontiguousarray(rules.data, np.int64)
        rules.children(rules.start)
    return rules


def _instance(source: Source, options: Callable[[type[Rules]], Mapping[str, str]]) -> Rules:
    definition = source.definition
    needed = next(iter(signatures := kernel_signatures(definition)))
    if getattr(definition, needed, None) is None:
        raise InputError(f"{definition.__name__} has no `{needed}`")
    for warning in unread_kernels(definition):
        logging.getLogger("coupsur").warning("Warning: %s", warning)
    before = Snapshot(_kernels(definition), bool(source.digest))
    source.first_frozen = source.first_frozen or before.digest
    rules = subclass(source, before)(options(definition))

    # `setup` may have changed a value that the kernels read, or set kernels on the instance.
    after = Snapshot(_kernels(definition), bool(source.digest))
    follows = source.settles_kernels and after.digest == source.first_frozen
    if not vars(rules).keys().isdisjoint(signatures):
        after = Snapshot(_kernels(definition, vars(rules)), bool(source.digest))
    if after.code_digest != before.code_digest:
        vars(rules).update(after.compiled())
    rules.storable = bool(source.digest) and (follows or after.is_whole)
    # Only a one-file game trusts unstamped tables: for a game of several files, release 0.1.0 could run one
    # version of an imported file under the digest of another.
    vars(rules)[PROVENANCE] = Provenance(after.digest, follows, source.is_one_file, reduce_for_worker)
    vars(rules)[SNAPSHOT] = after
    return rules


def _kernels(definition: type[Rules], replaced: Mapping[str, Any] = {}) -> dict[str, Any]:
    """The Python function of each kernel that the user wrote."""
    found = {}
    for name, signature in kernel_signatures(definition).items():
        function = replaced.get(name, getattr(definition, name))
        if function is not None and not is_ours(function):
            found[name] = python_function(function)
            if len(inspect.signature(found[name]).parameters) != len(signature.args):
                raise InputError(f"`{name}` must be a static method of {len(signature.args)} arguments")
    return found


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except CoupsurError:
        raise
    except Exception as error:
        raise fault_in(where, error) from None


def fault_in(where: str, error: Exception) -> InputError:
    """Describe an exception that a user's game raised, with the line where one is known."""
    name, cause = Path(where).name, f"{type(error).__name__}: {error}"
    lines = [
        frame.lineno
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).name == name
    ]
    if fault := compile_fault(error, name):
        lines, cause = [fault.line] if fault.line else [], f"Numba cannot compile it: {fault.reason}"
        if remedy := next((its for sign, its in _REMEDIES.items() if sign in fault.reason), None):
            cause = f"{cause.removesuffix('.')}. {remedy}"
    elif isinstance(error, IndexError) and not lines:
        cause += ". A kernel went past the end of an array; is `max_moves` large enough?"
    return InputError(f"the game {where} fails{f' at line {lines[-1]}' if lines else ''}: {cause}")
