"""The values of deals with every card known, against a naive minimax."""

import random
from pathlib import Path

import pandas as pd
import pytest

import coupsur
from tests.naive.hands import GAMES, shuffled
from tests.naive.hands.table import SEATS

REFERENCE = Path(__file__).parents[1] / "reference"
WHOLE = 1000
# A game, its options, and how many moves before the end of a random game the position is taken
CASES = [
    ("atout", {"ranks": 2}, WHOLE),
    ("atout", {}, 8),
    ("coeurs", {"ranks": 2}, WHOLE),
    ("coeurs", {}, 8),
    ("domino", {"ranks": 4}, WHOLE),
    ("tout-le-monde-passe", {"ranks": 3}, WHOLE),
    ("tout-le-monde-passe", {"players": 4}, 12),
    ("place-nette", {"ranks": 3}, WHOLE),
    ("place-nette", {}, 8),
    ("as-qui-prend-tout", {}, 8),
    ("as-qui-prend-tout", {"ranks": 4, "players": 3, "must-take": "yes"}, 9),
    ("prends-le-paquet", {"ranks": 4}, WHOLE),
    ("prends-le-paquet", {"players": 3}, 9),
    ("khol", {}, 6),
    ("khol", {"ranks": 5, "players": 3, "must-take": "yes"}, 7),
    ("grand-bal-des-jumeaux", {"ranks": 3}, WHOLE),
    ("grand-bal-des-jumeaux", {"ranks": 4, "third": "yes"}, 3),
    ("sept-familles", {"ranks": 1}, WHOLE),
    ("sept-familles", {"ranks": 1, "ask": "held"}, WHOLE),
    ("pioche", {"ranks": 3}, WHOLE),
    ("pioche", {"ranks": 3, "players": 3, "ask": "held"}, WHOLE),
    ("moucheron", {"ranks": 2}, WHOLE),
    ("moucheron", {"ranks": 2, "players": 3, "ask": "held"}, WHOLE),
    ("menteur", {"ranks": 2, "players": 5}, WHOLE),
]
DEALS = 2


def margins(root, hero):
    """The hero's margin in each position that can follow. Starting from 0 leaves endless play at 0."""
    found, children, waiting = {root.key_face_up(): root}, {}, [root]
    while waiting:
        naive = waiting.pop()
        after = {child.key_face_up(): child for child in map(naive.play, naive.moves())}
        children[naive.key_face_up()] = list(after)
        waiting += [child for key, child in after.items() if key not in found]
        found |= after
    values = {key: naive.margin(hero) if naive.is_over else 0 for key, naive in found.items()}
    while True:
        before = dict(values)
        for key in reversed(children):
            if children[key]:
                values[key] = (max if found[key].turn == hero else min)(map(values.get, children[key]))
        if values == before:
            return values


def late_position(game, moves_left, luck):
    cards = shuffled(game.name, game.rules, luck)
    line, moves = [GAMES[game.name](game.rules, cards)], []
    while not line[-1].is_over and moves_left != WHOLE:
        moves.append(luck.choice(line[-1].moves()))
        line.append(line[-1].play(moves[-1]))
    kept = max(len(moves) - moves_left, 0)
    if line[kept].is_over:
        return late_position(game, moves_left, luck)
    return game.position(" ".join(cards)).play(*moves[:kept]), line[kept]


def expected(game, margin):
    value = "win" if margin > 0 else "loss" if margin < 0 else "draw"
    return value, margin if game.definition.traits.points else None


@pytest.mark.parametrize(("name", "options", "moves_left"), CASES, ids=str)
def test_the_value_the_line_and_each_move_equal_a_naive_minimax(name, options, moves_left, ask):
    game, luck = coupsur.game(name, **options), random.Random(1)
    rules = [word for key, value in options.items() for word in ("-r", f"{key}={value}")]
    for _ in range(DEALS):
        position, naive = late_position(game, moves_left, luck)
        truth = margins(naive, naive.turn)
        margin = truth[naive.key_face_up()]

        solution = coupsur.solve(position, threads=1)
        assert (solution.value, solution.margin) == expected(game, margin), position
        assert solution.proven
        assert solution.best_move == solution.line[0]
        end = naive
        for move in solution.line:
            assert move in end.moves()
            end = end.play(move)
            assert truth[end.key_face_up()] == margin, position
        assert end.is_over or (margin == 0 and game.definition.can_cycle), position

        (row,) = coupsur.values(game, [str(position)], threads=1).to_dict("records")
        assert (row["value"], row.get("margin")) == expected(game, margin), position

        analysis = ask("analyse", name, str(position), *rules, "--threads", 1)
        assert analysis["to_move"] == SEATS[naive.turn]
        assert {move["move"]: (move["value"], move.get("margin")) for move in analysis["moves"]} == {
            move: expected(game, truth[naive.play(move).key_face_up()]) for move in position.moves
        }, position


def test_the_line_reaches_the_end_when_the_last_card_has_a_choice_of_captures():
    game = coupsur.game("khol", ranks=3)
    last = "hand1: - hand2: 3D table: AD 2C 3C won1: AS AC AH 2S 2H 2D 3S 3H turn: second"
    assert game.position(last).play(*coupsur.solve(game, last, threads=1).line).is_over


@pytest.mark.parametrize("name", ["atout", "place-nette"])
def test_the_reference_deals_have_their_margins(name):
    deals = pd.read_csv(REFERENCE / f"{name.replace('-', '_')}_deals.csv")
    assert coupsur.values(name, deals, threads=1)["margin"].tolist() == deals["margin"].tolist()


def dealt_by_seed(name, options, games):
    return [coupsur.game(name, seed=seed, **options).start for seed in range(1, games + 1)]


@pytest.mark.parametrize("name", ["atout", "place-nette", "prends-le-paquet", "pioche"])
def test_open_odds_count_the_solved_deals_of_the_same_seeds(name):
    game, games = coupsur.game(name, ranks=4), 12
    solved = coupsur.values(game, map(str, dealt_by_seed(name, {"ranks": 4}, games)), threads=1)["margin"]
    odds = coupsur.odds(game, open=True, games=games, threads=1)
    assert [*odds.win, odds.draw] == pytest.approx(
        [(solved > 0).mean(), (solved < 0).mean(), (solved == 0).mean()]
    )
    assert odds.margin == pytest.approx(solved.mean())


def test_open_odds_give_a_deal_to_the_seat_that_can_force_it_against_all_the_others():
    game, games, wins = coupsur.game("domino", ranks=3), 12, [0] * 4
    for start in dealt_by_seed("domino", {"ranks": 3}, games):
        naive = GAMES["domino"](game.rules, str(start).split())
        for seat in range(4):
            wins[seat] += margins(naive, seat)[naive.key_face_up()] > 0
    assert any(wins)
    odds = coupsur.odds(game, open=True, games=games, threads=1)
    assert odds.win == pytest.approx([count / games for count in wins])
