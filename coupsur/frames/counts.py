"""Count a game's wins, draws and losses by tier."""

from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from coupsur.frames.advice import table_advice
from coupsur.frames.conditions import Condition
from coupsur.games.contract.errors import InputError, LimitError, TimeUp
from coupsur.games.contract.rules import Rules, Tier
from coupsur.model.game import Game
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.contract import Count, Table
from coupsur.solvers.general.sizes import ADVICE
from coupsur.solvers.registry import require_kind
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.selection import table_for

if TYPE_CHECKING:
    import pandas as pd

COUNTS = ("win", "draw", "loss")


def stats(name: GameLike, where: str | None = None, **limits: Unpack[Limits]) -> "pd.DataFrame":
    """Wins, draws and losses by tier. `attrs["counting"]` says which positions are counted."""
    import pandas as pd

    found = census(game(name), where, start_run(limits))
    frame = pd.DataFrame(found.pop("tiers")).astype({"longest": "Int64"})
    frame.attrs = found
    return frame


def census(chosen: Game, where: str | None, run: Run) -> dict[str, Any]:
    """The object that `coupsur stats --json` prints."""
    rules = require_kind(chosen.definition, "value")
    condition = (
        None if where is None else Condition(where, [*rules.tier_columns, *COUNTS, "longest"], rules.sides)
    )
    table, counts = solved_tiers(rules, condition, run)
    rows = [_count_row(rules, count, run.values_only) for count in counts]
    if condition and rows:
        columns = {
            key: np.array([np.nan if row[key] is None else row[key] for row in rows])
            for key in condition.columns
        }
        passes = condition.may_hold(columns, len(rows))
        rows = [row for row, is_kept in zip(rows, passes, strict=True) if is_kept]
    if not rows:
        raise InputError(f"no tier of {rules.name} meets the condition {where!r}")
    about = {"game": chosen.name, "rules": chosen.rules, "basis": "proof", "seconds": round(run.elapsed(), 6)}
    return about | {"counting": table.counting, "tiers": rows}


def _count_row(rules: Rules, count: Count, values_only: bool) -> dict[str, Any]:
    row: dict[str, Any] = dict(zip(rules.tier_columns, count.tier, strict=True))
    row |= {"win": count.win, "draw": count.draw, "loss": count.loss}
    if rules.endless_winner is not None:
        row["win" if row["to_move"] == rules.sides[rules.endless_winner] else "loss"] += count.draw
        row["draw"] = 0
    row["longest"] = None if values_only else count.longest
    if count.longest_at and not values_only:
        row["longest_at"] = rules.write(count.longest_at)
    return row


def wanted_tiers(rules: Rules, tiers: list[Tier], condition: Condition | None) -> list[Tier]:
    if condition is None or not tiers:
        return tiers
    columns = {name: np.array(values) for name, *values in zip(rules.tier_columns, *tiers, strict=True)}
    return [tier for tier, may in zip(tiers, condition.may_hold(columns, len(tiers)), strict=True) if may]


def solved_tiers(rules: Rules, condition: Condition | None, run: Run) -> tuple[Table, list[Count]]:
    """Solve the tiers that can meet the condition, and give their counts in the game's order."""
    every = rules.tiers()
    wanted = wanted_tiers(rules, every, condition)
    if every and not wanted:
        raise InputError(f"no tier of {rules.name} meets that condition")
    try:
        table = table_for(rules, None if wanted == every else wanted, run)
    except TimeUp:
        raise
    except LimitError as error:  # replace the solver's advice, which is meant for a single position
        cause = str(error).removesuffix(ADVICE).rstrip(". ")
        error.args = (f"{cause}. {table_advice(rules, run)}",)
        raise
    counts = {count.tier: count for count in table.census()}
    return table, [
        counts[tier] for tier in wanted or wanted_tiers(rules, list(counts), condition) if tier in counts
    ]
