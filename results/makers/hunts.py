"""Bagh-Chal and Au Coin: counts by tier, the starts, the openings and the longest wins."""

from pathlib import Path

import pandas as pd

import coupsur
from results.answers import proven_rows, proven_start

COVERS = ("au-coin", "bagh-chal", "ours-et-chevres")
AU_COIN = {
    "diagonals": ["all", "lines"],
    "whites": [13, 15],
    "first": ["white", "blue"],
    "endless": ["draw", "white-loses", "blue-loses"],
}


def make(folder: Path) -> None:
    whole = {
        "bagh_chal": coupsur.game("bagh-chal"),
        "au_coin": coupsur.game("au-coin"),
        "au_coin_lines": coupsur.game("au-coin", diagonals="lines"),
    }
    for name, game in whole.items():
        coupsur.stats(game).to_csv(folder / f"{name}_tiers.csv", index=False)
        coupsur.longest_wins(game).to_csv(folder / f"{name}_longest_wins.csv", index=False)
    rulings = proven_rows(coupsur.sweep("au-coin", AU_COIN))
    rulings[[*AU_COIN, "winner", "remoteness", "best_move"]].to_csv(
        folder / "au_coin_rulings.csv", index=False
    )
    seventeen(folder)
    cornered(folder)
    starts_and_openings(folder)


def starts_and_openings(folder: Path) -> None:
    starts, openings = [], []
    for name in COVERS:
        solution = coupsur.solve(name)
        rules = " ".join(f"{key}={value}" for key, value in solution.game.rules.items())
        starts.append({"game": name, "rules": rules, **proven_start(solution)})
        openings.append(solution.analyse().assign(game=name))
    pd.DataFrame(starts).convert_dtypes().to_csv(folder / "starts.csv", index=False)
    pd.concat(openings).set_index("game").to_csv(folder / "openings.csv")


def cornered(folder: Path) -> None:
    """Blue loses only when it is blocked in a corner."""
    game = coupsur.game("au-coin", blocked="corner")
    coupsur.stats(game).to_csv(folder / "au_coin_corner_tiers.csv", index=False)
    varied = {key: AU_COIN[key] for key in ("whites", "first", "endless")}
    rulings = proven_rows(coupsur.sweep(game, varied))
    rulings[[*varied, "winner", "remoteness", "best_move"]].to_csv(
        folder / "au_coin_corner_rulings.csv", index=False
    )
    coupsur.longest_wins(game).to_csv(folder / "au_coin_corner_longest_wins.csv", index=False)


def seventeen(folder: Path) -> None:
    """The two further tiers are solved for values only."""
    game = coupsur.game("au-coin", whites=17)
    tiers = coupsur.stats(game, "whites >= 16", values_only=True).drop(columns="longest")
    tiers.to_csv(folder / "au_coin_17_tiers.csv", index=False)
    varied = {key: AU_COIN[key] for key in ("first", "endless")}
    rulings = proven_rows(coupsur.sweep(game, varied, values_only=True))
    rulings[[*varied, "winner"]].to_csv(folder / "au_coin_17_rulings.csv", index=False)
