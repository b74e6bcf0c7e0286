"""The shortcuts of our compiler change no result, and leave nothing behind for other users of Numba."""

import gc

import numba
import numpy as np
import pytest
from numba.core.errors import TypingError
from numba.core.types.functions import BaseFunction
from numba.extending import overload

from coupsur.games.compiling.addresses import address_of, caller
from coupsur.games.compiling.pipeline import Pipeline, ScalarPipeline
from coupsur.games.compiling.signatures import over_words


def compiled(function, pipeline=Pipeline, **options):
    return numba.njit(pipeline_class=pipeline, **options)(function)


@pytest.mark.parametrize("is_collecting", [True, False])
def test_the_collector_and_numba_are_left_as_they_were_even_after_a_failure(is_collecting):
    resolve = BaseFunction.get_call_type
    (gc.enable if is_collecting else gc.disable)()
    try:
        assert compiled(lambda number: number + 1)(1) == 2
        with pytest.raises(TypingError):
            compiled(lambda number: number.missing)(1)
        assert (gc.isenabled(), BaseFunction.get_call_type) == (is_collecting, resolve)
    finally:
        gc.enable()


@pytest.mark.parametrize("kind", [np.int64, np.uint64, np.int8, np.uint8, np.float64, np.bool_])
def test_remembered_signatures_give_the_types_and_values_of_plain_numba(kind):
    def mixed(one, other):
        return one + other, one + 1, one * other - 1, one < other, max(one, other), one / 2

    plain = numba.njit(mixed)
    for other in (np.int64(-3), np.uint64(3), kind(1), np.int64(-3)):
        ours = compiled(mixed)
        assert ours(kind(1), other) == plain(kind(1), other)
        assert ours.nopython_signatures[0] in plain.nopython_signatures


def test_an_overload_follows_the_options_of_each_caller():
    def inverse(number): ...

    overload(inverse)(lambda number: lambda number: 1 / number)
    assert compiled(lambda number: inverse(number), error_model="numpy")(0.0) == np.inf
    with pytest.raises(ZeroDivisionError):
        compiled(lambda number: inverse(number), error_model="python")(0.0)


def test_a_scalar_kernel_has_no_vector_loop():
    def total(numbers):
        result = 0
        for index in range(len(numbers)):
            result += numbers[index]
        return result

    kernels = [compiled(total, pipeline) for pipeline in (Pipeline, ScalarPipeline)]
    assert [one(np.arange(100)) for one in kernels] == [4950, 4950]
    assert ["vector.body" in one.inspect_llvm(one.signatures[0]) for one in kernels] == [True, False]


def test_a_kernel_of_any_signature_is_called_by_its_address_and_its_error_comes_back():
    def pick(row, table):
        if row[0] < 0:
            raise ValueError("below zero")
        return table[row[0], row[1]]

    signature, table = over_words(1, 2), np.arange(6).reshape(2, 3)
    address, pick_at = address_of(compiled(pick), signature), caller(signature)
    calling = compiled(lambda address, row, table: pick_at(address, (row, table)))
    assert calling(address, np.array([1, 2]), table) == 5
    with pytest.raises(ValueError, match="below zero"):
        calling(address, np.array([-1, 2]), table)
