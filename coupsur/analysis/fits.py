"""Estimate the skill of each player from a file of records."""

import os
import unicodedata
from typing import TYPE_CHECKING, Any

from coupsur.analysis.records import KINDS, PLAYER, Records
from coupsur.formats.text import read_text
from coupsur.games.contract.errors import InputError, LimitError, excerpt
from coupsur.games.contract.skill import SeatOption, SkillRules, require_skill
from coupsur.games.equipment.number_tables import NumberTable
from coupsur.model.loading import GameLike, game
from coupsur.solvers.odds_contract import CONFIDENCE

if TYPE_CHECKING:
    import pandas as pd

MOST_BYTES, MOST_PLAYERS = 8 << 20, 100


def fit(name: GameLike, path: str | os.PathLike[str]) -> "pd.DataFrame":
    """Estimate `skill` from a CSV file or a workbook of landing points, times or counts.

    There is a row for each `player`, with the 95% interval from `skill_low` to `skill_high`. Other options of the
    model get columns too, where the records show them. docs/skill.md lists the columns that each game reads.
    """
    import pandas as pd

    rows = fit_rows(name, path)
    frame = pd.DataFrame(
        {"player": row["player"], "records": row["records"], "unit": row["unit"]}
        | {
            option.replace("-", "_") + ending: figure
            for option, found in row["options"].items()
            for ending, figure in zip(
                ("", "_low", "_high"), (found["estimate"], *found["interval"]), strict=True
            )
        }
        for row in rows
    )
    frame.attrs = {key: rows[0][key] for key in ("game", "rules", "basis", "model", "notes")}
    return frame


def fit_rows(name: GameLike, path: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """The objects that `coupsur fit --json` prints."""
    rules = require_skill(game(name).definition, "a fit")
    if rules.records is None:
        raise InputError(
            f"{rules.name} has no skill to fit. `coupsur analyse {rules.name}` says what to play"
        )
    kind, text = KINDS[rules.records], read_text(path, MOST_BYTES)
    try:
        table, columns = NumberTable(text, [PLAYER, *kind.columns], kind.example), dict[str, Any]()
        return [
            _row(rules, player, Records(table, rows, columns)) for player, rows in _players(table).items()
        ]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _players(table: NumberTable) -> dict[str | None, list[int]]:
    """The row indexes of each player. Names that differ only in case or spacing are the same player."""
    if "player" not in table:
        return {None: list(range(len(table.lines)))}
    players: dict[str | None, list[int]] = {}
    spellings: dict[str, str] = {}
    for row, typed in enumerate(table.texts("player")):
        if not (name := " ".join(unicodedata.normalize("NFC", typed).split())):
            raise InputError(f"line {table.lines[row]} names no player. Give the name on every row")
        players.setdefault(spellings.setdefault(name.casefold(), name), []).append(row)
    if len(players) > MOST_PLAYERS:
        raise LimitError(
            f"the column `player` has {len(players):,} names, and a fit takes at most {MOST_PLAYERS}"
        )
    return players


def _row(rules: SkillRules, player: str | None, records: Records) -> dict[str, Any]:
    try:
        found = KINDS[rules.records or ""].fit(records, rules)
    except InputError as error:
        is_of_a_line = str(error).startswith(("line", "the header")) or player is None
        raise InputError(str(error) if is_of_a_line else f"for {excerpt(player or '')}, {error}") from None
    measures = {option.name: option.measure for option in rules.options if isinstance(option, SeatOption)}
    beyond = [
        f"The estimate of `{option}` is outside what the model takes, which is {measures[option]}. Check the units."
        for option, estimate in found.items()
        if not measures[option].least <= estimate.figure <= measures[option].most
    ]
    unread = ", ".join(map(excerpt, records.table.unread))
    return {
        "game": rules.name,
        "rules": rules.settings,
        "player": player,
        "records": len(records),
        "skill": found["skill"].figure,
        "interval": list(found["skill"][1:]),
        "unit": measures["skill"].unit,
        "options": {
            name: {"estimate": its.figure, "interval": [its.low, its.high]} for name, its in found.items()
        },
        "confidence": CONFIDENCE,
        "basis": "estimate",
        "model": rules.model,
        "notes": records.notes + [f"These columns are not read: {unread}."] * bool(unread) + beyond,
        "usable": not beyond,
    }
