"""A step or a routine gets no machine code of its own when a kernel calls it."""

import numba
import numpy as np

from coupsur.games.compiling.jit import routine, step
from coupsur.games.compiling.linked_code import linked


@step
def _doubled(number):
    return 2 * number


@routine
def _total(numbers, count):
    return _doubled(numbers[count - 1]) + _total(numbers, count - 1) if count else 0


def test_a_recursive_routine_serves_python_and_is_compiled_once_for_kernels():
    numbers = np.arange(1, 6)
    assert numba.njit(lambda numbers: _total(numbers, 2) + _total(numbers, 3))(numbers) == 6 + 12
    assert (len(_total.twin.overloads), len(_total.overloads)) == (1, 0)
    assert _total(numbers, 5) == 30


def test_a_linked_function_leaves_no_code_in_its_own_library():
    squared = linked(lambda number: number * number)
    assert numba.njit(lambda number: squared(number))(7) == 49
    [compiled] = squared.overloads.values()
    assert list(compiled.library.get_defined_functions()) == []


def test_a_step_is_compiled_once_whatever_constants_it_is_given():
    tripled = step(lambda number: 3 * number)
    assert numba.njit(lambda number: tripled(1) + tripled(2) + tripled(number))(3) == 18
    assert len(tripled.overloads) == 1


def test_a_routine_is_not_forced_inline_by_a_step_that_calls_it():
    negated = routine(lambda number: -number)
    calling = step(lambda number: negated(number))
    assert numba.njit(lambda number: calling(number))(4) == -4
    assert [compiled.fndesc.inline for compiled in negated.twin.overloads.values()] == [False]
