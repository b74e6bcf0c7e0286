"""`coupsur handicap`."""

from typing import Any

import click

import coupsur
from coupsur.answers.intervals import margin_of_error
from coupsur.commands.reports.odds import print_sentences
from coupsur.commands.reports.skill import model_line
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

_ROUGH = 0.05  # with a larger margin of error than this, the user is told that the figures are rough


@click.command("handicap")
@game_argument()
@click.option("--by", metavar="OPTION", help="What to vary: counters, distance, cards, discs or goals.")
@click.option(
    "--games", type=int, metavar="N", help="Games to simulate for each trial, where they are simulated."
)
@click.option("--seed", default=0, help="The seed of a simulation.")
@rule_option
@json_option
@limit_options
def handicap_command(name: str, rules: dict[str, str], as_json: bool, **options: Any) -> None:
    """The handicap that makes a game of hand, speed or words even.

    Give each seat's skill, as in `coupsur handicap puce-a-cible -r skill=70,35`. `coupsur fit` measures it.
    """
    with opened(name, rules, takes_skill=True) as game:
        found = coupsur.handicap(game, **options)
    if as_json:
        print_json(found)
        return
    click.echo(f"{heading(game)}\n")
    print_rows(
        [
            {"tried": _option(trial)}
            | {
                f"{side} wins": f"{chance:.1%}"
                for side, chance in zip(found["sides"], trial["win"], strict=True)
            }
            | {"tie": f"{trial['draw']:.1%}"}
            for trial in sorted(found["tried"], key=lambda trial: (trial["by"], trial["handicap"]))
        ]
    )
    chances = ", ".join(
        f"{side} {chance:.1%}" for side, chance in zip(found["sides"], found["win"], strict=True)
    )
    half = margin_of_error(found["interval"])
    ways = " or ".join(dict.fromkeys(trial["by"] for trial in found["tried"]))
    verdict = (
        "The fairest is"
        if found["even"]
        else f"No handicap by {ways} that was tried makes it even. The nearest is"
    )
    click.echo()
    chances += f", a tie {found['draw']:.1%}" * (found["draw"] > 0.001)
    sentences = [
        f"{verdict} -r {_option(found)}: {chances}{f', each give or take {half:.2%}' if half else ''}."
    ]
    if half and half > _ROUGH:
        sentences.append(
            f"That is rough. For closer figures, give {'more --games' if found['games'] else 'a finer -r grid='}."
        )
    if 1 < len(set(found["rules"]["skill"].split(","))) < len(found["sides"]):
        sentences.append("Players of one skill share a figure, and it is their mean chance that is levelled.")
    print_sentences(*sentences, model_line(found["model"]))


def _option(trial: dict[str, Any]) -> str:
    return f"{trial['by']}={','.join(map(str, trial['handicap']))}"
