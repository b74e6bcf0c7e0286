"""`coupsur check`."""

from typing import Any, cast

import click

from coupsur.commands.shared import (
    game_argument,
    heading,
    json_option,
    limit_options,
    opened,
    print_json,
    rule_option,
)
from coupsur.model.limits import Limits, start_run


@click.command("check")
@game_argument()
@rule_option
@click.option("--sample", default=10_000, metavar="N", help="Check at most N positions [10,000].")
@click.option("--seed", default=0, help="The seed of the random play.")
@json_option
@limit_options
def check_command(
    name: str, rules: dict[str, str], sample: int, seed: int, as_json: bool, **limits: Any
) -> None:
    """Test a game against the contract, on positions from random play.

    Each broken promise is named, with a position that shows it, and the exit status is then 2.
    """
    from coupsur.analysis.checking import check_report, refuse_faults

    with opened(name, rules) as game:
        found = check_report(game, sample, seed, start_run(cast(Limits, limits)))
    if as_json:
        print_json(found)
    elif found["ok"]:
        click.echo(
            f"No broken promise in {found['checked']:,} positions of {heading(game)}. {found['seconds']:.3f} s."
        )
        click.echo(f"Checked: {', '.join(found['promises'])}.")
    refuse_faults(found)
