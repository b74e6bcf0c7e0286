"""Klondike face up: against a search with no pruning, the naive rules, and the published rates."""

import random
from collections import Counter

import numba
import numpy as np
import pytest

import coupsur
from coupsur.games.contract.rules import LOSS, WIN, words
from coupsur.solvers.families.patience.klondike import prover, search
from coupsur.solvers.families.patience.klondike.blocking import prospects
from coupsur.solvers.families.patience.klondike.loading import load
from coupsur.solvers.families.patience.klondike.nodes import NODE_WORDS, Node, Talon, new_deal
from coupsur.solvers.families.patience.klondike.outline import Outlines, new_frames, outline_result
from coupsur.solvers.families.patience.klondike.repair import new_repairs
from tests.cards import unpruned
from tests.naive.cards import klondike as naive

SIZES = [(3, 3), (3, 4), (4, 3), (4, 4), (5, 4), (5, 5), (6, 5), (7, 5)]  # ranks and columns


def small_positions(luck, count):
    """Of one small game under random rules: deals, and what random play makes of them."""
    ranks, columns = luck.choice(SIZES)
    rules = {
        "preset": luck.choice(["book", "standard"]),
        "draw": luck.choice([1, 2, 3, 3, 3, 4]),
        "passes": luck.choice(["any", "any", "any", 1, 2, 3]),
        "worry_back": luck.choice(["yes", "yes", "no"]),
    }
    game = coupsur.game("klondike", ranks=ranks, columns=columns, **rules)
    for _ in range(count):
        state = coupsur.game(game, seed=luck.randrange(10**9)).start.state
        for _ in range(luck.choice([0, 0, 5, 20])):
            state = luck.choice(game.definition.children(state) or [state])
        yield coupsur.Position(game, state)


def assert_replays(solution):
    text, rules = str(solution.position), solution.game.rules
    for move in solution.line:
        text = naive.moves(text, rules)[move]
    assert naive.result(text, rules) == "win"


@pytest.mark.parametrize("games", [40, pytest.param(2000, marks=pytest.mark.long)])
def test_a_loss_is_lost_with_no_pruning_and_a_win_replays(games):
    luck, checked = random.Random(games), Counter()
    for _ in range(games):
        positions = list(small_positions(luck, 20))
        values = coupsur.values(positions[0].game, positions)["value"].tolist()
        for position in (
            position for position, value in zip(positions, values, strict=True) if value == "loss"
        ):
            checked[value := unpruned.value(position, 20_000)] += 1
            assert value != "win", (position.game, position)
        if "win" in values:
            assert_replays(coupsur.solve(positions[values.index("win")]))
    assert checked["loss"] > 3 * games


def test_each_test_for_a_loss_is_sound_alone_and_has_work_to_do():
    """On a small pack, the search often ends before it asks the easier game."""
    luck, refuted = random.Random(2), Counter()
    is_blocked = numba.njit(lambda *arguments: prospects(*arguments).is_blocked)
    outlined = numba.njit(lambda *arguments: outline_result(*arguments))
    for position in (position for _ in range(30) for position in small_positions(luck, 20)):
        deal, root = new_deal(), np.zeros(NODE_WORDS, np.int64)
        lists = np.zeros(load(position.game.definition.data, words(position.state), deal, root), np.int32)
        node = Node(*root[:5].tolist(), Talon(*root[5:].tolist()))
        outlines = Outlines(lists, np.zeros(1 << 16, np.int64), new_frames())
        verdicts = {
            "deadlock": is_blocked(deal, node, bool(root.any())),
            "outline": outlined(deal, new_repairs(), outlines, node, np.zeros(1, np.int64)) == LOSS,
        }
        if any(verdicts.values()):
            assert unpruned.value(position, 20_000) != "win", (verdicts, position.game, position)
        refuted.update(name for name, is_lost in verdicts.items() if is_lost)
    assert min(refuted["deadlock"], refuted["outline"]) > 20


@pytest.mark.parametrize(
    "rules",
    [{}, {"preset": "standard"}, {"preset": "standard", "passes": 3}, {"passes": 7}, {"worry_back": "no"}],
    ids=str,
)
def test_whole_deals_replay_under_the_naive_rules(rules):
    solutions = [coupsur.solve(coupsur.game("klondike", **rules, seed=seed)) for seed in range(2, 6)]
    assert all(solution.basis == "proof" for solution in solutions)
    assert any(solution.value == "win" for solution in solutions)
    for solution in (solution for solution in solutions if solution.value == "win"):
        assert_replays(solution)


@pytest.mark.parametrize(
    ("rules", "published"), [({}, 0.81945), ({"draw": 1}, 0.90480), ({"worry_back": "no"}, 0.81524)], ids=str
)
def test_the_published_rates_lie_in_the_interval(rules, published):
    """Blake and Gent, JAIR 85."""
    found = coupsur.odds(coupsur.game("klondike", preset="standard", **rules), open=True, games=300, seed=1)
    ((low, high),) = found.interval["win"]
    assert low < published < high < low + 0.1
    assert (found.basis, found.undecided) == ("estimate", 0)


def test_an_easier_rule_never_loses_a_deal():
    ladder = [{"worry_back": "no"}, {}, {"draw": 1}]
    deals = [str(coupsur.game("klondike", seed=seed).start) for seed in range(1, 60)]
    values = [
        coupsur.values(coupsur.game("klondike", preset="standard", **its), deals)["value"] for its in ladder
    ]
    assert (values[0] <= values[1]).all() and (values[1] <= values[2]).all() and (values[1] < values[2]).any()
    assert (coupsur.values("klondike", deals)["value"] <= values[2]).all()


def test_tables_that_grow_and_new_starts_change_no_value(monkeypatch):
    rules = coupsur.game("klondike", preset="standard").definition
    positions, stop = rules.completions(rules.start, np.arange(100)), np.zeros(1, np.int64)
    roomy = prover.KlondikeProver(rules, 1 << 30, stop)
    results = roomy.search(positions, 1 << 40).results
    monkeypatch.setattr(prover, "_FIRST_SLOTS", 1 << 4)
    monkeypatch.setattr(prover, "_FIRST_ENTRIES", 1 << 6)
    assert roomy.search(positions, 1 << 40).results.tolist() == results.tolist()
    hurried = roomy.search(positions, search.NODES_A_DESCENT).results
    assert set(hurried[hurried != results]) == {2} and {WIN, LOSS} == set(results)


def test_review_names_the_move_that_lost_the_game(ask):
    rules, moves = {"ranks": 5, "columns": 4, "seed": 164}, ["draw", "AH-f", "5S-c1", "draw", "2H-f"]
    found = ask("review", "klondike", *(f"-r{key}={value}" for key, value in rules.items()), *moves)
    (mistake,) = (row for row in found["moves"] if row["mistake"])
    before = coupsur.game("klondike", **rules).start.play(*moves[: mistake["ply"] - 1])
    assert unpruned.value(before.play(mistake["move"])) == "loss"
    assert_replays(coupsur.solve(before.play(mistake["better"])))


def test_a_seed_is_the_same_deal_in_every_release():
    assert str(coupsur.game("klondike", seed=1).start).startswith("QS 2H 8D 6D 4D AC TC 3S 5S JD")


def test_open_odds_are_those_of_the_numbered_deals_on_any_threads():
    game = coupsur.game("klondike", ranks=6, columns=5)
    won = (
        coupsur.values(game, [str(coupsur.game(game, seed=seed).start) for seed in range(1, 101)])["value"]
        == "win"
    )
    for threads in (1, 2):
        assert coupsur.odds(game, open=True, games=100, threads=threads).win == [won.mean()]
    assert 0 < won.mean() < 1


def test_a_time_limit_leaves_out_the_deals_that_were_not_begun():
    coupsur.odds("klondike", open=True, games=1)  # which compiles
    found = coupsur.odds("klondike", open=True, games=10**7, time=1)
    ((low, high),) = found.interval["win"]
    assert found.games < 10**7 and found.undecided <= found.games and low < 0.895 < high
