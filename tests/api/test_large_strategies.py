"""What large strategies do, brought down to boards that the naive rules can solve."""

import shutil

import numpy as np
import pandas as pd
import pytest

import coupsur
from coupsur.frames.texts import move_column, position_column
from coupsur.games.contract.rules import words
from tests.api.test_strategies import RANK, class_of, truth_of

BEARS = {"board": "B../.../..B", "goats": 5, "captures": 3}  # a draw
HUNTS = [
    ("bagh-chal", BEARS, "bears"),
    ("bagh-chal", BEARS, "goats"),
    ("ours-et-chevres", BEARS, "bears"),
    ("bagh-chal", {"size": "3x3", "goats": 4, "captures": 1}, "bears"),
    ("au-coin", {"board": "W.B/W../WWW"}, "blue"),
    ("au-coin", {"board": "W.B/W../WWW"}, "white"),
    ("au-coin", {"board": "B.W/W.W/WWW"}, "white"),
    ("au-coin", {"board": "B.W/W.W/WWW"}, "blue"),
    ("au-coin", {"board": "WBW/WW./WWW", "blocked": "corner"}, "white"),
    ("au-coin", {"board": "WBW/WWW/.WW", "blocked": "corner", "first": "blue"}, "blue"),
]


@pytest.fixture
def all_are_large(monkeypatch):
    for module in ("families.hunt.strategist", "families.placement.strategist", "strategies.replay"):
        monkeypatch.setattr(f"coupsur.solvers.{module}.PLAIN_POSITIONS", 0)
    monkeypatch.setattr("coupsur.solvers.families.hunt.strategist._ROWS_A_BATCH", 100)


@pytest.mark.parametrize(("name", "rules", "side"), HUNTS, ids=str)
def test_a_large_hunt_holds_against_every_reply(all_are_large, tmp_path, name, rules, side):
    game = coupsur.game(name, **rules)
    naive, truth = truth_of(coupsur.game("bagh-chal", **rules) if name == "ours-et-chevres" else game)
    table = coupsur.strategy(game, side, images=True)
    rows, is_ours = table.set_index("position").to_dict("index"), game.start.to_move == side
    rank = RANK[truth[str(game.start)][0]]
    rank = rank if is_ours else 2 - rank
    waiting, seen = [(str(game.start), is_ours)], set()
    while waiting:
        position, is_ours = waiting.pop()
        moves = naive.moves(position, game.rules)
        if not is_ours:
            waiting += [(child, True) for child in moves.values()]
        elif moves and position not in seen:
            seen.add(position)
            row, (value, plies) = rows[position], truth[position]
            assert row["value"] == ("win" if (name, value) == ("ours-et-chevres", "draw") else value)
            child = moves[row["best_move"]]
            assert 2 - RANK[truth[child][0]] >= rank
            assert rank == 1 or plies is None or row["remoteness"] == plies == truth[child][1] + 1
            waiting.append((child, False))
    assert ("secured" in table) == (rank == 1 and name != "ours-et-chevres")
    written = coupsur.export_strategy(game, tmp_path / "s.parquet", side)
    classes = pd.read_parquet(written["out"])
    assert sorted(class_of(game, p) for p in classes["position"]) == sorted({class_of(game, p) for p in seen})
    assert coupsur.verify_strategy(written["out"])["value"] == written["value"]
    for row in classes.sample(3, random_state=0).index:
        classes.drop(row).to_parquet(tmp_path / "less.parquet")
        with pytest.raises(coupsur.BadProof, match="no row for"):
            coupsur.verify_strategy(tmp_path / "less.parquet")


def test_a_row_of_the_other_side_stands_in_for_none(all_are_large, tmp_path):
    table = coupsur.strategy(coupsur.game("bagh-chal", **BEARS), "bears")
    table.loc[0, "position"] = table["position"][0].replace(" b ", " g ")
    table.to_parquet(tmp_path / "s.parquet")
    with pytest.raises(coupsur.BadProof, match="no row for"):
        coupsur.verify_strategy(tmp_path / "s.parquet")


def test_keeping_the_draw_is_shorter_than_the_best_moves(request):
    game = coupsur.game("bagh-chal", board="B.../..../...B", goats=6, captures=2)
    best = coupsur.strategy(game, "bears")
    request.getfixturevalue("all_are_large")
    assert len(coupsur.strategy(game, "bears")) < len(best)


def test_golomb_stops_where_a_proof_does(all_are_large, monkeypatch, tmp_path, run):
    monkeypatch.setattr("coupsur.frames.value_strategies._SOLVED_WHOLE", 0)
    monkeypatch.setattr("coupsur.solvers.families.placement.strategist.MOST_MOVES_LEFT_TO_CHECKER", 20)
    game = coupsur.game("golomb", size="5x6")
    side, path = coupsur.solve(game).winner, tmp_path / "s.parquet"
    assert "ends_here" in run("strategy", "golomb", "-r", "size=5x6", "--side", side, "--out", path).stdout
    table = pd.read_parquet(path)
    after = [game.position(row.position).play(row.best_move) for row in table.itertuples()]
    assert table["ends_here"].tolist() == [0 < len(position.moves) <= 20 for position in after]
    found = coupsur.verify_strategy(path)
    assert (found["value"], found["searched"]) == ("win", table["ends_here"].sum()) and found["searched"]
    row = table["ends_here"].idxmax()
    moves = coupsur.solve(game, table["position"][row]).to_dict(moves=True)["moves"]
    table.loc[row, "best_move"] = next(move["move"] for move in moves if move["value"] == "loss")
    table.to_parquet(path)
    with pytest.raises(coupsur.BadProof, match="only a loss"):
        coupsur.verify_strategy(path)


def test_the_size_is_estimated_first(tmp_path, run, ask, monkeypatch):
    monkeypatch.setattr("coupsur.analysis.strategies._WORTH_AN_ESTIMATE", 0)
    asked = ("strategy", "nimbi", "--side", "second", "--images", "--out", path := tmp_path / "s.csv")
    estimate = ask(*asked, "--estimate")
    assert not path.exists()
    assert f"has {estimate['rows']:,} rows, and its file will take about" in run(*asked).stderr
    assert estimate["rows"] == len(pd.read_csv(path))
    assert estimate["estimated_bytes"] == pytest.approx(path.stat().st_size, rel=0.1)
    kept, usage = path.read_bytes(), shutil.disk_usage(tmp_path)
    monkeypatch.setattr("coupsur.analysis.strategies.shutil.disk_usage", lambda _: usage._replace(free=1000))
    assert "1000 bytes is free" in run(*asked, status=3).stderr
    assert path.read_bytes() == kept


@pytest.mark.parametrize("name", ["au-coin", "bagh-chal", "golomb", "nimbi", "nim"])
def test_texts_in_bulk_are_those_of_one_position(name):
    rules, luck, moves = coupsur.game(name).definition, np.random.default_rng(0), []
    while len(moves) < 3000:
        state = rules.start
        while (children := rules.children(state)) and len(moves) < 3000:
            moves += [(state, child) for child in children[-12:]]
            state = children[luck.integers(len(children))]
    positions, children = (words(its) for its in zip(*moves, strict=True))
    assert list(position_column(rules, positions)) == [rules.write(state) for state, _ in moves]
    assert list(move_column(rules, positions, children)) == [rules.name_move(*move) for move in moves]


@pytest.mark.long
def test_the_bears_win_the_real_game(tmp_path):
    written = coupsur.export_strategy("ours-et-chevres", tmp_path / "s.parquet", "bears")
    assert coupsur.verify_strategy(written["out"])["value"] == "win"
