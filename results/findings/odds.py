"""What results/ says of each game that has luck, hidden cards or a model of skill."""

from collections.abc import Iterator, Sequence

import coupsur
from results.answers import Row, Unfounded
from results.findings.claims import (
    EXACT,
    MODEL,
    SIMULATION,
    Claim,
    one_row,
    options_of,
    rows_of,
    sentence,
    subject,
    wins,
)

# The files with a row for each seat, and whether their makers choose the number of games.
_BY_SEAT = {
    "chance/odds.csv": False,
    "card_duels/odds.csv": False,
    "skill/odds.csv": False,
    "battles/odds.csv": True,
    "card_boards/odds.csv": True,
    "hands/odds.csv": True,
}
_PATIENCE = "patience/rates.csv"
_MEMORY = {
    "former-les-paires": ("memory/leads.csv", ("ranks", "copies")),
    "double-paire": ("memory/double_paire.csv", ("ranks",)),
}
_SHARED_WINS = ("bouchon", "cache-cache-puce")  # several players win together, and share the win
_UMPIRE = "leader"  # of Éleusis, who cannot win
_LEAST_SHOWN = 0.0005  # of the draws and the endless games


def claims(game: coupsur.Game) -> Iterator[Claim]:
    if game.name in _MEMORY:
        yield _memory(game)
    for row in _usual_rows(_PATIENCE, game):
        if row["policy"] in (None, "best"):
            yield _patience(game, row)
    for file, sets_games in _BY_SEAT.items():
        if seats := _usual_rows(file, game):
            yield _by_seat(game, seats, sets_games)


def basis_of_odds(seats: Sequence[Row]) -> str:
    """From what the rows record of their own making. Odds that record nothing are refused."""
    row = seats[0]
    policy = f" under the policy `{row['policy']}`" if row.get("policy") else ""
    if _is_exact(row):
        return f"{MODEL}, computed exactly" if row.get("model") else EXACT + policy
    if row.get("games") and row.get("low") is not None:
        error = 100 * max(max(its["high"] - its["win"], its["win"] - its["low"]) for its in seats)
        played = "deals, each one searched" if row.get("cards") == "open" else "games"
        sample = f"{row['games']:,} {played}{policy} (±{error:.{1 if error >= 0.1 else 2}f})"
        return f"{MODEL}, from {sample}" if row.get("model") else f"{SIMULATION} of {sample}"
    if row.get("method") == "grid" and row.get("model"):
        return f"{MODEL}, computed on a grid"
    raise Unfounded(f"the odds of {row['game']} record neither an exact method nor a sample")


def _is_exact(row: Row) -> bool:
    return bool(row.get("exact")) or row.get("basis") == "exact"


def _usual_rows(file: str, game: coupsur.Game) -> list[Row]:
    """The rows that are for the game's default rules and number of players."""
    return [
        row
        for row in rows_of(file, game=game.name)
        if options_of(row.get("options") or row.get("rules")).items() <= game.rules.items()
        and row.get("players") in (None, len(game.sides))
    ]


def _by_seat(game: coupsur.Game, seats: Sequence[Row], sets_games: bool) -> Claim:
    if [row["seat"] for row in seats] != list(range(1, len(game.sides) + 1)):
        raise Unfounded(f"results/ should have one row for each seat of {game.name}")
    row, command = seats[0], f"coupsur odds {game.name}"
    if sets_games:
        command += f" --policy {row['policy']}" if row.get("policy") else ""
        command += f" --games {row['games']}"
    text = _chances(game, [its["win"] for its in seats], row)
    return Claim(
        sentence(f"with equal skill, {text}" if row.get("skill") else text), basis_of_odds(seats), command
    )


def _memory(game: coupsur.Game) -> Claim:
    file, options = _MEMORY[game.name]
    row = one_row(file, **{key: int(game.rules[key]) for key in options}) | {"game": game.name}
    text = f"with perfect memories, {_chances(game, [row['first_wins'], row['second_wins']], row)}"
    return Claim(sentence(text), basis_of_odds([row]), f"coupsur odds {game.name} --method exact")


def _patience(game: coupsur.Game, row: Row) -> Claim:
    share = f"about {_percent(row['win'], 1)} of deals"
    if row["cards"] == "open":
        text, option = f"With every card known, {share} can be won.", "--open"
    else:
        text, option = f"With cards hidden, coupsur wins {share}.", f"--policy {row['policy']}"
    return Claim(text, basis_of_odds([row]), f"coupsur odds {game.name} {option} --games {row['games']}")


def _chances(game: coupsur.Game, chances: Sequence[float], row: Row) -> str:
    """Whatever is not exact by the rules alone is given with `about`, and with one decimal fewer."""
    about, decimals = ("", 2) if _is_exact(row) and not row.get("model") else ("about ", 1)
    shares = [
        _percent(win, decimals) for win, side in zip(chances, game.sides, strict=True) if side != _UMPIRE
    ]
    listed = f"{about}{', '.join(shares[:-1])} and {shares[-1]}"
    if game.name in _SHARED_WINS:
        text = f"the seats' shares of the win are {listed}"
    elif len(shares) == 2:
        other = subject(game.sides[1]).removesuffix(" player")
        text = f"{wins(game.sides[0])} {about}{shares[0]} of games and {other} {shares[1]}"
    else:
        text = f"the seats, in order, win {listed} of games"
    rest = [
        f"{_percent(row[column], decimals)} {words}"
        for column, words in (("draw", "are drawn"), ("endless", "do not end"))
        if row.get(column, 0) >= _LEAST_SHOWN
    ]
    return f"{text}, while {' and '.join(rest)}" if rest else text


def _percent(share: float, decimals: int) -> str:
    return f"{100 * share:.{decimals}f}\N{NO-BREAK SPACE}%"
