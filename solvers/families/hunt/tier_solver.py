"""Solve the stages that a question needs, each after those that it leads to, and store each as it is done."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import count

from coupsur.games.compiling.jit import Array
from coupsur.games.compiling.tiles import MARGIN
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.games.families.hunt.rules import Hunt
from coupsur.solvers.families.hunt import codes as coding
from coupsur.solvers.families.hunt import epochs
from coupsur.solvers.families.hunt.cluster_tasks import spread_stage
from coupsur.solvers.families.hunt.cycles import Cycles, side_bytes
from coupsur.solvers.families.hunt.index import TierShape, cut
from coupsur.solvers.families.hunt.saving import save, set_aside
from coupsur.solvers.families.hunt.sweeps import Children, Sweeps, game_over
from coupsur.solvers.families.hunt.table import CHUNK, Stage, TierTable
from coupsur.solvers.general.sizes import ADVICE
from coupsur.solvers.runtime.progress import size_text, time_text
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.workspace import RESERVE, Workspace
from coupsur.solvers.storage.folders import Folder, check_shared
from coupsur.solvers.storage.store import Part

# For the estimate, by position of one side: seconds of one thread, and stored bytes. A tier with cycles takes
# from a quarter of this, where nearly all is drawn, to four times it, where little is.
_SECONDS, _CYCLE_SECONDS = 9e-9, 15e-9
_STORED, _STORED_VALUES = 0.25, 0.08
_WORTH_ANNOUNCING = 5  # seconds
_LEAST_MEMORY = RESERVE + (64 << 20)

ArrayKey = tuple[Stage, int]  # an array that a later stage reads: of a side to move, or LANDED
LANDED = 2  # a hunter has just jumped. Where it may jump on, this is better for it than the prey's turn.


class TierSolver:
    def __init__(self, table: TierTable, run: Run) -> None:
        self._table, self._run, self._chase = table, run, table.rules.chase
        self._held: dict[ArrayKey, Array] = {}
        self._epoch = 0  # in which stored stages are read

    def _inputs(self, stage: Stage) -> list[ArrayKey]:
        table = self._table
        inputs = [(table.after_drop(stage), HUNTERS)] if table.drops(stage) else []
        if table.plays_on_after_capture(stage):
            inputs.append((table.after_capture(stage), LANDED))
        return inputs

    def _missing(self, wanted: Iterable[Stage]) -> list[Stage]:
        """In an order that solves each after its inputs, and lets go of them soon."""
        found: set[Stage] = set()
        waiting = list(wanted)
        while waiting:
            if (stage := waiting.pop()) not in found and not self._table.stored(stage):
                found.add(stage)
                waiting += [source for source, _ in self._inputs(stage)]
        return sorted(found, key=self._table.solving_order)

    def solve(self, wanted: Iterable[Stage]) -> None:
        if not (stages := self._missing(stage for stage in wanted if not self._table.is_over(stage))):
            return
        lengths = {stage: self._table.index.length(stage.prey) for stage in stages}
        peak = self._announce(lengths)
        readers = Counter(key for stage in stages for key in self._inputs(stage))
        with (
            self._table.shelf.scratch() as folder,
            self._run.progress.task("Solving", sum(lengths.values())) as task,
        ):
            space = Workspace(folder, self._run.memory, max(lengths.values()) + 2 * MARGIN)
            if peak > space.room:
                space.room //= 2  # the rest is for the pages of the files that are in use
            self._sweeps = Sweeps(self._table.index, self._run, space)
            for number, stage in enumerate(stages, start=1):
                self._task, self._label = task, f"Solving tier {number} of {len(stages)}"
                task.label = self._label
                readers.subtract(self._inputs(stage))
                if not self._run.cluster:
                    self._solve_stage(stage, set(+readers))
                elif self._table.drops(stage) and not self._chase.chains and not self._epochs_below(stage):
                    spread_stage(self._table, stage, self._run)
                else:  # each level of a cycle reads the whole tier, so one machine holds it
                    self._run.spread(
                        partial(_solve_afar, type(self), self._table.rules, folder), [stage], one_clock=True
                    )
                task.advance(lengths[stage])

    def _announce(self, lengths: dict[Stage, int]) -> int:
        """Refuse what cannot fit, and say what a long solve will cost. Return the most bytes that it holds."""
        run, length = self._run, self._table.index.length
        last_read = {key: stage for stage in lengths for key in self._inputs(stage)}
        held: set[ArrayKey] = set()
        peak = 0
        for stage, size in lengths.items():
            held |= set(self._inputs(stage))
            before = sum(length(source.prey) for source, _ in held)
            held = {key for key in held if last_read[key] != stage}
            after = sum(length(source.prey) for source, _ in held)
            if self._table.drops(stage):
                peak = max(peak, before + 2 * size)
            else:
                kept = before if self._chase.chains and (stage, LANDED) in last_read else after
                peak = max(peak, before + side_bytes(size), kept + 2 * side_bytes(size))
            held |= {key for key in last_read if key[0] == stage}
        positions, memory = 2 * sum(lengths.values()), min(peak + RESERVE, run.memory)
        seconds = (
            sum(2 * n * (_SECONDS if self._table.drops(s) else _CYCLE_SECONDS) for s, n in lengths.items())
            / (run.cluster or run).threads
        )
        disk = int(positions * (_STORED_VALUES if run.values_only else _STORED)) + peak * (
            peak + RESERVE > run.memory
        )
        what = f"solving {positions:,} positions"
        least = min(peak + RESERVE, _LEAST_MEMORY) if peak > 64 << 20 else peak
        run.require(what, memory=least, disk=disk, advice=ADVICE)
        if seconds >= _WORTH_ANNOUNCING:
            spill = ", working from disk" if memory < peak + RESERVE else ""
            run.progress.say(
                f"{what.capitalize()}: roughly {time_text(seconds)}, {size_text(memory)} of memory{spill} and up to "
                f"{size_text(disk)} of disk. Each tier is stored when done, and the same command resumes."
            )
        return peak

    def _solve_stage(self, stage: Stage, still_read: set[ArrayKey]) -> None:
        shape = self._table.shape(stage.prey)
        earlier: list[Part] = []
        with self._table.shelf.scratch() as folder:
            if not self._table.drops(stage):
                by_side = self._solve_cycles(stage, still_read, folder, earlier)
            elif self._epochs_below(stage):
                raise epochs.too_long(coding.MOST_PLIES)
            else:
                by_side = self._solve_drops(stage, shape)
            with self._table.shelf.write(stage.part_name(self._run.values_only)) as part:
                save(part, self._sweeps, shape, by_side, earlier)
        if not earlier:  # or these are the codes of a later epoch than the next stage starts in
            self._held[stage, HUNTERS] = by_side[HUNTERS]
            if (stage, LANDED) in still_read:
                self._held[stage, LANDED] = self._landed(stage, by_side[PREY])
        self._keep(still_read)

    def _solve_cycles(
        self, stage: Stage, still_read: set[ArrayKey], folder: Folder, earlier: list[Part]
    ) -> list[Array]:
        """The codes by side. `earlier` gets the codes of every epoch but the last."""
        cycles, below = Cycles(self._sweeps, self._table.shape(stage.prey)), self._epochs_below(stage)
        cycles.seed(HUNTERS, self._exits(stage))
        needs_exits_again = self._chase.chains and (stage, LANDED) in still_read and not below  # in `_landed`
        if not needs_exits_again:
            self._keep(still_read)
        cycles.seed(PREY)
        for epoch in count():
            if not cycles.spread(partial(self._report, epoch)) and len(earlier) >= below:
                break
            if not self._run.values_only:
                if len(earlier) * epochs.length() >= epochs.MOST_PLIES:
                    raise epochs.too_long(epochs.MOST_PLIES)
                earlier.append(set_aside(folder / str(len(earlier)), self._run, cycles.codes))
            if 0 < len(earlier) <= below:
                cycles.next_epoch_with(partial(self._exits_in, stage, len(earlier)), earlier[-1])
            else:
                cycles.next_epoch()
        return cycles.codes

    def _report(self, epoch: int, level: int) -> None:
        """Nobody knows how many levels a tier has, so they show in the label and not in the share done."""
        self._task.label = f"{self._label}, level {epoch * epochs.length() + level}"

    def _epochs_below(self, stage: Stage) -> int:
        """The last epoch that decides a position to which a move leaves the stage."""
        table, longest = self._table, 0
        sources = [] if self._run.values_only else [source for source, _ in self._inputs(stage)]
        while sources:
            longest = max(longest, table.needed(source := sources.pop()).longest)
            if self._chase.chains and table.plays_on_after_capture(source):
                sources.append(table.after_capture(source))
        return epochs.epoch_of(longest)

    def _exits_in(self, stage: Stage, epoch: int) -> list[Children]:
        held, self._held, self._epoch = self._held, {}, epoch
        exits = self._exits(stage)
        self._held, self._epoch = held, 0
        return exits

    def _keep(self, keys: set[ArrayKey]) -> None:
        self._held = {key: array for key, array in self._held.items() if key in keys}

    def _landed(self, stage: Stage, prey: Array) -> Array:
        """The LANDED array, which takes the place of `prey`."""
        if self._chase.chains:
            self._lower(stage, self._exits(stage), prey)
        return prey

    def _lower(self, stage: Stage, children: list[Children], codes: Array) -> None:
        sweeps, shape = self._sweeps, self._table.shape(stage.prey)
        sweeps.each(
            lambda start, stop: sweeps.lower(shape, children, codes[start:stop], start), sweeps.spans(shape)
        )

    def _input(self, stage: Stage, kind: int) -> Array:
        """An array of an earlier stage, read back if this run did not make it."""
        if (stage, kind) not in self._held:
            stored, side = self._table.needed(stage), PREY if kind == LANDED else kind
            if is_chained := kind == LANDED and self._chase.chains:
                self._captures(stage)  # the stages below come first, so that only two are held at once
            codes = self._sweeps.new_codes(self._table.index.length(stage.prey))
            epoch = stored.epoch_for(self._run, self._epoch)
            self._sweeps.each(
                partial(stored.read_into, side, codes, epoch=epoch), cut((0, len(codes)), CHUNK)
            )
            self._held[stage, kind] = self._landed(stage, codes) if kind == LANDED else codes
            if is_chained:
                self._held.pop((self._table.after_capture(stage), LANDED), None)
        return self._held[stage, kind]

    def _captures(self, stage: Stage) -> tuple[TierShape, Array]:
        """Where captures lead."""
        lower = self._table.after_capture(stage)
        shape = self._table.shape(max(lower.prey, 0))
        return (
            (shape, self._input(lower, LANDED))
            if self._table.plays_on_after_capture(stage)
            else game_over(shape)
        )

    def _exits(self, stage: Stage) -> list[Children]:
        """The moves that leave a stage by a capture."""
        return [Children(self._sweeps.moves.jumps, *self._captures(stage))]

    def _solve_drops(self, stage: Stage, shape: TierShape) -> list[Array]:
        """No position of the stage can come again, so one sweep of each side solves it."""
        sweeps, moves, above = self._sweeps, self._sweeps.moves, self._table.after_drop(stage)
        drops = Children(moves.drops, self._table.shape(above.prey), self._input(above, HUNTERS))
        jumps = self._exits(stage)
        prey, hunters = (sweeps.new_codes(self._table.index.length(stage.prey)) for _ in range(2))
        for children, codes in (
            ([drops], prey),
            ([Children(moves.steps[HUNTERS], shape, prey), *jumps], hunters),
        ):
            sweeps.each(partial(sweeps.settle, shape, children, codes), sweeps.spans(shape))
        return [prey, hunters]


def _solve_afar(solver: type[TierSolver], rules: Hunt, shared: Folder, run: Run, stage: Stage) -> None:
    check_shared(shared)
    solver(TierTable(rules, run), run).solve([stage])
