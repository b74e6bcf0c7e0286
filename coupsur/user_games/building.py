"""Load a user's own game, from a `.py` file or a class, and compile its kernels."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from coupsur.games.compiling.compiler import compile_fault
from coupsur.games.compiling.dispatchers import python_function
from coupsur.games.compiling.jit import is_ours
from coupsur.games.compiling.signatures import CHANCE_SIGNATURES, SIGNATURES
from coupsur.games.compiling.snapshot import Snapshot
from coupsur.games.contract.dice import (
    CHOOSE,
    MOST_CHOICES,
    MOST_SEATS,
    MOST_WEIGHT,
    OWN,
    SEAT,
    STAGE,
    THROW,
    ChanceRules,
)
from coupsur.games.contract.errors import CoupsurError, InputError
from coupsur.games.contract.rules import Provenance, Rules
from coupsur.user_games.shipping import reduce_for_worker
from coupsur.user_games.sources import Source, from_file


def load(given: Any, options: Callable[[type[Rules]], Mapping[str, str]]) -> Rules:
    """`given` is a path or a class. `options` gives the rule options, once the class is known."""
    is_class = isinstance(given, type)
    if is_class and not issubclass(given, Rules):
        raise InputError(f"{given.__name__} is not a subclass of coupsur.Rules")
    with _blaming(given.__name__ if is_class else str(given)):
        if not is_class:
            rules = _instance(from_file(Path(given).expanduser()), options)
        elif is_ours(given):
            rules = given(options(given))
        else:
            rules = _instance(vars(given).get("_game_source") or Source(given), options)
        _check(rules)
    return rules


def _instance(source: Source, options: Callable[[type[Rules]], Mapping[str, str]]) -> Rules:
    definition = source.definition
    needed = "after_throw" if definition.has_chance else "moves"
    if not hasattr(definition, needed):
        raise InputError(f"{definition.__name__} has no `{needed}`")
    before = Snapshot(_kernels(definition), bool(source.digest))
    source.first_frozen = source.first_frozen or before.digest
    rules = subclass(source, before)(options(definition))

    # `setup` may have changed a value that the kernels read, or given the game kernels of its own.
    after = Snapshot(_kernels(definition), bool(source.digest))
    follows = source.settles_kernels and after.digest == source.first_frozen
    if not vars(rules).keys().isdisjoint(SIGNATURES | CHANCE_SIGNATURES):
        after = Snapshot(_kernels(definition, vars(rules)), bool(source.digest))
    if after.code_digest != before.code_digest:
        vars(rules).update(after.compiled())
    rules.storable = bool(source.digest) and (follows or after.is_whole)
    # Release 0.1.0 could run the code of one version of an imported file under the digest of another.
    rules._provenance = Provenance(after.digest, follows, source.is_one_file, reduce_for_worker)
    rules._kernel_snapshot = after  # type: ignore[attr-defined]
    return rules


def _kernels(definition: type[Rules], replaced: Mapping[str, Any] = {}) -> dict[str, Any]:
    """The Python function of each kernel that the user wrote."""
    found = {}
    for name, signature in (CHANCE_SIGNATURES if definition.has_chance else SIGNATURES).items():
        function = replaced.get(name, getattr(definition, name))
        if function is not None and not is_ours(function):
            found[name] = python_function(function)
            if len(inspect.signature(found[name]).parameters) != len(signature.args):
                raise InputError(f"`{name}` must be a static method of {len(signature.args)} arguments")
    return found


def subclass(source: Source, snapshot: Snapshot) -> type[Rules]:
    """The game's class, with compiled kernels, and with what they froze in the identity of its tables."""
    definition = source.definition

    def identity(self: Rules) -> dict[str, Any]:
        known, usual = self._provenance, definition.identity(self)
        if known is None or known.follows_from_source or not source.digest:
            return usual
        return usual | {"frozen": known.frozen, "sides": len(self.sides)}

    parts: dict[str, Any] = {name: staticmethod(kernel) for name, kernel in snapshot.compiled().items()}
    parts |= {
        "__module__": __name__,
        "__doc__": definition.__doc__,
        "_game_source": source,
        "identity": identity,
    }
    parts |= {
        "name": getattr(definition, "name", definition.__name__.lower()),
        "source_digest": source.digest,
    }
    return type(definition.__name__, (definition,), parts)


def _check(rules: Rules) -> None:
    if len(rules.start) != rules.width:
        raise InputError(f"{rules.name}: `start` has {len(rules.start)} words, and `width` is {rules.width}")
    if isinstance(rules, ChanceRules):
        _check_chance(rules)
    elif len(rules.sides) not in (1, 2):
        raise InputError(f"{rules.name}: a game has one side or two")
    rules.data = np.ascontiguousarray(rules.data, np.int64)
    rules.children(rules.start)


def _check_chance(rules: ChanceRules) -> None:
    weights, start = list(rules.throws.values()), rules.start
    faults = {
        f"a game has from 1 to {MOST_SEATS} sides": not 1 <= len(rules.sides) <= MOST_SEATS,
        "`start` begins with the seat to move, then THROW or CHOOSE": len(start) < OWN
        or not 0 <= start[SEAT] < len(rules.sides)
        or not {start[STAGE], rules.opening} <= {THROW, CHOOSE},
        f"the weights of `throws` are whole numbers above 0, and add up to at most {MOST_WEIGHT:,}": not (
            all(isinstance(weight, int) and weight > 0 for weight in weights)
            and 0 < sum(weights) <= MOST_WEIGHT
        ),
        "`throws` and `choices` are named by text": not all(
            isinstance(name, str) for name in (*rules.throws, *rules.choices)
        ),
        f"there are at most {MOST_CHOICES} `choices`": len(rules.choices) > MOST_CHOICES,
        "`choices` need `after_choice`": bool(rules.choices) and rules.after_choice is None,
        "`policies` need `pick`": bool(rules.policies) and rules.pick is None,
    }
    for rule, is_broken in faults.items():
        if is_broken:
            raise InputError(f"{rules.name}: {rule}")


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
    elif isinstance(error, IndexError) and not lines:
        cause += ". A kernel went past the end of an array; is `max_moves` large enough?"
    return InputError(f"the game {where} fails{f' at line {lines[-1]}' if lines else ''}: {cause}")
