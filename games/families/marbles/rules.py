"""The seats, the shaken start and the notation of the marble games."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import comb

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import BadOption, ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import ONGOING, State, words
from coupsur.games.contract.sides import split_off_side
from coupsur.games.equipment.board import TRIANGULAR, Board, cells_of, mask_of
from coupsur.games.families.grid.rules import GridRules
from coupsur.games.families.marbles import taking_kernels, walking_kernels
from coupsur.games.families.marbles.bitboards import (
    COUNTER_BITS,
    FEWEST,
    RING,
    SANDWICH,
    SURROUND,
    WAYS,
    tables,
)
from coupsur.games.families.pegs import hexagon

COLOURS = ("red", "blue", "yellow", "green")
TEAMS = ("red-yellow", "blue-green")
MOST_MARBLES = 12
_MOST_ENDS = 6 + 18  # of one marble's moves: its neighbours, and the holes at even distances
_MOST_SHAKES = 1000
_BOX_HOLES = 61

SEED = whole_number(0, 2**32 - 1)
OPTIONS = (
    Option("players", None, "From 2 to 4. Unless said, two play, or four in teams.", read=whole_number(2, 4)),
    Option(
        "teams", "no", "Whether four play as two teams, red and yellow against blue and green.", ("no", "yes")
    ),
    Option("seed", "1", "Each seed shakes the box into another start.", read=SEED),
    Option(
        "marbles",
        None,
        "The marbles of each player: as in the rules, or fewer in proportion on a smaller board.",
        read=whole_number(1, MOST_MARBLES),
    ),
    Option("side", "5", "The holes along a side of the hexagon.", ("2", "3", "4", "5")),
)


def shaken(holes: int, seed: int) -> Iterator[list[int]]:
    """Yield random orders of the holes.

    Only `random()` is used, as Python keeps it stable across releases.
    """
    chance = random.Random(seed)
    while True:
        yield sorted(range(holes), key=lambda _: chance.random())


class Marbles(GridRules):
    goal: int
    marbles_each: tuple[int, int, int]  # with two, three and four players
    tier_columns = ("marbles", "to_move")

    moves = staticmethod(walking_kernels.moves)
    outcome = staticmethod(walking_kernels.outcome)
    winners = staticmethod(walking_kernels.winners)
    evaluate = staticmethod(walking_kernels.evaluate)

    def target(self) -> int:
        """The length of a winning line, or the captures that win."""
        return 0

    def is_strict(self) -> bool:
        """Whether the rim protects a marble, or a chain of jumps must be finished."""
        return self.settings.get("rim") == "safe" or self.settings.get("chains") == "finished"

    def setup(self) -> None:
        settings, in_teams = self.settings, self.settings["teams"] == "yes"
        self.players = self.turn_word = int(settings.setdefault("players", "4" if in_teams else "2"))
        if in_teams and self.players != 4:
            raise BadOption(f"option 'teams' takes four players, not {self.players}")
        self.sides, self.pieces = TEAMS if in_teams else COLOURS[: self.players], "RBYG"[: self.players]
        board = Board(hexagon(int(settings["side"])).split("/"), TRIANGULAR)
        usual = max(self.marbles_each[self.players - 2] * board.size // _BOX_HOLES, 1)
        self.marbles = int(settings.setdefault("marbles", str(usual)))
        self.settings = {option.name: settings[option.name] for option in self.options}
        if self.players * self.marbles >= board.size:
            raise BadOption(
                f"{self.players * self.marbles} marbles leave no hole free of {board.size}: lower the option 'marbles'"
            )
        counts_captures = self.goal in (SURROUND, SANDWICH) and self.target()
        self.counters = self.players if self.goal == FEWEST else len(self.sides) if counts_captures else 0
        # A chain is a jumper and the set of marbles that it takes.
        chains = min(self.marbles << self.players * self.marbles, taking_kernels.MOST_CHAINS)
        self.max_moves = chains + 1 if self.goal == FEWEST else self.marbles * _MOST_ENDS
        own = [self.goal, self.players, len(self.sides), self.target(), self.is_strict(), self.max_moves]
        self.lay_out(board, board.symmetries, [*own, *tables(board)])
        self.width += self.counters > 0
        self.start = self._shake()

    def _shake(self) -> State:
        """A random start. The box is shaken again if the game would be over at once."""
        for _, holes in zip(
            range(_MOST_SHAKES), shaken(self.board.size, int(self.settings["seed"])), strict=False
        ):
            masks = [mask_of(holes[player :: self.players][: self.marbles]) for player in range(self.players)]
            if self.result(start := (*masks, *[0] * (self.width - self.players))) == ONGOING:
                return start
        raise BadOption("with these options, the game is over as soon as the box is shaken")

    # Positions

    def side_marks(self) -> list[str]:
        return list(self.pieces.lower())

    def side_to_move(self, state: State) -> int:
        return state[self.players] % len(self.sides)

    def passed(self, positions: Array) -> Array:
        following = positions.copy()
        following[:, self.players] = (positions[:, self.players] + 1) % self.players
        return following

    def _counts(self, state: State) -> list[int]:
        return list(state[-1].to_bytes(8, "little")[: self.counters])

    def suffix(self, state: State) -> str:
        return super().suffix(state) + "".join(f" {count}" for count in self._counts(state))

    def legend(self, state: State) -> list[str]:
        """What the board does not show."""
        lines = [f"{COLOURS[state[self.players]]} has the turn"] if self.sides == TEAMS else []
        if self.goal == FEWEST:
            passers = zip(COLOURS, self._counts(state), strict=False)
            return lines + [f"{colour} has just passed" for colour, count in passers if count]
        taken = ", ".join(
            f"{side} {count}" for side, count in zip(self.sides, self._counts(state), strict=False)
        )
        return lines + [f"captures: {taken}"] * bool(taken)

    def read(self, text: str) -> State:
        before, counts = text, list[int]()
        while len(counts) < 4 and re.fullmatch("[0-9]{1,2}", (last := before.rsplit(maxsplit=1) or [""])[-1]):
            before, counts = "".join(last[:-1]), [int(last[-1]), *counts]
        found = split_off_side(self.side_marks(), before) or split_off_side(COLOURS[: self.players], before)
        if not found or len(counts) not in (0, self.counters):
            numbers = f", and may end with {self.counters} counters" if self.counters else ""
            raise UnreadablePosition(
                f"cannot read the position {excerpt(text)}: the board must be followed by the colour to move, "
                f"{' or '.join(self.side_marks())}{numbers}"
            )
        masks = self.masks(found[0])
        # Each side's captures are the marbles that the other lacks.
        if not counts and self.counters == 2 and self.goal != FEWEST:
            counts = [
                sum(max(self.marbles - m.bit_count(), 0) for m in masks[1 - side :: 2]) for side in (0, 1)
            ]
        counters = [sum(count << COUNTER_BITS * n for n, count in enumerate(counts))] * (self.counters > 0)
        self.check(state := (*masks, found[1], *counters))
        return state

    def check(self, state: State) -> None:
        held, counts = [mask.bit_count() for mask in state[: self.players]], self._counts(state)
        fault = None
        if max(held) > self.marbles:
            fault = (
                f"{COLOURS[held.index(max(held))]} has {max(held)} marbles, and a player has {self.marbles}"
            )
        elif not any(held) or (0 in held and self.goal not in (FEWEST, SURROUND, SANDWICH)):
            fault = f"{COLOURS[held.index(0)]} has no marble"
        elif self.goal == FEWEST and max(counts) > 1:
            fault = "a player's counter is 1 after a pass, and otherwise 0"
        elif self.goal != FEWEST and sum(counts) + sum(held) > self.players * self.marbles:
            fault = f"{sum(counts)} marbles are counted as captured, but fewer are missing from the board"
        elif self.goal not in (FEWEST, RING) and self._have_several_won(state):
            fault = "two sides have reached the goal, and the game ends at the first of those"
        if fault:
            raise ImpossiblePosition(f"impossible position: {fault}")

    def _have_several_won(self, state: State) -> bool:
        """Whether several sides meet the goal.

        If so, the winner varies with the turn, as the last mover is first.
        """
        turns = ((*state[: self.players], turn, *state[self.players + 1 :]) for turn in range(self.players))
        return len({self.winners(self.data, words(position)) for position in turns}) > 1

    def columns(self, positions: Array) -> dict[str, Array]:
        marbles = np.bitwise_count(positions[:, : self.players]).sum(axis=1, dtype=np.int64)
        return {
            "marbles": marbles,
            "to_move": np.array(self.sides)[positions[:, self.players] % len(self.sides)],
        }

    def reach(self, state: State) -> int:
        """Every arrangement of these marbles, or of fewer where some can be captured."""
        arrangements, free = self.players, self.board.size
        for held in map(int.bit_count, state[: self.players]):
            least = 0 if self.goal in (SURROUND, SANDWICH) else held
            arrangements *= sum(comb(free, count) for count in range(least, held + 1))
            free -= held
        return arrangements // self.max_images + 1

    # Moves

    @cached_property
    def _jumps(self) -> list[dict[int, int]]:
        """For each hole, a map from the landing of each jump to the hole that it passes over."""
        rays = ([list(self.board.ray(cell, way)) for way in WAYS] for cell in range(self.board.size))
        return [{ray[2]: ray[1] for ray in its if len(ray) > 2} for its in rays]

    def _follow(self, state: State, path: Sequence[int]) -> State | str:
        """The masks after a marble jumps along this path, or a text that says why it cannot."""
        names, player, masks = self.board.names, state[self.players], state[: self.players]
        if not masks[player] >> path[0] & 1:
            return f"{names[path[0]]} has no {COLOURS[player]} marble. "
        for origin, landing in pairwise(path):
            over = self._jumps[origin].get(landing)
            if sum(masks) >> landing & 1:
                return f"{names[landing]} is not empty. "
            if over is None or not sum(masks) >> over & 1:
                return f"there is no marble to jump between {names[origin]} and {names[landing]}. "
            taken, moved = (self.goal == FEWEST) << over, 1 << origin | 1 << landing
            masks = tuple(mask & ~taken ^ moved * (n == player) for n, mask in enumerate(masks))
        return masks

    def read_move(self, state: State, text: str) -> State:
        """Read a move, which may be written by its two ends or by every hole of its chain."""
        path, player = self.named_cells("".join(text.split()).lower()) or [], state[self.players]
        if len(path) == 2 or (path[1:] and not isinstance(self._follow(state, path), str)):
            for child in self.children(state):
                if (
                    state[player] & ~child[player] == 1 << path[0]
                    and child[player] & ~state[player] == 1 << path[-1]
                ):
                    return child
        return super().read_move(state, text)

    def why_illegal(self, state: State, move: str) -> str:
        path = self.named_cells(move) or []
        if move == "pass":
            return "a player who can move must. "
        if len(path) < 2 or path[0] == path[-1]:
            return "a move names the hole that a marble leaves and the one where it ends, as in e5-e6. "
        fault = str(self._follow(state, path))
        return "no step or chain of jumps leads there. " if len(path) == 2 and "to jump" in fault else fault


class TakingMarbles(Marbles):
    goal = FEWEST
    can_cycle = False

    moves = staticmethod(taking_kernels.moves)
    outcome = staticmethod(taking_kernels.outcome)
    winners = staticmethod(taking_kernels.winners)
    evaluate = staticmethod(taking_kernels.evaluate)

    def reach(self, state: State) -> int:
        """A rough estimate, fitted to the numbers of positions that follow random starts."""
        return self.players * 3 ** sum(state[: self.players]).bit_count()

    def name_move(self, state: State, child: State) -> str:
        """Name a move by any one of the chains of jumps that leave this board."""
        after = child[: self.players]
        jumps, kept = sum(state[: self.players]).bit_count() - sum(after).bit_count(), sum(after)
        paths = {(state[: self.players], cell): [cell] for cell in cells_of(state[state[self.players]])}
        for _ in range(jumps):
            longer = (
                [*path, landing]
                for path in paths.values()
                for landing, over in self._jumps[path[-1]].items()
                if not kept >> over & 1
            )
            ends = ((self._follow(state, path), path) for path in longer)
            paths = {(masks, path[-1]): path for masks, path in ends if not isinstance(masks, str)}
        path = next(path for (masks, _), path in paths.items() if masks == after) if jumps else []
        return "x".join(self.board.names[cell] for cell in path) or "pass"

    def read_move(self, state: State, text: str) -> State:
        path = self.named_cells("".join(text.split()).lower()) or []
        after = self._follow(state, path) if path[1:] else None
        found = (child for child in self.children(state) if child[: self.players] == after)
        return next(found, None) or GridRules.read_move(self, state, text)

    def why_illegal(self, state: State, move: str) -> str:
        path = self.named_cells(move) or []
        if move == "pass":
            return "a player who can jump may not pass twice running. "
        if len(path) < 2:
            return "a move names every hole of a chain of jumps, as in e5xe7xg7. "
        fault = self._follow(state, path)
        return fault if isinstance(fault, str) else "the chain must be finished. "
