"""The odds and the advice of a game of hand, speed or words, written for people."""

from typing import TYPE_CHECKING, Any

import click

from coupsur.answers.intervals import margin_of_error
from coupsur.commands.reports.odds import print_chances, print_sentences
from coupsur.commands.shared import heading, print_json, print_rows

if TYPE_CHECKING:
    from coupsur.answers.skill_odds import SkillOdds

_MOST_ROWS = 8
_SHARES = ("chance", "lose", "mix", "holds", "plays_on", "scores", "concedes", "margin_of_error")
_METHODS = {
    "markov-chain": "a Markov chain",
    "closed-form": "a closed form",
    "convolution": "convolution",
    "backward-induction": "backward induction",
}


def show_answer(found: "SkillOdds", moves: bool, boards: bool, as_json: bool, merge: bool = False) -> int:
    answer = found.to_dict(moves, lengths=not moves, merge=merge)
    if as_json:
        print_json(answer)
        return 0
    click.echo("\n\n".join([heading(found.game), *_drawings(found), ""]), nl=False)
    if "lose" in answer:
        half = margin_of_error(found.interval)
        within = f"  (give or take {half * (len(answer['sides']) - 1):.2%})" if half else ""
        for side, chance in zip(answer["sides"], answer["lose"], strict=True):
            click.echo(f"{side + ' loses':<16} {chance:7.2%}{within}")
        click.echo()
    else:
        print_chances(answer)
    if found.advice.sentences:
        print_sentences(*found.advice.sentences)
        click.echo()
    if rows := answer.get("moves"):
        print_rows([{name: _cell(name, value) for name, value in row.items()} for row in rows[:_MOST_ROWS]])
        click.echo(f"--json has all {len(rows)}.\n" if len(rows) > _MOST_ROWS else "")
    print_sentences(model_line(answer["model"]), f"{_method(answer)} {answer['seconds']:.3f} s.")
    return 0


def model_line(model: str) -> str:
    return f"This holds under an assumed model. {model}"


def _drawings(found: "SkillOdds") -> list[str]:
    from coupsur.render.advice import typed_heat_map

    rules: Any = found.game.definition
    if "flick" in found.facts:
        return [rules.show(found.position.state, found.flick["paths"])]
    shown = found.position.show()
    return [shown] * (shown != "start") + [typed_heat_map(heat) for heat in found.advice.maps[:1]]


def _cell(name: str, value: Any) -> Any:
    if not isinstance(value, float):
        return value
    return f"{value:.1%}" if name in _SHARES else f"{value:g}" if name == "length" else f"{value:.2f}"


def _method(answer: dict[str, Any]) -> str:
    if answer["exact"]:
        return f"Exact under that model, by {_METHODS[answer['method']]}."
    if answer["error_bound"]:
        return f"By {_METHODS[answer['method']]}, with an error of at most {answer['error_bound']:.1g}."
    grid = "grid" in answer and (
        f"a grid of {answer['grid']:g} mm. Its error is put at {answer['grid_error']:.2%}, "
        "from the change on one twice as coarse"
    )
    if "games" not in answer:
        return f"An estimate, on {grid}."
    policies = (
        f", under the policy {' and '.join(dict.fromkeys(answer['policy']))}" if answer["policy"] else ""
    )
    sample = f"An estimate from {answer['games']:,} simulated games{policies}"
    sample += f", with {answer['confidence']:.0%} intervals"
    return f"{sample}, on {grid}." if grid else f"{sample}."
