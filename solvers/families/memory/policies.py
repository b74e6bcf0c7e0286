"""How a seat chooses its card. It uses only what it remembers."""

from typing import NamedTuple

import numpy as np

from coupsur.games.compiling.bits import lowest
from coupsur.games.compiling.jit import Array, kernel
from coupsur.games.contract.rules import State, words
from coupsur.games.families.cards.memory.knowledge import (
    HELD,
    LIST,
    LISTED,
    SEAT,
    UP,
    copy_knowledge,
    due_cards,
    left_to_turn,
    narrow_to,
    remembered,
)
from coupsur.games.families.cards.memory.layout import PLACES
from coupsur.games.families.cards.memory.notation import members
from coupsur.games.families.cards.memory.rules import MemoryRules
from coupsur.solvers.families.memory.graph import NEW, node_of
from coupsur.solvers.general.position_set import PositionSet, position_set

AT_RANDOM, BY_TABLE, BOLDLY, CAREFULLY = range(-1, 3)  # the numbers of the policies, as the rules list them


class Table(NamedTuple):
    """The best pick in each situation of the game that `data` describes."""

    data: Array
    nodes: PositionSet
    picks: Array


def no_table(rules: MemoryRules) -> Table:
    return Table(rules.data, position_set(1, 1), np.zeros(0, np.int8))


def working_space(table: Table) -> tuple[Array, Array]:
    """Scratch arrays for a position and for a key."""
    return np.zeros(PLACES, np.int64), np.zeros(table.nodes.keys.shape[1], np.int64)


@kernel
def chosen_card(table: Table, policy: int, position: Array, view: Array, key: Array) -> int:
    """The card that the policy turns: one that the player remembers, or NEW."""
    data = table.data
    if policy == BY_TABLE:
        copy_knowledge(position, view)
        narrow_to(data, view, view[SEAT])
        node = node_of(data, table.nodes, view, key, np.bool_(False))
        if node >= 0:
            return NEW if table.picks[node] == NEW else view[LIST + table.picks[node]]
    due, held = due_cards(data, position), position[HELD + position[SEAT]]
    if due:
        return lowest(due)
    if policy != BOLDLY and held > position[UP] and left_to_turn(data, position) == 1:
        return position[LIST + position[LISTED] - held]
    return NEW


def cards_turned(rules: MemoryRules, state: State) -> list[int]:
    """The card of each of the player's moves, as the player sees it: one that is remembered, or NEW."""
    known = members(remembered(words(state)))
    return [card if card in known else NEW for card in (state[PLACES + p] for p in rules.open_places(state))]


def policy_branches(rules: MemoryRules, table: Table, policy: int, state: State) -> Array:
    """For each of the player's moves, whether the policy may make it."""
    card = chosen_card(table, policy, words(state), *working_space(table))
    return np.array(cards_turned(rules, state)) == card


def policy_mix(rules: MemoryRules, table: Table, policy: int, state: State) -> Array | None:
    """The policy's mixed strategy, if it needs one.

    A player who forgets must pick new cards at random, or could turn the same places for ever.
    """
    if rules.capacities[state[SEAT]] >= len(rules.pack) or not rules.forgets:
        return None
    allowed = policy_branches(rules, table, policy, state)
    return allowed / allowed.sum() if allowed.sum() > 1 else None
