"""A game's kernels bundled by address for solvers to call, and the steps that general solvers share."""

from typing import NamedTuple

from coupsur.games.compiling.addresses import address_of, generate
from coupsur.games.compiling.jit import Array, step
from coupsur.games.compiling.signatures import SIGNATURES
from coupsur.games.contract.rules import Rules

IDENTITY = 1  # the symmetry group that contains only the identity


class Kernels(NamedTuple):
    data: Array
    moves: int = 0
    outcome: int = 0
    images: int = 0
    evaluate: int = 0
    unmoves: int = 0  # 0 if the game has none
    hero: int = -1  # with more than two sides, the one that plays against all the others
    turn_word: int = 0
    width: int = 1
    max_moves: int = 0
    max_images: int = 1


def bind(rules: Rules, *names: str) -> Kernels:
    """Compile the named kernels of a game, and no others."""
    kernels = {name: function for name in names if (function := getattr(rules, name)) is not None}
    parties = {} if rules.hero is None else {"hero": rules.hero, "turn_word": rules.turn_word}
    addresses = {name: address_of(its, SIGNATURES[name]) for name, its in kernels.items()}
    sizes = {name: int(getattr(rules, name)) for name in ("width", "max_moves", "max_images")}
    return Kernels(rules.data, **addresses, **parties, **sizes)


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
def allied(game: Kernels, one: Array, other: Array) -> bool:
    """Whether the same party is to move in both positions, as when two opponents move in a row."""
    return game.hero >= 0 and (one[game.turn_word] == game.hero) == (other[game.turn_word] == game.hero)


@step
def canonical(game: Kernels, group: int, position: Array, images: Array) -> tuple[int, int]:
    """Fill `images`. Return the row of the least (the canonical form), and how many are distinct.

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
