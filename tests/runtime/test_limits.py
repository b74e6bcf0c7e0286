"""Input past a limit of docs/limits.md is refused with little memory, and input below it takes what is promised."""

import tracemalloc
import zipfile
from collections import deque
from contextlib import contextmanager

import openpyxl
import pytest

import coupsur
from coupsur.formats import text as files
from coupsur.formats.position_files import read_positions


@contextmanager
def peak_memory():
    """Of Python's objects and NumPy's arrays, in a list that is filled at the end of the block."""
    tracemalloc.start()
    try:
        yield (peak := [])
        peak.append(tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()


def assert_refused(run, words, status, message, memory=16 << 20):
    run(*words, status=status)  # the first run imports
    with peak_memory() as peak:
        assert message in run(*words, status=status).stderr
    assert peak[0] < memory


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ("solve nimbi -r board={}", "1 MiB"),
        ("solve nimbi {}", "1 MiB"),
        ("pack {}", "1 MiB"),
        ("pack -r pieces={}", "1 MiB"),
        ("review nimbi --file {}", "1 MiB"),
        ("analyse nimbi --file {}", "256 MiB"),
        ("verify --proof {}", "256 MiB"),
    ],
)
def test_a_file_past_its_limit_is_refused_unread(run, tmp_path, arguments, limit):
    with (path := tmp_path / "vast.txt").open("wb") as file:
        file.truncate(files.MOST_BYTES + 1)
    assert_refused(run, arguments.format(path).split(), 3, f"larger than {limit}")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["solve", "nimbi", "-r", "size=100x100"], 2, "at most 1024 cells"),
        (["solve", "golomb", "-r", "size=1000x1000"], 2, "from 1 to 100"),
        (["solve", "nimbi", "o" * 100_001], 2, "at most 100,000 characters"),
        (["solve", "nim", "1 " * 1001], 2, "at most 1,000 rows"),
        (["solve", "nim", "1" + "0" * 19], 2, "at most 10^18"),
        (["pack", "5x1000", "-r", "pieces=I*1000"], 3, "at most 4,096 cells"),
        (["pack", "-r", "pieces=I*1001"], 2, "at most 1,000 pieces"),
        (["perft", "nim", "1001"], 3, "1,000"),
        (["stats", "nim", "--where", "counters<1 or " * 100], 2, "longer than 1000"),
        (["table", "bagh-chal", "--out", "all.xlsx"], 3, "Excel takes at most"),
    ],
    ids=lambda each: " ".join(each)[:40] if isinstance(each, list) else "",
)
def test_work_past_a_limit_is_refused_at_once(run, tmp_path, monkeypatch, words, status, message):
    monkeypatch.chdir(tmp_path)
    assert_refused(run, words, status, message)


def test_an_endless_line_is_refused(run, tmp_path):
    (path := tmp_path / "line.txt").write_text("o" * (32 << 20))
    assert_refused(run, ["analyse", "nimbi", "--file", path], 3, "longer than 100,000 characters", 80 << 20)


def test_a_workbook_is_judged_by_its_size_unzipped(run, tmp_path):
    openpyxl.Workbook().save(path := tmp_path / "board.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/media/photo.bmp", bytes(17 << 20))
    assert_refused(run, ["pack", path], 3, "unzipped")


@pytest.mark.parametrize("header", ["", "note,position\n"])
def test_positions_are_read_in_little_more_than_twice_the_size_of_their_file(tmp_path, header):
    game, peaks = coupsur.game("nim"), []
    for count in (10, 20_000):  # the first run imports
        (path := tmp_path / "many.csv").write_text(header + f"{'x,' * bool(header)}1 2 3\n" * count)
        with peak_memory() as peak:
            ((line, position),) = deque(
                read_positions(game.definition, files.read_lines(path, files.MOST_BYTES)), 1
            )
        assert (line, position) == (count + bool(header), (1, 2, 3))
        peaks += peak
    assert peaks[1] < 2.2 * path.stat().st_size + (128 << 10)
