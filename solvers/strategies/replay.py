"""Replay a strategy against every defence, using only the game's rules and nothing from a solver or a table.

Each row claims a score for its side. The claim holds if, after the row's move, every line of the opponent's
either ends the game at least that well or reaches a row that claims as much. A win in N plies must lead to a
quicker win, and a win with no remoteness must not lead back to itself. A loss claims nothing, but every reply
to its move must still have a row.
"""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.addresses import judge
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.errors import BadProof, LimitError, TimeUp
from coupsur.games.contract.rules import LOSS, ONGOING, as_states, margins_of, words
from coupsur.games.contract.traits import traits_of
from coupsur.games.grouping import distinct_rows
from coupsur.solvers.general.best_moves import best_of_each, moves_of
from coupsur.solvers.general.calls import Kernels, bind
from coupsur.solvers.general.multiplayer import contest
from coupsur.solvers.general.walk import Walk
from coupsur.solvers.registry import family_of, load
from coupsur.solvers.scores import END, UNTIMED, remoteness_of
from coupsur.solvers.strategies.contract import PLAIN_POSITIONS, Marks
from coupsur.solvers.strategies.hashed_marks import HashedMarks

NOTHING = -END  # the claim of a loss
_SLICE = 1 << 12  # positions, whose replies stay in the processor's cache
_AT_THE_ROOT = "where play starts. If it is for another side or another start, give --side or --from"
_MOST_TURNS = 100  # the most moves that the opponents may play in a row


class Claims(NamedTuple):
    """Some rows of a strategy."""

    positions: Array
    scores: Array
    children: Array | None = None  # after each row's move, which is legal
    ends_here: Array | None = None  # marks the rows where the strategy stops, and a search takes over


Reader = Callable[[bool], Claims]  # reads one batch; the argument says whether to include the moves


@kernel
def _outcomes(game: Kernels, positions: Array, out: Array) -> None:
    """The outcome of each position, given that it has no move."""
    for row in range(len(positions)):
        outcome = judge(game.outcome, game.data, positions[row])
        out[row] = LOSS if outcome == ONGOING else outcome


class Replay:
    def __init__(self, walk: Walk, side: int, drawn: int, rows: int) -> None:
        """`drawn` is the score that the rules give this side for a draw, and for endless play."""
        self._walk, self._rules, self._run, self._side, self._drawn = walk, walk.rules, walk.run, side, drawn
        self._rows, self._has_points = rows, traits_of(walk.rules).points
        self._reads_turn = len(walk.rules.sides) > 2 or traits_of(walk.rules).reads_turn
        self._own, self._answered = self._marks(side), self._marks(1 - side)
        self._searched: list[int] = []
        self._noting = threading.Lock()
        self._links: list[Array] | None = None  # edges between rows, kept only if a claimed win might cycle

    def _marks(self, side: int) -> Marks:
        module = family_of(self._rules).marks if self._rows > PLAIN_POSITIONS else None
        compact = load(module).marks(self._rules, self._walk.root, side, self._run) if module else None
        return HashedMarks(self._rules, self._run, False) if compact is None else compact

    @property
    def searched(self) -> int:
        """How many positions were left to a search."""
        return sum(self._searched)

    def secured(self, readers: Sequence[Reader]) -> int:
        """The score that the rows secure from the root. Raise BadProof if one of them does not hold."""
        seen: set[int] = set()

        def enter(rows: Claims) -> None:
            self._own.add(rows.positions)
            seen.update(np.unique(rows.scores).tolist())

        self._each("Reading the strategy", readers, False, enter)
        self._claims = np.array(sorted(seen), np.int32)
        if len(seen) > 1:
            kind = np.min_scalar_type(len(seen))
            self._run.require("the replay", memory=len(self._own) * kind.itemsize)
            # The extra last item is read for the number -1.
            self._codes = np.full(len(self._own) + 1, len(seen) - 1, kind)
            self._each("Reading the values", readers, False, self._note)
        if self._rules.can_cycle and self._drawn <= 0 and any(0 < claim <= UNTIMED for claim in seen):
            self._links = [np.zeros((2, 0), np.int64)]
        root, is_ours = words([self._walk.root]), np.array([self._walk.turn == self._side])
        [score] = self._worths(root, is_ours, np.array([-1]), 0).tolist()
        self._each("Replaying the strategy", readers, True, self._check)
        self._refuse_circles(readers)
        return int(score)

    def _each(
        self, label: str, readers: Sequence[Reader], moves: bool, work: Callable[[Claims], None]
    ) -> None:
        with self._run.progress.task(label, self._rows) as task:

            def read(reader: Reader) -> None:
                rows = reader(moves)
                for start in range(0, len(rows.scores), _SLICE):
                    if not self._run.stop[0]:
                        work(
                            Claims._make(its if its is None else its[start : start + _SLICE] for its in rows)
                        )
                        task.advance(len(rows.scores[start : start + _SLICE]))

            self._run.map(read, readers)

    def _note(self, rows: Claims) -> None:
        """Record each position's claim.

        A player may follow any row of the position or its images, so the least counts.
        """
        numbers, codes = self._own.numbers(rows.positions), np.searchsorted(self._claims, rows.scores)
        with self._noting:
            np.minimum.at(self._codes, numbers, codes.astype(self._codes.dtype))

    def _check(self, rows: Claims) -> None:
        assert rows.children is not None
        targets, worths = rows.children, np.full(len(rows.scores), END + 1, np.int32)
        is_played = np.ones(len(targets), bool) if rows.ends_here is None else ~rows.ends_here
        if not is_played.all():
            worths[~is_played] = self._search(targets[~is_played])
        elif len(self._claims) == 1 and self._links is None and len(self._rules.sides) == 2:
            # If all rows claim the same score, each target needs to be followed only once.
            is_played = self._answered.add(targets)
            is_played[~is_played] = ~self._answered.holds(targets[~is_played])
        played = np.flatnonzero(is_played)
        owners = played if self._links is None else self._own.numbers(rows.positions[played])
        targets = targets.take(played, 0)
        worths[played] = self._worths(targets, self._are_ours(targets, True), owners, 0)
        if (falls_short := _a_ply_earlier(worths) < rows.scores).any():
            row = int(falls_short.argmax())
            state, child = as_states(np.stack([rows.positions[row], rows.children[row]]))
            raise BadProof(
                f"in {self._rules.write(state)}, it claims {self._worded(rows.scores[row])}, but after "
                f"{self._rules.name_move(state, child)} it has only {self._worded(_a_ply_earlier(worths)[row])}"
            )

    def _search(self, targets: Array) -> Array:
        if not (checker := family_of(self._rules).leaf_checker):
            raise BadProof(f"it stops before the end, and in {self._rules.name} no search goes on from there")
        self._searched.append(len(targets))
        return np.where(load(checker)(self._rules, targets, self._run), NOTHING, UNTIMED + 1)

    def _are_ours(self, children: Array, was_ours: bool) -> Array:
        if self._reads_turn:
            return children[:, self._rules.turn_word] % len(self._rules.sides) == self._side
        return np.full(len(children), not was_ours or len(self._rules.sides) == 1)

    def _worths(self, positions: Array, are_ours: Array, owners: Array, turns: int) -> Array:
        """The score that the rows secure in each position.

        `owners` holds the number of the row that led to each.
        """
        if are_ours.all():
            return self._claimed(positions, owners)
        worths, theirs = np.empty(len(positions), np.int32), np.flatnonzero(~are_ours)
        if are_ours.any():
            worths[are_ours] = self._claimed(positions[are_ours], owners[are_ours])
        distinct = alike = theirs
        if turns:  # the opponents move again, and may reach one position by several orders of moves
            keys = np.column_stack([positions[theirs], owners[theirs] * (self._links is not None)])
            examples, groups = distinct_rows(keys)
            alike = (distinct := theirs[examples])[groups]
        for some in np.split(distinct, range(_SLICE, len(distinct), _SLICE)):
            worths[some] = self._least(positions.take(some, 0), owners[some], turns + 1)
        worths[theirs] = worths[alike]
        return worths

    def _least(self, positions: Array, owners: Array, turns: int) -> Array:
        """For each position with an opponent to move, the worst score that its moves lead to."""
        self._run.check_time()
        if self._run.stop[0]:
            raise TimeUp("the replay was stopped")
        if turns > _MOST_TURNS:
            raise LimitError(
                f"the opponent can move more than {_MOST_TURNS} times running, which is the limit"
            )
        worths, is_over = np.empty(len(positions), np.int32), np.ones(len(positions), bool)
        for parents, children in moves_of(self._rules, positions):
            its = parents if self._links is None else owners[parents]
            after = self._worths(children, self._are_ours(children, False), its, turns)
            worst = best_of_each(parents, -after)
            worths[parents[worst]], is_over[parents[worst]] = _a_ply_earlier(after[worst]), False
        if is_over.any():
            worths[is_over] = self._results(positions[is_over], False)
        return worths

    def _claimed(self, positions: Array, owners: Array) -> Array:
        if len(self._claims) > 1 or self._links is not None:
            is_held = (numbers := self._own.numbers(positions)) >= 0
        else:
            is_held = self._own.holds(positions)
        if len(self._claims) > 1:
            worths = self._claims[self._codes[numbers]]
        else:
            worths = np.full(len(positions), self._claims.max(initial=NOTHING), np.int32)
        if self._links is not None:
            self._links.append(np.stack([owners, numbers])[:, (owners >= 0) & is_held & (worths > 0)])
        if not is_held.all():
            missing = positions[~is_held]
            for parents, _ in moves_of(self._rules, missing):
                if len(parents):
                    [state] = as_states(missing[parents[:1]])
                    where = _AT_THE_ROOT if state == self._walk.root else "which can arise"
                    raise BadProof(f"it has no row for {self._rules.write(state)}, {where}")
            worths[~is_held] = self._results(missing, True)
        return worths

    def _results(self, positions: Array, are_ours: bool) -> Array:
        rules = self._rules
        if self._has_points:
            return np.array([margins_of(rules, state)[self._side] for state in as_states(positions)])
        outcomes = np.empty(len(positions), np.int64)
        judged = contest(rules, self._side) if len(rules.sides) > 2 else rules
        _outcomes(bind(judged, "outcome"), np.ascontiguousarray(positions), outcomes)
        return np.where(outcomes == 0, self._drawn, outcomes * (END if are_ours else -END))

    def _refuse_circles(self, readers: Sequence[Reader]) -> None:
        if self._links is None:
            return
        from scipy.sparse import coo_array, csgraph

        origins, targets = np.concatenate(self._links, axis=1)
        graph = coo_array((np.ones(len(origins), bool), (origins, targets)), (len(self._own),) * 2).tocsr()
        circles = csgraph.connected_components(graph, connection="strong")[1]
        circling = origins[circles[origins] == circles[targets]]

        def find(rows: Claims) -> None:
            for state in as_states(rows.positions[np.isin(self._own.numbers(rows.positions), circling)]):
                raise BadProof(
                    f"in {self._rules.write(state)}, it claims a win, but play can come back there"
                )

        if len(circling):
            self._each("Finding the circle", readers, False, find)

    def _worded(self, score: int) -> str:
        if self._has_points and score != NOTHING:
            return f"a margin of {score}"
        if score <= 0:
            return "a loss" if score else "a draw"
        return "a win with no remoteness" if (plies := remoteness_of(score)) is None else f"a win in {plies}"


def _a_ply_earlier(scores: Array) -> Array:
    return scores - (scores > UNTIMED)
