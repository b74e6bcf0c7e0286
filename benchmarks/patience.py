"""Deals of patience with every card known, against the C yardsticks and against lonelybot.

Klondike needs two environment variables. KLONDIKE_DEALS is a CSV file of standard deals, with the columns `position`
and `value`. LONELYBOT is a program that reads one deal a line, solves it with that library, and prints `win` or `loss`.
"""

import csv
import json
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.harness import GIB, THREADS, YARDSTICKS, Bench, Row, Skipped, Timing, agree, named_by
from tests.reference import rows

MONTE_CARLO_DEALS = 100_000


def race(
    bench: Bench, name: str, deals: Sequence[str], speedup: float, column: str = "value"
) -> tuple[Row, Timing]:
    """The row of `coupsur.values`, and the yardstick's run, which must print the same `column`.

    Both start from the text of the deals.
    """
    if not shutil.which("gcc"):
        raise Skipped("needs gcc")
    yardstick = name.replace("-", "_")
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "deals.txt").write_text("\n".join(deals) + "\n")
        ours = bench.process([sys.executable, "-m", "benchmarks.patience", name, str(file), column])
        fed = ["sh", "-c", 'exec "$0" "$1" < "$2"', str(YARDSTICKS / "run"), yardstick]
        bench.process([*fed, "/dev/null"])  # which builds it
        rival = bench.process([*fed, str(file)])
    agree(list(map(str, ours.answer["values"])), rival.output.split())
    job = f"`coupsur.values`, {len(deals):,} deals of {name}"
    return Row(job, ours, ours.seconds, f"{yardstick}.c", rival.wall, speedup=speedup), rival


def pyramide_deals(bench: Bench) -> Iterator[Row]:
    yield race(bench, "pyramide", [row["position"] for row in rows("pyramide_deals")], 10)[0]


def monte_carlo_deals(bench: Bench) -> Iterator[Row]:
    """The deals are those of the seeds from 1, which `odds --open` solves too."""
    import numpy as np

    import coupsur

    rules = coupsur.game("monte-carlo").definition
    deals = rules.write_many(rules.completions(rules.start, np.arange(MONTE_CARLO_DEALS) + 1))
    row, rival = race(bench, "monte-carlo", list(deals), 2)
    yield row
    ours = bench.ours("odds", "monte-carlo", "--open", "--games", str(MONTE_CARLO_DEALS))
    agree(round(ours.answer["win"][0] * MONTE_CARLO_DEALS), rival.output.count("win"))
    job = f"`odds monte-carlo --open`, {MONTE_CARLO_DEALS:,} deals"
    yield Row(job, ours, ours.seconds, row.rival, rival.wall, speedup=2)


def klondike_deals(bench: Bench) -> Iterator[Row]:
    file, program = named_by("KLONDIKE_DEALS", __file__), named_by("LONELYBOT", __file__)
    with Path(file).open() as lines:
        deals = list(csv.DictReader(lines))
    arguments = ["analyse", "klondike", "-r", "preset=standard", "--file", file, "--no-moves"]
    ours = bench.ours(*arguments, "--memory", "8GiB", repeat=3)
    with tempfile.TemporaryDirectory() as folder:
        (listed := Path(folder) / "deals.txt").write_text("".join(f"{deal['position']}\n" for deal in deals))
        rival = bench.process(["sh", "-c", 'exec "$0" < "$1"', program, str(listed)])
    for values in ([json.loads(line)["value"] for line in ours.output.splitlines()], rival.output.split()):
        agree(values, [deal["value"] for deal in deals])
    job = f"`analyse klondike --file --no-moves`, {len(deals):,} standard deals, the process"
    yield Row(job, ours, ours.wall, "lonelybot", rival.wall, speedup=2, memory=8 * GIB)


def _time_values(name: str, file: str, column: str) -> None:
    import coupsur

    deals = Path(file).read_text().splitlines()
    coupsur.values(name, deals[:1])  # which loads the compiled code
    started = time.perf_counter()
    values = coupsur.values(name, deals, threads=THREADS)[column]
    print(json.dumps({"seconds": time.perf_counter() - started, "values": values.tolist()}))


QUICK = [pyramide_deals, monte_carlo_deals]
LONG = [klondike_deals]

if __name__ == "__main__":
    _time_values(*sys.argv[1:])
