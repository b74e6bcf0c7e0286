"""The catalogue of Nimbi's shapes, with their Grundy values."""

from typing import Unpack

import pandas as pd

from coupsur.frames.columns import about
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.equipment.islands import drawn, every_shape, extent
from coupsur.games.equipment.polyominoes import placements
from coupsur.games.families.takeaway import TakeAway
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.impartial import grundy_for, require_grundy

MOST_COUNTERS = 10


def shapes(name: GameLike = "nimbi", counters: int = 6, **limits: Unpack[Limits]) -> pd.DataFrame:
    """A row for each connected shape of up to `counters` counters, with its Grundy value.

    One row stands for a shape's turns and reflections. The last taker wins, and the option `most` is kept. If the
    game was given a `size` or a `board`, only the shapes that fit on it are listed.
    """
    chosen, run = game(name), start_run(limits)
    if not isinstance(chosen.definition, TakeAway):
        raise InputError(
            f"{chosen.name} does not fall into shapes that have values of their own, as nimbi does"
        )
    if counters < 1:
        raise InputError(f"a shape has at least 1 counter, not {counters}")
    if counters > MOST_COUNTERS:
        raise LimitError(
            f"the catalogue takes shapes of at most {MOST_COUNTERS} counters. "
            "`coupsur solve --grundy` values a larger one."
        )
    given = chosen.definition.given
    chosen = game(chosen, last=given.get("last", "wins"))
    rules = chosen.definition
    assert isinstance(rules, TakeAway)
    solver, has_board = require_grundy(rules, grundy_for(rules, run)), "size" in given or "board" in given
    rows = [
        ("/".join(drawn([shape])), len(shape), *extent(shape), solver.of_shape(shape))  # type: ignore[attr-defined]
        for shape in every_shape(counters)
        if not has_board or placements(shape, rules.board.points)
    ]
    frame = pd.DataFrame(rows, columns=["shape", "counters", "rows", "columns", "grundy"])
    frame.attrs = about(chosen, "proof")
    if not has_board:
        del frame.attrs["rules"]["size"]
    return frame
