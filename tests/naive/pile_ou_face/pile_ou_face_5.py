from functools import partial

from tests.naive.pile_ou_face import marbles

VARIANTS = [{"side": 2, "marbles": 3, "line": 3}, {"line": 4}]

moves, result = partial(marbles.moves, 5), partial(marbles.result, 5)
