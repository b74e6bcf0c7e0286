"""Choose how to find the odds of a memory game: exactly for two players with equal memories, else by simulation."""

from math import comb

import numpy as np

from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.rules import State, words
from coupsur.games.equipment.cards import CARDS_IN_A_PACK, RANKS
from coupsur.games.families.cards.memory.knowledge import CAPACITY, FORGETS, SUIT_COUNT
from coupsur.games.families.cards.memory.layout import PLACES
from coupsur.games.families.cards.memory.rules import MemoryRules
from coupsur.solvers.families.memory.choices import best_picks
from coupsur.solvers.families.memory.exact import ExactMemory
from coupsur.solvers.families.memory.graph import BYTES_A_NODE, explore
from coupsur.solvers.families.memory.policies import AT_RANDOM, BOLDLY, BY_TABLE, Table, no_table
from coupsur.solvers.families.memory.simulation import SimulatedMemory
from coupsur.solvers.families.memory.strategy import Counts, cards_by_rank, every_count, grid_columns
from coupsur.solvers.general.chance.simulation import seat_policies
from coupsur.solvers.odds_contract import RANDOM, OddsSolver, Sampling
from coupsur.solvers.runtime.run import Run

# A game with more situations than this takes so long that it is solved exactly only on request.
_MOST_UNASKED = 2_000_000

strategy_columns = grid_columns


def odds_solver(rules: MemoryRules, state: State, run: Run, method: str, sampling: Sampling) -> OddsSolver:
    if sampling.is_open:
        raise InputError(
            f"--open has no meaning for {rules.name}: face up, the first player takes every pair"
        )
    obstacle = _obstacle(rules, state, run, method)
    is_simulated = method == "simulate" or bool(sampling.policy)
    if not obstacle and not is_simulated:
        return ExactMemory(rules, words([state[:PLACES]]), run)
    names, known = seat_policies(rules, sampling.policy) or [], list(rules.policies)
    policies = [AT_RANDOM if name == RANDOM else known.index(name) for name in names]
    if obstacle and _is_short(rules):
        policies = [BOLDLY if policy == BY_TABLE else policy for policy in policies]
    table = _table(rules, state, run, not obstacle) if BY_TABLE in policies else no_table(rules)
    simulation = SimulatedMemory(rules, run, sampling, policies, table)
    simulation.reason = None if is_simulated else obstacle
    return simulation


def _obstacle(rules: MemoryRules, state: State, run: Run, method: str) -> str | None:
    """Why the game cannot be solved exactly, or None. If the method is `exact`, raise an error instead."""
    if len(rules.sides) > 2 or len(set(rules.capacities)) > 1:
        why = "there are more than two players" if len(rules.sides) > 2 else "the memories differ"
        if method == "exact":
            raise InputError(f"{rules.name} has no exact odds here, because {why}. Leave out --method exact")
        return why
    if not rules.forgets:
        return None
    size = _situations(rules, state)
    try:
        run.require("the exact solution", memory=size * BYTES_A_NODE)
    except LimitError as error:
        if method == "exact":
            raise
        return str(error).removesuffix(".")
    if size > _MOST_UNASKED and method != "exact":
        return f"it has about {size / 1e6:.0f} million situations, which --method exact would solve"
    return None


def _situations(rules: MemoryRules, state: State) -> int:
    """Estimate the situations when cards are forgotten: the lists between turns, times a measured factor."""
    left, capacity = cards_by_rank(state), rules.capacities[0]
    kinds = 2 if SUIT_COUNT in left else 1  # the kinds of rank: with four cards left, and with two
    lengths = range(min(capacity, len(left)) + 1)
    lists = sum(kinds**length * comb(len(left) - length + kinds, kinds) for length in lengths)
    return lists * (rules.cards_a_turn // 2) ** 2 * (2 * capacity + rules.cards_a_turn + 1)


def _is_short(rules: MemoryRules) -> bool:
    """Whether some memory is so short that bold play does better in simulation than the table of perfect players."""
    return min(rules.capacities) * len(RANKS) <= (rules.cards_a_turn + 1) * rules.ranks


def _table(rules: MemoryRules, state: State, run: Run, is_solvable: bool) -> Table:
    """The table of best picks for this game, if it is solvable.

    Otherwise, that of the game with perfect memory, which each seat applies to the cards that it remembers.
    """
    data, roots = rules.data, words([state[:PLACES]])
    if not is_solvable:
        data = rules.data.copy()
        data[FORGETS], data[CAPACITY:] = False, CARDS_IN_A_PACK
        roots = np.array([counts.position() for counts in (Counts(0, 0, 0, 0), *every_count(state))])
    graph = explore(data, roots, run)
    return Table(data, graph.nodes, best_picks(graph, run))
