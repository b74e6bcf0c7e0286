"""Frantz Ahikeskoss."""

import numpy as np
import pytest

import coupsur
from coupsur.games.equipment.board import Board
from coupsur.games.families.lights import presses
from coupsur.model.limits import start_run
from coupsur.solvers.families.lights.solver import eliminate
from coupsur.solvers.general import solver as general
from coupsur.solvers.selection import table_for
from tests.drawn import assert_ended, assert_refused

FRANTZ = coupsur.game("frantz-ahikeskoss")

NEARLY = """
    o . o   o o .
    . . .   . . .
    o . o   . . .
    o o o   . . .   f"""


def test_each_side_first_turns_two_pieces_of_its_own_and_no_neighbour():
    assert len(FRANTZ.start.moves) == 66
    assert str(FRANTZ.start.play("c1a4", "e4f3")) == "o.._o../..._.o./..._.../..o_... f"
    assert_refused(FRANTZ.start, "a4", "two pieces")
    assert_refused(FRANTZ.start, "a4e4", "left board")


def test_a_press_turns_a_piece_and_its_neighbours_but_no_diagonal_one_and_none_of_the_other_side():
    assert str(FRANTZ.position(NEARLY).play("c3")) == "o.._oo./.oo_.../o.._.../ooo_... s"


def test_the_first_to_turn_all_up_wins():
    assert_ended(FRANTZ.position(NEARLY).play("b3"), "first")


def test_lights_out_has_the_published_number_of_solutions():
    """OEIS A159257."""
    quiet = [len(eliminate(presses(Board.rectangle(n, n)))[1]) for n in range(1, 11)]
    assert quiet == [0, 0, 0, 4, 2, 0, 0, 0, 8, 0]


@pytest.mark.parametrize("size", ["1x3", "1x5", "2x3", "2x4"])
def test_theory_equals_the_exhaustive_solver(size):
    rules = coupsur.game(FRANTZ, size=size).definition
    every = np.concatenate([rules.unrank(tier, np.arange(rules.tier_size(tier))) for tier in rules.tiers()])
    ours, truth = table_for(rules, None, start_run({})), general.table(rules, None, start_run({}))
    assert np.array_equal(ours.probe(every), truth.probe(every))
    assert set(ours.census()) == set(truth.census())


def test_the_best_line_takes_as_many_presses_as_are_reported():
    solution = coupsur.solve(FRANTZ)
    assert len(solution.line) == solution.remoteness == 2 * solution.presses["first"] + 1
    assert_ended(FRANTZ.start.play(*solution.line), "first")


def test_a_side_cannot_choose_after_play_has_begun():
    with pytest.raises(coupsur.ImpossiblePosition, match="face down"):
        FRANTZ.position(NEARLY + " choose")
