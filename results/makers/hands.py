"""The card games with hidden hands: each seat's chance, and what skill is worth, for every number of players.

To make only some games' rows again: `python -m results.makers.hands GAME...`.
"""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import NormalDist

import click
import numpy as np

import coupsur
from coupsur.games import catalogue
from coupsur.model.limits import start_run
from coupsur.solvers.families.hands.playouts import NUMBERS, HandPlayouts
from coupsur.solvers.odds_contract import CONFIDENCE
from results.answers import simulated
from results.makers.chance import Row, seat_rows, write

COVERS = tuple(entry.name for entry in catalogue.GAMES if entry.home.startswith("hands."))
MATCHES = {
    "atout": {"hands": 3},
    "tout-le-monde-passe": {"hands": 3},
    "place-nette": {"goal": 11},
    "khol": {"goal": 11},
}
SEAT_GAMES, QUICK_GAMES, SLOW_GAMES = (
    50_000,
    6000,
    240,
)  # under `greedy`; `greedy` against `random`; and `best`
# With the fewest players, `best` plays more games against `greedy` where the figure is close.
AGAINST_GREEDY = dict.fromkeys(("domino", "pioche", "devoile-la-couleur"), 2400)
AGAINST_GREEDY |= dict.fromkeys(
    ("tout-le-monde-passe", "as-qui-prend-tout", "prends-le-paquet", "moucheron"), 1200
)
# Against `random` it plays fewer where the games are long and the figure is far from close.
AGAINST_RANDOM = dict.fromkeys(("sept-familles", "moucheron", "menteur", "devoile-la-couleur"), 60) | {
    "atout": 2000
}
USUAL_AGAINST_GREEDY, MORE_PLAYERS_AGAINST_GREEDY = 600, 360
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def seatings(name: str) -> Iterator[coupsur.Game]:
    fewest = coupsur.game(name)
    yield fewest
    for players in range(len(fewest.sides) + 1, 11):
        try:
            yield coupsur.game(name, players=players)
        except coupsur.BadOption:
            return


def odds_rows(name: str) -> Iterator[Row]:
    for hand in seatings(name):
        for match in [{}, MATCHES[name]] if name in MATCHES else [{}]:
            found = simulated(coupsur.odds(coupsur.game(hand, **match), games=SEAT_GAMES, progress=False))
            about = {
                "game": name,
                "players": len(hand.sides),
                "rules": " ".join(f"{k}={v}" for k, v in match.items()),
            }
            for row in seat_rows(found):
                yield about | {key: cell for key, cell in row.items() if key not in ("exact", "method")}


def duel(game: coupsur.Game, policy: str, against: str, games: int) -> Row:
    """One player of `policy` takes each seat in turn on the same deals. The intervals treat a deal as one sample."""
    rules, seats, run = game.definition, len(game.sides), start_run({"progress": False})
    deals = games // seats
    ends = np.empty((seats, deals), np.int64)
    for seat in range(seats):
        playouts = HandPlayouts(
            rules, np.array([NUMBERS[policy if its == seat else against] for its in range(seats)])
        )

        def play(first: int, playouts: HandPlayouts = playouts) -> np.ndarray:
            return playouts.play(
                rules.start, first + 1, min(playouts.batch, deals - first), False, run.stop
            ).how

        ends[seat] = np.concatenate(run.map(play, range(0, deals, playouts.batch)))
    won = (ends == np.arange(seats)[:, None]).mean(axis=0)
    each_other = ((ends < seats).mean(axis=0) - won) / (seats - 1)
    row = {"game": game.name, "players": seats, "policy": policy, "against": against, "games": seats * deals}
    for name, samples in {"win": won, "edge": won - each_other}.items():
        # A sample with no spread is given that of one more game, with the other result.
        half = _Z * max(samples.std(ddof=1) / np.sqrt(deals), 1 / (seats * deals))
        ends_of = {"": samples.mean(), "_low": samples.mean() - half, "_high": min(samples.mean() + half, 1)}
        row |= {name + suffix: round(float(figure), 4) for suffix, figure in ends_of.items()}
    return row | {
        "draw": round(float((ends == seats).mean()), 4),
        "endless": round(float((ends > seats).mean()), 4),
    }


def skill_rows(name: str) -> Iterator[Row]:
    for more_players, game in enumerate(seatings(name)):
        close = (
            MORE_PLAYERS_AGAINST_GREEDY if more_players else AGAINST_GREEDY.get(name, USUAL_AGAINST_GREEDY)
        )
        yield duel(game, "greedy", "random", QUICK_GAMES)
        yield duel(game, "best", "random", AGAINST_RANDOM.get(name, SLOW_GAMES))
        yield duel(game, "best", "greedy", close)


def make(folder: Path, names: Sequence[str] = COVERS) -> None:
    for name in names:
        for file, rows_of in {folder / "odds.csv": odds_rows, folder / "skill.csv": skill_rows}.items():
            kept = list(csv.DictReader(file.read_text().splitlines())) if file.exists() else []
            rows = [*(row for row in kept if row["game"] != name), *rows_of(name)]
            write(file, sorted(rows, key=lambda row: COVERS.index(row["game"])))


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(COVERS))
def main(names: tuple[str, ...]) -> None:
    make(Path(__file__).parents[1] / "hands", names or COVERS)


if __name__ == "__main__":
    main()
