"""Counting packings, against the `xcover` package and the C yardstick."""

import json
import sys
import time
from collections.abc import Iterator
from itertools import product

from benchmarks.harness import Bench, Row, agree, require
from coupsur.games.equipment.polyominoes import PENTOMINOES, SHAPES, placements

ROWS, COLUMNS = 6, 10


def pack_6x10(bench: Bench) -> Iterator[Row]:
    require("xcover")
    ours = bench.ours("pack", f"{ROWS}x{COLUMNS}", "--count", repeat=5)
    rival = bench.process([sys.executable, "-m", "benchmarks.packing"], repeat=2)
    agree(ours.answer["solutions"], rival.answer["solutions"])
    yield Row("`pack 6x10 --count`", ours, ours.seconds, "xcover", rival.seconds, speedup=25)


def pack_8x8_corners(bench: Bench) -> Iterator[Row]:
    """The yardstick counts images apart, so it has eight times as much to find."""
    rival = bench.yardstick("pentaminos", "/".join([".######.", *["########"] * 6, ".######."]))
    ours = bench.ours("pack", "8x8-corners", "--count", repeat=3)
    agree(ours.answer["oriented"], int(rival.output.splitlines()[0].split(",")[1]))
    yield Row("`pack 8x8-corners --count`", ours, ours.seconds, "C yardstick, no symmetry", rival.wall)


def pack_3x4x5(bench: Bench) -> Iterator[Row]:
    ours = bench.ours("pack", "3x4x5", "--count")
    agree(ours.answer["solutions"], 3940)
    yield Row("`pack 3x4x5 --count`", ours, ours.seconds)


def _count_with_xcover() -> None:
    """The same symmetry reduction as ours: the X's centre lies in one quarter. Only the search is timed."""
    import xcover

    points = list(product(range(ROWS), range(COLUMNS)))
    quarter = {cell for cell, (r, c) in enumerate(points) if r < ROWS // 2 and c < COLUMNS // 2}
    options = [
        [*cells, len(points) + kind]
        for kind, letter in enumerate(PENTOMINOES)
        for cells in placements(SHAPES[letter], points)
        if letter != "X" or cells[2] in quarter
    ]
    list(xcover.covers([[0], [1]]))  # compile
    started = time.perf_counter()
    solutions = sum(1 for _ in xcover.covers(options))
    print(json.dumps({"solutions": solutions, "seconds": time.perf_counter() - started}))


QUICK = [pack_6x10, pack_8x8_corners]
LONG = [pack_3x4x5]

if __name__ == "__main__":
    _count_with_xcover()
