"""Check a whole stored tier of a hunt at once, many times faster than position by position.

Every stored code is compared with the code that its children imply. This *screen* only passes a tier or lists
suspect positions. The verifier then checks the suspects with the game's own move generator, and reports what
is wrong.
"""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import ONGOING, words
from coupsur.games.equipment.board import mask_of
from coupsur.games.families.hunt.chase import CAPTURED, HUNTERS, PREY, SIDE, Chase
from coupsur.games.families.hunt.kernels import outcome
from coupsur.solvers.families.hunt.index import Index, TierShape, cut
from coupsur.solvers.families.hunt.screen_kernels import MOVE, LearntMoves, learn, lower, new_lines
from coupsur.solvers.families.hunt.table import CHUNK, Stage, TierTable
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.runtime.workspace import Workspace
from coupsur.solvers.verification.parts import MOST_FLAWS, Screening

_SPAN = 1 << 22  # positions: several chunks, since those at its two ends are decoded twice
_WIDER = np.iinfo(np.int16).max - np.iinfo(np.int8).max


class _Moves(NamedTuple):
    drops: LearntMoves
    prey_steps: LearntMoves
    hunter_steps: LearntMoves
    jumps: LearntMoves
    passes: Array  # whether the hunters of each block pass when they are blocked


class _Children(NamedTuple):
    moves: LearntMoves
    shape: TierShape
    codes: Array


def can_screen(chase: Chase) -> bool:
    """The screen knows only moves, so it cannot check goals.

    Nor can it check chains with several hunters, which would need an array for each hunter.
    """
    return not chase.has_goals and not chase.has_relays


@lru_cache(1)
def _learnt(index: Index) -> _Moves:
    rules, hunters = index.rules, index.blocks.hunters
    cells, every = 1 << np.arange(rules.board.size), np.arange(len(hunters))

    def ask(blocks: Array, prey: Array | int, side: int, captured: int = 0) -> Array:
        positions = np.empty((len(blocks), rules.width), np.int64)
        positions[:, PREY], positions[:, HUNTERS] = prey, hunters[blocks]
        positions[:, SIDE], positions[:, CAPTURED] = side, captured
        out = np.empty(len(blocks) * max(len(cells), 8 * rules.chase.hunters), MOVE)
        return out[: learn(rules.data, blocks, positions, rules.move_buffer(), out)]

    def by_block(listed: Array) -> LearntMoves:
        return LearntMoves(np.searchsorted(listed["block"], np.arange(len(hunters) + 1)), listed)

    blocks, free = np.nonzero(hunters[:, None] & cells == 0)
    steps, jumps = ask(every, 0, HUNTERS), ask(blocks, cells[free], HUNTERS)
    crowded = ask(every, cells.sum() & ~hunters, HUNTERS)
    return _Moves(
        by_block(ask(every, 0, PREY)),
        by_block(ask(blocks, cells[free], PREY, captured=rules.chase.drops)),
        by_block(steps[steps["look"] != 0]),
        by_block(jumps[jumps["flip"] != 0]),
        np.isin(every, crowded["block"]),
    )


class Screen:
    """Screens one tier. Its codes and its children's are all widened to the widest type among them."""

    def __init__(self, table: TierTable, stage: Stage, side: int, reached: list[Stage], run: Run) -> None:
        self._table, self._stage, self._side, self._reached, self._run = table, stage, side, reached, run
        self._index, self._moves, self._space = table.index, _learnt(table.index), Workspace(None, run.memory)
        stored = [stage, *(its for its in reached if not self._is_over(its))]
        kinds = [table.needed(its).dtype(PREY) for its in stored]
        self._dtype: np.dtype[Any] = np.result_type(*kinds)
        self._no_move = np.iinfo(self._dtype).max  # above every code; negated, it means lost in 0

    def _is_over(self, stage: Stage) -> bool:
        """Ask the game, and not the table, whether the prey have been eaten. Where they stand does not matter."""
        rules, hunters = self._table.rules, int(self._index.blocks.hunters[0])
        free = [cell for cell in range(rules.board.size) if not hunters >> cell & 1]
        position = words((mask_of(free[: stage.prey]), hunters, PREY, stage.captured))
        return outcome(rules.data, position) != ONGOING

    def screen(self, task: Task) -> Screening:
        if self._is_over(self._stage):
            return Screening([0])
        children, found = self._children(), Screening()
        shape, is_timed = self._table.shape(self._stage.prey), self._table.needed(self._stage).is_timed

        def check(span: tuple[int, int]) -> None:
            if len(found.suspects) >= MOST_FLAWS:
                return
            (start, stop), codes = span, self._read(self._stage, self._side, *span)
            least = np.full(stop - start, self._no_move, self._dtype)
            for its in children:
                self._lower(shape, its, least, start)
            if self._side == HUNTERS and self._moves.passes.any():
                self._pass(shape, children[0].codes, least, start)
            found.add(part := self._compare(shape, is_timed, codes, least, start))
            task.advance(part.checked)

        self._run.map(check, self._index.spans(shape, _SPAN, _SPAN))
        return found

    def _children(self) -> list[_Children]:
        moves, (first, *captures) = self._moves, self._reached
        if self._side == PREY:
            kind = moves.drops if self._table.drops(self._stage) else moves.prey_steps
            return [_Children(kind, *self._held(first, HUNTERS))]
        jumps: list[_Children] = []
        for stage in reversed(captures):  # in a chain, the hunter that has landed may stop or jump again
            shape, codes = self._held(stage, PREY)
            if jumps and not self._is_over(stage):
                self._run.map(
                    partial(self._jump_on, shape, jumps[0], codes), self._index.spans(shape, _SPAN, _SPAN)
                )
            jumps = [_Children(moves.jumps, shape, codes)]
        return [_Children(moves.hunter_steps, *self._held(first, PREY)), *jumps]

    def _jump_on(self, shape: TierShape, jumps: _Children, codes: Array, span: tuple[int, int]) -> None:
        self._lower(shape, jumps, codes[slice(*span)], span[0])

    def _held(self, stage: Stage, side: int) -> tuple[TierShape, Array]:
        """Read a whole tier into memory. If the game is over there, one block of losses stands for all."""
        shape = self._table.shape(stage.prey)
        if self._is_over(stage):
            return shape._replace(stride=0), np.full(shape.stride, -self._no_move, self._dtype)
        codes = self._space.zeros(self._index.length(stage.prey) * self._dtype.itemsize).view(self._dtype)

        def read(span: tuple[int, int]) -> None:
            codes[slice(*span)] = self._read(stage, side, *span)
            self._space.trim()

        self._run.map(read, cut((0, len(codes)), CHUNK))
        return shape, codes

    def _read(self, stage: Stage, side: int, start: int, stop: int) -> Array:
        stored = self._table.needed(stage)
        chunks = [stored.chunk(side, number) for number in range(start // CHUNK, (stop - 1) // CHUNK + 1)]
        codes = np.concatenate(chunks)[start % CHUNK :][: stop - start]
        return codes if codes.dtype == self._dtype else codes + np.sign(codes) * np.int16(_WIDER)

    def _lower(self, shape: TierShape, children: _Children, least: Array, start: int) -> None:
        self._space.trim()
        blocks, (moves, their_shape, codes) = self._index.blocks, children
        lines = new_lines(blocks), new_lines(blocks)
        lower(blocks, self._index.places, moves, shape, their_shape, codes, *lines, least, start)

    def _pass(self, shape: TierShape, prey: Array, least: Array, start: int) -> None:
        """A pass leads to the same position with the prey to move."""
        blocked = np.flatnonzero(least == self._no_move)
        passing = blocked[self._moves.passes[(start + blocked) // shape.stride]]
        least[passing] = prey[start + passing]

    def _compare(self, shape: TierShape, is_timed: bool, codes: Array, least: Array, start: int) -> Screening:
        """Compare stored codes with those that `least` implies (see `codes.py`), and count them.

        A least child of -1 is always suspect: it is lost so late that no code can express its parent's win.
        """
        due = -least - (least < 0)
        is_wrong = (codes != due if is_timed else np.sign(codes) != np.sign(due)) | (least == -1)
        found, stop = Screening(), start + len(codes)
        for block in range(start // shape.stride, (stop - 1) // shape.stride + 1):
            base, weight = block * shape.stride, int(self._index.weights[block])
            low, high = max(base, start) - start, min(base + shape.size, stop) - start
            found.checked += high - low
            found.counted += weight * (high - low)
            found.win += weight * int(np.count_nonzero(codes[low:high] > 0))
            found.loss += weight * int(np.count_nonzero(codes[low:high] < 0))
            codes[high : base + shape.stride - start] = is_wrong[high : base + shape.stride - start] = 0
        blocks, offsets = np.divmod(start + np.flatnonzero(is_wrong)[:MOST_FLAWS], shape.stride)
        found.suspects += (blocks * shape.size + offsets).tolist()
        found.longest = self._longest(codes)
        return found

    def _longest(self, codes: Array) -> int:
        """The longest win has the least code above 0, and the longest loss has the greatest code below 0."""
        unsigned, top = codes.view(f"u{codes.itemsize}"), self._no_move
        win, loss = int((unsigned - 1).min()) + 1, int(unsigned.max()) - 2 * (top + 1)
        return max(2 * (top - win) - 1, 2 * (loss + top), 0)
