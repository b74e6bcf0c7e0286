"""Read what a player types."""

import sys

import click

from coupsur.languages.language import Language

COMMAND_LETTERS = {
    "h": "hint",
    "m": "moves",
    "u": "undo",
    "?": "help",
    "q": "quit",
    "exit": "quit",
    "resign": "quit",
}


def commands_in(spoken: Language) -> dict[str, str]:
    """The English name of the command that each word or letter gives."""
    own = spoken.say("hint moves undo help quit").split()
    return COMMAND_LETTERS | dict(zip(own, ("hint", "moves", "undo", "help", "quit"), strict=True))


def typed_line(prompt: str) -> str | None:
    """Read a line, or return None at the end of the input.

    A piped line is echoed, as a terminal would echo it.
    """
    click.echo(prompt, nl=False)
    line = sys.stdin.readline()
    if not sys.stdin.isatty() or not line:
        click.echo(line.rstrip("\n"))
    return line.strip() if line else None
