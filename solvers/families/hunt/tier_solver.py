"""Solve stages, each after those that it leads to, and store each as it is done.

On a cluster, every member of the team runs this same code, on its own share of the blocks.
"""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import count

from coupsur.games.compiling.tiles import MARGIN
from coupsur.games.families.hunt.chase import HUNTERS, PREY
from coupsur.solvers.families.hunt import codes as coding
from coupsur.solvers.families.hunt import epochs
from coupsur.solvers.families.hunt.cycles import Cycles
from coupsur.solvers.families.hunt.edges import Edges
from coupsur.solvers.families.hunt.halo import Chunks, Halo, Solved, read_blocks
from coupsur.solvers.families.hunt.saving import Saver
from coupsur.solvers.families.hunt.schedule import LANDED, ArrayKey, inputs_of, missing, peak_bytes
from coupsur.solvers.families.hunt.shares import Share
from coupsur.solvers.families.hunt.sweeps import Children, Sweeps, game_over
from coupsur.solvers.families.hunt.table import Stage, StoredStage, TierTable
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.team import Team
from coupsur.solvers.runtime.workspace import Workspace
from coupsur.solvers.storage.chunks import Chunked
from coupsur.solvers.storage.folders import Folder


class TierSolver:
    def __init__(self, table: TierTable, run: Run, team: Team) -> None:
        self._table, self._run, self._chase = table, run, table.rules.chase
        self._team, self._share = team, Share(table.index, team)
        # LANDED may have an array for each hunter
        self._held: dict[ArrayKey, list[Solved]] = {}
        self._epoch = 0  # the epoch in which stored stages are read

    def solve(self, wanted: Iterable[Stage]) -> None:
        table = self._table
        if not (stages := self._team.gather(missing(table, wanted))[0]):
            return
        lengths = {stage: table.index.length(stage.prey) for stage in stages}
        readers = Counter(key for stage in stages for key in inputs_of(table, stage))
        with (
            self._team.led(table.shelf.scratch) as folder,
            table.shelf.writing(),
            self._run.progress.task("Solving", sum(lengths.values())) as task,
        ):
            self._make_room(stages, folder)
            for number, stage in enumerate(stages, start=1):
                self._task, self._label = task, f"Solving tier {number} of {len(stages)}"
                task.label = self._label
                readers.subtract(inputs_of(table, stage))
                self._solve_stage(stage, set(+readers))
                task.advance(lengths[stage])

    def _make_room(self, stages: list[Stage], folder: Folder) -> None:
        share, table = self._share, self._table
        largest = max(share.length(table.shape(stage.prey)) for stage in stages)
        space = Workspace(folder, self._run.memory, largest + 2 * MARGIN)
        peak_a_block = peak_bytes(table, stages) / len(table.index.weights)
        keeps_halo = peak_a_block * len(share.held) <= space.room
        if peak_a_block * len(share.own) > space.room:
            space.room //= 2  # the rest is for the pages of the files that are in use
        self._sweeps = Sweeps(share, self._run, space)
        self._saver = Saver(self._sweeps, table.shelf, folder)
        self._halo = Halo(self._sweeps, self._saver, keeps_halo)

    def _solve_stage(self, stage: Stage, still_read: set[ArrayKey]) -> None:
        earlier: list[list[Chunked]] = []
        if not self._table.drops(stage):
            prey, hunters = self._solve_cycles(stage, still_read, earlier)
        elif self._epochs_below(stage):
            raise epochs.too_long(coding.MOST_PLIES)
        else:
            prey, hunters = self._solve_drops(stage)
        if not earlier:  # a later epoch's codes are of no use to the next stage, which starts in epoch 0
            self._held[stage, HUNTERS] = [hunters]
            if (stage, LANDED) in still_read:
                self._held[stage, LANDED] = self._landed(stage, prey)
        elif (stage, LANDED) in still_read:
            del prey, hunters
            self._input(stage, LANDED)  # now, while the stage below may still be held
        self._keep(still_read)
        self._saver.clear()

    def _solve_drops(self, stage: Stage) -> tuple[Solved, Solved]:
        """Solve a stage where prey are still dropped. No position can repeat, so each side is swept once."""
        share, sweeps, shape = self._share, self._sweeps, self._table.shape(stage.prey)
        [above], jumps = self._input(self._table.after_drop(stage), HUNTERS), self._jumps(stage)

        def solve(side: int, children: list[Children]) -> Solved:
            codes = sweeps.new_codes(share.length(shape))
            sweeps.each(partial(sweeps.settle, shape, children, codes), sweeps.spans(shape))
            self._saver.save(part, side, shape, codes)
            return Solved(shape, codes, partial(StoredStage(part).chunk, side))

        with self._saver.new_part(stage) as part:
            prey = solve(PREY, [Children(share.drops, above.shape, above.codes)])
            hunters = solve(HUNTERS, self._halo.children(shape, [(share.steps[HUNTERS], prey), *jumps]))
        return prey, hunters

    def _solve_cycles(
        self, stage: Stage, still_read: set[ArrayKey], earlier: list[list[Chunked]]
    ) -> tuple[Solved, Solved]:
        """Solve a stage where both sides step.

        Each epoch but the last appends its two arrays to `earlier`.
        """
        shape, below = self._table.shape(stage.prey), self._epochs_below(stage)
        cycles, exits = Cycles(self._sweeps, self._halo, shape), self._exits(stage)
        needs_exits_again = self._chase.chains and (stage, LANDED) in still_read and not below  # in `_landed`
        if not needs_exits_again:
            self._keep(still_read)
        cycles.seed(HUNTERS, exits)
        del exits
        cycles.seed(PREY)
        for epoch in count():
            if not cycles.spread(partial(self._report, epoch)) and len(earlier) >= below:
                break
            if not self._run.values_only:
                if len(earlier) * epochs.length() >= epochs.MOST_PLIES:
                    raise epochs.too_long(epochs.MOST_PLIES)
                earlier.append([self._saver.set_aside(shape, codes) for codes in cycles.codes])
            if 0 < len(earlier) <= below:
                cycles.next_epoch_with(partial(self._exits_in, stage, len(earlier)), earlier[-1])
            else:
                cycles.next_epoch()
        with self._saver.new_part(stage, is_wide=bool(earlier)) as part:
            for side, codes in enumerate(cycles.codes):
                self._saver.save(part, side, shape, codes, [by_side[side] for by_side in earlier])
        return Solved(shape, cycles.codes[PREY]), Solved(shape, cycles.codes[HUNTERS])

    def _report(self, epoch: int, level: int) -> None:
        """The number of levels is not known in advance, so the level goes in the label and not in the bar."""
        self._task.label = f"{self._label}, level {epoch * epochs.length() + level}"

    def _epochs_below(self, stage: Stage) -> int:
        """The last epoch in which a position is decided, among the stages that this stage's moves lead to."""
        table, longest = self._table, 0
        sources = [] if self._run.values_only else [source for source, _ in inputs_of(table, stage)]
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
        self._held = {key: arrays for key, arrays in self._held.items() if key in keys}

    def _landed(self, stage: Stage, prey: Solved) -> list[Solved]:
        """Make the LANDED array of a stored stage. It reuses `prey.codes`, and may overwrite them."""
        if not self._chase.chains:
            return [Solved(prey.shape, prey.codes, self._chunks(stage, PREY), prey.halo)]
        self._sweeps.lower_all(prey.shape, self._exits(stage), prey.codes)
        return [Solved(prey.shape, prey.codes)]

    def _chunks(self, stage: Stage, side: int) -> Chunks:
        stored = self._table.needed(stage)
        return partial(stored.chunk_in_epoch, side, stored.epoch_for(self._run, self._epoch))

    def _input(self, stage: Stage, kind: int) -> list[Solved]:
        """An array of an earlier stage, read back if this run did not make it."""
        if (stage, kind) not in self._held:
            shape, chunks = (
                self._table.shape(stage.prey),
                self._chunks(stage, PREY if kind == LANDED else kind),
            )
            if is_chained := kind == LANDED and self._chase.chains:
                self._captures(stage)  # the stages below come first, so that only two are held at once
            solved = Solved(shape, read_blocks(self._sweeps, shape, chunks, self._share.own))
            self._held[stage, kind] = self._landed(stage, solved) if kind == LANDED else [solved]
            if is_chained:
                self._held.pop((self._table.after_capture(stage), LANDED), None)
        return self._held[stage, kind]

    def _captures(self, stage: Stage) -> list[Solved]:
        """The LANDED arrays of the stage that a capture leads to."""
        lower = self._table.after_capture(stage)
        if self._table.plays_on_after_capture(stage):
            return self._input(lower, LANDED)
        return [Solved(*game_over(self._table.shape(max(lower.prey, 0))))] * self._chase.hunters

    def _jumps(self, stage: Stage) -> list[tuple[Edges, Solved]]:
        return [(self._share.jumps, self._captures(stage)[0])]

    def _exits(self, stage: Stage) -> list[Children]:
        """The moves that leave a stage by a capture."""
        return self._halo.children(self._table.shape(stage.prey), self._jumps(stage))
