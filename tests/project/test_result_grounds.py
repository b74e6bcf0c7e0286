"""results/ quotes no proof that has not been checked, and takes no method for granted."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import coupsur
from results import answers, checks
from results.__main__ import main
from results.answers import Unfounded
from results.makers import games, proofs
from results.starts import quoted

PROOFS = Path(__file__).parents[2] / "results" / "proofs"


@pytest.fixture
def small_golomb(tmp_path, monkeypatch):
    """A proof on 5×5, which stands in for that on 8×8."""
    game, path = coupsur.game("golomb", size="5x5"), tmp_path / "proof.json"
    coupsur.solve(game, proof=path)
    monkeypatch.setattr(quoted, "GOLOMB_PROOF", path)
    monkeypatch.setattr(coupsur, "game", lambda _: game)
    return path


def test_golombs_value_comes_from_the_checker_even_after_an_earlier_check(small_golomb):
    assert quoted.STARTS["golomb"]()["method"] == "checked proof"
    small_golomb.write_text(small_golomb.read_text().replace('"win"', '"loss"'))
    with pytest.raises(coupsur.BadProof):
        quoted.STARTS["golomb"]()
    small_golomb.unlink()
    with pytest.raises(Unfounded, match="cannot read the proof"):
        quoted.STARTS["golomb"]()


def test_a_sound_proof_of_something_else_is_refused(tmp_path):
    coupsur.solve("nim", "1 2 4", proof=(path := tmp_path / "nim.json"))
    with pytest.raises(coupsur.BadProof, match="does not prove the start"):
        checks.check_start(coupsur.game("nim"), path)
    coupsur.solve("nim", proof=path)
    with pytest.raises(coupsur.BadProof, match="not what results/ says"):
        proofs.check({"game": "nim", "rules": "default", "value": "loss", "winner": "first"}, path)


def test_every_recorded_check_is_of_the_file_as_it_is():
    for row in coupsur.result(checks.INDEX).query("status == 'checked'").to_dict("records"):
        assert checks.recorded_check(row["game"], row["rules"]) == row
    assert checks.recorded_check("dames", "default") is None


def test_a_record_does_not_cover_a_changed_file(tmp_path, monkeypatch):
    shutil.copy(PROOFS / "pile_ou_face_5.json", tmp_path)
    monkeypatch.setattr(checks, "INDEX_FOLDER", tmp_path)
    assert checks.recorded_check("pile-ou-face-5", "default")
    with (tmp_path / "pile_ou_face_5.json").open("a") as file:
        file.write(" ")
    with pytest.raises(Unfounded, match="not the file that was checked"):
        checks.recorded_check("pile-ou-face-5", "default")


@pytest.mark.parametrize(
    "spoil", [lambda rows: rows.drop(columns="method"), lambda rows: rows.assign(method=None)]
)
@pytest.mark.parametrize("name", ["bagh-chal", "moulin-a-neuf", "halte"])
def test_a_quoted_row_must_name_its_method(name, spoil, monkeypatch):
    read = coupsur.result
    monkeypatch.setattr(coupsur, "result", lambda file: spoil(read(file)))
    with pytest.raises(Unfounded, match="no method"):
        quoted.STARTS[name]()


@pytest.mark.parametrize(
    "start", [{}, {"value": "win"}, {"method": "exhaustive"}, {"value": "win", "method": "not proven"}]
)
def test_a_start_gets_no_default_method(start):
    with pytest.raises(Unfounded):
        games.row(coupsur.game("nim"), {"nim": lambda: start})


def test_an_unfinished_search_gives_no_value(monkeypatch):
    solution = coupsur.solve("nim")
    assert answers.proven_start(solution)["method"] == solution.method
    guess = replace(solution, proven=False)
    with pytest.raises(Unfounded, match="not proven"):
        answers.proven_start(guess)
    monkeypatch.setattr(coupsur, "solve", lambda *_, **__: guess)
    assert answers.searched_start("nim") == {"method": "not proven"}


@pytest.mark.parametrize("basis", ["search", None])
def test_an_open_row_of_a_sweep_is_not_written_as_a_draw(basis):
    with pytest.raises(Unfounded, match="1 of the 2 rows"):
        answers.proven_rows(pd.DataFrame({"basis": ["proof", basis]}))


def test_exact_odds_are_not_written_as_a_simulation():
    with pytest.raises(Unfounded, match="not simulated"):
        answers.simulated(coupsur.odds("collecto-puces"))


def test_the_table_of_games_has_the_registrys_words():
    table = coupsur.result("games/games.csv").merge(coupsur.list_games(), on="game", suffixes=("", "_now"))
    stale = table[(table.reach != table.reach_now) | (table.checked != table.checked_against)]
    assert list(stale.game) == [], "run `python -m results games`"


def test_a_refusal_ends_the_command_with_a_message(monkeypatch):
    def refuse(_folder):
        raise Unfounded("no method")

    monkeypatch.setattr(games, "make", refuse)
    result = CliRunner().invoke(main, ["games"], catch_exceptions=False)
    assert result.exit_code == 1 and "Error: no method" in result.stderr
