"""The two general solvers against plain Python, on seeded random game graphs."""

import random
from functools import cache

import numpy as np
import pytest

from coupsur.games.compiling.jit import kernel
from coupsur.games.contract.errors import LimitError
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN, Rules
from coupsur.model.limits import start_run
from coupsur.solvers.general.alphabeta.deepening import AlphaBeta
from coupsur.solvers.general.solver import Exhaustive
from coupsur.solvers.scores import remoteness_of, value_of
from tests.naive.solver import solve

ROW = 10  # a node's words of `data`: its outcome, its guess, its number of moves, its moves
WORDS = {WIN: "win", DRAW: "draw", LOSS: "loss", ONGOING: "loss"}


@kernel
def graph_moves(data, position, out):
    row = data[position[0] * ROW :]
    for move in range(row[2]):
        out[move, 0], out[move, 1] = row[3 + move], -row[3 + move]
    return row[2]


@kernel
def graph_outcome(data, position):
    return data[position[0] * ROW]


@kernel
def graph_guess(data, position):
    return data[position[0] * ROW + 1]


class Graph(Rules):
    """A position is a node's number, then its negation, so that keys span two words. Guesses are noise."""

    name, width, storable = "graph", 2, False
    moves, outcome, evaluate = map(staticmethod, (graph_moves, graph_outcome, graph_guess))
    read = write = name_move = None

    def __init__(self, seed, nodes, cycles, players=2, ends=0.15):
        super().__init__()
        chance, self.sides = random.Random(seed), self.sides[:players]
        self.edges, self.ends = [], []
        for node in range(nodes):
            targets = range(nodes) if cycles else range(node + 1, min(node + 30, nodes))
            is_end = chance.random() < ends or not targets
            self.ends.append(
                chance.choice([WIN, LOSS, ONGOING, *[DRAW] * (players - 1)]) if is_end else ONGOING
            )
            self.edges.append([] if is_end else chance.choices(targets, k=chance.randint(1, 4)))
        rows = [
            [end, chance.randint(-9, 9), len(e), *e] for end, e in zip(self.ends, self.edges, strict=True)
        ]
        self.data = np.array([row + [0] * (ROW - len(row)) for row in rows]).ravel()
        self.start = self.state(0)

    def state(self, node):
        return node, -node % 2**64

    def truth(self):
        result = lambda node: WORDS[self.ends[node]]  # noqa: E731
        return solve(range(len(self.edges)), self.edges.__getitem__, result, len(self.sides) == 2)


def answers(solver, graph, nodes, **limits):
    scores = solver(graph, start_run(limits)).scores([graph.state(node) for node in nodes]).tolist()
    return [(value_of(score), remoteness_of(score)) for score in scores]


@pytest.mark.parametrize("solver", [Exhaustive, AlphaBeta])
def test_without_cycles_they_equal_a_plain_recursion(solver):
    for seed in range(15):
        graph = Graph(seed, 60, cycles=False)

        @cache
        def score(node, graph=graph):
            if not graph.edges[node]:
                return {"win": 1000, "draw": 0, "loss": -1000}[WORDS[graph.ends[node]]]
            best = max(-score(child) for child in graph.edges[node])
            return best - np.sign(best)

        expected = [(value_of(s), 1000 - abs(s) if s else None) for s in map(int, map(score, range(60)))]
        assert answers(solver, graph, range(60)) == expected


@pytest.mark.parametrize("solver", [Exhaustive, AlphaBeta])
@pytest.mark.parametrize("players", [1, 2])
def test_with_cycles_they_equal_plain_iteration(solver, players):
    """One engine answers every node, so a stored value that depended on a path would show."""
    seen = set()
    for seed in range(25):
        graph = Graph(seed, 30, cycles=True, players=players)
        truth = graph.truth()
        assert answers(solver, graph, range(30)) == [truth[node] for node in range(30)]
        seen |= {value for value, _ in truth.values()}
    assert len(seen) == players + 1


@pytest.mark.parametrize("threads", [1, 4])
def test_large_graphs_on_several_threads(threads):
    graph = Graph(7, 30_000, cycles=True, ends=0.08)
    truth = graph.truth()
    assert answers(Exhaustive, graph, range(30_000), threads=threads) == [truth[n] for n in range(30_000)]
    longest = sorted(truth, key=lambda node: truth[node][1] or 0)[-5:]
    nodes = [*longest, *[node for node in truth if truth[node][0] == "draw"][:3]]
    assert answers(AlphaBeta, graph, nodes, threads=threads) == [truth[node] for node in nodes]


@pytest.mark.parametrize("solver", [Exhaustive, AlphaBeta])
def test_a_best_line_keeps_the_value_and_is_as_long_as_the_remoteness(solver):
    graph = Graph(3, 40, cycles=True)
    truth, engine = graph.truth(), solver(graph, start_run({}))
    for node, (value, remoteness) in truth.items():
        line = engine.line(graph.state(node), engine.solve(graph.state(node)))
        if value == "draw":
            assert all(truth[state[0]][0] == "draw" for state in line)
        else:
            assert [truth[state[0]][1] for state in line] == list(range(remoteness))[::-1]


def test_a_game_of_unknown_size_stops_at_the_memory_limit():
    with pytest.raises(LimitError, match=r"has met .* positions"):
        answers(Exhaustive, Graph(1, 30_000, cycles=True), [0, 1, 2], memory="500K")


def test_a_search_out_of_time_gives_an_estimate_and_no_value(ask):
    answer = ask("analyse", "nimbi", "-r", "size=6x6", "--method", "alpha-beta", "--time", "0.3", status=3)
    assert (answer["proven"], answer["partial"], answer["line"]) == (False, True, [])
    assert answer["value"] is answer["winner"] is answer["best_move"] is None
    assert answer["estimate"]["depth"] >= 1
    assert {move["value"] for move in answer["moves"]} == {None}
