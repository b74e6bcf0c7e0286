"""Éleusis: which card to try, and when to guess the rule. A set of rules is a mask with a bit for each.

All the guessers hear every answer, so they have the same information. Whether to guess is decided by backward
induction over the rules that remain. Each guesser maximises their own points minus the mean of the other
guessers'.
"""

import math
import random
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, NAMES
from coupsur.games.families.dexterity.induction import RIGHT, WRONG, Answers, InductionRules
from coupsur.solvers.general.skill_simulation import SkillSimulation
from coupsur.solvers.odds_contract import Outlook, Sampling
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.skill_contract import ROUNDING, Advice, SkillSolver, exactly, wants_exact

# With more rules left, a guess loses over half a point on average, and is not considered.
_MOST_GUESSED_AMONG = 10
_MOST_NAMED = 12  # the most rules to name in a sentence
_USUAL_GAMES, _GAMES_A_BATCH = 10_000, 200


class Prospect(NamedTuple):
    """Expected points and wins of each guesser, in order of play from the one whose turn it is."""

    points: Array
    wins: Array
    cards: float  # the mean number of cards still to be tried

    @property
    def lead(self) -> float:
        return float(self.points[0] - self.points[1:].mean())


def _mixed(parts: Iterable[tuple[float, Prospect]]) -> Prospect:
    chances, prospects = zip(*parts, strict=True)
    return Prospect(*(np.dot(chances, field) for field in zip(*prospects, strict=True)))


class Guesser:
    def __init__(self, rules: InductionRules) -> None:
        self._rules, self._guessers = rules, len(rules.sides) - 1
        self.accepting = [
            sum(1 << at for at, rule in enumerate(rules.secrets) if rule.cards >> card & 1)
            for card in range(CARDS_IN_A_PACK)
        ]
        self._prospects: dict[int, Prospect] = {}

    def remaining(self, state: Answers) -> int:
        return sum(1 << at for at in self._rules.remaining(state))

    def ranked(self, remaining: int, cards: Sequence[int] = range(CARDS_IN_A_PACK)) -> list[int]:
        """The cards, most informative first: by how evenly each splits the remaining rules."""
        count = remaining.bit_count()
        return sorted(cards, key=lambda card: abs(2 * (remaining & self.accepting[card]).bit_count() - count))

    def trying(self, remaining: int, card: int) -> Prospect:
        halves = (its for its in (remaining & self.accepting[card], remaining & ~self.accepting[card]) if its)
        found = _mixed((half.bit_count() / remaining.bit_count(), self._answered(half)[1]) for half in halves)
        return found._replace(cards=found.cards + 1)

    def _waiting(self, remaining: int) -> Prospect:
        """The prospect if the player does not guess, and the turn passes to the next guesser."""
        if remaining not in self._prospects:
            points, wins, cards = self.trying(remaining, self.ranked(remaining)[0])
            self._prospects[remaining] = Prospect(np.roll(points, 1), np.roll(wins, 1), cards)
        return self._prospects[remaining]

    def _answered(self, remaining: int) -> tuple[bool, Prospect]:
        """Whether to guess now, and what follows. The guess is the simplest rule that remains."""
        count, own = remaining.bit_count(), np.eye(self._guessers)[0]
        right = Prospect(RIGHT * own, own, 0.0)
        if count == 1:
            return True, right
        waiting = self._waiting(remaining)
        if count > _MOST_GUESSED_AMONG:
            return False, waiting
        wrong = self._waiting(remaining & remaining - 1)
        guessing = _mixed(
            [(1 / count, right), (1 - 1 / count, wrong._replace(points=wrong.points + WRONG * own))]
        )
        return (True, guessing) if guessing.lead > waiting.lead + ROUNDING else (False, waiting)

    def guess(self, remaining: int) -> int | None:
        """The rule to name, for a player who has just had an answer, or None to wait."""
        is_time = remaining.bit_count() <= _MOST_GUESSED_AMONG and self._answered(remaining)[0]
        return (remaining & -remaining).bit_length() - 1 if is_time else None


def playable(state: Answers) -> Sequence[int]:
    """The seat's hand, or else any card that has not been tried."""
    return state.hand or [card for card in range(CARDS_IN_A_PACK) if card not in state.yes + state.no] or [0]


class Induction(SkillSolver):
    method = "backward-induction"
    rules: InductionRules

    def __init__(self, rules: InductionRules, run: Run) -> None:
        super().__init__(rules, run)
        self.guesser = Guesser(rules)

    def _prospect(self, state: Answers) -> Prospect:
        remaining = self.guesser.remaining(state)
        return self.guesser.trying(remaining, self.guesser.ranked(remaining, playable(state))[0])

    def outlook(self, state: Any) -> Outlook:
        prospect = self._prospect(state)
        return exactly([*np.roll(prospect.wins, state.turn), 0.0], float(prospect.cards))

    def facts(self, state: Any) -> dict[str, Any]:
        return {"points": [*np.roll(self._prospect(state).points, state.turn).tolist(), 0.0]}

    def _guess_name(self, remaining: int) -> str | None:
        guess = self.guesser.guess(remaining) if remaining else None
        return None if guess is None else self.rules.secrets[guess].name

    def advice(self, state: Any) -> Advice:
        remaining, rows = self.guesser.remaining(state), list[dict[str, Any]]()
        names = [self.rules.secrets[at].name for at in self.rules.remaining(state)]
        for card in self.guesser.ranked(remaining, playable(state)):
            yes, no = remaining & self.guesser.accepting[card], remaining & ~self.guesser.accepting[card]
            bits = sum(
                its.bit_count() / len(names) * math.log2(len(names) / its.bit_count())
                for its in (yes, no)
                if its
            )
            rows.append(
                {
                    "move": NAMES[card],
                    "bits": bits,
                    "rules_if_yes": yes.bit_count(),
                    "rules_if_no": no.bit_count(),
                }
            )
            rows[-1] |= {"guess_if_yes": self._guess_name(yes), "guess_if_no": self._guess_name(no)}
        best, guess = rows[0], self._guess_name(remaining)
        facts = {"remaining": names, "guess": guess}
        if len(names) == 1:
            return Advice(f"guess {guess}", [f"One rule remains: {guess}. Name it."], [], facts)
        more = f", and {len(names) - _MOST_NAMED} more that --json lists" * (len(names) > _MOST_NAMED)
        then = [
            f" After {word}, guess {name}." for word in ("yes", "no") if (name := best[f"guess_if_{word}"])
        ]
        sentences = [
            f"{len(names)} rules remain: {'; '.join(names[:_MOST_NAMED])}{more}.",
            f"Try {best['move']}: yes leaves {best['rules_if_yes']}, "
            f"and no leaves {best['rules_if_no']}.{''.join(then)}",
            f"If the last answer was to your own card, guess now: {guess}. That is right once in {len(names)}."
            if guess
            else "It is too soon to guess.",
        ]
        return Advice(best["move"], sentences, rows, facts)


class Simulated(SkillSimulation):
    """A random guesser tries any card, and guesses only when one rule is left."""

    def __init__(self, rules: InductionRules, run: Run, sampling: Sampling) -> None:
        super().__init__(rules, run, sampling, self._play, _USUAL_GAMES, _GAMES_A_BATCH)
        self._exact, self._guessers = Induction(rules, run), len(rules.sides) - 1

    def _play(self, state: Answers, luck: Array, how: Array, turns: Array) -> None:
        guesser, chance, plays_best = self._exact.guesser, random.Random(int(luck[0])), self.plays_best
        secrets, at_first = self._exact.rules.remaining(state), guesser.remaining(state)
        for game in range(len(how)):
            secret, remaining, seat, cards = chance.choice(secrets), at_first, state.turn, playable(state)
            untried = set(playable(state._replace(hand=())))
            while True:
                card = guesser.ranked(remaining, cards)[0] if plays_best[seat] else chance.choice(cards)
                remaining &= guesser.accepting[card] ^ (0 if guesser.accepting[card] >> secret & 1 else -1)
                turns[game] += 1
                guess = guesser.guess(remaining) if plays_best[seat] or remaining.bit_count() == 1 else None
                if guess == secret:
                    break
                remaining &= -1 if guess is None else ~(1 << guess)
                untried.discard(card)
                seat, cards = (seat + 1) % self._guessers, sorted(untried) or [card]
            how[game] = seat

    def advice(self, state: Any) -> Advice:
        return self._exact.advice(state)


def odds_solver(
    rules: InductionRules, state: Answers, run: Run, method: str, sampling: Sampling
) -> SkillSolver:
    if len(sampling.policy) == len(rules.sides) - 1:  # the leader needs none
        sampling = sampling._replace(policy=[*sampling.policy, sampling.policy[0]])
    return (
        Induction(rules, run)
        if wants_exact(rules, method, sampling, None)
        else Simulated(rules, run, sampling)
    )
