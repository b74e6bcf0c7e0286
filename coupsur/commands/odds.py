"""`coupsur odds`."""

from typing import Any

import click

import coupsur
from coupsur.commands.reports.registry import odds_report
from coupsur.commands.shared import (
    game_argument,
    given_position,
    json_option,
    limit_options,
    opened,
    rule_option,
)


@click.command("odds")
@game_argument()
@click.argument("position", nargs=-1)
@rule_option
@click.option("--players", metavar="N", help="The same as -r players=N.")
@click.option("--play", metavar="MOVES", help="Play these throws and choices first, such as '6 4'.")
@click.option("--method", default="auto", metavar="NAME", help="auto, exact or simulate.")
@click.option("--games", type=int, metavar="N", help="Games to simulate [up to a million, by their length].")
@click.option("--seed", default=0, help="The seed of a simulation.")
@click.option(
    "--policy", multiple=True, metavar="NAME", help="Simulate this way of choosing; or one for each seat."
)
@click.option("--open", is_flag=True, help="Solve each deal with every card known, in place of playing it.")
@json_option
@limit_options
def odds_command(
    name: str,
    position: tuple[str, ...],
    rules: dict[str, str],
    players: str | None,
    play: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Each seat's chance and the game's length, with dice, hidden cards or a model of skill.

    The figures are exact where the positions fit, and otherwise simulated, with a confidence interval.
    Hidden cards are simulated, unless --method exact asks for the equilibrium of two sides.
    """
    from coupsur.formats.move_files import typed_words

    if players is not None and rules.setdefault("players", players) != players:
        raise coupsur.BadOption("option 'players' is given twice, with different values")
    with opened(name, rules, takes_skill=True) as game:
        root = given_position(game, position)
        found = coupsur.odds(root.play(*typed_words(play or "")), **options)
        odds_report(game).show_answer(found, False, False, as_json)
