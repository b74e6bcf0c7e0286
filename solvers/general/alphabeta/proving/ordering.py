"""The prover's move ordering, which is learnt during the search. It affects speed only, never a value.

A position is folded into a *sketch* of two words. A *window* is four neighbouring bits of both words. A move
is identified by the bits of the sketch that it changes. Its rank is a sum of weights, one for each *context*:
the move alone (the history heuristic), the move as a reply to the previous move, and the move together with
the contents of each window. When a move causes a cutoff, its weights go up and those of its siblings go down.
The change is largest where it had been ranked below them.
"""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import highest, plus, shift_right, times
from coupsur.games.compiling.jit import Array, step
from coupsur.solvers.general.alphabeta.proving.bounds import MULTIPLIER
from coupsur.solvers.general.survey import Survey

_WINDOW_BITS = 4
_WINDOW = (1 << _WINDOW_BITS) - 1
MOST_CONTEXTS = 2 + 64 // _WINDOW_BITS
_NAME_BITS, _ROW_BITS = 13, 19
_NAMES = 1 << _NAME_BITS
_WIDE = 8  # a word of a position in which more than this many bits vary is treated as a board

_RATE = np.float32(0.005)
_UNTRIED = np.float32(0.5)  # scales the update against an untried move, which might also have caused a cutoff
_TRUST = 4  # how much a typical difference in the game's own `evaluate` adds to a rank


class Judgement(NamedTuple):
    """One thread's learnt move ordering."""

    weights: Array
    # Each move's number, indexed by its hash. Moves are numbered as they are met, and the last item counts
    # them.
    names: Array
    folds: Array  # for each word of a position, what it is multiplied by in each word of the sketch
    windows: int  # the number of windows that cover the sketch
    trust: np.float32  # the weight of the game's own `evaluate` in a rank


def new_judgement(survey: Survey) -> Judgement:
    """An untrained ordering.

    In the sketch, the words that are boards are overlaid, and the other words are packed side by side in the
    bits above them.
    """
    folds = np.zeros((len(survey.varying), 2), np.uint64)
    boards = [word for word, bits in enumerate(survey.varying) if bits.bit_count() > _WIDE]
    for place, word in enumerate(boards):
        folds[word] = ((1, 0), (0, 1), (1, 1), (2, 1))[place % 4]
    ends = [max((survey.varying[word].bit_length() for word in boards), default=0)] * 2
    for word, bits in enumerate(survey.varying):
        if bits and word not in boards:
            half = int(ends[0] + bits.bit_length() > 64)
            folds[word, half], ends[half] = 1 << ends[half] % 64, ends[half] + bits.bit_length()
    return Judgement(
        np.zeros((1 << _ROW_BITS) + 2 * _NAMES + 1, np.float32),
        np.zeros(_NAMES + 1, np.int16),
        folds.view(np.int64).ravel(),
        -(-min(max(ends), 64) // _WINDOW_BITS),
        np.float32(_TRUST / survey.guess_step),
    )


def teach(teacher: Judgement, pupil: Judgement) -> None:
    pupil.weights[:], pupil.names[:] = teacher.weights, teacher.names


@step
def sketch(mind: Judgement, position: Array) -> tuple[int, int]:
    one = other = 0
    for word in range(len(position)):
        one += position[word] * mind.folds[np.uint64(2 * word)]
        other += position[word] * mind.folds[np.uint64(2 * word + 1)]
    return one, other


@step
def name_of(mind: Judgement, before: tuple[int, int], after: tuple[int, int], side: int) -> int:
    """Number the move between two sketches.

    The numbers are small, so that the weights of a position's moves are close together in memory.
    """
    number = times(plus(before[0] ^ after[0], side), MULTIPLIER)
    number = times(number ^ shift_right(number, 29) ^ before[1] ^ after[1], MULTIPLIER)
    slot = np.uint64(shift_right(times(number ^ shift_right(number, 32), MULTIPLIER), 64 - _NAME_BITS))
    if not mind.names[slot]:
        mind.names[_NAMES] += 1
        mind.names[slot] = mind.names[_NAMES]
    return int(mind.names[slot])


@step
def _row(context: int) -> int:
    return _NAMES + shift_right(times(context, MULTIPLIER), 64 - _ROW_BITS)


@step
def list_contexts(mind: Judgement, position: tuple[int, int], last_move: int, rows: Array) -> None:
    """Fill `rows` with the offset in `weights` of each context of the sketched position."""
    rows[0], rows[1] = 0, _row(~last_move)
    for window in range(mind.windows):
        one, other = position[0] >> window * _WINDOW_BITS, position[1] >> window * _WINDOW_BITS
        rows[2 + window] = _row((window << _WINDOW_BITS | one & _WINDOW) << _WINDOW_BITS | other & _WINDOW)


@step
def merit(mind: Judgement, rows: Array, move: int) -> np.float32:
    total = np.float32(0)
    for context in range(2 + mind.windows):
        total += mind.weights[np.uint64(rows[context] + move)]
    return total


@step
def lesson(lead: np.float32, nodes: int, was_tried: bool) -> np.float32:
    """The weight update in favour of a move that caused a cutoff, against one sibling.

    `nodes` is the size of the search, and `lead` is the move's rank minus the sibling's.
    """
    one = np.float32(1)
    return (
        _RATE
        * (one if was_tried else _UNTRIED)
        * np.float32(highest(nodes))
        * (one - lead / (one + abs(lead)))
    )


@step
def reward(mind: Judgement, rows: Array, move: int, amount: np.float32) -> None:
    for context in range(2 + mind.windows):
        mind.weights[np.uint64(rows[context] + move)] += amount
