"""List and remove stored tables."""

import os
from typing import TYPE_CHECKING, Any

from coupsur.games import catalogue
from coupsur.games.contract.errors import CoupsurError, InputError, UnknownGame, WriteError, excerpt
from coupsur.solvers.storage import folders
from coupsur.solvers.storage.store import MANIFEST, RECORD, Store, part_names, read_sealed

if TYPE_CHECKING:
    import pandas as pd

TablesFolder = str | os.PathLike[str] | None


def tables(tables: TablesFolder = None) -> "pd.DataFrame":
    """One row for each stored table. `problem` is set where its manifest cannot be read."""
    import pandas as pd

    return pd.DataFrame(table_rows(tables), columns=["table", "game", "rules", "parts", "bytes", "problem"])


def table_rows(tables: TablesFolder) -> list[dict[str, Any]]:
    return [_row(folder) for folder in Store(tables).table_folders()]


def _row(folder: folders.Folder) -> dict[str, Any]:
    manifest, parts, problem = {"game": folder.name.rpartition("-")[0], "rules": {}}, 0, None
    try:
        parts = len(part_names(folder))
        manifest = read_sealed(folder / MANIFEST)
    except CoupsurError as error:
        problem = str(error)
    return {
        "table": folder.name,
        "game": manifest["game"],
        "rules": manifest["rules"],
        "parts": parts,
        "bytes": folders.bytes_in(folder),
        "problem": problem,
    }


def remove_tables(name: str, tables: TablesFolder = None) -> list[str]:
    """Remove one table by its name, every table of a game, or `all`. Return the names of those removed."""
    store, rows = Store(tables), table_rows(tables)
    try:
        names = {name, catalogue.find(name).load()().identity()["game"]}  # games may share their tables
        implied = catalogue.implied_rules(name).items()  # removing `checkers` keeps other draughts tables
    except UnknownGame:
        names, implied = {name}, dict[str, str]().items()
    chosen = [
        row["table"]
        for row in rows
        if name == "all"
        or (
            names & {row["table"], row["game"], row["table"].rpartition("-")[0]}
            and implied <= row["rules"].items()
        )
    ]
    if not chosen and name != "all":
        raise InputError(f"no table or game called {excerpt(name)} is stored in {store.folder}")
    for table in chosen:
        try:
            folders.remove(store.folder / table, first=RECORD)
        except OSError as error:
            raise WriteError(f"cannot remove {store.folder / table}: {error.strerror or error}") from None
    return chosen
