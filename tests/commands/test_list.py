"""`coupsur list` is short, and gives the detail on request."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import coupsur
from coupsur.games.catalogue import GAMES, find
from coupsur.games.catalogue.kinds import Kind


def detailed(printed):
    return re.findall(r"^  (\S+).*\n    solved:", printed, re.MULTILINE)


def test_the_list_fits_a_screen_and_names_every_game_once(run):
    lines = run("list").stdout.splitlines()
    assert len(lines) <= 50 and max(map(len, lines)) <= 80
    names = [name for line in lines if line.startswith(" ") for name in line.replace(",", " ").split()]
    assert sorted(names) == sorted(entry.name for entry in GAMES)
    assert "--long" in lines[-1]


def test_the_long_list_says_how_far_each_game_is_solved(run):
    printed = " ".join(run("list", "--long").stdout.split())
    assert [entry.name for entry in GAMES if entry.reach not in printed or entry.checked not in printed] == []


def test_games_and_kinds_can_be_named_together(run):
    printed = run("list", "Checkers", "PUZZLES", "tangram").stdout
    assert detailed(printed) == ["solitaire", "pentaminos", "tangram", "dames"]
    assert "variant: checkers (preset=english)" in printed


@pytest.mark.parametrize("kind", Kind, ids=lambda kind: kind.word)
def test_a_kind_has_games_and_hides_no_game_of_its_name(kind, run):
    shown = detailed(run("list", kind.word).stdout)
    assert shown and shown == [entry.name for entry in GAMES if entry.kind is kind]
    try:
        namesake = find(kind.word)
    except coupsur.UnknownGame:
        return
    assert namesake.name in shown


def test_the_json_is_the_table_of_python_and_can_be_narrowed(ask):
    assert ask("list") == ask("list", "--long") == coupsur.list_games().to_dict("records")
    assert [(row["game"], row["kind"]) for row in ask("list", "briscola")] == [("atout", "hands")]


@pytest.mark.parametrize("name", ["nimby", "", "mine.py"])
def test_an_unknown_name_is_answered_with_the_kinds(name, run):
    result = run("list", "nim", name, status=2)
    assert not result.stdout and "The kinds are pieces, puzzles" in result.stderr


def test_listing_imports_no_game_and_nothing_heavy():
    script = (
        "import sys; from coupsur.commands.group import commands\n"
        "for words in [], ['dames', 'hands']: commands(['list', *words], standalone_mode=False)\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        capture_output=True,
        text=True,
        check=True,
        cwd=Path(__file__).parents[2],
    )
    assert not re.search(r"numba|numpy|pandas|games\.families|games\.catalogue\.\w+\.", done.stderr)
