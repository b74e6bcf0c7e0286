"""Chance that depends on the position, against plain Python."""

from functools import cache

import numpy as np
import pytest

import coupsur
from tests.traits.random_graph import variant


def expectations(graph, seats, has_points, policy):
    """Each seat's chance, the chance of a tie, and each seat's margin. `policy` gives the moves that are played."""

    @cache
    def value(node):
        actor, targets, points = graph[node]
        if targets:
            return np.mean([value(t) for t in (targets if actor == coupsur.CHANCE else policy(node))], axis=0)
        margins = [
            own - max(points[:seat] + points[seat + 1 :], default=0) for seat, own in enumerate(points)
        ]
        if has_points and seats > 1:
            winner = int(np.argmax(margins)) if max(margins) > 0 else seats
        else:
            winner = [(actor + 1) % seats if seats > 1 else seats, seats, actor][points[0] % 3]
        return np.array([*np.eye(seats + 1)[winner], *margins])

    return value


@pytest.mark.parametrize(("seats", "has_points"), [(1, True), (2, False), (2, True), (3, False), (3, True)])
def test_exact_and_simulated_odds_on_random_graphs(tmp_path, seats, has_points):
    path = variant(tmp_path, f"chance=True, points={has_points}", seats)
    for seed in range(5):
        game = coupsur.game(path, seed=seed)
        graph, table = game.definition.graph, coupsur.table(game).set_index("position")
        best = expectations(
            graph, seats, has_points, lambda node, its=table: [int(its.best_move[str(node)][2:])]
        )
        found = coupsur.odds(game)
        assert found.basis == "exact"
        assert [*found.win, found.draw] == pytest.approx(best(0)[: seats + 1], abs=1e-9)
        assert found.margins == (pytest.approx(best(0)[seats + 1 :], abs=1e-9) if has_points else None)
        assert found.lengths().chance.sum() == pytest.approx(1)
        for node in map(int, table.index[table.stage == "choose"]):
            seat, targets, _ = graph[node]
            worth = [
                best(n)[seats + 1 + seat] if has_points else best(n)[seat] + best(n)[seats] / seats
                for n in (node, *targets)
            ]
            assert worth[0] == pytest.approx(max(worth), abs=1e-9)
        at_random = expectations(graph, seats, has_points, lambda node, its=graph: its[node][1])(0)
        sampled = coupsur.odds(game, policy="random", games=40_000)
        assert sampled.basis == "estimate"
        assert [*sampled.win, sampled.draw] == pytest.approx(at_random[: seats + 1], abs=0.012)
        if has_points:
            low, high = sampled.interval["margin"]
            assert sampled.margins == pytest.approx(at_random[seats + 1 :], abs=0.5)
            assert low <= sampled.margin <= high < low + 0.5


def test_a_child_that_is_listed_twice_is_one_move_with_twice_the_chance(tmp_path):
    path = variant(tmp_path, "chance=True")
    game, node, targets = next(
        (game, node, targets)
        for game in (coupsur.game(path, seed=seed) for seed in range(20))
        for node, (actor, targets, _) in enumerate(game.definition.graph)
        if actor == coupsur.CHANCE and len(set(targets)) == 2 < len(targets)
    )
    moves = coupsur.odds(game, str(node)).analyse()
    assert dict(zip(moves.move, moves.probability, strict=True)) == {
        f"to{t}": targets.count(t) / 3 for t in targets
    }
    assert coupsur.perft(game, 1, str(node))["nodes"] == 2
