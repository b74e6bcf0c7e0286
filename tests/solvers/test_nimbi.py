import numpy as np
import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.general import solver as general
from coupsur.solvers.selection import table_for
from tests import reference

# Size: lost positions, the start's value, winning first moves, first moves. 4x4 is HAKMEM, item 74; the
# rest is from the C yardstick.
BOARDS = {
    "3x3": (89, "win", 7, 27),
    "3x4": (649, "win", 6, 42),
    "4x4": (8_568, "loss", 0, 64),
    "4x5": (115_633, "win", 5, 90),
    "4x6": (1_637_494, "loss", 0, 120),
    "5x5": (3_177_421, "win", 5, 125),
    "5x6": (90_559_716, "win", 15, 165),
}


@pytest.mark.parametrize(
    ("size", "values_only"), [(s, True) for s in BOARDS] + [(s, False) for s in list(BOARDS)[:-1]]
)
def test_whole_boards(size, values_only):
    game = coupsur.game("nimbi", size=size)
    solution = coupsur.solve(game, values_only=values_only)
    moves, lost = solution.analyse(), coupsur.stats(game, values_only=values_only).loss.sum()
    assert (lost, solution.value, (moves.value == "win").sum(), len(moves)) == BOARDS[size]
    assert (solution.remoteness is None) == values_only
    for row in reference.rows("nimbi_positions"):
        if row["size"] == size:
            assert coupsur.solve(game, row["position"], values_only=values_only).value == row["value"]


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"last": "wins"},
        {"size": "2x9", "most": 3},
        {"size": "13x1"},
        {"board": "#.###/#####/##.##/..###"},
    ],
)
def test_the_dense_solver_equals_the_general_one(rules):
    rules = coupsur.game("nimbi", **rules).definition
    positions = np.arange(1 << rules.board.size)[:, None]
    truth = general.table(rules, None, start_run({}))
    bits, scores = (table_for(rules, None, start_run({"values_only": only})) for only in (True, False))
    assert np.array_equal(scores.probe(positions), truth.probe(positions))
    assert np.array_equal(np.sign(bits.probe(positions)), np.sign(truth.probe(positions)))
    assert scores.census() == truth.census()


def test_an_endgame_of_a_large_board_solves_only_its_own_cells():
    game, position = coupsur.game("nimbi", size="6x6"), "oo...o/.ooo.o/....../o.oo../o..o../o..oo."
    dense, searched = coupsur.solve(game, position), coupsur.solve(game, position, method="alpha-beta")
    assert (dense.value, dense.remoteness) == (searched.value, searched.remoteness)


def test_low_tiers_of_a_large_board_are_solved_alone():
    counts = coupsur.stats(coupsur.game("nimbi", size="6x6"), "counters <= 2")
    assert counts[["counters", "win", "loss"]].values.tolist() == [[0, 1, 0], [1, 0, 36], [2, 630, 0]]


@pytest.mark.parametrize(
    ("move", "why"), [("a1-a3", "a2 is empty"), ("a1-b2", "one row or one column"), ("z9", "cell")]
)
def test_a_run_is_straight_and_has_no_gap(move, why):
    position = coupsur.game("nimbi", size="3x3").position("""
        o o o
        . o o
        o o o""")
    with pytest.raises(coupsur.IllegalMove, match=why):
        position.play(move)


def test_a_run_may_be_named_from_either_end():
    start = coupsur.game("nimbi").start
    assert str(start.play("A3-a1")) == str(start.play("a1-a3")) == "oooo/.ooo/.ooo/.ooo"


@pytest.mark.long
def test_6x6_fits_in_12_gib():
    game = coupsur.game("nimbi", size="6x6")
    counts = coupsur.stats(game, values_only=True, memory="12GiB")
    assert (counts.win + counts.loss).sum() == 2**36
    for row in coupsur.table(game, "counters == 14", sample=30, values_only=True).itertuples():
        assert coupsur.solve(game, row.position, method="alpha-beta").value == row.value
