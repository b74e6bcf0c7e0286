"""A game's vocabulary: one fixed list of its moves, so that a network can have an output for each.

A vocabulary depends on the rules alone, and never on the rows that are asked for. The families below list theirs from
their equipment. Any other game's is found by reading its whole table once.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import singledispatch

import numpy as np
from cachetools import LRUCache

from coupsur.frames.counts import solved_tiers
from coupsur.games.compiling.bits import lowest, popcount
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import Rules, State, as_states, words
from coupsur.games.equipment.board import cells_of
from coupsur.games.families.grid.rules import GridRules
from coupsur.games.families.heaps import Heaps
from coupsur.games.families.hunt.chase import HUNTERS, PREY, SIDE
from coupsur.games.families.hunt.rules import Hunt
from coupsur.games.families.pegs import Pegs
from coupsur.games.families.placement import Placement
from coupsur.games.families.takeaway import TakeAway
from coupsur.games.grouping import distinct_rows
from coupsur.model.game import Game
from coupsur.solvers.general.best_moves import moves_of
from coupsur.solvers.general.position_set import PositionSet, index_keys, locate, position_set
from coupsur.solvers.runtime.run import Run

MOST_ENTRIES = 1 << 16
MOST_SURVEYED = 20_000_000  # positions that are read to find a vocabulary
_BATCH = 1 << 16
_ADVICE = "Ask for the moves as a list, or for none, with `moves` (--moves)."
_NO_CELL = 64

_known: LRUCache[tuple[Game, str], "Vocabulary"] = LRUCache(8)


class Vocabulary(ABC):
    names: Sequence[str]

    @abstractmethod
    def numbers(self, positions: Array, parents: Array, children: Array) -> Array:
        """The entry of each move, from `positions[parents]` to `children`, as `moves_of` lists them. -1 for none."""


def vocabulary_of(chosen: Game, run: Run) -> Vocabulary:
    """The game's vocabulary. It is cached only if the game's tables can be stored."""
    rules, key = chosen.definition, (chosen, chosen.definition.fingerprint)
    if not rules.storable or key not in _known:
        _known[key] = _vocabulary(rules, run)
    return _known[key]


def _refuse_above_limit(rules: Rules, entries: int) -> None:
    if entries > MOST_ENTRIES:
        raise LimitError(
            f"{rules.name} has more than {MOST_ENTRIES:,} different moves, the most in a mask. {_ADVICE}"
        )


@kernel
def _find_changes(
    known: PositionSet, positions: Array, parents: Array, children: Array, change: Array, out: Array
) -> None:
    width = children.shape[1]
    for move in range(len(children)):
        for word in range(width):
            before, after = positions[parents[move], word], children[move, word]
            change[word], change[width + word] = before & ~after, after & ~before
        out[move] = locate(known, change, False)


def _changes(positions: Array, children: Array) -> Array:
    """The bits that each move clears, then those that it sets."""
    return np.hstack([positions & ~children, children & ~positions])


class _ByChange(Vocabulary):
    """A vocabulary for moves whose names follow from the bits that they change. Changes may share a name."""

    def __init__(self, names: Sequence[str], changes: Array) -> None:
        """`names` has the name of each change."""
        entries = {name: entry for entry, name in enumerate(dict.fromkeys(names))}
        self.names, self._entries = list(entries), np.array([*map(entries.get, names), -1])
        self._known = position_set(4 << len(changes).bit_length(), changes.shape[1])
        self._known.keys[: len(changes)] = changes
        index_keys(self._known, 0, len(changes))

    def numbers(self, positions: Array, parents: Array, children: Array) -> Array:
        found = np.empty(len(children), np.int64)
        change = np.empty(self._known.keys.shape[1], np.int64)
        _find_changes(self._known, positions, parents, children, change, found)
        return self._entries[found]


def _of_examples(rules: Rules, moves: Sequence[tuple[State, State]]) -> Vocabulary:
    """`moves` has one example of each move of the game, as the positions before and after it."""
    _refuse_above_limit(rules, len(moves))
    pairs = words(moves).reshape(len(moves), 2, rules.width)
    names = [rules.name_move(*move) for move in moves]
    return _ByChange(names, _changes(pairs[:, 0], pairs[:, 1]))


class _ByName(Vocabulary):
    """A vocabulary that looks moves up by name, which calls the game's Python code for each position."""

    def __init__(self, rules: Rules, names: Sequence[str]) -> None:
        self.names, self._rules = names, rules
        self._entries = {name: entry for entry, name in enumerate(names)}

    def numbers(self, positions: Array, parents: Array, children: Array) -> Array:
        names = _names(self._rules, positions, parents, children)
        return np.array([self._entries.get(name, -1) for name in names], np.int64)


def _names(rules: Rules, positions: Array, parents: Array, children: Array) -> Iterator[str]:
    starts, after = np.flatnonzero(np.diff(parents, prepend=-1)), as_states(children)
    bounds = [*starts.tolist(), len(after)]
    for state, start, stop in zip(as_states(positions[parents[starts]]), bounds, bounds[1:], strict=False):
        yield from rules.name_children(state, after[start:stop])


class _HeapMoves(Vocabulary):
    """The moves of a heap game, ordered by heap and then by the number taken."""

    def __init__(self, rules: Heaps) -> None:
        _refuse_above_limit(rules, rules.max_moves)
        self.names = rules.name_children(rules.start, rules.children(rules.start))
        self._firsts = np.cumsum([0, *(min(heap, rules.most) for heap in rules.start[:-1])])

    def numbers(self, positions: Array, parents: Array, children: Array) -> Array:
        taken = positions[parents] - children
        return (taken != 0) @ self._firsts + taken.sum(axis=1) - 1


class _HuntMoves(Vocabulary):
    """Drops, steps and single captures, then the chains of captures, and a pass where there is one.

    The chains are far too many to list, so those with the same two ends share an entry, `d4x*xf6`. All that end where
    they began share `x*x`.
    """

    def __init__(self, rules: Hunt) -> None:
        chase, cells = rules.chase, range(rules.board.size)
        drops = [(_NO_CELL, cell) for cell in cells if chase.drops]
        steps = [(a, b) for a in cells for b in cells_of(chase.prey_steps[a] | chase.hunter_steps[a])]
        jumps = {(cell, landing) for cell in cells for _, landing in chase.jumps[cell]}
        captures = sorted(jumps.union(*chase.ambushes))
        chains = [*_linked(jumps), (_NO_CELL, _NO_CELL)] if chase.chains else []
        name = dict(enumerate(rules.board.names)) | {_NO_CELL: ""}
        kinds = [(0, "", drops), (0, "-", steps), (1, "x", captures), (2, "x*x", chains)]
        kinds += [(0, "pass", [(_NO_CELL, _NO_CELL)])] * bool(chase.passes)
        listed = [(taken, sign, a, b) for taken, sign, ends in kinds for a, b in ends]
        self.names = [name[a] + sign + name[b] for _, sign, a, b in listed]
        self._entries = np.full((3, _NO_CELL + 1, _NO_CELL + 1), -1)  # by pieces taken, origin and landing
        for entry, (taken, _, a, b) in enumerate(listed):
            self._entries[taken, a, b] = entry

    def numbers(self, positions: Array, parents: Array, children: Array) -> Array:
        found = np.empty(len(children), np.int64)
        _find_hunt_moves(self._entries, positions, parents, children, found)
        return found


@kernel
def _find_hunt_moves(entries: Array, positions: Array, parents: Array, children: Array, out: Array) -> None:
    for move in range(len(children)):
        row = parents[move]
        side, other = positions[row, SIDE], PREY + HUNTERS - positions[row, SIDE]
        before, after = positions[row, side], children[move, side]
        origin = lowest(before & ~after) if before & ~after else _NO_CELL
        landing = lowest(after & ~before) if after & ~before else _NO_CELL
        out[move] = entries[min(popcount(positions[row, other] & ~children[move, other]), 2), origin, landing]


def _linked(jumps: set[tuple[int, int]]) -> list[tuple[int, int]]:
    """The pairs of different cells that a series of jumps can join."""
    pairs = set(jumps)
    while longer := {(a, d) for a, b in pairs for c, d in jumps if b == c} - pairs:
        pairs |= longer
    return sorted((a, b) for a, b in pairs if a != b)


@singledispatch
def _vocabulary(rules: Rules, run: Run) -> Vocabulary:
    """The names of all the moves in the game's table, in alphabetical order."""
    moves = ((rows, *listed) for rows in _every_position(rules, run) for listed in moves_of(rules, rows))
    if isinstance(rules, GridRules) and (rules.local_moves or _has_standard_names(rules)):
        return _surveyed_changes(rules, moves)
    names: set[str] = set()
    for batch in moves:
        names.update(_names(rules, *batch))
        _refuse_above_limit(rules, len(names))
    return _ByName(rules, sorted(names))


def _surveyed_changes(rules: GridRules, moves: Iterable[tuple[Array, Array, Array]]) -> Vocabulary:
    """Build a vocabulary by reading these moves. Each distinct change is named only once."""
    names, changes = list[str](), np.zeros((0, 2 * rules.width), np.int64)
    known = _ByChange(names, changes)
    for positions, parents, children in moves:
        if (is_new := known.numbers(positions, parents, children) < 0).any():
            before, after = positions[parents[is_new]], children[is_new]
            examples, _ = distinct_rows(fresh := _changes(before, after))
            names += map(str, rules.name_moves(before[examples], after[examples]))
            _refuse_above_limit(rules, len(set(names)))
            known = _ByChange(names, changes := np.vstack([changes, fresh[examples]]))
    order = np.argsort(np.array(names, str), kind="stable")
    return _ByChange([names[index] for index in order], changes[order])


def _has_standard_names(rules: GridRules) -> bool:
    return type(rules).name_move is GridRules.name_move and type(rules).name_children is Rules.name_children


def _every_position(rules: Rules, run: Run) -> Iterator[Array]:
    def refuse_above_limit(total: int) -> None:
        if total > MOST_SURVEYED:
            raise LimitError(
                f"a mask needs every move of {rules.name}, which would be sought in {total:,} positions, "
                f"and at most {MOST_SURVEYED:,} are read. {_ADVICE}"
            )

    refuse_above_limit(sum(rules.tier_size(tier) or 0 for tier in rules.tiers()))
    table, counts = solved_tiers(rules, None, run)
    refuse_above_limit(total := sum(count.win + count.draw + count.loss for count in counts))
    with run.progress.task("Listing the game's moves", total) as task:
        for count in counts:
            for positions in table.batches(count, _BATCH):
                run.check_time()
                yield positions
                task.advance(len(positions))


@_vocabulary.register
def _(rules: Heaps, run: Run) -> Vocabulary:
    return _HeapMoves(rules)


@_vocabulary.register
def _(rules: Hunt, run: Run) -> Vocabulary:
    return _HuntMoves(rules)


@_vocabulary.register
def _(rules: TakeAway, run: Run) -> Vocabulary:
    return _of_examples(rules, [((take,), (0,)) for take in rules.takes])


@_vocabulary.register
def _(rules: Pegs, run: Run) -> Vocabulary:
    return _of_examples(rules, [((jump.before,), (jump.after,)) for jump in rules.jumps])


@_vocabulary.register
def _(rules: Placement, run: Run) -> Vocabulary:
    return _of_examples(rules, [(rules.start, rules.after(rules.start, n)) for n in range(len(rules.cells))])
