"""Odds for games in which the players never interact.

Solve the one-player game and combine its distributions of lengths or scores, which avoids the product graph
of all the players.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.dice import SEAT, STAGE, WON, ChanceRules, Contest, Race
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import State, as_states
from coupsur.solvers.general.chance.chain import TAIL, Chain, Flow
from coupsur.solvers.odds_contract import EXACT, OddsSolver, Outlook
from coupsur.solvers.runtime.run import Run

_OWN_TAIL = 1e-16
_NOISE = 1e-16  # the rounding noise of a Fourier transform


class Combination(OddsSolver):
    method = "one-player-chains"
    rules: ChanceRules

    def __init__(self, rules: ChanceRules, run: Run) -> None:
        super().__init__(rules, run)
        self._flows: dict[State, tuple[Chain, Flow]] = {}

    def outlook(self, state: State) -> Outlook:
        ends, lengths, error = self._combined(state)
        finishes = lengths.sum()
        return Outlook(ends, float(lengths @ np.arange(len(lengths)) / finishes) if finishes else None, error)

    def lengths(self, state: State) -> Array:
        lengths = self._combined(state)[1]
        return lengths[: max(np.count_nonzero(np.cumsum(lengths[::-1]) > TAIL), 1)]

    def _combined(self, state: State) -> tuple[Array, Array, float]:
        seats = len(self.rules.sides)
        if state[STAGE] >= WON:
            return np.eye(seats + 2)[state[SEAT] if state[STAGE] == WON else seats], np.ones(1), 0.0
        apart = self.rules.apart(state)
        assert apart is not None
        ends, lengths = self._match(apart, state[SEAT]) if isinstance(apart, Race) else self._contest(apart)
        races = sum(apart.needed) if isinstance(apart, Race) else 1
        each = max(chain.error + flow.left for chain, flow in self._flows.values())
        return ends, lengths, float(races * seats * each + len(lengths) * np.finfo(float).eps)

    def _alone(self, rules: ChanceRules, state: State) -> tuple[Chain, Flow]:
        if state not in self._flows:
            solved = (chain for chain, _ in self._flows.values() if chain.covers(state))
            chain = next(solved, None) or Chain(rules, [state], self.run)
            if (flow := chain.flow(state, _OWN_TAIL)).left > EXACT / 1000:
                raise LimitError("a player's own game can last too long to follow to its end")
            self._flows[state] = chain, flow
        return self._flows[state]

    def _race(self, alone: ChanceRules, states: Sequence[State]) -> tuple[Array, float]:
        """For seats in the order of play: each one's chance to win on each turn, and the chance of no end."""
        solved, seats = [self._alone(alone, state) for state in states], len(states)
        rounds = max(len(flow.lengths) for _, flow in solved)
        finishing = np.array([np.pad(flow.lengths, (0, rounds - len(flow.lengths))) for _, flow in solved])
        running = (1 - finishing.cumsum(axis=1)).clip(0)
        wins = np.zeros((seats, 1 + (rounds - 1) * seats))
        for seat in range(seats):
            others = running[:seat, 1:].prod(axis=0) * running[seat + 1 :, :-1].prod(axis=0)
            wins[seat, 1 + seat :: seats] = finishing[seat, 1:] * others
        kept = np.count_nonzero(np.cumsum(wins.sum(axis=0)[::-1]) > _OWN_TAIL)
        stuck = [chain.outlook(state).ends[-1] for (chain, _), state in zip(solved, states, strict=True)]
        return wins[:, : max(kept, 1)], float(np.prod(stuck))

    def _match(self, race: Race, mover: int) -> tuple[Array, Array]:
        """The ends and lengths of a match of one or more races.

        The lengths of successive races add, so their distributions are multiplied as Fourier transforms. The
        first term of a transform is the total probability.
        """
        seats, ends = len(race.states), np.zeros(len(race.states) + 2)
        present, ends[-1] = self._race(race.alone, [*race.states[mover:], *race.states[:mover]])
        if not (more := sum(race.needed) - seats):
            ends[:seats] = np.roll(present.sum(axis=1), mover)
            return ends, present.sum(axis=0)
        fresh, stuck = self._race(race.alone, [race.alone.start] * seats)
        size = 1 << (present.shape[1] + more * fresh.shape[1]).bit_length()
        self.run.require("this match", memory=8 * size * seats * int(np.prod(race.needed)))
        spectra, later, lengths = (
            np.fft.rfft(present, size),
            np.fft.rfft(fresh, size),
            np.zeros(size // 2 + 1, complex),
        )
        matches: dict[tuple[tuple[int, ...], int], Array] = {(tuple(race.needed), mover): np.ones(1)}
        while matches:
            self.run.check_time()
            following: dict[tuple[tuple[int, ...], int], Array] = defaultdict(lambda: np.zeros(1))
            for (needed, starter), before in matches.items():
                for winner in range(seats):
                    after = before * spectra[(winner - starter) % seats]
                    if needed[winner] == 1:
                        ends[winner] += after[0].real
                        lengths += after
                    else:
                        left = tuple(races - (seat == winner) for seat, races in enumerate(needed))
                        following[left, race.starters[winner]] = (
                            following[left, race.starters[winner]] + after
                        )
                        ends[-1] += after[0].real * stuck
            matches, spectra = following, later
        turns = np.fft.irfft(lengths, size)
        return ends, np.where(turns > _NOISE, turns, 0)

    def _contest(self, contest: Contest) -> tuple[Array, Array]:
        solved, seats = [self._alone(contest.alone, state) for state in contest.states], len(contest.states)
        scored = []
        for chain, flow in solved:
            nodes = np.flatnonzero(flow.arrivals)
            scores = [contest.alone.score(state) for state in as_states(chain.graph.positions[nodes])]
            scored.append((np.array(scores, np.int64), flow.arrivals[nodes]))
        every = np.unique(np.concatenate([scores for scores, _ in scored]))
        exactly = np.array([np.bincount(np.searchsorted(every, s), p, len(every)) for s, p in scored])
        below, ends = exactly.cumsum(axis=1) - exactly, np.zeros(seats + 2)
        ends[:seats] = [exactly[seat] @ np.delete(below, seat, axis=0).prod(axis=0) for seat in range(seats)]
        finishing = [
            1 - chain.outlook(s).ends[-1] for (chain, _), s in zip(solved, contest.states, strict=True)
        ]
        ends[seats:] = max(np.prod(finishing) - ends.sum(), 0), 1 - np.prod(finishing)
        return ends, reduce(np.convolve, [flow.lengths for _, flow in solved])
