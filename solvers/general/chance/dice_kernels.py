"""Call the kernels of a game of chance by their addresses."""

from functools import cache
from typing import NamedTuple

from coupsur.games.compiling.addresses import address_of, call, judge
from coupsur.games.compiling.dispatchers import python_function, specialised
from coupsur.games.compiling.jit import Array, Kernel, step
from coupsur.games.compiling.signatures import CHANCE_SIGNATURES
from coupsur.games.contract.dice import NEW_TURN, NEXT, SEAT, STAGE, THROW, TIED, WON, ChanceRules


class DiceKernels(NamedTuple):
    data: Array
    seats: int
    opening: int
    choices: int  # a mask with a bit set for each of the game's choices
    after_throw: int
    after_choice: int = 0
    allowed: int = 0
    pick: int = 0


def bind(rules: ChanceRules, with_policies: bool = False) -> DiceKernels:
    names = ["after_throw", *(["after_choice", "allowed"] if rules.choices else [])]
    names += ["pick"] if with_policies else []
    addresses = {name: address_of(getattr(rules, name), CHANCE_SIGNATURES[name]) for name in names}
    return DiceKernels(
        rules.data, len(rules.sides), rules.opening, (1 << len(rules.choices)) - 1, **addresses
    )


@step
def legal_choices(game: DiceKernels, position: Array) -> int:
    mask = judge(game.allowed, game.data, position) & game.choices if game.choices else 0
    if mask == 0:
        raise ValueError("a player must choose, and no choice is allowed")
    return mask


@step
def after_throw(game: DiceKernels, position: Array, throw: int) -> int:
    return call(game.after_throw, game.data, position, throw)


@step
def after_choice(game: DiceKernels, position: Array, choice: int) -> int:
    return call(game.after_choice, game.data, position, choice)


@step
def enter(game: DiceKernels, position: Array, stage: int) -> bool:
    """Update the position's stage and seat from the `stage` that a kernel returned.

    Return whether a turn ended.
    """
    seat = position[SEAT]
    if stage == NEXT and 0 <= seat < game.seats:
        position[SEAT], position[STAGE] = seat + 1 if seat + 1 < game.seats else 0, game.opening
        return True
    if stage < THROW or stage > NEW_TURN or seat < 0 or seat >= game.seats:
        raise ValueError("a kernel returned an unknown stage, or gave the turn to an unknown seat")
    position[SEAT] = 0 if stage == TIED else seat
    position[STAGE] = game.opening if stage == NEW_TURN else stage
    return stage >= WON


@cache
def with_inlined(loop: Kernel, throw_kernel: Kernel) -> Kernel:
    """A copy of `loop` with a built-in game's `after_throw` kernel inlined.

    Each copy has its own cache file.
    """
    body = step(python_function(throw_kernel))

    @step
    def inlined(game: DiceKernels, position: Array, throw: int) -> int:
        return body(game.data, position, throw)

    return specialised(loop, throw_kernel, after_throw=inlined)
