"""`coupsur convert`."""

from typing import Literal

import click

from coupsur.commands.shared import game_argument, given_position, opened, rule_option
from coupsur.games.contract.errors import InputError, excerpt


@click.command("convert")
@game_argument()
@click.argument("position", nargs=-1)
@click.option("--to", metavar="NOTATION", help="fen, pdn, pgn, obx or efg, or our own position or moves.")
@click.option("--play", metavar="MOVES", default="", help="The moves of the game, such as '1. 32-28 19-23'.")
@click.option("--file", metavar="FILE", help="Read the moves from a file, as `review` does.")
@click.option("--game", "number", metavar="N", help="Which of the file's games, counted from 1, or `all`.")
@click.option("--ply", type=int, metavar="N", help="Keep only the first N moves.")
@click.option("--out", metavar="FILE", help="Save it. The extension names the notation, unless --to does.")
@rule_option
def convert_command(
    name: str,
    position: tuple[str, ...],
    to: str | None,
    play: str,
    file: str | None,
    number: str | None,
    ply: int | None,
    out: str | None,
    rules: dict[str, str],
) -> None:
    """Write a position or a played game as FEN, PDN, PGN or OBX, or in our own notation.

    POSITION is where the moves begin, and the start unless given. A FEN is of the position that they reach,
    and so is the game tree in an .efg file, for Gambit or OpenSpiel.
    """
    from coupsur.analysis.conversions import EFG, converted, joined
    from coupsur.model.transcribing import notation_of_file, save_text

    with opened(name, rules) as game:
        to = to or (EFG if out is not None and out.lower().endswith(f".{EFG}") else None)
        notation = to or ("position" if out is None else notation_of_file(game, out))
        root = given_position(game, position)
        found = list(converted(root, notation, play, file, _chosen(number), ply))
    texts = [text for text in found if isinstance(text, str)]
    if texts and out is None:
        click.echo(joined(texts, notation))
    elif texts and out is not None:
        save_text(joined(texts, notation), out)
        click.echo(f"Wrote {out}.")
    for error in found:
        if isinstance(error, InputError):
            click.echo(f"Error: {error}", err=True)
    raise click.exceptions.Exit(0 if len(texts) == len(found) else InputError.exit_status)


def _chosen(number: str | None) -> int | Literal["all"] | None:
    if number is None or number.lower() == "all":
        return None if number is None else "all"
    if not (number.isascii() and number.isdigit() and len(number) < 10):
        raise InputError(f"--game is a number or `all`, and not {excerpt(number)}")
    return int(number)
