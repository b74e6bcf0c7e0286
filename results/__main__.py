"""Regenerate results/: `python -m results` for all of it, or `python -m results NAME...` for some."""

from importlib import import_module
from pathlib import Path

import click

import coupsur

HERE = Path(__file__).parent
NAMES = sorted(path.stem for path in (HERE / "makers").glob("[!_]*.py"))
LAST = ("games", "proofs", "catalogue")  # each reads those before it


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    in_order = [*(name for name in NAMES if name not in LAST), *LAST]
    makers = {name: import_module(f"results.makers.{name}") for name in in_order}
    by_game = {game: name for name, maker in makers.items() for game in (name, *getattr(maker, "COVERS", ()))}
    if unknown := set(names) - set(by_game):
        raise click.UsageError(f"no result is called {min(unknown)}. There are {', '.join(sorted(by_game))}")
    for name, maker in makers.items():
        if not names or name in map(by_game.get, names):
            folder = getattr(maker, "FOLDER", HERE / name)
            click.echo(f"Making {name}, in {folder.relative_to(HERE.parent)}/", err=True)
            folder.mkdir(exist_ok=True)
            try:
                maker.make(folder)
            except coupsur.CoupsurError as error:
                raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
