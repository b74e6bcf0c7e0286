"""The `coupsur` command group: it finds the commands, and turns errors and Ctrl-C into exit statuses."""

import re
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

import coupsur
from coupsur.games.contract.errors import UnknownGame, excerpt, suggest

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
_TO_LEARN = "`coupsur strategy GAME --learn` gives a rule to learn, and `--out FILE.html` a sheet of it."
_TO_ASK = "`coupsur analyse GAME POSITION` says what to play."
# Advice for an unknown command, and for an option that a command lacks, by what the user probably wants.
_MEANT_COMMANDS = {
    "learn": _TO_LEARN,
    "hint": _TO_ASK,
    "advise": _TO_ASK,
    "help": "`coupsur COMMAND --help` explains a command, and `coupsur rules GAME` a game.",
}
_MEANT_OPTIONS = {
    ("page", "--learn"): _TO_LEARN,
    ("solve", "--learn"): _TO_LEARN,
    ("solve", "--file"): "Give the file's name in place of the position.",
    ("odds", "--file"): "Give the file's name in place of the position.",
}
# A hand of Chemise, such as ---AJ--Q, or an empty one, as in -/KQ. It gets a leading space, so that Click
# does not take it for an option.
_MARKED_CARDS = re.compile(r"-(?=.*[-/])[-/0-9AJQK]{4,}(\s.*)?|-/.*", re.IGNORECASE)


def _instead_of(word: str) -> str:
    """A sentence that suggests what to type in place of an unknown command. It starts with a space."""
    from coupsur.games.catalogue import find

    if meant := _MEANT_COMMANDS.get(word.lower()):
        return f" {meant}"
    with suppress(UnknownGame):
        return f" The command comes before the game, as in `coupsur rules {find(word).name}`."
    return suggest(word.lower(), COMMANDS)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if name not in COMMANDS:
            return None
        return getattr(import_module(f"coupsur.commands.{COMMANDS[name]}"), f"{name}_command")

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if not ctx.resilient_parsing and not word.startswith("-") and self.get_command(ctx, word) is None:
            ctx.fail(f"No such command {excerpt(word)}.{_instead_of(word)}")
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(
            ctx, [f" {word}" if _MARKED_CARDS.fullmatch(word) else word for word in args]
        )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            if meant := _MEANT_OPTIONS.get((ctx.invoked_subcommand or "", error.option_name)):
                raise click.UsageError(f"No such option '{error.option_name}'. {meant}", error.ctx) from None
            raise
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
