"""Spread a stage that has no cycle over a cluster.

A task is a run of chunks of one side's array. It reads from the shared folder the blocks that their moves lead
to, solves them as a local thread would, and writes them into the unfinished part. Only checksums and counts
come back. Doing a task again writes the same bytes.
"""

from functools import partial
from itertools import pairwise

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.compiling.tiles import MARGIN
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.games.families.hunt.rules import Hunt
from coupsur.solvers.families.hunt import saving
from coupsur.solvers.families.hunt.edges import Edges
from coupsur.solvers.families.hunt.index import Span
from coupsur.solvers.families.hunt.sweeps import Children, Sweeps, game_over, inside_margins
from coupsur.solvers.families.hunt.table import ARRAYS, CHUNK, Stage, TierTable
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.workspace import Workspace
from coupsur.solvers.storage.folders import check_shared
from coupsur.solvers.storage.store import Part

_MOST_CHUNKS = 1024  # in a task: a few seconds, and about four times as many chunks read


def spread_stage(table: TierTable, stage: Stage, run: Run) -> None:
    assert run.cluster is not None
    length = table.index.length(stage.prey)
    chunks, threads = -(-length // CHUNK), run.cluster.threads
    tasks = min(chunks, threads * -(-chunks // (threads * _MOST_CHUNKS)))
    spans = list(pairwise(min(chunks * task // tasks * CHUNK, length) for task in range(tasks + 1)))
    with table.shelf.write(stage.part_name(run.values_only)) as part:
        part.facts["timed"] = not run.values_only
        for side in (PREY, HUNTERS):  # a hunter's step leads to the prey's turn in the same stage
            saving.create(part, ARRAYS[side], length)
            done = run.spread(partial(_solve_chunks, table.rules, stage, side, part), spans, one_clock=True)
            for checksums, _ in done:
                part.checksums |= checksums
            saving.add_facts(part, ARRAYS[side], np.concatenate([rows for _, rows in done]))


def _solve_chunks(
    rules: Hunt, stage: Stage, side: int, part: Part, run: Run, chunks: Span
) -> tuple[dict[str, int], Array]:
    check_shared(part.folder)
    table, known = TierTable(rules, run), set(part.checksums)
    table.pin(stage, part)
    sweeps, shape = Sweeps(table.index, run, Workspace(None, run.memory)), table.shape(stage.prey)
    spans = [(start, stop) for start, stop in sweeps.spans(shape) if start < chunks[1] and stop > chunks[0]]
    children = _children(table, sweeps, stage, side, spans) if spans else []
    codes = np.zeros(table.index.length(stage.prey), np.int8)
    sweeps.each(partial(sweeps.settle, shape, children, codes), spans)
    rows = saving.write(part, ARRAYS[side], sweeps, shape, codes, chunks)
    return {key: checksum for key, checksum in part.checksums.items() if key not in known}, rows


def _children(table: TierTable, sweeps: Sweeps, stage: Stage, side: int, spans: list[Span]) -> list[Children]:
    stride, moves, lower = table.shape(stage.prey).stride, sweeps.moves, table.after_capture(stage)
    read = partial(_read_targets, table, sweeps, (spans[0][0] // stride, (spans[-1][1] - 1) // stride + 1))
    if side == PREY:
        return [read(moves.drops, table.after_drop(stage), HUNTERS)]
    if table.plays_on_after_capture(stage):
        jumps = read(moves.jumps, lower, PREY)
    else:
        jumps = Children(moves.jumps, *game_over(table.shape(max(lower.prey, 0))))
    return [read(moves.steps[HUNTERS], stage, PREY), jumps]


def _read_targets(
    table: TierTable, sweeps: Sweeps, blocks: Span, edges: Edges, stage: Stage, side: int
) -> Children:
    """A whole tier's array, with only the chunks that these blocks lead to. The rest takes no memory."""
    shape, length = table.shape(stage.prey), table.index.length(stage.prey)
    starts = np.unique(edges.target[edges.first[blocks[0]] : edges.first[blocks[1]]]) * shape.stride
    needed = {
        n for start in starts.tolist() for n in range(start // CHUNK, (start + shape.size - 1) // CHUNK + 1)
    }
    sweeps.run.require("a worker's task", memory=len(needed) * CHUNK, advice="Give each worker thread more.")
    codes = inside_margins(np.zeros(length + 2 * MARGIN, np.int8))
    spans = [(number * CHUNK, min((number + 1) * CHUNK, length)) for number in sorted(needed)]
    stored = table.needed(stage)
    sweeps.each(partial(stored.read_into, side, codes, epoch=stored.epoch_for(sweeps.run, 0)), spans)
    return Children(edges, shape, codes)
