from functools import partial

from tests.naive.pile_ou_face import marbles

VARIANTS = [{"side": 2, "marbles": 3}, {"side": 3, "marbles": 4, "teams": "yes"}]

moves, result = partial(marbles.moves, 6), partial(marbles.result, 6)
