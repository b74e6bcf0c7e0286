"""The census of Golomb's openings, its files, and the note that tells of them."""

import csv
import shutil
from collections import Counter

import pytest

import coupsur
from coupsur.commands.known_results import tell_of_results
from coupsur.games.contract.errors import TimeUp
from coupsur.model.limits import start_run
from coupsur.solvers.families.placement.census import Census
from coupsur.solvers.families.placement.searcher import Searcher
from coupsur.solvers.families.placement.transpositions import LOST, WON
from results.makers import golomb as maker
from tests.solvers.test_golomb import OPENINGS, ROOT, move_values


def read(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture
def searches(monkeypatch):
    """The positions searched. The search is stopped whenever their number comes to a multiple of 60."""
    jobs, search = [], Searcher.search_counting

    def counted(self, job, run):
        jobs.append(job.moves.tobytes() if (len(jobs) + 1) % 60 else None)
        if jobs[-1] is None:
            raise TimeUp("stopped")
        return search(self, job, run)

    monkeypatch.setattr(Searcher, "search_counting", counted)
    return jobs


@pytest.mark.parametrize(
    ("size", "last"), [("2x5", "wins"), ("3x3", "loses"), ("4x4", "wins"), ("4x4", "loses")]
)
def test_the_census_agrees_with_the_exhaustive_solver(size, last):
    game = coupsur.game("golomb", size=size, last=last)
    census = Census(game.definition, start_run({"threads": 2}))
    census.search(lambda: None)
    truth = move_values(game.start, method="exhaustive")
    found = [census.pairs.value(opening) for opening in census.pairs.opening_of]
    assert found == [WON if truth[move] == "win" else LOST for move in game.start.moves]


def test_runs_go_on_from_the_files_alone_and_agree_with_the_c_solver(tmp_path, tables, searches):
    for _ in range(50):
        maker.classify(tmp_path, 60, 1, "5x5")
        shutil.rmtree(tables)
        if not (tmp_path / "replies_5x5.csv").exists():
            break
    assert None in searches
    stopped_and_resumed, rows = len(searches) - searches.count(None), read(tmp_path / "openings_5x5.csv")
    values = Counter(row["value"] for row in rows)
    assert (len(rows), values["win"], values["open"]) == (*OPENINGS["5x5"], 0)

    maker.classify(tmp_path, 60, 1, "5x5")
    assert len(searches) - searches.count(None) == stopped_and_resumed
    assert read(tmp_path / "openings_5x5.csv") == rows


def test_every_refutation_wins(tmp_path):
    maker.classify(tmp_path, 60, 2, "4x4")
    game = coupsur.game("golomb", size="4x4")
    refuted = [row for row in read(tmp_path / "openings_4x4.csv") if row["value"] == "loss"]
    assert refuted
    for row in refuted:
        pair = game.start.play(row["opening"], row["refutation"])
        assert coupsur.solve(pair, method="exhaustive").value == "loss"


def test_the_stored_values_of_an_analysis_need_no_search(tmp_path, monkeypatch):
    monkeypatch.setattr("coupsur.solvers.families.placement.prover.WORTH_STORING", 0)
    truth = move_values(coupsur.game("golomb", size="5x5").start)
    maker.classify(tmp_path, 0, 1, "5x5")
    rows = read(tmp_path / "openings_5x5.csv")
    assert [row["value"] for row in rows] == [truth[row["opening"]] for row in rows]


def test_files_that_contradict_themselves_are_refused_and_left_alone(tmp_path):
    maker.classify(tmp_path, 60, 1, "4x4")
    path = tmp_path / "openings_4x4.csv"
    path.write_text(wrong := path.read_text().replace("loss", "win", 1))
    with pytest.raises(coupsur.InputError, match="both won and lost"):
        maker.classify(tmp_path, 60, 1, "4x4")
    assert path.read_text() == wrong


def test_only_a_proof_that_passes_marks_an_opening_as_checked(tmp_path):
    def evidence():
        return Counter((row["value"], row["evidence"]) for row in read(tmp_path / "openings_5x5.csv"))

    coupsur.solve(coupsur.game("golomb", size="5x5"), proof=(proof := tmp_path / "proof.json"))
    maker.classify(tmp_path, 60, 1, "5x5", proof)
    assert evidence()["win", "checked proof"] == 1
    assert evidence()["win", "unchecked search"] == OPENINGS["5x5"][1] - 1

    maker.classify(tmp_path, 0, 1, "5x5")
    assert {said for _, said in evidence()} == {"unchecked search"}

    proof.write_text(proof.read_text().replace('"win"', '"loss"'))
    with pytest.raises(coupsur.BadProof):
        maker.classify(tmp_path, 0, 1, "5x5", proof)


def test_the_note_counts_the_values_of_the_file(capsys):
    values = Counter(row["value"] for row in read(ROOT / "results/golomb/openings_8x8.csv"))
    tell_of_results(coupsur.game("golomb", size="8x8").start)
    printed = capsys.readouterr()
    assert not printed.out
    assert f"{values['win']} win, {values['loss']} lose and {values['open']} are open" in printed.err
    assert 'coupsur.result("golomb/openings_8x8.csv")' in printed.err


def test_other_questions_get_no_note(capsys):
    start = coupsur.game("golomb").start
    others = [coupsur.game("golomb", size="6x6"), coupsur.game("golomb", last="loses"), coupsur.game("nim")]
    for position in (start.play(start.moves[0]), *(game.start for game in others)):
        tell_of_results(position)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("content", [None, b"", b"\xff\xfe", b"opening\nL:c5d5e5f5c4\n"])
def test_a_missing_or_damaged_file_gives_no_note_and_no_error(content, tmp_path, monkeypatch, capsys):
    if content is not None:
        (tmp_path / "openings.csv").write_bytes(content)
    monkeypatch.setattr("coupsur.analysis.results.path_of", lambda _: tmp_path / "openings.csv")
    tell_of_results(coupsur.game("golomb").start)
    assert not capsys.readouterr().err
