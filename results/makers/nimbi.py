"""Who wins Nimbi on each rectangle up to 6×6, under both endings."""

from pathlib import Path

import pandas as pd

import coupsur
from results.answers import proven

SIZES = [f"{rows}x{columns}" for rows in range(2, 7) for columns in range(rows, 7)]


def row(size: str, last: str) -> dict[str, object]:
    game = coupsur.game("nimbi", size=size, last=last)
    lost = coupsur.stats(game, values_only=True)["loss"].sum()
    solution = proven(coupsur.solve(game, values_only=True))
    moves = solution.analyse()
    winning = moves.loc[moves["value"] == "win", "move"]
    counts = {"lost_positions": lost, "first_moves": len(moves), "winning": len(winning)}
    return {
        "size": size,
        "last": last,
        "winner": solution.winner,
        **counts,
        "winning_moves": " ".join(winning),
    }


def make(folder: Path) -> None:
    rows = [row(size, last) for size in SIZES for last in ("loses", "wins")]
    pd.DataFrame(rows).to_csv(folder / "rectangles.csv", index=False)
