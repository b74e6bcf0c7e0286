"""The rules and the notation of Golomb's game."""

import random

import pytest

import coupsur
from tests.naive.main import golomb as naive

OPENING = "N:c5d5d4e4f4"


def test_the_empty_board_has_ormans_openings():
    start = coupsur.game("golomb").start
    assert len(start.moves) == 2308
    assert len(start.play(OPENING).moves) == 1197


def test_a_placed_piece_is_drawn_in_its_letter():
    position = coupsur.game("golomb").start.play(OPENING)
    assert str(position) == "......../......../......../..NN..../...NNN../......../......../........"
    assert position.to_move == "second"
    assert position.game.position(str(position).lower()).to_move == "second"


@pytest.mark.parametrize("spelling", ["n:F4E4D4D5C5", "N: c5, d5, d4, e4, f4"])
def test_the_cells_of_a_move_may_come_in_any_order(spelling):
    start = coupsur.game("golomb").start
    assert start.play(spelling) == start.play(OPENING)


@pytest.mark.parametrize("rules", naive.VARIANTS)
def test_moves_are_those_of_the_naive_generator(rules):
    game, chance = coupsur.game("golomb", **rules), random.Random(1)
    for _ in range(3):
        position = game.start
        while expected := naive.moves(str(position), game.rules):
            assert sorted(position.moves) == sorted(expected)
            move = chance.choice(position.moves)
            position = position.play(move)
            assert str(position) == expected[move]
        assert position.is_over


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("N:a1b1b2c2d2", "N is already on the board"),
        ("I:a5b5c5d5e5", "c5 is covered"),
        ("I:a1a2a3a4b4", "do not have the shape of I"),
        ("Q:a1a2a3a4a5", "the pieces are FILNPTUVWXYZ"),
        ("I:a5a6a7a8a9", "cells of the board"),
        ("a1", "a piece's letter"),
    ],
)
def test_an_illegal_move_is_refused_with_the_reason(move, reason):
    with pytest.raises(coupsur.IllegalMove, match=reason):
        coupsur.game("golomb").start.play(OPENING, move)


@pytest.mark.parametrize("drawing", ["LLLLL/...../.....", "LLLL./...../.....", "IIIII/IIIII/....."])
def test_a_letter_must_draw_its_piece_once(drawing):
    with pytest.raises(coupsur.ImpossiblePosition, match="are not one"):
        coupsur.game("golomb", size="3x5").position(drawing)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"size": "9x8"}, "at most 64 cells"),
        ({"pieces": "LL"}, "one piece of each shape"),
        ({"pieces": "FILNOPTUVWXYZ A=# B=## C=### D=####"}, "at most 16 pieces"),
    ],
)
def test_rules_beyond_the_limits_are_refused(rules, reason):
    with pytest.raises(coupsur.BadOption, match=reason):
        coupsur.game("golomb", **rules)


def test_a_board_may_be_drawn(tmp_path):
    (tmp_path / "cross.txt").write_text(".#.\n###\n.#.\n")
    assert coupsur.game("golomb", board=str(tmp_path / "cross.txt")).start.moves == ["X:b3a2b2c2b1"]
