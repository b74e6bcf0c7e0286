"""A small neural network that estimates the chance of winning. It only guides the player's choices.

The weight rows of a position's features are summed, negative sums are set to 0 (a ReLU), and a weighted total
of the result gives the log-odds. It is evaluated in integers, so that every processor plays the same game.
"""

import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.compiling.vectors import aligned, filled, loader, store
from coupsur.solvers.families.patience.klondike.features import ROWS

WIDTH = 32
_SCALE = 1024  # the fixed-point value of a weight of 1
_load_row = loader(WIDTH)


class Network(NamedTuple):
    rows: Array  # int16, end to end
    output: Array  # int16


def rounded(rows: Array, output: Array) -> Network:
    """The fixed-point network nearest to these floating-point weights."""
    network = Network(aligned(ROWS * WIDTH, np.int16), aligned(WIDTH, np.int16))
    network.rows[:], network.output[:] = np.rint(rows.ravel() * _SCALE), np.rint(output * _SCALE)
    return network


def file_name(preset: str) -> str:
    return f"network_{preset}.npz"


@cache
def stored_network(preset: str) -> Network:
    """The weights that `training.py` found."""
    with (files(__package__) / file_name(preset)).open("rb") as file, np.load(file) as stored:
        return rounded(stored["rows"] / _SCALE, stored["output"] / _SCALE)


@kernel  # not a step, so that its loop is vectorised though its caller is scalar
def chance_of(network: Network, rows: Array, count: int, sums: Array) -> float:
    total = filled(_load_row(network.rows, 0), 0)
    for index in range(count):
        total = total + _load_row(network.rows, WIDTH * np.int64(rows[index]))
    store(sums, 0, total)
    odds = 0
    for unit in range(WIDTH):
        odds += max(sums[unit], 0) * network.output[unit]
    return 1 / (1 + math.exp(-odds / _SCALE**2))


@kernel
def learn(
    weights: Array,
    output: Array,
    squares: Array,
    examples: Array,
    targets: Array,
    order: Array,
    rate: float,
    sums: Array,
) -> None:
    """Take an AdaGrad step on the cross-entropy for each example, which is a count and that many rows.

    `squares` holds the sum of the squared errors that each row has seen, and in its last item that of the
    output.
    """
    for example in order:
        rows = examples[example, 1 : 1 + examples[example, 0]]
        for unit in range(WIDTH):
            sums[unit] = 0
        for row in rows:
            for unit in range(WIDTH):
                sums[unit] += weights[row, unit]
        odds = 0.0
        for unit in range(WIDTH):
            odds += max(sums[unit], 0) * output[unit]
        error = 1 / (1 + math.exp(-odds)) - targets[example]
        squares[-1] += error**2
        for unit in range(WIDTH):
            gradient = error * output[unit] if sums[unit] > 0 else 0
            output[unit] -= rate / math.sqrt(squares[-1]) * error * max(sums[unit], 0)
            sums[unit] = gradient
        for row in rows:
            squares[row] += error**2
            pace = np.float32(rate / math.sqrt(squares[row]))
            for unit in range(WIDTH):
                weights[row, unit] -= pace * sums[unit]
