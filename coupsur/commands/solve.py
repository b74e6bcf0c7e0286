"""`coupsur solve` and `coupsur analyse`."""

from typing import TYPE_CHECKING, Any, cast

import click

import coupsur
from coupsur.commands.known_results import tell_of_results
from coupsur.commands.reports.registry import report_for
from coupsur.commands.shared import (
    Command,
    game_argument,
    given_position,
    json_option,
    limit_options,
    opened,
    rule_option,
    tell_of_colours,
)
from coupsur.games.contract.errors import CoupsurError, InputError, LimitError

if TYPE_CHECKING:
    from coupsur.model.game import Game, Position

exploitability_option = click.option(
    "--exploitability",
    type=float,
    metavar="GAIN",
    help="Hidden cards: stop this near an equilibrium, as in 1e-4.",
)


def _question(command: Command) -> Command:
    for parameter in (
        limit_options,
        json_option,
        click.option("--grundy", is_flag=True, help="Work out the Grundy value, even where that takes long."),
        exploitability_option,
        click.option("--out", metavar="FILE", help="Save a picture of the answer, as .svg, .png or .pdf."),
        click.option("--boards", is_flag=True, help="Draw the board after each move of the line."),
        click.option("--play", metavar="MOVES", help="Play these moves first, such as 'a1-a3 b2'."),
        click.option(
            "--method",
            default="auto",
            metavar="NAME",
            help="auto, exhaustive or alpha-beta; for odds, exact or simulate.",
        ),
        rule_option,
        click.argument("position", nargs=-1),
        game_argument(),
    ):
        command = parameter(command)
    return command


def _root(game: "Game", words: tuple[str, ...], moves: str | None) -> "Position":
    from coupsur.formats.move_files import typed_words

    if words or moves:
        tell_of_colours(game)
    return given_position(game, words).play(*typed_words(moves or ""))


def _check_picture(out: str | None) -> None:
    from coupsur.formats.pictures import check_saving

    if out is not None:
        check_saving(out)


def _save_picture(solution: "coupsur.Solution", out: str | None) -> None:
    from coupsur.solvers.runtime.clock import stopped

    if out is not None:
        with stopped():  # an answer that the time limit cut short is drawn too
            solution.save(out)


@click.command("solve")
@_question
@click.option("--count", is_flag=True, help="Solitaire: count the solutions.")
@click.option("--shortest", is_flag=True, help="Solitaire: find a solution of the fewest moves.")
@click.option(
    "--fewest-pegs", is_flag=True, help="Solitaire: settle how few pegs can be left, however long it takes."
)
@click.option("--proof", metavar="FILE", help="Write a proof, for `coupsur verify --proof`.")
def solve_command(
    name: str,
    position: tuple[str, ...],
    rules: dict[str, str],
    play: str | None,
    boards: bool,
    as_json: bool,
    out: str | None,
    **options: Any,
) -> None:
    """The value of a position, a best move and a best line.

    GAME is a name from `coupsur list`, or your own .py file. POSITION is the start unless given.
    Without --time, the search of a game that is too large to prove stops after 10 s, with an estimate.
    """
    _check_picture(out)
    with opened(name, rules, takes_skill=True) as game:
        refusal = None
        try:
            solution = coupsur.solve(_root(game, position, play), **options)
        except coupsur.ProofTooLarge as error:
            solution, refusal = error.solution, error
        status = report_for(solution.position).show_answer(solution, False, boards, as_json)
        _save_picture(solution, out)
        raise refusal or click.exceptions.Exit(status)


@click.command("analyse")
@_question
@click.option(
    "--file", metavar="FILE", help="Many positions: one a line, or the `position` column of a table."
)
@click.option("--no-moves", is_flag=True, help="Leave out the value of every move.")
@click.option("--merge", is_flag=True, help="Give one line to moves that are mirror images of one another.")
def analyse_command(
    name: str,
    position: tuple[str, ...],
    rules: dict[str, str],
    play: str | None,
    boards: bool,
    as_json: bool,
    out: str | None,
    file: str | None,
    no_moves: bool,
    merge: bool,
    method: str,
    grundy: bool,
    exploitability: float | None,
    **limits: Any,
) -> None:
    """As `solve`, with the value of every move. Also spelled `analyze`."""
    if merge and no_moves:
        raise InputError("give either --merge or --no-moves, not both")
    if out is not None and file is not None:
        raise InputError("--out draws one position, so it does not go with --file")
    _check_picture(out)
    with opened(name, rules, takes_skill=True) as game:
        if file is None:
            tell_of_results(root := _root(game, position, play))
            solution = coupsur.solve(
                root, method=method, grundy=grundy, exploitability=exploitability, **limits
            )
            status = report_for(solution.position).show_answer(solution, not no_moves, boards, as_json, merge)
            _save_picture(solution, out)
            raise click.exceptions.Exit(status)
        if position or play:
            raise InputError("give either --file or a position, not both")
        from coupsur.analysis.batch import ask_each
        from coupsur.answers.registry import analyst_for
        from coupsur.model.limits import Limits, start_run
        from coupsur.solvers.odds_contract import Sampling
        from coupsur.solvers.selection import check_exploitability

        check_exploitability(game.definition, method, exploitability)
        statuses = set()
        sampling = Sampling(exploitability=exploitability)
        analyst = analyst_for(game.start, start_run(cast(Limits, limits)), method, sampling)
        extras = {"grundy": True} if grundy else {}
        for line, found in ask_each(analyst, file, lambda its, asked: its.answer(asked, extras)):
            try:
                if isinstance(found, CoupsurError):
                    raise found
                report = report_for(found.position)
                statuses.add(report.show_answer(found, not no_moves, boards, as_json, merge))
                click.echo(nl=not as_json)
            except (InputError, LimitError) as error:
                click.echo(f"Error: {file}, line {line}: {error}", err=True)
                statuses.add(error.exit_status)
        raise click.exceptions.Exit(min(statuses - {0}, default=0))
