"""Estimate a player's skill from each kind of record: landing points, flicks, times, words and counts."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import InputError
from coupsur.games.equipment.number_tables import DEGREES, MILLIMETRES, YES_OR_NO, Column, NumberTable
from coupsur.games.families.dexterity.aiming import USUAL_HOP, error_share
from coupsur.games.families.dexterity.words import NUMBERS, minutes_for
from coupsur.solvers import fitting
from coupsur.solvers.fitting import Estimate

PLAYER = Column("player name who joueur joueuse nom prenom person child enfant")
_MILLISECONDS = {"ms": 1.0, "s": 1000.0, "sec": 1000.0, "seconds": 1000.0, "milliseconds": 1.0}
_SECONDS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "min": 60.0, "minutes": 60.0}
_PLACES = tuple(
    Column(spellings, MILLIMETRES)
    for axis in "xy"
    for spellings in (f"{axis} landing_{axis} d{axis}", f"aim_{axis} {axis}_aim target_{axis} visee_{axis}")
)
_FASTEST_REACTION = 20  # ms
_WIDEST_FLICK = 90  # degrees from its aim


class Records:
    """The rows of a table that belong to one player."""

    def __init__(self, table: NumberTable, rows: Sequence[int], columns: dict[str, Array]) -> None:
        """`columns` is a cache of the parsed columns, shared by all the players."""
        self.table, self._rows, self._columns, self.notes = table, list(rows), columns, list[str]()

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, name: str) -> bool:
        return name in self.table

    def column(self, name: str, usual: float | None = None) -> Array:
        if name not in self._columns:
            self._columns[name] = np.array(self.table.numbers(name, usual))
        return self._columns[name][self._rows]

    def require(self, holds: Array, otherwise: str) -> None:
        if not holds.all():
            raise InputError(f"line {self.table.lines[self._rows[holds.argmin()]]}: {otherwise}")

    def count(self, name: str, usual: float | None = None) -> Array:
        counts = self.column(name, usual)
        self.require((counts >= 0) & (counts % 1 == 0), f"`{name}` is a whole number, and not negative")
        return counts


Fit = dict[str, Estimate]  # an estimate for each option, by name


def _throws(records: Records, rules: Any) -> Fit:
    shares = _error_shares(records, rules)
    if not (axes := [axis for axis in "xy" if axis in records]):
        if "miss" not in records:
            raise InputError(
                "give each landing point in the columns `x` and `y`, or its distance from the aim in `miss`"
            )
        records.require((misses := records.column("miss")) >= 0, "`miss` is a distance, and not negative")
        _note_units(records, "miss")
        return {"skill": fitting.spread(misses / shares, 2 * len(records))}
    errors, unaimed = [], [axis for axis in axes if f"aim_{axis}" not in records]
    for axis in axes:
        landed = records.column(axis)
        aim = np.average(landed, weights=shares**-2) if axis in unaimed else records.column(f"aim_{axis}")
        errors.append((landed - aim) / shares)
    if unaimed:
        columns = " and ".join(f"`aim_{axis}`" for axis in unaimed)
        records.notes.append(f"Without {columns}, all the throws are taken to have one aim, at their mean.")
    _note_units(records, axes[0])
    return {"skill": fitting.spread(np.concatenate(errors), len(axes) * len(records) - len(unaimed))}


def _note_units(records: Records, name: str) -> None:
    if not records.table.has_unit(name):
        records.notes.append(
            f"Lengths are taken to be in mm. A heading such as `{name} (cm)` says otherwise."
        )


def _error_shares(records: Records, rules: Any) -> Array:
    if rules.is_upright:
        return np.ones(len(records))
    if "distance" in records:
        records.require((lengths := records.column("distance")) >= 0, "`distance` is not negative")
        return error_share(lengths)
    given = set(rules.figures["distance"]) if "distance" in rules.given else {USUAL_HOP}
    if len(given) > 1:
        raise InputError("the players have different distances, so give each throw's in a column `distance`")
    records.notes.append(f"Without a column `distance`, each hop is taken to be {min(given):g} mm long.")
    return np.full(len(records), error_share(min(given)))


def _flicks(records: Records, rules: Any) -> Fit:
    if "angle" in records and "x" not in records:
        ways = np.exp(1j * np.radians(records.column("angle")))
    else:
        ways = records.column("y") + 1j * records.column("x")
        records.require(
            ways != 0,
            "the disc has not moved. `x` and `y` are where it stopped, measured from where it stood",
        )
    if is_aimed := "aim_x" in records or "aim_y" in records:
        aims = records.column("aim_y") + 1j * records.column("aim_x")
        records.require(aims != 0, "the aim is measured from where the disc stood, so it is not 0,0")
    else:
        aims = np.exp(np.log(np.abs(ways)).mean() + 1j * np.angle((ways / np.abs(ways)).sum()))
        records.notes.append(
            "Without `aim_x` and `aim_y`, all the flicks are taken to have one aim, at their mean."
        )
    swerves, freedom = np.degrees(np.angle(ways / aims)), len(records) - (not is_aimed)
    records.require(
        np.abs(swerves) < _WIDEST_FLICK,
        "this flick goes away from its aim. `x` and `y` are measured from where the disc stood, and not from the aim",
    )
    fit = {"skill": fitting.spread(swerves, freedom)}
    if "x" in records:  # a disc's slide is proportional to the square of its speed
        fit["speed-error"] = fitting.spread(100 * np.log(np.abs(ways / aims)) / 2, freedom)
    return fit


def _times(records: Records, rules: Any) -> Fit:
    slips = records.count("slip", 0)
    records.require(slips <= 1, "`slip` is yes or no")
    times = records.column("time", np.nan)  # a slip may have no time
    records.require(~np.isnan(times) | (slips == 1), "`time` is empty: fill it in, or remove the row")
    unit = (
        ""
        if records.table.has_unit("time")
        else " Times are read as ms: for seconds, call the column `time (s)`"
    )
    records.require(
        (times >= _FASTEST_REACTION) | (slips == 1), f"nobody reacts within {_FASTEST_REACTION} ms.{unit}"
    )
    if slips.all():
        raise InputError("every record is a slip, so none has a reaction time")
    fit = dict(zip(("skill", "spread"), fitting.log_normal(times[slips == 0]), strict=True))
    return fit | ({"slip": fitting.chance(int(slips.sum()), len(slips))} if "slip" in records else {})


def _words(records: Records, rules: Any) -> Fit:
    words, cards = records.count("words"), np.full(len(records), np.inf)
    if "card" in records:
        records.require(np.isin(cards := records.column("card"), NUMBERS), "`card` is a number from 1 to 10")
        records.require(words <= cards, "there are more words than the card asks for")
    elif "seconds" not in records:
        raise InputError("say how long each turn was, in a column `seconds`, or give its `card`")
    minutes = records.column("seconds") / 60 if "seconds" in records else np.array([*map(minutes_for, cards)])
    records.require(minutes > 0, "`seconds` is more than 0")
    return {"skill": fitting.rate(words, minutes, words == cards)}


def _chances(records: Records, rules: Any) -> Fit:
    hits, tries = records.count("seen"), records.count("tries", None if "tries" in records else 1)
    records.require(hits <= tries, "`seen` is at most `tries`. Without that column, each row is one try")
    return {"skill": fitting.chance(int(hits.sum()), int(tries.sum()))}


class Kind(NamedTuple):
    columns: Sequence[Column]
    example: str  # an example of a header
    fit: Callable[[Records, Any], Fit]


KINDS = {  # by `SkillRules.records`
    "throws": Kind(
        (
            *_PLACES,
            Column("distance length hop longueur", MILLIMETRES),
            Column("miss error ecart", MILLIMETRES),
        ),
        "x,y",
        _throws,
    ),
    "flicks": Kind((*_PLACES, Column("angle", DEGREES)), "x,y", _flicks),
    "times": Kind(
        (
            Column(
                "time times reaction reaction_time temps temps_de_reaction ms milliseconds", _MILLISECONDS
            ),
            Column("slip slips faute", words=YES_OR_NO),
        ),
        "time (ms)",
        _times,
    ),
    "words": Kind(
        (
            Column("words count mots"),
            Column("card carte", words={"a": 1, "as": 1, "ace": 1, "t": 10}),
            Column("seconds secondes time temps", _SECONDS),
        ),
        "card,words",
        _words,
    ),
    "chances": Kind(
        (
            Column("seen vu vus spotted given_away tells count", words=YES_OR_NO),
            Column("tries winks rounds essais"),
        ),
        "seen,tries",
        _chances,
    ),
}
