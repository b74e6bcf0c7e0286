"""`coupsur play`."""

from typing import Any

import click

import coupsur
from coupsur.commands.shared import game_argument, given_position, limit_options, opened, rule_option


@click.command("play")
@game_argument()
@click.argument("position", nargs=-1)
@click.option(
    "--side", "sides", multiple=True, metavar="SIDE", help="Your side, `both` or `none` [the side to move]."
)
@click.option(
    "--level",
    type=click.Choice(["random", "easy", "medium", "perfect"], False),
    default="perfect",
    show_default=True,
)
@click.option("--seed", type=int, help="Make the computer's random moves, and any dice or cards, repeatable.")
@rule_option
@limit_options
def play_command(
    name: str,
    position: tuple[str, ...],
    sides: tuple[str, ...],
    level: str,
    seed: int | None,
    rules: dict[str, str],
    **limits: Any,
) -> None:
    """Play in the terminal, with hints and undo.

    `easy` looks two plies ahead and `medium` four. `perfect` solves the game first, or on one too large for that,
    searches for --time a move. In a game with odds, every level but `random` plays the best policy that it has.
    """
    from coupsur.commands.play_loop import PlayLoop
    from coupsur.model.game import side_named

    with opened(name, rules) as game:
        root = given_position(game, position)
        words = {word.lower() for word in sides} or {
            root.to_move if root.to_move in game.sides else game.sides[0]
        }
        named = sorted({side_named(game, word) for word in words - {"both", "all", "none"}})
        people = list(range(len(game.sides))) if words & {"both", "all"} else named
        PlayLoop(coupsur.Match(game, root, seed=seed, **limits), people, level).run()
