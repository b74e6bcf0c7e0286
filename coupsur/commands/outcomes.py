"""`coupsur stats` and `coupsur table`."""

from typing import Any, cast

import click

import coupsur
from coupsur.commands.shared import (
    game_argument,
    heading,
    json_option,
    limit_options,
    opened,
    print_json,
    print_rows,
    rule_option,
)
from coupsur.model.limits import Limits, start_run

_where_option = click.option(
    "--where", metavar="CONDITION", help="Keep what meets this, such as 'counters<=8'."
)


@click.command("stats")
@game_argument()
@rule_option
@_where_option
@json_option
@limit_options
def stats_command(name: str, rules: dict[str, str], where: str | None, as_json: bool, **limits: Any) -> None:
    """Wins, draws and losses by tier, for the side to move. Only the tiers needed are solved."""
    from coupsur.frames.counts import COUNTS, census

    with opened(name, rules) as game:
        found = census(game, where, start_run(cast(Limits, limits)))
    if as_json:
        print_json(found)
        return
    hidden = {"longest_at"} if any(row["longest"] for row in found["tiers"]) else {"longest", "longest_at"}
    rows = [{key: value for key, value in row.items() if key not in hidden} for row in found["tiers"]]
    totals = {key: sum(row[key] for row in rows) for key in COUNTS}
    click.echo(f"{heading(game)}\n")
    print_rows(rows if len(rows) == 1 else [*rows, {next(iter(rows[0])): "all"} | totals])
    click.echo(f"\n{sum(totals.values()):,} positions: {found['counting']}. {found['seconds']:.3f} s.")


@click.command("table")
@game_argument()
@click.option(
    "--out", required=True, metavar="FILE", help="A .parquet, .csv, .xlsx or .jsonl file, or .npz for NumPy."
)
@rule_option
@_where_option
@click.option("--sample", type=int, metavar="N", help="Only N rows, drawn at random.")
@click.option("--seed", default=0, help="The seed of the sample.")
@click.option(
    "--moves",
    type=click.Choice(["mask", "list", "none"], False),
    help="How a .npz file gives the legal moves and their values [mask].",
)
@json_option
@limit_options
def table_command(name: str, rules: dict[str, str], as_json: bool, **options: Any) -> None:
    """Write the outcome table: each position with its value, its remoteness and a best move.

    A .npz file holds arrays for training a model: the board's planes, the labels, and the value of every move.
    """
    with opened(name, rules) as game:
        written = coupsur.export_table(game, **options)
    if as_json:
        print_json(written)
    else:
        click.echo(f"Wrote {written['rows']:,} positions of {heading(game)} to {written['out']}.")
