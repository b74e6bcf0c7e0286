"""`coupsur rules`."""

import textwrap

import click

from coupsur.commands.shared import game_argument, heading, json_option, opened, print_json, rule_option

_WIDTH = 88


@click.command("rules")
@game_argument()
@rule_option
@json_option
def rules_command(name: str, rules: dict[str, str], as_json: bool) -> None:
    """A game's rules, its board, its options and our assumptions."""
    with opened(name, rules, takes_skill=True) as game:
        about = game.describe()
        if as_json:
            print_json(about)
            return
        blocks = [
            heading(game),
            *(textwrap.fill(text, _WIDTH) for text in about["text"].split("\n\n") if text),
        ]
        if game.definition.given:
            blocks.append("That describes the default rules. The options in the first line change them.")
        if about["start"] != "start" or "model" not in about:
            blocks += [game.start.show(), f"Start: {about['start']}"]
    options = []
    for option in about["options"]:
        values = "|".join(dict.fromkeys([option["default"] or "...", *option["choices"]]))
        options.append(f"  {option['name']}={values}\n{_indented(option['help'], '      ')}")
    if options:
        blocks.append("\n".join(["Options, given as -r KEY=VALUE:", *options]))
    if about["assumptions"]:
        assumed = (_indented(text, "  - ") for text in about["assumptions"])
        blocks.append("\n".join(["Assumed, where the book is silent or has lost its diagram:", *assumed]))
    click.echo("\n\n".join(blocks))


def _indented(text: str, margin: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=margin, subsequent_indent=" " * len(margin))
