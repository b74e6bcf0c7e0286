"""Answer every position of a file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Unpack, cast

from coupsur.answers.solution import Solution, answer
from coupsur.formats.position_files import read_positions
from coupsur.formats.text import MOST_BYTES, read_lines
from coupsur.games.contract.errors import CoupsurError, InputError, LimitError
from coupsur.model.game import Game, Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.contract import Engine
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.selection import engine_for

if TYPE_CHECKING:
    import pandas as pd

_PREPARED_AT_ONCE = 10_000


def analyse_file(
    name: GameLike, path: str | os.PathLike[str], *, method: str = "auto", **limits: Unpack[Limits]
) -> "pd.DataFrame":
    """A row for each position of a file. One that cannot be answered has its `error`, and no value."""
    import pandas as pd

    from coupsur.frames.value_tables import VALUE

    if (chosen := game(name)).definition.has_chance:
        from coupsur.frames.odds_tables import file_frame

        return file_frame(cast(Any, answers(chosen, path, method, start_run(limits))))
    fields = ["position", "value", "remoteness", "best_move"]
    rows = [
        ({"error": str(found)} if isinstance(found, CoupsurError) else found.to_dict()) | {"line": line}
        for line, found in answers(chosen, path, method, start_run(limits))
    ]
    return pd.DataFrame(rows, columns=["line", *fields, "error"]).astype(
        {"value": VALUE, "remoteness": "Int64"}
    )


def answers(
    chosen: Game, path: str | os.PathLike[str], method: str, run: Run
) -> Iterator[tuple[int, Solution | CoupsurError]]:
    """Each line's number, with its answer or its error. The time limit is for each position."""
    engines: dict[type, Engine] = {}
    read = read_positions(chosen, read_lines(path, MOST_BYTES))
    if not (batch := list(islice(read, _PREPARED_AT_ONCE))):
        raise InputError(f"{path} holds no position")
    if chosen.definition.has_chance:
        from coupsur.answers.odds import odds_of_many

        yield from cast(Any, odds_of_many(chain(batch, read), method, run))
        return
    while batch:
        suited: dict[Position, Engine | CoupsurError] = {}
        for _, position in batch:
            if isinstance(position, Position) and position not in suited:
                try:
                    engine = engine_for(chosen.definition, position.state, run, method)
                    suited[position] = engines.setdefault(type(engine), engine)
                except LimitError as error:
                    suited[position] = error
        for engine in engines.values():
            run.begin()
            with suppress(LimitError):  # each position then meets the limit, or not, on its own
                engine.prepare([position.state for position, its in suited.items() if its is engine])
        for line, position in batch:
            yield (
                line,
                _answer(suited[position], position, run) if isinstance(position, Position) else position,
            )
        batch = list(islice(read, _PREPARED_AT_ONCE))


def _answer(engine: Engine | CoupsurError, position: Position, run: Run) -> Solution | CoupsurError:
    run.begin()
    try:
        return answer(engine, position, {}) if isinstance(engine, Engine) else engine
    except LimitError as error:
        return error
