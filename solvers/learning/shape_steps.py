"""Steps for a take-away game, which read a position as the shapes of its islands."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import groupby
from typing import TypeAlias

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import as_states
from coupsur.games.equipment.islands import extent
from coupsur.games.equipment.polyominoes import Shape, normalised
from coupsur.games.families.takeaway import TakeAway, mask_in
from coupsur.solvers.learning.steps import CostlyStep, Step

Shapes: TypeAlias = tuple[Shape, ...]  # the largest first


class ShapeReader:
    def __init__(self, rules: TakeAway) -> None:
        self.last_wins = rules.last_wins
        self._shapes = cache(lambda state: rules.islands.shapes(mask_in(state)))

    def shapes(self, positions: Array) -> list[Shapes]:
        return list(map(self._shapes, as_states(np.ascontiguousarray(positions))))

    def without_pairs(self, positions: Array) -> list[Shapes]:
        """The shapes to compare with the diagrams, after equal shapes cancel in pairs.

        In misère play, only lone counters cancel.
        """
        return [_without_pairs(its, not self.last_wins) for its in self.shapes(positions)]


@lru_cache(1 << 18)
def _without_pairs(shapes: Shapes, lone_only: bool = False) -> Shapes:
    counted = ((shape, len(list(copies))) for shape, copies in groupby(shapes))
    return tuple(
        shape
        for shape, copies in counted
        for _ in range(copies if lone_only and len(shape) > 1 else copies % 2)
    )


def _is_balanced(shape: Shape) -> bool:
    """Whether the shape is unchanged by a half-turn and has no counter on its centre.

    Then no run of counters overlaps its own image, so every move can be mirrored.
    """
    height, width = extent(shape)
    is_covered = bool((height % 2 or width % 2) and (height // 2, width // 2) in shape)
    return not is_covered and normalised((-row, -column) for row, column in shape) == shape


class ShapeStep(CostlyStep):
    def __init__(self, name: str, reader: ShapeReader, test: Callable[[Shapes], bool]) -> None:
        self.name, self._reader, self._test = name, reader, cache(test)

    def offers_of_distinct(self, positions: Array) -> Array:
        return np.array(list(map(self._test, self._reader.shapes(positions))), bool)


def lone_counters(reader: ShapeReader) -> Step:
    """The step that leaves an odd number of lone counters, and nothing else."""
    return ShapeStep("lone", reader, lambda shapes: len(shapes) % 2 == 1 and len(shapes[0]) == 1)


def twins(reader: ShapeReader) -> Step:
    """The step that leaves only pairs of equal shapes. In misère play, they must not all be lone counters."""
    return ShapeStep(
        "twins", reader, lambda shapes: _may_mirror(reader, shapes) and not _without_pairs(shapes)
    )


def balanced(reader: ShapeReader) -> Step:
    """As `twins`, but a balanced shape needs no twin."""
    return ShapeStep(
        "balanced",
        reader,
        lambda shapes: _may_mirror(reader, shapes) and all(map(_is_balanced, _without_pairs(shapes))),
    )


def _may_mirror(reader: ShapeReader, shapes: Shapes) -> bool:
    return reader.last_wins or (bool(shapes) and len(shapes[0]) > 1)
