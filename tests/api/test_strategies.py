"""Each strategy is exported, read back, and played by the naive rules against every reply."""

import re
from functools import cache

import pandas as pd
import pytest

import coupsur
from coupsur.solvers.strategies.contract import Room
from tests.naive import rules_of
from tests.naive.solver import solve_game

HUNT = {"size": "3x3", "goats": 4, "captures": 2}
CASES = [
    ("nim", {}, "second"),
    ("nim", {}, "first"),
    ("nim", {"rows": "2,4,5", "last": "wins", "most": 2}, "first"),
    ("nimbi", {"size": "3x3"}, "first"),
    ("nimbi", {"size": "3x3"}, "second"),
    ("golomb", {"size": "4x4", "pieces": "LPTY"}, "first"),
    ("golomb", {"size": "4x4", "pieces": "LPTY"}, "second"),
    ("bagh-chal", HUNT, "goats"),
    ("bagh-chal", HUNT, "bears"),
    ("au-coin", {"board": "W.B/W../WWW"}, "white"),
    ("au-coin", {"board": "W.B/W../WWW"}, "blue"),
    ("solitaire", {"board": "triangle"}, "first"),
]
RANK = {"loss": 0, "draw": 1, "win": 2}


@cache
def truth_of(game):
    naive = rules_of(game.name)
    return naive, solve_game(naive, game)


def exported(run, tmp_path, name, rules, side, *flags):
    options = [word for key, value in rules.items() for word in ("-r", f"{key}={value}")]
    run("strategy", name, "--side", side, "--out", tmp_path / "s.csv", *options, *flags)
    return pd.read_csv(tmp_path / "s.csv", dtype={"remoteness": "Int64"})


@pytest.mark.parametrize("smallest", [False, True])
@pytest.mark.parametrize(("name", "rules", "side"), CASES, ids=str)
def test_a_strategy_holds_against_every_reply(run, tmp_path, name, rules, side, smallest):
    game = coupsur.game(name, **rules)
    naive, truth = truth_of(game)
    table = exported(run, tmp_path, name, rules, side, "--images", *["--smallest"] * smallest)
    assert list(table.columns) == ["position", "best_move", "value", "remoteness"]
    rows = table.set_index("position").to_dict("index")
    longest = longest_under(rows, naive, game)
    waiting, seen, met = [(str(game.start), game.start.to_move == side)], set(), set()
    while waiting:
        if (node := waiting.pop()) in seen:
            continue
        seen.add(node)
        position, is_ours = node
        moves = naive.moves(position, game.rules)
        if not is_ours:
            waiting += [(child, True) for child in moves.values()]
        elif moves:
            met.add(position)
            row, (value, plies) = rows[position], truth[position]
            child = moves[row["best_move"]]
            is_puzzle = len(game.sides) == 1
            assert RANK[truth[child][0]] == (RANK[value] if is_puzzle else 2 - RANK[value])
            may_dawdle = smallest and value == "win" and not game.definition.can_cycle
            assert plies is None or may_dawdle or truth[child][1] == plies - 1
            plies = longest(position, True) if may_dawdle else plies
            assert (row["value"], None if pd.isna(row["remoteness"]) else row["remoteness"]) == (value, plies)
            waiting.append((child, is_puzzle))
    assert {class_of(game, position) for position in rows} == {class_of(game, position) for position in met}

    classes = exported(run, tmp_path, name, rules, side, *["--smallest"] * smallest)
    assert sorted(class_of(game, p) for p in classes["position"]) == sorted({class_of(game, p) for p in met})


def longest_under(rows, naive, game):
    """How long the game can last when one side plays the rows' moves."""

    @cache
    def longest(position, is_ours):
        moves = naive.moves(position, game.rules)
        children = [moves[rows[position]["best_move"]]] if is_ours and moves else moves.values()
        return max((1 + longest(child, not is_ours or len(game.sides) == 1) for child in children), default=0)

    return longest


def class_of(game, text):
    return game.definition.class_of(game.position(text).state)


def test_smallest_is_shorter():
    for name, side in (("nim", "second"), (coupsur.game("nimbi", size="3x4"), "first")):
        assert len(coupsur.strategy(name, side, smallest=True)) < len(coupsur.strategy(name, side))


def test_win_in_n_is_true_of_the_moves_of_the_smallest_nimbi():
    game = coupsur.game("nimbi")
    table = coupsur.strategy(game, coupsur.solve(game).winner, smallest=True, images=True)
    longest = longest_under(table.set_index("position").to_dict("index"), rules_of("nimbi"), game)
    assert table["remoteness"].tolist() == [longest(position, True) for position in table["position"]]
    assert (table["remoteness"] > coupsur.values(game, table)["remoteness"]).any()


def test_best_play_follows_the_smallest_opening_book():
    game = coupsur.game("nimbi", size="3x4")
    book = coupsur.strategy(game, coupsur.solve(game).winner, smallest=True, depth=2)
    after = [game.position(row.position).play(row.best_move) for row in book.itertuples()]
    assert book["remoteness"].tolist() == (coupsur.values(game, after)["remoteness"] + 1).tolist()


def test_nim_rows_in_another_order_are_one_class():
    positions = coupsur.strategy("nim", "second")["position"].tolist()
    assert len({tuple(sorted(p.split())) for p in positions}) == len(positions)


def test_a_losing_side_is_told(run, tmp_path):
    assert "loses against best play" in run("strategy", "nim", "--side", "first").stdout
    run("strategy", "nim", "--side", "first", "--out", tmp_path / "s.html")
    assert "loses against best play" in (tmp_path / "s.html").read_text()


def test_depth_gives_an_opening_book():
    book = coupsur.solve(coupsur.game("nimbi", size="4x4")).strategy("second", depth=2, images=True)
    start = coupsur.game("nimbi").start
    assert set(book["position"]) == {str(start.play(move)) for move in start.moves}


def test_endless_play_goes_to_the_side_that_the_rules_name():
    rules = {"size": "3x4", "goats": 7, "captures": 3}
    drawn, ruled = (
        coupsur.strategy(coupsur.game(n, **rules), "bears") for n in ("bagh-chal", "ours-et-chevres")
    )
    assert ruled["value"].tolist() == drawn["value"].replace("draw", "win").tolist()


@pytest.mark.parametrize("more", [[], ["--depth", 9]])
def test_too_long_a_booklet_is_refused_before_its_rows_are_made(run, tmp_path, monkeypatch, more):
    monkeypatch.setattr("coupsur.analysis.strategies._ROOMS", {".html": Room(10, "which is too many.")})
    monkeypatch.delattr("coupsur.solvers.general.strategy.Strategy.steps")
    monkeypatch.delattr("coupsur.solvers.strategies.whole.playbook_of")
    assert "more than 10 rows" in run("strategy", "nim", "--out", tmp_path / "s.html", *more, status=3).stderr


def test_bad_requests(run, tmp_path, monkeypatch):
    assert "Its sides are first, second" in run("strategy", "nim", "--side", "blue", status=2).stderr
    assert ".html" in run("strategy", "nim", "--out", tmp_path / "s.doc", status=2).stderr
    assert "at least 1" in run("strategy", "nim", "--depth", 0, status=2).stderr
    assert "remoteness" in run("strategy", "bagh-chal", "--values-only", status=2).stderr
    (kept := tmp_path / "s.csv").write_text("mine")
    assert "memory" in run("strategy", "nimbi", "--out", kept, "--memory", "100K", status=3).stderr
    monkeypatch.setattr("coupsur.frames.value_strategies.PLAIN_POSITIONS", 10)
    monkeypatch.setattr("coupsur.frames.value_strategies._BYTES_A_POSITION", 1 << 60)
    assert "--depth" in run("strategy", "nim", "--smallest", "--out", kept, status=3).stderr
    monkeypatch.setattr("coupsur.analysis.strategies.PLAIN_POSITIONS", 10)
    assert "too many to print" in run("strategy", "nim", status=3).stderr
    assert kept.read_text() == "mine"


def test_the_booklet_of_1_3_5_7_prints_on_one_page(run, tmp_path, browser):
    run("strategy", "1-3-5-7", "--side", "second", "--out", tmp_path / "s.html")
    text = (tmp_path / "s.html").read_text()
    assert not re.search(r"src=|href=|url\(", text)
    assert text.count("<svg") == len(coupsur.strategy("nim", "second"))
    page = browser.new_page()
    page.set_content(text)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
