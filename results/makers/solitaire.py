"""The census of the cross, and the count of solutions and a shortest one, there and on the 37-hole board."""

from pathlib import Path

import pandas as pd

import coupsur
from results.answers import proven

# Up to symmetry, position classes refute every other vacancy and finish.
FRENCH_PROBLEMS = {"c1": "b4 e1 e4 e7", "d2": "a3 d3 d6", "d3": "a5 d2 d5"}


def make(folder: Path) -> None:
    make_cross(folder)
    _make_french(folder / "french.csv")


def make_cross(folder: Path) -> None:
    coupsur.stats("solitaire")[["pegs", "win", "loss"]].to_csv(folder / "cross_levels.csv", index=False)
    best = proven(coupsur.solve("solitaire", count=True, shortest=True))
    cross = {"solutions": best.solutions, "fewest_moves": best.fewest_moves, "line": " ".join(best.line)}
    pd.DataFrame([cross | {"method": best.method}]).to_csv(folder / "cross.csv", index=False)


def _make_french(path: Path) -> None:
    """Each problem takes minutes, so its row replaces the old one as soon as it is known."""
    old = pd.read_csv(path, dtype=object).to_dict("records") if path.exists() else []
    rows = {(row["vacancy"], row["finish"]): row for row in old}
    for vacancy, finishes in FRENCH_PROBLEMS.items():
        for finish in finishes.split():
            game = coupsur.game("solitaire", board="french", vacancy=vacancy, finish=finish)
            best = proven(coupsur.solve(game, count=True, shortest=True))
            rows[vacancy, finish] = {
                "vacancy": vacancy,
                "finish": finish,
                "value": best.value,
                "line": " ".join(best.line),
                "solutions": best.solutions,
                "fewest_moves": best.fewest_moves,
            }
            pd.DataFrame(list(rows.values()), dtype=object).to_csv(path, index=False)
