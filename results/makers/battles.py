"""The odds and lengths of Chemise and Le Conquérant, and the longest games of Chemise that a search finds."""

from collections.abc import Iterator
from pathlib import Path

import coupsur
from results.answers import simulated
from results.makers.chance import LENGTHS_UNTIL, Row, write

COVERS = ("chemise", "conquerant")
SEARCHED_DEALS = {"book": 350_000_000, "english": 250_000_000}
TURNS_A_ROW = 20  # of the lengths
# Each game with its options, and how many are played. With two players, `until` changes nothing.
CASES = [
    *(("chemise", {"preset": preset}, 10_000_000) for preset in SEARCHED_DEALS),
    *(
        ("conquerant", {"players": players, "pickup": pickup, "until": until}, 1_000_000)
        for until, least in (("one-left", 2), ("one-out", 3))
        for pickup in ("shuffled", "ordered")
        for players in range(least, 5)
    ),
]


def seat_rows(found: coupsur.Odds) -> Iterator[Row]:
    within = found.interval
    for seat, win in enumerate(found.win):
        shares = {
            "win": win,
            "low": within["win"][seat][0],
            "high": within["win"][seat][1],
            "draw": found.draw,
        }
        shares |= {
            "endless": found.endless,
            "endless_low": within["endless"][0],
            "endless_high": within["endless"][1],
        }
        means = {
            "turns": found.expected_turns_if_finished,
            "cards": found.expected_cards,
            "tricks": found.expected_tricks,
        }
        yield (
            {"seat": seat + 1}
            | {name: f"{share:.7f}" for name, share in shares.items()}
            | {f"expected_{name}": f"{mean:.2f}" for name, mean in means.items()}
            | {"most_cards": found.most_cards, "games": found.games}
        )


def length_rows(found: coupsur.Odds) -> Iterator[Row]:
    lengths = found.lengths()
    shares, below = lengths.groupby(lengths["turns"] // TURNS_A_ROW * TURNS_A_ROW)["chance"].sum(), 0.0
    for least, share in shares.items():
        if below < LENGTHS_UNTIL * (1 - found.endless):
            yield {"least_turns": least, "most_turns": least + TURNS_A_ROW - 1, "chance": f"{share:.7f}"}
        below += share


def make_odds(folder: Path) -> None:
    seats: list[Row] = []
    lengths: list[Row] = []
    for name, rules, games in CASES:
        found = simulated(coupsur.odds(coupsur.game(name, **rules), games=games, progress=False))
        case = {"game": name, "options": " ".join(f"{key}={value}" for key, value in rules.items())}
        seats += [case | row for row in seat_rows(found)]
        lengths += [case | row for row in length_rows(found)]
    write(folder / "odds.csv", seats)
    write(folder / "lengths.csv", lengths)


def make_longest(folder: Path) -> None:
    rows: list[Row] = []
    for preset, deals in SEARCHED_DEALS.items():
        found = coupsur.longest(coupsur.game("chemise", preset=preset), deals=deals, progress=False)
        search = {"deals_searched": found["deals"], "endless_found": len(found["endless"])}
        rows += [{"preset": preset} | row | search for row in found["longest"]]
    write(folder / "chemise_longest.csv", rows)


def make(folder: Path) -> None:
    make_odds(folder)
    make_longest(folder)
