"""A broken promise is named by `check`, and never reaches a value."""

from pathlib import Path

import pytest

import coupsur
from coupsur.games.equipment.board import Board, permuted
from tests.faults import ROOT
from tests.listed import WITH_MOVES
from tests.own_games import countdown, pawns, three_in_a_row

TIC_TAC_TOE = ROOT / "examples" / "tic_tac_toe.py"
UNMOVES = """
    @staticmethod
    def unmoves(data, position, out):
        for back in range({count}):
            out[back, 0] = position[0] + back + 1
        {more}
"""


def edited(path, old, new):
    text = TIC_TAC_TOE.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    return path


def counting(body):
    return lambda path: countdown(path, most=3, body=body)


SPOILING = {
    "moves are not symmetric": ("symmetry", lambda path: three_in_a_row(path, True)),
    "outcomes are not symmetric": ("symmetry", lambda path: edited(path, ", 0o124)", ")")),
    "an un-move is missing": ("unmoves", counting(UNMOVES.format(count=2, more="return 2"))),
    "an un-move is false": ("unmoves", counting(UNMOVES.format(count=4, more="return 4"))),
    "an extra turn": (
        "alternation",
        lambda path: edited(path, "= 1 - side", "= side if cell == 4 else 1 - side"),
    ),
    "the turn never passes": ("alternation", lambda path: edited(path, "= 1 - side", "= side")),
    "too many moves": (
        "max_moves",
        lambda path: countdown(path, most="3 if position[0] == 12 else 5", body="max_moves = 3"),
    ),
    "no such outcome": ("kernels", lambda path: edited(path, "coupsur.LOSS", "-7")),
}

# Each game is lost by the first side, and release 0.1.0 said so.
HARMLESS = {
    "positions are misread": ("notation", counting("def read(self, text): return (int(text) // 2,)")),
    "no reader": ("notation", counting("def read(self, text): raise NotImplementedError")),
    "moves share a name": ("notation", counting("def name_move(self, state, child): return 'take'")),
    "an un-move to a position out of reach": (
        "unmoves",
        counting(UNMOVES.format(count=3, more="out[3, 0] = 99; return 4")),
    ),
    "a side that nothing reads": ("alternation", counting("def side_to_move(self, state): return 0")),
    "a symmetry that the start lacks": ("symmetry", lambda path: pawns(path, True)),
    "play can cycle": (
        "can_cycle",
        counting("""
            can_cycle = False
            start = (2,)

            @staticmethod
            def moves(data, position, out):
                out[0, 0], out[1, 0] = position[0] - 1, 2
                return 2 if position[0] == 1 else position[0] // 2
        """),
    ),
}


@pytest.mark.parametrize("fault", SPOILING)
def test_a_promise_that_would_spoil_the_values_is_refused(fault, run, ask, tmp_path, tables):
    promise, make = SPOILING[fault]
    path = make(tmp_path / "game.py")
    found = ask("check", path, "--sample", 300, status=2)
    assert (found["ok"], found["faults"][0]["promise"]) == (False, promise)
    position = str(coupsur.game(path).position(found["faults"][0]["position"]))
    for command in ("analyse", "stats"):
        assert f"`{promise}` in the position '{position}'" in run(command, path, status=2).stderr
    assert not tables.exists()


@pytest.mark.parametrize("fault", HARMLESS)
def test_a_promise_that_the_solver_can_do_without_draws_a_warning(fault, tmp_path, caplog):
    promise, make = HARMLESS[fault]
    game = coupsur.game(make(tmp_path / "game.py"))
    assert [coupsur.solve(game, method=method).value for method in ("auto", "alpha-beta")] == ["loss"] * 2
    assert caplog.text.count(f"the promise `{promise}`") == 1
    with pytest.raises(coupsur.BrokenPromise, match=f"`{promise}`"):
        coupsur.check(game, sample=300)


def test_a_search_does_without_broken_unmoves(tmp_path, caplog):
    path = SPOILING["an un-move is missing"][1](tmp_path / "game.py")
    assert coupsur.solve(path, method="alpha-beta").value == "loss"
    assert "without its un-moves" in caplog.text


def test_a_symmetry_that_the_start_lacks_is_used_for_no_position(tmp_path):
    false, plain = (coupsur.game(pawns(tmp_path / f"{flag}.py", flag)) for flag in (True, False))
    for text in ("B../.W./... b", ".B./W../..W w", "B.B/.W./W.. b", "..B/B../.W. w"):
        assert coupsur.solve(false, text).analyse().equals(coupsur.solve(plain, text).analyse())
    assert coupsur.stats(false).equals(coupsur.stats(plain))


def test_a_canonical_form_in_place_of_a_group_still_solves(tmp_path):
    body = """
        start, width, max_images = (3, 5), 2, 2

        @staticmethod
        def moves(data, position, out):
            for row in range(position[0] + position[1]):
                first = row < position[0]
                out[row, 0], out[row, 1] = (row, position[1]) if first else (position[0], row - position[0])
            return position[0] + position[1]

        @staticmethod
        def images(data, position, out):
            out[0, 0], out[0, 1] = position[0], position[1]
            out[1, 0], out[1, 1] = min(position[0], position[1]), max(position[0], position[1])
            return 2
    """
    assert coupsur.solve(countdown(tmp_path / "game.py", body=body)).value == "win"


def test_the_error_names_the_symmetry_that_holds_and_that_one_gives_right_values(run, tmp_path):
    assert (
        "symmetric = 'left-right'" in run("solve", three_in_a_row(tmp_path / "all.py", True), status=2).stderr
    )
    named, plain = (three_in_a_row(tmp_path / f"{its}.py", its) for its in ("left-right", False))
    assert coupsur.check(named, sample=300)["ok"]
    assert (
        coupsur.table(named)
        .drop(columns="best_move")
        .sort_values("position", ignore_index=True)
        .equals(coupsur.table(plain).drop(columns="best_move").sort_values("position", ignore_index=True))
    )
    assert coupsur.game(named).definition.max_images == 2


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        ([], "a2"),
        (["left-right"], "a2 d2"),
        (["top-bottom"], "a2 a3"),
        (["half-turn"], "a2 d3"),
        (["diagonal"], "a2 b1"),
        (["anti-diagonal"], "a2 c4"),
        (["quarter-turn"], "a2 b4 c1 d3"),
        (["left-right", "top-bottom"], "a2 a3 d2 d3"),
        (["left-right", "diagonal"], "a2 a3 b1 b4 c1 c4 d2 d3"),
    ],
)
def test_named_symmetries_make_a_group(names, cells):
    board = Board.rectangle(4, 4)
    images = [permuted(1 << board.cell("a2"), symmetry) for symmetry in board.symmetries_from(names)]
    assert sorted(board.names[image.bit_length() - 1] for image in images) == cells.split()


@pytest.mark.parametrize(
    ("name", "why"), [("left_right", "mean 'left-right'"), ("diagonal", "It has left-right")]
)
def test_a_symmetry_that_the_board_lacks_is_refused(name, why, run, tmp_path):
    assert why in run("rules", three_in_a_row(tmp_path / "game.py", name), status=2).stderr


@pytest.mark.parametrize(
    "name",
    [*WITH_MOVES, *sorted((ROOT / "examples").glob("*.py"))],
    ids=lambda n: Path(n).name,
)
def test_a_right_game_raises_no_alarm(name):
    assert coupsur.check(name, sample=100)["checked"] > 0


def test_a_game_of_chance_is_held_to_its_notation(run, tmp_path):
    text = (ROOT / "examples" / "pig.py").read_text() + "\n    def write_own(self, state): return ['0'] * 3\n"
    (path := tmp_path / "pig.py").write_text(text)
    assert "`notation`" in run("check", path, "--sample", 50, status=2).stderr


def test_the_command_reports_what_it_checked_and_keeps_to_its_limits(run):
    assert "symmetry" in run("check", TIC_TAC_TOE, "--sample", 50).stdout
    assert "at least one" in run("check", "nim", "--sample", 0, status=2).stderr
    assert "time limit" in run("check", "nim", "--sample", 10**9, "--time", 0.05, status=3).stderr
