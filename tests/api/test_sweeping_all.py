"""`all` in a sweep."""

import json
import threading

import pytest

import coupsur
from coupsur.analysis import sweeps
from coupsur.solvers.runtime.progress import Progress
from tests.naive.main import solitaire as naive
from tests.naive.solver import solve_game

TRIANGLE = "a5 a4 b4 a3 b3 c3 a2 b2 c2 d2 a1 b1 c1 d1 e1".split()  # noqa: SIM905


@pytest.mark.parametrize("flag", ["--vary", "-r"])
def test_every_vacancy_of_the_triangle_can_be_solved(run, flag):
    lines = run("sweep", "solitaire", "-r", "board=triangle", flag, "vacancy=all", "--json").stdout
    rows = list(map(json.loads, lines.splitlines()))
    assert [row["varied"]["vacancy"] for row in rows] == [row["rules"]["vacancy"] for row in rows] == TRIANGLE
    assert {row["value"] for row in rows} == {"win"}


def test_the_holes_are_those_of_each_board():
    frame = coupsur.sweep("solitaire", {"vacancy": "all", "board": ["###", "####"], "finish": "all"})
    assert frame.groupby("board").size().tolist() == [3 * 4, 4 * 5]
    assert list(frame)[:3] == ["vacancy", "board", "finish"] and "error" not in frame
    for row in frame.itertuples():
        game = coupsur.game("solitaire", board=row.board, vacancy=row.vacancy, finish=row.finish)
        assert row.value == solve_game(naive, game)[str(game.start)][0]
    assert coupsur.sweep(coupsur.game("solitaire", board="####"), {"vacancy": "ALL"}).shape[0] == 4


def test_all_is_every_choice_unless_it_is_one_of_them():
    assert coupsur.sweep("nim", {"last": "all"})["last"].tolist() == ["loses", "wins"]
    small = coupsur.game("au-coin", board="_B._/W..W/WWW.")
    assert coupsur.sweep(small, {"diagonals": "all"})["diagonals"].tolist() == ["all"]


@pytest.mark.parametrize(
    ("varied", "cause"),
    [
        ({"size": "all"}, "cannot be listed"),
        ({"last": ["all", "wins"]}, "not both"),
        ({"lats": "all"}, "'last'"),
    ],
)
def test_refusals(varied, cause):
    with pytest.raises(coupsur.BadOption, match=cause):
        coupsur.sweep("nimbi", varied)


def test_too_many_combinations_are_refused_before_any_is_solved():
    boards = ["/".join(["#" * width] * 7) for width in (7, 8, 9)] + ["hexagon61"]
    with pytest.raises(coupsur.LimitError, match="10,000"):
        coupsur.sweep("solitaire", {"board": boards, "vacancy": "all", "finish": "all"})


def test_a_slow_row_is_named_while_it_runs(run, monkeypatch):
    said, has_spoken = [], threading.Event()
    monkeypatch.setattr(sweeps, "_SLOW_SECONDS", 0)
    monkeypatch.setattr(Progress, "say", lambda _, text: (said.append(text), has_spoken.set()))

    def slow_row(*_):
        assert has_spoken.wait(60)
        has_spoken.clear()
        return {"value": "win"}

    monkeypatch.setattr(sweeps, "_row", slow_row)
    run("sweep", "nim", "--vary", "last=all")
    assert [text.split(".")[0] for text in said] == [
        "Still solving row 1 of 2, last=loses",
        "Still solving row 2 of 2, last=wins",
    ]
