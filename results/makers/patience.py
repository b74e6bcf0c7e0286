"""The share of deals that are won in each patience: with every card known, and under each policy."""

from pathlib import Path
from typing import Any

import pandas as pd

import coupsur
from results.answers import simulated

COVERS = ("klondike", "pyramide", "monte-carlo")
QUICK_GAMES = {"klondike": 20_000, "pyramide": 100_000, "monte-carlo": 100_000}  # under `greedy` and `random`
# Each game, its rules, the deals that are solved, and the games that `best` plays.
VARIANTS = [
    ("klondike", {"preset": "book"}, 200_000, 10_000),
    ("klondike", {"preset": "standard"}, 100_000, 20_000),
    ("klondike", {"preset": "standard", "draw": "1"}, 50_000, 2000),
    ("klondike", {"preset": "standard", "worry-back": "no"}, 50_000, 2000),
    ("pyramide", {"passes": "1"}, 100_000, 1500),
    ("pyramide", {"passes": "3"}, 250_000, 1500),
    ("pyramide", {"passes": "any"}, 2_000_000, 5000),
    ("monte-carlo", {"rows": "4"}, 2_000_000, 2000),
    ("monte-carlo", {"rows": "5"}, 500_000, 1000),
]


def rate(name: str, rules: dict[str, str], policy: str | None, games: int) -> dict[str, Any]:
    """With no policy, the deals are solved face up."""
    odds = coupsur.odds(coupsur.game(name, **rules), games=games, policy=policy, open=not policy)
    found = simulated(odds).to_dict()
    (win,), ((low, high),) = found["win"], found["interval"]["win"]
    return {
        "game": name,
        "rules": " ".join(f"{key}={value}" for key, value in rules.items()),
        "cards": "hidden" if policy else "open",
        "policy": policy,
        "games": odds.games,
        "undecided": found.get("undecided", 0),
    } | {"win": round(win, 5), "low": round(low, 5), "high": round(high, 5)}


def make(folder: Path) -> None:
    rows = [
        rate(name, rules, policy, games)
        for name, rules, deals, best in VARIANTS
        for policy, games in (
            {None: deals, "best": best} | dict.fromkeys(("greedy", "random"), QUICK_GAMES[name])
        ).items()
    ]
    pd.DataFrame(rows).to_csv(folder / "rates.csv", index=False)
