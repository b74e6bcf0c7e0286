"""What the games of two armies share: their index, their refusals, and endgame tables in the search."""

import random
from itertools import product

import numpy as np
import pytest

import coupsur
from coupsur.games.contract.rules import as_states
from coupsur.games.equipment.arrangements import Arrangements
from coupsur.model.limits import start_run
from coupsur.solvers.general.alphabeta.deepening import AlphaBeta
from coupsur.solvers.general.solver import Exhaustive

ARMIES = ["je-t-attrape", "saut-des-kangourous", "bataille-rangee", "en-avant", "quatre-cavaliers"]


def test_the_index_numbers_each_arrangement_once():
    chance = random.Random(1)
    for _ in range(30):
        allowed, counts = [chance.randrange(1, 64) for _ in range(3)], [chance.randrange(3) for _ in range(3)]
        subsets = [
            [mask << 58 for mask in range(64) if mask & cells == mask and mask.bit_count() == count]
            for cells, count in zip(allowed, counts, strict=True)
        ]
        expected = [(a, b, c) for a, b, c in product(*subsets) if not (a & b or a & c or b & c)]
        index = Arrangements([cells << 58 for cells in allowed], counts)
        assert sorted(as_states(index.unrank(np.arange(index.size)))) == sorted(expected)


@pytest.mark.parametrize("name", ARMIES)
def test_every_illegal_move_has_a_reason_and_no_legal_one(name):
    rules, chance = coupsur.game(name, size="6x5").definition, random.Random(2)
    state, cells = rules.start, range(rules.board.size)
    for _ in range(25):
        if not (children := rules.children(state)):
            break
        routes = [rules.route(state, child) for child in children]
        origin = chance.choice(routes)[0]
        for path in map(list, product([origin], *[cells] * (len(routes[0]) - 1))):
            assert (rules.objection(state, path) is None) == (path in routes)
        state = chance.choice(children)


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        ({"size": "10x10"}, "from 3 to 8"),
        ({"board": "R._/..Y"}, "whole rectangle"),
        ({"board": "R../..."}, "there is no Y"),
        ({"board": "RY./..."}, "one colour"),
    ],
)
def test_boards_that_cannot_be_played_are_refused(rules, why):
    with pytest.raises(coupsur.BadOption, match=why):
        coupsur.game("saut-des-kangourous", **rules)


@pytest.mark.parametrize("name", [*ARMIES, "gratte-ciel"])
def test_the_whole_table_of_a_full_board_is_refused_at_once(name, run):
    assert "needs about" in run("stats", name, status=3).stderr


@pytest.mark.parametrize(
    ("name", "rules", "rungs", "tier"),
    [
        ("je-t-attrape", {"size": "3x3"}, 6, (2, 2, "white")),
        ("saut-des-kangourous", {"size": "4x4"}, 6, (2, 2, "red")),
        ("bataille-rangee", {"size": "3x4", "captures": 4}, 6, (2, 2, "red")),
        ("quatre-cavaliers", {"size": "3x3"}, 3, (2, "red")),
        ("en-avant", {"size": "3x4", "deadline": 4}, 2, (2, "yellow")),
        ("gratte-ciel", {"size": "3x4", "tiles": "43222"}, 6, (8, "first")),
    ],
)
def test_a_search_that_runs_into_endgame_tables_agrees_with_a_whole_table(name, rules, rungs, tier):
    definition = coupsur.game(name, **rules).definition
    ladder = definition.endgame(definition.start)[:rungs]
    assert tier not in ladder
    definition.endgame = lambda _: ladder
    indexes = np.random.default_rng(4).integers(definition.tier_size(tier), size=12)
    states, search = as_states(definition.unrank(tier, indexes)), AlphaBeta(definition, start_run({}))
    search.prepare(states)
    assert search.facts(states[0], search.solve(states[0]), {})["endgame_positions"] > 0
    assert search.scores(states).tolist() == Exhaustive(definition, start_run({})).scores(states).tolist()
