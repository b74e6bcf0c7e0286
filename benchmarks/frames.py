"""Valuing a column of positions, against reading its file, and arrays for training, against the table."""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import THREADS, Bench, Row, agree

ROWS = 1_000_000
CASES = {"nimbi": ({"size": "5x5"}, None), "bagh-chal": ({}, "placed==20")}


def columns(bench: Bench) -> Iterator[Row]:
    for name in CASES:
        ours = bench.process([sys.executable, "-m", "benchmarks.frames", "columns", name])
        job = f"`coupsur.values` of a million positions of {name}"
        yield Row(job, ours, ours.seconds, "`pandas.read_csv`", ours.answer["reading"], 1 / 3)


def arrays(bench: Bench) -> Iterator[Row]:
    for name in CASES:
        ours = bench.process([sys.executable, "-m", "benchmarks.frames", "arrays", name])
        job = f"`coupsur.arrays` of a million positions of {name}, with every move's value"
        yield Row(job, ours, ours.seconds, "`coupsur.table`", ours.answer["table"], 1 / 3)


def _measure_arrays(name: str) -> None:
    """Both give the same sample of a stored table, and the best of three calls counts."""
    import coupsur

    game, where = coupsur.game(name, **CASES[name][0]), CASES[name][1]
    tabling, labelling = [], []
    with tempfile.TemporaryDirectory() as folder:
        coupsur.arrays(game, where, sample=1, tables=folder)
        for _ in range(3):
            started = time.perf_counter()
            table = coupsur.table(game, where, sample=ROWS, tables=folder, threads=THREADS)
            tabled = time.perf_counter()
            values = coupsur.arrays(game, where, sample=ROWS, tables=folder, threads=THREADS)["value"]
            tabling.append(tabled - started)
            labelling.append(time.perf_counter() - tabled)
    agree(values.tolist() == (table["value"].cat.codes - 1).tolist(), True)
    print(json.dumps({"seconds": min(labelling), "table": min(tabling)}))


def _measure_columns(name: str) -> None:
    """The file has the positions alone, shuffled. The table is stored, and the best of three calls counts."""
    import pandas as pd

    import coupsur

    game, where = coupsur.game(name, **CASES[name][0]), CASES[name][1]
    with tempfile.TemporaryDirectory() as folder:
        table = coupsur.table(game, where, sample=ROWS, tables=folder).sample(frac=1, random_state=0)
        table[["position"]].to_csv(file := Path(folder, "positions.csv"), index=False)
        reading, valuing = [], []
        for _ in range(3):
            started = time.perf_counter()
            column = pd.read_csv(file)["position"]
            read = time.perf_counter()
            found = coupsur.values(game, column, tables=folder, threads=THREADS)
            reading.append(read - started)
            valuing.append(time.perf_counter() - read)
    agree(found["value"].tolist() == table["value"].tolist(), True)
    print(json.dumps({"seconds": min(valuing), "reading": min(reading)}))


QUICK = [columns, arrays]
LONG = []

if __name__ == "__main__":
    {"columns": _measure_columns, "arrays": _measure_arrays}[sys.argv[1]](sys.argv[2])
