"""The contract between a game and the solvers.

A position is `width` 64-bit words. Python holds it as a `State`, a tuple of unsigned numbers; kernels see the
same bits as an `int64` row. A move is identified by the position that it leads to.

Users subclass `Rules`, so any member added to it could clash with a name of theirs. For that reason, helpers
for all games are functions, here and in the neighbouring modules, and the kernels of a trait are read only if
the game declares the trait.
"""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from coupsur.games.compiling.jit import Array, Kernel, kernel
from coupsur.games.contract.errors import IllegalMove, LimitError, excerpt
from coupsur.games.contract.options import Option, settle
from coupsur.games.contract.traits import CHANCE, Traits, traits_of

State: TypeAlias = tuple[int, ...]
"""A position as Python holds it: `width` whole numbers, each from 0 to 2**64 - 1."""
Tier: TypeAlias = tuple[int | str, ...]  # one value for each of `Rules.tier_columns`

LOSS = -1
"""A result of `outcome`: the side to move has lost."""
DRAW = 0
"""A result of `outcome`: the game has ended with no winner."""
WIN = 1
"""A result of `outcome`: the side to move has won."""
ONGOING = 2
"""A result of `outcome`: the game goes on."""
OVER = DRAW
"""A result of `outcome` in a game with points: play has ended, and the points decide."""

MOST_MOVES = 1 << 20


class Move(NamedTuple):
    name: str
    child: State
    chance: float | None  # None for a choice


class Lines(NamedTuple):
    """Many texts packed into one array of bytes. Text `i` is `content[starts[i]:ends[i]]`."""

    content: Array
    starts: Array
    ends: Array


def as_states(positions: Array) -> list[State]:
    return list(map(tuple, positions.view(np.uint64).tolist()))


def words(values: Any) -> Array:
    """An `int64` array of any shape, from unsigned numbers: a state, a list of states, or masks."""
    return np.array(values, np.uint64).view(np.int64)


@kernel
def never_over(data: Array, position: Array) -> int:
    return ONGOING


@kernel
def only_itself(data: Array, position: Array, out: Array) -> int:
    for word in range(len(position)):
        out[0, word] = position[word]
    return 1


@kernel
def no_opinion(data: Array, position: Array) -> int:
    return 0


class Rules(ABC):
    """A game under one choice of options. docs/contract.md describes each part."""

    name: ClassVar[str]
    options: ClassVar[tuple[Option, ...]] = ()
    assumptions: ClassVar[tuple[str, ...]] = ()  # rules that are guesses; the class docstring has the rest
    family: ClassVar[str | None] = None  # names the fast solver, if there is one
    sides: tuple[str, ...] = ("first", "second")  # a game with one side is a puzzle
    endless_winner: int | None = None  # the side that wins, by the rules, what would otherwise be a draw

    traits = Traits()
    has_chance = False  # the same as `traits.chance`
    can_cycle = True  # False promises that no position can come again

    start: State
    width: int = 1
    max_moves: int = 256  # the most rows that `moves` or `unmoves` writes
    max_images: int = 1
    data: Array = np.zeros(1, np.int64)  # the first argument of every kernel

    # Kernels, each a static method. A side with no move in a game that is ONGOING has lost.
    moves: Kernel  # (data, position, out) -> count
    outcome: Kernel = staticmethod(never_over)  # (data, position) -> WIN, DRAW, LOSS or ONGOING
    images: Kernel = staticmethod(only_itself)  # (data, position, out) -> count; a group, identity first
    evaluate: Kernel = staticmethod(no_opinion)  # (data, position) -> a heuristic, which also orders moves
    unmoves: Kernel = None  # (data, position, out) -> count: every position with a move to this one

    # With more than two sides, a side that cannot move must pass, `to_move` is a tier column, and no kernel
    # relies on the length of `data`.
    winners: Kernel = None  # (data, finished position) -> a bit for each side that wins or shares first place
    turn_word = 0  # the word of a position that holds the side to move
    hero: int | None = None  # set in a solver's copy of the rules: the side that all the others play against

    # The kernels of the traits. A policy is given only the seat's observation, never the full position.
    points: Kernel = None  # (data, finished position, seat) -> that seat's points
    observe: Kernel = None  # (data, position, seat): blank out, in place, what that seat cannot see
    pick: Kernel = None  # (data, observation, policy) -> which of the rows of `moves` to play
    policies: Mapping[
        str, str
    ] = {}  # what `pick` can play, each with a description; the first is the default

    tier_columns: tuple[str, ...] = ()
    start_reaches_all = False  # whether every arrangement of the pieces can arise
    source_digest = ""  # a digest of the files that define a user's game
    storable = True  # False if `identity` may miss something that the rules depend on

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if traits_of(cls).chance:
            cls.has_chance = True

    def __init__(self, given: Mapping[str, str] | None = None) -> None:
        self.given = dict(given or {})
        self.settings = settle(self.name, self.options, self.given)
        self.setup()

    def setup(self) -> None:  # noqa: B027
        """Derive the start, the sizes and `data` from `self.settings`."""

    # Notation

    @abstractmethod
    def read(self, text: str) -> State:
        """Parse a position. Raise UnreadablePosition or ImpossiblePosition if the text is not one."""

    @abstractmethod
    def write(self, state: State) -> str:
        """The position on one line, as `read` takes it."""

    def name_move(self, state: State, child: State) -> str:
        """The name of the move from `state` to `child`. A game gives either this or `name_children`."""
        children = self.children(state)
        return self.name_children(state, children)[children.index(child)]

    def name_children(self, state: State, children: Sequence[State]) -> Sequence[str]:
        """The names of all the moves of a position, whose `children` are in the order that `moves` wrote them."""
        return [self.name_move(state, child) for child in children]

    def read_move(self, state: State, text: str) -> State:
        """Return the position that the move leads to, or raise IllegalMove."""
        children = self.children(state)
        moves = dict(zip(self.name_children(state, children), children, strict=True))
        seat = self.side_to_move(state)
        seen = state if seat is None or seat == CHANCE else observation(self, state, seat)
        wanted = self.standard_move("".join(text.split()).lower())
        for name, child in moves.items():
            if name.lower() == wanted.lower():
                return child
        legal = ", ".join(list(moves)[:12]) + (", ..." if len(moves) > 12 else "")
        reason = (
            f"{self.why_illegal(seen, wanted)}The legal moves are {legal}" if moves else "the game is over"
        )
        place = "" if traits_of(self).hidden else f" in {self.write(state)}"
        raise IllegalMove(f"illegal move {excerpt(text)}{place}: {reason}")

    def standard_move(self, text: str) -> str:
        """Respell a move that has several spellings as `name_move` would. `text` is in lower case."""
        return text

    def why_illegal(self, state: State, move: str) -> str:
        """Explain why the move is illegal, in text that ends with a full stop and a space."""
        return "the rules do not allow it. "

    def show(self, state: State) -> str:
        """Draw the position for people."""
        return self.write(state)

    def side_to_move(self, state: State) -> int | None:
        """The index in `sides` of the side to move.

        It is None if the position does not record it, because both sides have the same moves.
        """
        return state[self.turn_word] if traits_of(self).reads_turn else None

    def split_move(self, text: str) -> list[str]:
        """Split a typed word into moves, for games whose players write several moves as one."""
        return [text]

    def read_many(self, lines: Lines) -> tuple[Array, Array]:
        """Parse positions in bulk. Return them with a mask of the lines parsed; the rest go to `read`."""
        return np.zeros((len(lines.ends), self.width), np.int64), np.zeros(len(lines.ends), bool)

    def write_many(self, positions: Array) -> Sequence[str] | Array:
        """`write` for each row of an array, which a game may do faster in bulk."""
        return [self.write(state) for state in as_states(positions)]

    def name_moves(self, positions: Array, children: Array) -> Sequence[str] | Array:
        """`name_move` for each pair of rows, which a game may do faster in bulk."""
        return [self.name_move(*move) for move in zip(as_states(positions), as_states(children), strict=True)]

    # Moves, from Python

    def fitted(self, state: State) -> "Rules":
        """The rules whose kernels take this position: `self`, unless positions vary in size."""
        return self

    def children(self, state: State) -> list[State]:
        """The position after each move, in the order of `moves`. A finished game has none."""
        rules, position = self.fitted(state), words(state)
        if rules.outcome(rules.data, position) != ONGOING:
            return []
        out = rules.move_buffer()
        return as_states(out[: rules.moves(rules.data, position, out)])

    def result(self, state: State) -> int:
        """WIN, DRAW or LOSS for the side to move in a finished game, else ONGOING."""
        rules = self.fitted(state)
        outcome = int(rules.outcome(rules.data, words(state)))
        if outcome != ONGOING and traits_of(self).points and len(self.sides) > 1:
            return int(np.sign(margins_of(self, state)[state[self.turn_word] % len(self.sides)]))
        return LOSS if outcome == ONGOING and not self.children(state) else outcome

    def images_of(self, state: State) -> list[State]:
        """The position under each symmetry, itself first."""
        if self.max_images == 1:
            return [state]
        out = np.empty((self.max_images, self.width), np.int64)
        return as_states(out[: self.images(self.data, words(state), out)])

    def class_of(self, state: State) -> State:
        """The canonical form: equal for positions that are turns or reflections of one another."""
        return min(self.images_of(state))

    def passed(self, positions: Array) -> Array:
        """The same positions with the other side to move."""
        if not traits_of(self).reads_turn:
            return positions
        flipped = positions.copy()
        flipped[:, self.turn_word] ^= 1
        return flipped

    def move_buffer(self) -> Array:
        """An array large enough for all that `moves` writes."""
        if self.max_moves > MOST_MOVES:
            raise LimitError(
                f"a position here can have {self.max_moves:,} moves; at most {MOST_MOVES:,} are listed"
            )
        return np.empty((self.max_moves, self.width), np.int64)

    # Rules that depend on history. Solvers ignore them; `history` ends with the present position.

    def forbids(self, history: Sequence[State], child: State) -> str | None:
        """The rule that bars this move here, if any."""
        return None

    def repetition(self, history: Sequence[State]) -> tuple[int | None, str] | None:
        """If repetition has ended the game, return the winner (None for a draw) and the rule that applies."""
        if traits_of(self).is_uncertain:  # luck or a different guess can still end the game
            return None
        has_turns = self.side_to_move(history[-1]) is not None or len(self.sides) == 1
        if history[:: -1 if has_turns else -2].count(history[-1]) < 3:
            return None
        return self.endless_winner, "the position has come three times, which is endless play"

    # Tiers and sizes

    def columns(self, positions: Array) -> dict[str, Array]:
        """The game's own table columns for these positions, including those of `tier_columns`."""
        return {}

    def tiers(self) -> list[Tier]:
        """Every tier of the game, if they are known before solving."""
        return []

    def tier_size(self, tier: Tier) -> int | None:
        """The number of positions in the tier's dense index, or None if it has no such index."""
        return None

    def unrank(self, tier: Tier, indexes: Array) -> Array:
        """The positions with these numbers in the tier's dense index."""
        raise NotImplementedError

    def endgame(self, state: State) -> list[Tier]:
        """The dense tiers that a search from here may reach, smallest first.

        The search solves those that it can afford.
        """
        return []

    def reach(self, state: State) -> int | None:
        """About how many positions, up to symmetry, can follow this one. None if unknown."""
        return None

    # Stored tables

    def identity(self) -> dict[str, Any]:
        """All that a stored value depends on. Rules with equal identities share their tables."""
        identity = {"game": self.name, "rules": self.settings}
        if self.source_digest:  # the source is not enough: a user's game may read its board from elsewhere
            data = hashlib.sha256(self.data.tobytes()).hexdigest()
            if traits_of(self).reads_turn:
                identity["traits"] = asdict(self.traits) | {"turn_word": self.turn_word}
            return identity | {"source": self.source_digest, "data": data, "start": self.start}
        return identity

    @property
    def fingerprint(self) -> str:
        """A digest of `identity`, which names the folder of the game's tables."""
        return hashlib.sha256(json.dumps(self.identity(), sort_keys=True).encode()).hexdigest()


def margins_of(rules: Rules, state: State) -> list[int]:
    """Each seat's margin in a finished game with points: its points minus the best of the other seats."""
    points = [int(rules.points(rules.data, words(state), seat)) for seat in range(len(rules.sides))]
    return [own - max(points[:seat] + points[seat + 1 :], default=0) for seat, own in enumerate(points)]


def observation(rules: Rules, state: State, seat: int) -> State:
    """The position as a seat sees it."""
    if not traits_of(rules).hidden:
        return state
    position = words(state)
    rules.observe(rules.data, position, seat)
    return as_states(position[None])[0]
