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

_PRINTED = ("number", "position", "remoteness", "best_move", "difficulty", "unique")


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
    with opened(name, rules) as game:
        if out is not None:
            facts = coupsur.export_puzzles(game, out, lang=lang, **options)
        else:
            frame = coupsur.hardest_puzzles(game, **options)
            facts = frame.attrs | {
                "puzzles": frame.astype(object).where(frame.notna(), None).to_dict("records")
            }
    if as_json:
        print_json(facts)
        return
    rows = facts["puzzles"]
    if out is None:
        click.echo(f"{heading(game)}: puzzles\n")
        print_rows([{column: row[column] for column in _PRINTED} for row in rows])
    else:
        click.echo(f"Wrote {len(rows):,} puzzles of {heading(game)} to {out}.")
    among = "a sample of" if facts["sampled"] else "all"
    click.echo(
        f"They are chosen from {among} {facts['candidates']:,} positions in which one move alone wins."
    )
    if loose := sum(not row["unique"] or row["obvious"] for row in rows):
        click.echo(
            f"In {loose:,} of them, a later step has a second winning move, or the first is the obvious capture."
        )
