"""L'Assassin, as a Markov chain over the set of the living. A set has a bit for each seat."""

from functools import cache
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.skill import SkillRules
from coupsur.solvers.odds_contract import Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import ROUNDING, Advice, SkillSolver, exactly, refuse_simulation


class Winks(SkillSolver):
    method = "markov-chain"

    def __init__(self, rules: SkillRules, run: Run) -> None:
        super().__init__(rules, run)
        self._sees, self._seats = np.array(rules.figures["skill"]), np.arange(len(rules.sides))
        self._members = np.arange(1 << len(self._seats))[:, None] >> self._seats & 1
        sees = self._members * self._sees
        self._unseen = (1 - sees).prod(axis=1)  # for each set of bystanders
        # Each bystander who sees the wink would speak at a uniformly random time, and the first to speak
        # accuses. The integrand is a polynomial, so Gauss-Legendre quadrature is exact.
        moments, weights = np.polynomial.legendre.leggauss(len(self._seats))
        silent = 1 - sees[:, None] * (moments[:, None] + 1) / 2
        self._accuses = sees * np.einsum(
            "m,smj->sj", weights / 2, silent.prod(axis=2, keepdims=True) / silent
        )

    def _living(self, state: Any) -> int:
        return sum(1 << seat for seat in range(len(self._seats)) if seat not in state.dead)

    def _suspicion(self, living: int, innocent: int | None = None) -> Array:
        """The chance that each seat is the assassin.

        An observant player who has reported no wink is more suspect.
        """
        winks, is_suspect = (
            len(self._seats) - living.bit_count(),
            self._members[living] * (self._seats != innocent),
        )
        weights = is_suspect * self._unseen[living & ~(1 << self._seats)] ** winks
        return weights / weights.sum()

    def outlook(self, state: Any) -> Outlook:
        living, wins, turns = self._living(state), np.zeros(len(self._seats)), 0.0
        for assassin, chance in enumerate(self._suspicion(living)):
            reached = np.zeros(len(self._members))  # by the set of the innocents who are alive
            reached[living & ~(1 << assassin)] = chance
            for innocents in range(living.bit_count() - 1, 1, -1):
                turns += reached.sum()
                sets, victims = np.nonzero(self._members * reached[:, None])
                watched = np.bincount(sets ^ 1 << victims, reached[sets] / innocents, len(reached))
                wins += watched @ self._accuses
                reached = watched * self._unseen
            wins[assassin] += reached.sum()
        return exactly(wins, float(turns))

    def advice(self, state: Any) -> Advice:
        seat, sides = state.turn, self.rules.sides

        @cache
        def choices(living: int) -> tuple[float, float]:
            """The seat's chance if it accuses now, and if it waits for a wink and then chooses best."""
            suspicion, waiting = self._suspicion(living, seat), 0.0
            for victim in np.flatnonzero(self._members[living] * (self._seats != seat)).tolist():
                after = living ^ 1 << victim
                chances = suspicion * (self._seats != victim) / (living.bit_count() - 1)
                bystanders = after & ~(1 << self._seats)
                waiting += chances @ self._accuses[bystanders, seat]
                if after.bit_count() > 2 and (unseen := chances @ self._unseen[bystanders]):
                    waiting += unseen * max(choices(after))
            return float(suspicion.max()), float(waiting)

        living = self._living(state)
        (now, waiting), suspicion = choices(living), self._suspicion(living, seat)
        rows: list[dict[str, Any]] = [
            {"move": f"accuse {sides[its]}", "chance": float(suspicion[its])}
            for its in np.flatnonzero(suspicion)
        ]
        rows.sort(key=lambda row: -row["chance"])
        rows.insert(
            sum(row["chance"] > waiting + ROUNDING for row in rows), {"move": "wait", "chance": waiting}
        )
        said = (
            f"If {sides[seat]} is innocent and has seen nothing, "
            f"a blind accusation now wins {now:.1%} of the time, and "
            f"waiting for another wink wins {waiting:.1%}. So: {rows[0]['move']}. The odds above are for players who "
            "accuse only on sight."
        )
        return Advice(rows[0]["move"], [said], rows)


def odds_solver(rules: SkillRules, state: Any, run: Run, method: str, sampling: Sampling) -> Winks:
    refuse_simulation(rules, method, "exactly")
    return Winks(rules, run)
