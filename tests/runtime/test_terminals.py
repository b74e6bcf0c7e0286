"""The commands work wherever their output goes."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

import coupsur
from tests.faults import ROOT, python

ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}


def start(words, **options):
    return subprocess.Popen([sys.executable, "-m", "cli", *words.split()], cwd=ROOT, **options)


@pytest.mark.parametrize("words", ["list", "pack 6x10 --all"])
def test_a_closed_pipe_ends_the_command_quietly(words):
    coupsur.pack("3x20").solve()  # compile, which would be announced
    with start(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_a_failed_write():
    with (
        open("/dev/full", "w") as full,
        start("list", stdout=full, stderr=subprocess.PIPE, text=True) as process,
    ):
        assert process.stderr.read() == "Error: cannot write the output: No space left on device\n"
    assert process.returncode == 1


def test_progress_that_nobody_reads_stops_no_work():
    from coupsur.solvers.runtime.progress import Progress

    reader, writer = os.pipe()
    os.close(reader)
    with suppress(BrokenPipeError), open(writer, "w") as stream:
        progress = Progress(stream)
        progress.say("Solving")
        progress.say("Still solving")
        reached = True
    assert reached


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_a_terminal_has_colour_unless_it_is_refused(no_color, is_coloured):
    ours, theirs = pty.openpty()
    shown = b""
    with start(
        "pack 3x20", stdout=theirs, stderr=subprocess.DEVNULL, env=os.environ | {"NO_COLOR": no_color}
    ):
        os.close(theirs)
        with suppress(OSError):  # how Linux ends a terminal's output
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    assert b"U" in shown
    assert (b"\x1b[" in shown) == is_coloured


def test_a_pipe_has_no_colour(run):
    assert "\x1b" not in run("pack", "3x20").output


def test_an_ascii_locale_reads_and_prints_accents(tmp_path):
    (path := tmp_path / "plateau.txt").write_text("Mon plateau préféré\n###\n###\n", encoding="utf-8")
    for words, status, expected in [
        (["rules", "Ours et Chèvres", "-r", "size=4×4", "-r", "goats=8"], 0, "size=4x4"),
        (["rules", "golomb", "-r", f"board={path}"], 0, "###/###"),
        (["rules", "échecs"], 2, "unknown game"),
    ]:
        result = python("-m", "cli", *words, env=os.environ | ASCII, encoding="utf-8")
        assert result.returncode == status, result.stderr
        assert expected in result.stdout + result.stderr
