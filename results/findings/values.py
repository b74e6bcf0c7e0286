"""What results/ says of each game that has no luck and no hidden card."""

import math
from collections.abc import Callable, Iterator

import coupsur
from results.answers import NOT_PROVEN, Row, Unfounded
from results.checks import CHECKED_PROOF
from results.findings.claims import (
    UNCHECKED_SEARCH,
    Claim,
    basis_of_census,
    basis_of_method,
    basis_of_start,
    one_row,
    options_of,
    rows_of,
    sentence,
    wins,
)
from results.makers import golomb

_VARIANTS = ("variants/starts.csv", "armies/small_boards.csv")
_LONG_SEARCH = " --time 10m"  # without it, the search of a large game may give up before its proof

Claims = Iterator[Claim]


def claims(game: coupsur.Game) -> Claims:
    """The start comes first. Then comes a further finding, or for an unproven game the largest board that is solved."""
    start = one_row("games/games.csv", game=game.name)
    if game.name in _PUZZLES:
        yield from _PUZZLES[game.name](game, start)
        return
    if start["method"] == NOT_PROVEN:
        text = f"{_setting(game)}the winner is not known"
    else:
        text = f"{_setting(game)}{_outcome(start['winner'], start['value'], start['remoteness'])}"
    limit = _LONG_SEARCH if start["method"] == "alpha-beta" else ""
    yield Claim(sentence(text), basis_of_start(start, "default"), _solve(game, "") + limit)
    if game.name in _FURTHER:
        yield from _FURTHER[game.name](game, start)
    elif start["method"] == NOT_PROVEN:
        yield from _largest_solved(game)


def _setting(game: coupsur.Game) -> str:
    if "size" in game.rules:
        return f"on {_board(game.rules['size'])}, "
    if "rows" in game.rules:
        return f"with rows of {game.rules['rows'].replace(',', '-')}, "
    if "whites" in game.rules:
        return f"with {game.rules['whites']} whites, "
    return "from the default shake, " if "seed" in game.rules else ""


def _board(size: str) -> str:
    return size.replace("x", "×")


def _area(size: str) -> int:
    return math.prod(map(int, size.split("x")))


def _outcome(winner: str | None, value: str | None, plies: int | None) -> str:
    if winner:
        return wins(winner) + (f" in {plies} plies" if plies else "")
    if value != "draw":
        raise Unfounded(f"a start with the value {value!r} names no winner")
    return "the game is a draw"


def _solve(game: coupsur.Game, rules: str) -> str:
    options = (f"-r {key}={value}" for key, value in options_of(rules).items())
    return " ".join(["coupsur solve", game.name, *options])


def _largest_solved(game: coupsur.Game) -> Claims:
    rows = [row for file in _VARIANTS for row in rows_of(file, game=game.name) if "size=" in row["rules"]]
    if rows:
        row = max(rows, key=lambda row: _area(options_of(row["rules"])["size"]))
        others = options_of(row["rules"])
        board = _board(others.pop("size")) + "".join(f" with `{key}={its}`" for key, its in others.items())
        text = f"on {board}, {_outcome(row['winner'], row['value'], row['remoteness'])}"
        yield Claim(sentence(text), basis_of_start(row, row["rules"]), _solve(game, row["rules"]))


def _nimbi(game: coupsur.Game, _start: Row) -> Claims:
    row = max(rows_of("nimbi/rectangles.csv", last=game.rules["last"]), key=lambda row: _area(row["size"]))
    yield Claim(
        sentence(f"on {_board(row['size'])}, {wins(row['winner'])}"),
        basis_of_census(row["lost_positions"], game.name),
        f"{_solve(game, 'size=' + row['size'])} --values-only",
    )


def _longest_win(game: coupsur.Game, _start: Row) -> Claims:
    tiers = coupsur.result(f"hunts/{game.name.replace('-', '_')}_tiers.csv")
    yield Claim(
        f"The longest win from any position takes {tiers['longest'].max()} plies.",
        basis_of_census(int(tiers["win"].sum()), game.name),
        f"coupsur stats {game.name}",
    )


def _golomb(game: coupsur.Game, _start: Row) -> Claims:
    rows = rows_of("golomb/openings_8x8.csv")
    if {row["evidence"] for row in rows} - {CHECKED_PROOF, golomb.UNCHECKED_SEARCH}:
        raise Unfounded("some of Golomb's openings are open, or name no evidence for their value")
    text = f"Of the {len(rows)} openings, {sum(row['value'] == 'win' for row in rows)} win."
    yield Claim(text, UNCHECKED_SEARCH, f"coupsur analyse {game.name}")


def _halte(game: coupsur.Game, _start: Row) -> Claims:
    row = one_row("variants/starts.csv", game=game.name, rules="captures=1")
    if row["value"] == "draw":
        text = "The cars do not lose, since they draw even if one capture would beat them."
        yield Claim(text, basis_of_start(row, row["rules"]), _solve(game, row["rules"]))


def _sheep(game: coupsur.Game, start: Row) -> Claims:
    row = one_row("attempts/handicaps.csv", game=game.name)
    if row["value"] == "draw":
        yield Claim(start["note"], basis_of_census(row["positions"], game.name), "python -m results attempts")


def _tu_es_pris(game: coupsur.Game, _start: Row) -> Claims:
    row = max(rows_of("card_duels/tu_es_pris_ranks.csv"), key=lambda row: row["ranks"])
    winner = dict(zip(("win", "loss"), game.sides, strict=True)).get(row["start"])
    outcome = _outcome(winner, row["start"], row["remoteness"])
    yield Claim(
        f"With {row['ranks']} of the {game.rules['ranks']} ranks, {outcome}.",
        basis_of_census(row["positions"], game.name),
        _solve(game, f"ranks={row['ranks']}"),
    )


def _solitaire(game: coupsur.Game, _start: Row) -> Claims:
    row = one_row("solitaire/cross.csv")
    text = (
        f"The cross has {row['solutions']:,} solutions, and the shortest takes {row['fewest_moves']} moves."
    )
    yield Claim(text, basis_of_method(row["method"], game.name), f"{_solve(game, '')} --count --shortest")


def _pentaminos(game: coupsur.Game, _start: Row) -> Claims:
    row = one_row("packing/rectangles.csv", size=game.rules["size"])
    text = f"The {_board(row['size'])} rectangle has {row['solutions']:,} packings, up to symmetry."
    yield Claim(text, basis_of_method(row["engine"], game.name), f"coupsur pack {row['size']} --count")


def _tangram(game: coupsur.Game, _start: Row) -> Claims:
    rows = rows_of("tangram/convex_figures.csv")
    made = sum(row["solutions"] > 0 for row in rows)
    text = f"Of the {len(rows)} convex figures with the area of the pieces, {made} can be made."
    bases = sorted({basis_of_method(row["method"], game.name) for row in rows})
    yield Claim(text, ", ".join(bases), f"python -m results {game.name}")


def _marble_solitaire(game: coupsur.Game, start: Row) -> Claims:
    fewest = start["note"].rstrip(".").rpartition(": ")[2]
    text = f"The fewest marbles that can be left is {int(fewest)}."
    yield Claim(text, basis_of_start(start, "default"), _solve(game, ""))


Finder = Callable[[coupsur.Game, Row], Claims]

_PUZZLES: dict[str, Finder] = {
    "solitaire": _solitaire,
    "pentaminos": _pentaminos,
    "tangram": _tangram,
    "pile-ou-face-8": _marble_solitaire,
}
_FURTHER: dict[str, Finder] = {
    "nimbi": _nimbi,
    "golomb": _golomb,
    "au-coin": _longest_win,
    "bagh-chal": _longest_win,
    "halte": _halte,
    "loups-et-brebis": _sheep,
    "tu-es-pris": _tu_es_pris,
}
