"""The size of each main game's whole strategy. Each is written to Parquet, replayed, measured and deleted.

That of Au Coin takes about an hour on two cores, and 6 GiB of disk. To do only some games again:

    python -m results.makers.strategies results/strategies GAME...
"""

import csv
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

import coupsur
from results.answers import proven

GAMES = ("nim", "nimbi", "solitaire", "ours-et-chevres", "au-coin", "golomb")
SIDES_IN_A_DRAW = {"au-coin": "blue"}


def make(folder: Path, names: Sequence[str] = GAMES) -> None:
    path = folder / "sizes.csv"
    for name in names:
        row = measured(name)
        kept = csv.DictReader(path.read_text().splitlines() if path.exists() else [])
        rows = {its["game"]: its for its in [*kept, row]}
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(row), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows[game] for game in GAMES if game in rows)


def measured(name: str) -> dict[str, Any]:
    side = proven(coupsur.solve(name)).winner or SIDES_IN_A_DRAW[name]
    with TemporaryDirectory() as folder:
        written = coupsur.export_strategy(name, Path(folder, "strategy.parquet"), side)
        replayed = coupsur.verify_strategy(written["out"])
    click.echo(
        f"{name}: written in {written['seconds']:.0f} s, replayed in {replayed['seconds']:.0f} s", err=True
    )
    sizes = {"rows": written["rows"], "parquet_bytes": written["bytes"], "searched": replayed["searched"]}
    return {"game": name, "side": side, "secures": replayed["value"], **sizes}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(GAMES))
def main(folder: Path, names: tuple[str, ...]) -> None:
    make(folder, names or GAMES)


if __name__ == "__main__":
    main()
