"""Bouchon, by simulation. With n players the ranks are 0 to n - 1, and the joker is n."""

import math
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array, kernel, step
from coupsur.games.equipment.noise import one_of
from coupsur.solvers.families.reflexes import reactions
from coupsur.solvers.families.reflexes.reactions import reaction, slips
from coupsur.solvers.general.skill_simulation import SkillSimulation
from coupsur.solvers.odds_contract import LONGEST_GAME, Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import Advice, wants_exact

_FAMILY = 4
_ANY = -1  # no particular card has to be passed first
# After _STALE_ROUNDS rounds, one pass in _ONE_IN is random, which breaks deadlocks.
_STALE_ROUNDS, _ONE_IN = 12, 4
_MISSED = 100.0  # what missing the call adds to the logarithm of a time


class _Trial(NamedTuple):
    turn: int
    hand: tuple[int, ...]
    passed: int


@step
def _has_family(hand: Array) -> bool:
    most = 0
    for rank in range(len(hand) - 1):
        most = max(most, hand[rank])
    return bool(most + hand[-1] >= _FAMILY)


@step
def _deal(hands: Array, pack: Array, known: Array, first: int, luck: Array) -> int:
    """Deal the hands.

    `pack` has the cards that are not `known`. Return the first seat to hold a family, or the number of seats
    if none does.
    """
    seats, dealt, caller = len(hands), 0, len(hands)
    for later in range(seats):
        seat = (first + later) % seats
        for rank in range(seats + 1):
            hands[seat, rank] = 0
        for card in range(_FAMILY + (later == 0)):
            if later == 0 and len(known):
                hands[seat, known[card]] += 1
                continue
            drawn = dealt + one_of(luck, len(pack) - dealt)
            pack[dealt], pack[drawn] = pack[drawn], pack[dealt]
            hands[seat, pack[dealt]] += 1
            dealt += 1
        if caller == seats and _has_family(hands[seat]):
            caller = seat
    return caller


@step
def _card_to_pass(hand: Array, received: Array, is_thoughtful: bool, luck: Array) -> int:
    """A thoughtful player passes its rarest rank.

    Among equals it keeps the one received last, since the neighbour is shedding that rank and more of it may
    follow.
    """
    chosen, least, equals = 0, math.inf, 0
    for rank in range(len(hand) - is_thoughtful):
        merit = hand[rank] * LONGEST_GAME + received[rank] if is_thoughtful else 0
        if hand[rank] and merit <= least:
            equals = hand[rank] + (equals if merit == least else 0)
            chosen, least = rank if one_of(luck, equals) < hand[rank] else chosen, merit
    return chosen


@step
def _slowest(players: Array, caller: int, luck: Array) -> int:
    slowest, latest = 0, -math.inf
    for seat in range(players.shape[1]):
        time = reaction(players, seat, luck) + _MISSED * slips(players, seat, luck)
        if seat != caller and time > latest:
            slowest, latest = seat, time
    return slowest


@kernel
def _play_games(
    players: Array,
    plays_best: Array,
    start: tuple,
    hands: Array,
    received: Array,
    luck: Array,
    how: Array,
    turns: Array,
) -> None:
    """Play the games. Unusually, `how` records the seat that loses."""
    (first, known, forced, pack), seats = start, len(hands)
    for game in range(len(how)):
        caller = _deal(hands, pack, known, first, luck)
        while len(known) and caller < seats:  # redeal, since a game in progress has had no call
            caller = _deal(hands, pack, known, first, luck)
        for cell in range(received.size):
            received[cell // (seats + 1), cell % (seats + 1)] = 0
        seat, passes = first, 0
        while caller == seats and passes < LONGEST_GAME:
            is_stale = passes > _STALE_ROUNDS * seats and not one_of(luck, _ONE_IN)
            card = _card_to_pass(hands[seat], received[seat], plays_best[seat] and not is_stale, luck)
            card = card if passes or forced == _ANY else forced
            hands[seat, card] -= 1
            seat, passes = (seat + 1) % seats, passes + 1
            hands[seat, card] += 1
            received[seat, card] = passes
            caller = seat if _has_family(hands[seat]) else seats
        how[game], turns[game] = _slowest(players, caller, luck) if caller < seats else seats + 1, passes


class Corks(SkillSimulation):
    rules: Any

    def __init__(self, rules: Any, run: Run, sampling: Sampling) -> None:
        super().__init__(
            rules, run, sampling, self._play, reactions.USUAL_GAMES, reactions.GAMES_A_BATCH // 4
        )

    def _play(self, state: Any, *arrays: Array) -> None:
        seats, known = len(self.rules.sides), np.array(state.hand, np.int64)
        pack = np.repeat(
            np.arange(seats + 1), np.append([_FAMILY] * seats, 1) - np.bincount(known, minlength=seats + 1)
        )
        start = state.turn, known, getattr(state, "passed", _ANY), pack
        room = np.zeros((2, seats, seats + 1), np.int64)
        _play_games(reactions.players_of(self.rules), self.plays_best, start, *room, *arrays)

    def outlook(self, state: Any) -> Outlook:
        """Convert losses to shares: the seats that do not lose a game share it equally."""
        losses, seats = super().outlook(state), len(self.rules.sides)
        assert losses.sample is not None
        ended, within = 1 - losses.ends[-1], losses.sample.ends
        shares = np.append((ended - losses.ends[:seats]) / (seats - 1), losses.ends[seats:])
        bounds = [
            (max(ended - high, 0) / (seats - 1), (ended - low) / (seats - 1)) for low, high in within[:seats]
        ]
        return losses._replace(ends=shares, sample=losses.sample._replace(ends=bounds + within[seats:]))

    def facts(self, state: Any) -> dict[str, Any]:
        return {"lose": super().outlook(state).ends[:-2].tolist()}

    def advice(self, state: Any) -> Advice:
        if not state.hand:
            return Advice(sentences=["For the card to pass, give your five, as in `hand: A A 2 3 joker`."])
        cards, rows = sorted(set(state.hand)), []
        for done, card in enumerate(cards):
            with self.run.sharing(1 / (len(cards) - done)):
                losses = super().outlook(_Trial(state.turn, state.hand, card))  # type: ignore[arg-type]
            assert losses.sample is not None
            low, high = losses.sample.ends[state.turn]
            rows.append(
                {
                    "move": self.rules.card_names[card],
                    "lose": float(losses.ends[state.turn]),
                    "margin_of_error": (high - low) / 2,
                }
            )
        rows.sort(key=lambda row: row["lose"])
        close = [
            row["move"]
            for row in rows[1:]
            if row["lose"] - rows[0]["lose"] < math.sqrt(2) * row["margin_of_error"]
        ]
        also = f" The sample cannot tell it from {' or '.join(close)}." * bool(close)
        return Advice(rows[0]["move"], [f"Pass {rows[0]['move']}.{also}"], rows)


def odds_solver(rules: Any, state: Any, run: Run, method: str, sampling: Sampling) -> Corks:
    wants_exact(rules, method, sampling, "for its many hands")
    return Corks(rules, run, sampling)
