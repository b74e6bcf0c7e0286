"""Run a user's `.py` file, with the files beside it that it imports, and find the game that it defines."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from coupsur.formats.text import decode
from coupsur.games.contract.declarations import kernel_signatures
from coupsur.games.contract.errors import InputError, UnknownGame
from coupsur.games.contract.rules import Rules
from coupsur.user_games.purity import settles_kernels


@dataclass
class Source:
    """Where a user's game comes from. A game passed as a class has no files and no digest."""

    definition: type[Rules]
    digest: str = ""  # of the game's file and of the modules beside it
    modules: tuple[str, ...] = ()  # the names of all those modules
    is_one_file: bool = False  # whether no other file was run for this game
    settles_kernels: bool = False  # whether the text of its files fixes every value that the kernels read
    first_frozen: str = ""  # the digest of those values before any `setup` ran


def from_file(path: Path) -> Source:
    if not path.is_file():
        raise UnknownGame(f"cannot read the game {path}: there is no such file")
    content, folder, earlier = path.read_bytes(), path.resolve().parent, set(sys.modules)
    module = ModuleType("coupsur_game_" + hashlib.sha256(bytes(path.resolve()) + content).hexdigest()[:16])
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module  # for `dataclass`, and for Numba's cache of the user's own helpers
    with _neighbours(folder) as beside:
        exec(compile(decode(content), module.__file__, "exec"), vars(module))
    own = [c for c in vars(module).values() if isinstance(c, type) and c.__module__ == module.__name__]
    found = [c for c in own if issubclass(c, Rules) and not any(c in other.__bases__ for other in own)]
    if len(found) != 1:
        raise InputError(f"{path} must define one subclass of coupsur.Rules, and it defines {len(found)}")
    if "name" not in vars(found[0]):
        found[0].name = path.stem
    texts = {name: file.read_bytes() for name, file in beside.items()}
    fresh = {name: text for name, text in texts.items() if name not in earlier}
    return Source(
        found[0],
        hashlib.sha256(b"\0".join([content, *texts.values()])).hexdigest(),
        modules=(module.__name__, *beside),
        is_one_file=not fresh,
        settles_kernels=settles_kernels(decode(content), vars(module), fresh, kernel_signatures(found[0])),
    )


@contextmanager
def _neighbours(folder: Path) -> Iterator[dict[str, Path]]:
    """Let a game import the files beside it, afresh, and list the modules that come from there."""
    before, imported, writes_bytecode = set(sys.modules), dict[str, Path](), not sys.dont_write_bytecode
    sys.path.insert(_place_on_path(), str(folder))
    sys.dont_write_bytecode = True  # bytecode is keyed on whole seconds, and would miss a quick edit
    try:
        yield imported
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = not writes_bytecode
        for name, module in sorted(sys.modules.items()):
            file = Path(getattr(module, "__file__", None) or "")
            top = folder / name.split(".")[0]
            is_beside = file == top.with_suffix(".py") or top in file.parents
            if is_beside and top.name != "coupsur":
                imported[name] = file
        # Their packages go too: one with no `__init__.py` has no file, and would keep hold of its modules.
        loaded = {name.rsplit(".", up)[0] for name in imported for up in range(name.count(".") + 1)}
        for name in loaded - before:
            sys.modules.pop(name, None)


def _place_on_path() -> int:
    """Where the game's folder goes in `sys.path`.

    It comes after the libraries, but before a clone of this repository, whose `games` would hide the user's.
    """
    clone = Path(__file__).parents[2]
    is_clone = (clone / "games" / "contract").is_dir()
    return sys.path.index(str(clone)) if is_clone and str(clone) in sys.path else len(sys.path)
