"""Which stages a question needs, in what order, and what solving them will cost."""

from collections.abc import Iterable

from coupsur.games.families.hunt.chase import HUNTERS
from coupsur.solvers.families.hunt.cycles import side_bytes
from coupsur.solvers.families.hunt.table import Stage, TierTable
from coupsur.solvers.general.sizes import ADVICE
from coupsur.solvers.runtime.progress import size_text, time_text
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.workspace import RESERVE

# The estimate's cost for each position: seconds of one thread, and stored bytes. A tier with cycles takes
# from a quarter of this time, if nearly all is drawn, to four times it, if little is.
_SECONDS, _CYCLE_SECONDS = 9e-9, 15e-9
_STORED, _STORED_VALUES = 0.25, 0.08
_WORTH_ANNOUNCING = 5  # seconds
_LEAST_MEMORY = RESERVE + (64 << 20)

ArrayKey = tuple[Stage, int]  # names an array that a later stage reads: a side to move, or LANDED
# The array of positions just after a jump. In a game with chains the hunter may jump again, so its codes can
# be better for the hunters than those of the prey's turn.
LANDED = 2


def inputs_of(table: TierTable, stage: Stage) -> list[ArrayKey]:
    inputs = [(table.after_drop(stage), HUNTERS)] if table.drops(stage) else []
    if table.plays_on_after_capture(stage):
        inputs.append((table.after_capture(stage), LANDED))
    return inputs


def missing(table: TierTable, wanted: Iterable[Stage]) -> list[Stage]:
    """The stages still to solve, ordered so that each follows its inputs and those can be freed early."""
    found: set[Stage] = set()
    waiting = [stage for stage in wanted if not table.is_over(stage)]
    while waiting:
        if (stage := waiting.pop()) not in found and not table.stored(stage):
            found.add(stage)
            waiting += [source for source, _ in inputs_of(table, stage)]
    return sorted(found, key=table.solving_order)


def peak_bytes(table: TierTable, stages: list[Stage]) -> int:
    """The peak memory of one process that solves these stages alone."""
    length, peak = table.index.length, 0
    last_read = {key: stage for stage in stages for key in inputs_of(table, stage)}
    held: set[ArrayKey] = set()
    for stage in stages:
        size = length(stage.prey)
        held |= set(inputs_of(table, stage))
        before = sum(length(source.prey) for source, _ in held)
        held = {key for key in held if last_read[key] != stage}
        after = sum(length(source.prey) for source, _ in held)
        if table.drops(stage):
            peak = max(peak, before + 2 * size)
        else:
            kept = before if table.rules.chase.chains and (stage, LANDED) in last_read else after
            peak = max(peak, before + side_bytes(size), kept + 2 * side_bytes(size))
        held |= {key for key in last_read if key[0] == stage}
    return peak


def announce(table: TierTable, stages: list[Stage], run: Run) -> None:
    """Refuse what cannot fit, and say what a long solve will cost."""
    sizes = {stage: 2 * table.index.length(stage.prey) for stage in stages}
    positions, peak = sum(sizes.values()), peak_bytes(table, stages)
    work = sum(size * (_SECONDS if table.drops(stage) else _CYCLE_SECONDS) for stage, size in sizes.items())
    seconds, spills = work / (run.cluster or run).threads, not run.cluster and peak + RESERVE > run.memory
    disk = int(positions * (_STORED_VALUES if run.values_only else _STORED)) + peak * spills
    what = f"solving {positions:,} positions"
    least = min(peak + RESERVE, _LEAST_MEMORY) if peak > 64 << 20 else peak
    run.require(what, memory=least, disk=disk, advice=ADVICE)
    if seconds >= _WORTH_ANNOUNCING:
        memory = size_text(run.memory if spills else peak + RESERVE)
        where = ", working from disk" if spills else " among the workers" if run.cluster else ""
        run.progress.say(
            f"{what.capitalize()}: roughly {time_text(seconds)}, {memory} of memory{where} and up to "
            f"{size_text(disk)} of disk. Each tier is stored when done, and the same command resumes."
        )
