"""`coupsur sweep`."""

from contextlib import ExitStack
from typing import Any, cast

import click

from coupsur.commands.guard import before_leaving
from coupsur.commands.reports.odds import print_sentences
from coupsur.commands.reports.skill import model_line
from coupsur.commands.shared import (
    game_argument,
    json_option,
    limit_options,
    opened,
    print_json,
    print_rows,
    rule_option,
)
from coupsur.formats.output import replacing
from coupsur.games.contract.errors import BadOption, LimitError, excerpt
from coupsur.model.limits import Limits, start_run


def _read_varied(
    _context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise BadOption(f"cannot read {excerpt(pair)}: write it as --vary KEY=VALUE, once for each value")
        if value not in (values := varied.setdefault(key.strip().lower(), [])):
            values.append(value)
    return varied


@click.command("sweep")
@game_argument()
@click.argument("position", nargs=-1)
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_read_varied,
    help="One value of a rule to vary, or `all` for every value.",
)
@rule_option
@click.option("--out", metavar="FILE", help="Also write a .parquet, .csv, .xlsx or .jsonl file.")
@json_option
@limit_options
def sweep_command(
    name: str,
    position: tuple[str, ...],
    vary: dict[str, list[str]],
    rules: dict[str, str],
    out: str | None,
    as_json: bool,
    **limits: Any,
) -> None:
    """One row for each combination of rules. A time limit is for each row."""
    from coupsur.analysis.sweeps import flat, sweep_rows

    finished: list[dict[str, Any]] = []
    with opened(name, {}, takes_skill=True) as game, ExitStack() as stack:
        stack.enter_context(before_leaving(lambda: _print_sweep(list(finished), as_json)))
        if out is not None:
            import pandas as pd

            from coupsur.formats.exports import checked_suffix, write_frame

            checked_suffix(out)
            draft = stack.enter_context(replacing(out))
        run = start_run(cast(Limits, limits))
        rows = sweep_rows(name, rules, vary, " ".join(position) or None, run, finished.append)
        if out is not None:
            frame = pd.DataFrame(map(flat, rows)).convert_dtypes()
            frame.attrs = {"game": game.name, "rules": rules}
            write_frame(frame, draft)
    _print_sweep(rows, as_json)
    if len(rows) == 1 and "model" in rows[0] and any("," in values[0] for values in vary.values()):
        click.echo(
            "Note: commas part the figures of the seats. For more rows, give --vary once for each.", err=True
        )
    statuses = {row.get("exit_status", LimitError.exit_status * _is_open(row)) for row in rows}
    raise click.exceptions.Exit(min(statuses - {0}, default=0))


def _print_sweep(rows: list[dict[str, Any]], as_json: bool) -> None:
    from coupsur.analysis.sweeps import flat

    if as_json:
        for row in rows:
            print_json({key: value for key, value in row.items() if key != "exit_status"})
    elif rows:
        shown = [flat(row) | ({} if row.get("proven", True) else {"value": "open"}) for row in rows]
        columns = dict.fromkeys(key for row in sorted(shown, key=len, reverse=True) for key in row)
        is_repeated = all(row.get("margin_of_error") == row.get("margin") for row in rows)
        hidden = ("proven", "seconds", "model", *["margin_of_error"] * is_repeated)
        print_rows([{key: _cell(row.get(key)) for key in columns if key not in hidden} for row in shown])
        for model in dict.fromkeys(row["model"] for row in rows if "model" in row):
            print_sentences(model_line(model))


def _is_open(row: dict[str, Any]) -> bool:
    """Whether a limit stopped the row's proof. A row of odds counts as finished even if it is an estimate."""
    return "proven" in row and row["basis"] != "proof"


def _cell(value: Any) -> Any:
    return f"{value:.6g}" if isinstance(value, float) else value
