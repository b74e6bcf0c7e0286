"""The odds of a game in which nobody chooses.

Every deal is played if there are few, and otherwise a sample.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.deals import is_fixed
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import ONGOING, State
from coupsur.solvers.families.battles.queues import CARDS, TRICKS, TURNS, loaded
from coupsur.solvers.families.battles.replay import END, Deals, Replayer
from coupsur.solvers.general.chance.playouts import Played, Playouts
from coupsur.solvers.general.chance.simulation import Simulation, seat_policies
from coupsur.solvers.odds_contract import OddsSolver, Outlook, Sampling
from coupsur.solvers.runtime.run import Run

# (deals, seed, count, stop) -> records, as `Replayer.sampled`
Sampler: TypeAlias = Callable[[Deals, int, int, Array], Array]

# The most deals to enumerate: by default, and with --method exact.
_MOST_DEALS_UNASKED, _MOST_DEALS = 50_000, 10**9
_BATCH = 1 << 14  # deals in one batch of that enumeration
_BATCHES = 40  # the batches in a usual simulation


@dataclass
class _Sums:
    """Totals over the games that end, and a count of the endless ones. Any thread may add to them."""

    seats: int
    games: int = 0
    cards: int = 0
    tricks: int = 0
    most_cards: int = 0
    endless: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, records: Array) -> None:
        has_ended = records[END] <= self.seats
        ended = records if has_ended.all() else records[:, has_ended]
        with self._lock:
            self.games += ended.shape[1]
            self.endless += records.shape[1] - ended.shape[1]
            self.cards += int(ended[CARDS].sum())
            self.tricks += int(ended[TRICKS].sum())
            self.most_cards = max(self.most_cards, int(ended[CARDS].max(initial=0)))

    def facts(self) -> dict[str, Any]:
        cards, tricks = (total / self.games if self.games else None for total in (self.cards, self.tricks))
        notes = []
        if self.most_cards:
            notes.append(
                f"A game that ends has {cards:,.2f} cards and {tricks:,.2f} tricks on average. "
                f"The longest had {self.most_cards:,} cards."
            )
        if self.endless:
            notes.append(f"Endless deals, each proven by a position that comes again: {self.endless:,}.")
        return {
            "expected_cards": cards,
            "expected_tricks": tricks,
            "most_cards": self.most_cards if self.games else None,
            "endless_games": self.endless,
            "endless_proven": True,
            "note": " ".join(notes) or None,
        }


class _Forced(OddsSolver):
    """The base of both solvers: every move is forced."""

    replayer: Replayer

    def choose(self, state: State) -> int:
        return 0

    def is_blocked(self, state: State) -> bool:
        """Whether the game has entered its cycle."""
        if not is_fixed(self.rules, state):
            return False
        _, lead_in, period = self.replayer.course(loaded(self.replayer.rules, state))
        return period is not None and not lead_in.turns


class EveryDeal(_Forced):
    """All the orders of the unknown cards' kinds are equally likely, so counting them gives exact odds."""

    method = "playing-every-deal"

    def __init__(self, replayer: Replayer, run: Run, most: int) -> None:
        super().__init__(replayer.rules, run)
        self.replayer, self._most = replayer, most
        self._tallies: dict[bytes, tuple[Array, Array, _Sums]] = {}

    def _total(self, state: State) -> int:
        return self.replayer.deals(state).total() if self.rules.result(state) == ONGOING else 1

    def covers(self, state: State) -> bool:
        is_certain = not self.replayer.rules.shuffles or self.rules.result(state) != ONGOING
        return is_certain and self._total(state) <= self._most

    def outlook(self, state: State) -> Outlook:
        ends, lengths, sums = self._tally(state)
        turns = float(lengths @ np.arange(len(lengths)) / sums.games) if sums.games else None
        return Outlook(ends / ends.sum(), turns, error=float(np.finfo(float).eps))

    def lengths(self, state: State) -> Array:
        ends, lengths, _ = self._tally(state)
        return lengths / ends.sum()

    def facts(self, state: State) -> dict[str, Any]:
        return self._tally(state)[2].facts() | {"deals": self._total(state)}

    def _tally(self, state: State) -> tuple[Array, Array, _Sums]:
        deals, total, seats = self.replayer.deals(state), self._total(state), len(self.rules.sides)

        def play(first: int) -> tuple[Array, Array]:
            count = min(_BATCH, total - first)
            if total == 1:  # a finished game also counts as one deal, whatever its unknown cards
                records = self.replayer.sampled(deals, 0, 1, self.run.stop)
            else:
                records = self.replayer.listed(deals, first, count, self.run.stop)
            sums.add(records)
            task.advance(count)
            turns = records[TURNS, records[END] <= seats]
            return np.bincount(records[END], minlength=seats + 2), np.bincount(turns, minlength=1)

        if (key := deals.game.tobytes()) not in self._tallies:
            ends, lengths, sums = np.zeros(seats + 2, np.int64), np.zeros(1, np.int64), _Sums(seats)
            with self.run.progress.task("Playing every deal", total) as task:
                for its_ends, its_lengths in self.run.ahead(play, range(0, total, _BATCH)):
                    lengths = np.pad(lengths, (0, max(len(its_lengths) - len(lengths), 0)))
                    lengths[: len(its_lengths)] += its_lengths
                    ends += its_ends
            self._tallies[key] = ends, lengths, sums
        return self._tallies[key]


class _RandomDeals(Playouts):
    def __init__(self, replayer: Replayer, sampler: Sampler, batch: int) -> None:
        super().__init__(replayer.rules, np.zeros(0, np.int64))
        self._sampler, self.batch = sampler, batch
        self.begun: dict[State, tuple[Deals, _Sums]] = {}

    def play(self, state: State, seed: int, games: int, is_long_run: bool, stop: Array) -> Played:
        deals, sums = self.begun[state]
        sums.add(records := self._sampler(deals, seed, games, stop))
        return Played(records[END], records[TURNS], int(records[TURNS].sum()))

    def branch_of(self, state: State, picked: int) -> int:
        return picked


class SampledDeals(_Forced, Simulation):
    def __init__(
        self, replayer: Replayer, sampler: Sampler, batch: int, run: Run, sampling: Sampling
    ) -> None:
        self.replayer, self._random_deals = replayer, _RandomDeals(replayer, sampler, batch)
        Simulation.__init__(self, replayer.rules, run, sampling, self._random_deals)
        self._is_open = sampling.is_open
        self._simulated: dict[bytes, State] = {}

    def _alike(self, state: State) -> State:
        """The simulated position that stands for `state`.

        Positions whose cards are of the same kinds share a simulation.
        """
        deals = self.replayer.deals(state)
        if (key := deals.game.tobytes()) not in self._simulated:
            self._random_deals.begun[state] = deals, _Sums(len(self.rules.sides))
            super().outlook(state)
            self._simulated[key] = state
        return self._simulated[key]

    def outlook(self, state: State) -> Outlook:
        return super().outlook(self._alike(state))

    def lengths(self, state: State) -> Array:
        return super().lengths(self._alike(state))

    def facts(self, state: State) -> dict[str, Any]:
        _, sums = self._random_deals.begun[self._alike(state)]
        return sums.facts() | ({"undecided": 0} if self._is_open else {})


def solver_for(
    replayer: Replayer,
    sampler: Sampler,
    usual_games: int,
    state: State,
    run: Run,
    method: str,
    sampling: Sampling,
) -> OddsSolver:
    """`sampler` plays random deals, of which `usual_games` take a second at most."""
    rules = replayer.rules
    seat_policies(rules, sampling.policy)
    exact = EveryDeal(replayer, run, _MOST_DEALS if method == "exact" else _MOST_DEALS_UNASKED)
    if method != "simulate" and exact.covers(state):
        return exact
    if method == "exact" and rules.shuffles:
        raise LimitError(
            "shuffled tricks allow too many games for exact odds. Leave out --method, or use pickup=ordered"
        )
    if method == "exact":
        total = replayer.deals(state).total()
        raise LimitError(f"exact odds would take {total:.2g} deals, and at most {_MOST_DEALS:,} are played")
    games = sampling.games or usual_games
    return SampledDeals(replayer, sampler, usual_games // _BATCHES, run, sampling._replace(games=games))
