from functools import partial

from tests.naive.pile_ou_face import marbles

VARIANTS = [{"side": 2, "marbles": 2, "rim": "open"}, {"side": 4, "teams": "yes", "marbles": 7}]

moves, result = partial(marbles.moves, 4), partial(marbles.result, 4)
