"""`coupsur list`. It reads the registry alone, and so imports no game."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import click

from coupsur.commands.shared import json_option, print_json
from coupsur.games import catalogue
from coupsur.games.catalogue.kinds import Kind
from coupsur.games.contract.errors import UnknownGame

Row = dict[str, Any]

_WIDTH = 80
_KINDS = {kind.word: kind for kind in Kind}
_FOR_DETAIL = "For how far each is solved: `coupsur list GAME`, `coupsur list KIND` or `--long`"


def _complete(_context: click.Context, _argument: click.Parameter, typed: str) -> list[str]:
    words = [*_KINDS, *(entry.name for entry in catalogue.GAMES)]
    return [word for word in words if word.startswith(typed.lower())]


@click.command("list", epilog=f"The kinds are {', '.join(_KINDS)}.")
@click.argument("names", nargs=-1, metavar="[GAME|KIND]...", shell_complete=_complete)
@click.option("-l", "--long", "is_long", is_flag=True, help="Give the detail of every game.")
@json_option
def list_command(names: tuple[str, ...], is_long: bool, as_json: bool) -> None:
    """The games by kind, and on request how far each is solved.

    Name some games or kinds for their detail: their other names, how far they are solved, and what they are
    checked against.
    """
    from coupsur.model.loading import game_rows

    wanted = {game for name in names for game in _games_named(name)}
    rows = [row for row in game_rows() if not names or row["game"] in wanted]
    if as_json:
        print_json(rows)
    elif names or is_long:
        click.echo("\n\n".join("\n".join([heading, *map(_detail, its)]) for heading, its in _groups(rows)))
    else:
        blocks = [
            f"{heading}\n{_filled(', '.join(row['game'] for row in its), '  ')}"
            for heading, its in _groups(rows)
        ]
        click.echo("\n\n".join([*blocks, _FOR_DETAIL]))


def _games_named(name: str) -> list[str]:
    """The games that a name stands for.

    A kind has priority, so `patience` is every patience, not just Klondike.
    """
    if kind := _KINDS.get(name.strip().lower()):
        return [entry.name for entry in catalogue.GAMES if entry.kind is kind]
    try:
        return [catalogue.find(name).name]
    except UnknownGame as error:
        raise UnknownGame(f"{error} The kinds are {', '.join(_KINDS)}.") from None


def _groups(rows: Sequence[Row]) -> Iterator[tuple[str, list[Row]]]:
    """The heading and the rows of each kind that has any."""
    for word, kind in _KINDS.items():
        if its := [row for row in rows if row["kind"] == word]:
            yield click.style(f"{kind.value} (kind: {word})", bold=True), its


def _detail(row: Row) -> str:
    aliases = f" (also {', '.join(row['aliases'])})" if row["aliases"] else ""
    lines = [
        f"  {row['game']}{aliases}",
        _filled(row["reach"], "    solved:  "),
        _filled(row["checked_against"], "    checked: "),
        *(_filled(f"{variant['name']} ({variant['rules']})", "    variant: ") for variant in row["variants"]),
    ]
    return "\n".join(lines)


def _filled(text: str, margin: str) -> str:
    """Wrap the text, but never at a hyphen, so that a game's name can be copied."""
    return textwrap.fill(
        text, _WIDTH, initial_indent=margin, subsequent_indent=" " * len(margin), break_on_hyphens=False
    )
