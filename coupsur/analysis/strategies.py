"""Strategy tables: what one side should play in every position that it can meet."""

import os
import shutil
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from coupsur.answers.contract import Analyst
from coupsur.answers.registry import analyst_for
from coupsur.formats.exports import EXCEL_ROWS, checked_suffix, write_batches
from coupsur.formats.output import replacing, scratch_folder
from coupsur.frames.strategy_rows import StrategyRows
from coupsur.games.contract.errors import LimitError
from coupsur.languages.language import language
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.render.booklet import MOST_ROWS, booklet
from coupsur.render.mixed_booklet import mixed_booklet
from coupsur.solvers.odds_contract import Sampling
from coupsur.solvers.runtime.progress import size_text
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.selection import check_exploitability
from coupsur.solvers.strategies.contract import ANY_ROOM, PLAIN_POSITIONS, Room

_SHORTER = "Use --smallest or --depth, or write it to a .parquet file."
_ROOMS = {
    ".html": Room(MOST_ROWS, f"which is all that a booklet takes. {_SHORTER}"),
    ".xlsx": Room(EXCEL_ROWS, f"which is all that Excel takes. {_SHORTER}"),
}
_WORTH_AN_ESTIMATE = 1 << 18  # the size of an export, in rows, is estimated first above this
_MOST_SAMPLED, _LEAST_STEP = 64, 4  # parts
_SAMPLED_ROWS = 2000  # rows sampled from each part


def strategy(
    name: GameLike,
    side: str | None = None,
    position: str | Position | None = None,
    *,
    images: bool = False,
    smallest: bool = False,
    depth: int | None = None,
    exploitability: float | None = None,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """A row for each position that can arise when `side` follows the table and the opponent plays anything.

    A row stands for all the turns and reflections of its position, unless `images` is set. `smallest` picks
    moves that keep the table short, and `depth` stops after that many plies. `side` is by default the one to
    move. `remoteness` is the longest that the game can last under the table's own moves.

    With hidden information, a row is one `move` of an information set, and its `probability` in an
    equilibrium. `exploitability` sets how close to an exact equilibrium is close enough.
    """
    analyst = _analyst(game(name).position(position), start_run(limits), exploitability)
    return analyst.strategy(side, images, smallest, depth)


def _analyst(root: Position, run: Run, exploitability: float | None) -> Analyst:
    check_exploitability(root.game.definition, "auto", exploitability)
    return analyst_for(root, run, sampling=Sampling(exploitability=exploitability))


def listed_strategy(
    root: Position,
    side: str | None,
    images: bool,
    smallest: bool,
    depth: int | None,
    exploitability: float | None = None,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """What `coupsur strategy --json` prints."""
    run, most = start_run(limits), PLAIN_POSITIONS * (root.game.definition.max_images if images else 1)
    room = Room(most, "which is too many to print. Give --out FILE.parquet.")
    frame = _analyst(root, run, exploitability).strategy_rows(side, images, smallest, depth, room).frame(run)
    return frame.attrs | {"strategy": frame.astype(object).where(frame.notna(), None).to_dict("records")}


def export_strategy(
    name: GameLike,
    out: str | os.PathLike[str],
    side: str | None = None,
    position: str | Position | None = None,
    *,
    images: bool = False,
    smallest: bool = False,
    depth: int | None = None,
    lang: str = "en",
    exploitability: float | None = None,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Write a strategy in a format of `export_table`, or as a booklet in `.html`. Return what was written.

    The rows are counted first, and then streamed. If the disk has no room for the file, nothing is written.
    """
    is_booklet, run = Path(out).suffix.lower() == ".html", start_run(limits)
    language(lang)  # refuse an unknown language before any solving
    suffix = ".html" if is_booklet else checked_suffix(out, also=".html")
    root = game(name).position(position)
    with replacing(out) as draft:
        found = _analyst(root, run, exploitability).strategy_rows(
            side, images, smallest, depth, _ROOMS.get(suffix, ANY_ROOM)
        )
        if is_booklet:
            printer = mixed_booklet if "information_sets" in found.facts else booklet
            draft.write_text(printer(root.game.definition, found.frame(run), lang), encoding="utf-8")
        else:
            if found.rows > _WORTH_AN_ESTIMATE:
                _announce(found, draft, run)
            write_batches(found.batches(run), draft, found.facts)
        sizes = {"rows": found.rows, "bytes": draft.stat().st_size}
    return found.facts | {"out": str(out), **sizes, "seconds": round(run.elapsed(), 6)}


def estimate_strategy(
    name: GameLike,
    side: str | None = None,
    position: str | Position | None = None,
    *,
    images: bool = False,
    smallest: bool = False,
    depth: int | None = None,
    ending: str = ".parquet",
    exploitability: float | None = None,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Count a strategy's `rows`, and give the `estimated_bytes` of a file with this ending.

    Nothing is saved.
    """
    suffix, run = checked_suffix(f"strategy.{ending.lstrip('.')}"), start_run(limits)
    found = _analyst(game(name).position(position), run, exploitability).strategy_rows(
        side, images, smallest, depth, ANY_ROOM
    )
    with scratch_folder() as folder:
        sizes = {
            "rows": found.rows,
            "estimated_bytes": _estimated_bytes(found, Path(folder, "sample" + suffix), run),
        }
    return found.facts | {"format": suffix, **sizes, "seconds": round(run.elapsed(), 6)}


def _announce(found: StrategyRows, draft: Path, run: Run) -> None:
    size = _estimated_bytes(found, draft, run)
    about = f"strategy has {found.rows:,} rows, and its file will take about {size_text(size)}"
    if size > (free := shutil.disk_usage(draft).free):
        raise LimitError(f"the {about}, but only {size_text(free)} is free. Parquet is the smallest format.")
    run.progress.say(f"The {about}.")


def _estimated_bytes(found: StrategyRows, scratch: Path, run: Run) -> int:
    """Estimate the file's size by writing an evenly spaced sample of its parts.

    Only Parquet compresses long runs of rows better than short ones, so only it is given whole parts.
    """
    most = None if scratch.suffix.lower() == ".parquet" else _SAMPLED_ROWS
    step = max(len(found.parts) // _MOST_SAMPLED, _LEAST_STEP if len(found.parts) > _LEAST_STEP else 1)
    rows = write_batches(run.ahead(lambda part: part()[:most], found.parts[::step]), scratch, found.facts)
    return scratch.stat().st_size * max(found.rows, 1) // max(rows, 1)
