"""`coupsur convert`."""

from typing import Literal

import click

import coupsur
from coupsur.commands.shared import game_argument, given_position, opened, rule_option
from coupsur.games.contract.errors import InputError, excerpt


@click.command("convert")
@game_argument()
@click.argument("position", nargs=-1)
@click.option("--to", metavar="NOTATION", help="fen, pdn, pgn or obx, or our own position or moves.")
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

    POSITION is where the moves begin, and the start unless given. A FEN is of the position that they reach.
    """
    from coupsur.model.transcribing import notation_of_file, save_text

    with opened(name, rules) as game:
        notation = to or ("position" if out is None else notation_of_file(game, out))
        root = given_position(game, position)
        text = coupsur.convert(root, notation, play, file=file, number=_chosen(number), ply=ply)
    if out is None:
        click.echo(text)
    else:
        save_text(text, out)
        click.echo(f"Wrote {out}.")


def _chosen(number: str | None) -> int | Literal["all"] | None:
    if number is None or number.lower() == "all":
        return None if number is None else "all"
    if not (number.isascii() and number.isdigit() and len(number) < 10):
        raise InputError(f"--game is a number or `all`, and not {excerpt(number)}")
    return int(number)
