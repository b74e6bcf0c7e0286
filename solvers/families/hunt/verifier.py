"""Present a hunt's stages to the verifier. It uses the table's index and stages, but no solving code."""

import re
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.bits import popcount
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.families.hunt.chase import CAPTURED, HUNTERS, PREY, SIDE
from coupsur.games.families.hunt.rules import Hunt
from coupsur.solvers.families.hunt import solver as hunt
from coupsur.solvers.families.hunt.codes import scores_of
from coupsur.solvers.families.hunt.goal_table import GoalTable
from coupsur.solvers.families.hunt.index import Blocks, Places, TierShape, cut, index_at, matrix, prey_at
from coupsur.solvers.families.hunt.screen import Screen, can_screen
from coupsur.solvers.families.hunt.table import CHUNK, Stage, StoredStage, TierTable
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.workspace import Workspace
from coupsur.solvers.scores import END, UNKNOWN
from coupsur.solvers.storage.store import Part
from coupsur.solvers.verification.parts import Entries, Parts, Screening

_NAME = re.compile(r"(scores|values)-([0-9]+)-([0-9]+)")
_CELLS = 64
# The score of each code, read as unsigned: first the one-byte codes, and then the two-byte codes.
_SCORES = np.concatenate(
    [scores_of(np.arange(n).astype(t), True) for n, t in ((256, np.int8), (65536, np.int16))]
)
_OVER, _ABSENT = -1, -2
_CHUNKS_A_POSITION = 8  # about how many chunks the moves of one position lead to


class _Held(NamedTuple):
    """The tiers that one tier's moves lead to, by their number of prey."""

    codes: Array  # the bytes of them all, end to end
    bases: Array  # where each starts in `codes`, or _OVER or _ABSENT
    is_wide: Array
    captured: Array
    strides: Array
    starts: Array
    side: int


@kernel
def _positions(blocks: Blocks, shape: TierShape, numbers: Array, indexes: Array, out: Array) -> None:
    """Write the position and the index for each number. The numbers ascend, and do not count the padding."""
    block, inside = -1, 0
    for row in range(len(numbers)):
        if numbers[row] >= (block + 1) * shape.size:
            block, inside = numbers[row] // shape.size, 0
        offset = numbers[row] - block * shape.size
        while matrix(blocks, shape, block, inside + 1)[0] <= offset:
            inside += 1
        indexes[row] = block * shape.stride + offset
        out[row, PREY], out[row, HUNTERS] = (
            prey_at(blocks, shape, block, inside, offset),
            blocks.hunters[block],
        )


@kernel
def _look_up(blocks: Blocks, held: _Held, places: Places, scores: Array, children: Array, out: Array) -> None:
    for row in range(np.uint64(len(children))):
        prey, hunters = children[row, PREY], children[row, HUNTERS]
        tier = np.uint64(popcount(prey))
        base = held.bases[tier]
        if (
            base == _ABSENT
            or children[row, SIDE] != held.side
            or children[row, CAPTURED] != held.captured[tier]
        ):
            out[row] = UNKNOWN
        elif not hunters:  # ambushed
            out[row] = -END
        elif base == _OVER:
            out[row] = END if held.side == HUNTERS else -END
        else:
            shape = TierShape(0, 0, held.strides[tier], held.starts[tier])
            index = base + (index_at(blocks, shape, places, prey, hunters) << held.is_wide[tier])
            code = held.codes[np.uint64(index)] & 255
            if held.is_wide[tier]:
                code += 256 + 256 * (held.codes[np.uint64(index + 1)] & 255)
            out[row] = scores[np.uint64(code)]


class _HuntEntries(Entries):
    table: TierTable

    def __init__(self, table: TierTable, stage: Stage, side: int, run: Run) -> None:
        self._stage, self._side, self._run = stage, side, run
        self._held: _Held | None = None
        self._shape = table.shape(stage.prey)
        self.table, self._stored = table, table.needed(stage)
        columns = table.rules.columns(self._at(np.zeros(1, np.int64))[0])
        tier = tuple(columns[name][0].item() for name in table.rules.tier_columns)
        super().__init__(table, table.count(tier), self._stored.is_timed)
        self.size = len(table.index.weights) * self._shape.size

    def _at(self, numbers: Array) -> tuple[Array, Array]:
        positions, indexes = (
            np.empty((len(numbers), self.table.rules.width), np.int64),
            np.empty_like(numbers),
        )
        positions[:, SIDE], positions[:, CAPTURED] = self._side, self._stage.captured
        _positions(self.table.index.blocks, self._shape, numbers, indexes, positions)
        return positions, indexes

    def read(self, numbers: Array) -> tuple[Array, Array, Array]:
        positions, indexes = self._at(numbers)
        scores = scores_of(self._stored.take(self._side, indexes), is_timed=True)
        if isinstance(self.table, GoalTable):  # it stores a goal already met as a win in one
            scores[scores == END - 1] = self.table.probe(positions[scores == END - 1])
        return positions, scores, self.table.index.weights.take(numbers // self._shape.size)

    def _reached(self) -> list[Stage]:
        table, stage = self.table, self._stage
        if self._side == PREY:
            return [table.after_drop(stage) if table.drops(stage) else stage]
        stages = [stage]
        while stages[-1].prey and (len(stages) == 1 or table.rules.chase.chains):
            stages.append(table.after_capture(stages[-1]))
        return stages

    def screen(self, task: Task) -> Screening | None:
        if not can_screen(self.table.rules.chase):
            return None
        return Screen(self.table, self._stage, self._side, self._reached(), self._run).screen(task)

    def prepare(self, wanted: int) -> None:
        """Load every tier that the moves lead to, unless decoding a chunk for each move is less work."""
        table, index, side = self.table, self.table.index, 1 - self._side
        lengths = {
            stage: 0 if table.is_over(stage) else index.length(stage.prey) for stage in self._reached()
        }
        if wanted * _CHUNKS_A_POSITION * CHUNK < sum(lengths.values()):
            return
        space = Workspace(None, self._run.memory)
        kinds = {stage: table.needed(stage).dtype(side) for stage, length in lengths.items() if length}
        held = _Held(
            space.zeros(sum(lengths[stage] * kind.itemsize for stage, kind in kinds.items()) + 1),
            np.full(_CELLS, _ABSENT),
            np.zeros(_CELLS, np.int64),
            np.zeros(_CELLS, np.int64),
            np.zeros(_CELLS, np.int64),
            np.zeros((_CELLS, len(self._shape.starts)), np.int64),
            side,
        )

        def read(stored: StoredStage, codes: Array, span: tuple[int, int]) -> None:
            codes[slice(*span)] = stored.chunk(side, span[0] // CHUNK)[: span[1] - span[0]]
            space.trim()

        base = 0
        for stage, length in lengths.items():
            shape, at = table.shape(stage.prey), stage.prey
            held.bases[at], held.captured[at] = base if length else _OVER, stage.captured
            held.strides[at], held.starts[at] = shape.stride, shape.starts
            if length:
                codes = held.codes[base : base + length * kinds[stage].itemsize].view(kinds[stage])
                self._run.map(partial(read, table.needed(stage), codes), cut((0, length), CHUNK))
                held.is_wide[at], base = codes.itemsize == 2, base + codes.nbytes
        self._held = held

    def look_up(self, children: Array) -> Array:
        if self._held is None:
            return self.table.probe(children)
        scores = np.empty(len(children), np.int32)
        _look_up(self.table.index.blocks, self._held, self.table.index.places, _SCORES, children, scores)
        return scores


def _named(name: str) -> tuple[Stage, bool] | None:
    """The stage of a part, and whether it holds values only."""
    named = _NAME.fullmatch(name)
    return (Stage(int(named[2]), int(named[3])), named[1] == "values") if named else None


class HuntParts(Parts):
    rules: Hunt

    def in_order(self, names: list[str]) -> list[str]:
        order = TierTable(self.rules, self.run).solving_order
        stages = sorted((found[1], order(found[0]), name) for name in names if (found := _named(name)))
        return [name for *_, name in stages] + sorted(name for name in names if not _named(name))

    def inputs(self, name: str) -> list[tuple[str, ...]]:
        if not (found := _named(name)):
            return []
        (stage, values_only), table = found, TierTable(self.rules, self.run)
        stages = [table.after_drop(stage)] * table.drops(stage)
        stages += [table.after_capture(stage)] * table.plays_on_after_capture(stage)
        return [tuple(s.part_name(only) for only in dict.fromkeys((values_only, False))) for s in stages]

    def entries(self, name: str, part: Part) -> list[Entries]:
        if not (found := _named(name)):
            return super().entries(name, part)
        table = hunt.open_table(self.rules, self.run_for(found[1]))
        table.pin(found[0], part)
        return [_HuntEntries(table, found[0], side, self.run) for side in (PREY, HUNTERS)]

    def solve(self, name: str, facts: dict[str, Any]) -> None:
        if found := _named(name):
            run = self.run_for(found[1])
            hunt.solve_missing(hunt.open_table(self.rules, run), [found[0]], run)
        else:
            super().solve(name, facts)
