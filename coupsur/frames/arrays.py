"""The rows of an outcome table as NumPy arrays, with the legal moves and the value of each. No text is made."""

import json
from collections.abc import Iterator
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from coupsur.frames.endless import all_under_rules
from coupsur.frames.features import feature_names, features_of
from coupsur.frames.value_tables import ValueRows
from coupsur.frames.vocabularies import vocabulary_of
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import BrokenPromise, InputError, LimitError, excerpt
from coupsur.games.contract.rules import words
from coupsur.games.contract.traits import traits_of
from coupsur.model.game import Game
from coupsur.solvers.general.best_moves import moves_of
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED

Arrays: TypeAlias = dict[str, Array]
MoveForm: TypeAlias = Literal["mask", "list", "none"]

BATCH = 1 << 16
ILLEGAL = -2  # the value of a move that cannot be played, which is below a loss
ABSENT = -1  # a remoteness or a best move, where there is none
_BLANKS = {"legal": False, "move_value": ILLEGAL, "move_remoteness": ABSENT, "move_margin": 0}
_SCORE = "score"
_ALTERNATIVES = "Narrow it with `where`, take a `sample`, or go through `coupsur.array_batches`."


class ArrayRows(ValueRows):
    """The rows of the outcome table, in the same order.

    Its frames hold only each position's words and score.
    """

    def __init__(
        self, chosen: Game, where: str | None, run: Run, sample: int | None, seed: int, form: MoveForm
    ) -> None:
        if form not in get_args(MoveForm):
            raise InputError(f"`moves` is one of {', '.join(get_args(MoveForm))}, not {excerpt(str(form))}")
        super().__init__(chosen, where, run, sample, seed)
        self.rows_to_read(solve=False)  # a game that can have no table says so before its moves are listed
        self._form, self._has_points = form, traits_of(self._rules).points
        self._vocabulary = vocabulary_of(chosen, run) if form == "mask" else None
        self._plies: type[np.signedinteger] = np.int16

    def rows_of(self, positions: Array, scores: Array) -> pd.DataFrame:
        frame = pd.DataFrame(positions).assign(**{_SCORE: scores})
        if self._condition and self._condition.columns & {"position", "best_move"}:
            frame[["position", "best_move"]] = super().rows_of(positions, scores)[["position", "best_move"]]
        return frame

    def whole(self) -> Arrays:
        """All the rows at once. Each batch is written straight into its part of the arrays."""
        each = self._bytes_a_row()
        most = self.run.memory // each
        why = f"at {each:,} bytes each, the memory has room for {most:,}. {_ALTERNATIVES}"
        return self._arrays(pd.concat(self.refuse_above(most, why)))

    def in_batches(self) -> Iterator[Arrays]:
        """The rows in batches that fit in memory. A sample arrives as one large frame, and is split here."""
        size = max(1, min(BATCH, self.run.memory // (2 * self._bytes_a_row())))
        for frame in self.batches():
            for start in range(0, len(frame), size):
                yield self._arrays(frame.iloc[start : start + size])

    def _bytes_a_row(self) -> int:
        """The memory that one row needs, with the frames it is built from.

        Lists of moves are counted as they grow.
        """
        start = words([self._rules.start])
        row = self._of_positions(start, np.zeros(1, np.int32)) | self._blank_masks(1)
        grundy = sum(array.itemsize for array in self._grundy.arrays(start[:0]).values())
        return sum(array.nbytes for array in row.values()) + grundy + 2 * (start.nbytes + 12)

    def _arrays(self, frame: pd.DataFrame) -> Arrays:
        positions = np.ascontiguousarray(frame[list(range(self._rules.width))].to_numpy(np.int64))
        if max((count.longest or 0 for count in self._table.census()), default=0) >= np.iinfo(np.int16).max:
            self._plies = np.int32
        found = self._of_positions(positions, frame[_SCORE].to_numpy(np.int32))
        found |= self._grundy.arrays(positions)
        if self._form != "none":
            found |= self._of_moves(positions)
        facts = self.facts | {"rules": json.dumps(self.facts["rules"])}
        return found | feature_names(self._rules) | {name: np.array(text) for name, text in facts.items()}

    def _of_positions(self, positions: Array, scores: Array) -> Arrays:
        return features_of(self._rules, positions) | self._labels(scores)

    def _labels(self, scores: Array, prefix: str = "") -> Arrays:
        labels = {"value": np.sign(scores).astype(np.int8)}
        if self._has_points:
            labels["margin"] = scores
        else:
            sizes = np.abs(scores)
            is_timed = sizes > (END - 1 if self.run.values_only else UNTIMED)
            labels["remoteness"] = np.where(is_timed, END - sizes, ABSENT).astype(self._plies)
        return {prefix + name: array for name, array in labels.items()}

    def _of_moves(self, positions: Array) -> Arrays:
        masks, held = self._blank_masks(len(positions)), [0]

        def read(start: int) -> list[Arrays]:
            rows, listed = slice(start, start + size), []
            for parents, children, scores, ranks in self._scored_moves(positions[rows]):
                if self._vocabulary:
                    entries = self._vocabulary.numbers(positions[rows], parents, children)
                    self._mark(
                        {name: its[rows] for name, its in masks.items()}, parents, entries, scores, ranks
                    )
                else:
                    listed.append(self._listed(parents + start, children.copy(), scores))
                    held.append(sum(array.nbytes for array in listed[-1].values()))
                    self.run.require("the list of moves", memory=2 * sum(held), advice=_ALTERNATIVES)
            task.advance(len(positions[rows]))
            return listed

        size = max(1, min(BATCH, -(-len(positions) // self.run.threads)))
        with self.run.progress.task("Valuing moves", len(positions)) as task:
            parts = [part for listed in self.run.map(read, range(0, len(positions), size)) for part in listed]
        if self._vocabulary:
            return masks | {"moves": np.array(self._vocabulary.names, str)}
        empty = self._listed(np.zeros(0, np.int64), positions[:0], np.zeros(0, np.int32))
        return {name: np.concatenate([part[name] for part in (empty, *parts)]) for name in empty}

    def _listed(self, rows: Array, children: Array, scores: Array) -> Arrays:
        return {"move_row": rows, "move_words": children} | self._labels(scores, "move_")

    def _scored_moves(self, positions: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
        """Each move's row, its child, its score for the side that plays it, and its rank among that row's moves."""
        rules, table = self._rules, self._table
        endless = all_under_rules(rules, positions, np.zeros(len(positions), np.int32))
        for parents, children in moves_of(rules, positions):
            before = positions.take(parents, axis=0)
            scores = ranks = table.move_scores(before, children)
            if UNKNOWN in ranks:
                raise LimitError(f"the table of {rules.name} does not hold the result of every move")
            if self._has_points:
                keeps_turn = before[:, rules.turn_word] == children[:, rules.turn_word]
                scores = (np.where(keeps_turn, 1, -1) * table.probe(children)).astype(np.int32)
            elif rules.endless_winner is not None:
                scores = np.where(scores == 0, endless[parents], scores)
            yield parents, children, scores, ranks

    def _blank_masks(self, rows: int) -> Arrays:
        if not self._vocabulary:
            return {}
        kinds = {"legal": np.zeros(0, bool)} | self._labels(np.zeros(0, np.int32), "move_")
        shape = rows, len(self._vocabulary.names)
        masks = {name: np.full(shape, _BLANKS[name], its.dtype) for name, its in kinds.items()}
        return masks | {"best_move": np.full(rows, ABSENT, np.int32)}

    def _mark(self, masks: Arrays, parents: Array, entries: Array, scores: Array, ranks: Array) -> None:
        if ABSENT in entries:
            raise BrokenPromise(
                f"{self._rules.name} has a move that is missing from the list of all its moves"
            )
        holders = np.empty(masks["legal"].shape[1], np.int64)
        if _mark_moves(parents, entries, ranks, masks["legal"], masks["best_move"], holders):
            entries, scores = entries[entries != ABSENT], scores[entries != ABSENT]
        for name, labels in self._labels(scores, "move_").items():
            masks[name].reshape(-1)[entries] = labels


@kernel
def _mark_moves(
    parents: Array, entries: Array, ranks: Array, legal: Array, best: Array, holders: Array
) -> int:
    """Fill `legal` and `best`, and return the number of moves dropped.

    Each of `entries` becomes its index in the flattened mask. If several moves share an entry, the best is
    kept (the first among equals, as in the table) and the others become ABSENT. `holders` is scratch space:
    the move that holds each entry of the current row.
    """
    leader = dropped = 0
    for move in range(len(parents)):
        row, entry = parents[move], entries[move]
        if row != parents[leader] or move == 0 or ranks[move] > ranks[leader]:
            leader, best[row] = move, entry
        entries[move] = row * legal.shape[1] + entry
        if not legal[row, entry]:
            legal[row, entry], holders[entry] = True, move
            continue
        dropped += 1
        if ranks[move] > ranks[holders[entry]]:
            entries[holders[entry]], holders[entry] = ABSENT, move
        else:
            entries[move] = ABSENT
    return dropped
