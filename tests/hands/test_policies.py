"""The policies see only what their seats do, and the stronger ones win."""

import random

import numpy as np
import pytest

import coupsur
from coupsur.games.catalogue import GAMES
from coupsur.games.contract.rules import as_states, observation, words
from coupsur.games.families.hands.kernels.layout import MODE, PLAYOUT, RECORDED, SEAT
from coupsur.model.game import Position

NAMES = [entry.name for entry in GAMES if entry.home.startswith("hands.")]


def choices(name, plies=(4, 15, 24)):
    """Some positions of a random game, with every card named, in which a player has a choice."""
    position, luck, found = coupsur.game(name, seed=7).start, random.Random(name), []
    for ply in range(60):
        if position.is_over or len(found) == len(plies):
            break
        if ply >= plies[len(found)] and position.to_move != "chance" and len(position.moves) > 1:
            found.append(position)
        position = position.play(luck.choice(position.moves))
    return found


def shuffled(position, times):
    """The same position for the seat to move, with the cards that it cannot see dealt again."""
    rules = position.game.definition
    seen = observation(rules, position.state, position.state[SEAT])
    return [Position(position.game, state) for state in as_states(rules.completions(seen, np.arange(times)))]


def merits(position, mode):
    """A simulation hands `greedy` the whole position, for speed."""
    rules, whole = position.game.definition, words(position.state)
    whole[MODE], out = mode, np.zeros((rules.shape.most_options, 2), np.int64)
    return out[: rules.kernels.options(rules.data, whole, out)].tolist()


@pytest.mark.parametrize("name", NAMES)
def test_shuffling_the_unseen_cards_changes_no_choice(name):
    positions = choices(name)
    assert positions
    for position in positions:
        others = shuffled(position, 12)
        assert len(set(others)) > 1 or name == "en-cherchant-la-paix"
        for other in others:
            assert other.moves == position.moves
            assert [merits(other, mode) for mode in (PLAYOUT, RECORDED)] == [
                merits(position, mode) for mode in (PLAYOUT, RECORDED)
            ]
    alike = position, *others[:2]
    by_greedy = {coupsur.odds(its, policy="greedy", games=1).best_move for its in alike}
    by_best = {coupsur.Match(its.game, its, seed=1).hint() for its in alike}
    assert len(by_greedy) == len(by_best) == 1 and by_greedy | by_best <= set(position.moves)


def edge(game, policy, against, games):
    """How much more often one player of a policy wins than each of the others, with the seats swapped."""
    seats, lead = len(game.sides), 0
    for seat in range(seats):
        wins = coupsur.odds(
            game, policy=[policy if its == seat else against for its in range(seats)], games=games
        ).win
        lead += wins[seat] - (sum(wins) - wins[seat]) / (seats - 1)
    return lead / seats


@pytest.mark.parametrize("name", NAMES)
def test_greedy_beats_random(name):
    assert edge(coupsur.game(name), "greedy", "random", 500 if name != "sept-familles" else 20) > 0.05


@pytest.mark.parametrize("name", ["khol", "en-cherchant-la-paix"])
def test_best_beats_greedy(name):
    assert edge(coupsur.game(name), "best", "greedy", 16) > 0.1


def test_the_policy_random_is_a_random_walk():
    game, luck, lengths = coupsur.game("domino", ranks=5), random.Random(0), []
    for seed in range(400):
        position, length = coupsur.game("domino", ranks=5, seed=seed).start, 0
        while not position.is_over:
            position, length = position.play(luck.choice(position.moves)), length + 1
        lengths.append(length)
    found = coupsur.odds(game, policy="random", games=50_000).expected_turns
    assert abs(found - np.mean(lengths)) < 4 * np.std(lengths) / len(lengths) ** 0.5


def test_best_keeps_a_win_that_the_last_cards_prove():
    checked = 0
    for seed in range(30):
        position, luck = coupsur.game("atout", ranks=3, seed=seed).start, random.Random(seed)
        for _ in range(6):
            position = position.play(luck.choice(position.moves))
        values = dict(coupsur.solve(position).analyse()[["move", "value"]].to_numpy())
        if len(set(values.values())) > 1:
            checked += 1
            assert values[coupsur.Match(position.game, position).hint()] == coupsur.solve(position).value
    assert checked > 3


def test_threads_do_not_change_a_simulation():
    found = [coupsur.odds("khol", policy="best,random", games=12, threads=threads) for threads in (1, 2)]
    assert found[0].margins == found[1].margins


def test_a_match_follows_from_its_hands():
    """A hand of 60 each is played again, and the lead alternates, so three wins can be worked out from one hand."""
    hand, match = (
        coupsur.odds(coupsur.game("atout", hands=its), policy="greedy,random", games=40_000) for its in (1, 3)
    )
    swapped = coupsur.odds("atout", policy="random,greedy", games=40_000)
    ends = [(*hand.win, hand.draw), (*swapped.win[::-1], swapped.draw)]

    def chance(won, lost, played):
        if 3 in (won, lost) or played > 12:
            return won == 3
        win, loss, draw = ends[played % 2]
        later = played + 1
        return (
            win * chance(won + 1, lost, later)
            + loss * chance(won, lost + 1, later)
            + draw * chance(won, lost, later)
        )

    assert match.win[0] == pytest.approx(chance(0, 0, 0), abs=0.001)


def test_the_published_strengths():
    skill = coupsur.result("hands/skill.csv")
    assert set(skill.game) == set(NAMES)
    assert (
        skill.query("policy == 'best' and against == 'random'").groupby("game").edge_low.first() > 0
    ).all()
    (atout,) = skill.query("game == 'atout' and policy == 'best' and against == 'random'").itertuples()
    assert atout.games >= 2000 and atout.win >= 0.94


def test_each_game_of_a_simulation_has_its_own_luck():
    lengths = coupsur.odds(coupsur.game("domino", seed=1), policy="random", games=200).lengths()
    assert (lengths.chance > 0).sum() > 5
