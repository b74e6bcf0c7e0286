"""The base of every game with hands: the layout of its words, its deal, and its list of moves."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import BadOption, ImpossiblePosition
from coupsur.games.contract.rules import State, as_states, words
from coupsur.games.contract.traits import CHANCE, Traits, traits_of
from coupsur.games.equipment.cards import UNKNOWN
from coupsur.games.equipment.luck import SEEDS
from coupsur.games.families.cards.rules import WrittenCards
from coupsur.games.families.hands.kernels import course, layout
from coupsur.games.families.hands.kernels.layout import (
    FINISHED,
    FOLLOWED,
    GO_ON,
    HAND_OVER,
    ONE_HAND,
    PLACE_WORDS,
    PLACES,
    SEAT,
    STAGE,
    STOCK,
    STOCK_AT,
    TURN,
    UNNAMED,
    VIEWS_AT,
)
from coupsur.games.families.hands.kernels.sampling import deal_all, new_slots
from coupsur.games.families.hands.spelling import SEATS
from coupsur.games.families.hands.spread import Spread, set_of

NO_DEAL = "no deal of the unseen cards agrees with all that the position says"
_KEPT_LISTS = 64  # the size of the caches of move lists


class Shape(NamedTuple):
    """How a game is dealt and played. The fields are those of `data` in `kernels/layout.py`."""

    pack: tuple[int, ...]
    hand_size: int  # as in the rule book; a small pack gives smaller hands
    table_size: int = 0
    least_stock: int = 0
    deals_all: bool = False  # the whole pack is dealt out, though some seats then get a card more
    most_options: int = 64
    depth: int = 0
    is_private: bool = False
    set_size: int = 0
    set_is_suit: bool = False
    plain: int = 0
    match: int = ONE_HAND
    goal: int = 0


class Thought(NamedTuple):
    """The parameters of the search that the policy `best` runs."""

    effort: int = 100_000  # the moves of all the playouts for one choice
    breadth: int = 8  # the most moves that it compares
    horizon: int = 2000  # the moves of one playout, after which the points so far decide
    slips: int = 0  # the percentage of the others' moves that it assumes to be random
    point: int = 10  # what a point of margin is worth, where a win is worth 1000 more than a loss
    card: int = 0  # the worth of holding one card fewer, if the first to be out wins
    presumes: bool = False  # whether the family implements the action PRESUME
    # The greedy move's head start: this worth of a playout, divided by the square root of the number of
    # playouts.
    trust: int = 0


class CardTable(WrittenCards):
    """The base of card games played round a table. A subclass's `setup` must call `arrange`."""

    family = "hands"
    traits = Traits(chance=True, hidden=True, points=True)
    turn_word = TURN
    can_cycle = False
    outcome = staticmethod(course.outcome)
    points = staticmethod(course.points)
    winners = staticmethod(course.winners)
    observe = staticmethod(course.observe)

    kernels: Any  # the module with the family's `options`, `play` and `appraise`
    has_luck: ClassVar[bool] = False  # whether chance moves even when every card is named
    double_dummy: ClassVar[str | None] = None  # names a faster solver for its face-up deals
    thought = Thought()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kernels" in vars(cls):
            cls.moves = staticmethod(course.moves_of(cls.kernels))

    def arrange(self, shape: Shape, own: Sequence[int] = ()) -> None:
        """Set up the layout and the start. `own` holds the family's own words of `data`."""
        seats = int(self.settings.get("players", 2))
        each, over = divmod(len(shape.pack) - shape.table_size - shape.least_stock, seats)
        if each < 1:
            raise BadOption(
                f"{len(shape.pack)} cards are too few to deal to {seats} players: give more ranks"
            )
        self.shape = shape = shape._replace(hand_size=each if shape.deals_all else min(each, shape.hand_size))
        self.pack, self.sides, places = shape.pack, SEATS[:seats], 2 + 2 * seats
        stock_at = PLACES + PLACE_WORDS * places
        views_at = stock_at + len(shape.pack)
        self.width = views_at + (seats if shape.is_private else 1) * (1 + places * (shape.depth + 1))
        # `moves` stores the actions in the rows after the first `most_options`.
        self.max_moves = shape.most_options + 2 * shape.most_options // self.width + 1
        self.data = np.zeros(layout.OWN + len(own), np.int64)
        self.data[layout.OWN :] = own
        for word, value in {
            layout.PACK: set_of(shape.pack),
            layout.SEATS: seats,
            layout.HAND_SIZE: shape.hand_size,
            layout.LONG_HANDS: over * shape.deals_all,
            layout.TABLE_SIZE: shape.table_size,
            layout.MOST_OPTIONS: shape.most_options,
            STOCK_AT: stock_at,
            VIEWS_AT: views_at,
            layout.DEPTH: shape.depth,
            layout.IS_PRIVATE: shape.is_private,
            layout.SET_SIZE: shape.set_size,
            layout.SET_IS_SUIT: shape.set_is_suit,
            layout.PLAIN: shape.plain,
            layout.HAS_POINTS: traits_of(self).points,
            layout.MATCH: shape.match,
            layout.GOAL: shape.goal,
        }.items():
            self.data[word] = value
        position = np.zeros(self.width, np.int64)
        position[FOLLOWED] = (1 << seats) - 1
        course.deal_unnamed(self.data, position)
        course.tidy(self.data, position)
        self.start = self.undealt = self.spread(position).state()
        if "seed" in self.settings:
            (self.start,) = as_states(self.completions(self.undealt, np.array([int(self.settings["seed"])])))

    def spread(self, state: State | Array) -> Spread:
        return Spread(self.data, state)

    def settle(self, position: Array) -> None:
        """Play, in place, all that needs no choice."""
        self.kernels.play(self.data, position, GO_ON)
        if position[STAGE] == HAND_OVER:
            self.kernels.appraise(self.data, position)
            course.end_hand(self.data, position)
        course.tidy(self.data, position)

    def dealt_sizes(self, played: int = 0) -> list[int]:
        """The size of each seat's hand in a new deal, after `played` earlier hands."""
        sizes = [len(hand) for hand in self.spread(self.undealt).hands]
        return [sizes[(seat - played) % len(sizes)] for seat in range(len(sizes))]

    # Unnamed cards

    def are_fixed(self, positions: Array) -> Array:
        if self.has_luck or self.shape.match != ONE_HAND:
            return np.zeros(len(positions), bool)
        return self.are_named(positions)

    def are_named(self, positions: Array) -> Array:
        unnamed = np.delete(positions[:, PLACES + UNNAMED : self.data[STOCK_AT] : PLACE_WORDS], STOCK, axis=1)
        stock = positions[:, self.data[STOCK_AT] : self.data[VIEWS_AT]]
        return ~unnamed.any(axis=1) & ~(stock == UNKNOWN).any(axis=1)

    def sampled(self, state: State, seeds: Array) -> Array | None:
        """For each seed, the position with every card named and no forced move played.

        None if no deal fits.
        """
        out = np.empty((len(seeds), self.width), np.int64)
        return out if deal_all(self.data, words(state), new_slots(self.width), seeds % SEEDS, out) else None

    def is_possible(self, state: State) -> bool:
        return self.sampled(state, np.zeros(1, np.int64)) is not None

    def completions(self, state: State, seeds: Array) -> Array:
        if (worlds := self.sampled(state, seeds)) is None:
            raise ImpossiblePosition(NO_DEAL)
        for world in worlds if state[STAGE] != FINISHED else ():
            self.settle(world)
        return worlds

    # Moves

    def leads_to(self, state: State) -> dict[int, State]:
        """The position after each action. A move that no deal of the unnamed cards allows is left out."""
        return _leads_to(self, state)

    def listed(self, state: State) -> dict[State, int]:
        """One action that leads to each position. Several may, such as the captures of a hand's last card."""
        return _listed(self, state)

    def children(self, state: State) -> list[State]:
        return list(self.listed(state))

    def reach(self, state: State) -> int:
        """A rough bound: about three choices for each card that is still to be played, or more where play can cycle."""
        spread = self.spread(state)
        cards = sum(map(len, spread.hands)) + len(spread.stock)
        return (len(self.sides) + 2 if self.can_cycle else 3) ** cards

    def is_choice(self, state: State) -> bool:
        """Whether a seat is to move whose own cards are all named."""
        return state[TURN] != CHANCE and state[STAGE] != FINISHED and bool(state[FOLLOWED] >> state[SEAT] & 1)


@lru_cache(_KEPT_LISTS)
def _listed(rules: CardTable, state: State) -> dict[State, int]:
    return {child: action for action, child in rules.leads_to(state).items()}


@lru_cache(_KEPT_LISTS)
def _leads_to(rules: CardTable, state: State) -> dict[int, State]:
    if state[STAGE] == FINISHED:
        return {}
    out = rules.move_buffer()
    count = rules.moves(rules.data, words(state), out)
    moves = dict(zip(course.listed_actions(rules.data, out, count), as_states(out[:count]), strict=True))
    if rules.is_choice(state) or state[FOLLOWED] == rules.undealt[FOLLOWED]:  # the move tells nothing new
        return moves
    return {action: child for action, child in moves.items() if rules.is_possible(child)}
