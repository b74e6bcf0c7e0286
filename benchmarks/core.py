"""Nim, Nimbi and Solitaire."""

import re
import sys
from collections.abc import Iterator

from benchmarks.harness import GIB, Bench, Row, agree, require


def nimbi(bench: Bench) -> Iterator[Row]:
    ours, theirs = bench.paired(["stats", "nimbi", "-r", "size=5x6", "--values-only"], ["nimbi", "5", "6"])
    agree(sum(tier["loss"] for tier in ours.answer["tiers"]), int(theirs.output.split(",")[4]))
    yield Row(
        "`stats nimbi -r size=5x6 --values-only`", ours, ours.seconds, "`run nimbi 5 6`", theirs.wall, 3
    )


def nimbi_6x6(bench: Bench) -> Iterator[Row]:
    ours = bench.ours("stats", "nimbi", "-r", "size=6x6", "--values-only")
    yield Row("`stats nimbi -r size=6x6 --values-only`", ours, ours.seconds, memory=12 * GIB)


def solitaire(bench: Bench) -> Iterator[Row]:
    ours, theirs = bench.paired(["stats", "solitaire"], ["solitaire"])
    levels = [[tier["pegs"], tier["win"] + tier["loss"], tier["win"]] for tier in ours.answer["tiers"]]
    agree(levels, [list(map(int, row)) for row in re.findall(r"pegs,(\d+),(\d+),(\d+)", theirs.output)])
    yield Row("`stats solitaire`", ours, ours.seconds, "`run solitaire`", theirs.wall, 8, 2 * GIB)
    ours = bench.ours("solve", "solitaire", repeat=3)
    yield Row("`solve solitaire`, with no table", ours, ours.seconds, "`run solitaire`", theirs.wall, 100)


def alpha_beta(bench: Bench) -> Iterator[Row]:
    require("easyAI")
    theirs = bench.process([sys.executable, "-m", "benchmarks.easyai_nimbi"])
    ours = bench.ours("solve", "nimbi", "--method", "alpha-beta", repeat=3)
    agree(ours.answer["value"], theirs.answer["value"])
    yield Row("`solve nimbi --method alpha-beta`", ours, ours.seconds, "easyAI", theirs.seconds, 50)


def start_up(bench: Bench) -> Iterator[Row]:
    theirs, ours = (
        bench.process([sys.executable, "-c", "import numba"], 5),
        bench.ours("solve", "nim", repeat=5),
    )
    yield Row("`solve nim`, the whole process", ours, ours.wall, "`import numba`", theirs.wall, 1 / 3)


QUICK = [nimbi, solitaire, alpha_beta, start_up]
LONG = [nimbi_6x6]
