"""The odds of a two-sided game with hidden information, when both seats play an equilibrium.

Every figure is from what the seat to move can see, or the first seat where chance is to move.
"""

import copy
import sys
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules, State, margins_of, observation, words
from coupsur.games.contract.traits import CHANCE, traits_of
from coupsur.solvers.general.equilibria.forecast_kernels import PAYOFF, TIE, play_out, reach
from coupsur.solvers.general.equilibria.layout import BY_CHANCE, ENDLESS, LEAF
from coupsur.solvers.general.equilibria.listing import require_listable, strategy_table
from coupsur.solvers.general.equilibria.regrets import TREMBLE, Strategy, find_strategy
from coupsur.solvers.general.equilibria.sequence_form import Profile, SequenceForm
from coupsur.solvers.general.equilibria.tree import grow_tree
from coupsur.solvers.general.equilibria.walk_kernels import digest
from coupsur.solvers.odds_contract import EXACT, OddsSolver, Outlook, Sampling
from coupsur.solvers.runtime.run import Run

# Where an exact answer would take long, stop at this exploitability, or at this share of the largest payoff
# if that is more.
_ENOUGH, _ENOUGH_SHARE = 1e-4, 1e-5
_ENTRY_BYTES, _SEQUENCE_BYTES = 40, 120  # the payoffs in three copies; the regrets, plans and behaviours
_LEAST_MISTAKE = 1e-4  # moves that are equally good can differ by far more than the exploitability
_SHARE_BEFORE_LISTING = 0.5  # the share of the time for solving, when the strategy is to be listed afterwards
_CUT = "The time limit stopped the search, so this is the best strategy found by then."
_OFF_PATH = "The equilibrium never leads here, so each move that it avoids is taken as an equally rare slip."
_MERGED = "Several histories look like this position, so the figures are their average."


class _Belief(NamedTuple):
    """A probability distribution over the nodes that the seat cannot tell apart."""

    seat: int
    nodes: Array
    weights: Array  # the chance of each
    is_reached: bool  # whether the equilibrium leads to any of them


class Equilibrium(OddsSolver):
    """The tree is built at once, or refused with a LimitError. It is solved at the first question."""

    method = "counterfactual-regret"
    advises = True

    def __init__(
        self,
        rules: Rules,
        root: State,
        run: Run,
        sampling: Sampling,
        *,
        most_nodes: int | None = None,
        repeats_draw: bool = False,
    ) -> None:
        super().__init__(rules, run)
        self.root, self.policy, self._target = root, ["equilibrium"] * 2, sampling.exploitability
        self.tree, entries = grow_tree(rules, root, run, most_nodes, repeats_draw)
        held = sum(array.nbytes for array in (*self.tree.nodes, *self.tree.views))
        needed = _ENTRY_BYTES * len(entries.payoffs) + _SEQUENCE_BYTES * sum(self.tree.sequences)
        run.require(f"the equilibrium of {self.tree.size:,} nodes", memory=held + needed)
        self.form = SequenceForm(self.tree, entries)
        self._latest: tuple[State, _Belief | None] | None = None
        self._recalled: dict[State, int] = {}  # the views of positions whose history is known

    # The whole game

    @cached_property
    def _largest_payoff(self) -> int:
        labels = self.tree.nodes.labels
        is_paid = (labels < 0) & (labels != ENDLESS)
        highest, lowest = labels.max(initial=LEAF, where=is_paid), labels.min(initial=LEAF, where=is_paid)
        return int(max(highest - LEAF, LEAF - lowest))

    @cached_property
    def strategy(self) -> Strategy:
        enough = max(_ENOUGH, _ENOUGH_SHARE * self._largest_payoff)
        return find_strategy(self.form, self.run, self._target, enough)

    @property
    def exploitability(self) -> float:
        return sum(self.strategy.gains) / 2

    @property
    def information_sets(self) -> int:
        return self.tree.information_sets

    @property
    def error(self) -> float:
        """The error bound of the root's margin, or of its advantage in a game without points.

        It includes one rounding error for each node.
        """
        return max(self.strategy.gains) + self.tree.size * self._largest_payoff * sys.float_info.epsilon

    def _about(self) -> dict[str, Any]:
        facts = {"exploitability": self.exploitability, "information_sets": self.information_sets}
        return facts | {"nodes": self.tree.size, "iterations": self.strategy.iterations}

    def strategy_columns(self, seat: int) -> tuple[dict[str, Any], dict[str, Any]]:
        """A row for each move of each information set that the seat's own strategy can reach."""
        require_listable(self.tree, seat)
        with self.run.sharing(_SHARE_BEFORE_LISTING):
            behaviour = self.strategy.profile[seat]
        plan, outlook = self.form.plan(seat, behaviour), self.outlook(self.root)
        columns = strategy_table(self.rules, self.root, self.tree, seat, behaviour, plan, self.run)
        facts: dict[str, Any] = {
            "basis": outlook.basis,
            "advantage": float(outlook.ends[0] - outlook.ends[1]),
        }
        facts |= {} if outlook.margins is None else {"margin": float(outlook.margins[seat])}
        note = (
            f"probability: how often {self.rules.sides[seat]} plays the move. The history has what that side saw "
            "before, with its own moves in brackets."
        )
        note += f" {_CUT}" * self.strategy.is_cut
        return columns, facts | self._about() | {"error_bound": self.error, "note": note}

    # Finding a position

    def _find(self, state: State) -> _Belief | None:
        if self._latest is None or self._latest[0] != state:
            nodes, mover = self._nodes_of(state), state[self.rules.turn_word]
            belief = None
            if len(nodes):
                tree, weights = self.tree, np.empty(len(nodes))
                is_reached = reach(tree.nodes, tree.views, self.strategy.profile, TREMBLE, nodes, weights)
                belief = _Belief(0 if mover == CHANCE else mover, nodes, weights / weights.sum(), is_reached)
            self._latest = state, belief
        return self._latest[1]

    def _views_of(self, state: State) -> Array:
        """The views whose last observation matches what the mover sees of this unfinished position."""
        views, mover = self.tree.views, state[self.rules.turn_word]
        if state in self._recalled:
            return np.array([self._recalled[state]])
        for seen in (state, observation(self.rules, state, 0 if mover == CHANCE else mover)):
            found = np.flatnonzero(views.sights == digest(words(seen)))
            if len(found := found[views.seats[found] == (BY_CHANCE if mover == CHANCE else mover)]):
                break
        return found

    def _nodes_of(self, state: State) -> Array:
        if state == self.root and state not in self._recalled:
            return np.zeros(1, np.int64)
        return np.flatnonzero(np.isin(self.tree.nodes.labels, self._views_of(state)))

    def _belief(self, state: State) -> _Belief:
        if (belief := self._find(state)) is None:
            root = self.rules.write(self.root)
            raise InputError(f"no play leads to this position from {root}, where the equilibrium begins")
        return belief

    def covers(self, state: State) -> bool:
        return not self.rules.children(state) or bool(len(self._views_of(state)))

    def recalling(self, history: Sequence[State]) -> "Equilibrium":
        """A solver that knows the history, since a seat's strategy may depend on what it saw earlier."""
        tree, node = self.tree, 0
        if history[0] != self.root:
            return self
        for state, child in pairwise(history):
            if tree.nodes.labels[node] < 0:
                return self
            node = list(tree.children(node))[tree.states_after(self.rules, node, state).index(child)]
        if (view := int(tree.nodes.labels[node])) < 0:
            return self
        strategy, recalled = self.strategy, copy.copy(self)
        vars(recalled).update(strategy=strategy, _latest=None, _recalled={history[-1]: view})
        return recalled

    # One position

    def _play_out(self, profile: Profile, nodes: Array, weights: Array) -> tuple[Array, Array]:
        tree, totals = self.tree, np.zeros(PAYOFF + 1)
        path, (reaches, lengths) = np.empty(tree.depth + 1, np.int64), np.zeros((2, tree.depth + 1))
        play_out(tree.nodes, tree.views, profile, nodes, weights, path, reaches, totals, lengths)
        return totals, lengths

    def _outlook(self, belief: _Belief) -> Outlook:
        """The outlook under a belief.

        Its error includes what the seat could gain by a best reply from here, which is larger at positions
        that the equilibrium seldom reaches.
        """
        seat, (first, second), replies = belief.seat, self.strategy.profile, self.strategy.replies
        totals, lengths = self._play_out((first, second), belief.nodes, belief.weights)
        replying = (first, replies[1]) if seat else (replies[0], second)
        gain = abs(self._play_out(replying, belief.nodes, belief.weights)[0][PAYOFF] - totals[PAYOFF])
        turns = float(lengths @ np.arange(len(lengths)) / lengths.sum()) if lengths.any() else None
        margins = totals[PAYOFF] * np.array([1, -1]) + 0.0 if traits_of(self.rules).points else None
        return Outlook(np.minimum(totals[:PAYOFF], 1), turns, max(self.error, float(gain)), margins=margins)

    def _finished(self, state: State) -> Outlook:
        rules, ends, margins = self.rules, np.zeros(PAYOFF), None
        if traits_of(rules).points:
            payoff = (margins := np.array(margins_of(rules, state), float))[0]
        else:
            payoff = rules.result(state) * (-1 if state[rules.turn_word] == 1 else 1)
        ends[TIE if payoff == 0 else int(payoff < 0)] = 1
        return Outlook(ends, 0.0, 0.0, margins=margins)

    def outlook(self, state: State) -> Outlook:
        return self._outlook(self._belief(state)) if self.rules.children(state) else self._finished(state)

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        """The outlook after each move.

        A seat's choice is judged under its belief before the move. After a chance move, the child is looked
        up like any other position.
        """
        if not children or state[self.rules.turn_word] == CHANCE:
            return super().outlooks_after(state, children)
        belief, outlooks = self._belief(state), dict[State, Outlook]()
        nodes = belief.nodes + 1
        for child in self.rules.children(state):
            if child in children and child not in outlooks:
                outlooks[child] = self._outlook(belief._replace(nodes=nodes))
            nodes = self.tree.nodes.ends[nodes].astype(np.int64)
        return [outlooks[child] for child in children]

    def is_mistake(self, before: Outlook, after: Outlook, seat: int) -> bool:
        """A mistake is a move that does worse than the equilibrium even with the best play after it."""
        cost = before.worths[seat] - after.worths[seat] - (after.error or 0)
        return bool(self.error <= EXACT and cost > _LEAST_MISTAKE)

    def lengths(self, state: State) -> Array:
        if not self.rules.children(state):
            return np.ones(1)
        belief = self._belief(state)
        return np.trim_zeros(self._play_out(self.strategy.profile, belief.nodes, belief.weights)[1], "b")

    def mix(self, state: State) -> Array | None:
        if state[self.rules.turn_word] == CHANCE or not self.rules.children(state):
            return None
        belief, views = self._belief(state), self.tree.views
        met = self.tree.nodes.labels[belief.nodes]
        if (count := int(views.counts[met[0]])) == 1:
            return np.ones(1)
        mix = belief.weights @ self.strategy.profile[belief.seat][views.firsts[met, None] + np.arange(count)]
        mix[mix < TREMBLE * 100] = 0  # such traces come only from histories that are never played
        return mix / mix.sum()

    def choose(self, state: State) -> int:
        return 0 if (mix := self.mix(state)) is None else int(mix.argmax())

    def facts(self, state: State) -> dict[str, Any]:
        notes = [_CUT] * self.strategy.is_cut
        if self.rules.children(state):
            belief = self._belief(state)
            notes += [_OFF_PATH] * (not belief.is_reached)
            notes += [_MERGED] * bool(np.ptp(self.tree.nodes.labels[belief.nodes]))
        return self._about() | ({"note": " ".join(notes)} if notes else {})
