"""No value that a kernel has frozen outlives a change, in machine code or in a table."""

import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest

import coupsur
from coupsur.games.compiling import jit, snapshot
from coupsur.games.compiling.jit import is_ours
from coupsur.solvers.general.exhaustive.retrograde import Retrograde
from coupsur.solvers.verification.audit import Audit
from coupsur.user_games.sources import from_file
from tests.faults import ROOT, contents, python
from tests.own_games import VALUES, countdown

READ = "import os, numba, numpy as np\nREAD = int(os.environ['MOST'])\n"
WAYS = {
    "global": ("MOST = READ", "MOST"),
    "array in a tuple": ("MOST = (np.array([0, READ]),)", "MOST[0][1]"),
    "array changed in place": ("MOST = np.zeros(1, np.int64)\nMOST[0] = READ", "MOST[0]"),
    "helper's global": ("def inner(): return READ\ndef most(): return inner()", "most()"),
    "default": ("def most(limit=READ): return limit", "most()"),
    "closure": ("def make(n): return lambda: n\nmost = make(READ)", "most()"),
    "choice of helper": ("most = (lambda: 3) if READ == 3 else (lambda: 4)", "most()"),
    "helper with Numba's cache": ("@numba.njit('int64()', cache=True)\ndef most(): return READ", "most()"),
    "enum": ("import enum\nclass Limit(enum.IntEnum): MOST = READ", "Limit.MOST.value"),
    "attribute of a module": ("import beside", "beside.MOST"),
    "helper in a module": ("import beside", "beside.most()"),
}


@pytest.fixture
def anew(monkeypatch):
    """Set the limit, and forget all that a new process would not know."""

    def start(most):
        monkeypatch.setenv("MOST", str(most))
        snapshot._compiled.clear()

    return start


@pytest.mark.parametrize("way", WAYS)
def test_a_changed_value_gives_new_code_and_a_new_table(way, anew, tmp_path):
    (tmp_path / "beside.py").write_text(f"{READ}MOST = READ\n@numba.njit\ndef most(): return MOST")
    path = countdown(tmp_path / "game.py", READ + WAYS[way][0], WAYS[way][1])
    for most, value in VALUES.items():
        anew(most)
        assert coupsur.solve(path).value == value
    assert len(coupsur.tables()) == 2


def test_an_unchanged_value_finds_its_code_and_its_table(anew, tmp_path, monkeypatch):
    path = countdown(tmp_path / "game.py", READ + "@numba.njit\ndef most(): return READ", "most()")
    anew(4)
    coupsur.solve(path)
    anew(4)
    monkeypatch.delattr(Retrograde, "solve")
    game = coupsur.game(path)
    assert coupsur.solve(game).value == "win"
    assert sum(game.definition.moves.stats.cache_hits.values()) == 1


def test_a_value_that_setup_changes_reaches_the_kernels(tmp_path):
    body = """
        options = (coupsur.Option("most", "3", "The most that a move takes.", ("3", "4")),)
        def setup(self):
            global MOST
            MOST = int(self.settings["most"])
    """
    game = coupsur.game(countdown(tmp_path / "game.py", "MOST = 1", body=body))
    assert {most: coupsur.solve(coupsur.game(game, most=most)).value for most in VALUES} == VALUES
    assert coupsur.solve(game).value == "loss"


def test_a_game_that_cannot_be_seen_into_is_solved_and_never_stored(anew, tmp_path, tables):
    head = "def most(): ...\n@numba.extending.overload(most)\ndef _(): return lambda: READ"
    path = countdown(tmp_path / "game.py", READ + head, "most()")
    for most, value in VALUES.items():
        anew(most)
        assert coupsur.solve(path).value == value
    assert not tables.exists()


def test_a_class_sees_the_present_values_of_its_helpers(tmp_path):
    names = {"__name__": "notebook"}
    head = "import numba\n@numba.njit\ndef inner(): return MOST\ndef most(): return inner()"
    exec(countdown(tmp_path / "cell.py", head, "most()").read_text(), names)
    games = {}
    for most in VALUES:
        names["MOST"] = most
        games[most] = coupsur.game(names["Countdown"])
    assert {most: coupsur.solve(game).value for most, game in games.items()} == VALUES
    assert games[3] != games[4] == coupsur.game(names["Countdown"])


def test_a_module_that_was_imported_before_is_taken_as_it_stands(tmp_path, monkeypatch):
    (tmp_path / "house_rules.py").write_text("MOST = 0")
    monkeypatch.syspath_prepend(tmp_path)
    module = import_module("house_rules")
    monkeypatch.setitem(sys.modules, "house_rules", sys.modules.pop("house_rules"))
    path = countdown(tmp_path / "game.py", "import house_rules", "house_rules.MOST")
    for module.MOST, value in VALUES.items():
        assert coupsur.solve(path).value == value


def test_an_edit_in_a_folder_of_modules_is_seen(tmp_path):
    (tmp_path / "variants").mkdir()
    path = countdown(tmp_path / "game.py", "from variants import usual", "usual.MOST")
    for most, value in VALUES.items():
        (tmp_path / "variants" / "usual.py").write_text(f"MOST = {most}")
        assert coupsur.solve(path).value == value


def test_a_game_of_chance_sees_a_changed_value(anew, tmp_path):
    text = (ROOT / "examples" / "pig.py").read_text().replace("throw == 0", "throw < READ")
    (path := tmp_path / "pig.py").write_text(READ + text)
    stages = []
    for most in (1, 2):
        anew(most)
        stages.append(coupsur.game(path).start.play("2").to_move)
    assert stages == ["first", "second"]


def test_cached_and_fresh_code_of_one_game_stay_apart(tmp_path):
    countdown(tmp_path / "game.py", "from limits import MOST")
    (tmp_path / "limits.py").write_text("MOST = 3")
    load = f"import coupsur, pathlib, os; os.chdir({str(tmp_path)!r}); first = coupsur.game('game.py')\n"
    edit = """
pathlib.Path("limits.py").write_text("MOST = 4")
second = coupsur.game("game.py")
print(coupsur.solve(first).value, coupsur.solve(second).value)
"""
    assert python("-c", load).returncode == 0
    assert python("-c", load + edit).stdout.split() == ["loss", "win"]


@pytest.mark.parametrize(
    "line",
    [
        "from coupsur.solvers.hunt import codes",
        "from coupsur.solvers.hunt import epochs as e, codes as c",
        "from coupsur.solvers.hunt import (  # two (or more)\n    epochs,\n    codes,\n)",
        "import os, coupsur.solvers.hunt.codes as codes",
        "from . import codes",
        "from ..hunt.codes import LOST",
        "if True:\n    from coupsur.solvers.hunt.codes import LOST",
    ],
)
def test_the_key_of_our_own_kernels_follows_every_form_of_import(line, tmp_path, monkeypatch):
    (package := tmp_path / "solvers" / "hunt").mkdir(parents=True)
    for name, text in {"__init__": "", "epochs": "", "kernels": line}.items():
        (package / f"{name}.py").write_text(text)
    monkeypatch.setattr(jit, "_ROOT", tmp_path)
    for name in ("sources_digest", "_source", "_file_of"):
        monkeypatch.setattr(jit, name, getattr(jit, name).__wrapped__)
    digests = set()
    for lost in (1, 2):
        (package / "codes.py").write_text(f"LOST = {lost}")
        digests.add(jit.sources_digest(package / "kernels.py"))
    assert len(digests) == 2


@pytest.mark.parametrize(
    ("head", "follows"),
    [
        ("import math\nMOST = math.isqrt(9)", True),
        ("import os\nMOST = 3\nTITLE = os.environ.get('TITLE')", True),
        ("MOST = 3\nif __name__ == '__main__':\n    MOST = int(input())", True),
        ("import os\nMOST = 3\nif os.path.exists('more'):\n    MOST = 4", False),
        ("import os\nMOST = 3\ndef more():\n    global MOST\n    MOST = 4\nos.getenv('X') and more()", False),
        ("import os\nALL = [3]\nALL += os.getenv('X', '')\nMOST = ALL[-1]", False),
        ("import os\nMOST = 3\nglobals().update(os.getenv('X', {}))", False),
        ("import numpy as np\nMOST = int(np.random.randint(3, 4))", False),
        ("MOST = 3 + 0 * len(open(__file__).name)", False),
    ],
)
def test_which_values_follow_from_the_source(head, follows, tmp_path):
    assert from_file(countdown(tmp_path / "game.py", head)).settles_kernels == follows


@pytest.fixture
def released(tmp_path):
    """Games, and the tables that release 0.1.0 stored for them in `tables`. Never remake the archive.

    Each countdown took at most three, but for `stale.py`: the file that it imports said three, while the module
    in memory still said four.
    """
    shutil.unpack_archive(Path(__file__).parents[1] / "reference" / "user_tables_format_1.zip", tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["literal", "in_data", "importing", "pawns"])
def test_a_released_table_whose_values_follow_from_the_source_is_read(name, released, tables, monkeypatch):
    path, before = released / f"{name}.py", contents(tables)
    monkeypatch.delattr(Retrograde, "solve")
    assert coupsur.solve(path).value == "loss"
    assert coupsur.verify(path)["checked"] > 0
    monkeypatch.delattr(Audit, "report")  # it is verified once at most
    assert len(coupsur.table(path)) >= 13
    assert contents(tables) == before


def test_a_released_table_that_may_rest_on_an_outside_value_is_left_unread(released, tables):
    (released / "most.txt").write_text("4")
    before = contents(tables)
    assert coupsur.solve(released / "reading.py").value == "win"
    assert before.items() < contents(tables).items()


def test_a_released_table_of_other_code_is_refused_until_it_is_repaired(released, run, ask):
    assert "--repair" in run("solve", released / "stale.py", status=1).stderr
    run("verify", released / "stale.py", "--repair")
    assert ask("solve", released / "stale.py")["value"] == "loss"


def test_a_users_compiled_kernel_is_not_taken_for_ours(tmp_path):
    """Ours are trusted: they are inlined without bounds checks, and known to a snapshot by name alone."""
    assert not is_ours(coupsur.game(countdown(tmp_path / "game.py", "", "3")).definition.moves)
    assert is_ours(coupsur.game("nim").definition.moves)
