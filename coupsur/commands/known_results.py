"""Before hours of search, tell the user what results/ already holds of the answer."""

import csv
from collections import Counter
from typing import TYPE_CHECKING

import click

import coupsur
from coupsur.games.contract.errors import InputError

if TYPE_CHECKING:
    from coupsur.model.game import Position

# By game: the file with a row for each opening under the default rules, up to symmetry.
_OPENINGS = {"golomb": "golomb/openings_8x8.csv"}


def tell_of_results(position: "Position") -> None:
    """Print the note on standard error. If the file is missing or unreadable, print nothing."""
    game, name = position.game, _OPENINGS.get(position.game.name)
    if name is None or position != game.start:
        return
    if game.definition.fingerprint != coupsur.game(game.name).definition.fingerprint:
        return
    from coupsur.analysis.results import path_of

    try:
        rows = csv.DictReader(path_of(name).read_text(encoding="utf-8").splitlines())
        values = Counter(row.get("value") for row in rows)
    except (InputError, OSError, UnicodeError, csv.Error):
        return
    if values and set(values) <= {"win", "loss", "open"}:
        click.echo(
            f"Note: to value every opening takes hours. results/{name} has the values from earlier runs: of "
            f"{values.total()} openings up to symmetry, {values['win']} win, {values['loss']} lose and "
            f'{values["open"]} are open. In Python, coupsur.result("{name}") reads it. This run does not use it.',
            err=True,
        )
