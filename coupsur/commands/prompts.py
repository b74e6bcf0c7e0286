"""Read what a player types."""

import sys

import click

COMMAND_LETTERS = {
    "h": "hint",
    "m": "moves",
    "u": "undo",
    "?": "help",
    "q": "quit",
    "exit": "quit",
    "resign": "quit",
}


def typed_line(prompt: str) -> str | None:
    """None at the end of the input. A line that comes from a pipe is shown, as a terminal would show it."""
    click.echo(prompt, nl=False)
    line = sys.stdin.readline()
    if not sys.stdin.isatty() or not line:
        click.echo(line.rstrip("\n"))
    return line.strip() if line else None
