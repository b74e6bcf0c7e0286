"""Compare variants of a game's rules."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from coupsur.analysis.variants import variants_of
from coupsur.answers.registry import analyst_for
from coupsur.games.contract.errors import CoupsurError, InputError, LimitError
from coupsur.games.contract.provenance import provenance_of
from coupsur.model.game import Game
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game, kept_options
from coupsur.solvers.runtime.run import Overrun, Run
from coupsur.user_games.shipping import Unshippable, parcel, unpack

if TYPE_CHECKING:
    import pandas as pd

Varied = Mapping[str, Iterable[Any] | str]

_SLOW_SECONDS = 5.0


def sweep(
    name: GameLike, vary: Varied, position: str | None = None, **limits: Unpack[Limits]
) -> "pd.DataFrame":
    """A row for each combination of the options in `vary`, such as `{"size": ["3x3", "4x4"]}`.

    `"all"` stands for every value of an option that can list them, as in `{"vacancy": "all"}`.
    A time limit is for each row. A combination that the rules or a limit refuse has its `error`.
    """
    from coupsur.frames.columns import about, typed_frame

    chosen = game(name)
    frame = typed_frame([flat(row) for row in sweep_rows(name, {}, vary, position, start_run(limits))])
    frame.attrs = about(chosen)
    return frame


def flat(row: dict[str, Any]) -> dict[str, Any]:
    return row["varied"] | {
        k: v for k, v in row.items() if k not in ("game", "rules", "varied", "exit_status")
    }


def sweep_rows(
    name: GameLike,
    fixed: Mapping[str, str],
    vary: Varied,
    position: str | None,
    run: Run,
    keep: Callable[[dict[str, Any]], None] = lambda _: None,
) -> list[dict[str, Any]]:
    """The rows that `coupsur sweep --json` prints. `keep` gets each row once solved, except on a cluster."""
    base = game(name).definition
    lists = {key: [each] if isinstance(each, str | int) else list(each) for key, each in vary.items()}
    kept = kept_options(base, lists)
    variants, options = zip(*variants_of(base, lists, fixed, kept), strict=True)
    if isinstance(name, Game) and not provenance_of(base):
        name, options = base.name, tuple(kept | given for given in options)

    def labelled(variant: Mapping[str, Any], row: dict[str, Any]) -> dict[str, Any]:
        return {"game": base.name, "varied": variant} | row

    if run.cluster and provenance_of(base):
        rows = _rows_of_own_game(name, position, run, options)
    elif run.cluster:
        rows = run.spread(partial(_row, name, position), options)
    else:
        rows = []
        for variant, given in zip(variants, options, strict=True):
            with _named_if_slow(variant, len(rows) + 1, len(options), run):
                rows.append(_row(name, position, run, given))
            keep(labelled(variant, rows[-1]))
    return [labelled(variant, row) for variant, row in zip(variants, rows, strict=True)]


@contextmanager
def _named_if_slow(variant: Mapping[str, Any], number: int, total: int, run: Run) -> Iterator[None]:
    """Tell the user which row is being solved, if it is slow. The rows are printed only at the end."""
    which = " ".join(f"{key}={value}" for key, value in variant.items())
    advice = " A time limit, which is for each row, would leave it open and go on." * (run.seconds is None)
    timer = threading.Timer(
        _SLOW_SECONDS, run.progress.say, [f"Still solving row {number:,} of {total:,}, {which}.{advice}"]
    )
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _rows_of_own_game(
    name: GameLike, position: str | None, run: Run, options: Sequence[dict[str, str]]
) -> list[dict[str, Any]]:
    """Sweep a user's game on a cluster.

    Each variant is built here and sent whole, since a worker's files and environment may differ from ours.
    """
    rows: dict[int, dict[str, Any]] = {}
    places: list[int] = []

    def parcels() -> Iterator[tuple[bytes, dict[str, str]]]:
        for place, given in enumerate(options):
            try:
                packed = parcel(game(name, **given).definition)
            except Unshippable:
                rows[place] = _row(name, position, run, given)
            except (InputError, LimitError) as error:
                rows[place] = _refusal(given, error)
            else:
                places.append(place)
                yield packed, given

    tasks = list(parcels()) if len(options) == 1 else parcels()  # a single task gets a whole worker
    for index, row in run.stream(partial(_row_of_parcel, position), tasks):
        rows[places[index]] = row
    return [rows[place] for place in range(len(options))]


def _row_of_parcel(position: str | None, run: Run, task: tuple[bytes, dict[str, str]]) -> dict[str, Any]:
    chosen = Game(unpack(task[0]))
    return _solved(lambda: chosen, position, run, task[1])


def _row(name: GameLike, position: str | None, run: Run, options: dict[str, str]) -> dict[str, Any]:
    return _solved(lambda: game(name, **options), position, run, options)


def _solved(
    make: Callable[[], Game], position: str | None, run: Run, options: dict[str, str]
) -> dict[str, Any]:
    try:
        with run.question():
            root = make().position(position)
            return {"rules": root.game.rules} | analyst_for(root, run).sweep_row(root)
    except Overrun as overrun:  # safe to go on: the next row uses a new solver
        return _refusal(options, overrun.error)
    except (InputError, LimitError) as error:
        return _refusal(options, error)


def _refusal(options: dict[str, str], error: CoupsurError) -> dict[str, Any]:
    return {
        "rules": options,
        "value": None,
        "proven": False,
        "basis": None,
        "error": str(error),
        "exit_status": error.exit_status,
    }
