"""The three games of draughts, and Le Saut des puces."""

import random

import pyspiel
import pytest

import coupsur
from tests.drawn import assert_ended, assert_refused

DAMES, PERDRE, DIAGONAL, PUCES = map(
    coupsur.game, ("dames", "dames-a-perdre", "dames-diagonal", "saut-des-puces")
)
ENGLISH = coupsur.game(DAMES, preset="english")

CHOICE = """
    . . . . . . . .
    . . . . . . . .
    . . . . . B . .
    . . . . . . . .
    . K . B . . . .
    . . W . . . . .
    . B . . . . . .
    . . . . . . W .   w"""

CROWNING = """
    . . . . . . . .
    . . B . B . . .
    . W . . . . . .
    . . . . . . . .
    . . . . . . . .
    . . . . . . . .
    . . . . . . . .
    . . . . . . . .   w"""

RING = """
    . . . . . . . K
    . . . . . . . .
    . . . . . . . .
    . . B . K . . .
    . . . . . . . .
    . . B . B . . .
    . . . Q . . . .
    . . . . . . . .   w"""

FELLI = """
    .   .   B
      . B .
        .
      . B .
    .   W   .   w"""


def test_the_starts():
    assert str(DAMES.start) == "_B_B_B_B/B_B_B_B_/_B_B_B_B/._._._._/_._._._./W_W_W_W_/_W_W_W_W/W_W_W_W_ w"
    assert str(DIAGONAL.start) == "_B_B_B_./B_B_B_._/_B_B_._W/B_B_._W_/_B_._W_W/B_._W_W_/_._W_W_W/._W_W_W_ w"
    assert str(PUCES.start) == "W_W_W/_WWW_/__.__/_BBB_/B_B_B w"


def test_a_man_steps_only_forwards():
    assert_refused(DAMES.start.play("a3-b4", "h6-g5"), "b4-a3", "never steps backwards")


def test_capture_is_compulsory_with_a_free_choice_of_finished_chains():
    position = DAMES.position(CHOICE)
    assert sorted(position.moves) == ["c3xa1", "c3xe5xg7"]
    assert_refused(position, "g1-h2", "compulsory")
    assert_refused(position, "c3xe5", "must be finished")
    assert position.play("c3xg7") == position.play("c3xe5xg7")


def test_a_man_captures_backwards_but_never_a_king_and_an_english_man_does_the_opposite():
    assert_refused(DAMES.position(CHOICE), "c3xa5", "never captures a king")
    assert sorted(ENGLISH.position(CHOICE).moves) == ["c3xa5", "c3xe5xg7"]


def test_promotion_ends_the_move():
    assert DAMES.position(CROWNING).moves == ["b6xd8"]
    assert str(DAMES.position(CROWNING).play("b6xd8")).startswith("_._Q_._./._._B_._/")
    passing = coupsur.game(DAMES, promotion="passes").position(CROWNING)
    assert passing.moves == ["b6xd8xf6"]
    assert "Q" not in str(passing.play("b6xd8xf6"))


def test_a_king_takes_kings_and_a_ring_is_one_move_either_way_round():
    position = DAMES.position(RING)
    assert len(position.moves) == 1
    after = position.play("d2xb4xd6xf4xd2")
    assert after == position.play("d2xf4xd6xb4xd2")
    assert sorted(after.play("h8-g7").moves) == ["d2-c1", "d2-c3", "d2-e1", "d2-e3"]


@pytest.mark.parametrize("text", ["..../..B./..../.... w", "..../..B./.B../W... w"], ids=["bare", "blocked"])
def test_a_side_with_no_piece_or_no_move_loses_unless_that_is_the_aim(text):
    assert_ended(coupsur.game(DAMES, size="4x4").position(text), "black")
    assert_ended(coupsur.game(PERDRE, size="4x4").position(text), "white")
    assert_ended(
        coupsur.game(PERDRE, size="4x4", blocked="loses").position(text), "black" if "W" in text else "white"
    )


def test_in_the_diagonal_game_a_man_steps_three_ways_and_is_crowned_beside_the_corner():
    position = DIAGONAL.position("......../..W...../......../......../......../......../......../B....... w")
    assert sorted(position.moves) == ["c7-b6", "c7-b8", "c7-d8"]
    assert ["Q" in str(position.play(move)) for move in ("c7-b8", "c7-d8")] == [True, False]


def test_a_flea_steps_any_way_and_may_jump_on_turning_or_stop():
    assert sorted(PUCES.position(FELLI).moves) == ["c1-a1", "c1-e1", "c1xc3", "c1xc3xc5"]
    assert "c1xc3xe5" in PUCES.position(".../..B/./.B./.W. w").moves


def test_fleas_lose_when_gone_or_blocked():
    assert_ended(PUCES.position(".../..././.B./.W. w").play("c1xc3"), "white")
    assert_ended(PUCES.position("WBB/B../B/.../... w"), "blue")


def test_english_perft():
    """OEIS A133046."""
    published = [7, 49, 302, 1_469, 7_361, 36_768, 179_740, 845_931, 3_963_680, 18_391_564]
    assert [coupsur.perft(ENGLISH, depth)["nodes"] for depth in range(1, 11)] == published


def test_english_draughts_has_the_moves_of_openspiel_checkers():
    """It plays a chain one jump at a time."""
    checkers, chance = pyspiel.load_game("checkers"), random.Random(1)

    def turns(state, path=()):
        for action in state.legal_actions():
            name, after = state.action_to_string(action), state.child(action)
            if after.current_player() == state.current_player():
                yield from turns(after, (*path, name[:2]))
            else:
                yield "".join([*path, name]), after

    compared = 0
    for _ in range(20):
        ours, theirs = ENGLISH.start, checkers.new_initial_state()
        while not theirs.is_terminal():
            moves = dict(turns(theirs))
            assert {ours.play(move) for move in moves} == {ours.play(move) for move in ours.moves}
            move = chance.choice(sorted(moves))
            ours, theirs, compared = ours.play(move), moves[move], compared + 1
    assert compared > 500


def test_an_endgame_table_counts_every_arrangement():
    """A piece is a king on 32 squares or a man on 28, and two never share one."""
    counts = coupsur.stats(DAMES, "pieces == 2")
    assert (counts.win + counts.draw + counts.loss).tolist() == [60 * 60 - 32 - 2 * 28 - 24] * 2


@pytest.mark.parametrize(
    ("text", "error", "why"),
    [
        (".W../..../..../..K. w", coupsur.ImpossiblePosition, "would be a king"),
        ("..../W.W./.W../..K. w", coupsur.ImpossiblePosition, "starts with 2"),
        ("..../.W../..../..K. w", coupsur.UnreadablePosition, "light square"),
    ],
)
def test_unreadable_and_impossible_positions(text, error, why):
    with pytest.raises(error, match=why):
        coupsur.game(DAMES, size="4x4").position(text)


@pytest.mark.parametrize(
    ("game", "options", "why"),
    [
        (DAMES, {"rows": 4}, "at most 3"),
        (DAMES, {"size": "2x8"}, "from 3x3"),
        (DIAGONAL, {"size": "6x8"}, "square board"),
        (PUCES, {"lines": "a1-a2"}, "not a line"),
        (PUCES, {"lines": "a1-c1-e1,e1-c1-a1"}, "each line once"),
    ],
)
def test_unplayable_options(game, options, why):
    with pytest.raises(coupsur.BadOption, match=why):
        coupsur.game(game, **options)


def test_the_search_reads_a_stored_endgame_table():
    game = coupsur.game(DAMES, size="6x4")
    position = game.position("...K/..../...B/..../.Q../Q... w")
    coupsur.stats(game, "pieces <= 3")
    searched, solved = (coupsur.solve(position, method=method) for method in ("alpha-beta", "exhaustive"))
    assert (searched.value, searched.remoteness) == (solved.value, solved.remoteness)
    assert searched.endgame_positions > 0
