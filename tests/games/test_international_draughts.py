"""`preset=international`: flying kings, and the longest capture."""

import random

import pytest

import coupsur
from tests.drawn import assert_refused
from tests.naive.board import draughts as naive
from tests.naive.solver import solve_game

GAME = coupsur.game("dames", preset="international", squares="numbers")


@pytest.mark.parametrize(
    ("position", "published"),
    [
        (None, [9, 81, 658, 4_265, 27_117, 167_140, 1_049_442, 6_483_961]),
        (
            "B:BK17,K24:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46",
            [14, 55, 1_168, 5_432, 87_195, 629_010],
        ),
    ],
)
def test_perft(position, published):
    """The figures are those of Rein Halbersma's dctl and of the FMJD's forum."""
    depths = range(1, len(published) + 1)
    assert [coupsur.perft(GAME, depth, position)["nodes"] for depth in depths] == published


@pytest.mark.parametrize(
    "options",
    [{}, {"size": "8x8"}, {"size": "9x6", "promotion": "stops", "kings": "safe", "backwards": "no"}],
)
def test_boards_crowded_with_kings_have_the_naive_moves(options):
    game, chance, longest = coupsur.game("dames", preset="international", **options), random.Random(1), 0
    for _ in range(150):
        squares, most = list(range(6, game.definition.board.size - 4)), str(game.start).count("W")
        chance.shuffle(squares)
        white, black = (
            ",".join(chance.choice(["K", ""]) + str(squares.pop()) for _ in range(chance.randint(1, count)))
            for count in (4, min(most, 13))
        )
        position = game.position(f"W:W{white}:B{black}")
        expected = naive.moves(str(position), game.rules)
        assert sorted(str(position.play(move)) for move in position.moves) == sorted(set(expected.values()))
        assert {move: str(position.play(move)) for move in expected} == expected
        longest = max([longest, *(move.count("x") for move in expected)])
    assert longest >= 4


def test_the_longest_capture_is_compulsory_and_a_king_counts_as_one():
    position = GAME.position("W:W32,35:B18,28,K30")
    assert position.moves == ["32x23x12"]
    assert_refused(position, "35x24", "as many pieces as it can")
    assert_refused(position, "32x23", "must be finished")
    assert_refused(position, "32-27", "compulsory")


def test_a_king_flies_and_lands_anywhere_beyond_his_victim():
    assert len(GAME.position("W:WK46:B1").moves) == 9
    assert sorted(GAME.position("W:WK46:B19").moves) == ["46x10", "46x14", "46x5"]


def test_a_victim_stands_until_the_capture_ends():
    """Were 28 lifted at once, the king could go on from 17 and take 22."""
    assert sorted(GAME.position("W:WK32:B12,13,22,28").moves) == ["32x19x8x17", "32x19x8x21", "32x19x8x26"]


def test_a_man_who_passes_over_the_far_rank_is_not_crowned():
    assert GAME.position("W:W11:B7,8,36").play("11x13") == GAME.position("B:W13:B36")
    assert GAME.position("W:W11:B7,36").play("11x2") == GAME.position("B:WK2:B36")


def test_a_capture_is_named_by_as_many_landings_as_tell_it_apart():
    position = GAME.position("W:WK42:B13,17,18,20,38")
    assert_refused(position, "42x26", "may be 42x24x8x26 or 42x29x12x26")
    assert position.play("42x8x26") == position.play("42x24x26") == GAME.position("B:WK26:B18,20")
    assert position.play("42x29x26") != position.play("42x24x26")
    assert "1. 42x24x8x26 *" in coupsur.convert(position, "pdn", "42x8x26")


def test_a_small_board_has_the_naive_values():
    game = coupsur.game("dames", preset="international", size="4x4")
    truth = solve_game(naive, game)
    assert {value for value, _ in truth.values()} == {"win", "draw", "loss"}
    for text in random.Random(1).sample(sorted(truth), 12):
        solution = coupsur.solve(game, text)
        assert (solution.value, solution.remoteness) == truth[text]


def test_the_preset_keeps_the_options_that_are_given():
    assert (GAME.rules["size"], GAME.rules["promotion"]) == ("10x10", "passes")
    assert coupsur.game(GAME, size="8x8").position("W:W21-32:B1-12").play("22-18").to_move == "black"
    assert coupsur.game(GAME, preset="book").rules["size"] == "8x8"
