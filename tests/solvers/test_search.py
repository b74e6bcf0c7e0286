"""The general solvers with endgame tables and with more than two sides, and the search against the clock."""

import random
from functools import cache

import numpy as np
import pytest

import coupsur
from coupsur.games.compiling.jit import kernel
from coupsur.games.contract.rules import DRAW, LOSS, ONGOING, WIN, Rules
from coupsur.model.game import position_after
from coupsur.model.limits import start_run
from coupsur.solvers.general import solver as general
from coupsur.solvers.general.alphabeta import deepening, endgame
from coupsur.solvers.general.exhaustive.retrograde import Retrograde
from coupsur.solvers.scores import remoteness_of, value_of
from tests.naive.solver import solve, solve_for

ROW = 16  # a node's words of `data`: its winners or -1, its guess, its number of moves, each move's node and side
METHODS = ["exhaustive", "alpha-beta"]


@kernel
def web_moves(data, position, out):
    row = data[position[0] * ROW :]
    for move in range(row[2]):
        out[move, 0], out[move, 1] = row[3 + 2 * move], row[4 + 2 * move]
    return row[2]


@kernel
def web_winners(data, position):
    return data[position[0] * ROW]


@kernel
def web_outcome(data, position):
    winners, mover = data[position[0] * ROW], 1 << position[1]
    return (
        ONGOING
        if winners < 0
        else WIN
        if winners == mover
        else DRAW
        if winners & mover or not winners
        else LOSS
    )


@kernel
def web_guess(data, position):
    return data[position[0] * ROW + 1]


class Web(Rules):
    """A position is a node and the side to move. Nodes lie in layers, and a move never leads to a higher one."""

    name, width, turn_word, tier_columns = "web", 2, 1, ("layer",)
    moves, outcome, winners, evaluate = map(staticmethod, (web_moves, web_outcome, web_winners, web_guess))
    read = write = name_move = None

    def __init__(self, seed, sides, layers=1, size=30, cycles=True, endgame=0, storable=False):
        super().__init__()
        chance, nodes = random.Random(seed), layers * size
        self.sides, self.size, self.ladder, self.storable = tuple("abcd"[:sides]), size, endgame, storable
        self.mover = [node % 2 if sides == 2 else chance.randrange(sides) for node in range(nodes)]
        self.edges, self.first, rows = [], [], []
        for node in range(nodes):
            near = range(max(node - size, 0), (node // size + 1) * size if cycles else node)
            targets = [t for t in chance.choices(near, k=5) if sides > 2 or t % 2 != node % 2] if near else []
            is_end = not targets or chance.random() < 0.12
            self.edges.append([] if is_end else targets[: chance.randint(1, 4)])
            self.first.append(chance.sample(range(sides), chance.choice([0, 1, 1, 1, 1, 1, 2])))
            row = [sum(1 << side for side in self.first[-1]) if is_end else -1, chance.randint(-9, 9)]
            row += [len(self.edges[-1]), *(word for child in self.edges[-1] for word in self.state(child))]
            rows.append(row + [0] * (ROW - len(row)))
        self.data, self.start = np.array(rows).ravel(), self.state(nodes - 1)
        self.states = list(map(self.state, range(nodes)))

    def state(self, node):
        return node, self.mover[node]

    def side_to_move(self, state):
        return state[1]

    def columns(self, positions):
        return {"layer": positions[:, 0] // self.size}

    def tier_size(self, tier):
        return self.size

    def unrank(self, tier, indexes):
        return np.array(self.states)[tier[0] * self.size + indexes]

    def endgame(self, state):
        return [(layer,) for layer in range(self.ladder)]

    def truth(self, hero):
        return solve_for(
            hero, range(len(self.edges)), *(x.__getitem__ for x in (self.edges, self.mover, self.first))
        )

    def truth_for_movers(self):
        truths = [self.truth(hero) for hero in range(len(self.sides))]
        return [truths[side][node] for node, side in self.states]


def engine(web, method="alpha-beta", **limits):
    return general.engine(web, web.start, start_run(limits), method)


def said(scores):
    return [(value_of(score), remoteness_of(score)) for score in scores.tolist()]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sides", [3, 4])
def test_several_sides_without_cycles_equal_a_plain_recursion(method, sides):
    for seed in range(10):
        web = Web(seed, sides, size=50, cycles=False)

        @cache
        def score(node, hero, web=web):
            if not web.edges[node]:
                return (
                    1000 if web.first[node] == [hero] else -1000 * (hero not in (web.first[node] or [hero]))
                )
            best = (max if web.mover[node] == hero else min)(score(child, hero) for child in web.edges[node])
            return best - (best > 0) + (best < 0)

        expected = [
            (value_of(s), 1000 - abs(s) if s else None) for s in (score(*state) for state in web.states)
        ]
        assert said(engine(web, method).scores(web.states)) == expected


@pytest.mark.parametrize("method", METHODS)
def test_several_sides_with_cycles_have_the_right_values_moves_and_lines(method):
    seen = set()
    for seed in range(10):
        web = Web(seed, 3 + seed % 2)
        solver, truths = engine(web, method), [web.truth(hero) for hero in range(len(web.sides))]
        assert said(solver.scores_for(1, web.states)) == [truths[1][node] for node, _ in web.states]
        for state in web.states:
            truth, verdict = truths[state[1]], solver.solve(state)
            (value, remoteness), (children, scores) = truth[state[0]], solver.move_scores(state)
            assert said(np.array([verdict.score])) == [(value, remoteness)]
            after = [truth[node] for node, _ in children]
            assert said(scores) == [(its, None if plies is None else plies + 1) for its, plies in after]
            line = [truth[node] for node, _ in solver.line(state, verdict)]
            if value == "draw":
                assert set(line) <= {("draw", None)}
            else:
                assert line == [(value, plies) for plies in reversed(range(remoteness))]
            seen.add(value)
    assert len(seen) == 3


def test_the_naive_solvers_agree_on_two_sides():
    web = Web(1, 2, size=200)
    ends = {node: web.truth(side)[node][0] for node, side in web.states if not web.edges[node]}
    truth = solve(range(200), web.edges.__getitem__, ends.__getitem__)
    assert web.truth_for_movers() == [truth[node] for node in range(200)]


@pytest.mark.parametrize("sides", [2, 3])
def test_endgame_tables_keep_values_and_remoteness_exact(sides):
    for seed in range(12):
        web = Web(seed, sides, layers=4, endgame=2)
        solver = engine(web)
        solver.prepare(web.states)
        assert said(solver.scores(web.states[::-1])) == web.truth_for_movers()[::-1]
        assert solver.facts(web.start, solver.solve(web.start), {})["endgame_positions"] == 60


def test_an_endgame_table_is_stored_and_lets_a_shallow_search_see_a_long_win(monkeypatch):
    web = Web(5, 2, size=10_000, endgame=1, storable=True)
    engine(web).prepare([web.start])
    monkeypatch.setattr(Retrograde, "solve", None)
    truth = web.truth(0)
    longest = max(range(0, 10_000, 2), key=lambda node: truth[node][1] or 0)
    monkeypatch.setattr(deepening, "MOST_DEPTH", 1)
    assert truth[longest][1] > 10
    assert said(engine(web).scores([web.state(longest)])) == [truth[longest]]
    assert general.engine(web, web.state(longest), start_run({"time": 5}), "auto").method == "exhaustive"


def test_a_long_search_solves_the_endgame_by_itself(monkeypatch):
    web = Web(5, 2, layers=4, size=50, endgame=1)
    for least_nodes, facts in ((10**9, {}), (100, {"endgame_positions": 50})):
        monkeypatch.setattr(endgame, "_LEAST_NODES", least_nodes)
        solver = engine(web)
        assert said(solver.scores(web.states)) == web.truth_for_movers()
        assert solver.facts(web.start, solver.solve(web.start), {}) == facts


@pytest.mark.parametrize("sides", [2, 3])
def test_a_chosen_move_is_best_once_the_depth_reaches_the_end(sides):
    web = Web(2, sides, size=100)
    solver = engine(web)
    for state in web.states:
        value, remoteness = (truth := web.truth(state[1]))[state[0]]
        if remoteness:
            assert truth[solver.choose(state, depth=remoteness)[0]] == (value, remoteness - 1)


def test_a_lost_side_chooses_to_repeat_and_proves_nothing_by_it():
    web = Web(2, 2, size=100)
    truth, solver = web.truth_for_movers(), engine(web)
    lost = [state for state in web.states if truth[state[0]][0] == "loss" and len(web.edges[state[0]]) > 1]
    for state in lost:
        for child in web.children(state):
            assert solver.choose(state, [child, state], depth=20) == child
    assert lost
    assert said(solver.scores(web.states)) == truth


def test_a_game_too_large_to_prove_stops_by_itself_with_an_estimate(monkeypatch, ask, run):
    monkeypatch.setattr(deepening, "DEFAULT_SECONDS", 0.1)
    answer = ask("analyse", "pile-ou-face-1", status=3)
    assert (answer["proven"], answer["value"], answer["best_move"]) == (False, None, None)
    assert (answer["default_time"], answer["partial"]) == (0.1, True)
    assert answer["estimate"]["best_move"] in [move["move"] for move in answer["moves"]]
    assert "too large to prove" in run("solve", "pile-ou-face-1", "-r", "players=3", status=3).stdout
    assert "default_time" not in ask("solve", "pile-ou-face-1", "--time", "0.2", status=3)


def test_a_lost_side_leaves_a_random_opponent_most_ways_to_go_wrong():
    """From 2 2, two of the three replies to 1 2 lose, and one of the two replies to 0 2."""
    nim = coupsur.game("nim", rows="2,2").definition
    chosen = engine(nim, time=5).choose(nim.start)
    assert sorted(nim.write(chosen).split()) == ["1", "2"]


def test_a_side_that_cannot_win_keeps_its_draw():
    game = coupsur.game("pile-ou-face-2")
    position = game.position("R...R/R....R/....RR./....B.../........R/......../.....R./...BRB/..B.. r")
    child = engine(game.definition).choose(position.state)
    values = {coupsur.solve(game, position.play(move)).value for move in position.moves}
    assert values == {"draw", "win"}  # for the opponent
    assert coupsur.solve(game, position_after(position, child)).value == "draw"
