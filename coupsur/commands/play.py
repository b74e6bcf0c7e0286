"""`coupsur play` and `coupsur review`."""

import sys
from typing import TYPE_CHECKING, Any, cast

import click

import coupsur
from coupsur.commands.shared import (
    game_argument,
    given_position,
    heading,
    json_option,
    limit_options,
    opened,
    print_json,
    print_rows,
    rule_option,
)
from coupsur.formats.text import is_file
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.model.limits import Limits, start_run

if TYPE_CHECKING:
    from coupsur.answers.match import Match

_HELP = "Type a move, or: hint, moves, undo, help, quit."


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
@click.option("--seed", type=int, help="Make the computer's random moves, and any dice, repeatable.")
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
    searches for --time a move.
    """
    from coupsur.model.loading import side_named

    with opened(name, rules) as game:
        root = given_position(game, position)
        words = {word.lower() for word in sides} or {root.to_move}
        named = [game.sides[side_named(game, word)] for word in sorted(words - {"both", "all", "none"})]
        human = list(game.sides) if words & {"both", "all"} else named
        if game.definition.has_chance:
            from coupsur.commands.dice_play import play

            play(game, root, human, seed, start_run(cast(Limits, limits)))
            return
        match = coupsur.Match(game, root, seed=seed, **limits)
        click.echo(heading(game) + (f"\nYou play {' and '.join(human)}. {_HELP}" if human else ""))
        _play(match, human, level)


def _play(match: "Match", human: list[str], level: str) -> None:
    shown = None
    while True:
        side = match.position.to_move
        if not match.is_over and side not in human:
            click.echo(f"\n{side.capitalize()}: {match.reply(level)}")
            continue
        if shown != match.moves:
            click.echo(f"\n{match.position.show()}\n")
            shown = list(match.moves)
        if match.is_over:
            click.echo(_ending(match.winner, match.reason, len(match.game.sides)))
            break
        click.echo(f"{side}> ", nl=False)
        line = sys.stdin.readline()
        if not sys.stdin.isatty() or not line:
            click.echo(line.rstrip("\n"))
        if not line or line.strip().lower() in ("quit", "q", "exit", "resign"):
            break
        try:
            _obey(match, human, line.strip())
        except InputError as error:
            click.echo(f"{str(error)[0].upper()}{str(error)[1:]}")
    if match.moves:
        click.echo(f"Moves: {' '.join(match.moves)}")


def _obey(match: "Match", human: list[str], line: str) -> None:
    word = line.lower()
    if word in ("hint", "h"):
        solution, move = match.solution(), match.hint()
        plies = f" in {solution.remoteness}" if solution.remoteness else ""
        worth = (
            f"The position is a {solution.value}{plies} for you."
            if solution.proven
            else "It is not proven best."
        )
        click.echo(f"Try {move}. {worth}")
    elif word in ("moves", "m"):
        click.echo(" ".join(match.legal_moves))
    elif word in ("undo", "u"):
        own = [ply for ply, position in enumerate(match.positions[:-1]) if position.to_move in human]
        if not own:
            raise InputError("you have no move to take back.")
        match.undo(len(match.moves) - own[-1])
    elif word in ("help", "?", ""):
        click.echo(_HELP)
    else:
        match.play(line)


def _ending(winner: str | None, reason: str | None, sides: int) -> str:
    reason = f"{str(reason)[0].upper()}{str(reason)[1:]}."
    return reason if sides == 1 else f"{reason} Winner: {winner}." if winner else f"{reason} It is a draw."


@click.command("review")
@game_argument()
@click.argument("moves", nargs=-1, metavar="MOVE...")
@click.option("--file", metavar="FILE", help="Read the moves from a file.")
@click.option(
    "--from", "--position", "position", metavar="POSITION", help="Where the game began [the start]."
)
@click.option("--plot", "picture", metavar="FILE", help="Draw the history, as .png, .svg or .pdf.")
@rule_option
@json_option
@limit_options
def review_command(
    name: str,
    moves: tuple[str, ...],
    file: str | None,
    position: str | None,
    picture: str | None,
    rules: dict[str, str],
    as_json: bool,
    **limits: Any,
) -> None:
    """The value after each move of a played game, where it changed hands, and what was better."""
    from coupsur.analysis.reviews import review_frame, reviewed
    from coupsur.formats.position_files import one_position

    if picture is not None:
        from coupsur.render.plots import check_picture

        check_picture(picture)
    if file is None and len(moves) == 1 and "." in moves[0] and is_file(moves[0]):
        file, moves = moves[0], ()
    with opened(name, rules) as game:
        if game.definition.has_chance:
            from coupsur.commands.odds import show_review

            root = one_position(game, position) if position else game.start
            show_review(root, moves, file, picture, as_json, start_run(cast(Limits, limits)))
            return
        match = coupsur.Match(game, position and one_position(game, position), **limits)
        found = reviewed(match, moves, file)
    if as_json:
        print_json(found)
    else:
        _print_review(match, found)
    if picture is not None:
        coupsur.plot(review_frame(found), picture)
    raise click.exceptions.Exit(0 if found["proven"] else LimitError.exit_status)


def _print_review(match: "Match", found: dict[str, Any]) -> None:
    click.echo(f"{heading(match.game)}\n\nEach value is for the side that played the move.\n")
    print_rows(
        [
            {key: row[key] for key in ("ply", "side", "move")}
            | {"value": row["value"] or "open", "remoteness": row["remoteness"]}
            | {"": f"<- was a {row['before']}: {row['better']} keeps it" if row["mistake"] else None}
            for row in found["moves"]
        ]
    )
    click.echo(f"\n{match.position.show()}\n")
    if plies := [str(row["ply"]) for row in found["moves"] if row["mistake"]]:
        click.echo(f"The value changed at ply {', '.join(plies)}.")
    elif found["proven"]:
        click.echo("No move gave up any value.")
    if not found["proven"]:
        click.echo("A time limit left some values open.")
    if found["over"]:
        click.echo(_ending(found["winner"], found["reason"], len(match.game.sides)))
