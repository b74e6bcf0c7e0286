"""Starts that take long to solve. Each is read from a result that names its method, or from a proof that is checked."""

from functools import partial
from pathlib import Path

import coupsur
from results.answers import Row, Unfounded, searched_start, start_columns
from results.checks import CHECKED_PROOF, check_start

GOLOMB_PROOF = Path(__file__).parents[1] / "golomb" / "proof_8x8.json"


def _quoted(file: str, name: str) -> Row:
    """The file's one row for the game under its default rules, which a file may also spell out."""
    spelt = " ".join(f"{key}={value}" for key, value in coupsur.game(name).rules.items())
    rows = coupsur.result(file)
    found = rows[(rows.game == name) & rows.rules.isin(["default", spelt])].to_dict("records")
    if len(found) != 1:
        raise Unfounded(f"results/{file} has {len(found)} rows for {name} under its default rules")
    return start_columns(found[0], f"the row of {name} in results/{file}")


def _golomb() -> Row:
    found = check_start(coupsur.game("golomb"), GOLOMB_PROOF)
    note = f"The proof is golomb/{GOLOMB_PROOF.name}."
    return {"value": found["value"], "winner": found["winner"], "method": CHECKED_PROOF, "note": note}


def _halte() -> Row:
    """What the cars can force while conceding few captures, they can force in the whole game."""
    starts = coupsur.result("variants/starts.csv")
    bounds = starts[(starts.game == "halte") & starts.rules.str.startswith("captures=")].to_dict("records")
    found = {row["rules"]: start_columns(row, f"halte {row['rules']}") for row in bounds}
    for rules, start in found.items():
        if start["winner"] == "cars":
            return start | {"remoteness": None, "note": f"The cars win even under {rules}."}
    held = [rules for rules, start in found.items() if start["value"] == "draw"]
    note = f"The cars do not lose: they draw even under {held[0]}." if held else None
    return searched_start("halte") | {"note": note}


def _sheep() -> Row:
    (held,) = coupsur.result("attempts/handicaps.csv").query("game == 'loups-et-brebis'").to_dict("records")
    note = f"The sheep do not lose, since they can hold a draw in which {held['handicap']}."
    return searched_start("loups-et-brebis") | {"note": note if held["value"] == "draw" else None}


STARTS = {
    **{
        name: partial(_quoted, "hunts/starts.csv", name)
        for name in ("au-coin", "bagh-chal", "ours-et-chevres")
    },
    "golomb": _golomb,
    "halte": _halte,
    "loups-et-brebis": _sheep,
    "moulin-a-neuf": partial(_quoted, "variants/starts.csv", "moulin-a-neuf"),
}
