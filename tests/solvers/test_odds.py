"""The solvers of games of chance: closed forms, published figures, endless games, simulation, users' games."""

from fractions import Fraction
from functools import cache
from math import comb
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.general.chance import linear, simulation
from coupsur.solvers.general.chance.chain import Chain
from coupsur.solvers.general.chance.policy import best_response_gain, stakes_of
from coupsur.solvers.odds_contract import worth

PIG = Path(__file__).parents[2] / "examples" / "pig.py"
WALL = ", ".join(f"{square}-2" for square in range(10, 16))  # no throw of one die passes it


def odds(name, position=None, **rules):
    return coupsur.odds(coupsur.game(name, **rules), position)


def test_the_classic_board_takes_the_published_number_of_throws():
    found = odds("toiles-et-chaines", preset="classic")
    assert found.expected_turns == pytest.approx(39.2251223082, abs=5e-11)
    lengths = found.lengths()
    assert lengths.turns[lengths.chance > 0].min() == 7
    assert lengths.turns @ lengths.chance == pytest.approx(39.2251223082)


def test_de_contre_de_is_a_best_of_23_between_equal_throws():
    found = odds("de-contre-de", "10 7")
    assert found.win[0] == pytest.approx(stats.binom.sf(1, 6, 0.5))
    decisive = sum((12 + lost) * comb(11 + lost, lost) / 2 ** (11 + lost) for lost in range(12))
    assert odds("de-contre-de").expected_turns == pytest.approx(decisive * 6 / 5, rel=1e-12)


def test_face_du_de_is_a_race_of_negative_binomials():
    own = stats.nbinom(5, 63 / 384)
    level = (own.pmf(np.arange(2000)) ** 2).sum()
    assert odds("face-du-de").win[0] == pytest.approx((1 + level) / 2, abs=1e-12)


@pytest.mark.parametrize(("name", "goal", "scores"), [("peur-du-3", 5, 5 / 36), ("les-faces", 1, 42 / 64)])
def test_a_race_to_one_success_is_geometric(name, goal, scores):
    found = odds(name, goal=goal)
    assert (found.win[0], found.expected_turns) == pytest.approx((1 / (2 - scores), 1 / scores), rel=1e-12)
    assert found.lengths().chance[1:20].tolist() == pytest.approx(stats.geom.pmf(range(1, 20), scores))


def test_la_liste_is_a_walk_across_a_cube_or_a_coupon_collection():
    across = sum(Fraction(sum(comb(6, j) for j in range(k + 1)), comb(5, k)) for k in range(6))
    assert odds("la-liste", players=1).expected_turns == pytest.approx(float(across), rel=1e-12)
    assert odds("la-liste", players=1, relax=0).expected_turns == pytest.approx(14.7, rel=1e-12)


def test_collecto_puces_for_two_ends_at_the_first_special_throw():
    found = odds("collecto-puces")
    assert (*found.win, found.expected_turns) == pytest.approx((8 / 17, 9 / 17, 9), rel=1e-12)


def test_grand_butin_ties_as_often_as_two_polynomials_agree():
    ways = np.convolve(*[[0, 1, 1, 1, 1, 1, 1]] * 2) / 36
    scores = ways
    for needed in range(3, 13):
        scores = np.convolve(scores, [ways[:needed].sum(), *[0] * (needed - 1), ways[needed:].sum()])
    found = odds("grand-butin")
    assert (found.draw, found.win[0]) == pytest.approx(
        (scores @ scores, (1 - scores @ scores) / 2), abs=1e-12
    )


def test_compte_jusqu_a_20_has_the_fixed_point_of_its_recursion():
    """A tie gives the first player the same chance again."""

    def first_wins(replay):
        @cache
        def second(total, best):
            stop = 1 if total < best else replay if total == best else 0
            return 1 if total > 20 else min(stop, sum(second(total + d, best) for d in range(1, 7)) / 6)

        @cache
        def first(total):
            return 0 if total > 20 else max(second(0, total), sum(first(total + d) for d in range(1, 7)) / 6)

        return sum(first(die) for die in range(1, 7)) / 6

    chance = 0.5
    for _ in range(40):
        chance = first_wins(chance)
    found = odds("compte-jusqu-a-20")
    assert (found.win[0], found.method) == (pytest.approx(chance, abs=1e-12), "value-iteration")
    assert found.error_bound < 1e-10


@pytest.mark.parametrize(
    ("name", "rules", "position"),
    [
        ("grand-butin", {}, None),
        ("la-liste", {}, None),
        ("course-la-plus-lente", {}, "3:1 0+1:0 second"),
        ("cible-l-arrivee", {"players": 3, "races": 2, "restart": "winner"}, None),
        ("toiles-et-chaines", {"occupied": "share"}, "97 30 second"),  # 99 is a dead end with two dice
    ],
)
def test_combined_chains_equal_the_product(name, rules, position):
    found = odds(name, position, **rules)
    state = found.position.state
    product = Chain(found.game.definition, [state], start_run({}))
    assert found.method == "one-player-chains"
    assert [*found.win, found.draw, found.endless] == pytest.approx(product.outlook(state).ends, abs=1e-11)
    assert found.expected_turns_if_finished == pytest.approx(product.outlook(state).turns, rel=1e-9)
    assert found.lengths().chance[:20].tolist() == pytest.approx(product.lengths(state)[:20], abs=1e-12)


def test_the_iterative_solver_equals_the_direct_one_within_its_bound(monkeypatch):
    monkeypatch.setattr(linear, "_DIRECT_IF_NEEDED", 0)
    iterated = odds("jeu-de-l-oie", occupied="swap")
    monkeypatch.undo()
    monkeypatch.setattr(linear, "_ALWAYS_DIRECT", 10**6)
    direct = odds("jeu-de-l-oie", occupied="swap")
    assert iterated.win == pytest.approx(direct.win, abs=iterated.error_bound + direct.error_bound)
    assert iterated.error_bound < 1e-10


def test_the_bound_exposes_a_policy_that_is_not_best():
    game = coupsur.game("compte-jusqu-a-20")
    chain = Chain(game.definition, [game.start.state], start_run({}))
    graph, node = chain.graph, chain.graph.number(game.position("9 0 first chooses").state)
    graph.chances[graph.starts[node] : graph.starts[node + 1]] = 1, 0  # stop at 9
    best = chain.ends[node, 0]
    chain._solve()
    gain = best_response_gain(graph, 0, worth(chain.ends)[:, 0], stakes_of(graph, 2), chain.run)
    assert gain == pytest.approx(best - chain.ends[node, 0])
    assert gain > 0.3


@pytest.mark.parametrize("players", [1, 2])
def test_a_board_that_cannot_be_finished_is_reported(players):
    found = odds("toiles-et-chaines", board=f"last 20, {WALL}", dice=1, players=players)
    assert (found.exact, found.endless, sum(found.win), found.expected_turns) == (True, 1, 0, None)
    assert found.to_dict()["lengths"] == [0]


def test_a_game_that_may_stall_has_that_chance_and_the_length_of_the_rest():
    """From 96 with two dice and no links, a 4 wins, and a 3 stalls on 99."""
    rules = {"board": "last 100", "doubles": "no", "occupied": "share"}
    alone = odds("toiles-et-chaines", "96", players=1, **rules)
    assert (alone.endless, alone.expected_turns) == (pytest.approx(2 / 6), None)
    assert alone.expected_turns_if_finished == pytest.approx(6 + 36 / 4)
    assert odds("toiles-et-chaines", "96 96", **rules).endless == pytest.approx(1 / 9)
    sampled = coupsur.odds(alone.position, method="simulate", games=300)
    assert sampled.interval["endless"][0] - 0.05 < 1 / 3 < sampled.interval["endless"][1] + 0.05


def test_a_board_that_defeats_floating_point_is_never_called_exact():
    board = "last 200, " + ", ".join(f"{square}-1" for square in range(2, 200) if square % 6)
    game = coupsur.game("toiles-et-chaines", preset="classic", board=board)
    with pytest.raises(coupsur.LimitError, match="rounding"):
        coupsur.odds(game, method="exact")
    assert not coupsur.odds(game, games=10).exact


def test_a_simulation_depends_on_its_seed_and_not_on_its_threads():
    def wins(**options):
        return coupsur.odds("jeu-de-l-oie", method="simulate", games=20_000, **options).win

    assert wins(threads=1) == wins(threads=3) != wins(seed=1)


def test_the_loop_compiled_for_one_game_plays_the_same_games(monkeypatch):
    general = coupsur.odds("petits-chevaux", games=500).to_dict()
    monkeypatch.setattr(simulation, "_MANY_GAMES", 1)
    inlined = coupsur.odds("petits-chevaux", games=500).to_dict()
    assert (inlined["win"], inlined["lengths"]) == (general["win"], general["lengths"])


def test_intervals_hold_the_truth_as_often_as_they_claim():
    runs = [coupsur.odds("collecto-puces", method="simulate", games=500, seed=seed) for seed in range(300)]
    for truth, intervals in [
        (8 / 17, [run.interval["win"][0] for run in runs]),
        (9, [run.interval["expected_turns"] for run in runs]),
    ]:
        assert 0.91 < np.mean([low <= truth <= high for low, high in intervals]) < 0.985


def test_a_policy_belongs_to_its_seat_and_none_beats_the_best():
    def first_wins(*policy):
        return coupsur.odds("petits-chevaux", policy=policy, games=3000).win[0]

    assert first_wins("careful", "random") > 0.55 > 0.45 > first_wins("random", "careful")
    game = coupsur.game("petits-chevaux", horses=2, length=8)
    best, careful = coupsur.odds(game), coupsur.odds(game, policy="careful", games=20_000)
    assert (best.policy, careful.policy, careful.exact) == (["best"] * 2, ["careful"] * 2, False)
    assert careful.win == pytest.approx(best.win, abs=0.03)


def test_a_users_game_is_solved_and_simulated(ask):
    """At 10 points, against a recursion of Pig's usual equations."""
    chances = dict.fromkeys(((a, b, pot) for a in range(10) for b in range(10) for pot in range(10 - a)), 0.5)
    for _ in range(60):
        for a, b, pot in chances:
            throw = 1 - chances[b, a, 0] + sum(chances.get((a, b, pot + die), 1) for die in range(2, 7))
            chances[a, b, pot] = max(throw / 6, 1 - chances[b, a + pot, 0] if pot else 0)
    assert ask("odds", PIG, "-r", "goal=10")["win"][0] == pytest.approx(chances[0, 0, 0], abs=1e-11)
    assert ask("analyse", PIG, "0 0 30 first chooses")["moves"][0]["move"] == "hold"
    assert ask("odds", PIG, "--method", "simulate", "--games", 100)["policy"] == ["random"] * 2


def test_the_manual_shows_the_example():
    assert PIG.read_text() in (PIG.parent.parent / "docs" / "chance.md").read_text()


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("def after_throw", "def on_throw", "has no `after_throw`"),
        ("return WON", "return 17", "unknown stage"),
        ('choices = ("hold", "throw")', "", "no choice is allowed"),
        ('choices = ("hold", "throw")', 'throws = {"heads": 0.5, "tails": 0.5}', "whole numbers"),
    ],
)
def test_a_faulty_game_gets_a_message_and_no_traceback(run, tmp_path, old, new, why):
    (path := tmp_path / "faulty.py").write_text(PIG.read_text().replace(old, new))
    assert why in run("odds", path, status=2).stderr
