"""The progress display: quiet at first, then a bar on a terminal or an occasional line in a log."""

import io
import re
from types import SimpleNamespace

import pytest

from coupsur.solvers.runtime.progress import Progress
from tests.faults import python


class Terminal(io.TextIOWrapper):
    def __init__(self, encoding="utf-8"):
        super().__init__(io.BytesIO(), encoding, newline="")

    def isatty(self):
        return True

    def screen(self):
        """The lines as they look now, after each carriage return has written over what was there."""
        lines = []
        for written in self.buffer.getvalue().decode().split("\n"):
            line = ""
            for text in written.split("\r"):
                line = text + line[len(text) :]
            lines.append(line.rstrip())
        return lines


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr("coupsur.solvers.runtime.progress.now", lambda: clock.seconds)
    monkeypatch.setenv("COLUMNS", "80")
    return clock


def show(progress, task, clock, seconds, done):
    clock.seconds, task.started, task.done = seconds, 0, done
    progress.refresh()


def test_a_log_is_quiet_for_a_second_and_then_has_a_line_every_ten(clock):
    progress = Progress(log := io.StringIO())
    with progress.task("Solving", 100) as task:
        for seconds, done in [(0.9, 1), (2, 10), (11, 20), (13, 50)]:
            show(progress, task, clock, seconds, done)
    assert log.getvalue() == "Solving: 10%, 00:02, about 00:18 left\nSolving: 50%, 00:13, about 00:13 left\n"


def test_a_log_never_repeats_a_count(clock):
    progress = Progress(log := io.StringIO())
    with progress.task("Reviewing", 4) as outer:
        show(progress, outer, clock, 2, 1)
        with progress.task("Searching") as inner:
            for seconds, done in [(13, 500), (24, 900), (35, 900)]:
                show(progress, inner, clock, seconds, done)
    assert log.getvalue().splitlines() == [
        "Reviewing: 25%, 00:02, about 00:06 left",
        "Searching: 500 so far, 00:13",
        "Searching: 900 so far, 00:24",
        "Reviewing: 00:35",
    ]


def test_a_task_that_ends_before_a_later_one_is_shown_no_more(clock):
    progress = Progress(log := io.StringIO())
    (reading := progress.task("Reading")).__enter__()
    with progress.task("Writing") as task:
        reading.__exit__(None, None, None)
        show(progress, task, clock, 2, 5)
    assert log.getvalue() == "Writing: 5 so far, 00:02\n"


@pytest.mark.parametrize(
    ("total", "done", "line"),
    [
        (None, 0, "Solving: 00:02"),
        (None, 12_345, "Solving: 12,345 so far, 00:02"),
        (100, 0, "Solving: 0%, 00:02"),
        (100, 101, "Solving: 101 so far, 00:02"),
    ],
)
def test_no_time_is_promised_without_a_share_that_is_done(clock, total, done, line):
    progress = Progress(log := io.StringIO())
    with progress.task("Solving", total) as task:
        show(progress, task, clock, 2, done)
    assert log.getvalue() == line + "\n"


@pytest.mark.parametrize(("encoding", "block"), [("utf-8", "█"), ("ascii", "#")])
def test_a_terminal_has_one_bar_that_is_gone_at_the_end(clock, encoding, block):
    progress = Progress(terminal := Terminal(encoding))
    with progress.task("Solving", 100) as task, progress.task("An inner task"):
        show(progress, task, clock, 2, 10)
        progress.say("A note")
        show(progress, task, clock, 3, 25)
        task.label = "Storing"
        show(progress, task, clock, 4, 50)
        assert terminal.screen() == ["A note", f"Storing:  50%|{block * 10:20}| 00:04, about 00:04 left"]
    assert terminal.screen() == ["A note", ""]


def test_a_bar_fits_a_narrow_terminal(clock, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    progress = Progress(terminal := Terminal())
    with progress.task("Solving a great many positions", 100) as task:
        show(progress, task, clock, 2, 10)
        assert terminal.screen() == ["Solving a great man"]


def test_a_terminal_that_closes_under_a_bar_stops_no_work(clock):
    progress = Progress(terminal := Terminal())
    with progress.task("Solving", 100) as task:
        show(progress, task, clock, 2, 10)
        terminal.close()
        show(progress, task, clock, 3, 20)
        progress.say("A note")


def test_work_that_shows_nothing_does_not_import_tqdm():
    script = "import sys; from coupsur.solvers.runtime.progress import Progress\n"
    script += "with (progress := Progress(sys.stderr)).task('Solving'): progress.refresh()\n"
    result = python("-c", script + "print(*sys.modules)")
    assert "coupsur" in result.stdout
    assert not re.search(r"\btqdm\b", result.stdout)
