"""Leduc poker to an exploitability of 1e-4, against OpenSpiel's CFR+ and LiteEFG, which are both in C++.

LITEEFG_PYTHON names a Python in which the package LiteEFG is installed. This file is run by it, as a script.

A rival is charged only for its iterations: not for loading the game, nor for measuring its exploitability.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from benchmarks.harness import Bench, Row, Timing

TARGET = 1e-4
VALUE = -0.085606424078
LEDUC = Path(__file__).parents[1] / "examples" / "leduc_poker.py"
_STRIDE = 25  # iterations between two measures
_MOST_ITERATIONS = 20_000


def _race(bench: "Bench", rival: str, theirs: "Timing", speedup: float) -> "Row":
    from benchmarks.harness import Row, agree

    ours = bench.ours("solve", str(LEDUC), "--exploitability", str(TARGET), repeat=5)
    agree(ours.answer["exploitability"] <= TARGET, theirs.answer["exploitability"] <= TARGET)
    agree(abs(ours.answer["margin"] - VALUE) <= ours.answer["error_bound"], True)
    job = "`solve examples/leduc_poker.py --exploitability 1e-4`"
    return Row(job, ours, ours.seconds, rival, theirs.seconds, speedup=speedup)


def leduc_open_spiel(bench: "Bench") -> "Iterator[Row]":
    from benchmarks.harness import require

    require("pyspiel")
    theirs = bench.process([sys.executable, "-m", "benchmarks.equilibria", "open_spiel"])
    yield _race(bench, "OpenSpiel's CFR+", theirs, 20)


def leduc_liteefg(bench: "Bench") -> "Iterator[Row]":
    from benchmarks.harness import named_by

    # With -P, this folder's open_spiel.py does not hide the package that LiteEFG imports.
    theirs = bench.process([named_by("LITEEFG_PYTHON", __file__), "-P", __file__, "liteefg"])
    yield _race(bench, f"LiteEFG's {theirs.answer['method']}", theirs, 3)


def _time(iterate: Callable[[], None], measure: Callable[[], float]) -> dict[str, Any]:
    seconds, iterations, exploitability = 0.0, 0, float("inf")
    while exploitability > TARGET and iterations < _MOST_ITERATIONS:
        started = time.perf_counter()
        for _ in range(_STRIDE):
            iterate()
        seconds += time.perf_counter() - started
        iterations, exploitability = iterations + _STRIDE, measure()
    return {"seconds": seconds, "iterations": iterations, "exploitability": exploitability}


def _open_spiel() -> dict[str, Any]:
    import pyspiel

    solver = pyspiel.CFRPlusSolver(game := pyspiel.load_game("leduc_poker"))
    return _time(
        solver.evaluate_and_update_policy, lambda: pyspiel.exploitability(game, solver.average_policy())
    )


def _liteefg_baseline(method: str) -> dict[str, Any]:
    """DCFR keeps its own average. The others have the environment keep a linear one, which is part of their work."""
    from importlib import import_module

    import LiteEFG
    import pyspiel

    environment = LiteEFG.OpenSpielEnv(pyspiel.load_game("leduc_poker"), traverse_type="Enumerate")
    environment.set_graph(graph := import_module(f"LiteEFG.baselines.{method}").graph())
    has_average = method == "DCFR"
    strategy = graph.current_strategy("average-iterate") if has_average else graph.current_strategy()

    def iterate() -> None:
        graph.update_graph(environment)
        if not has_average:
            environment.update_strategy(strategy)

    kind = "default" if has_average else "linear-avg-iterate"
    return _time(iterate, lambda: sum(environment.exploitability(strategy, kind)) / 2) | {"method": method}


def _liteefg() -> dict[str, Any]:
    """The fastest of its baselines."""
    with redirect_stdout(sys.stderr):
        runs = [_liteefg_baseline(method) for method in ("DCFR", "CFRplus", "PCFR")]
    return min(runs, key=lambda run: (run["exploitability"] > TARGET, run["seconds"])) | {"runs": runs}


QUICK = [leduc_liteefg]
LONG = [leduc_open_spiel]

if __name__ == "__main__":
    print(json.dumps(_liteefg() if sys.argv[1] == "liteefg" else _open_spiel()))
