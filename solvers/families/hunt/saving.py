"""Count a solved stage, and store it. Each team member writes the chunks that start in its blocks."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import count, groupby, pairwise
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.solvers.families.hunt import codes as coding
from coupsur.solvers.families.hunt import epochs
from coupsur.solvers.families.hunt.index import TierShape, cut
from coupsur.solvers.families.hunt.sweeps import Sweeps
from coupsur.solvers.families.hunt.table import ARRAYS, CHUNK, Stage
from coupsur.solvers.scores import remoteness_of
from coupsur.solvers.storage.chunks import Chunked
from coupsur.solvers.storage.folders import Folder, sweep_away
from coupsur.solvers.storage.store import Part, Shelf

_CHUNKS_AT_ONCE = 8
_ASIDE = "codes"


class Saver:
    """Writes arrays of codes for a team. All members must make the same calls in the same order."""

    def __init__(self, sweeps: Sweeps, shelf: Shelf, scratch: Folder) -> None:
        self._sweeps, self._shelf, self._scratch = sweeps, shelf, scratch
        self._share, self._team, self._is_timed = sweeps.share, sweeps.share.team, not sweeps.run.values_only
        self._aside: list[Folder] = []
        self._numbers = count()  # a name is never used twice, since another member may still be removing it

    def new_part(self, stage: Stage, is_wide: bool = False) -> AbstractContextManager[Part]:
        """Open a stage's part. Save both sides inside the `with` block: leaving it commits the part."""
        return self._team.led(partial(self._new_part, stage, is_wide))

    @contextmanager
    def _new_part(self, stage: Stage, is_wide: bool) -> Iterator[Part]:
        length = self._share.index.length(stage.prey)
        chunk = min(CHUNK, length)
        with self._shelf.write(stage.part_name(not self._is_timed)) as part:
            part.facts["timed"] = self._is_timed
            for name in ARRAYS:
                if self._is_timed:
                    part.create(name, (length,), np.int16 if is_wide else np.int8, chunk)
                else:
                    rows = -(-length // chunk) * chunk // coding.PACKED
                    part.create(name, (rows,), np.uint8, chunk // coding.PACKED)
            yield part

    def save(
        self, part: Part, side: int, shape: TierShape, codes: Array, earlier: Sequence[Chunked] = ()
    ) -> None:
        """Write one side's array and record its counts.

        `earlier` has its codes in each epoch before the last.
        """
        array, weights = part.array(ARRAYS[side]), self._share.index.weights
        chunk = min(CHUNK, len(weights) * shape.stride)

        def write(start: int, piece: Array) -> list[int]:
            """Return the chunk's start, wins, losses, and the codes of its longest win and loss."""
            row = [start, *coding.tally(piece, start, shape.stride, weights)]
            if earlier:
                wide = np.zeros(len(piece), np.int16)
                for epoch, its_codes in enumerate([*(its.decode(start // chunk) for its in earlier), piece]):
                    epochs.widen(its_codes, epoch, wide)
                array.write(start, wide)
                row[3:] = epochs.longest(wide)
            elif self._is_timed:
                array.write(start, piece)
            else:
                packed = np.empty(chunk // coding.PACKED, np.uint8)
                coding.pack(piece if len(piece) == chunk else np.pad(piece, (0, chunk - len(piece))), packed)
                array.write(start // coding.PACKED, packed)
            return row

        rows = self._write_chunks(part, shape, codes, write)
        if self._team.rank == 0:
            _add_facts(part, ARRAYS[side], np.array(rows))

    def set_aside(self, shape: TierShape, codes: Array) -> Chunked:
        """Write codes to the scratch folder, where every member can read them until `clear`.

        They are temporary, so the faster codec is used.
        """
        self._aside.append(folder := self._scratch / str(next(self._numbers)))
        part = Part(folder, {}, {})
        if self._team.rank == 0:
            folder.mkdir()
            part.create(_ASIDE, (len(self._share.owners) * shape.stride,), np.int8, CHUNK, "shuffle")
        part.checksums = self._team.gather(part.checksums)[0]
        self._write_chunks(part, shape, codes, (array := part.array(_ASIDE)).write)
        return array

    def clear(self) -> None:
        if self._aside:
            self._team.gather(None)  # so that nobody is still reading
            self._sweeps.run.map(sweep_away, self._aside[self._team.rank :: len(self._team)])
            self._aside = []

    def _write_chunks(
        self, part: Part, shape: TierShape, codes: Array, write: Callable[[int, Array], Any]
    ) -> list[Any]:
        """Call `write` on each chunk of the whole array, on the member where the chunk starts.

        Every member gets all the results, in order.
        """
        team, known, results = self._team, set(part.checksums), dict[int, Any]()
        whole, shared = self._cut(shape, codes)

        def write_some(first: int, stop: int) -> None:
            for start, chunk in whole[first:stop]:
                results[start] = write(start, chunk)

        self._sweeps.each(write_some, cut((0, len(whole)), _CHUNKS_AT_ONCE))
        pieces = ChainMap(*team.exchange(shared))
        for start, lows in groupby(sorted(pieces), lambda low: low - low % CHUNK):
            results[start] = write(start, np.concatenate([pieces[low] for low in lows]))
        new = {key: its for key, its in part.checksums.items() if key not in known}
        for checksums, theirs in team.gather((new, results)):
            part.checksums |= checksums
            results |= theirs
        return [results[start] for start in sorted(results)]

    def _cut(self, shape: TierShape, codes: Array) -> tuple[list[tuple[int, Array]], list[dict[int, Array]]]:
        """Cut this member's codes at the ends of chunks, and give each piece its start in the whole array.

        Return the whole chunks, and then the shorter pieces, by the member that writes their chunk.
        """
        whole, shared = [], [dict[int, Array]() for _ in self._team.threads]
        for lot, shift in self._share.lots(shape):
            start, stop = lot.start * shape.stride, lot.stop * shape.stride
            for low, high in pairwise([start, *range(start - start % CHUNK + CHUNK, stop, CHUNK), stop]):
                piece = codes[low - shift : high - shift]
                if len(piece) == CHUNK:
                    whole.append((low, piece))
                else:
                    shared[self._share.owners[(low - low % CHUNK) // shape.stride]][low] = piece
        return whole, shared


def _add_facts(part: Part, name: str, rows: Array) -> None:
    facts: dict[str, Any] = {"win": int(rows[:, 1].sum()), "loss": int(rows[:, 2].sum()), "longest": None}
    if part.facts["timed"] and rows[:, 3:].any():
        array = part.array(name)
        scores = np.abs(coding.scores_of(rows[:, 3:].astype(array.dtype), is_timed=True))
        row, kind = np.argwhere(scores == scores[scores > 0].min())[0]
        facts["longest"] = remoteness_of(int(scores[row, kind]))
        within = np.argmax(array.decode(int(row)) == rows[row, 3 + kind])
        facts["longest_at"] = int(rows[row, 0] + within)
        if facts["longest"] >= coding.MOST_PLIES and array.dtype == np.int8:
            raise epochs.too_long(coding.MOST_PLIES)
    part.facts[name] = facts
