"""Puzzles: positions with exactly one winning move. They are drawn at random, or ranked by difficulty."""

import os
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from coupsur.formats.exports import checked_suffix, write_frame
from coupsur.formats.output import replacing
from coupsur.frames.difficulty import best_lines, has_one_win
from coupsur.frames.puzzle_pool import PuzzlePool
from coupsur.frames.value_tables import ValueRows
from coupsur.games.contract.errors import InputError, LimitError
from coupsur.games.contract.rules import as_states
from coupsur.languages.language import language
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.render.puzzle_sheet import MOST_ON_A_SHEET, puzzle_sheet

MOST_RANKED = 100_000


def puzzles(
    name: GameLike,
    where: str | None = None,
    *,
    most: int | None = 10,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """A random sample of positions with several moves, of which only `best_move` wins.

    `most=None` gives all.
    """
    return ValueRows(game(name), where, start_run(limits), most, seed, has_one_win).frame()


def hardest_puzzles(
    name: GameLike, where: str | None = None, *, most: int = 12, seed: int = 0, **limits: Unpack[Limits]
) -> pd.DataFrame:
    """Numbered puzzles, the greatest `difficulty` first, each with its `line`. No two are symmetric images.

    A puzzle is preferred if the winner has two turns or more, only one move wins at each (`unique`), and the
    first move is not the `obvious` capture. Other puzzles fill the rest of the list. A large table is
    sampled, using `seed`.
    """
    chosen, run = game(name), start_run(limits)
    rules = chosen.definition
    if most < 1:
        raise InputError(f"ask for at least one puzzle, not {most}")
    if most > MOST_RANKED:
        raise LimitError(f"at most {MOST_RANKED:,} puzzles are ranked, not {most:,}")
    selection = ValueRows(chosen, where, run, most, seed, has_one_win)
    if len(rules.sides) > 2:
        raise InputError(f"a puzzle's line needs one side or two, and {chosen.name} has {len(rules.sides)}")
    if run.values_only:
        raise InputError("a puzzle says in how many plies it is won, which --values-only leaves out")
    pool = PuzzlePool(selection, most, seed)
    positions, found = pool.hardest()
    frame = selection.rows_of(*selection.passing(positions)).assign(**found._asdict())
    frame.insert(0, "number", np.arange(1, len(frame) + 1))
    lines = zip(as_states(positions), best_lines(selection.table, positions, run), strict=True)
    frame["line"] = pd.array(
        [" ".join(map(rules.name_move, [state, *line], line)) for state, line in lines], "string"
    )
    facts = {"where": where, "seed": seed, "candidates": pool.size, "sampled": not pool.is_whole}
    frame.attrs = selection.facts | facts
    return frame


def export_puzzles(
    name: GameLike,
    out: str | os.PathLike[str],
    where: str | None = None,
    *,
    most: int = 12,
    seed: int = 0,
    lang: str = "en",
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Write `hardest_puzzles` as a sheet in `.html`, or in a format of `export_table`. Return what was written."""
    is_sheet, code, run = Path(out).suffix.lower() == ".html", language(lang).code, start_run(limits)
    if not is_sheet:
        checked_suffix(out, also=".html")
    elif most > MOST_ON_A_SHEET:
        raise LimitError(
            f"a sheet takes at most {MOST_ON_A_SHEET:,} puzzles, not {most:,}. Use another format."
        )
    chosen = game(name)
    with replacing(out) as draft:
        frame = hardest_puzzles(chosen, where, most=most, seed=seed, **limits)
        if frame.empty:
            raise InputError(no_puzzle(chosen.name, where))
        if is_sheet:
            draft.write_text(puzzle_sheet(chosen.definition, frame, code), encoding="utf-8")
        else:
            write_frame(frame, draft)
    return puzzle_facts(frame) | {"out": str(out), "seconds": round(run.elapsed(), 6)}


def puzzle_facts(frame: pd.DataFrame) -> dict[str, Any]:
    """The object that `coupsur puzzles --json` prints for these ranked puzzles."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return frame.attrs | {"rows": len(rows), "puzzles": rows}


def no_puzzle(name: str, where: str | None) -> str:
    among = "" if where is None else f" that meets the condition {where!r}"
    return f"no position of {name}{among} has several moves of which one alone wins"
