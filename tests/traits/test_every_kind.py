"""Each command serves each kind of game, and says on what basis it answers."""

import json
from pathlib import Path

import networkx as nx
import pytest

import coupsur
from coupsur.explorer.session import Session
from coupsur.model.limits import start_run
from tests.own_games import countdown

EXAMPLES = Path(__file__).parents[2] / "examples"
KINDS = {
    "values": ("nim", "last=wins", "proof"),
    "points": (EXAMPLES / "kalah.py", "seeds=1", "proof"),
    "dice": ("compte-jusqu-a-20", "players=3", "exact"),
    "hidden cards": (EXAMPLES / "kuhn_poker.py", None, "exact"),
}


def lines(position, depth):
    return sum(lines(position.play(move), depth - 1) for move in position.moves) if depth else 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_played_game_is_reviewed_and_its_positions_are_answered(kind, ask, run, tmp_path):
    (name, variant, basis), match = KINDS[kind], coupsur.Match(KINDS[kind][0], seed=1)
    while not match.is_over:
        match.reply()
    review = ask("review", name, *match.moves)
    assert ([row["move"] for row in review["moves"]], review["winner"]) == (match.moves, match.winner)
    assert not any(row["mistake"] for row in review["moves"])
    assert (
        review["basis"]
        == ask("analyse", name)["basis"]
        == coupsur.solve(name).analyse().attrs["basis"]
        == basis
    )
    assert "The game is over." in run("review", name, *match.moves, "--plot", tmp_path / "game.png").stdout
    (file := tmp_path / "positions.txt").write_text("\n".join(map(str, match.positions[1:3])))
    assert coupsur.analyse_file(name, file).basis.tolist() == [basis] * 2
    assert not variant or json.loads(run("sweep", name, "--vary", variant, "--json").stdout)["basis"] == basis


@pytest.mark.parametrize("name", [*(row[0] for row in KINDS.values()), "jeu-de-l-oie", "petits-chevaux"])
def test_perft_the_graph_and_the_explorer_follow_the_moves(name, ask, tmp_path):
    start = coupsur.game(name).start
    assert ask("perft", name, 3)["nodes"] == lines(start, 3)
    assert ask("graph", name, "--depth", 2, "--out", tmp_path / "graph.graphml")["basis"] in (
        "proof",
        "exact",
    )
    graph = nx.read_graphml(tmp_path / "graph.graphml")
    moves = {move: child for child, edge in graph[str(start)].items() for move in edge["move"].split()}
    assert moves == {move: str(start.play(move)) for move in start.moves}
    session = Session(start, start_run({}))
    assert sorted(row["move"] for row in session.view()["moves"]) == sorted(start.moves)
    session.act("play", start.moves[-1])
    assert (session.view()["position"], session.view()["error"]) == (str(start.play(start.moves[-1])), "")


def test_a_graph_of_dice_carries_chances_that_add_up(tmp_path):
    graph = coupsur.graph("compte-jusqu-a-20", side="first")
    for node, edges in graph.adjacency():
        after = [graph.nodes[child]["win_first"] for child in edges]
        if "chooses" in node:
            assert len(after) == 1 or "first" not in node
            assert graph.nodes[node]["win_first"] == pytest.approx((max if "first" in node else min)(after))
        elif edges:
            chances = [edge["probability"] for edge in edges.values()]
            assert sum(chances) == pytest.approx(1)
            assert graph.nodes[node]["win_first"] == pytest.approx(sum(map(float.__mul__, chances, after)))
    coupsur.save_graph(coupsur.graph("face-du-de", depth=2), tmp_path / "dice.png")
    assert (tmp_path / "dice.png").stat().st_size > 1000


def test_the_explorer_gives_the_chance_of_each_choice():
    view = Session(coupsur.game("compte-jusqu-a-20").position("19 18 second chooses"), start_run({})).view()
    chance = coupsur.odds("compte-jusqu-a-20", view["position"]).win[1]
    assert [(row["move"], row["text"]) for row in view["moves"]] == [
        ("throw", f"{chance:.1%}"),
        ("stop", "0.0%"),
    ]
    assert view["status"] == f"Second to move. The chance of second is {chance:.1%}."


def test_a_game_of_release_one_may_use_the_new_names_for_its_own_ends(tmp_path, run):
    own = (
        "traits = ('tall', 'round')\npoints = 5\npolicies = observe = pick = 'mine'\ndef branches(self): ..."
    )
    path = countdown(tmp_path / "game.py", most=3, body=own)
    assert coupsur.solve(path).value == "loss"
    assert "Winner: second" in run("play", path, "--side", "none").stdout
    (dice := tmp_path / "pig.py").write_text((EXAMPLES / "pig.py").read_text() + "\n    traits = ('bold',)\n")
    assert coupsur.odds(coupsur.game(dice, goal=10)).exact
