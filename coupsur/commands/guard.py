"""Run a command under a watchdog, if coupsur owns the process and so may end it."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from typing import Any

import click

from coupsur.formats.output import abandon_drafts
from coupsur.games.contract.errors import LimitError, TimeUp
from coupsur.model.limits import command_watch, read_bytes, read_seconds

OWN_PROCESS = object()  # the `obj` of the click context, if a limit may end the process

_leaving = threading.Lock()
_last_words: list[Callable[[], None]] = []


def guarded(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def held(**given: Any) -> Any:
        _last_words.clear()
        context, started = click.get_current_context(), time.perf_counter()
        seconds = None if given["time"] is None else read_seconds(given["time"])
        memory = None if given["memory"] is None else read_bytes(given["memory"])
        if context.obj is not OWN_PROCESS or not (seconds or memory):
            return command(**given)
        from coupsur.solvers.runtime.run import Overrun
        from coupsur.solvers.runtime.watchdog import Watchdog

        for_each = _times_each_answer(context.command.name, given)
        watchdog = Watchdog(seconds, memory, for_each=for_each, started=started, leave=_leave)
        token = command_watch.set(watchdog)
        try:
            with watchdog.watching():
                return command(**given)
        except Overrun as overrun:
            _leave(overrun.error)
        except TimeUp as error:
            if given["scheduler"] is not None:  # a normal exit must close the connection
                raise
            _leave(error)
        except Exception as error:  # a library may have turned the Overrun into an error of its own
            if watchdog.stopping is None or isinstance(error, click.exceptions.Exit):
                raise
            _leave(watchdog.stopping)
        finally:
            command_watch.reset(token)
            if watchdog.gauge and watchdog.gauge.code > watchdog.gauge.limit:
                _tell_of_code(watchdog.gauge.code, watchdog.gauge.room)

    return held


@contextmanager
def before_leaving(report: Callable[[], None]) -> Iterator[None]:
    """If a limit ends the command in this block, call `report` first to print what is finished.

    `report` may be called from any thread.
    """
    _last_words[:] = [report]
    yield
    _last_words.clear()


def _times_each_answer(name: str | None, given: dict[str, Any]) -> bool:
    """Whether the command answers any number of separate questions, which each have the whole time limit."""
    return name in ("play", "sweep") or (name == "analyse" and given["file"] is not None)


def _tell_of_code(code: int, room: int) -> None:
    from coupsur.solvers.runtime.progress import size_text

    click.echo(
        f"Note: Python and the solver's code take {size_text(code)}, which is more than --memory. "
        f"The work was held to {size_text(room)} beyond that.",
        err=True,
    )


def _leave(error: LimitError) -> None:
    """Report the error and end the process, from any thread.

    A normal exit can take seconds to free objects.
    """
    with _leaving:
        abandon_drafts()
        with suppress(Exception):  # nothing may keep the process alive
            for report in _last_words:
                report()
        with suppress(OSError, ValueError):
            start = "\r\x1b[K" * sys.stderr.isatty()  # over a progress bar
            os.write(sys.stderr.fileno(), f"{start}Error: {error}\n".encode(sys.stderr.encoding, "replace"))
        os._exit(error.exit_status)
