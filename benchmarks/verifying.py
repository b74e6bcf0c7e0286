"""`verify` on a hunt's table, against the same command when it checks one position at a time."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import THREADS, Bench, Row, agree


def verifying(bench: Bench) -> Iterator[Row]:
    for game, where in (("bagh-chal", "placed>=19"), ("au-coin", "whites<=8")):
        with tempfile.TemporaryDirectory() as folder:
            bench.ours("stats", game, "--where", where, tables=Path(folder))
            ours = bench.ours("verify", game, tables=Path(folder), repeat=2)
            plain = bench.process([sys.executable, "-m", "benchmarks.verifying", game, folder])
            agree(ours.answer["checked"], plain.answer["checked"])
            job = f"`verify {game}`, the {ours.answer['checked']:,} positions of `{where}`"
            yield Row(job, ours, ours.seconds, "one position at a time", plain.seconds, 4)


def _verify_plainly(game: str, tables: str) -> None:
    import coupsur
    from coupsur.solvers.families.hunt import verifier

    verifier.can_screen = lambda chase: False
    print(json.dumps(coupsur.verify(game, tables=tables, threads=THREADS, progress=False)))


QUICK = []
LONG = [verifying]

if __name__ == "__main__":
    _verify_plainly(*sys.argv[1:])
