import itertools

import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.families.heaps.solver import Theory
from coupsur.solvers.general.solver import Exhaustive
from coupsur.solvers.scores import value_of


@pytest.mark.parametrize("last", ["loses", "wins"])
def test_1_3_5_7_is_lost_under_both_endings(last):
    """Bouton, 1901."""
    assert coupsur.solve(coupsur.game("nim", last=last)).value == "loss"


def test_the_json_of_an_analysis(ask):
    answer = ask("analyse", "nim", "1 2")
    assert answer.pop("seconds") >= 0
    assert answer == {
        "game": "nim",
        "rules": {"rows": "1,3,5,7", "last": "loses"},
        "position": "1 2",
        "to_move": "first",
        "value": "win",
        "winner": "first",
        "remoteness": 2,
        "proven": True,
        "basis": "proof",
        "best_move": "b2",
        "line": ["b2", "a1"],
        "method": "exhaustive",
        "moves": [
            {"move": "b2", "value": "win", "remoteness": 2},
            {"move": "a1", "value": "loss", "remoteness": 3},
            {"move": "b1", "value": "loss", "remoteness": 3},
        ],
    }


@pytest.mark.parametrize("last", ["loses", "wins"])
@pytest.mark.parametrize("most", [None, 1, 2, 3, 4])
def test_theory_equals_the_solver(last, most):
    rules = coupsur.game("nim", rows=[3, 6, 7, 10], last=last, most=most).definition
    states = list(itertools.product(*(range(row + 1) for row in rules.start)))
    theory = Theory(rules, start_run({}))
    truth = dict(
        zip(states, map(value_of, Exhaustive(rules, start_run({})).scores(states).tolist()), strict=True)
    )
    assert list(map(value_of, theory.scores(states).tolist())) == list(truth.values())
    for state in states[1:]:
        best = theory.verdict(state).best
        assert best in rules.children(state)
        assert truth[best] != truth[state]


def test_huge_rows_are_answered_by_theory(ask):
    answer = ask("analyse", "nim", f"{10**18} {10**18} 5")
    assert (answer["value"], answer["method"], answer["remoteness"]) == ("win", "theory", None)
    assert answer["moves"] == [{"move": "c5", "value": "win", "remoteness": None}]
    end = coupsur.game("nim").position(answer["position"]).play(*answer["line"])
    assert (end.is_over, end.to_move) == (True, "first")


def test_huge_rows_are_refused_by_the_exhaustive_solver(run):
    assert "of memory" in run("stats", "nim", "-r", "rows=999,999,999,999", status=3).stderr


@pytest.mark.parametrize("text", ["1 3 5 7", "1,3,5,7", "1-3-5-7", " 1, 3, 5, 7 "])
def test_rows_have_several_spellings(text):
    assert coupsur.game("nim").position(text) == coupsur.game("Marienbad").start


@pytest.mark.parametrize("text", ["", "1 -3", "-1 2", "1.5", "a b", "9" * 40])
def test_what_is_not_rows_is_refused(text):
    with pytest.raises(coupsur.UnreadablePosition):
        coupsur.game("nim").position(text)


@pytest.mark.parametrize(
    ("move", "why"),
    [("a2", "row a has 1"), ("d4", "at most 3"), ("b0", "at least one"), ("e1", "from a to d")],
)
def test_an_illegal_move_says_why(move, why):
    with pytest.raises(coupsur.IllegalMove, match=why):
        coupsur.game("nim", most=3).start.play(move)
