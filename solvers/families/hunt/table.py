"""The stored tiers of a hunt. One part holds both sides to move for one count of prey and captures."""

from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State, Tier
from coupsur.games.families.hunt.chase import CAPTURED, HUNTERS, PREY, SIDE
from coupsur.games.families.hunt.rules import Hunt
from coupsur.games.grouping import groups
from coupsur.solvers.contract import Count, ScoreTest, Stretch, Table
from coupsur.solvers.families.hunt import epochs
from coupsur.solvers.families.hunt.codes import PACKED, scores_of, unpack, unpacked
from coupsur.solvers.families.hunt.index import Index, position_at
from coupsur.solvers.families.hunt.scan import TierScan
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN
from coupsur.solvers.storage.store import Part, damaged

CHUNK = 1 << 19  # positions
ARRAYS = ("prey", "hunters")  # by side to move

_indexes: dict[str, Index] = {}  # the last index built, by fingerprint, for a worker's tasks to share


class Stage(NamedTuple):
    """Two tiers, one for each side to move."""

    prey: int
    captured: int

    def part_name(self, values_only: bool) -> str:
        return f"{'values' if values_only else 'scores'}-{self.prey}-{self.captured}"


class StoredStage:
    def __init__(self, part: Part) -> None:
        self.facts, self.is_timed = part.facts, part.facts["timed"]
        self._array = cache(lambda side: part.array(ARRAYS[side]))

    def take(self, side: int, indexes: Array) -> Array:
        array = self._array(side)
        if self.is_timed:
            return array.take(indexes)
        chunk, offset = np.divmod(indexes, PACKED * array.chunk_rows)
        quarter, byte = np.divmod(offset, array.chunk_rows)
        return unpacked(array.take(chunk * array.chunk_rows + byte), quarter)

    @property
    def longest(self) -> int:
        return max(self.facts[name]["longest"] or 0 for name in ARRAYS)

    def epoch_for(self, run: Run, epoch: int) -> int:
        """The epoch in which to read this stage. A values-only run uses one so late that all is decided."""
        return epochs.epoch_of(self.longest) + 1 if run.values_only and self.is_timed else epoch

    def dtype(self, side: int) -> np.dtype[Any]:
        """The type of the codes that `take` returns."""
        return self._array(side).dtype if self.is_timed else np.dtype(np.int8)

    def chunk(self, side: int, number: int) -> Array:
        """The codes of one chunk. In a values-only table, the last chunk ends with padding."""
        chunk = self._array(side).decode(number)
        if not self.is_timed:
            packed, chunk = chunk, np.empty(PACKED * len(chunk), np.int8)
            unpack(packed, chunk)
        return chunk

    def chunk_in_epoch(self, side: int, epoch: int, number: int) -> Array:
        """The codes of one chunk, converted to the one-byte codes of an epoch."""
        return epochs.narrow(self.chunk(side, number), epoch)


class TierTable(Table):
    rules: Hunt

    def __init__(self, rules: Hunt, run: Run) -> None:
        super().__init__(rules)
        self.shelf, self._values_only = run.store.shelf(rules), run.values_only
        self.shape = cache(lambda prey: self.index.shape(prey))
        self._open: dict[Stage, StoredStage] = {}

    @cached_property
    def index(self) -> Index:
        index = _indexes.get(fingerprint := self.rules.fingerprint) or Index(self.rules)
        _indexes.clear()
        _indexes[fingerprint] = index
        return index

    def pin(self, stage: Stage, part: Part) -> None:
        """Read the stage from this part, even if another part also holds it."""
        self._open[stage] = StoredStage(part)

    def drops(self, stage: Stage) -> bool:
        return stage.prey + stage.captured < self.rules.chase.drops

    def after_drop(self, stage: Stage) -> Stage:
        return Stage(stage.prey + 1, stage.captured)

    def after_capture(self, stage: Stage) -> Stage:
        return Stage(stage.prey - 1, stage.captured + bool(self.rules.chase.drops))

    def plays_on_after_capture(self, stage: Stage) -> bool:
        return stage.prey > 0 and not self.is_over(self.after_capture(stage))

    def solving_order(self, stage: Stage) -> tuple[int, int]:
        """A key that puts each stage after those that it leads to."""
        return (-stage.prey - stage.captured, -stage.captured) if self.rules.chase.drops else stage

    def stored(self, stage: Stage) -> StoredStage | None:
        """The stored stage, or None. A values-only run also accepts a stage stored with remoteness."""
        for values_only in (False, True)[: 1 + self._values_only]:
            if stage not in self._open and (part := self.shelf.open(stage.part_name(values_only))):
                self._open[stage] = StoredStage(part)
        return self._open.get(stage)

    def needed(self, stage: Stage) -> StoredStage:
        """A stage that must be stored, because a stored one depends on it. Its absence is damage."""
        if stored := self.stored(stage):
            return stored
        raise damaged(self.shelf.folder / stage.part_name(self._values_only), "it is missing")

    def is_over(self, stage: Stage) -> bool:
        chase = self.rules.chase
        return stage.captured >= chase.captures if chase.drops else stage.prey <= chase.survivors

    def probe(self, positions: Array) -> Array:
        scores = np.full(len(positions), UNKNOWN, np.int32)
        prey, captured = (
            np.bitwise_count(positions[:, PREY]).astype(np.int32),
            positions[:, CAPTURED].astype(np.int32),
        )
        for tier, held in groups((prey << 8 | captured) << 1 | positions[:, SIDE].astype(np.int32)):
            stage, side = Stage(tier >> 9, tier >> 1 & 255), tier & 1
            if self.is_over(stage):
                scores[held] = END if side == HUNTERS else -END
            elif stored := self.stored(stage):
                indexes = self.index.locate(self.shape(stage.prey), positions, held)
                scores[held] = scores_of(stored.take(side, indexes), stored.is_timed)
        return scores

    def count(self, tier: Tier) -> Count:
        side = self.rules.sides.index(str(tier[-1]))
        facts = self.needed(Stage(*self.rules.material(tier))).facts[ARRAYS[side]]
        draws = self.rules.tier_size(tier) - facts["win"] - facts["loss"]
        return Count(
            tier, facts["win"], draws, facts["loss"], facts["longest"], self._longest_at(tier, facts)
        )

    def census(self) -> list[Count]:
        return [
            self.count(tier) for tier in self.rules.tiers() if self.stored(Stage(*self.rules.material(tier)))
        ]

    def stretches(self, count: Count, wanted: ScoreTest) -> list[Stretch]:
        stage, side = Stage(*self.rules.material(count.tier)), self.rules.sides.index(str(count.tier[-1]))
        stored = self.needed(stage)
        scan = TierScan(self.index, count.tier, stored.dtype(side), stored.is_timed, wanted)
        return scan.stretches(partial(stored.chunk, side), CHUNK)

    def _longest_at(self, tier: Tier, facts: dict[str, int]) -> State | None:
        if facts["longest"] is None:
            return None
        prey, captured = self.rules.material(tier)
        masks = position_at(self.index.blocks, self.shape(prey), facts["longest_at"])
        return (*masks, self.rules.sides.index(str(tier[-1])), captured)
