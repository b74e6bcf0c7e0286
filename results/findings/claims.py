"""A claim about a game, and the words that say how far it can be trusted."""

from typing import NamedTuple

import coupsur
from results.answers import NOT_PROVEN, Row, Unfounded
from results.checks import CHECKED_PROOF, recorded_check

TABLE = "Exhaustive table"
EXHAUSTIVE_SEARCH = "Exhaustive search"
CHECKED_SEARCH = "Search with a checked proof"
UNCHECKED_SEARCH = "Search with no written proof"
THEORY = "Theory"
EXACT = "Exact probability"
SIMULATION = "Simulation"
MODEL = "Estimate under an assumed model"
UNPROVEN = "Not proven"

MEANINGS = {
    TABLE: "Every position that matters has its value computed. The result is certain",
    EXHAUSTIVE_SEARCH: "Every way to lay the pieces is counted or ruled out. The result is certain",
    CHECKED_SEARCH: "A search settled the start, and a separate checker accepted its [proof](proofs.md). "
    "The proof covers the winner, and not the number of plies. "
    "[The index](../results/proofs/index.csv) names its file",
    UNCHECKED_SEARCH: "A search settled the question, but wrote no proof that could be checked apart from it",
    THEORY: "A mathematical argument gives the result, which is certain",
    EXACT: "The chances are computed and not sampled. They are rounded here",
    SIMULATION: "The figures are estimates from random games, and prove nothing. A *policy* is a fixed way of "
    "choosing moves, and even the one called `best` need not be perfect. The ± is the widest side of the 95 % "
    "confidence intervals, in percentage points",
    MODEL: "The rules alone do not say who wins, so the figures hold only under an assumed "
    "[model of the players](skill.md), which was measured on nobody",
    UNPROVEN: "The game is too large for coupsur. The command searches for a while, and marks its answer as a guess",
}

_BY_METHOD = {
    "exhaustive": TABLE,
    "bitboard": EXHAUSTIVE_SEARCH,
    "cp-sat": EXHAUSTIVE_SEARCH,
    "search": UNCHECKED_SEARCH,
    "theory": THEORY,
    "pairing": THEORY,
    NOT_PROVEN: UNPROVEN,
}
_SEATS = ("first", "second")


class Claim(NamedTuple):
    sentence: str
    basis: str  # it begins with one of the keys of MEANINGS
    command: str


def rows_of(file: str, **wanted: object) -> list[Row]:
    """The rows of a result that have these cells. An empty cell is None."""
    rows = coupsur.result(file).to_dict("records")
    return [row for row in rows if all(row[column] == cell for column, cell in wanted.items())]


def one_row(file: str, **wanted: object) -> Row:
    if len(rows := rows_of(file, **wanted)) != 1:
        raise Unfounded(f"results/{file} has {len(rows)} rows with {wanted}, and should have one")
    return rows[0]


def basis_of_method(method: str | None, about: str) -> str:
    if method not in _BY_METHOD:
        raise Unfounded(f"the result for {about} names no known method: {method!r}")
    return _BY_METHOD[method]


def basis_of_start(start: Row, rules: str) -> str:
    """A search counts as checked only if the index records a check of the proof as it is now, for this value."""
    name = start["game"]
    if start["method"] not in ("alpha-beta", CHECKED_PROOF):
        return basis_of_method(start["method"], name)
    if check := recorded_check(name, rules):
        if (check["value"], check["winner"]) != (start["value"], start["winner"]):
            raise Unfounded(f"the checked proof of {name} does not give the value that results/ has for it")
        return CHECKED_SEARCH
    if start["method"] == CHECKED_PROOF:
        raise Unfounded(f"no check of the proof of {name} is recorded: run `python -m results proofs`")
    return UNCHECKED_SEARCH


def basis_of_census(positions: int | None, about: str) -> str:
    """Only a whole table can count its positions by value, so such a count shows the method."""
    if not positions:
        raise Unfounded(f"the result for {about} counts no positions")
    return TABLE


def options_of(rules: str | None) -> dict[str, str]:
    """The options in a cell such as `size=5x5 rows=1`."""
    return dict(pair.split("=", 1) for pair in (rules or "").split() if pair != "default")


def subject(side: str) -> str:
    """A side as the subject of a sentence: `the first player`, `the bears` or `white`."""
    if side in _SEATS:
        return f"the {side} player"
    return f"the {side}" if _is_plural(side) or side == "fox" else side


def wins(side: str) -> str:
    return f"{subject(side)} {'win' if _is_plural(side) else 'wins'}"


def _is_plural(side: str) -> bool:
    return side.endswith("s") or side == "sheep"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
