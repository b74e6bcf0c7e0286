"""The equilibria of the card games for two, with each pack that fits, and the openings of Tout le monde passe."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import coupsur
from coupsur.games.equipment.cards import RANKS
from results.makers.chance import Row, write
from results.makers.hands import COVERS as WITH_HANDS

LIMITS = {"memory": "8GiB", "progress": False}
EXPLOITABILITY = 1e-3
ENDGAMES = [(1, 4), (2, 4), (3, 4), (1, 5)]  # a deal's seed, and the tricks that are left
OPENING_HANDS, GAMES_AN_OPENING = 400, 200


def solved(about: Row, position: coupsur.Position) -> Row:
    found = coupsur.solve(position, exploitability=EXPLOITABILITY, **LIMITS)
    figures = {
        "margin": found.margin,
        "first_wins": found.win[0],
        "second_wins": found.win[1],
        "draw": found.draw,
    }
    sizes = {"information_sets": found.information_sets, "nodes": found.nodes}
    rounded = {name: round(figure, 3) + 0.0 for name, figure in figures.items()}
    return about | rounded | {"exploitability": f"{found.exploitability:.1e}"} | sizes


def equilibria(name: str) -> Iterator[Row]:
    """Each pack that can be dealt, up to the last that fits."""
    for ranks in range(1, len(RANKS)):
        try:
            yield solved({"game": name, "ranks": ranks}, coupsur.game(name, ranks=ranks).start)
        except coupsur.BadOption:
            continue
        except coupsur.LimitError:
            return


def endgames() -> Iterator[Row]:
    """Atout as the leader sees it, after the policy `greedy` has played all but the last tricks."""
    for seed, tricks in ENDGAMES:
        position = coupsur.game("atout", seed=seed).start
        for _ in range(40 - 2 * tricks):
            position = position.play(coupsur.odds(position, policy="greedy", games=1).best_move)
        seen = position.game.position(position.seen_by(position.to_move))
        yield solved({"tricks_left": tricks, "position": str(seen)}, seen)


def openings(players: int) -> Iterator[Row]:
    """The dealer's margin by the rank of the opening card, and with the best opening of each hand."""
    margins = defaultdict(list)
    for seed in range(OPENING_HANDS):
        game = coupsur.game("tout-le-monde-passe", players=players, seed=seed)
        seen = game.position(game.start.seen_by("first"))
        worths = {
            move: coupsur.odds(
                seen.play(move), policy="greedy", games=GAMES_AN_OPENING, progress=False
            ).margins[0]
            for move in seen.moves
        }
        for rank in {move[0] for move in worths}:
            margins[rank].append(np.mean([worth for move, worth in worths.items() if move[0] == rank]))
        # A fresh sample, since the highest of several is biased upwards.
        chosen = seen.play(max(worths, key=worths.__getitem__))
        again = coupsur.odds(chosen, policy="greedy", games=GAMES_AN_OPENING, seed=1, progress=False)
        margins["best"].append(again.margins[0])
    for opening in (*RANKS, "best"):
        mean, half = np.mean(its := margins[opening]), 1.96 * np.std(its, ddof=1) / np.sqrt(len(its))
        figures = {"margin": mean, "low": mean - half, "high": mean + half}
        row = {"players": players, "opening": opening, "hands": len(its)}
        yield row | {name: round(figure, 2) for name, figure in figures.items()}


def make(folder: Path) -> None:
    write(folder / "openings.csv", [row for players in (3, 4) for row in openings(players)])
    write(folder / "atout_endgames.csv", list(endgames()))
    for_two = [name for name in WITH_HANDS if len(coupsur.game(name).sides) == 2]
    write(folder / "equilibria.csv", [row for name in for_two for row in equilibria(name)])
