"""The odds of a game of simultaneous rounds, always from what the seat to move can see."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import ONGOING, Rules, State, observation
from coupsur.games.families.cards.showdown import FIGURES, KINDS, LAID, NO_CARD, PILES, TURN, figures_held
from coupsur.solvers.families.showdown.equilibrium import ROUNDS, Equilibrium
from coupsur.solvers.families.showdown.playouts import MixedPlayouts, opening_mixes
from coupsur.solvers.families.showdown.rounds import Rounds, rounds_from
from coupsur.solvers.general.chance.simulation import Simulation, seat_policies
from coupsur.solvers.odds_contract import RANDOM, OddsSolver, Outlook, Sampling
from coupsur.solvers.runtime.run import Run

# The decimals of a written strategy; the rest is rounding noise. Adding 0 then turns -0 into 0.
_DECIMALS = 14
_LAID_UNSEEN = (
    "The side to move cannot see the card on the table, so it is taken as drawn from the other's mix."
)


def odds_solver(rules: Rules, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    if sampling.is_open:
        raise InputError(f"--open solves deals with every card known, and {rules.name} has no deal")
    if method == "simulate" or sampling.policy:
        return _Simulated(rules, state, run, sampling)
    return _Exact(rules, state, run)


def strategy_columns(
    rules: Rules, state: State, seat: int, run: Run
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A row for each unfinished position between two rounds that any play can lead to."""
    solved = Equilibrium(rounds := rounds_from([state[PILES]], run), run)
    root, rows = rounds.number(state[PILES]), np.flatnonzero(rounds.results == ONGOING)
    rows = rows[np.argsort(rows != root, kind="stable")]
    shares, positions = np.zeros((len(rows), KINDS)), []
    for share, piles, mix in zip(shares, rounds.piles[rows].tolist(), solved.mixes[seat, rows], strict=True):
        held = figures_held(piles, seat)
        share[held] = mix[: len(held)]
        positions.append(rules.write((0, NO_CARD, piles)))
    figures = dict(zip(FIGURES, shares.T, strict=True)) | {"advantage": solved.values[rows]}
    columns = {"position": positions} | {name: its.round(_DECIMALS) + 0.0 for name, its in figures.items()}
    columns["exploitability"] = solved.exploitability[rows]
    facts = {
        "advantage": round(float(solved.values[root]), _DECIMALS) + 0.0,
        "exploitability": float(solved.exploitability[root]),
    }
    note = f"{', '.join(FIGURES)}: how often {rules.sides[seat]} lays each card. The advantage is the first side's."
    return columns, facts | {"error_bound": solved.error, "note": note}


def _seen(rules: Rules, state: State) -> State:
    return observation(rules, state, state[TURN])


def _seen_children(rules: Rules, state: State, children: Sequence[State]) -> list[State]:
    """In place of each child, the position in which only the mover's card is on the table."""
    seen = dict(zip(rules.children(state), rules.children(_seen(rules, state)), strict=True))
    return [seen[child] for child in children]


class _Exact(OddsSolver):
    method = "matrix-games"

    def __init__(self, rules: Rules, state: State, run: Run) -> None:
        super().__init__(rules, run)
        self.policy = seat_policies(rules, ())
        self._rounds = rounds_from([state[PILES], rules.start[PILES]], run)
        self._solved = Equilibrium(self._rounds, run)

    def covers(self, state: State) -> bool:
        return self._rounds.has(state[PILES])

    def outlook(self, state: State) -> Outlook:
        return self._outlook(_seen(self.rules, state), state[LAID] != NO_CARD)

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        played = 1 + (state[LAID] != NO_CARD)
        return [self._outlook(child, played) for child in _seen_children(self.rules, state, children)]

    def _outlook(self, state: State, played: int) -> Outlook:
        """`played` is how many moves of the current round have been made."""
        solved, at = self._solved, self._rounds.number(state[PILES])
        prospects = solved.prospects[at]
        if state[LAID] < KINDS:
            chances = np.outer(*opening_mixes(solved.mixes, at, state))
            prospects = chances[chances > 0] @ solved.prospects[self._rounds.children[at][chances > 0]]
            prospects[ROUNDS] += 1
        return Outlook(
            np.append(prospects[:ROUNDS], 0.0), float(2 * prospects[ROUNDS] - played), solved.error
        )

    def lengths(self, state: State) -> Array:
        rounds = self._solved.lengths(self._rounds.number(state[PILES]))
        turns = np.zeros(2 * len(rounds) - 1)
        turns[::2] = rounds
        return turns[int(state[LAID] != NO_CARD) :]

    def mix(self, state: State) -> Array:
        return _mix(self._rounds, self._solved.mixes, state)

    def choose(self, state: State) -> int:
        return int(self.mix(state).argmax())

    def facts(self, state: State) -> dict[str, Any]:
        gain = float(self._solved.exploitability[self._rounds.number(state[PILES])])
        return {"exploitability": gain} | ({"note": _LAID_UNSEEN} if state[LAID] != NO_CARD else {})


class _Simulated(Simulation):
    def __init__(self, rules: Rules, state: State, run: Run, sampling: Sampling) -> None:
        self._rounds = rounds = rounds_from([state[PILES]], run)
        choices = rounds.choices.T[:, :, None]
        self._mixes = np.ascontiguousarray((np.arange(KINDS) < choices) / np.maximum(choices, 1))
        policies = seat_policies(rules, sampling.policy) or ()
        if best := [seat for seat, policy in enumerate(policies) if policy != RANDOM]:
            self._mixes[best] = Equilibrium(rounds, run).mixes[best]
        super().__init__(rules, run, sampling, MixedPlayouts(rules, rounds, self._mixes))

    def covers(self, state: State) -> bool:
        return self._rounds.has(state[PILES])

    def outlook(self, state: State) -> Outlook:
        return super().outlook(_seen(self.rules, state))

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        outlooks = map(super().outlook, _seen_children(self.rules, state, children))
        return [outlook if state[LAID] == NO_CARD else _a_turn_later(outlook) for outlook in outlooks]

    def lengths(self, state: State) -> Array:
        return super().lengths(_seen(self.rules, state))

    def mix(self, state: State) -> Array:
        return _mix(self._rounds, self._mixes, state)

    def facts(self, state: State) -> dict[str, Any]:
        return {"note": _LAID_UNSEEN} if state[LAID] != NO_CARD else {}


def _mix(rounds: Rounds, mixes: Array, state: State) -> Array:
    at, seat = rounds.number(state[PILES]), state[TURN]
    return mixes[seat, at, : rounds.choices[at, seat]]


def _a_turn_later(outlook: Outlook) -> Outlook:
    if outlook.turns is None or outlook.sample is None:
        return outlook
    within = outlook.sample.turns and (max(outlook.sample.turns[0] - 1, 0), outlook.sample.turns[1] - 1)
    return outlook._replace(turns=outlook.turns - 1, sample=outlook.sample._replace(turns=within))
