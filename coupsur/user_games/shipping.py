"""Send a user's game to a worker exactly as it is here: its class, its state and its kernels' snapshot.

The worker opens none of the game's files and runs no `setup`, so its own copies of those do not matter.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from coupsur.games.compiling.snapshot import Snapshot
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.provenance import PROVENANCE
from coupsur.games.contract.rules import Rules
from coupsur.user_games.classes import SNAPSHOT, SOURCE, subclass
from coupsur.user_games.sources import Source

_OUR_PACKAGES = ("coupsur", "abc", "builtins")


class Unshippable(InputError):
    """The game cannot be copied to a worker faithfully."""


def reduce_for_worker(rules: Rules) -> tuple[Any, ...]:
    return unpack, (parcel(rules),)


def parcel(rules: Rules) -> bytes:
    import cloudpickle

    state, source = vars(rules).copy(), vars(type(rules))[SOURCE]
    snapshot, refusal = state.pop(SNAPSHOT), f"the game {rules.name} cannot be sent to a worker"
    if not snapshot.is_whole:
        raise Unshippable(f"{refusal}: a kernel uses an object that cannot be copied. Drop --scheduler")
    # The contract check may have disabled some kernels. Send the originals: the worker repeats the check.
    state = {name: value for name, value in state.items() if name not in snapshot.kernels}
    state[PROVENANCE] = replace(state[PROVENANCE], is_checked=False, checked_stores=set())
    try:
        with _by_value(source):
            return cloudpickle.dumps((source, snapshot.kernels, state))
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise Unshippable(f"{refusal}: {error}. Drop --scheduler") from None


def unpack(content: bytes) -> Rules:
    try:
        source, kernels, state = pickle.loads(content)
    except (ImportError, AttributeError) as error:
        raise InputError(f"a worker lacks something that the game imports: {error}") from None
    snapshot = Snapshot(kernels, bool(source.digest))
    if snapshot.digest != state[PROVENANCE].frozen:
        raise InputError("the game's kernels read other values on a worker: install the same libraries there")
    rules = object.__new__(subclass(source, snapshot))
    vars(rules).update(state | {SNAPSHOT: snapshot})
    return rules


@contextmanager
def _by_value(source: Source) -> Iterator[None]:
    """Make cloudpickle copy the game's modules by value. By default it pickles importable ones by name."""
    import cloudpickle

    names = {*source.modules, *(base.__module__ for base in source.definition.__mro__)}
    names -= cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[n] for n in names & sys.modules.keys() if n.partition(".")[0] not in _OUR_PACKAGES]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
