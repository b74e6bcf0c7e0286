"""The results on Golomb's game. Each step goes on from the stored tables.

The openings of 8×8 take hours in all, so their values are kept from earlier searches. The column `evidence` says
which one a checked proof covers. To work on them for a while, going on from the files in a folder:

    python results/makers/golomb.py FOLDER MINUTES
"""

import csv
import json
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import numpy as np

import coupsur
from coupsur.games.contract.errors import CoupsurError, InputError, TimeUp
from coupsur.games.families.placement import Placement
from coupsur.model.limits import MOST_THREADS, start_run
from coupsur.solvers.families.placement.census import Census
from coupsur.solvers.families.placement.transpositions import LOST, OPEN, WON
from results.answers import proven
from results.checks import CHECKED_PROOF, check_start

RECTANGLES = [(rows, columns) for rows in range(1, 8) for columns in range(rows, 9)]
_WORDS = {OPEN: "open", LOST: "loss", WON: "win"}
_SAVE_SECONDS = 30
UNCHECKED_SEARCH = "unchecked search"  # the evidence for a value that has no written proof


def make(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rectangles(folder)
    coupsur.solve("golomb", proof=folder / "proof_8x8.json")
    classify(folder, 0, proof=folder / "proof_8x8.json")


def rectangles(folder: Path) -> None:
    boards, winning = [], []
    for rows, columns in RECTANGLES:
        size = f"{rows}x{columns}"
        solution = proven(coupsur.solve(coupsur.game("golomb", size=size)))
        values, openings = _values(solution), _openings(solution.game.start.moves, rows, columns)
        wins = [opening for opening in openings if values[opening] == "win"]
        boards.append(
            {"size": size, "winner": solution.winner, "openings": len(openings), "winning": len(wins)}
        )
        winning += [{"size": size, "opening": opening} for opening in wins]
    _write(folder / "rectangles.csv", boards)
    _write(folder / "winning_openings.csv", winning)


def proven_opening(game: coupsur.Game, proof: Path) -> str | None:
    """Check a proof of the start, and return the opening that it wins with. A proof of a loss has none."""
    if check_start(game, proof)["value"] != "win":
        return None
    content = json.loads(proof.read_text("utf-8"))
    tree = content["tree"]
    return content["moves"][tree[0] if isinstance(tree, list) else tree]


def classify(
    folder: Path, seconds: float, threads: int | None = None, size: str = "8x8", proof: Path | None = None
) -> None:
    """Keep the values that the files hold, add those that are stored, and search on until the time is up.

    The files' word is taken for their values, but not for their evidence. Only a `proof` that passes the checker in
    this call marks an opening as checked.
    """
    game = coupsur.game("golomb", size=size)
    rules = game.definition
    assert isinstance(rules, Placement)
    census = Census(rules, start_run({"time": seconds or None, "threads": threads}))
    files = _Files(census, folder / f"openings_{size}.csv", folder / f"replies_{size}.csv")
    try:
        files.read()
    except (InputError, KeyError, TypeError, ValueError) as fault:
        raise InputError(
            f"the files of openings in {folder} are damaged, and are left alone: {fault}"
        ) from None
    if proof and (opening := proven_opening(game, proof)):
        files.note_checked_win(opening)
    try:
        with suppress(TimeUp):
            if seconds:
                census.search(files.refresh)
    finally:
        files.write()


class _Files:
    """The values of the openings, and the record of the work on them."""

    def __init__(self, census: Census, openings: Path, replies: Path) -> None:
        self._census, self._pairs = census, census.pairs
        self._openings, self._replies = openings, replies
        rules = census.pairs.rules
        self._names = [rules.name_move(rules.start, child) for child in rules.children(rules.start)]
        self._placements = {name: placement for placement, name in enumerate(self._names)}
        self._refutations: dict[int, str] = {}  # an opening keeps the first that it was given
        self._checked: int | None = None  # the opening of a proof that has passed the checker
        self._written: list[int] = []
        self._written_at = time.monotonic()

    def read(self) -> None:
        pairs = self._pairs
        for opening, row in self._rows(self._openings):
            if row["value"] == _WORDS[WON]:
                pairs.note_failures(opening)
            elif row["refutation"]:
                self._refutations[opening] = row["refutation"]
                pairs.note(pairs.nodes[opening].after(self._placements[row["refutation"]]).key, won=False)
        for opening, row in self._rows(self._replies):
            self._census.searched[opening] = int(row["searched"])
            self._census.resistance[opening] = float(row["resistance"])
            bits = np.frombuffer(bytes.fromhex(row["failed"]), np.uint8)
            if len(bits):
                pairs.note_failures(opening, np.unpackbits(bits)[: len(pairs.nodes[opening].moves)] == 1)

    def note_checked_win(self, move: str) -> None:
        self._checked = int(self._pairs.opening_of[self._placements[move]])
        self._pairs.note_failures(self._checked)

    def _evidence(self, opening: int, value: int) -> str:
        if value == OPEN:
            return ""
        return CHECKED_PROOF if opening == self._checked else UNCHECKED_SEARCH

    def _rows(self, path: Path) -> list[tuple[int, dict[str, str]]]:
        numbers = {self._names[placement]: opening for opening, placement in enumerate(self._pairs.openings)}
        rows = csv.DictReader(path.read_text().splitlines() if path.exists() else [])
        return [(numbers[row["opening"]], row) for row in rows]

    def _values(self) -> list[int]:
        return [self._pairs.value(opening) for opening in range(len(self._pairs.openings))]

    def refresh(self) -> None:
        if self._values() != self._written or time.monotonic() - self._written_at > _SAVE_SECONDS:
            self.write()

    def write(self) -> None:
        pairs, values = self._pairs, self._values()
        openings, replies = [], []
        for opening in sorted(range(len(values)), key=lambda opening: len(pairs.nodes[opening].moves)):
            name, failed = self._names[pairs.openings[opening]], pairs.failures(opening)
            if (refutation := pairs.refutation(opening)) is not None:
                self._refutations.setdefault(opening, self._names[refutation])
            openings.append(
                {
                    "opening": name,
                    "replies": len(failed),
                    "value": _WORDS[values[opening]],
                    "refutation": self._refutations.get(opening, ""),
                    "evidence": self._evidence(opening, values[opening]),
                }
            )
            replies.append(
                {
                    "opening": name,
                    "searched": self._census.searched[opening],
                    "resistance": f"{self._census.resistance[opening]:.3f}",
                    "failed": np.packbits(failed).tobytes().hex() if values[opening] == OPEN else "",
                }
            )
        _write(self._openings, openings)
        if OPEN in values:
            _write(self._replies, replies)
        else:
            self._replies.unlink(missing_ok=True)
        self._written, self._written_at = values, time.monotonic()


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
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("minutes", type=click.FloatRange(0))
@click.option("--threads", type=click.IntRange(1, MOST_THREADS), help="By default, all the cores.")
def main(folder: Path, minutes: float, threads: int | None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        classify(folder, 60 * minutes, threads)
    except CoupsurError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
