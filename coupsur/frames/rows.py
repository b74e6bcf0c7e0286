"""Some rows of a game's table, to be read in batches or as one DataFrame."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import pandas as pd

from coupsur.frames.columns import about
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.model.game import Game
from coupsur.solvers.contract import Basis
from coupsur.solvers.runtime.run import Run

MOST_ROWS_IN_MEMORY = 50_000_000
_BYTES_A_ROW = 150
_ALTERNATIVES = (
    "Narrow it with `where`, take a `sample`, go through `coupsur.table_batches`, "
    "or stream it to a file with `coupsur table --out`."
)


def rows_in_memory(run: Run) -> int:
    return min(MOST_ROWS_IN_MEMORY, run.memory // _BYTES_A_ROW)


class Rows(ABC):
    """A selection of a table's rows. Nothing is solved until they are read."""

    basis: ClassVar[Basis]

    def __init__(self, chosen: Game, run: Run, sample: int | None, seed: int) -> None:
        if (sample is not None and sample < 1) or seed < 0:
            raise InputError("a sample has at least one row, and its seed is not negative")
        self.game, self.run, self.facts = chosen, run, about(chosen, self.basis)
        self._rules, self._sample, self._seed = chosen.definition, sample, seed

    @abstractmethod
    def batches(self) -> Iterator[pd.DataFrame]:
        """Yield the rows in at least one DataFrame, which may be empty."""

    def size(self, solve: bool) -> int | None:
        """The number of rows, where it is known without reading them."""
        return None

    def refuse_above(self, most: int, why: str) -> Iterator[pd.DataFrame]:
        """Yield the batches, but raise LimitError as soon as they are known to hold more than `most` rows."""
        for solve in (False, True):
            if (size := self.size(solve)) and size > most:
                raise LimitError(f"the table has {size:,} rows, and {why}")
            if size:
                break
        rows = 0
        for batch in self.batches():
            if (rows := rows + len(batch)) > most:
                raise LimitError(f"the table has more than {most:,} rows, and {why}")
            yield batch

    def frame(self) -> pd.DataFrame:
        most = rows_in_memory(self.run)
        batches = self.refuse_above(most, f"one DataFrame takes at most {most:,}. {_ALTERNATIVES}")
        frame = pd.concat(batches, ignore_index=True)
        frame.attrs = self.facts
        return frame
