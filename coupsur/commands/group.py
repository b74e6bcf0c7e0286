"""The `coupsur` command group: it finds the commands, and turns errors and Ctrl-C into exit statuses."""

import re
from importlib import import_module
from typing import Any

import click

import coupsur

INTERRUPTED = 130

# Each command's module in `coupsur.commands`. None of them imports Numba until it runs.
COMMANDS = {
    "list": "listing",
    "rules": "describe",
    "solve": "solve",
    "analyse": "solve",
    "stats": "outcomes",
    "table": "outcomes",
    "shapes": "shapes",
    "strategy": "strategy",
    "puzzles": "puzzles",
    "graph": "strategy",
    "page": "page",
    "sweep": "sweep",
    "play": "play",
    "review": "review",
    "convert": "convert",
    "odds": "odds",
    "fit": "fit",
    "handicap": "handicap",
    "longest": "longest",
    "pack": "pack",
    "perft": "perft",
    "check": "check",
    "verify": "verify",
    "tables": "stored",
}
ALIASES = {"analyze": "analyse"}
# A hand of Chemise, such as ---AJ--Q, or an empty one, as in -/KQ. Click would take it for an option but for a space.
_MARKED_CARDS = re.compile(r"-(?=.*[-/])[-/0-9AJQK]{4,}(\s.*)?|-/.*", re.IGNORECASE)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if name not in COMMANDS:
            return None
        return getattr(import_module(f"coupsur.commands.{COMMANDS[name]}"), f"{name}_command")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(
            ctx, [f" {word}" if _MARKED_CARDS.fullmatch(word) else word for word in args]
        )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except coupsur.CoupsurError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_status)
        except MemoryError:
            click.echo("Error: the machine ran out of memory. Set a lower limit with --memory.", err=True)
            ctx.exit(coupsur.LimitError.exit_status)
        except KeyboardInterrupt:
            click.echo("Stopped.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(coupsur.__version__, prog_name="coupsur")
def commands() -> None:
    """Solve classic games exactly. Start with `coupsur list`, then `coupsur solve nim`."""
