"""The starts of Pile ou Face that can be proven."""

from functools import partial

import coupsur
from results.answers import Row, proven_start


def _shaken(name: str) -> Row:
    return proven_start(coupsur.solve(name, time=600)) | {"note": "The value is that of the default shake."}


def _solitaire() -> Row:
    solution = coupsur.solve("pile-ou-face-8")
    return proven_start(solution) | {"note": f"Fewest marbles left: {solution.fewest_pegs}."}


STARTS = {
    **{name: partial(_shaken, name) for name in ("pile-ou-face-2", "pile-ou-face-5")},
    "pile-ou-face-8": _solitaire,
}
