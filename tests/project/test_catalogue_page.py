"""docs/catalogue.md is current, has every game, and claims no more than results/ records."""

import re
import shlex

import click
import pytest

import coupsur
from coupsur.commands.group import commands
from coupsur.games.catalogue import GAMES
from results.__main__ import NAMES
from results.answers import Unfounded
from results.findings import claims, odds
from results.makers import catalogue

PAGE = (catalogue.FOLDER / catalogue.PAGE).read_text("utf-8")
ROWS = re.findall(r"^\| [^|]+<br>`(\S+)` \| (.+) \| (.+) \| (.+) \|$", PAGE, re.MULTILINE)
CLAIMS = [
    (name, *claim)
    for name, *cells in ROWS
    for claim in zip(*(cell.split("<br>") for cell in cells), strict=True)
]


def test_the_page_is_current():
    assert catalogue.page() == PAGE, "run `python -m results catalogue`"


def test_every_game_has_one_row():
    assert sorted(name for name, *_ in ROWS) == sorted(entry.name for entry in GAMES)


def test_every_command_parses():
    for name, _, _, command in CLAIMS:
        match shlex.split(command.strip("`")):
            case ["coupsur", *words]:
                _, found, words = commands.resolve_command(click.Context(commands), words)
                given = found.make_context("example", words).params
                if found.name != "pack":
                    assert coupsur.game(given["name"], **given["rules"]).name == name
            case ["python", "-m", "results", maker]:
                assert maker in NAMES
            case _:
                pytest.fail(f"this test cannot parse {command}")


def test_every_basis_is_explained_and_only_an_estimate_says_about():
    for name, sentence, basis, _ in CLAIMS:
        assert basis.startswith(tuple(claims.MEANINGS)), name
        assert ("about " in sentence) == basis.startswith((claims.SIMULATION, claims.MODEL)), name


def test_the_figures_come_from_the_results(monkeypatch):
    read = coupsur.result
    monkeypatch.setattr(coupsur, "result", lambda file: read(file).assign(win=0.1234, remoteness=77))
    assert "12.34" in catalogue.row("jeu-de-l-oie")
    assert "77 plies" in catalogue.row("nim")


def test_a_game_with_no_result_is_refused(monkeypatch):
    read = coupsur.result
    monkeypatch.setattr(coupsur, "result", lambda file: read(file).head(0))
    for name in ("nim", "atout"):
        with pytest.raises(Unfounded):
            catalogue.row(name)


def test_a_search_is_shown_as_checked_only_with_a_record_of_the_check():
    start = {"game": "pile-ou-face-5", "value": "loss", "winner": "blue", "method": "alpha-beta"}
    assert claims.basis_of_start(start, "default") == claims.CHECKED_SEARCH
    assert claims.basis_of_start(start, "seed=2") == claims.UNCHECKED_SEARCH
    for changes, rules in [
        ({"value": "win", "winner": "red"}, "default"),
        ({"method": "checked proof"}, "seed=2"),
        ({"method": None}, "default"),
    ]:
        with pytest.raises(Unfounded):
            claims.basis_of_start(start | changes, rules)


def test_odds_that_record_no_basis_are_refused():
    with pytest.raises(Unfounded, match="neither"):
        odds.basis_of_odds([{"game": "atout", "win": 0.5}])
