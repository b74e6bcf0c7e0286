"""Train the network by TD(lambda), on games that it plays with cards hidden.

The target for a chosen way is a blend of the estimates for the later choices and of the game's result. Run
this module to make both networks again, which takes a few minutes.
"""

from pathlib import Path
from typing import NamedTuple, cast

import click
import numpy as np

from coupsur.games.catalogue import find
from coupsur.games.compiling.jit import Array
from coupsur.games.families.cards.patience import Patience
from coupsur.solvers.families.patience.klondike.features import ROWS
from coupsur.solvers.families.patience.klondike.network import WIDTH, file_name, learn, rounded
from coupsur.solvers.families.patience.klondike.player import KlondikePlayer
from coupsur.solvers.runtime.run import Run
from coupsur.solvers.storage.store import Store

_FIRST_SEED = 1 << 50  # far from the usual seeds, so that no measured deal was trained on
_GAMES_A_ROUND, _PARTS = 256, 4
_LAMBDA = 0.6  # the weight of what comes after the next choice
_RATE, _FIRST_SQUARES = 0.04, 25.0
_MOST_SQUARES_KEPT = 2500.0  # `squares` is capped at this for each preset, so that learning resumes
# For each preset, the stages of training: the number of games, and a factor on the learning rate.
_SCHEDULE = {"standard": ((260 << 10, 1.0), (40 << 10, 0.3)), "book": ((60 << 10, 1.0), (20 << 10, 0.3))}
_FIRST_SPREAD, _FIRST_OUTPUT = 0.02, 0.3


class Weights(NamedTuple):
    rows: Array
    output: Array
    squares: Array


def first_weights(seed: int = 0) -> Weights:
    rows = np.random.default_rng(seed).normal(0, _FIRST_SPREAD, (ROWS, WIDTH)).astype(np.float32)
    output = np.resize(np.array([_FIRST_OUTPUT, -_FIRST_OUTPUT], np.float32), WIDTH)
    return Weights(rows, output, np.full(ROWS + 1, _FIRST_SQUARES))


def _examples(player: KlondikePlayer, seeds: Array) -> tuple[Array, Array, int]:
    """The rows and the target of every choice in these deals, and how many were won."""
    rules, desk, examples, targets, wins = player.rules, player.desk, [], [], 0
    for position in rules.completions(rules.start, seeds):
        is_won, _ = player.play_one(position, 0)
        wins, target = wins + is_won, float(is_won)
        for chance in desk.chances[: desk.chosen[0]][::-1].tolist():
            targets.append(target)
            target = (1 - _LAMBDA) * chance + _LAMBDA * target
        examples.append(desk.examples[: desk.chosen[0]][::-1].copy())
    return np.concatenate(examples), np.array(targets), wins


def train(rules: Patience, weights: Weights, games: range, run: Run, pace: float = 1) -> float:
    """Train the weights in place on the deals with these numbers.

    Return the share of those games that were won.
    """
    network, wins = rounded(weights.rows, weights.output), 0
    players = [KlondikePlayer(rules, "greedy", run.stop, network) for _ in range(_PARTS)]
    with run.progress.task("Training", len(games)) as task:
        for start in games[::_GAMES_A_ROUND]:
            seeds = _FIRST_SEED + np.arange(start, start + _GAMES_A_ROUND).reshape(_PARTS, -1)
            examples, targets, won = zip(
                *run.map(lambda part: _examples(*part), zip(players, seeds, strict=True)), strict=True
            )
            order = np.random.default_rng(start).permutation(sum(map(len, targets)))
            sums = np.zeros(WIDTH, np.float32)
            learn(*weights, np.concatenate(examples), np.concatenate(targets), order, pace * _RATE, sums)
            network.rows[:], network.output[:] = rounded(weights.rows, weights.output)
            wins += sum(won)
            task.advance(_GAMES_A_ROUND)
    return wins / len(games)


def make_networks(folder: Path, run: Run) -> None:
    """The network for the ring starts from that of the standard game."""
    weights = first_weights()
    for preset, stages in _SCHEDULE.items():
        rules, played = find("klondike").load()({"preset": preset}), 0
        weights.squares[:] = np.minimum(weights.squares, _MOST_SQUARES_KEPT)
        for games, pace in stages:
            train(cast(Patience, rules), weights, range(played, played + games), run, pace)
            played += games
        save(weights, folder / file_name(preset))


def save(weights: Weights, path: Path) -> None:
    """A row that no game has used is saved as zeros, in place of its random start."""
    is_used = weights.squares[:-1, None] > _FIRST_SQUARES
    np.savez_compressed(path, **rounded(weights.rows * is_used, weights.output)._asdict())


@click.command()
@click.option("--out", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Another folder.")
def main(out: Path | None) -> None:
    """Train both networks. Without --out, they replace those of the package."""
    make_networks(out or Path(__file__).parent, Run(Store()))


if __name__ == "__main__":
    main()
