from functools import partial

from tests.naive.pile_ou_face import marbles

VARIANTS = [
    {"side": 2, "marbles": 2},
    {"teams": "yes"},
    {"side": 3, "players": 3, "marbles": 3, "rim": "open", "captures": 2},
]

moves, result = partial(marbles.moves, 3), partial(marbles.result, 3)
