"""The exact cover that packings and tangrams share."""

import signal
import threading
from contextlib import closing
from itertools import product

import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.general.exact_cover import ExactCover


def rooks(size):
    """Each rank and each file holds one rook, which can be done in `size` factorial ways."""
    options = [(f"rank {rank}", f"file {file}") for rank, file in product(range(size), repeat=2)]
    return ExactCover({item: 1 for option in options for item in option}, options)


def listed(cover, every=True, **limits):
    return sorted(solution.tolist() for solution in cover.solutions(start_run(limits), every=every))


def is_searching():
    return any(thread.name == "cp-sat" for thread in threading.enumerate())


@pytest.fixture
def ctrl_c_raises():
    """A background job starts with SIGINT ignored, and Python then installs no handler of its own."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_an_item_is_covered_as_often_as_it_needs():
    assert listed(ExactCover({"a": 1, "b": 2, "c": 0}, ["ab", "b", "a", "b", "bc"])) == [
        [0, 1],
        [0, 3],
        [1, 2, 3],
    ]


@pytest.mark.parametrize("times", [1, 2])
def test_an_item_that_no_option_covers_leaves_no_solution(times):
    assert listed(ExactCover({"a": 1, "b": times}, ["a"])) == []


def test_no_solution_is_lost_with_several_threads():
    solutions = listed(rooks(6), threads=4)
    assert len(solutions) == len(set(map(tuple, solutions))) == 720


def test_a_time_limit_stops_the_search():
    with pytest.raises(coupsur.TimeUp):
        listed(rooks(14), time=0.2)
    assert not is_searching()


def test_cp_sat_leaves_ctrl_c_alone(ctrl_c_raises):
    """CP-SAT would replace the handler below Python, where only a real signal can tell."""
    with closing(rooks(14).solutions(start_run({}), every=True)) as solutions:
        next(solutions)
        assert is_searching()
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    assert not is_searching()
    assert listed(rooks(3), every=False)
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
