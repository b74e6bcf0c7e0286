"""The contract for dice games: every position has the same throws, and kernels play moves in place.

A position is the seat to move, the stage, then the game's own words:

    position[SEAT]   position[STAGE]   position[OWN], position[OWN + 1], ...

A kernel changes the position in place and returns what comes next. Its caller writes the stage.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from coupsur.games.compiling.jit import Array, Kernel, kernel
from coupsur.games.contract.errors import IllegalMove, InputError, UnreadablePosition, excerpt
from coupsur.games.contract.rules import DRAW, ONGOING, WIN, Move, Rules, State, as_states, words
from coupsur.games.contract.sides import ORDINALS, split_off_side
from coupsur.games.contract.traits import Traits

SEAT = 0
"""The word of a position that holds the seat to move."""
STAGE = 1
OWN = 2
"""The first of the game's own words of a position."""

THROW = 0
"""A stage: the seat to move throws."""
CHOOSE = 1
"""A stage: the seat to move chooses."""
WON = 2
"""A stage: the seat in `position[SEAT]` has won."""
TIED = 3
"""A stage: the game has ended with no winner."""
NEXT = 4
"""What a kernel returns to pass the turn to the next seat."""
NEW_TURN = 5
"""What a kernel returns to begin a turn for the seat that it wrote in `position[SEAT]`."""

SEATS = ORDINALS[:6]
PASS = "pass"
MOST_CHOICES = 63
MOST_WEIGHT = 1 << 22

_STAGE_WORDS = {CHOOSE: "chooses", WON: "wins"}


def dice(count: int = 1) -> dict[str, int]:
    """The totals of `count` fair dice, each with its number of ways, in the form of `ChanceRules.throws`."""
    return dict(Counter(str(sum(faces)) for faces in product(range(1, 7), repeat=count)))


class Race(NamedTuple):
    """A game split into solo games that the seats play in turn.

    The first seat to finish its own wins a race.
    """

    alone: "ChanceRules"  # the one-player game; each race begins at its `start`
    states: Sequence[State]  # each seat's position in that game
    needed: Sequence[int]  # the races that each seat has still to win
    starters: Sequence[int]  # for each possible winner of this race, the seat that starts the next


class Contest(NamedTuple):
    """A game split into solo games. Each seat plays its own to the end, and the highest `score` wins."""

    alone: "ChanceRules"
    states: Sequence[State]


@kernel
def any_choice(data: Array, position: Array) -> int:
    return -1


class ChanceRules(Rules):
    """A game with dice, for any number of sides. docs/chance.md describes each part."""

    traits = Traits(chance=True)

    throws: Mapping[str, int] = dice(1)  # each result, with a whole number in proportion to its chance
    choices: Sequence[str] = ()
    opening = THROW  # the stage at which a turn begins

    # Kernels, each a static method. Throws, choices and policies are numbered from 0, in the order above.
    moves: Kernel = None  # unused: the kernels below replace it
    after_throw: Kernel  # (data, position, throw) -> what comes next
    after_choice: Kernel = None  # (data, position, choice) -> what comes next
    allowed: Kernel = staticmethod(any_choice)  # (data, position) -> a mask with a bit for each legal choice
    pick: Kernel = None  # (data, position, policy) -> a legal choice, for games too large to solve

    def __init__(self, given: Mapping[str, str] | None = None) -> None:
        super().__init__(given)
        self.width = len(self.start)

    def apart(self, state: State) -> Race | Contest | None:
        """Split the game into one solo game per seat, if nobody has a choice and the seats never interact."""
        return None

    def score(self, state: State) -> int:
        """What a finished game of one player is worth in a `Contest`."""
        raise NotImplementedError

    # Moves, from Python

    def misses_turn(self, state: State) -> bool:
        """Whether the seat to move skips its throw.

        `after_throw` must then ignore the throw that it is given.
        """
        return False

    def name_choice(self, state: State, choice: int) -> str:
        """The name of a choice in this position.

        Override it if the name is not always the one in `choices`.
        """
        return self.choices[choice]

    def legal_choices(self, state: State) -> list[int]:
        """The numbers of the choices that `allowed` allows."""
        mask = int(self.allowed(self.data, words(state)))
        return [choice for choice in range(len(self.choices)) if mask >> choice & 1]

    def branches(self, state: State) -> list[Move]:
        """Every throw or every legal choice. Several may lead to one position."""
        if state[STAGE] >= WON:
            return []
        if state[STAGE] == CHOOSE:
            return [
                Move(self.name_choice(state, choice), self._after(self.after_choice, state, choice), None)
                for choice in self.legal_choices(state)
            ]
        throws = {PASS: 1} if self.misses_turn(state) else self.throws
        total = sum(throws.values())
        return [
            Move(name, self._after(self.after_throw, state, throw), weight / total)
            for throw, (name, weight) in enumerate(throws.items())
        ]

    def _after(self, act: Kernel, state: State, number: int) -> State:
        position = words(state)
        stage = act(self.data, position, number)
        if not (THROW <= stage <= NEW_TURN and 0 <= position[SEAT] < len(self.sides)):
            raise ValueError(f"a kernel returned the stage {stage}, with the seat {position[SEAT]} to move")
        if stage in (NEXT, TIED):
            position[SEAT] = (position[SEAT] + 1) % len(self.sides) if stage == NEXT else 0
        position[STAGE] = self.opening if stage >= NEXT else stage
        return as_states(position[None])[0]

    def children(self, state: State) -> list[State]:
        return list(dict.fromkeys(move.child for move in self.branches(state)))

    def result(self, state: State) -> int:
        return {WON: WIN, TIED: DRAW}.get(state[STAGE], ONGOING)

    def side_to_move(self, state: State) -> int:
        return state[SEAT]

    # Notation

    def write_own(self, state: State) -> list[str]:
        """The game's own words, as text without spaces."""
        return [str(word) for word in words(state)[OWN:].tolist()]

    def read_own(self, texts: Sequence[str], seat: int, stage: int) -> State:
        """Build the whole position from the texts of `write_own`. Raise InputError if they are not valid."""
        if len(texts) != self.width - OWN or not all(re.fullmatch(r"-?[0-9]{1,18}", text) for text in texts):
            raise InputError(f"it needs {self.width - OWN} whole numbers")
        if stage == CHOOSE and not self.choices:
            raise InputError("this game has no choices")
        return (seat, stage, *(int(text) % (1 << 64) for text in texts))

    def write(self, state: State) -> str:
        stage = state[STAGE]
        turn = "tie" if stage == TIED else f"{self.sides[state[SEAT]]} {_STAGE_WORDS.get(stage, '')}"
        return " ".join([*self.write_own(state), turn]).strip()

    def read(self, text: str) -> State:
        texts, seat, stage = re.findall(r"[^\s,;/]+", text.lower()), 0, THROW
        stages = {word: stage for stage, word in _STAGE_WORDS.items()} | {"tie": TIED}
        sides = [side.lower() for side in self.sides]
        if texts and texts[-1] in stages:
            stage = stages[texts.pop()]
        if texts and texts[-1] in sides:
            seat = sides.index(texts.pop())
        elif found := split_off_side(sides, " ".join(texts)):
            texts, seat = found[0].split(), found[1]
        try:
            return self.read_own(texts, seat, stage)
        except InputError as error:
            if type(error) is not InputError:
                raise type(error)(f"impossible position {excerpt(text)}: {error}") from None
            raise UnreadablePosition(
                f"cannot read the position {excerpt(text)}: {error}. The start is '{self.write(self.start)}'"
            ) from None

    def name_move(self, state: State, child: State) -> str:
        return next(move.name for move in self.branches(state) if move.child == child)

    def standard_move(self, text: str) -> str:
        """Accept a throw of two dice typed die by die, as 3+4."""
        if text in self.throws or not (pair := re.fullmatch(r"([1-6])[+-]([1-6])", text)):
            return text
        low, high = sorted(map(int, pair.groups()))
        is_two_dice = sum(self.throws.values()) == 36
        names = (f"{low}+{high}", str(low + high), "other") if is_two_dice else ()
        return next((name for name in names if name in self.throws), text)

    def find_move(self, state: State, text: str) -> Move:
        """The throw or the choice that was typed. Raise IllegalMove if there is none."""
        moves, typed = self.branches(state), "".join(text.split()).lower()
        wanted = self.standard_move(typed) if state[STAGE] == THROW else typed
        for move in moves:
            if move.name.lower() == wanted:
                return move
        kind = "choices" if state[STAGE] == CHOOSE else "throws"
        reason = f"the {kind} here are {', '.join(m.name for m in moves)}" if moves else "the game is over"
        raise IllegalMove(f"illegal move {excerpt(text)} in {self.write(state)}: {reason}")

    def read_move(self, state: State, text: str) -> State:
        return self.find_move(state, text).child
