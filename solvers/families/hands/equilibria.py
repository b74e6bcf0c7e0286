"""The equilibrium of a two-player game with hands.

The game tree starts from what both players can see, and chance then deals the other cards. At the start of a
hand, that is exactly the whole game. Later in a hand, it ignores what each player's earlier choices suggest
about their cards.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.rules import Rules, State, as_states, observation, words
from coupsur.games.contract.traits import CHANCE, traits_of
from coupsur.games.equipment.cards import NAMES, card_names
from coupsur.games.families.hands.kernels import course
from coupsur.games.families.hands.kernels.layout import (
    DEPTH,
    FOLLOWED,
    KNOWN,
    MOST_OPTIONS,
    ONE_HAND,
    SEAT,
    TURN,
    VIEWS_AT,
)
from coupsur.games.families.hands.rules import HandRules
from coupsur.games.families.hands.spread import cards_in
from coupsur.solvers.families.hands import tree_kernels
from coupsur.solvers.families.hands.calls import bind
from coupsur.solvers.families.hands.hidden import HiddenHands
from coupsur.solvers.general.equilibria.listing import told_of
from coupsur.solvers.general.equilibria.solver import Equilibrium
from coupsur.solvers.odds_contract import OddsSolver, Outlook, Sampling
from coupsur.solvers.runtime.run import Run

_MOST_UNSEEN = 20  # cards
_MOST_ROWS = 80_000
_AFRESH = "The unseen cards are taken as shuffled anew, so earlier choices suggest nothing about them."
_REPEATS = "A line on which a position comes again counts as endless."


class TreeRules(Rules):
    """A game with hands as `tree_kernels.py` plays it. `start` is the root of the tree."""

    turn_word = TURN
    moves = staticmethod(tree_kernels.moves)
    observe = staticmethod(tree_kernels.observe)
    outcome = staticmethod(course.outcome)
    points = staticmethod(course.points)

    def __init__(self, rules: HandRules, state: State) -> None:
        self.game, self.sides, self.width = rules, rules.sides, rules.width
        vars(self).update(name=rules.name, traits=traits_of(rules), settings=rules.settings)
        public = public_view(rules, state)
        spread = rules.spread(public)
        places = [place.unnamed for place in (*spread.hands, spread.table)]
        unseen = sum(places) + len(spread.stock)
        rows = max(math.comb(unseen, size) for size in (*places, rules.shape.hand_size))
        if unseen > _MOST_UNSEEN or rows > _MOST_ROWS:
            raise LimitError(
                f"{unseen} cards are unseen by one player or both, which is too many for an equilibrium. "
                "Try a later position, or a smaller pack with -r ranks=N"
            )
        rows = max(rows, rules.data[MOST_OPTIONS])
        self.max_moves = rows + 2 * rules.data[MOST_OPTIONS] // self.width + 1
        self.data = np.append(rules.data, [*bind(rules)[1:4], rows])
        # Renaming plain cards would corrupt the recorded bounds on each hand, so these are then switched off.
        # They only tell an informative refusal from a mere pass.
        self.data[DEPTH] *= not rules.shape.plain
        self.start = self.renamed(public)

    def renamed(self, state: State) -> State:
        position = words(state)
        position[self.data[VIEWS_AT] :] *= self.data[DEPTH] > 0
        tree_kernels.rename(self.data, position, state[SEAT])
        course.tidy(self.data, position)
        return as_states(position[None])[0]

    def read(self, text: str) -> State:
        return self.renamed(self.game.read(text))

    def write(self, state: State) -> str:
        return self.game.write(state)

    def name_children(self, state: State, children: Sequence[State]) -> Sequence[str]:
        """A move of chance is named after all the cards that are in hand or on the table once it is made."""
        if state[TURN] == CHANCE:
            spreads = map(self.game.spread, children)
            rows = (
                [cards_in(place.named) for place in (*its.hands, its.table, *its.piles)] for its in spreads
            )
            return [
                "/".join("".join(map(NAMES.__getitem__, cards)) for cards in row).rstrip("/") for row in rows
            ]
        out = self.move_buffer()
        count = self.moves(self.data, words(state), out)
        actions = out[self.data[tree_kernels.MOST_ROWS] :].reshape(-1)[: 2 * count : 2].tolist()
        named = dict(zip(as_states(out[:count]), actions, strict=True))
        return [self.game.name_action(state, named[child]) for child in children]


@told_of.register
def _(rules: TreeRules, state: State, child: State, seat: int) -> str:
    """What the seat learns from a move: a choice's name, or after chance, its hand and the table.

    Any set that is laid down is added.
    """
    game = rules.game
    before, after = (game.spread(observation(rules, its, seat)) for its in (state, child))
    laid = [
        f"{side} has won {card_names(new.cards)}"
        for side, old, new in zip(game.sides, before.piles, after.piles, strict=True)
        if game.shape.set_size and len(new) > len(old)
    ]
    if state[TURN] != CHANCE:
        (name,) = rules.name_children(state, [child])
        return ", ".join([f"[{name}]" if state[TURN] == seat else name, *laid])
    places = ("hand", before.hands[seat], after.hands[seat]), ("table", before.table, after.table)
    return ", ".join(
        [
            *(f"{name} {card_names(new.cards)}" for name, old, new in places if old.unnamed > new.unnamed),
            *laid,
        ]
    )


def public_view(rules: HandRules, state: State) -> State:
    """The position as both seats see it, tracking both seats' knowledge.

    Raise InputError if no tree can start there.
    """
    if len(rules.sides) != 2 or rules.shape.match != ONE_HAND:
        raise InputError(
            "an equilibrium is for one hand between two players. `coupsur odds` and `coupsur analyse` estimate the rest"
        )
    spread = rules.spread(observation(rules, observation(rules, state, 0), 1))
    spread.words[FOLLOWED] = rules.undealt[FOLLOWED]
    if _is_fresh(rules, state):
        return rules.undealt
    hidden = [bound for bound, hand in zip(spread.hand_bounds, spread.hands, strict=True) if hand.unnamed]
    is_bounded = any((bound & ~spread.words[KNOWN])[0] for bound in hidden) and spread.stock
    if is_bounded or rules.shape.set_size:
        raise InputError(
            f"in {rules.name}, play rules some hands out, so an equilibrium is found only from the start of a hand"
        )
    course.tidy(rules.data, spread.words)
    return spread.state()


def _is_fresh(rules: HandRules, state: State) -> bool:
    """Whether the hand has just been dealt, and nobody has moved."""
    spread, fresh = rules.spread(state), rules.spread(rules.undealt)
    sizes, dealt = ([len(place) for place in (*its.hands, its.table, *its.piles)] for its in (spread, fresh))
    is_shown = any(hand.named & state[KNOWN] for hand in spread.hands)
    is_asking = rules.shape.set_size and state != rules.undealt
    return sizes == dealt and not is_shown and not is_asking and state[SEAT] == 0 and not spread.table.named


class HandEquilibrium(OddsSolver):
    """The equilibrium's odds.

    A position outside the tree, such as one with a partly named hand, is simulated instead.
    """

    method = Equilibrium.method
    advises = True
    rules: HandRules

    def __init__(
        self, rules: HandRules, state: State, run: Run, sampling: Sampling, most_nodes: int | None = None
    ) -> None:
        super().__init__(rules, run)
        self._tree, self._root, self._sampling = TreeRules(rules, state), state, sampling
        self._solved = Equilibrium(
            self._tree, self._tree.start, run, sampling, most_nodes=most_nodes, repeats_draw=rules.can_cycle
        )
        self.policy = self._solved.policy

    @cached_property
    def _simulation(self) -> HiddenHands:
        return HiddenHands(self.rules, self._root, self.run, Sampling(seed=self._sampling.seed))

    def _node(self, state: State) -> State:
        """The position as the tree knows it."""
        if self.rules.is_choice(state):
            return self._tree.renamed(observation(self.rules, state, state[SEAT]))
        return self._tree.renamed(state)

    def covers(self, state: State) -> bool:
        node = self._node(state)
        return node == self._tree.start or (self.rules.is_choice(state) and self._solved.covers(node))

    def _classes(self, state: State) -> list[State]:
        """For each move, the tree's move that is the same but for suits."""
        rules, tree, seat = self.rules, self._tree, state[SEAT]
        own = {observation(tree, child, seat): child for child in tree.children(self._node(state))}
        children = rules.children(observation(rules, state, seat))
        return [own[observation(tree, tree.renamed(child), seat)] for child in children]

    def outlook(self, state: State) -> Outlook:
        return (
            self._solved.outlook(self._node(state)) if self.covers(state) else self._simulation.outlook(state)
        )

    def outlooks_after(self, state: State, children: Sequence[State]) -> list[Outlook]:
        if not (self.rules.is_choice(state) and self.covers(state)):
            return self._simulation.outlooks_after(state, children)
        classes = dict(zip(self.rules.children(state), self._classes(state), strict=True))
        return self._solved.outlooks_after(self._node(state), [classes[child] for child in children])

    def lengths(self, state: State) -> Array:
        return (
            self._solved.lengths(self._node(state)) if self.covers(state) else self._simulation.lengths(state)
        )

    def mix(self, state: State) -> Array | None:
        """Among moves that differ only in suits, the first gets all the probability."""
        if not (self.rules.is_choice(state) and self.covers(state)):
            return None
        node = self._node(state)
        mix = self._solved.mix(node)
        shares = dict(zip(self._tree.children(node), [] if mix is None else mix.tolist(), strict=True))
        return np.array([shares.pop(child, 0.0) for child in self._classes(state)])

    def choose(self, state: State) -> int:
        return self._simulation.choose(state) if (mix := self.mix(state)) is None else int(mix.argmax())

    def _notes(self, facts: dict[str, Any]) -> dict[str, Any]:
        spread = self.rules.spread(self._tree.start)
        is_afresh = any(spread.piles) and bool(spread.stock)
        notes = [facts.get("note"), _AFRESH * is_afresh, _REPEATS * self.rules.can_cycle]
        return facts | ({"note": " ".join(filter(None, notes))} if any(notes) else {})

    def facts(self, state: State) -> dict[str, Any]:
        return self._notes(self._solved.facts(self._node(state)))

    def strategy_columns(self, seat: int) -> tuple[dict[str, Any], dict[str, Any]]:
        columns, facts = self._solved.strategy_columns(seat)
        if self.rules.shape.plain:
            facts["note"] += (
                " Where suits do not matter, each position stands for all those that differ only in them."
            )
        return columns, self._notes(facts)
