from functools import partial

from tests.naive.pile_ou_face import marbles

VARIANTS = [{"side": 2, "marbles": 3, "captures": 2}, {}, {"players": 4}]

moves, result = partial(marbles.moves, 7), partial(marbles.result, 7)
