import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import coupsur
from coupsur.games.catalogue import GAMES


def python(*arguments, **options):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, check=False, **options
    )


def test_an_answer_shows_the_board_and_says_who_wins(run):
    printed = run("solve", "nimbi", "--play", "a1-a3").stdout
    assert "3  . o o o\n" in printed
    assert "   a b c d\n" in printed
    assert "the second player wins" in printed


@pytest.mark.parametrize("entry", GAMES, ids=lambda entry: entry.name)
def test_every_game_is_listed_and_described(run, entry):
    assert entry.reach in " ".join(run("list", entry.name).stdout.split())
    printed = run("rules", entry.name).stdout
    assert all(option.name in printed for option in entry.load().options)


def test_a_name_is_read_without_regard_to_case_accents_or_spaces():
    assert coupsur.game("Solitaire Français").name == "solitaire"


def test_perft_counts_by_first_move(ask):
    assert ask("perft", "nim", 2, "1 2")["moves"] == {"a1": 2, "b1": 2, "b2": 1}
    assert [ask("perft", "solitaire", depth)["nodes"] for depth in range(6)] == [1, 4, 12, 60, 400, 2960]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve nimby", "Did you mean 'nimbi'?"),
        ("solve missing.py", "no such file"),
        ("solve nimbi oooo/oooo", "cannot read the position"),
        ("solve solitaire .../.../......./......./......./.../...", "impossible position"),
        ("solve nimbi --play a1-b2", "illegal move"),
        ("solve nimbi -r sise=3x3", "unknown option 'sise' for nimbi. Did you mean 'size'?"),
        ("solve nimbi -r last=never", "one of loses, wins"),
        ("solve nimbi -r size=33x33", "at most 1024 cells"),
        ("solve nimbi -r size", "KEY=VALUE"),
        ("solve nimbi -r board=missing.txt", "not a file"),
        ("solve solitaire -r vacancy=a1", "no hole"),
        ("solve nim --count", "no meaning"),
        ("solve nim --method guess", "unknown method"),
        ("solve nim --memory lots", "memory limit"),
        ("solve nim --time -1", "time limit"),
        ("solve nim --threads 0", "threads"),
        ("stats nim --where counters>99", "no tier"),
        ("table nim --out nim.doc", "must end in"),
        ("analyse nim --file missing.txt", "cannot read missing.txt"),
    ],
)
def test_bad_input_names_its_cause(run, arguments, message):
    result = run(*arguments.split(), status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_a_solve_past_the_memory_limit_is_refused_with_its_size(run):
    assert "about 1.0 GiB" in run("stats", "nimbi", "-r", "size=5x6", "--memory", "200M", status=3).stderr


def test_help_imports_nothing_heavy():
    imported = python("-X", "importtime", "-m", "cli", "--help").stderr
    assert "click" in imported
    assert not any(name in imported for name in ("numba", "numpy", "pandas"))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("so", "plain,solve"),
        ("solve Ba", "plain,bagh-chal plain,bataille-rangee"),
        ("stats ./my", "file,./my"),
    ],
)
def test_the_shell_completes_commands_games_and_files(typed, offered):
    asked = {"COMP_WORDS": f"coupsur {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | asked | {"_COUPSUR_COMPLETE": "bash_complete"}
    found = python("-c", "import sys, cli; sys.argv = ['coupsur']; cli.main()", env=environment)
    assert sorted(found.stdout.split()) == offered.split()


def test_only_a_first_run_says_that_it_compiles(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    cold, warm = (python("-m", "cli", "perft", "nim", "3", env=environment) for _ in range(2))
    assert ("Compiling" in cold.stderr, warm.stderr) == (True, "")
    assert cold.stdout == warm.stdout


def test_ctrl_c_stops_a_search():
    command = [sys.executable, "-m", "cli", "solve", "nimbi", "-r", "size=6x6", "--method", "alpha-beta"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            next(line for line in process.stderr if line.startswith("Searching"))
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


def test_a_users_own_modules_hide_none_of_ours(tmp_path):
    for name in ("games", "solvers", "cli"):
        (tmp_path / f"{name}.py").write_text("MINE = True")
    script = "import games, coupsur; print(coupsur.solve('nim').value); import solvers, cli; print(cli.MINE)"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    assert python("-c", script, cwd=tmp_path, env=environment).stdout.split() == ["loss", "True"]
    assert python("-m", "coupsur.cli", "solve", "nim", cwd=tmp_path, env=environment).returncode == 0
