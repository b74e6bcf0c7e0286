"""The `coupsur` program: it prepares the process, and runs the command group."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
import threading
from typing import Any

import click

import coupsur
from coupsur.commands.group import INTERRUPTED, commands
from coupsur.commands.guard import OWN_PROCESS

_GRACE_SECONDS = 0.6


def _interrupt(*_: Any) -> None:
    """Raise KeyboardInterrupt, and exit shortly after even if the compiler or a library holds it up."""
    leave = threading.Timer(_GRACE_SECONDS, os._exit, [INTERRUPTED])
    leave.daemon = True
    leave.start()
    raise KeyboardInterrupt


def main() -> None:
    atexit.register(gc.freeze)  # collecting Numba's objects at the exit would take a third of a short command
    if (
        sys.getfilesystemencoding() == "ascii" and not "".join(sys.argv).isascii()
    ):  # restart in UTF-8 mode, because accents arrived as raw bytes
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    signal.signal(signal.SIGINT, _interrupt)
    gc.set_threshold(700, 10, 1000)  # a full collection walks all of Numba, and stops every thread for 0.1 s
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        commands(prog_name="coupsur", obj=OWN_PROCESS)
    except OSError as error:  # click has dealt with a closed pipe
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        click.echo(f"Error: cannot write the output: {error.strerror}", err=True)
        os._exit(coupsur.WriteError.exit_status)  # a normal exit would try the write again


if __name__ == "__main__":
    main()
