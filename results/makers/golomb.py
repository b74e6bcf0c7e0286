"""The results on Golomb's game. Each step goes on from the stored tables.

The openings of 8×8 take hours in all. To value more of them for a while, and rewrite their file:

    python results/makers/golomb.py results/golomb MINUTES
"""

import csv
import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

import coupsur

RECTANGLES = [(rows, columns) for rows in range(1, 8) for columns in range(rows, 9)]
OPEN = "open"
_STORED_ONLY = 1e-6  # a time limit that allows no search


def make(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rectangles(folder)
    coupsur.solve("golomb", proof=folder / "proof_8x8.json")
    classify(folder, 0)


def rectangles(folder: Path) -> None:
    boards, winning = [], []
    for rows, columns in RECTANGLES:
        size = f"{rows}x{columns}"
        solution = coupsur.solve(coupsur.game("golomb", size=size))
        values, openings = _values(solution), _openings(solution.game.start.moves, rows, columns)
        wins = [opening for opening in openings if values[opening] == "win"]
        boards.append(
            {"size": size, "winner": solution.winner, "openings": len(openings), "winning": len(wins)}
        )
        winning += [{"size": size, "opening": opening} for opening in wins]
    _write(folder / "rectangles.csv", boards)
    _write(folder / "winning_openings.csv", winning)


def classify(folder: Path, seconds: float) -> None:
    """Keep the values that the file has, add those that are stored, and search on until the time is up."""
    path, start = folder / "openings_8x8.csv", coupsur.game("golomb").start
    if path.exists():
        rows: list[dict[str, Any]] = list(csv.DictReader(path.read_text().splitlines()))
    else:
        replies = {opening: len(start.play(opening).moves) for opening in _openings(start.moves, 8, 8)}
        rows = [
            {"opening": opening, "replies": replies[opening], "value": OPEN, "refutation": ""}
            for opening in sorted(replies, key=replies.__getitem__)
        ]

    def settle(row: dict[str, Any], limit: float | None) -> None:
        reply = coupsur.solve(start.play(row["opening"]), time=limit)
        if reply.proven:
            row.update(
                {"value": "loss", "refutation": reply.best_move} if reply.value == "win" else {"value": "win"}
            )
            _write(path, rows)

    end = time.monotonic() + seconds
    for row in rows:
        if row["value"] == OPEN and (left := end - time.monotonic()) > 0:
            settle(row, left)
    stored = _values(coupsur.solve(start, time=_STORED_ONLY))
    for row in rows:
        if row["value"] == OPEN and stored[row["opening"]]:
            settle(row, None)
    _write(path, rows)


def _values(solution: Any) -> dict[str, str | None]:
    return {row["move"]: row["value"] for row in solution.to_dict(moves=True)["moves"]}


def _openings(moves: Iterable[str], rows: int, columns: int) -> list[str]:
    """The first of each set of moves that are turns or reflections of one another."""
    distinct: dict[Any, str] = {}
    for move in moves:
        cells = [(int(rank) - 1, ord(file) - ord("a")) for file, rank in re.findall(r"([a-z])(\d+)", move)]
        images = [cells, [(rows - 1 - r, c) for r, c in cells]]
        images += [[(r, columns - 1 - c) for r, c in image] for image in images]
        if rows == columns:
            images += [[(c, r) for r, c in image] for image in images]
        distinct.setdefault(min(tuple(sorted(image)) for image in images), move)
    return list(distinct.values())


def _write(path: Path, rows: list[dict[str, Any]]) -> None:
    draft = path.with_suffix(".draft")
    with draft.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    draft.replace(path)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("minutes", type=float)
def main(folder: Path, minutes: float) -> None:
    classify(folder, 60 * minutes)


if __name__ == "__main__":
    main()
