"""`--time` and `--memory` bind every command. Time is judged on the processor's clock, which no other load moves."""

import json
import os
import re
import shlex
import sys

import pytest

import coupsur
from coupsur.commands.group import COMMANDS, commands
from coupsur.model.limits import start_run
from coupsur.solvers.runtime import memory
from coupsur.solvers.runtime import run as runs
from coupsur.solvers.runtime.workspace import Workspace
from tests.faults import ROOT, python

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux gives it")

SOLVING_NOTHING = {"convert", "fit", "list", "rules", "tables"}
# For each command, work that is far too large for the limits.
LARGE = {
    "solve": [
        "golomb",
        "dames",
        "bagh-chal",
        "solitaire -r board=french -r vacancy=c1 -r finish=any --count",
    ],
    "analyse": ["quatre-cavaliers", "golomb", "quatre-cavaliers --file positions.txt"],
    "stats": ["au-coin"],
    "table": ["nimbi -r size=5x5 --out out.csv"],
    "shapes": ["nimbi --counters 10 --out out.csv"],
    "strategy": ["nimbi -r size=5x5 --images --out out.xlsx"],
    "puzzles": ["bagh-chal --out out.html"],
    "graph": ["golomb --out out.graphml", "pentaminos --out out.graphml"],
    "page": ["bagh-chal --out out.html"],
    "sweep": ["dames --vary size=8x8"],
    "play": ["quatre-cavaliers --side yellow"],
    "review": ["dames a3-b4 b6-a5 b2-a3"],
    "odds": ["petits-chevaux --games 100000000"],
    "handicap": ["football-puce -r skill=10,5 --games 100000"],
    "longest": ["chemise --file search.json"],
    "pack": ["30x30 -r 'pieces=F*30 L*30 N*30 P*30 Y*30 Z*30' --engine cp-sat --threads 16"],
    "perft": ["dames 30"],
    "check": ["dames --sample 100000000"],
    "verify": ["--proof proof.json"],
}
# And work that needs no kernel but Nim's, for a solver that is made to run away.
SMALL = {
    "analyse": ["nim", "nim --file positions.txt"],
    "table": ["nim --out out.csv"],
    "graph": ["nim --out out.graphml"],
    "page": ["nim --out out.html"],
    "sweep": ["nim --vary last=wins --vary last=loses"],
    "play": ["nim --side none"],
    "review": ["nim a1"],
    "odds": ["jeu-de-l-oie"],
    "handicap": ["cinq-lievres"],
    "longest": ["chemise"],
    "pack": ["6x10"],
    "perft": ["nim 2"],
}


def in_folder(folder):
    """Temporary files go there too. NumPy's idle threads spin at the start, which is no time to a user."""
    added = {"PYTHONPATH": str(ROOT), "TMPDIR": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    return {"cwd": folder, "env": os.environ | added, "input": ""}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_solves_nothing_or_takes_the_limits_and_has_a_case(name):
    assert (name in LARGE) != (name in SOLVING_NOTHING), (
        f"`{name}` is not covered. If it can run a solver, give it @limit_options and a case in LARGE, "
        f"and one in SMALL unless `{name} nim` runs. Otherwise add it to SOLVING_NOTHING."
    )
    command = commands.get_command(None, name)
    takes_limits = {"time", "memory"} <= {option.name for option in command.params}
    assert takes_limits == (name in LARGE), f"`{name}` must have @limit_options exactly if it is in LARGE"


@linux_only
def test_every_command_is_stopped_even_if_its_solver_looks_at_no_limit(tmp_path):
    (tmp_path / "positions.txt").write_text("1 2 3\n")
    (tmp_path / "kept.txt").write_text("whole")
    lines = [[name, *words.split()] for name in LARGE for words in SMALL.get(name, ["nim"])]
    limits, sweep = ("time", "memory"), ["sweep", *SMALL["sweep"][0].split()]
    cases = [("unwind", limit, words) for words in lines for limit in limits]
    cases += [("resist", limit, sweep) for limit in limits] + [("disguise", "time", lines[0])]
    result = python(ROOT / "tests/runtime/runaway.py", json.dumps(cases), **in_folder(tmp_path))
    assert result.returncode == 0, result.stderr
    for case, end in zip(cases, json.loads(result.stdout), strict=True):
        _, limit, words = case
        assert end["status"] == 3, (case, end)
        assert f"stopped by the {limit} limit" in end["said"], (case, end)
        assert "Traceback" not in end["said"], (case, end)
        began = float(re.search(r"^\d+\.\d+$", end["said"], re.MULTILINE)[0])
        assert end["share"] <= 1.1 if limit == "memory" else end["seconds"] - began <= 1.02, (case, end)
        if words == sweep:  # whose first row was finished
            assert len(re.findall(r"^wins +loss ", end["said"], re.MULTILINE)) == 1, (case, end)
    assert {path.name for path in tmp_path.iterdir()} - {"tables"} == {"positions.txt", "kept.txt"}
    assert (tmp_path / "kept.txt").read_text() == "whole"


# A process starts with its parent's peak memory, so a small one stands between.
MEASURING = """
import json, resource, subprocess, sys
end = subprocess.run([sys.executable, *sys.argv[1:]], capture_output=True, text=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([end.returncode, end.stderr, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024]))
"""


def measured(folder, *words):
    """The status, the errors, the processor's seconds and the peak MiB of a run that compiles nothing."""
    for _ in range(4):
        end = json.loads(python("-c", MEASURING, ROOT / "cli.py", *words, **in_folder(folder)).stdout)
        if "Compiling" not in end[1]:
            break
    return end


@linux_only
def test_a_graph_is_stopped_by_the_memory_within_a_ply(tmp_path):
    status, errors, _, peak = measured(
        tmp_path, "graph", "golomb", "--out", "g.graphml", "--memory", "400MiB"
    )
    assert (status, "memory limit of 400.0 MiB" in errors) == (3, True), errors
    assert peak <= 440


@linux_only
@pytest.mark.long
@pytest.mark.parametrize(("name", "words"), [(name, words) for name in LARGE for words in LARGE[name]])
def test_large_work_keeps_within_a_second_and_a_tenth_of_the_memory(tmp_path, name, words):
    (tmp_path / "positions.txt").write_text(str(coupsur.game("quatre-cavaliers").start))
    (tmp_path / "proof.json").symlink_to(ROOT / "results/golomb/proof_8x8.json")
    line = name, "--threads", 1, *shlex.split(words), "--memory", "300MiB"
    status, errors, seconds, peak = measured(tmp_path, *line, "--time", 4)
    assert status in (0, 3), errors
    if name in ("play", "sweep") or "--file" in line:  # the limit is a question's, and leaves out starting up
        seconds -= measured(tmp_path, *line, "--time", "1ms")[2]
    assert seconds <= 5 * (16 if name == "pack" else 1)
    assert peak <= 330
    assert [path.name for path in tmp_path.glob(".*")] == []


@pytest.fixture
def ticking(monkeypatch):
    """A clock that moves a millisecond whenever it is read, and at no other time."""
    readings = [0]

    def now():
        readings[0] += 1
        return readings[0] / 1000

    monkeypatch.setattr(runs, "now", now)
    return now


def test_the_moves_of_a_review_share_its_time(ticking):
    started = ticking()
    review = coupsur.review("dames", "a3-b4 b6-a5 b2-a3", time=0.1, threads=1)
    assert 0.05 < review.attrs["seconds"] <= ticking() - started < 0.2
    assert review["value"].isna().all()


def test_a_share_of_the_time_is_not_renewed_by_a_solver(ticking):
    run = start_run({"time": 8})
    with run.question():
        with run.sharing(0.25):
            run.begin()
            assert run.time_left() == pytest.approx(2, abs=0.02)
        assert run.time_left() == pytest.approx(8, abs=0.02)


def test_a_search_of_many_moves_does_not_look_at_each_once_time_is_up(ticking):
    started = ticking()
    answer = coupsur.solve("quatre-cavaliers", time=0.01, threads=1).to_dict(moves=True)
    assert ticking() - started < 0.5
    assert answer["partial"]
    assert [row["value"] for row in answer["moves"]] == [None] * 1232


def test_a_page_that_is_short_of_time_is_a_shorter_book_with_open_moves(ticking, tmp_path):
    facts = coupsur.export_page("dames", tmp_path / "page.html", time=0.001, threads=1)
    assert (facts["depth"], facts["moves"], facts["unproven_moves"]) == (1, 7, 7)
    assert (tmp_path / "page.html").stat().st_size == facts["bytes"]


def test_a_call_is_stopped_by_the_memory_that_it_adds_and_not_by_its_callers(ticking, monkeypatch):
    held = [500 << 20]
    monkeypatch.setattr(memory, "resident", lambda: sum(held))
    run = start_run({"memory": "40MiB"})
    held.extend(run.lending([64 << 20]))
    run.check_time()
    held.append(64 << 20)
    with pytest.raises(coupsur.LimitError, match=r"memory limit of 40\.0 MiB"):
        for _ in range(10):  # the gauge is read every few milliseconds
            run.check_time()


@linux_only
def test_files_that_stand_in_for_memory_are_handed_back_whole(tmp_path):
    gauge = memory.Gauge(40 << 20, is_whole=False)
    array = Workspace(tmp_path, 1).zeros(64 << 20)
    array[:] = 7
    assert gauge.share() < 1
    assert array.min() == 7
