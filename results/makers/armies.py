"""The games of two armies and gratte-ciel: who wins the small boards, and the smallest endgames of 8×8."""

from pathlib import Path

import pandas as pd

import coupsur
from results.answers import proven_start

BOARDS = {
    "je-t-attrape": "3x3 3x4 4x3 4x4",
    "saut-des-kangourous": "4x4 5x5 4x6 5x6 6x4",
    "bataille-rangee": "3x3 3x4 4x4",
    "en-avant": "3x3 3x4 4x4",
    "quatre-cavaliers": "3x3 3x4 4x4",
    "gratte-ciel": "3x3 3x4 3x5 4x4 4x5 5x5",
}
COVERS = tuple(BOARDS)
VARIANTS = [("en-avant", {"size": "4x4", "deadline": "none"})]
ENDGAMES = [
    ("je-t-attrape", {}, "whites + blues <= 3"),
    ("saut-des-kangourous", {}, "reds + yellows <= 4"),
    ("bataille-rangee", {"captures": 12}, "reds + yellows <= 3"),
]


def row(name: str, rules: dict[str, str]) -> dict[str, object]:
    return {
        "game": name,
        "rules": " ".join(f"{key}={value}" for key, value in rules.items()),
        **proven_start(coupsur.solve(coupsur.game(name, **rules))),
    }


def make(folder: Path) -> None:
    boards = [(name, {"size": size}) for name, sizes in BOARDS.items() for size in sizes.split()]
    rows = pd.DataFrame([row(*board) for board in boards + VARIANTS]).astype({"remoteness": "Int64"})
    rows.sort_values("game", kind="stable").to_csv(folder / "small_boards.csv", index=False)
    for name, rules, where in ENDGAMES:
        endgames = coupsur.stats(coupsur.game(name, **rules), where)
        endgames.to_csv(folder / f"{name.replace('-', '_')}_endgames.csv", index=False)
