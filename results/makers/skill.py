"""The games of hand, speed and words: the odds of equal players, and the handicap between a child and an adult."""

from pathlib import Path

import coupsur
from coupsur.games import catalogue
from results.makers.chance import Row, seat_rows, write

COVERS = tuple(entry.name for entry in catalogue.GAMES if entry.home.startswith("dexterity."))
# A child's skill and an adult's, by what `fit` reads. They are examples, and were measured on nobody.
PLAYERS = {"throws": (70, 35), "flicks": (10, 5), "times": (500, 400), "words": (5, 10)}


def handicap_row(name: str) -> Row:
    """The child has the first seat, and adults have the others."""
    rules = coupsur.game(name).definition
    child, adult = PLAYERS[rules.records]
    game = coupsur.game(name, skill=[child, *[adult] * (len(rules.sides) - 1)])
    level, fair = coupsur.odds(game, progress=False), coupsur.handicap(game, progress=False)
    return {
        "game": name,
        "skill": game.rules["skill"],
        "child_wins_level": round(level.win[0], 3),
        "handicap": f"{fair['by']}={','.join(map(str, fair['handicap']))}",
        "child_wins": round(fair["win"][0], 3),
        "an_adult_wins": round(sum(fair["win"][1:]) / (len(rules.sides) - 1), 3),
        "even": fair["even"],
        "basis": fair["basis"],
        "games": fair["games"],
        "model": fair["model"],
    }


def make(folder: Path) -> None:
    rows: list[Row] = []
    for name in COVERS:
        found = coupsur.odds(name, progress=False)
        about = {"game": name, "players": len(found.win), "skill": found.game.rules.get("skill")}
        rows += [about | row | {"model": found.model} for row in seat_rows(found)]
    write(folder / "odds.csv", rows)
    uneven = [name for name in COVERS if coupsur.game(name).definition.handicaps()]
    write(folder / "handicaps.csv", list(map(handicap_row, uneven)))
