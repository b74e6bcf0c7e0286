"""The rows of a strategy, counted before they are made."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from coupsur.frames.rows import rows_in_memory
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.strategies.contract import Room


class StrategyRows(NamedTuple):
    facts: dict[str, Any]
    rows: int
    parts: Sequence[Callable[[], pd.DataFrame]]  # at least one; threads may call several at once

    def batches(self, run: Run) -> Iterator[pd.DataFrame]:
        with run.progress.task("Making rows", self.rows) as task:
            yield from task.tallying(run.ahead(lambda part: part(), self.parts))

    def frame(self, run: Run) -> pd.DataFrame:
        frame = pd.concat(self.batches(run), ignore_index=True)
        frame.attrs = self.facts
        return frame


def room_in_a_frame(run: Run) -> Room:
    return Room(rows_in_memory(run), "which is all that one DataFrame takes. Stream it to a .parquet file.")
