"""Track the proven bounds on a position's score, and choose the next null-window test.

Tests first settle who wins, and then how soon.
"""

from dataclasses import dataclass

import numpy as np

from coupsur.games.contract.rules import Rules, State
from coupsur.solvers.general.alphabeta.proving.bounds import TOP
from coupsur.solvers.scores import END, UNKNOWN, UNTIMED


@dataclass
class Goal:
    """The prover's progress on one position.

    `lower` and `upper` are short scores, as defined in `bounds.py`.
    """

    state: State
    side: int  # which of the two parties is to move
    symmetric: bool
    values_only: bool
    # If False, tests ask for a win within N plies, and do not search to the end.
    is_direct: bool
    seems_lost: bool = False
    lower: int = -TOP - 1  # `move` is proven to score at least this
    upper: int = TOP
    move: int = -1
    stride: int = 1  # by how many plies the next test shortens a win; 0 once `upper` is known to be the score
    attempts: int = 0  # attempts made so far at the next test
    nodes: int = 0
    cost: int = 0  # `nodes`, plus the overhead of starting each attempt, counted in nodes

    @property
    def score(self) -> int:
        """What is proven so far, as a score of `scores.py`."""
        if self.lower == self.upper:
            return self.lower + int(np.sign(self.lower)) * (END - TOP)
        return UNTIMED if self.lower > 0 else -UNTIMED if self.upper < 0 <= self.move else UNKNOWN

    @property
    def is_settled(self) -> bool:
        return self.lower == self.upper or (self.values_only and self.score != UNKNOWN)

    def score_after(self, rules: Rules, child: State) -> int:
        """The score of the position that the settled move leads to, for its side to move."""
        score, hero, turn = self.score, rules.hero, rules.turn_word
        score += int(np.sign(score)) * (abs(score) > UNTIMED)
        return score if hero is not None and (self.state[turn] == hero) == (child[turn] == hero) else -score

    def expect(self, score: int, guess: int) -> None:
        """Take a hint: the position's `score` if it is already proven, or else UNKNOWN and a `guess`.

        With a proven score, only a move that achieves it is left to find.
        """
        self.seems_lost = (guess if score == UNKNOWN else score) < 0
        if score != UNKNOWN and abs(score) != UNTIMED and (score or self.is_direct):
            self.upper, self.stride = score - int(np.sign(score)) * (END - TOP), 0

    def next_need(self) -> int:
        """The threshold of the next test, which asks whether the score is at least this.

        The first win to be proven is often close to the quickest, so tests start next to it and move away in
        growing strides. When the proof is not direct, each side in turn is tested for the quickest win not
        yet ruled out.
        """
        if self.stride == 0:
            return self.upper
        if not self.is_direct:
            return self.upper if self.upper > -self.lower - 1 else max(self.lower, -TOP) + 1
        if self.lower < 0 <= self.upper and (self.seems_lost or self.upper == 0):
            return 0
        if self.lower < 1 <= self.upper:
            return 1
        middle = (self.lower + self.upper + 1) // 2
        if self.lower > 0:
            return min(self.lower + self.stride, middle)
        return max(self.upper + 1 - self.stride, middle)

    def narrow(self, need: int, score: int, move: int) -> None:
        """Record the result of a test.

        `score` is a lower bound if it reaches `need`, and otherwise an upper bound.
        """
        self.stride *= 2 if self.score != UNKNOWN else 1
        self.attempts = 0
        if score >= need:
            self.lower, self.move = score, move
        else:
            self.upper, self.move = score, move if self.lower < -TOP else self.move
