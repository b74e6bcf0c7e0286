"""The solver of Khol with every card known, against the general search."""

from random import Random

import numpy as np
import pytest

from coupsur.games.catalogue.hands.khol import Khol
from coupsur.games.contract.rules import ONGOING, margins_of, words
from coupsur.games.equipment.cards import read_card
from coupsur.games.families.hands.kernels.layout import SEAT
from coupsur.solvers.families.hands import open_deals, solver
from coupsur.solvers.families.hands.double_dummy import khol_engine
from coupsur.solvers.families.hands.double_dummy.khol import Deal, KholSolver
from coupsur.solvers.families.hands.double_dummy.khol_engine import KholFaceUp
from coupsur.solvers.families.hands.engine import FaceUp
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import UNKNOWN
from coupsur.solvers.storage.store import Store

MEMORY = 1 << 24
both_rules = pytest.mark.parametrize("must_take", ["no", "yes"])


@pytest.fixture
def limits(tmp_path):
    return Run(Store(tmp_path), threads=1, memory=MEMORY)


def khol(ranks=13, must_take="no", **more):
    return Khol({"ranks": str(ranks), "must-take": must_take, **more})


def dealt(rules, seed):
    return tuple(rules.completions(rules.undealt, np.array([seed]))[0].view(np.uint64).tolist())


def random_game(rules, seed):
    luck, line = Random(seed), [dealt(rules, seed)]
    while rules.result(line[-1]) == ONGOING:
        line.append(luck.choice(rules.children(line[-1])))
    return line


def cards(text):
    return [read_card(name) for name in text.split()]


@both_rules
@pytest.mark.parametrize("ranks", [2, 3, 4, 5, 6])
def test_small_deals_have_the_margins_of_the_general_search(ranks, must_take, limits):
    rules = khol(ranks, must_take)
    deals = [dealt(rules, seed) for seed in range(1, 13)]
    expected = FaceUp(rules, limits).scores(deals).tolist()
    assert KholFaceUp(rules, limits).scores(deals).tolist() == expected
    assert KholFaceUp(rules, limits).bulk_scores(words(deals)).tolist() == expected


@both_rules
def test_late_positions_of_whole_deals_have_the_margins_of_the_general_search(must_take, limits):
    rules = khol(13, must_take)
    engine, general, margins = KholFaceUp(rules, limits), FaceUp(rules, limits), set()
    for seed in range(1, 21):
        late = random_game(rules, seed)[-17:][
            :: 1 if seed % 2 else -1
        ]  # the table is kept in both directions
        expected = general.scores(late).tolist()
        assert engine.scores(late).tolist() == expected, seed
        margins |= set(expected)
    assert margins >= {-5, -3, -1, 1, 3, 5}


@both_rules
def test_each_move_and_the_line_agree_with_the_general_search(must_take, limits):
    rules = khol(13, must_take)
    engine, general = KholFaceUp(rules, limits), FaceUp(rules, limits)
    for seed in range(1, 5):
        state = random_game(rules, seed)[-15]
        verdict = engine.solve(state)
        assert engine.move_scores(state)[1].tolist() == general.move_scores(state)[1].tolist()
        line = engine.line(state, verdict)
        assert set(general.scores_for(state[SEAT], line).tolist()) == {verdict.score}
        assert len(line) == 14
        assert margins_of(rules, line[-1])[state[SEAT]] == verdict.score


def test_a_table_of_one_bucket_gives_the_same_margins(limits, tmp_path):
    rules = khol(5)
    deals = [dealt(rules, seed) for seed in range(1, 9)]
    cramped = KholFaceUp(rules, Run(Store(tmp_path), threads=1, memory=128))
    assert cramped.scores(deals).tolist() == FaceUp(rules, limits).scores(deals).tolist()
    assert cramped.held_bytes() == 64


def test_a_test_is_cheap_the_second_time_and_proves_nothing_once_stopped():
    stock = cards("3H 5S AD 6C 2D 4H 6S AS 3D 5D 2S 4C")
    deal = Deal(cards("AC 2H 4S 6D"), cards("3C 5H 6H 4D"), cards("AH 2C 3S 5C"), [], [], stock, 0)
    stop = np.ones(1, np.int64)
    its = KholSolver(stop, MEMORY, must_take=False)
    assert its.test(deal, 0, 10**6) == (-5, 5)
    stop[0] = 0
    assert its.test(deal, 0, 10) == (-5, 5)
    bounds, visits = its.test(deal, 0, 10**6), its.visits
    assert bounds != (-5, 5)
    assert its.test(deal, 0, 10**6) == bounds
    assert its.visits == visits + 1


def test_the_search_stops_by_itself_and_says_so(limits, monkeypatch):
    monkeypatch.setattr(khol_engine, "USUAL_VISITS", 1000)
    rules = khol(seed="1")
    engine = KholFaceUp(rules, limits)
    verdict = engine.solve(rules.start)
    assert (verdict.score, verdict.best) == (UNKNOWN, None)
    assert "stops by itself after 1,000 positions" in engine.facts(rules.start, verdict, {})["note"]


def test_a_deal_that_its_limit_leaves_open_is_counted_as_undecided(ask, monkeypatch):
    monkeypatch.setattr(open_deals, "_KHOL_VISITS_A_DEAL", 100)
    assert ask("odds", "khol", "--open", "--games", 3, "--threads", 1)["undecided"] == 3


@pytest.mark.parametrize(("players", "kind"), [("2", KholFaceUp), ("3", FaceUp)])
def test_only_two_players_go_to_this_solver(players, kind, limits):
    rules = khol(players=players, seed="1")
    assert type(solver.engine(rules, rules.start, limits, "auto")) is kind
