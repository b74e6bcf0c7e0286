"""The odds by seat and the lengths of every dice and race game, and a tournament of petits-chevaux policies."""

import csv
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import coupsur
from coupsur.games import catalogue
from coupsur.games.families.dice.horses import POLICIES
from results.answers import Row

GAMES = [entry for entry in catalogue.GAMES if entry.home.startswith("dice.")]
COVERS = tuple(entry.name for entry in GAMES)
TOURNAMENT_GAMES = 50_000
LENGTHS_UNTIL = 0.999
# Beyond each game's own rules.
VARIANTS = [
    ("petits-chevaux", {"horses": 1}),
    ("jeu-de-l-oie", {"occupied": "swap"}),
    ("toiles-et-chaines", {"preset": "classic"}),
]


def seatings() -> Iterator[tuple[coupsur.Game, str]]:
    """Each game for each number of players that the book allows, with the options that were changed."""
    for (name, rules), players in product([*((name, {}) for name in COVERS), *VARIANTS], range(2, 7)):
        try:
            game = coupsur.game(name, players=players, **rules)
        except coupsur.BadOption:
            continue
        yield game, " ".join(f"{key}={value}" for key, value in rules.items())


def seat_rows(found: coupsur.Odds) -> Iterator[Row]:
    digits = 9 if found.exact else 5
    for seat, win in enumerate(found.win):
        low, high = (
            (round(end, digits) for end in found.interval["win"][seat]) if found.interval else (None, None)
        )
        yield {
            "seat": seat + 1,
            "win": round(win, digits),
            "low": low,
            "high": high,
            "draw": round(found.draw, digits),
            "endless": round(found.endless, digits),
            "expected_turns": round(found.expected_turns_if_finished or 0, digits - 3),
            "exact": found.exact,
            "method": found.method,
            "policy": found.policy and found.policy[0],
            "games": found.games,
        }


def length_rows(found: coupsur.Odds) -> Iterator[Row]:
    for turns, chance, cumulative in found.lengths().itertuples(index=False):
        if round(chance, 7) and cumulative - chance < LENGTHS_UNTIL:
            yield {"turns": turns, "chance": f"{chance:.7f}"}


def tournament() -> Iterator[Row]:
    for first, second in product([*POLICIES, "random"], repeat=2):
        found = coupsur.odds("petits-chevaux", policy=[first, second], games=TOURNAMENT_GAMES, progress=False)
        row = next(seat_rows(found))
        yield {"first": first, "second": second, "first_wins": row["win"]} | {
            key: row[key] for key in ("low", "high", "expected_turns", "games")
        }


def write(path: Path, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def make(folder: Path) -> None:
    seats: list[Row] = []
    lengths: list[Row] = []
    for game, options in seatings():
        found, players = coupsur.odds(game, progress=False), len(game.sides)
        seats += [
            {"game": game.name, "options": options, "players": players} | row for row in seat_rows(found)
        ]
        if players == 2 and not options:
            lengths += [{"game": game.name} | row for row in length_rows(found)]
    write(folder / "odds.csv", seats)
    write(folder / "lengths.csv", lengths)
    write(folder / "petits_chevaux_policies.csv", list(tournament()))
