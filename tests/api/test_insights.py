"""Look-ups, graphs, ready answers and sweeps, against the naive solver."""

import json
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

import coupsur
from tests.naive.main import bagh_chal, nim, nimbi
from tests.naive.solver import solve_game

TIC_TAC_TOE = Path(__file__).parents[2] / "examples" / "tic_tac_toe.py"


@pytest.fixture(scope="module")
def board():
    game = coupsur.game("nimbi", size="3x4")
    return game, solve_game(nimbi, game)


@pytest.fixture(scope="module")
def hunt():
    game = coupsur.game("bagh-chal", size="3x3", goats=4, captures=2)
    return game, solve_game(bagh_chal, game, coupsur.table(game)["position"].tolist())


def pairs(frame):
    return [(v, None if pd.isna(r) else r) for v, r in zip(frame["value"], frame["remoteness"], strict=True)]


@pytest.mark.parametrize("dtype", ["str", "string[python]", object, "category"])
def test_a_column_is_valued_in_one_call(board, hunt, dtype):
    for game, truth in (board, hunt):
        column = pd.Series(list(truth), index=range(len(truth), 0, -1), dtype=dtype).iloc[5:]
        found = coupsur.values(game, column)
        assert found.index.equals(column.index)
        assert pairs(found) == list(truth.values())[5:]
        assert pairs(coupsur.values(game, column.head(7))) == list(truth.values())[5:12]


def test_a_column_may_be_untidy():
    found = coupsur.values("nim", ["1-2", None, "1,3,5,7", "1000000 1000000", "'2", "x"], errors="coerce")
    assert found["value"].astype(object).fillna("").tolist() == ["win", "", "loss", "loss", "win", ""]
    with pytest.raises(coupsur.UnreadablePosition, match="row 1"):
        coupsur.values("nim", ["1 2", "x"])
    with pytest.raises(coupsur.ImpossiblePosition, match="row 0"):
        coupsur.values("bagh-chal", ["B...B/...../...../...../B.... g 0"])
    assert coupsur.values("nim", []).empty


def test_batches_make_up_the_table():
    game = coupsur.game("nimbi", size="3x6")
    batches = list(coupsur.table_batches(game, "counters>=9"))
    assert len(batches) > 1
    assert pd.concat(batches, ignore_index=True).equals(coupsur.table(game, "counters>=9"))


def test_a_vast_table_is_refused_with_its_size_and_the_alternatives():
    with pytest.raises(coupsur.LimitError, match=r"[\d,]{15} rows.*where.*sample.*table_batches"):
        coupsur.table("bagh-chal")


def test_csv_keeps_a_spreadsheet_from_converting_a_position(run, ask, tmp_path):
    run("table", "nim", "-r", "rows=3", "--out", tmp_path / "t.csv")
    assert sorted(pd.read_csv(tmp_path / "t.csv")["position"]) == ["'0", "'1", "'2", "'3"]
    answers = run("analyse", "nim", "--file", tmp_path / "t.csv", "--json").stdout.splitlines()
    assert sorted(json.loads(line)["position"] for line in answers) == ["0", "1", "2", "3"]


def test_the_graph_of_a_game():
    game = coupsur.game("nim")
    truth, graph = solve_game(nim, game), coupsur.solve(game).graph()
    assert {n: (f["value"], f["remoteness"]) for n, f in graph.nodes(data=True)} == truth
    assert all({graph.edges[n, c]["move"]: c for c in graph[n]} == nim.moves(n, game.rules) for n in graph)
    assert len(coupsur.graph(TIC_TAC_TOE)) == 5478
    assert len(coupsur.graph(TIC_TAC_TOE, merge=True)) == 765


def test_the_graphs_of_a_strategy_and_of_a_neighbourhood():
    graph = coupsur.graph("nim", side="second")
    assert {graph.out_degree(n) for n, value in graph.nodes(data="value") if value == "win"} == {0, 1}
    assert set(coupsur.graph("nim", "1 2", depth=1)) == {"1 2", "0 2", "1 1", "1 0"}


def test_a_graph_is_saved_and_drawn(run, tmp_path, hunt):
    coupsur.save_graph(graph := coupsur.graph(hunt[0]), tmp_path / "g.graphml")
    again = nx.read_graphml(tmp_path / "g.graphml")
    assert dict(again.nodes(data=True)) == dict(graph.nodes(data=True))
    assert json.loads(again.graph["rules"]) == hunt[0].rules
    run("graph", "nim", "1 2", "--out", tmp_path / "g.png")
    assert (tmp_path / "g.png").read_bytes().startswith(b"\x89PNG")
    assert ".graphml" in run("graph", "nim", "--out", tmp_path / "g.dot", status=2).stderr


def test_the_spread_of_remoteness_and_the_longest_wins(board, hunt):
    for game, truth in (board, hunt):
        tabled = [truth[position] for position in coupsur.table(game)["position"]]
        spread = coupsur.remoteness_spread(game).melt("remoteness", value_name="n").query("n > 0")
        assert {(v, r): n for r, v, n in spread.to_numpy()} == Counter(p for p in tabled if p[1] is not None)
        longest = coupsur.longest_wins(game, most=3)
        assert longest["remoteness"][0] == max(plies for value, plies in tabled if value == "win")
        assert pairs(longest) == [truth[position] for position in longest["position"]]
        for row in longest.itertuples():
            assert len(row.line.split()) == row.remoteness
            assert game.position(row.position).play(*row.line.split()).is_over


def test_a_large_tier_gives_its_recorded_longest_win(hunt, monkeypatch):
    scanned = coupsur.longest_wins(hunt[0], most=1)
    monkeypatch.setattr("coupsur.analysis.insights._SCANNED_FOR_RECORDS", 0)
    assert pairs(coupsur.longest_wins(hunt[0], most=1)) == pairs(scanned)


def test_puzzles_have_one_winning_move(board):
    game, truth = board
    expected = {}
    for position in truth:
        moves = nimbi.moves(position, game.rules)
        if (
            len(wins := [move for move, child in moves.items() if truth[child][0] == "loss"])
            == 1
            < len(moves)
        ):
            expected[position] = wins[0]
    assert dict(coupsur.puzzles(game, most=None)[["position", "best_move"]].to_numpy()) == expected
    some = coupsur.puzzles(game, "counters>=8", most=4, seed=1)
    assert len(some) == 4 and set(some["position"]) <= set(expected) and some["counters"].min() >= 8
    assert some.equals(coupsur.puzzles(game, "counters>=8", most=4, seed=1))


def test_zugzwangs_would_gain_by_passing(hunt):
    game, truth = hunt
    rank, expected = {"loss": -1, "draw": 0, "win": 1}, set()
    for position in coupsur.table(game)["position"]:
        cells, side, captured = position.split()
        passed = truth[f"{cells} {'b' if side == 'g' else 'g'} {captured}"]
        if bagh_chal.moves(position, game.rules) and -rank[passed[0]] > rank[truth[position][0]]:
            expected.add(position)
    assert set(coupsur.zugzwangs(game, most=None)["position"]) == expected != set()
    with pytest.raises(coupsur.InputError, match="two sides"):
        coupsur.zugzwangs("solitaire")


def test_first_moves_by_cell():
    assert coupsur.first_moves(TIC_TAC_TOE)["draw"].tolist() == [1] * 9
    cells = coupsur.first_moves(coupsur.game("nimbi", size="1x3")).set_index("cell")
    assert cells[["win", "loss"]].to_dict("split")["data"] == [[1, 2], [2, 2], [1, 2]]
    assert coupsur.first_moves("nim", "1 2").query("win > 0")["cell"].tolist() == ["b2"]


def test_each_answer_is_drawn(board, tmp_path):
    game = board[0]
    answers = [coupsur.stats(game), coupsur.remoteness_spread(game), coupsur.first_moves(game)]
    answers += [coupsur.longest_wins(game), coupsur.review("nim", "a1 b1 c5")]
    for frame in answers:
        assert coupsur.plot(frame, tmp_path / "p.svg").has_data()
    with pytest.raises(coupsur.InputError, match="cannot plot"):
        coupsur.plot(pd.DataFrame({"a": [1]}))
    picture = ElementTree.fromstring(coupsur.gallery(game, coupsur.puzzles(game, most=5))._repr_svg_())
    assert len(picture.findall("{http://www.w3.org/2000/svg}svg")) == 5


def test_sweep_gives_a_row_for_each_combination(run):
    frame = coupsur.sweep(coupsur.game("nimbi", most=4), {"size": ["3x3", "4x4"], "last": ["loses", "wins"]})
    assert frame[["size", "last", "winner"]].to_numpy().tolist() == [
        ["3x3", "loses", "first"],
        ["3x3", "wins", "first"],  # take the centre, then mirror
        ["4x4", "loses", "second"],
        ["4x4", "wins", "second"],  # mirror
    ]
    result = run("sweep", "nimbi", "--vary", "size=2x2", "--vary", "size=40x40", "--json", status=2)
    good, bad = map(json.loads, result.stdout.splitlines())
    assert good["rules"]["size"] == "2x2" and good["proven"] and "1024 cells" in bad["error"]
    assert "Did you mean 'size'" in run("sweep", "nimbi", "--vary", "sise=2x2", status=2).stderr
    assert "--vary" in run("sweep", "nimbi", status=2).stderr


def test_a_users_text_stays_text(run, tmp_path):
    name = "<b>=1+1 & co"
    source = (
        TIC_TAC_TOE.read_text().replace('"tic-tac-toe"', repr(name)).replace('("x", "o")', '("<x>", "=o")')
    )
    (path := tmp_path / "mine.py").write_text(source)
    run("strategy", path, "--depth", 2, "--out", tmp_path / "s.html")
    assert "<b>=1" not in (page := (tmp_path / "s.html").read_text()) and "<x>" not in page
    run("graph", path, "--depth", 1, "--out", tmp_path / "g.graphml")
    assert nx.read_graphml(tmp_path / "g.graphml").graph["game"] == name
    assert "<x> to move" in "".join(ElementTree.fromstring(coupsur.game(path).start.svg()).itertext())
    run("strategy", path, "--depth", 2, "--out", tmp_path / "s.xlsx")
    assert pd.read_excel(tmp_path / "s.xlsx", "rules", header=None).iloc[0, 1] == name


def test_a_plot_of_tiers_names_once_what_they_all_share():
    tiers = coupsur.stats(coupsur.game("bagh-chal", size="3x3", goats=4, captures=2), "placed == 4")
    axes = coupsur.plot(tiers[tiers["to_move"] == "goats"])
    assert axes.get_xlabel() == "captured (placed=4, to_move=goats)"
    assert sorted(label.get_text() for label in axes.get_xticklabels()) == ["0", "1"]
