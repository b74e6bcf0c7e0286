"""Halte, Les Loups et les Brebis, and Essaie de m'attraper."""

import numpy as np
import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.general import solver as general
from coupsur.solvers.general.exhaustive.table import GraphTable
from coupsur.solvers.selection import table_for
from tests.drawn import assert_ended, assert_refused

HALTE, LOUPS, FOX = map(coupsur.game, ("halte", "loups-et-brebis", "essaie-de-m-attraper"))

TRAFFIC = """
        A . .
        . . .
    . . . . . . .
    . . . A . . .
    . C . C C . .
        . . .
        . . .     """

PASTURE = """
        S S S
        S S S
    . . S . S . .
    . . . S . . .
    W S . S . . .
        . . .
        . . W     """

CORNERED = """
    . . . . . H . H
    . . . . . . . .
    . . . . . . . .
    . . H . . . . .
    . . . F . . . .
    . . H . . . . .
    . . . . . . . .
    . . . . . . . .   """


def test_the_agents_choose_two_points_of_their_zone_and_the_cars_move_first():
    assert len(HALTE.start.moves) == 36
    assert str(HALTE.start.play("e5c7")) == "__A..__/__...__/CC..ACC/CCCCCCC/CCCCCCC/__CCC__/__CCC__ c"
    assert_refused(HALTE.start, "c5b5", "2 empty points of their zone")


def test_a_car_goes_up_or_sideways():
    position = HALTE.position(TRAFFIC + "c")
    assert sorted(position.moves) == ["b3-a3", "b3-b4", "b3-c3", "d3-c3", "e3-e4", "e3-f3"]
    assert_refused(position, "d3-d2", "never move backwards")


def test_an_agent_follows_the_lines_and_jumps_once():
    position = HALTE.position(TRAFFIC + "a")
    assert {"d4-c5", "d4-c3", "d4xd2", "c7-d6"} <= set(position.moves)
    assert_refused(position, "d4xd2xf4", "only one")
    assert_refused(position.play("d4-e4", "b3-a3"), "e4-d5", "no step or capture")


def test_halte_ends_when_the_agents_are_blocked_or_the_cars_are_gone():
    assert_ended(HALTE.position("ACA/CCC/..C.C../......./......./.../... a"), "cars")
    assert_ended(HALTE.position("AC./.../......./......./......./.../..A a").play("c7xe7"), "agents")


def test_the_start_of_loups_et_brebis():
    assert str(LOUPS.start) == "__...__/__...__/..W.W../SSSSSSS/SSSSSSS/__SSS__/__SSS__ s"
    assert sorted(LOUPS.start.moves) == ["a4-a5", "b4-b5", "d4-d5", "f4-f5", "g4-g5"]


def test_sheep_never_go_back_or_diagonally_and_win_by_filling_the_fold():
    position = LOUPS.position(PASTURE + "s")
    assert_refused(position, "d3-d2", "never move backwards")
    assert_refused(position, "d4-c3", "no step")
    assert_ended(position.play("d4-d5"), "sheep")


def test_a_wolf_may_jump_on_and_the_book_has_two_thresholds():
    position = LOUPS.position(PASTURE + "w")
    assert not position.play("a3xc3").is_over
    assert_ended(position.play("a3xc3xe3"), "wolves")
    assert not coupsur.game(LOUPS, captures=12).position(PASTURE + "w").play("a3xc3xe3").is_over


def test_the_fox_goes_any_way_and_the_hounds_only_forwards():
    assert str(FOX.start) == "_H_H_H_H/._._._._/_._._._./._._._._/_._._._./._._._._/_._._._./._._F_._ f"
    assert sorted(FOX.position(CORNERED + "f").moves) == ["d4-e3", "d4-e5"]
    assert_refused(FOX.position(CORNERED + "h"), "c5-b6", "never move backwards")


def test_a_hound_captures_the_fox_by_a_forward_jump():
    position = FOX.position(CORNERED + "h")
    assert_ended(position.play("c5xe3"), "hounds")
    assert_refused(position, "c3xe5", "no step")
    assert "c5xe3" not in coupsur.game(FOX, capture="no").position(CORNERED + "h").moves


def test_the_fox_wins_on_the_far_rank_and_loses_when_blocked():
    small = coupsur.game(FOX, size="4x4")
    assert_ended(small.position("...H/F.../.H../.... f").play("a3-b4"), "fox")
    assert_ended(small.position("...H/..../.H../F... f"), "hounds")


def test_classic_fox_and_hounds():
    """Joe Leslie-Hurd's results."""
    winners = [coupsur.solve(coupsur.game(FOX, capture="no", size=size)).winner for size in ("6x6", "8x8")]
    assert winners == ["fox", "hounds"]


@pytest.mark.parametrize("values_only", [False, True])
@pytest.mark.parametrize(
    ("game", "options"),
    [
        (HALTE, {"board": "small"}),
        (LOUPS, {"board": "small"}),
        (LOUPS, {"board": "_.../W..W/SSSS/_SS_", "fold": "b4,c3", "captures": 4}),
        (LOUPS, {"board": "_._/W.W/SSS/SSS", "captures": 5}),
        (FOX, {"size": "6x6"}),
        (FOX, {"size": "5x7", "capture": "no"}),
    ],
)
def test_the_tier_solver_equals_the_general_one(game, options, values_only):
    rules = coupsur.game(game, **options).definition
    every = [rules.unrank(tier, np.arange(rules.tier_size(tier))) for tier in rules.tiers()]
    ours, truth = (
        table_for(rules, None, start_run({"values_only": values_only})),
        general.table(rules, None, start_run({})),
    )
    read = np.sign if values_only else np.asarray
    assert all(np.array_equal(read(ours.probe(tier)), read(truth.probe(tier))) for tier in every)
    assert {count[:4] for count in ours.census()} <= {count[:4] for count in truth.census()}


def test_a_chain_of_two_wolves_is_the_same_when_lower_tiers_are_read_back():
    game = coupsur.game(LOUPS, board="W.W./..../SSSS/SSS_", fold="a4,b4", captures=5)
    coupsur.stats(game, "sheep <= 5")
    truth = general.table(game.definition, None, start_run({})).census()
    assert {count[:5] for count in table_for(game.definition, None, start_run({})).census()} <= {
        c[:5] for c in truth
    }


def test_a_late_position_needs_no_whole_tier(tables):
    position = HALTE.position("CCC/C.C/.CA.AC./......./......./.../... c")
    rules = HALTE.definition
    met = GraphTable.of_roots(rules, np.array([position.state]), None, start_run({})).census()
    assert (
        sum(sum(count[1:4]) for count in met)
        <= 2 * rules.reach(position.state)
        < rules.tier_size((7, 2, "cars"))
    )
    assert coupsur.solve(position).proven
    assert not list(tables.glob("*/scores-*"))


def test_the_rules_that_other_hunts_do_not_use_leave_their_tables_valid():
    assert set(coupsur.game("au-coin").definition.identity()) == {
        *("game", "points", "hunters", "prey_steps", "hunter_steps", "jumps"),
        *("chains", "drops", "captures", "survivors"),
    }


@pytest.mark.parametrize(
    ("game", "options", "why"),
    [
        (HALTE, {"captures": 25}, "only 24 cars"),
        (HALTE, {"board": "CCC/C.C"}, "two empty points"),
        (LOUPS, {"fold": "a7"}, "not a point"),
        (LOUPS, {"board": "..../W.SS"}, "cannot fill"),
        (FOX, {"fox": "b1"}, "no dark square"),
        (FOX, {"size": "20x20"}, "dark squares"),
    ],
)
def test_unplayable_options(game, options, why):
    with pytest.raises(coupsur.BadOption, match=why):
        coupsur.game(game, **options)
