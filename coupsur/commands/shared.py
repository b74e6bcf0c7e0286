"""Options and printing that the commands share."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click
from click.shell_completion import CompletionItem

import coupsur
from coupsur.commands.guard import guarded
from coupsur.games.catalogue import GAMES
from coupsur.games.contract.errors import BadOption, CoupsurError, InputError, UnknownGame, excerpt
from coupsur.languages.language import CODES

if TYPE_CHECKING:
    from coupsur.model.game import Game, Position

Command = TypeVar("Command", bound=Callable[..., Any])

# The catalogue's options that only set the starting position. In Nim alone, `rows` is one too.
_OF_THE_START = {"vacancy", "first", "whites", "fox", "seed"}
_A_PILE = re.compile(r"\b(?:stock|waste|foundations|talon) ?:|tableau piles", re.IGNORECASE)


def _read_rules(_context: click.Context, _option: click.Parameter, pairs: Iterable[str]) -> dict[str, str]:
    rules: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        key = key.strip().lower()
        if not equals or not key:
            raise BadOption(f"cannot read the rule {excerpt(pair)}: write it as KEY=VALUE")
        if rules.setdefault(key, value) != value:
            raise BadOption(f"option '{key}' is given twice, with different values")
    return rules


def _complete_game(_context: click.Context, _argument: click.Parameter, typed: str) -> list[CompletionItem]:
    """Complete a game's name. If none matches, complete file names, for a game of the user's own."""
    names = [CompletionItem(entry.name) for entry in GAMES if entry.name.startswith(typed.lower())]
    return names or [CompletionItem(typed, type="file")]


game_argument = partial(click.argument, "name", metavar="GAME", shell_complete=_complete_game)
rule_option = click.option(
    "-r", "--rule", "rules", multiple=True, metavar="KEY=VALUE", callback=_read_rules, help="Change a rule."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
lang_option = click.option(
    "--lang", type=click.Choice(CODES, False), default="en", show_default=True, help="The reader's language."
)
tables_option = click.option(
    "--tables",
    metavar="DIR",
    help="The folder or URL of stored tables [else COUPSUR_TABLES, else your data folder].",
)


def limit_options(command: Command) -> Command:
    """Add the options that make up `coupsur.model.limits.Limits`, and enforce them on the command."""
    command = cast(Command, guarded(command))
    for option in (
        tables_option,
        click.option("--scheduler", metavar="ADDRESS", help="Spread the work over this Dask cluster."),
        click.option("--time", metavar="SECONDS", help="Stop after this long, such as 30 or 5m."),
        click.option("--memory", metavar="SIZE", help="Use at most this much memory, such as 4GiB."),
        click.option("--threads", type=int, help="Threads to use [all usable cores]."),
        click.option("--values-only", is_flag=True, help="Leave out remoteness, for speed and space."),
    ):
        command = option(command)
    return command


def print_json(content: Any) -> None:
    click.echo(json.dumps(content))


def print_rows(rows: Sequence[Mapping[str, Any]]) -> None:
    """Print aligned columns under their names: numbers to the right, and nothing for None."""
    if not rows:
        return
    columns = []
    for name in rows[0]:
        values = [row.get(name) for row in rows]
        cells = [name, *("" if v is None else f"{v:,}" if type(v) is int else str(v) for v in values)]
        align = str.rjust if any(type(value) is int for value in values) else str.ljust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    click.echo("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


@contextmanager
def opened(name: str, rules: Mapping[str, str], takes_skill: bool = False) -> Iterator["Game"]:
    """Load a command's game.

    An exception from a user's own game, anywhere in the block, is reported as bad input.

    A game of dexterity, speed or words is refused, unless the command `takes_skill`.
    """
    from coupsur.games.contract.skill import require_moves

    try:
        game = coupsur.game(name, **rules)
    except UnknownGame as error:
        raise _as_a_file(name) or error from None
    if not takes_skill:
        require_moves(game.definition, f"`coupsur {click.get_current_context().command.name}`")
    try:
        yield game
    except (CoupsurError, click.exceptions.Exit, click.ClickException, OSError, MemoryError):
        raise
    except Exception as error:
        if not game.definition.source_digest:
            raise
        from coupsur.user_games.building import fault_in

        raise fault_in(name, error) from None


def _as_a_file(name: str) -> UnknownGame | None:
    """A more helpful error for an unknown game whose name matches a file, or None if it matches none."""
    from coupsur.formats.text import is_file

    unknown = f"unknown game {excerpt(name)}"
    if is_file(f"{name}.py"):
        return UnknownGame(f"{unknown}. For your own game, give its file: {name}.py")
    if "." in name and is_file(name):
        game = "dames" if name.lower().endswith(".pdn") else "GAME"
        return UnknownGame(
            f"{unknown}: it is a file. Name the game first, as in `{game} {name}`. `coupsur list` has every game."
        )
    return None


def tell_of_colours(game: "Game") -> None:
    """Warn if the game's standard notation names the sides differently, as "white wins" could mislead."""
    from coupsur.games.contract.exchange import exchange_of

    if (exchange := exchange_of(game.definition)) and (note := exchange.colours()):
        click.echo(f"Note: {note}.", err=True)


def given_position(game: "Game", words: Sequence[str]) -> "Position":
    """The start, or a position that may come unquoted, or as the name of a file that holds it."""
    from coupsur.formats.position_files import one_position

    text = " ".join(words)
    try:
        return coupsur.Position(game, one_position(game.definition, text)) if words else game.start
    except InputError as error:
        if game.name == "solitaire" and _shows_cards(text):
            raise type(error)(
                "solitaire is the game of pegs, and this position has cards. The patience is called klondike"
            ) from None
        raise


def _shows_cards(text: str) -> bool:
    """Whether a position, or the file of that name, has a pile of Klondike."""
    from coupsur.formats.text import is_file, read_text

    return bool(_A_PILE.search(read_text(text) if is_file(text) else text))


def heading(game: "Game", position: "Position | None" = None) -> str:
    """The game and its options. For any position but the start, omit the options that only set the start."""
    is_elsewhere = position is not None and position != game.start and not game.definition.source_digest
    of_the_start = _OF_THE_START | ({"rows"} if game.definition.family == "heaps" else set())
    left_out = of_the_start if is_elsewhere else ()
    rules = ", ".join(f"{key}={value}" for key, value in game.rules.items() if key not in left_out)
    return f"{game.name} ({rules})" if rules else game.name
