"""The equilibria of small packs, against the plain tree, a linear program and OpenSpiel."""

import numpy as np
import pyspiel
import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.general.equilibria.solver import Equilibrium
from coupsur.solvers.odds_contract import Sampling

LAST_DRAW = (
    "hand1: AS 3H 7C trump: 5C won1: AC AH 2S 2H 2D 3S 4S 4C 4H 4D 5S 5H 5D 6S KC QC "
    "won2: 3C 6C 6H 6D 7S 7H 7D JS JH JD QS QH QD KS KH KD"
)
ASKED = "hand1: AS 2S 3S hand2: ?? ?? ?? won1: 3C 3H won2: AC AH"


@pytest.mark.parametrize(
    "name",
    ["place-nette", "as-qui-prend-tout", "prends-le-paquet", "khol", "grand-bal-des-jumeaux", "pioche"],
)
def test_merging_suits_and_draws_keeps_the_value(name):
    """The plain tree names each card by itself, and tells every suit apart."""
    game = coupsur.game(name, ranks=2)
    rules, found = game.definition, coupsur.solve(game)
    plain = Equilibrium(rules, rules.start, start_run({}), Sampling(exploitability=1e-6), repeats_draw=True)
    assert found.basis == "exact" and found.nodes < plain.tree.size
    assert found.margin == pytest.approx(plain.outlook(rules.start).margins[0], abs=1e-5)


def test_openspiel_finds_the_value_of_the_exported_tree():
    game = coupsur.game("prends-le-paquet", ranks=2)
    theirs = pyspiel.load_efg_game(coupsur.convert(game, "efg"))
    solver = pyspiel.CFRPlusSolver(theirs)
    for _ in range(300):
        solver.evaluate_and_update_policy()
    value = pyspiel.expected_returns(theirs.new_initial_state(), solver.average_policy(), -1, True)[0]
    assert value == pytest.approx(coupsur.solve(game).margin, abs=1e-3)


def test_with_the_stock_spent_the_equilibrium_is_the_value_face_up():
    position = coupsur.game("atout", seed=5).start
    for _ in range(35):
        position = position.play(position.moves[0])
    seen = position.game.position(position.seen_by(position.to_move))
    hidden, face_up = coupsur.solve(seen, method="exact"), coupsur.solve(position)
    assert (hidden.basis, hidden.margin) == ("exact", pytest.approx(face_up.margin))
    margins = [dict(its.analyse()[["move", "margin"]].to_numpy()) for its in (hidden, face_up)]
    assert margins[0] == pytest.approx(margins[1])


def test_atout_before_the_last_draw(ask):
    found = ask("analyse", "atout", LAST_DRAW, "--exploitability", "1e-4")
    assert found["exploitability"] <= 1e-4 and "shuffled anew" in found["note"]
    assert sum(move["mix"] for move in found["moves"]) == pytest.approx(1)
    assert sum(move["mix"] * move["margin"] for move in found["moves"]) == pytest.approx(found["margin"])


def test_a_hand_is_answered_whatever_its_suits():
    game = coupsur.game("as-qui-prend-tout", ranks=3)
    found = [
        coupsur.solve(game, position, method="exact")
        for position in ("hand1: AS 2S 3S table: 2C 2H 3C 3H", "hand1: AD 2H 3C table: 2S 2D 3S 3D")
    ]
    assert found[0].margin == pytest.approx(found[1].margin)
    assert [sum(its.mix.values()) for its in found] == pytest.approx([1, 1])


def test_the_strategy_is_a_table_of_mixes(run, tmp_path):
    table = coupsur.strategy(coupsur.game("place-nette", ranks=2), "second")
    assert np.allclose(table.groupby(["history", "position"]).probability.sum(), 1)
    assert table.history.str.match(r"hand \w\w \w\w > table( \w\w){4} > ").all()
    run("strategy", "pioche", "-r", "ranks=2", "--out", tmp_path / "pioche.csv")
    assert "[second:A]" in (tmp_path / "pioche.csv").read_text()


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["strategy", "atout"], 3, "too many for an equilibrium"),
        (["odds", "coeurs", "--method", "exact"], 2, "between two players"),
        (["odds", "atout", "-r", "ranks=2", "-r", "hands=3", "--method", "exact"], 2, "one hand"),
        (
            ["solve", "pioche", "-r", "ranks=3", ASKED, "--method", "exact"],
            2,
            "start",
        ),
    ],
)
def test_what_has_no_equilibrium_is_refused(run, words, status, message):
    assert message in run(*words, status=status).stderr
