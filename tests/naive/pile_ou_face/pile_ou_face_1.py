from functools import partial

from tests.naive.pile_ou_face import marbles

VARIANTS = [{"side": 3, "marbles": 1}, {"players": 3}]

moves, result = partial(marbles.moves, 1), partial(marbles.result, 1)
