"""Queue leu leu, Trois sur trois and the Moulin à neuf."""

from functools import cache

import pytest

import coupsur
from tests.drawn import assert_ended, assert_refused
from tests.naive.board import alignments

QUEUE, TROIS, MOULIN = map(coupsur.game, ("queue-leu-leu", "trois-sur-trois", "moulin-a-neuf"))

SLIDING = """
    W B .
    . W B
    W B .   w"""

MORRIS = """
    W     .     .
      .   B   .
        . . .
    W . B   . . .
        . . .
      .   B   .
    .     W     .   w"""


def test_men_are_dropped_on_empty_points_before_any_steps():
    assert len(QUEUE.start.moves) == 9
    assert_refused(QUEUE.start.play("b2"), "b2", "b2 is not empty")
    assert_refused(QUEUE.start.play("b2", "a1"), "b2-b3", "drops its 3 men")
    assert_refused(QUEUE.position(SLIDING), "a2", "drops its 3 men")


def test_a_man_steps_to_the_next_point_along_a_line():
    assert sorted(QUEUE.position(SLIDING).moves) == ["a1-a2", "a3-a2", "b2-a2"]
    assert_refused(QUEUE.position(SLIDING), "b2-c3", "no line joins b2 directly to c3")
    assert sorted(TROIS.position(MORRIS).moves) == ["a4-a1", "a4-b4", "a7-d7", "d1-a1", "d1-g1"]


def test_three_in_a_line_win_and_a_diagonal_is_no_line():
    assert_ended(QUEUE.position(SLIDING).play("b2-a2"), "white")
    assert not QUEUE.start.play("a1", "a2", "b2", "a3", "c3").is_over
    assert_ended(TROIS.position(MORRIS).play("d1-a1"), "white")


def test_no_line_crosses_the_centre_of_the_morris_board():
    assert not TROIS.start.play("b4", "a1", "c4", "a7", "e4").is_over
    assert "c4-e4" not in TROIS.position(MORRIS).play("a7-d7").moves


def test_the_lines_that_point_at_the_centre_can_be_left_out():
    spoke = ("a4", "a1", "b4", "a7", "c4")
    assert TROIS.start.play(*spoke).is_over
    assert not coupsur.game(TROIS, lines="sides").start.play(*spoke).is_over


def test_a_side_that_cannot_move_loses():
    assert_ended(coupsur.game(QUEUE, men=4).position(".BW/BWB/WBW w"), "blue")


def test_with_nine_men_the_first_line_wins_and_dropping_goes_on():
    assert "g7" in MOULIN.position(MORRIS).moves
    assert_ended(MOULIN.position(MORRIS).play("a1"), "white")


def test_the_morris_board_has_sixteen_symmetries():
    assert MOULIN.definition.max_images == 16


@pytest.mark.long
def test_the_search_and_a_plain_one_agree_that_white_wins_with_nine_men():
    solution = coupsur.solve(MOULIN, time=600)
    assert (solution.winner, solution.remoteness) == ("white", 15)
    assert eight_men_make_a_line(solution.best_move)


def eight_men_make_a_line(opening):
    named = alignments.lines(MOULIN.rules, winning=True)
    bit = {point: 1 << n for n, point in enumerate(sorted({point for line in named for point in line}))}
    lines = [sum(map(bit.get, line)) for line in named]

    @cache
    def gaps(men):
        return [line & ~men for line in lines if (line & men).bit_count() == 2]

    def threats(men, others):
        return {gap for gap in gaps(men) if not gap & others}

    def choices(men, others):
        """A threat must be met. Otherwise any point, those that threaten first."""
        empty = (point for point in bit.values() if not point & (men | others))
        return threats(others, men) or sorted(empty, key=lambda point: -len(threats(men | point, others)))

    @cache
    def wins(white, blue, men):
        if threats(white, blue):
            return True
        return white.bit_count() + 2 <= men and any(holds(white | p, blue, men) for p in choices(white, blue))

    def holds(white, blue, men):
        return not threats(blue, white) and all(
            any(wins(white, blue | point, fewer) for fewer in range(white.bit_count() + 1, men + 1))
            for point in choices(blue, white)
        )

    return holds(bit[opening], 0, men=8)


def test_tapatan():
    """Published: the centre wins, a corner draws and an edge loses."""
    values = coupsur.solve(coupsur.game(QUEUE, diagonals="yes")).analyse().set_index("move").value
    assert values[["b2", "a1", "b1"]].tolist() == ["win", "draw", "loss"]


@pytest.mark.parametrize(
    ("text", "why"),
    [("WW./.../... b", "take turns"), ("W../.../... w", "take turns"), ("WWB/BBW/WB. w", "has 3")],
)
def test_impossible_positions(text, why):
    with pytest.raises(coupsur.ImpossiblePosition, match=why):
        QUEUE.position(text)


@pytest.mark.parametrize(
    ("options", "why"), [({"men": 5}, "no room"), ({"board": "##__/##__/__##/__##"}, "no line")]
)
def test_unplayable_options(options, why):
    with pytest.raises(coupsur.BadOption, match=why):
        coupsur.game(QUEUE, **options)
