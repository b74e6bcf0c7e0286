"""Kills, full disks, read-only folders and company: a clear message or the right answer, and nothing lost."""

import json
import os
import resource
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import coupsur
from coupsur.solvers.storage import chunks
from tests.faults import ROOT, contents, flip, heed_permissions, only, python, set_writable, truncate

HUNT = {"size": "3x4", "goats": 7, "captures": 2}
HUNT_WORDS = ["bagh-chal", *(f"-r{key}={value}" for key, value in HUNT.items())]


def hunt():
    return coupsur.game("bagh-chal", **HUNT)


@contextmanager
def files_of_at_most(size):
    """The system then refuses a write as it does on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("name", "options"),
    [("bagh-chal", HUNT), ("nimbi", {"size": "4x6"}), ("nim", {"rows": "5,6,7,8,9"})],
    ids=["hunt", "take-away", "general"],
)
def test_a_solve_killed_again_and_again_ends_with_the_same_table(name, options, tmp_path):
    whole, *killed = (tmp_path / str(number) for number in range(4))
    result = python("-m", "tests.kill_solver", name, json.dumps(options), 1, whole, *killed)
    assert result.returncode == 0, result.stderr
    assert int(result.stdout) >= 6
    assert all(contents(folder) == contents(whole) for folder in killed)


def test_what_a_killed_process_left_is_cleared(tables):
    coupsur.stats(hunt(), "placed == 7")
    script = "import coupsur, os; from coupsur.solvers.storage.chunks import Chunked; "
    script += "Chunked.write = lambda *_: os._exit(9); "
    assert python("-c", script + f"coupsur.stats(coupsur.game('bagh-chal', **{HUNT}))").returncode == 9
    assert list(tables.glob("*/.staging/*"))
    coupsur.stats(hunt())
    assert not list(tables.glob("*/.staging/*"))


def test_a_disk_that_fills_keeps_the_earlier_tiers(run, tables, tmp_path):
    coupsur.stats(hunt(), tables=tmp_path / "whole")
    coupsur.stats(hunt(), "placed == 7")
    before = contents(tables)
    with files_of_at_most(2000):
        message = run("stats", *HUNT_WORDS, status=1).stderr
    assert "cannot store the table" in message
    assert before.items() <= contents(tables).items() < contents(tmp_path / "whole").items()
    run("stats", *HUNT_WORDS)
    assert contents(tables) == contents(tmp_path / "whole")


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx", ".jsonl"])
def test_a_failed_export_leaves_the_users_file(run, tmp_path, suffix):
    (folder := tmp_path / "out").mkdir()
    run("table", "nim", "--out", path := folder / f"mine{suffix}")
    path.write_text("my work")
    with files_of_at_most(2000):
        message = run("table", "nim", "--out", path, status=1).stderr
    assert f"cannot write {path}" in message
    assert [(file, file.read_text()) for file in folder.iterdir()] == [(path, "my work")]


def test_an_export_keeps_the_permissions_of_the_file_that_it_replaces(tmp_path):
    (path := tmp_path / "mine.csv").touch(0o600)
    coupsur.export_table("nim", path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_read_only_folder_is_read_and_refuses_new_tables(tables):
    coupsur.solve("nim")
    before = contents(tables)
    set_writable(tables, False)
    try:
        checked, new = (
            python("-m", "cli", *words.split(), preexec_fn=heed_permissions)
            for words in ("verify nim", "solve nim -r last=wins")
        )
    finally:
        set_writable(tables, True)
    assert (checked.returncode, new.returncode) == (0, 1)
    assert new.stderr.startswith(f"Error: cannot store the table in {tables}: Permission denied")
    assert contents(tables) == before


def test_a_table_out_of_reach_is_not_taken_for_damaged(run, tables, monkeypatch):
    coupsur.solve("nim")
    before, read = contents(tables), type(tables).read_bytes

    def refuse(path):
        if path.name == "c.0":
            raise PermissionError(13, "Permission denied")
        return read(path)

    with monkeypatch.context() as patch:
        patch.setattr(type(tables), "read_bytes", refuse)
        assert "cannot read the stored tables" in run("verify", "nim", "--repair", status=1).stderr
    assert contents(tables) == before


def test_a_file_in_place_of_the_folder(run, tables):
    tables.write_text("notes")
    assert "cannot store the table" in run("solve", "nim", status=1).stderr
    assert tables.read_text() == "notes"


@pytest.mark.parametrize("harm", [flip, truncate, os.unlink])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("nim", {"rows": "1,2,3"}),
        ("nimbi", {"size": "3x4"}),
        ("solitaire", {"board": "####/####", "vacancy": "a1"}),
        ("bagh-chal", {"size": "3x3", "goats": 1, "captures": 1}),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_harm_to_any_file_gives_an_error_or_the_same_table(name, options, harm, tables):
    game = coupsur.game(name, **options)
    truth, refused = coupsur.table(game), 0
    for path in [path for path in tables.rglob("*") if path.is_file()]:
        content = path.read_bytes()
        harm(path)
        try:
            assert coupsur.table(game).equals(truth)
        except coupsur.DamagedTable:
            refused += 1
        path.write_bytes(content)
    assert refused >= 4


def test_every_flipped_bit_of_a_manifest_is_damage_or_harmless(tables):
    value, path = (
        coupsur.solve(game := coupsur.game("nim", rows="1,2")).value,
        only(tables, "*/manifest.json"),
    )
    content = path.read_bytes()
    for bit in range(8 * content.index(b"fingerprint")):  # the version is among these
        path.write_bytes((int.from_bytes(content, "little") ^ 1 << bit).to_bytes(len(content), "little"))
        assert coupsur.verify(game, repair=True)["mended"]
    assert coupsur.solve(game).value == value


def test_a_missing_tier_is_solved_again_when_it_is_needed(tables):
    truth, sound = coupsur.stats(hunt()), contents(tables)
    shutil.rmtree(only(tables, "*/scores-5-0"))
    assert coupsur.stats(hunt()).equals(truth)
    assert contents(tables) == sound


def test_chunks_that_change_places_are_caught(tables):
    coupsur.stats(game := coupsur.game("nimbi", size="3x7"))
    shutil.copy(only(tables, "*/*/entries/c.0"), only(tables, "*/*/entries/c.1"))
    with pytest.raises(coupsur.DamagedTable, match="checksum"):
        coupsur.solve(game)


def test_two_processes_solve_the_same_game(tables, tmp_path):
    coupsur.stats(hunt(), tables=tmp_path / "alone")
    script = (
        f"import coupsur, sys; game = coupsur.game('bagh-chal', **{HUNT}); coupsur.stats(game, tables=sys.argv[1]); "
        "print(flush=True); input(); print(coupsur.stats(game).to_csv())"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    both = [subprocess.Popen([sys.executable, "-c", script, tmp_path / name], **pipes) for name in "ab"]
    for process in both:  # both are warm before either starts
        process.stdout.readline()
    for process in both:
        print(file=process.stdin, flush=True)
    printed = [process.communicate(timeout=600)[0] for process in both]
    assert printed == [coupsur.stats(hunt(), tables=tmp_path / "alone").to_csv() + "\n"] * 2
    assert contents(tables) == contents(tmp_path / "alone")


def test_a_reader_sees_no_tier_that_is_being_written(tables, tmp_path, monkeypatch):
    truth = coupsur.stats(hunt(), tables=tmp_path / "alone")
    coupsur.stats(hunt(), "placed == 7")
    write, has_begun, may_go_on = chunks.Chunked.write, threading.Event(), threading.Event()

    def slow_write(*arguments):
        write(*arguments)
        if not has_begun.is_set():
            has_begun.set()
            may_go_on.wait(600)

    monkeypatch.setattr(chunks.Chunked, "write", slow_write)
    with ThreadPoolExecutor() as pool:
        writer = pool.submit(coupsur.stats, hunt())
        try:
            assert has_begun.wait(600)
            assert coupsur.verify(hunt(), sample=1000)["parts"] == coupsur.tables().parts[0] == 2
            assert coupsur.stats(hunt()).equals(truth)  # and it overtakes the writer
        finally:
            may_go_on.set()
        assert writer.result().equals(truth)
    assert contents(tables) == contents(tmp_path / "alone")


@pytest.mark.parametrize("command", ["solve", "verify --repair"])
def test_a_table_of_other_rules_is_refused_by_name_and_left_alone(run, tables, command):
    coupsur.solve("nim")
    shutil.rmtree(ours := only(tables, "*"))
    coupsur.solve(coupsur.game("nim", last="wins"))
    only(tables, "*").rename(ours)
    before = contents(tables)
    assert "other rules: nim rows=1,3,5,7 last=wins" in run(*command.split(), "nim", status=1).stderr
    assert contents(tables) == before


def test_editing_a_board_file_never_reuses_its_table(tmp_path):
    values = []
    for drawing in ("##\n", "#.#\n.#.\n"):
        (path := tmp_path / "board.txt").write_text(drawing)
        values.append(coupsur.solve(coupsur.game("nimbi", board=path)).value)
    assert values == ["win", "loss"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("nim", {"rows": "5,6,7,8,9"}),
        ("nimbi", {"size": "4x6"}),
        ("bagh-chal", {"size": "4x5", "goats": 3, "captures": 2}),
    ],
    ids=["general", "take-away", "hunt"],
)
def test_one_thread_and_many_store_the_same_bytes(name, options, tmp_path):
    for threads in (1, 7):
        coupsur.stats(coupsur.game(name, **options), threads=threads, tables=tmp_path / str(threads))
    assert contents(tmp_path / "1") == contents(tmp_path / "7")


def test_a_read_only_install_with_no_cache_on_a_plain_processor_gives_the_same_table(tables, tmp_path):
    """The copy has no symbolic links, like a clone on Windows."""
    install, left_out = tmp_path / "install", shutil.ignore_patterns("__pycache__", "games", "solvers")
    for package in ("coupsur", "solvers", "games"):
        shutil.copytree(ROOT / package, install / package, ignore=left_out)
    shutil.copy(ROOT / "cli.py", install)
    before, unset = contents(install), ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "PYTHONPATH")
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    environment |= {"HOME": str(install), "NUMBA_CPU_NAME": "generic"}
    set_writable(install, False)
    try:
        result = python(
            "-m", "cli", "stats", "nim", cwd=install, env=environment, preexec_fn=heed_permissions
        )
    finally:
        set_writable(install, True)
    assert result.returncode == 0, result.stderr
    assert contents(install) == before
    coupsur.stats("nim", tables=tmp_path / "usual")
    assert contents(tables) == contents(tmp_path / "usual")


def test_the_cache_of_machine_code_never_serves_stale_or_damaged_code(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setitem(sys.modules, "edited", module := type(sys)("edited"))

    def compiled(answer):
        """As a new process would have it. A constant is no part of the bytecode that Numba's own key reads."""
        from coupsur.games.compiling import jit

        (path := tmp_path / "edited.py").write_text(f"def answer():\n    return {answer}\n")
        jit.sources_digest.cache_clear()
        jit._source.cache_clear()
        exec(compile(path.read_text(), path, "exec"), vars(module))
        function = jit.kernel(module.answer)
        return function(), sum(function.stats.cache_hits.values())

    assert [compiled(1), compiled(1)] == [(1, 0), (1, 1)]
    with files_of_at_most(1000):
        assert compiled(2) == (2, 0)
    assert [compiled(2), compiled(2)] == [(2, 0), (2, 1)]
    for harm in (flip, truncate):
        harm(only(tmp_path, "cache/*/*"))
        assert compiled(2) == (2, 0)


@pytest.mark.long
def test_no_kernel_leaves_its_arrays():
    """The quick tests again, with every index checked."""
    result = python(
        "-m", "pytest", "-q", "-n", "auto", env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, timeout=None
    )
    assert result.returncode == 0, result.stdout[-5000:]
