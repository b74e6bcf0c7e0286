"""The morris, siege, draughts and lights games: their starts under several rules and sizes, and endgame counts."""

from pathlib import Path

import pandas as pd

import coupsur
from results.answers import proven_start

DRAUGHTS_SIZES = ["size=4x4", "size=4x6", "size=5x5 rows=1", "size=6x4"]
VARIANTS = {
    "queue-leu-leu": ["", "diagonals=yes", "lines=sides"],
    "trois-sur-trois": ["", "diagonals=yes", "board=two-squares"],
    "moulin-a-neuf": ["", "board=two-squares men=6"],
    "halte": ["board=small", "board=medium", "captures=1", "captures=2"],
    "loups-et-brebis": ["board=small", "board=medium", "board=medium first=wolves"],
    "essaie-de-m-attraper": ["", "capture=no", "size=6x6", "size=6x6 capture=no"],
    "saut-des-puces": ["", "capture=compulsory"],
    "frantz-ahikeskoss": ["", "size=3x3", "size=4x4", "size=5x5"],
    "dames": DRAUGHTS_SIZES,
    "dames-a-perdre": DRAUGHTS_SIZES,
    "dames-diagonal": ["size=4x4", "size=5x5 rows=1", "size=6x6 rows=1"],
}
ENDGAMES = {"halte": "cars <= 5"} | dict.fromkeys(
    ("dames", "dames-a-perdre", "dames-diagonal"), "pieces <= 3"
)
SEARCHED = {("moulin-a-neuf", ""): 600}  # seconds, where the search would give up too soon by itself
VALUES_ONLY = {("halte", "captures=2")}
COVERS = tuple(VARIANTS)


def start(name: str, rules: str) -> dict[str, object]:
    game = coupsur.game(name, **dict(rule.split("=") for rule in rules.split()))
    solution = coupsur.solve(game, time=SEARCHED.get((name, rules)), values_only=(name, rules) in VALUES_ONLY)
    return {"game": name, "rules": rules or "default", **proven_start(solution)}


def make(folder: Path) -> None:
    starts = [start(name, rules) for name, variants in VARIANTS.items() for rules in variants]
    pd.DataFrame(starts).convert_dtypes().to_csv(folder / "starts.csv", index=False)
    for name, where in ENDGAMES.items():
        coupsur.stats(name, where).to_csv(folder / f"{name.replace('-', '_')}_endgames.csv", index=False)
