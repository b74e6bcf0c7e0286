"""Strategy tables: what one side should play in every position that it can meet."""

import os
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from coupsur.answers.registry import analyst_for
from coupsur.formats.exports import checked_suffix, write_frame
from coupsur.formats.output import replacing
from coupsur.languages.language import language
from coupsur.model.game import Position
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.render.booklet import booklet


def strategy(
    name: GameLike,
    side: str | None = None,
    position: str | Position | None = None,
    *,
    images: bool = False,
    smallest: bool = False,
    depth: int | None = None,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """A row for each position that can arise when `side` follows the table and the opponent plays anything.

    A row stands for all the turns and reflections of its position, unless `images` is set. `smallest` picks
    moves that keep the table short, and `depth` stops after that many plies. `side` is by default the one to move.
    """
    return analyst_for(game(name).position(position), start_run(limits)).strategy(
        side, images, smallest, depth
    )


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
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Write a strategy in a format of `export_table`, or as a booklet in `.html`. Return what was written."""
    is_booklet, run = Path(out).suffix.lower() == ".html", start_run(limits)
    language(lang)  # an unknown one is refused before any solving
    if not is_booklet:
        checked_suffix(out, also=".html")
    root = game(name).position(position)
    with replacing(out) as draft:
        frame = analyst_for(root, run).strategy(side, images, smallest, depth)
        if is_booklet:
            draft.write_text(booklet(root.game.definition, frame, lang), encoding="utf-8")
        else:
            write_frame(frame, draft)
    return frame.attrs | {"out": str(out), "rows": len(frame), "seconds": round(run.elapsed(), 6)}
