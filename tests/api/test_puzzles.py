"""Ranked puzzles against the naive solver, and searches by score against a plain filter of the whole table."""

import math
import re
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import coupsur
from coupsur.frames.value_tables import ValueRows
from coupsur.solvers.families.hunt.table import TierTable
from tests.naive import rules_of
from tests.naive.solver import solve_game
from tests.screens import screen

EXAMPLES = Path(__file__).parents[2] / "examples"
HUNT = {"size": "3x3", "goats": 5, "captures": 2}


def pieces(position):
    return len(re.sub(r"[./_]", "", position.split()[0]))


@pytest.fixture
def scanned(monkeypatch):
    """A small table is read as a large one would be."""
    monkeypatch.setattr("coupsur.frames.value_tables._SCANNED_ABOVE", 0)
    monkeypatch.setattr("coupsur.frames.value_tables._RARE", math.inf)
    monkeypatch.setattr("coupsur.frames.puzzle_pool._READ_WHOLE", 0)


def assert_graded_rightly(game, frame):
    naive = rules_of(game.name)
    truth = solve_game(naive, game, frame["position"].tolist())
    for row in frame.itertuples():
        position, line, difficulty, is_unique = row.position, row.line.split(), 0, True
        assert (truth[position], line[0]) == (("win", row.remoteness), row.best_move)
        for ply, move in enumerate(line):
            assert truth[position][1] == len(line) - ply
            moves = naive.moves(position, game.rules)
            wins = [name for name, child in moves.items() if truth[child][0] == "loss"]
            assert ply or (wins == [move] and len(moves) > 1)
            is_unique &= len(wins) <= 1
            taken = {name: max(pieces(position) - pieces(child), 0) for name, child in moves.items()}
            least, most = min(taken.values()), max(taken.values())
            is_obvious = taken[move] > least and (least == 0 or taken[move] == most)
            assert ply or row.obvious == is_obvious
            if wins and is_unique and not is_obvious:
                difficulty += math.log2(len(moves))
            position = moves[move]
        assert (row.unique, row.difficulty) == (is_unique, pytest.approx(difficulty, abs=0.006))


@pytest.mark.parametrize(("name", "options"), [("nimbi", {"size": "3x4"}), ("bagh-chal", HUNT)])
def test_the_hardest_are_the_best_of_all_the_puzzles(name, options):
    game = coupsur.game(name, **options)
    every, hardest = coupsur.hardest_puzzles(game, most=100_000), coupsur.hardest_puzzles(game, most=5)
    assert_graded_rightly(game, every)
    assert every["obvious"].any() and not every["unique"].all()

    def classes(frame):
        return sorted(game.definition.class_of(game.position(text).state) for text in frame["position"])

    assert classes(every) == sorted(set(classes(coupsur.puzzles(game, most=None))))
    sound = every.query("unique and not obvious and only_moves > 1")
    assert set(hardest["position"]) <= set(sound["position"])
    assert hardest["difficulty"].tolist() == sorted(sound["difficulty"], reverse=True)[:5]
    assert hardest["number"].tolist() == [1, 2, 3, 4, 5] and not hardest.attrs["sampled"]


def test_a_large_table_is_sampled_from_the_seed(scanned):
    game = coupsur.game("bagh-chal", **HUNT)
    found = coupsur.hardest_puzzles(game, "to_move == 'goats'", most=4, threads=1)
    assert_graded_rightly(game, found)
    assert len(found) == 4 and found.attrs["sampled"] and set(found["to_move"]) == {"goats"}
    assert found.equals(coupsur.hardest_puzzles(game, "to_move == 'goats'", most=4, threads=3))


@pytest.mark.parametrize(
    ("name", "options", "limits"),
    [
        ("bagh-chal", HUNT, {}),
        ("bagh-chal", HUNT, {"values_only": True}),
        ("ours-et-chevres", HUNT, {}),
        ("au-coin", {"board": ".B./W.W/WWW"}, {}),
        ("nimbi", {"size": "3x3"}, {}),
        (EXAMPLES / "kalah.py", {"pits": 2, "seeds": 2}, {}),
    ],
)
def test_a_scan_finds_the_rows_that_a_filter_does(scanned, name, options, limits):
    game = coupsur.game(name, **options)
    whole = coupsur.table(game, **limits)
    plain = whole.astype({"remoteness": float, "value": str})
    longest = int(plain["remoteness"].fillna(0).max())
    conditions = [f"remoteness >= {longest - 1}", "remoteness > 999", "value == 'draw'", "value == 'loss'"]
    conditions += ["value == 'win' and not remoteness < 3", "remoteness == 2 or best_move == 'b2'"]
    for where in conditions + ["margin >= 2"] * ("margin" in whole):
        expected = set(plain.query(where)["position"])
        assert sorted(coupsur.table(game, where, **limits)["position"]) == sorted(expected), where
        sample = coupsur.table(game, where, sample=3, **limits)["position"]
        assert set(sample) <= expected and sample.nunique() == min(3, len(expected)), where


def test_rare_puzzles_are_sought_only_in_the_tiers_that_hold_them(scanned, monkeypatch):
    game = coupsur.game("bagh-chal", **HUNT)
    every = coupsur.puzzles(game, most=None)
    longest = every["remoteness"].max()
    read, stretches = set(), TierTable.stretches
    monkeypatch.setattr(
        TierTable, "stretches", lambda table, count, test: read.add(count) or stretches(table, count, test)
    )
    monkeypatch.setattr(ValueRows, "_sampled", None)  # it draws rows until enough pass
    found = coupsur.puzzles(game, f"remoteness >= {longest}", most=1000)
    assert sorted(found["position"]) == sorted(every.query("remoteness >= @longest")["position"])
    tiers = coupsur.stats(game, f"longest >= {longest}")
    assert len(read) == len(tiers) < len(coupsur.stats(game))
    assert min(count.longest for count in read) >= longest


def test_the_longest_wins_under_a_bound(monkeypatch):
    monkeypatch.setattr("coupsur.analysis.insights._SCANNED_FOR_RECORDS", 0)
    game = coupsur.game("bagh-chal", **HUNT)
    lengths = coupsur.table(game).query("value == 'win'")["remoteness"]
    bound = lengths.max() - 1
    found = coupsur.longest_wins(game, f"remoteness < {bound}", most=1)
    assert found["remoteness"].tolist() == [lengths[lengths < bound].max()]


def test_a_sheet_is_numbered_with_its_answers_on_a_page_apart(ask, tmp_path, browser):
    rows = ask("puzzles", "nimbi", "-r", "size=3x4", "--most", 4, "--out", tmp_path / "p.html")["puzzles"]
    text = (tmp_path / "p.html").read_text("utf-8")
    page = BeautifulSoup(text, "html.parser")
    for row, question, answer in zip(
        rows, page.select("main figure"), page.select(".answers figure"), strict=True
    ):
        assert question.b.text == f"{row['number']}. Play and win in {row['remoteness']}"
        assert answer.b.text == f"{row['number']}. {row['best_move']}"
        assert question.code.text == row["position"]
        assert len(question.svg.contents) < len(answer.svg.contents)  # the move is not marked
    with screen(browser, "phone") as panel:
        panel.tab.set_content(text)
        assert len(re.findall(rb"/Type\s*/Page\b", panel.tab.pdf(format="A4"))) == 2


def test_the_command_in_french_as_a_table_and_on_a_users_game(run, ask, tmp_path):
    run("puzzles", EXAMPLES / "tic_tac_toe.py", "--lang", "fr", "--out", tmp_path / "p.html")
    text = BeautifulSoup((tmp_path / "p.html").read_text("utf-8"), "html.parser").body.text
    assert re.search(r"1\. [XO] au trait\s: gain en 5", text) and "Solutions" in text
    run("puzzles", "nim", "--out", tmp_path / "p.csv")
    rows = ask("puzzles", "nim")["puzzles"]
    assert pd.read_csv(tmp_path / "p.csv")["line"].tolist() == [row["line"] for row in rows]
    assert rows[0]["position"] in run("puzzles", "nim").stdout


def test_bad_requests_lose_nothing(run, tmp_path):
    (kept := tmp_path / "p.html").write_text("mine")
    for arguments, status, cause in [
        (["nim", "--where", "remoteness > 99"], 2, "no position of nim that meets"),
        (["nim", "--most", 0], 2, "at least one puzzle"),
        (["nim", "--most", 1001], 3, "at most 1,000"),
        (["nim", "--values-only"], 2, "--values-only"),
        (["jeu-de-l-oie"], 2, "game of chance"),
    ]:
        assert cause in run("puzzles", *arguments, "--out", kept, status=status).stderr
    assert kept.read_text() == "mine"
    assert run("puzzles", "nim", "--where", "counters == 1").stdout.startswith("No position of nim")
    assert coupsur.puzzles("nim", "remoteness > 99").empty
