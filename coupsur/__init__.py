"""Solve classic games exactly. The names below are the whole public surface; each loads on first use."""

import sys
from importlib import import_module
from importlib.util import find_spec
from os.path import dirname, join, realpath
from typing import Any

__version__ = "0.1.0"


def _refuse_shadows() -> None:
    """`games` and `solvers` are common names, and a user's module of either name would hide ours."""
    for name in ("games", "solvers"):
        spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
        found = spec and (spec.origin or next(iter(spec.submodule_search_locations or []), None))
        ours = join(dirname(dirname(realpath(__file__))), name, "__init__.py")
        if not found or realpath(found) != ours:
            raise ImportError(
                f"coupsur needs its own package '{name}', but {found or 'another module'} shadows it. "
                "Rename that, or run from another folder."
            )


_refuse_shadows()

_PUBLIC = {
    "coupsur.handles": ["Game", "Position"],
    "coupsur.naming": ["game", "list_games"],
    "coupsur.solving": ["Solution", "solve"],
    "coupsur.batch": ["analyse_file"],
    "coupsur.outcomes": ["stats"],
    "coupsur.frames": ["table", "table_batches"],
    "coupsur.lookup": ["values"],
    "coupsur.strategies": ["export_strategy", "strategy"],
    "coupsur.graphs": ["graph", "save_graph"],
    "coupsur.insights": ["first_moves", "longest_wins", "puzzles", "remoteness_spread", "zugzwangs"],
    "coupsur.plots": ["plot"],
    "coupsur.galleries": ["Gallery", "gallery"],
    "coupsur.sweeps": ["sweep"],
    "coupsur.results": ["result"],
    "coupsur.export": ["export_table"],
    "coupsur.counting": ["perft"],
    "coupsur.packing": ["Packing", "Puzzle", "pack"],
    "coupsur.proofs": ["verify_proof"],
    "coupsur.verifying": ["verify"],
    "coupsur.checking": ["check"],
    "coupsur.chance": ["Odds", "odds"],
    "games.chance": [
        "CHOOSE",
        "ChanceRules",
        "Contest",
        "NEW_TURN",
        "NEXT",
        "OWN",
        "Race",
        "SEAT",
        "THROW",
        "TIED",
        "WON",
        "dice",
    ],
    "coupsur.playing": ["Match"],
    "coupsur.reviews": ["review"],
    "coupsur.explorer": ["explore"],
    "coupsur.stored": ["remove_tables", "tables"],
    "games.contract": ["DRAW", "LOSS", "ONGOING", "WIN", "Rules"],
    "games.grid": ["GridRules"],
    "games.options": ["Option"],
    "games.errors": [
        "BadOption",
        "BadProof",
        "BrokenPromise",
        "CoupsurError",
        "DamagedTable",
        "IllegalMove",
        "ImpossiblePosition",
        "InputError",
        "LimitError",
        "TimeUp",
        "UnknownGame",
        "UnreadablePosition",
        "WriteError",
    ],
}
_HOME = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'coupsur' has no attribute {name!r}")
    return getattr(import_module(_HOME[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
