"""Call a game's kernels from a solver's kernels.

A solver that took jitted functions as arguments would be compiled again for each game and on each run.
It takes their addresses instead, so it is compiled once.
"""

from functools import cache
from typing import Any, NamedTuple

from numba import int64, types
from numba.core import cgutils
from numba.extending import intrinsic

from coupsur.games.compiling.jit import Array, Kernel, step
from coupsur.games.compiling.signatures import SIGNATURES
from coupsur.games.contract.rules import Rules

IDENTITY = 1  # the group of symmetries that holds no other


class Game(NamedTuple):
    data: Array
    moves: int = 0
    outcome: int = 0
    images: int = 0
    evaluate: int = 0
    unmoves: int = 0  # 0 if the game has none
    hero: int = -1  # the side that plays alone, where there are more than two
    turn_word: int = 0


def bind(rules: Rules, *names: str) -> Game:
    """Compile the named kernels of a game, and no others."""
    kernels = {name: function for name in names if (function := getattr(rules, name)) is not None}
    parties = {} if rules.hero is None else {"hero": rules.hero, "turn_word": rules.turn_word}
    addresses = {name: address_of(its, SIGNATURES[name]) for name, its in kernels.items()}
    return Game(rules.data, **addresses, **parties)


@cache
def address_of(function: Kernel, signature: Any) -> int:
    compiled = function.get_compile_result(signature)
    if types.unliteral(compiled.signature.return_type) != int64:
        raise TypeError(f"the kernel `{function.__name__}` has the signature {compiled.signature}")
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def emit_call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """For an intrinsic whose first argument is a kernel's address, and whose others are the kernel's."""
    convention, kinds = context.call_conv, signature.args[1:]
    function = builder.inttoptr(args[0], convention.get_function_type(int64, kinds).as_pointer())
    status, result = convention.call_function(builder, function, int64, kinds, args[1:])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@intrinsic
def judge(_: Any, address: Any, data: Any, position: Any) -> Any:
    """Call `outcome` or `evaluate`."""
    return int64(int64, *SIGNATURES["outcome"].args), emit_call


@intrinsic
def generate(_: Any, address: Any, data: Any, position: Any, out: Any) -> Any:
    """Call `moves`, `unmoves` or `images`."""
    return int64(int64, *SIGNATURES["moves"].args), emit_call


@step
def copy(source: Array, target: Array) -> None:
    for word in range(len(source)):
        target[word] = source[word]


@step
def compare(one: Array, other: Array) -> int:
    """Order two positions word by word: -1, 0 or 1."""
    for word in range(len(one)):
        if one[word] != other[word]:
            return -1 if one[word] < other[word] else 1
    return 0


@step
def allied(game: Game, one: Array, other: Array) -> bool:
    """Whether one party is to move in both positions, as when two of the hero's opponents follow each other."""
    return game.hero >= 0 and (one[game.turn_word] == game.hero) == (other[game.turn_word] == game.hero)


@step
def canonical(game: Game, group: int, position: Array, images: Array) -> tuple[int, int]:
    """Fill `images`. Return the row of the least, and how many distinct images there are.

    `group` has a bit for each symmetry to use, and these must form a group.
    """
    least, used, fixed = 0, 1, 1
    if group == IDENTITY:
        copy(position, images[0])
        return least, used
    for symmetry in range(1, generate(game.images, game.data, position, images)):
        if group >> symmetry & 1:
            used += 1
            fixed += compare(images[symmetry], position) == 0
            if compare(images[symmetry], images[least]) < 0:
                least = symmetry
    return least, used if fixed == 1 else used // fixed
