"""The `coupsur` command group: it finds the commands, and turns errors and Ctrl-C into exit statuses."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
import threading
from importlib import import_module
from typing import Any

import click

import coupsur

INTERRUPTED = 130
_GRACE_SECONDS = 0.6

# Each command's module in `coupsur.commands`. None of them imports Numba until it runs.
COMMANDS = {
    "list": "describe",
    "rules": "describe",
    "solve": "solve",
    "analyse": "solve",
    "stats": "outcomes",
    "table": "outcomes",
    "strategy": "strategy",
    "graph": "strategy",
    "sweep": "sweep",
    "play": "play",
    "review": "play",
    "odds": "odds",
    "pack": "pack",
    "perft": "perft",
    "check": "check",
    "verify": "verify",
    "tables": "stored",
}
ALIASES = {"analyze": "analyse"}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if name not in COMMANDS:
            return None
        return getattr(import_module(f"coupsur.commands.{COMMANDS[name]}"), f"{name}_command")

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


def _interrupt(*_: Any) -> None:
    """Unwind, but leave anyway if the compiler or a library is slow to let go."""
    leave = threading.Timer(_GRACE_SECONDS, os._exit, [INTERRUPTED])
    leave.daemon = True
    leave.start()
    raise KeyboardInterrupt


def main() -> None:
    gc.set_threshold(200_000)  # Numba's imports and compiler make many objects and little garbage
    atexit.register(gc.freeze)  # and collecting them all at the exit would take a third of a short command
    if (
        sys.getfilesystemencoding() == "ascii" and not "".join(sys.argv).isascii()
    ):  # accents came as raw bytes
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    signal.signal(signal.SIGINT, _interrupt)
    gc.set_threshold(700, 10, 1000)  # a full collection walks all of Numba, and stops every thread for 0.1 s
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        commands(prog_name="coupsur")
    except OSError as error:  # click has dealt with a closed pipe
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        click.echo(f"Error: cannot write the output: {error.strerror}", err=True)
        os._exit(coupsur.WriteError.exit_status)  # a normal exit would try the write again


if __name__ == "__main__":
    main()
