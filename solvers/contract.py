"""The interfaces of solvers for games with values: an `Engine` scores positions, a `Table` stores them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import ONGOING, Rules, State, Tier, as_states
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED, backed_up

# How far an answer can be trusted: it is a proof, a figure within a known error, a figure from a sample, or a
# search's guess.
Basis: TypeAlias = Literal["proof", "exact", "estimate", "search"]
# Takes an array of scores, and returns a boolean mask of those that are wanted.
ScoreTest: TypeAlias = Callable[[Array], Array]
# Returns the wanted positions of one part of a tier. Given a number, it thins them to about that many.
Stretch: TypeAlias = Callable[[int | None], Array]

PROOF_FORMAT = 1  # the format of proofs for games of laying pieces
GENERAL_PROOF_FORMAT = 2  # the format of all other proofs, and the latest one
LONGEST_LINE = 1000
LONGEST_DRAWN_LINE = 20
_MOST_COMPARED = 300
_ROWS_A_STRETCH = 1 << 16


@dataclass(frozen=True)
class Verdict:
    score: int = UNKNOWN
    best: State | None = None  # the position after a best move; only a guess while the score is UNKNOWN
    estimate: dict[str, Any] | None = None  # what an unfinished search believes; never a result


class Engine(ABC):
    """Scores positions, counting endless play as a draw.

    At a limit it raises LimitError, unless it has an estimate to give.
    """

    method: str
    ranks_draws: ClassVar[bool] = False  # whether it is cheap to value every reply to every move
    extras: ClassVar[tuple[str, ...]] = ()  # the further questions that `facts` answers

    def __init__(self, rules: Rules, run: Run) -> None:
        self.rules = rules
        self.run = run
        self.alternating = len(rules.sides) > 1  # false for a puzzle

    @abstractmethod
    def scores(self, states: Sequence[State]) -> Array:
        """The score of each position, finished ones included. UNKNOWN where a limit left it open."""

    def bulk_scores(self, positions: Array) -> Array:
        """As `scores`, for an array with one position in each row."""
        return self.scores(as_states(positions))

    def scores_for(self, side: int, states: Sequence[State]) -> Array:
        """Each position's score for this side, whoever is to move.

        As `scores` if positions do not record the turn.
        """
        return self._turned_to(side, states, self.scores(states))

    def _turned_to(self, side: int, states: Sequence[State], scores: Array) -> Array:
        return np.where([self.rules.side_to_move(state) in (side, None) for state in states], scores, -scores)

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        """Each move, and its score for the side that plays it."""
        children = self.rules.children(state)
        scores = self.scores(children) if children else np.zeros(0, np.int32)
        if (hero := self.rules.hero) is not None:  # the turn may stay with the same party
            mine = self._turned_to(hero, children, scores)
            scores = -mine if self.rules.side_to_move(state) == hero else mine
        return children, backed_up(scores, self.alternating)

    def verdict(self, state: State) -> Verdict:
        """The score of an unfinished position, and a best move."""
        score = int(self.scores([state])[0])
        children, scores = self.move_scores(state)
        return Verdict(score, children[int(np.argmax(scores))])

    def solve(self, state: State) -> Verdict:
        result = self.rules.result(state)
        return self.verdict(state) if result == ONGOING else Verdict(result * END)

    def traps(self, children: Sequence[State], scores: Array) -> dict[State, int]:
        """For each move that draws, how many of the opponent's replies lose."""
        if not self.ranks_draws or self.rules.hero is not None:  # after an extra turn, no opponent replies
            return {}
        replies = {
            child: self.rules.children(child)
            for child, score in zip(children, scores, strict=True)
            if not score
        }
        every = [reply for listed in replies.values() for reply in listed]
        loses = iter(self.scores(every) > 0 if every else ())
        return {child: int(sum(islice(loses, len(listed)))) for child, listed in replies.items()}

    def advise(self, state: State) -> Verdict:
        """As `solve`, but in a draw, pick the drawing move that gives the opponent most losing replies."""
        verdict = self.solve(state)
        if verdict.score == 0 and self.ranks_draws and (traps := self.traps(*self.move_scores(state))):
            return Verdict(0, max(traps, key=traps.__getitem__))
        return verdict

    def resist(self, state: State) -> Verdict:
        """As `advise`, but in a loss of unknown remoteness, leave the winner the most replies."""
        verdict = self.advise(state)
        if verdict.score != -UNTIMED or not self.alternating:
            return verdict
        children = self.rules.children(state)[:_MOST_COMPARED]
        return Verdict(verdict.score, max(children, key=lambda child: len(self.rules.children(child))))

    def choose(self, state: State, history: Sequence[State] = (), depth: int | None = None) -> State:
        """The move to play in an unfinished game, on a fresh clock.

        A search looks at most `depth` plies ahead, and counts a return to a position in `history` as a draw.
        """
        self.run.begin()
        return self.resist(state).best or self.rules.children(state)[0]

    def line(self, state: State, verdict: Verdict) -> list[State]:
        """The positions of a best line: to the end, to a repetition, or as far as the limits allow."""
        line: list[State] = []
        seen = {state}
        longest = LONGEST_LINE if verdict.score else LONGEST_DRAWN_LINE
        while verdict.best is not None and verdict.score != UNKNOWN and len(line) < longest:
            repeats = verdict.best in seen
            seen.add(verdict.best)
            line.append(verdict.best)
            if repeats or self.run.is_overdue():
                break
            verdict = self.solve(line[-1])
        return line

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        """Further JSON fields of the answer. `reason` and `note` are sentences for people."""
        return {}

    def held_bytes(self) -> int:
        """About how much memory the engine keeps between questions."""
        return 0

    def prepare(self, states: Sequence[State]) -> None:  # noqa: B027
        """Get ready for many positions that will then be asked one by one."""


class Count(NamedTuple):
    tier: Tier
    win: int
    draw: int
    loss: int
    longest: int | None = None  # the largest remoteness
    longest_at: State | None = None  # a position that has it, where the table records one


class Table(ABC):
    """Solved tiers. Its rows are exactly the positions that `census` counts."""

    method = "exhaustive"
    counting = "every arrangement, reachable or not, with mirror images counted apart"

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @abstractmethod
    def probe(self, positions: Array) -> Array:
        """The score of each position. UNKNOWN for one that the table does not hold."""

    def move_scores(self, positions: Array, children: Array) -> Array:
        """The score, for the mover, of each move from a position to the child in the same row."""
        scores, hero, turn = self.probe(children), self.rules.hero, self.rules.turn_word
        if hero is not None:  # the turn may stay with the same party
            scores = np.where((positions[:, turn] == hero) == (children[:, turn] == hero), -scores, scores)
        return backed_up(scores, len(self.rules.sides) > 1)

    @abstractmethod
    def census(self) -> list[Count]: ...

    def rows(self, tier: Tier, indexes: Array) -> Array:
        """The positions of a tier that have these row numbers, which must ascend."""
        return self.rules.unrank(tier, indexes)

    def batches(self, count: Count, size: int) -> Iterator[Array]:
        total = count.win + count.draw + count.loss
        for start in range(0, total, size):
            yield self.rows(count.tier, np.arange(start, min(start + size, total)))

    def stretches(self, count: Count, wanted: ScoreTest) -> list[Stretch]:
        """Split a tier into stretches, each of which returns its rows whose scores are wanted.

        Any thread can read a stretch, and each row is in exactly one. A table that stores its scores in row
        order can override this to scan them, and build only the wanted positions.
        """
        total = count.win + count.draw + count.loss

        def read(start: int, most: int | None) -> Array:
            positions = self.rows(count.tier, np.arange(start, min(start + _ROWS_A_STRETCH, total)))
            return thinned(positions[wanted(self.probe(positions))], most)

        return [partial(read, start) for start in range(0, total, _ROWS_A_STRETCH)]


def thinned(rows: Array, most: int | None) -> Array:
    """At most `most` of the rows, evenly spread."""
    return rows if most is None or len(rows) <= most else rows[np.arange(most) * len(rows) // most]


def untimed(scores: Array) -> Array:
    """Forget remoteness."""
    return np.where(scores == UNKNOWN, UNKNOWN, np.sign(scores) * UNTIMED).astype(np.int32)
