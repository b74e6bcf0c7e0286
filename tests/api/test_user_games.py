from pathlib import Path

import pandas as pd
import pytest

import coupsur
from tests.own_games import countdown

EXAMPLE = Path(__file__).parents[2] / "examples" / "tic_tac_toe.py"


@pytest.mark.parametrize("method", ["exhaustive", "alpha-beta"])
def test_tic_tac_toe_is_a_draw(ask, method):
    assert ask("solve", EXAMPLE, "--method", method)["value"] == "draw"
    replies = ask("analyse", EXAMPLE, "X../.../... o", "--method", method)["moves"]
    assert [move["move"] for move in replies if move["value"] == "draw"] == ["b2"]


def test_tic_tac_toe_works_with_every_command(run, ask, tmp_path):
    (tier,) = ask("stats", EXAMPLE)["tiers"]
    assert tier["win"] + tier["draw"] + tier["loss"] == 5_478
    run("table", EXAMPLE, "--out", tmp_path / "table.csv")
    assert pd.read_csv(tmp_path / "table.csv").position.nunique() == 5_478
    assert ask("perft", EXAMPLE, 6)["nodes"] == 54_720
    assert "Three of your marks" in run("rules", EXAMPLE).stdout
    assert "tic-tac-toe" in run("tables").stdout


def test_the_manual_shows_the_example():
    assert EXAMPLE.read_text() in (EXAMPLE.parent.parent / "docs" / "adding-a-game.md").read_text()


def test_editing_a_game_or_a_file_that_it_imports_never_reuses_its_table(tmp_path):
    source = "from my_lines import LINES\n" + EXAMPLE.read_text().replace("LINES = ", "UNUSED = ")
    (path := tmp_path / "mine.py").write_text(source.replace("symmetric = True", "symmetric = False"))
    values = []
    for lines in ("(0o007, 0o070)", "(0o003, 0o006)"):
        (tmp_path / "my_lines.py").write_text(f"LINES = {lines}")
        values.append(coupsur.solve(path).value)
    assert values == ["draw", "win"]


def test_a_class_is_a_game_too_and_stores_nothing(tables):
    class Countdown(coupsur.Rules):
        start = (10,)

        @staticmethod
        def moves(data, position, out):
            out[0, 0], out[1, 0] = position[0] - 1, position[0] - 2
            return min(position[0], 2)

        def read(self, text):
            return (int(text),)

        def write(self, state):
            return str(state[0])

        def name_move(self, state, child):
            return f"take{state[0] - child[0]}"

    assert coupsur.solve(Countdown).best_move == "take1"
    assert not tables.exists()


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("FULL = 0o777", "FULL = (", "SyntaxError"),
        ("FULL = 0o777", "FULL = 1 // 0", "at line 5: ZeroDivisionError"),
        ("range(9)", "range(nine)", "Numba cannot compile"),
        ("(coupsur.GridRules)", "", "one subclass"),
        ("symmetric = True", "max_moves = 3", "max_moves"),
        ("theirs = position[1 - position[2]]", "theirs = position[7 * position[2]]", "IndexError"),
    ],
)
def test_a_faulty_game_gets_a_message_and_no_traceback(run, tmp_path, old, new, why):
    (path := tmp_path / "faulty.py").write_text(EXAMPLE.read_text().replace(old, new))
    assert why in run("solve", path, status=2).stderr


def test_a_game_imports_its_own_games_solvers_and_cli(tmp_path):
    for name in ("games", "solvers", "cli"):
        (tmp_path / f"{name}.py").write_text("ONE = 1")
    path = countdown(tmp_path / "game.py", "import games, solvers, cli", "games.ONE + solvers.ONE + cli.ONE")
    assert coupsur.solve(path).value == "loss"
