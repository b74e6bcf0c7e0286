"""`coupsur puzzles`."""

from typing import Any

import click

import coupsur
from coupsur.commands.shared import (
    game_argument,
    heading,
    json_option,
    lang_option,
    limit_options,
    opened,
    print_json,
    print_rows,
    rule_option,
)
from coupsur.languages.messages import capitalised

_PRINTED = ("number", "position", "remoteness", "margin", "best_move", "difficulty")


@click.command("puzzles")
@game_argument()
@click.option("--out", metavar="FILE", help="A .html sheet, or a .parquet, .csv, .xlsx or .jsonl table.")
@rule_option
@click.option("--where", metavar="CONDITION", help="Keep what meets this, such as 'remoteness<=7'.")
@click.option("--most", default=12, show_default=True, metavar="N", help="How many puzzles.")
@click.option("--seed", default=0, help="Picks the positions tried in a large game, and breaks ties.")
@lang_option
@json_option
@limit_options
def puzzles_command(
    name: str, out: str | None, rules: dict[str, str], lang: str, as_json: bool, **options: Any
) -> None:
    """Puzzles, the hardest first: one move alone wins at each step, and the first is not the obvious capture."""
    from coupsur.analysis.puzzles import no_puzzle, puzzle_facts

    with opened(name, rules) as game:
        if out is None:
            facts = puzzle_facts(coupsur.hardest_puzzles(game, **options))
        else:
            facts = coupsur.export_puzzles(game, out, lang=lang, **options)
    if as_json:
        print_json(facts)
        return
    if not (rows := facts["puzzles"]):
        click.echo(f"{capitalised(no_puzzle(game.name, facts['where']))}.")
        return
    if out is None:
        click.echo(f"{heading(game)}: puzzles\n")
        columns = [column for column in _PRINTED if rows[0].get(column) is not None]
        print_rows([{column: row[column] for column in columns} for row in rows])
        click.echo()
    else:
        click.echo(f"Wrote {len(rows):,} puzzle{'s' * (len(rows) > 1)} of {heading(game)} to {out}.")
    among = "a sample of" if facts["sampled"] else "all"
    click.echo(
        f"Positions in which one move alone wins, and that were ranked: {among} {facts['candidates']:,}."
    )
    if loose := [str(row["number"]) for row in rows if not row["unique"] or row["obvious"]]:
        click.echo(f"With a second winning move at a later step, or an obvious first: {', '.join(loose)}.")
