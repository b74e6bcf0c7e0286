"""The rules again, in plain Python on written positions, sharing no code with the product.

Each module is named after a game, and defines:

    VARIANTS                 the rule options to test, each a dict; the first is small enough to solve whole
    SMALL                    if it is not: written positions under it, from which little can follow
    moves(position, rules)   {move: position after it}; empty when the game is over
    result(position, rules)  "win", "draw" or "loss" for the side to move, when there is no move
    solve(roots, rules)      only if a side may move twice running: {position: (value, remoteness)}

`rules` is `Game.rules`. tests/games/test_conformance.py holds every registered game to its module.

The games with hidden hands are in the package `hands`, which has a module for each family and tests of its own.
"""

from importlib import import_module
from pathlib import Path


def rules_of(game):
    """The module of the game with this name, from whichever folder holds it."""
    (file,) = Path(__file__).parent.glob(f"*/{game.replace('-', '_')}.py")
    return import_module(f"tests.naive.{file.parent.name}.{file.stem}")
