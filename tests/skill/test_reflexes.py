"""The games of speed, words and winks, against plain simulations with real cards."""

import math
import random
from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest
from scipy.optimize import linprog

import coupsur
from coupsur.solvers.families.reflexes.cries import chance_of_no_duel
from tests.naive import skill as naive


def assert_agrees(chances, play, games, ends=None):
    """Within four standard errors."""
    luck = random.Random(1)
    counts = Counter(play(luck) for _ in range(games))
    games -= counts.pop(None, 0)
    assert games > 500
    for end, chance in zip(ends or [*range(len(chances) - 1), naive.TIE], chances, strict=True):
        assert counts[end] / games == pytest.approx(
            chance, abs=4 * math.sqrt((chance + 0.002) * (1 - chance) / games)
        )


@pytest.mark.parametrize(
    ("play", "rules", "method"),
    [
        (naive.prends_l_as, {"skill": (400, 440), "slip": (0.08, 0.02), "cards": (32, 20)}, "markov-chain"),
        (naive.prends_l_as, {"skill": (400, 440, 360), "players": 3, "slip": 0.03}, "simulation"),
        (naive.prends_l_as, {"skill": (400, 440), "limit": 20}, "simulation"),
        (
            naive.cri_des_animaux,
            {"skill": (400, 500), "slip": (0.4, 0.1), "spread": (0.5, 0.1)},
            "closed-form",
        ),
        (
            naive.cri_des_animaux,
            {"skill": (300, 400, 500, 400, 350), "players": 5, "slip": 0.3},
            "simulation",
        ),
        (naive.salut_aux_cartes, {"skill": (400, 400, 500, 300, 400, 400), "slip": 0.1}, "simulation"),
    ],
)
def test_the_games_of_reflexes(play, rules, method):
    game = coupsur.game(play.__name__, **rules)
    found, limit = coupsur.odds(game), {"limit": rules["limit"]} if "limit" in rules else {}
    assert found.method == method
    figures, cards = game.definition.figures, game.definition.cards
    assert_agrees([*found.win, found.draw], lambda luck: play(figures, luck, cards, **limit), 3000)


@pytest.mark.parametrize(
    "rules", [{"skill": (6, 9), "cards": (8, 6)}, {"skill": (6, 9, 7), "players": 3, "cards": (9, 6, 8)}]
)
def test_cinq_lievres(rules):
    found = coupsur.odds(game := coupsur.game("cinq-lievres", **rules))
    assert found.exact == (len(found.win) == 2)
    assert_agrees(
        [*found.win, found.draw], lambda luck: naive.cinq_lievres(game.definition.figures, luck), 4000
    )


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("prends-l-as", {"skill": (400, 420), "slip": (0.1, 0.3), "cards": (3, 49)}),
        ("prends-l-as", {"skill": (400, 420), "slip": 0}),
        ("cri-des-animaux", {"skill": (400, 450), "slip": (0.2, 0.1)}),
        ("cinq-lievres", {"skill": (3, 5), "cards": (20, 13)}),
    ],
)
def test_exact_odds_are_those_of_our_own_simulation(name, rules):
    exact, sampled = (coupsur.odds(coupsur.game(name, **rules), method=its) for its in ("exact", "simulate"))
    assert (exact.basis, sampled.basis) == ("exact", "estimate")
    assert [*exact.win, exact.draw] == pytest.approx([*sampled.win, sampled.draw], abs=0.005)
    assert exact.expected_turns == pytest.approx(sampled.expected_turns, rel=0.01)


def test_the_chance_of_no_two_equal_cards_in_a_row():
    orders = set(permutations("AAAABBBB"))
    assert chance_of_no_duel(2) == sum(all(a != b for a, b in pairwise(its)) for its in orders) / len(orders)
    assert chance_of_no_duel(3) == pytest.approx(1092 / 34650)  # of the 12!/4!³ orders, by the same count


def test_bouchon():
    game = coupsur.game("bouchon", skill=(400, 450, 350), slip=(0, 0.1, 0.3))
    found = coupsur.odds(game, policy="random", games=20_000)
    assert_agrees(found.lose, lambda luck: naive.bouchon_loser(game.definition.figures, luck), 2000, range(3))
    assert coupsur.odds("bouchon", policy=["random", "best", "random"]).lose[1] < 0.28


def test_the_card_to_pass_in_bouchon_is_neither_the_joker_nor_one_of_a_pair():
    found = coupsur.solve(coupsur.game("bouchon", players=4), "hand: 2♥ 2♠ joker 1 4; turn: second")
    assert list(found.analyse().move[2:]) in (["2", "joker"], ["joker", "2"])
    assert found.best_move in ("A", "4")


@pytest.mark.parametrize(("position", "dead"), [("start", ()), ("dead: third", (2,))])
def test_assassin(position, dead):
    game = coupsur.game("assassin", players=5, skill=(0.05, 0.5, 0.2, 0.1, 0))
    found = coupsur.odds(game, position)
    assert_agrees(
        found.win, lambda luck: naive.assassin(game.definition.figures, luck, dead=dead), 30_000, range(5)
    )


def test_a_sharp_eye_waits_to_accuse_and_a_poor_one_does_not():
    game = coupsur.game("assassin", skill=(0.6, 0.1, 0.1, 0.1))
    waiting = coupsur.solve(game).analyse().iloc[0]
    assert waiting.move == "wait"
    assert_agrees(
        [waiting.chance], lambda luck: naive.assassin(game.definition.figures, luck, guesser=0), 20_000, [0]
    )
    assert coupsur.solve(game, "turn: second").best_move.startswith("accuse")
    assert (
        coupsur.solve(game, "dead: third; turn: second").best_move == "accuse first"
    )  # who has seen nothing


@pytest.mark.parametrize("seed", range(12))
def test_cache_cache_puce_is_the_value_of_its_matrix(seed):
    luck = random.Random(seed)
    tells = [luck.choice([0, 1, 0.2, luck.random(), luck.random()]) for _ in range(luck.randint(2, 6))]
    hiders = len(tells)
    found = coupsur.solve(coupsur.game("cache-cache-puce", players=hiders + 1, skill=[0.5, *tells]))
    wins = np.maximum(np.eye(hiders), tells)  # the master's, by whom he names and by who holds it
    bounded = np.column_stack([wins, -np.ones(hiders)])
    value = linprog(np.eye(hiders + 1)[-1], bounded, np.zeros(hiders), [[1] * hiders + [0]], [1]).fun
    named, holds = ([its[side] for side in found.game.sides[1:]] for its in (found.mix, found.holds))
    assert [found.win[0], (named @ wins).min(), (wins @ holds).max()] == pytest.approx([value] * 3)
