"""`coupsur review`."""

import re
from typing import TYPE_CHECKING, Any, cast

import click

import coupsur
from coupsur.commands.reports.registry import report_for
from coupsur.commands.shared import (
    game_argument,
    given_position,
    heading,
    json_option,
    limit_options,
    opened,
    print_json,
    rule_option,
    tell_of_colours,
)
from coupsur.formats.text import is_file
from coupsur.games.contract.errors import InputError, LimitError, excerpt
from coupsur.languages.language import language
from coupsur.model.limits import Limits, start_run

if TYPE_CHECKING:
    from coupsur.model.transcripts import Transcript

_FILE_NAME = re.compile(r"\S+\.(?:pdn|pgn|obx|txt|csv|tsv|xlsx)", re.IGNORECASE)


@click.command("review")
@game_argument()
@click.argument("moves", nargs=-1, metavar="MOVE...")
@click.option("--file", metavar="FILE", help="Read the moves from a file, which may be PDN, PGN or OBX.")
@click.option("--game", "number", type=int, metavar="N", help="Which of the file's games, counted from 1.")
@click.option(
    "--from", "--position", "position", metavar="POSITION", help="Where the game began [the start]."
)
@click.option("--plot", "picture", metavar="FILE", help="Draw the history, as .png, .svg or .pdf.")
@click.option(
    "--out", metavar="FILE", help="Save the game, as .pdn with its values, or as .pgn, .obx or .fen."
)
@click.option("--hidden", is_flag=True, help="Judge each move of a card game on what its player could see.")
@rule_option
@json_option
@limit_options
def review_command(
    name: str,
    moves: tuple[str, ...],
    file: str | None,
    number: int | None,
    position: str | None,
    picture: str | None,
    out: str | None,
    hidden: bool,
    rules: dict[str, str],
    as_json: bool,
    **limits: Any,
) -> None:
    """What each move of a played game was worth, which ones cost something, and what was better."""
    from coupsur.analysis.reviews import Review
    from coupsur.model.record import ending
    from coupsur.model.transcribing import check_saving, save
    from coupsur.model.transcripts import read_transcript

    if picture is not None:
        from coupsur.render.plots import check_picture

        check_picture(picture)
    if file is None and len(moves) == 1 and "." in moves[0] and is_file(moves[0]):
        file, moves = moves[0], ()
    elif file is None and len(moves) == 1 and _FILE_NAME.fullmatch(moves[0]):
        raise InputError(f"there is no file {excerpt(moves[0])}")
    with opened(name, rules) as game:
        root = given_position(game, [position] if position else [])
        if out is not None:
            check_saving(game, out)
        run = start_run(cast(Limits, limits))
        tell_of_colours(game)
        played = read_transcript(root, moves, file, number)
        if run.seconds is None:
            _tell_of_time(played)
        review = Review(played, run, hidden)
    if out is not None:
        save(played, out, review.found["moves"])
    if as_json:
        print_json(review.found)
    else:
        click.echo(f"{heading(game)}\n")
        report_for(review.record.positions[0], as_played=hidden).print_review(
            _as_written(played, review.found), review.record.position
        )
        if review.record.is_over:
            click.echo(ending(review.record, language("en")))
    if picture is not None:
        from coupsur.solvers.runtime.clock import stopped

        with stopped():  # a review that the time limit cut short is drawn too
            coupsur.plot(review.frame(), picture)
    raise click.exceptions.Exit(0 if review.found.get("proven", True) else LimitError.exit_status)


def _tell_of_time(played: "Transcript") -> None:
    """Warn of a long review. In draughts, each position too large to prove takes twice the default time."""
    from coupsur.games.contract.exchange import exchange_of
    from coupsur.solvers.general.sizes import DEFAULT_SECONDS, is_too_large

    rules = played.record.game.definition
    if (exchange := exchange_of(rules)) is None or exchange.record != "pdn":
        return
    count = sum(is_too_large(rules, position.state) for position in played.record.positions[:-1])
    if (minutes := 2 * count * DEFAULT_SECONDS // 60) > 0:
        click.echo(
            f"Note: {count} positions are too large to prove, so this may take {minutes} min. "
            "--time 30 limits the whole review to 30 s.",
            err=True,
        )


def _as_written(played: "Transcript", found: dict[str, Any]) -> dict[str, Any]:
    """If the record names squares by number, rewrite the review's moves in that notation."""
    from coupsur.games.contract.exchange import exchange_of

    rules, rows = played.record.game.definition, []
    if not played.is_by_numbers or (exchange := exchange_of(rules)) is None:
        return found
    for row, before in zip(found["moves"], played.record.positions, strict=False):
        moves = {key: row[key] for key in ("move", "better", "preferred") if row.get(key)}
        state = before.state
        rows.append(
            row | {key: exchange.move(state, rules.read_move(state, its)) for key, its in moves.items()}
        )
    return found | {"moves": rows}
