"""The base of the exact solver and the simulation.

Both treat a card as random until it is turned, as players do.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.rules import State
from coupsur.games.equipment.cards import GAP, UNKNOWN
from coupsur.games.families.cards.memory.knowledge import SEAT, TURNING
from coupsur.games.families.cards.memory.layout import PLACES
from coupsur.games.families.cards.memory.notation import listed_cards
from coupsur.games.families.cards.memory.rules import MemoryRules
from coupsur.solvers.families.memory.graph import NEW
from coupsur.solvers.families.memory.policies import (
    AT_RANDOM,
    Table,
    cards_turned,
    policy_branches,
    policy_mix,
)
from coupsur.solvers.odds_contract import OddsSolver, Outlook


def knowledge_of(state: State, is_turning: bool = False) -> State:
    """The position without its layout. With `is_turning`, the player has picked a new card, and not yet seen it."""
    return (*state[:TURNING], int(is_turning or state[TURNING] > 0), *state[TURNING + 1 : PLACES])


class MemoryOdds(OddsSolver):
    rules: MemoryRules
    table: Table
    seat_policies: Sequence[int]

    @abstractmethod
    def outlook_of(self, knowledge: State) -> Outlook: ...

    def outlook(self, state: State) -> Outlook:
        return self.outlook_of(knowledge_of(state))

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        """All the places that the player does not remember get the same outlook, whatever card lies there."""
        if state[TURNING] or not children:
            return list(map(self.outlook, children))
        cards = dict(zip(self.rules.children(state), cards_turned(self.rules, state), strict=True))
        after = [knowledge_of(state, True) if cards[one] == NEW else knowledge_of(one) for one in children]
        outlooks = {knowledge: self.outlook_of(knowledge) for knowledge in set(after)}
        return [outlooks[knowledge] for knowledge in after]

    def choose(self, state: State) -> int:
        return int(policy_branches(self.rules, self.table, self.seat_policies[state[SEAT]], state).argmax())

    def mix(self, state: State) -> Array | None:
        policy = self.seat_policies[state[SEAT]]
        return None if policy == AT_RANDOM else policy_mix(self.rules, self.table, policy, state)

    def facts(self, state: State) -> dict[str, Any]:
        down, up = listed_cards(state)
        if set(state[PLACES:]) <= {GAP, UNKNOWN, *down, *up}:
            return {}
        return {"note": "These odds are the players' own: a card that none of them knows counts as unknown."}
