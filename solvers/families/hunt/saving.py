"""Count a solved stage, and store it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.solvers.families.hunt import codes as coding
from coupsur.solvers.families.hunt import epochs
from coupsur.solvers.families.hunt.index import Span, TierShape, cut
from coupsur.solvers.families.hunt.sweeps import Sweeps
from coupsur.solvers.families.hunt.table import ARRAYS, CHUNK
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import remoteness_of
from coupsur.solvers.storage.folders import Folder
from coupsur.solvers.storage.store import Part

_CHUNKS_AT_ONCE = 8


def save(
    part: Part, sweeps: Sweeps, shape: TierShape, by_side: list[Array], earlier: Sequence[Part] = ()
) -> None:
    """`earlier` has the codes of each epoch before the last."""
    part.facts["timed"] = not sweeps.run.values_only
    for name, codes in zip(ARRAYS, by_side, strict=True):
        create(part, name, len(codes), np.int16 if earlier else np.int8)
        add_facts(part, name, write(part, name, sweeps, shape, codes, (0, len(codes)), earlier))


def set_aside(folder: Folder, run: Run, by_side: list[Array]) -> Part:
    """Keep an epoch's codes until its stage is done. They are soon removed, so the quicker codec serves."""
    folder.mkdir()
    part = Part(folder, {}, {})
    for name, codes in zip(ARRAYS, by_side, strict=True):
        part.create(name, codes.shape, np.int8, CHUNK, "shuffle").write_all(codes, run)
    return part


def create(part: Part, name: str, length: int, dtype: Any = np.int8) -> None:
    chunk = min(CHUNK, length)
    if part.facts["timed"]:
        part.create(name, (length,), dtype, chunk)
    else:
        part.create(name, (-(-length // chunk) * chunk // coding.PACKED,), np.uint8, chunk // coding.PACKED)


def write(
    part: Part,
    name: str,
    sweeps: Sweeps,
    shape: TierShape,
    codes: Array,
    span: Span,
    earlier: Sequence[Part] = (),
) -> Array:
    """Store whole chunks. Return a row for each: its start, wins, losses, and the codes of its longest of each."""
    array, planes, chunk = part.array(name), [epoch.array(name) for epoch in earlier], min(CHUNK, len(codes))

    def write_chunk(start: int, stop: int) -> list[int]:
        piece = codes[start:stop]
        row = [start, *coding.tally(piece, start, shape.stride, sweeps.index.weights)]
        if planes:
            wide = np.zeros(len(piece), np.int16)
            for epoch, its_codes in enumerate([*(plane.decode(start // chunk) for plane in planes), piece]):
                epochs.widen(its_codes, epoch, wide)
            array.write(start, wide)
            row[3:] = epochs.longest(wide)
        elif part.facts["timed"]:
            array.write(start, piece)
        else:
            packed = np.empty(chunk // coding.PACKED, np.uint8)
            coding.pack(piece if len(piece) == chunk else np.pad(piece, (0, chunk - len(piece))), packed)
            array.write(start // coding.PACKED, packed)
        return row

    groups = cut(span, CHUNK * _CHUNKS_AT_ONCE)
    return np.concatenate(sweeps.each(lambda *group: [write_chunk(*s) for s in cut(group, chunk)], groups))


def add_facts(part: Part, name: str, rows: Array) -> None:
    """`rows` are those that `write` returned, for the whole array and in order."""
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
