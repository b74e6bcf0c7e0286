"""Answer every position of a file."""

import os
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeVar, Unpack

from coupsur.answers.contract import Analyst
from coupsur.answers.registry import analyst_for
from coupsur.formats.position_files import read_positions
from coupsur.formats.text import MOST_BYTES, read_lines
from coupsur.games.contract.errors import CoupsurError, InputError, LimitError
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.registry import kind_of

if TYPE_CHECKING:
    import pandas as pd

Found = TypeVar("Found")

_PREPARED_AT_ONCE = 10_000


def analyse_file(
    name: GameLike, path: str | os.PathLike[str], *, method: str = "auto", **limits: Unpack[Limits]
) -> "pd.DataFrame":
    """A row for each position of a file. A position that cannot be answered has only an `error`."""
    from coupsur.frames.columns import about, typed_frame

    analyst = analyst_for(game(name).start, start_run(limits), method)
    rows = [
        {"line": line}
        | ({"error": str(found)} if isinstance(found, CoupsurError) else found | {"error": None})
        for line, found in ask_each(analyst, path, lambda its, position: its.file_row(position))
    ]
    fullest = max(rows, key=len)
    frame = typed_frame(rows, ["line", *(analyst.file_columns or fullest)])
    frame.attrs = about(analyst.game)
    return frame


def ask_each(
    analyst: Analyst, path: str | os.PathLike[str], ask: Callable[[Analyst, Position], Found]
) -> Iterator[tuple[int, Found | CoupsurError]]:
    """Each line's number, with its answer or its error. The time limit is for each position."""
    read = (
        (line, found if isinstance(found, InputError) else Position(analyst.game, found))
        for line, found in read_positions(analyst.rules, read_lines(path, MOST_BYTES))
    )
    if not (batch := list(islice(read, _PREPARED_AT_ONCE))):
        raise InputError(f"{path} holds no position")
    analysts = {
        kind_of(analyst.rules, analyst.root.state): analyst
    }  # a card game's positions may have odds or exact values
    while batch:
        kinds = {its: kind_of(analyst.rules, its.state) for _, its in batch if isinstance(its, Position)}
        for kind, example in {kind: its for its, kind in kinds.items()}.items():
            if kind not in analysts:
                analysts[kind] = analyst_for(example, analyst.run, analyst.method)
            analysts[kind].prepare(its for its in kinds if kinds[its] == kind)
        for line, position in batch:
            if isinstance(position, InputError):
                yield line, position
                continue
            found: Found | CoupsurError
            with analyst.run.question():  # stays open while the caller uses the answer
                try:
                    found = ask(analysts[kinds[position]].suited(position), position)
                except LimitError as error:
                    found = error
                yield line, found
        batch = list(islice(read, _PREPARED_AT_ONCE))
