"""`coupsur page`."""

from typing import Any

import click

import coupsur
from coupsur.commands.shared import (
    game_argument,
    given_position,
    heading,
    json_option,
    lang_option,
    limit_options,
    opened,
    print_json,
    rule_option,
)


@click.command("page")
@game_argument()
@click.argument("position", nargs=-1)
@click.option("--out", required=True, metavar="FILE", help="The .html file to write.")
@rule_option
@click.option("--depth", type=int, metavar="PLIES", help="Stop after this many plies [as many as fit].")
@lang_option
@json_option
@limit_options
def page_command(
    name: str, position: tuple[str, ...], rules: dict[str, str], out: str, as_json: bool, **options: Any
) -> None:
    """Write one web page on which to play against perfect play, or to explore, offline.

    It holds the whole game if that has at most 1,000,000 positions and 6,000,000 moves, and else an opening book.
    """
    from coupsur.solvers.runtime.progress import size_text

    with opened(name, rules) as game:
        root = given_position(game, position)
        facts = coupsur.export_page(game, out, root, **options)
    if as_json:
        print_json(facts)
        return
    extent = "the whole game" if facts["whole"] else f"an opening book that ends at ply {facts['depth']}"
    click.echo(
        f"Wrote {heading(game, root)} to {out}: {extent}, with {facts['positions']:,} positions and "
        f"{facts['moves']:,} moves in {size_text(facts['bytes'])}."
    )
    if facts["unproven_moves"]:
        click.echo(
            f"{facts['unproven_moves']:,} of the moves are not proven, and the page marks them so. "
            "A longer --time may prove more."
        )
