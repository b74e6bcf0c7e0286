"""`coupsur fit`."""

import click

from coupsur.commands.reports.odds import print_sentences
from coupsur.commands.reports.skill import model_line
from coupsur.commands.shared import game_argument, json_option, opened, print_json, print_rows, rule_option


@click.command("fit")
@game_argument()
@click.argument("file")
@rule_option
@json_option
def fit_command(name: str, file: str, rules: dict[str, str], as_json: bool) -> None:
    """Estimate a player's skill from recorded throws, times or counts.

    FILE is a CSV file or a workbook with a header. It has the columns `x` and `y` for a game of aiming or flicking,
    `time (ms)` for one of reflexes, `card` and `words` for Cinq lièvres, and `seen` and `tries` for L'Assassin and
    Cache-cache puce. A column `player` gives each player an estimate.
    """
    from coupsur.analysis.fits import fit_rows

    with opened(name, rules, takes_skill=True) as game:
        rows = fit_rows(game, file)
    if as_json:
        for row in rows:
            print_json(row)
        return
    print_rows(
        [
            ({"player": "".join(filter(str.isprintable, row["player"]))} if row["player"] else {})
            | {"records": row["records"]}
            | {
                option: "{:.4g} (from {:.4g} to {:.4g})".format(found["estimate"], *found["interval"])
                for option, found in row["options"].items()
            }
            for row in rows
        ]
    )
    figures = {
        option: [f"{row['options'][option]['estimate']:.4g}" for row in rows] for option in rows[0]["options"]
    }
    unit = rows[0]["unit"]
    click.echo()
    print_sentences(
        f"`skill` is {unit if unit == 'a chance' else f'in {unit}'}, "
        f"and the intervals are at {rows[0]['confidence']:.0%}.",
        *dict.fromkeys(note for row in rows for note in row["notes"]),
        model_line(rows[0]["model"]),
    )
    if all(row["usable"] for row in rows):
        click.echo(
            "\nTo use it: " + " ".join(f"-r {option}={','.join(each)}" for option, each in figures.items())
        )
