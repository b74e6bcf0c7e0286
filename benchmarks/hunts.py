"""Bagh-Chal and Au Coin."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import GIB, Bench, Row, Timing, agree

MEMORY, AU_COIN_MEMORY = 16 * GIB, 12 * GIB
LIMIT, AU_COIN_LIMIT = (("--memory", str(memory)) for memory in (MEMORY, AU_COIN_MEMORY))


def _agree_by_tier(ours: Timing, theirs: Timing) -> None:
    """In a tier of draws, our longest is null and the yardstick's is 0."""
    rows = {tuple(line.split(",")) for line in re.findall(r"^tier,(.*)$", theirs.output, re.MULTILINE)}
    fields = len(min(rows))
    own = {tuple(str(value or 0) for value in tier.values())[:fields] for tier in ours.answer["tiers"]}
    agree(set() if theirs.is_cut else own - rows, rows - own)


def sliding(bench: Bench) -> Iterator[Row]:
    theirs = bench.yardstick("ours_et_chevres", "sliding")
    ours = bench.ours("stats", "bagh-chal", "--where", "placed==20", *LIMIT, repeat=3)
    _agree_by_tier(ours, theirs)
    rival = "`run ours_et_chevres sliding`"
    yield Row("`stats bagh-chal --where placed==20`", ours, ours.seconds, rival, theirs.wall, 20, MEMORY)


def bagh_chal(bench: Bench) -> Iterator[Row]:
    with bench.large_tables() as folder:
        bench.ours("stats", "bagh-chal", "-r", "size=3x3", "-r", "goats=4", "-r", "captures=2")  # compile
        ours = bench.ours("stats", "bagh-chal", *LIMIT, tables=folder)
        theirs = bench.yardstick("ours_et_chevres", enough=8 * ours.seconds)
        _agree_by_tier(ours, theirs)
        rival = "`run ours_et_chevres`"
        yield Row(
            "`stats bagh-chal`", ours, ours.seconds, rival, theirs.wall, 8, MEMORY, 10**10, theirs.is_cut
        )


def probes(bench: Bench) -> Iterator[Row]:
    """It solves Bagh-Chal first, unless the folder of --keep has it."""
    with tempfile.TemporaryDirectory() as empty:
        folder = bench.keep or Path(empty)
        tiers = bench.ours("stats", "bagh-chal", *LIMIT, tables=folder).answer["tiers"]
        longest = max(tiers, key=lambda tier: tier["longest"] or 0)["longest_at"]
        nim = bench.ours("solve", "nim", repeat=5)
        for job, position in (("the start", []), ("the longest win", [longest])):
            probe = bench.ours("solve", "bagh-chal", *position, repeat=5, tables=folder)
            job = f"`solve bagh-chal` from the stored table, the whole process: {job}"
            yield Row(job, probe, probe.wall, "`solve nim`", nim.wall, 1 / 2, 500 << 20)


def _au_coin(whites: int) -> tuple[str, ...]:
    return ("stats", "au-coin", "--where", f"whites<={whites}")


def _au_coin_rows(bench: Bench, whites: int, values: Timing, theirs: Timing, speedup: float) -> Iterator[Row]:
    job, rival = " ".join(_au_coin(whites)), f"`run au_coin {whites}`"
    _agree_by_tier(values, theirs)
    yield Row(
        f"`{job} --values-only`", values, values.seconds, rival, theirs.wall, speedup, is_bound=theirs.is_cut
    )
    with bench.large_tables() as folder:
        timed = bench.ours(*_au_coin(whites), *AU_COIN_LIMIT, tables=folder)
    _agree_by_tier(timed, theirs)
    yield Row(f"`{job}`", timed, timed.seconds, "ours, values only", values.seconds, 1 / 3, AU_COIN_MEMORY)


def au_coin_9(bench: Bench) -> Iterator[Row]:
    return _au_coin_rows(
        bench, 9, *bench.paired([*_au_coin(9), "--values-only"], ["au_coin", "9"]), speedup=4
    )


def au_coin_15(bench: Bench) -> Iterator[Row]:
    bench.ours(*_au_coin(5), "--values-only")  # compile
    values = bench.ours(*_au_coin(15), *AU_COIN_LIMIT, "--values-only")
    return _au_coin_rows(
        bench, 15, values, bench.yardstick("au_coin", "15", enough=1.5 * values.seconds), 1.5
    )


QUICK = [au_coin_9]
LONG = [sliding, bagh_chal, probes, au_coin_15]
