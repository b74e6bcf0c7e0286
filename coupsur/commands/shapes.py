"""`coupsur shapes`."""

from typing import Any

import click

import coupsur
from coupsur.commands.shared import (
    game_argument,
    json_option,
    limit_options,
    opened,
    print_json,
    print_rows,
    rule_option,
)


@click.command("shapes")
@game_argument()
@click.option(
    "--counters", default=6, show_default=True, metavar="N", help="The counters of the largest shape."
)
@click.option("--out", metavar="FILE", help="A .parquet, .csv, .xlsx or .jsonl file.")
@rule_option
@json_option
@limit_options
def shapes_command(name: str, rules: dict[str, str], out: str | None, as_json: bool, **options: Any) -> None:
    """Nimbi's connected shapes, with their Grundy values."""
    from coupsur.formats.exports import checked_suffix, write_frame
    from coupsur.formats.output import replacing

    if out is not None:
        checked_suffix(out)
    with opened(name, rules) as game:
        frame = coupsur.shapes(game, **options)
    if out is not None:
        with replacing(out) as draft:
            write_frame(frame, draft)
    if as_json:
        content = {"shapes": frame.to_dict("records")} if out is None else {"out": out, "rows": len(frame)}
        print_json(frame.attrs | content)
    elif out is not None:
        click.echo(f"Wrote {len(frame):,} shapes of {game.name}, where the last taker wins, to {out}.")
    else:
        print_rows(frame.to_dict("records"))
        click.echo(
            "\nThe last taker wins. A position is lost if the exclusive-or of its shapes' values is 0."
        )
