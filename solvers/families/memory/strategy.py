"""The best strategy of two players who forget nothing and turn two cards, as grids that a person can read."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import State
from coupsur.games.families.cards.memory.knowledge import (
    HELD,
    LIST,
    LISTED,
    MOST_PLAYERS,
    ON_TABLE,
    SUIT_COUNT,
    WHOLE_RANK,
    turn_up,
)
from coupsur.games.families.cards.memory.layout import PLACES
from coupsur.games.families.cards.memory.notation import members
from coupsur.games.families.cards.memory.rules import MemoryRules
from coupsur.solvers.families.memory.exact import ExactMemory
from coupsur.solvers.families.memory.graph import NEW
from coupsur.solvers.families.memory.keys import HALF_RANK
from coupsur.solvers.families.memory.policies import BY_TABLE, Table, chosen_card, working_space
from coupsur.solvers.runtime.run import Run

_LEGEND = """\
Take any known pair first. A four is a rank with four cards on the table, and a two is one with two.
Find the row by the fours, the twos, and how many fours have a known card. The column is how many twos have one.
  0  Pass: turn two known cards.
  1  Turn a new card. If it makes no pair, turn a known one.
  2  Turn a new card. If it makes no pair, turn another new one.
  F  As 2 if the first card is of a four, and else as 1.
  T  As 2 if the first card is of a two, and else as 1."""


class Counts(NamedTuple):
    """A situation at the start of a turn with no pair known.

    It counts the ranks with four cards left and with two, and how many of each have a known card.
    """

    fours: int
    twos: int
    known_fours: int
    known_twos: int

    def position(self) -> Array:
        """A position with these counts.

        The fours have the lowest ranks, and the known ranks of each kind come first.
        """
        position = np.zeros(PLACES, np.int64)
        ranks = [WHOLE_RANK] * self.fours + [HALF_RANK] * self.twos
        known = [*range(self.known_fours), *range(self.fours, self.fours + self.known_twos)]
        position[ON_TABLE] = sum(cards << SUIT_COUNT * rank for rank, cards in enumerate(ranks))
        position[LISTED] = position[HELD : HELD + MOST_PLAYERS] = len(known)
        position[LIST : LIST + len(known)] = [SUIT_COUNT * rank for rank in known]
        return position


def cards_by_rank(state: State) -> list[int]:
    """How many cards are left of each rank that has any."""
    return list(Counter(card // SUIT_COUNT for card in members(state[ON_TABLE])).values())


def every_count(state: State) -> Iterator[Counts]:
    """All the counts that can arise from this position, the fullest tables first."""
    left = cards_by_rank(state)
    for fours in range(left.count(SUIT_COUNT), -1, -1):
        for twos in range(len(left) - fours, -1 if fours else 0, -1):
            for known in product(range(fours + 1), range(twos + 1)):
                yield Counts(fours, twos, *known)


def _advice(table: Table, counts: Counts) -> str:
    def turns_new(position: Array) -> bool:
        return bool(chosen_card(table, BY_TABLE, position, *working_space(table)) == NEW)

    def goes_on_after(rank: int) -> bool:
        turn_up(table.data, position := counts.position(), SUIT_COUNT * rank)
        return turns_new(position)

    if not turns_new(counts.position()):
        return "0"
    unknown = {"F": range(counts.known_fours, counts.fours)}
    unknown["T"] = range(counts.fours + counts.known_twos, counts.fours + counts.twos)
    bold = {kind: goes_on_after(ranks[0]) for kind, ranks in unknown.items() if ranks}
    return "2" if bold and all(bold.values()) else next((kind for kind in bold if bold[kind]), "1")


def grid_columns(
    rules: MemoryRules, state: State, seat: int, run: Run
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The table is the same for both seats."""
    if rules.cards_a_turn != 2 or len(rules.sides) != 2 or rules.forgets:
        raise InputError(
            "a table of the strategy is given only for former-les-paires, with two players who forget nothing. "
            "Here, `coupsur analyse` gives the choice in any position"
        )
    if not (every := list(every_count(state))):
        raise InputError("no card is left, so there is no strategy")
    roots = np.array([state[:PLACES], *(counts.position() for counts in every)], np.int64)
    solver, rows = ExactMemory(rules, roots, run), dict[tuple[int, ...], dict[int, str]]()
    for counts in every:
        rows.setdefault(counts[:3], {})[counts.known_twos] = _advice(solver.table, counts)
    columns: dict[str, Any] = {name: [row[at] for row in rows] for at, name in enumerate(Counts._fields[:3])}
    for known in range(max(columns["twos"]) + 1):
        columns[str(known)] = [cells.get(known, "") for cells in rows.values()]
    outlook = solver.outlook(state)
    figures = {"chance": float(outlook.ends[seat]), "margin": float(outlook.worths[seat])}
    return columns, figures | {"error_bound": solver.error, "note": _LEGEND}
