"""Nim's rows as programmers type them, long positions, and the heading above a position."""

import json
import random
from functools import reduce
from operator import xor

import pytest

import coupsur


@pytest.mark.parametrize("text", ["[3, 4, 5]", "(3, 4, 5)", "[3 4 5]", " ( 3,4,5, ) ", "[3, 4, 5],"])
def test_rows_may_be_in_brackets(ask, text):
    assert ask("solve", "nim", *text.split())["position"] == "3 4 5"
    assert ask("solve", "nim", "-r", f"rows={text}")["rules"]["rows"] == "3,4,5"


@pytest.mark.parametrize(
    "text", ["[3, 4, 5", "(3, 4, 5]", "[]", "[[3, 4], [5]]", "[3] [4]", "[-3, 4]", "[3.5]"]
)
def test_other_brackets_are_refused(run, text):
    assert "rows are whole numbers" in run("solve", "nim", text, status=2).stderr


@pytest.mark.parametrize(
    "content",
    ["[3, 4, 5]\r\n(1, 2)\r\n", "Positions\n[3, 4, 5],\n(1, 2)", 'id,position\n1,"[3, 4, 5]"\n2,"(1, 2)"\n'],
)
def test_a_file_may_have_rows_in_brackets(run, tmp_path, content):
    (path := tmp_path / "rows.txt").write_text(content)
    lines = run("analyse", "nim", "--file", path, "--json").stdout.splitlines()
    assert [json.loads(line)["position"] for line in lines] == ["3 4 5", "1 2"]


def test_each_move_of_the_winner_in_a_thousand_rows_leaves_a_nim_sum_of_zero():
    rows = random.Random(1).sample(range(10**18), 1000)
    solution = coupsur.solve(coupsur.game("nim", last="wins"), str(rows))
    assert (solution.value, len(solution.line)) == ("win", 1000)
    position = solution.position
    for ply, move in enumerate(solution.line[:40]):
        position = position.play(move)
        assert (reduce(xor, position.state) == 0) == (ply % 2 == 0)


@pytest.mark.parametrize(
    ("words", "heading"),
    [
        ("solve nim", "nim (rows=1,3,5,7, last=loses)"),
        ("solve nim 3 5 7", "nim (last=loses)"),
        ("analyse nim 3 5 7 -r most=2", "nim (last=loses, most=2)"),
        ("strategy nim 1 2", "nim (last=loses): strategy"),
    ],
)
def test_a_heading_does_not_contradict_its_position(run, words, heading):
    assert run(*words.split()).stdout.startswith(heading)
