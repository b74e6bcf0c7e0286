from functools import partial

from tests.naive.pile_ou_face import marbles

VARIANTS = [{"side": 3, "marbles": 4}, {"players": 3}, {"teams": "yes", "chains": "finished"}]

moves, result = partial(marbles.moves, 2), partial(marbles.result, 2)
