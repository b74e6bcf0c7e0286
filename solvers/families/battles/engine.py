"""The value of a deal with no choices and no luck left, found by playing it out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import ONGOING, State, as_states, words
from coupsur.games.families.cards.battles import Battle
from coupsur.solvers.contract import Engine, Verdict
from coupsur.solvers.families.battles.queues import CARDS, SEAT, loaded, pack_in
from coupsur.solvers.families.battles.replay import Course, Replayer, Span
from coupsur.solvers.odds_contract import LONGEST_GAME
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.scores import END, backed_up


class ReplayEngine(Engine):
    method = "replay"
    rules: Battle

    def __init__(self, replayer: Replayer, run: Run) -> None:
        super().__init__(replayer.rules, run)
        self._replayer = replayer

    def _course(self, state: State) -> Course:
        self.run.check_time()
        return self._replayer.course(loaded(self.rules, state))

    def _score(self, side: int, state: State) -> int:
        winner, span, _ = self._course(state)
        return 0 if winner is None else (END - span.turns) * (1 if winner == side else -1)

    def scores(self, states: Sequence[State]) -> Array:
        return np.array([self._score(state[self.rules.turn_word], state) for state in states], np.int32)

    def scores_for(self, side: int, states: Sequence[State]) -> Array:
        return np.array([self._score(side, state) for state in states], np.int32)

    def move_scores(self, state: State) -> tuple[list[State], Array]:
        children = self.rules.children(state)
        return children, backed_up(-self.scores_for(state[self.rules.turn_word], children), True)

    def line(self, state: State, verdict: Verdict) -> list[State]:
        """The line of play to the end of the game, or to its first repetition."""
        _, span, period = self._course(state)
        turns = min(span.turns + (period.turns if period else 0), LONGEST_GAME)
        positions = np.tile(words(state), (turns + 1, 1))
        for turn in range(turns):
            self.rules.moves(self.rules.data, positions[turn], positions[turn + 1 :])
        return as_states(positions[1:])

    def facts(self, state: State, verdict: Verdict, extras: dict[str, Any]) -> dict[str, Any]:
        winner, span, period = self._course(state)
        if period:
            return self._endless_facts(state, span, period)
        facts = {
            "winner": None if winner is None else self.rules.sides[winner],
            **_fields(span),
            "period": None,
        }
        is_over = self.rules.result(state) != ONGOING
        return facts if is_over else facts | {"note": f"The game lasts {_text(span)}."}

    def _endless_facts(self, state: State, lead_in: Span, period: Span) -> dict[str, Any]:
        facts = {"cards": None, "tricks": None, "period": _fields(period), "lead_in": _fields(lead_in)}
        when = f"After {_text(lead_in)}, the" if lead_in.tricks else "The"
        note = f"The game never ends. {when} position comes again every {_text(period)}."
        entry = self._replayer.after(loaded(self.rules, state), lead_in.tricks)
        halfway = self._replayer.after(entry, period.tricks // 2)
        is_swapped = all(pack_in(entry, seat) == pack_in(halfway, 1 - seat) for seat in range(2))
        if is_swapped and entry[SEAT] != halfway[SEAT]:
            half = Span(0, int(halfway[CARDS] - entry[CARDS]), period.tricks // 2)
            facts["swap"] = _fields(half)
            note += f" The hands change places every {_text(half)}."
        return facts | {"note": note}


def _fields(span: Span) -> dict[str, int]:
    return {"cards": span.cards, "tricks": span.tricks}


def _text(span: Span) -> str:
    return f"{span.cards:,} card{'s' * (span.cards != 1)} and {span.tricks:,} trick{'s' * (span.tricks != 1)}"


def engine_with(replayer: Replayer, run: Run, method: str) -> Engine:
    """The replay engine.

    It also serves as the exhaustive method, since the game has only one line of play.
    """
    if method == "alpha-beta":
        raise InputError(f"nobody chooses in {replayer.rules.name}, so alpha-beta has nothing to search")
    return ReplayEngine(replayer, run)
