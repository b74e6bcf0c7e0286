"""One table of all the board games: size, reach, the start's value and the method.

The files of results/starts map some games to functions, which give the columns of their starts. Any other start is
solved here if its game is small, and searched for a few seconds if it is not. To print some rows, and write nothing:

    python results/makers/games.py GAME...
"""

import runpy
import sys
from collections.abc import Callable
from pathlib import Path

import pandas as pd

import coupsur
from results.answers import NOT_PROVEN, START_COLUMNS, Row, Unfounded, proven_start, searched_start

SMALL = 50_000_000  # positions
COLUMNS = ("game", "sides", "cells", "positions", *START_COLUMNS, "reach", "checked", "note")

Starts = dict[str, Callable[[], Row]]


def special_starts() -> Starts:
    files = sorted((Path(__file__).parent.parent / "starts").glob("*.py"))
    return {name: start for file in files for name, start in runpy.run_path(str(file))["STARTS"].items()}


def row(game: coupsur.Game, starts: Starts) -> Row:
    """`positions` is an estimate or an upper bound, up to symmetry, so it keeps two figures."""
    rules = game.definition
    board, positions = getattr(rules, "board", None), rules.reach(rules.start)
    found = {
        "game": game.name,
        "sides": len(game.sides),
        "cells": board and board.size,
        "positions": None if positions is None else f"{positions:.1e}",
    }
    if game.name in starts:
        start = starts[game.name]()
    elif positions is not None and positions <= SMALL:
        start = proven_start(coupsur.solve(game))
    else:
        start = searched_start(game.name)
    if not start.get("method"):
        raise Unfounded(f"the start of {game.name} names no method")
    if (start["method"] == NOT_PROVEN) == bool(start.get("value")):
        raise Unfounded(f"the start of {game.name} must have a value exactly when it is proven: {start}")
    return found | start


def table(names: list[str]) -> pd.DataFrame:
    starts, games = special_starts(), map(coupsur.game, names)
    rows = pd.DataFrame([row(game, starts) for game in games if not game.definition.traits.is_uncertain])
    listed = coupsur.list_games().rename(columns={"checked_against": "checked"})
    return rows.merge(listed, on="game").reindex(columns=COLUMNS).convert_dtypes()


def make(folder: Path) -> None:
    table(list(coupsur.list_games().game)).to_csv(folder / "games.csv", index=False)


if __name__ == "__main__":
    print(table(sys.argv[1:]).to_csv(index=False), end="")
