"""The whole strategy of Le Roi, la Reine et le Soldat, the small sizes of Tu es pris, and the policies of both."""

from pathlib import Path

import pandas as pd

import coupsur
from results.answers import proven, simulated
from results.makers.chance import seat_rows, write

COVERS = ("roi-reine-soldat", "tu-es-pris")
MOST_RANKS, MOST_RANKS_FOR_GOALS = 6, 5
GAMES = 100_000  # of a simulation
DECIMALS = 12


def size_row(ranks: int) -> dict[str, object]:
    """The counts are for the side that leads."""
    game = coupsur.game("tu-es-pris", ranks=ranks)
    [counts] = coupsur.stats(game)[["win", "draw", "loss", "longest"]].to_dict("records")
    start = proven(coupsur.solve(game))
    draws = {row["move"] for row in start.to_dict(moves=True)["moves"] if row["value"] == "draw"}
    return {
        "ranks": ranks,
        "positions": counts["win"] + counts["draw"] + counts["loss"],
        **counts,
        "start": start.value,
        "remoteness": start.remoteness,
        "leads_that_draw": " ".join(move for move in game.start.moves if move in draws),
    }


def goal_row(ranks: int, goal: int) -> dict[str, object]:
    solution = proven(coupsur.solve(coupsur.game("tu-es-pris", ranks=ranks, goal=goal), values_only=True))
    return {"ranks": ranks, "goal": goal, "start": solution.value, "winner": solution.winner}


def policy_row(name: str, first: str, second: str) -> dict[str, object]:
    odds = simulated(coupsur.odds(name, policy=[first, second], games=GAMES))
    row = {"game": name, "first": first, "second": second, "games": odds.games}
    row |= {"first_wins": odds.win[0], "second_wins": odds.win[1], "draw": odds.draw, "endless": odds.endless}
    return row | {"turns": odds.expected_turns and round(odds.expected_turns, 1)}


def make_odds(folder: Path) -> None:
    """Each seat's chance in Le Roi, la Reine et le Soldat, when both follow the strategy."""
    found = coupsur.odds("roi-reine-soldat", progress=False)
    write(folder / "odds.csv", [{"game": found.game.name} | row for row in seat_rows(found)])


def make(folder: Path) -> None:
    make_odds(folder)
    strategy = coupsur.strategy("roi-reine-soldat").drop(columns="exploitability").round(DECIMALS)
    strategy.to_csv(folder / "roi_reine_soldat_strategy.csv", index=False, float_format=f"%.{DECIMALS}g")
    pairs = [("random", "random"), ("best", "random"), ("random", "best"), ("best", "best")]
    goals = [(n, goal) for n in range(2, MOST_RANKS_FOR_GOALS + 1) for goal in range(2 * n + 1, 4 * n - 1)]
    for name, rows in {
        "tu_es_pris_ranks": [size_row(ranks) for ranks in range(3, MOST_RANKS + 1)],
        "tu_es_pris_goals": [goal_row(*pair) for pair in goals],
        "policies": [policy_row(game, *pair) for game in COVERS for pair in pairs],
    }.items():
        pd.DataFrame(rows, dtype=object).to_csv(folder / f"{name}.csv", index=False)
