"""Golomb's game against a one-thread alpha-beta solver in C."""

import re
from collections.abc import Iterator

import coupsur
from benchmarks.harness import GIB, Bench, Row, agree

OPENING, OPENING_AS_MASK = "N:c5d5d4e4f4", "N:380c000000"


def _compile(bench: Bench) -> None:
    """The compiler's memory is no part of a warm run's."""
    bench.ours("analyse", "golomb", "-r", "size=5x5")


def _mirror_images(mask: str, rows: int, columns: int) -> set[frozenset[str]]:
    """The cells of a yardstick's move on an oblong board, in each of its reflections."""
    cells = [divmod(cell, columns) for cell in range(rows * columns) if int(mask, 16) >> cell & 1]
    files, ranks = "abcdefgh"[:columns], range(1, rows + 1)
    return {
        frozenset(f"{files[::across][c]}{ranks[::down][r]}" for r, c in cells)
        for across in (1, -1)
        for down in (1, -1)
    }


def golomb_6x7(bench: Bench) -> Iterator[Row]:
    ours, rival = bench.paired(["analyse", "golomb", "-r", "size=6x7"], ["golomb", "6", "7", "all"])
    wins = [row["move"] for row in ours.answer["moves"] if row["value"] == "win"]
    masks = re.findall(r":(\w+) replies \d+ win", rival.output)
    agree(
        {frozenset(re.findall(r"[a-h]\d", move)) for move in wins},
        {image for mask in masks for image in _mirror_images(mask, 6, 7)},
    )
    yield Row("`analyse golomb -r size=6x7`", ours, ours.seconds, "C yardstick", rival.wall, speedup=6)


def golomb_8x8(bench: Bench) -> Iterator[Row]:
    _compile(bench)
    given = bench.ours("solve", "golomb", str(coupsur.game("golomb").start.play(OPENING)))
    whole = bench.ours("solve", "golomb")
    enough = max(7 * given.seconds, whole.seconds)
    rival = bench.yardstick("golomb", "8", "8", "each", OPENING_AS_MASK, enough=enough)
    agree(
        (given.answer["value"], whole.answer["value"]), ("win" if " loss " in rival.output else "loss", "win")
    )
    job = f"Proving that `{OPENING}` wins on 8×8"
    yield Row(job, given, given.seconds, "C yardstick", rival.wall, 7, 4 * GIB, is_bound=rival.is_cut)
    job = "`solve golomb`, finding the opening too"
    yield Row(
        job, whole, whole.seconds, "C yardstick, given the opening", rival.wall, 1, is_bound=rival.is_cut
    )


QUICK = [golomb_6x7]
LONG = [golomb_8x8]
