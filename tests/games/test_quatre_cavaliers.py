import pytest

import coupsur


def at(position, **rules):
    return coupsur.game("quatre-cavaliers", board=position.split()[0], **rules).position(position)


def test_the_start():
    start = coupsur.game("quatre-cavaliers").start
    assert str(start) == "..Y..Y../......../Y......Y/......../......../R......R/......../..R..R.. r"


def test_a_knight_moves_as_a_queen_then_shoots_as_one():
    position = at("..../..../.R../Y... r")
    assert {move[3:5] for move in position.moves} == {
        "a2",
        "c2",
        "d2",
        "b1",
        "b3",
        "b4",
        "a3",
        "c1",
        "c3",
        "d4",
    }
    assert str(position.play("b2-d4/d1")) == "...R/..../..../Y..X y"


def test_an_arrow_may_pass_or_land_on_the_cell_just_left():
    assert set(at("Y.R. r").moves) == {"c1-b1/c1", "c1-b1/d1", "c1-d1/c1", "c1-d1/b1"}


@pytest.mark.parametrize(
    ("move", "why"),
    [
        ("a1-c1/c2", "b1 is not empty"),
        ("a1-a3/b3", "a2 is not empty"),
        ("a1-b2/a2", "a2 is not empty"),
        ("a1-c3/a1", None),
        ("a1-b2/b1", "b1 is not empty"),
        ("a1-b2", "where its arrow lands"),
    ],
)
def test_nothing_passes_or_lands_on_a_knight_or_an_arrow(move, why):
    position = at(".../Y../RX. r")
    if why is None:
        assert str(position.play(move)) == "..R/Y../XX. y"
    else:
        with pytest.raises(coupsur.IllegalMove, match=why):
            position.play(move)


def test_a_move_has_several_spellings():
    start = coupsur.game("quatre-cavaliers").start
    assert {start.play(move) for move in ("a3-a5/c5", "a3a5c5", "A3-A5xC5", "a3-a5(c5)")} == {
        start.play("a3-a5/c5")
    }


def test_a_side_with_every_knight_blocked_loses():
    end = at("YX./..R r").play("c1-b1/a1")
    assert end.is_over
    assert coupsur.solve(end).winner == "red"


@pytest.mark.parametrize(
    ("board", "winner"),
    [("YX.Y/RR../...X", "red"), ("RX.R/YY../...X", "yellow"), ("Y..Y/.XX./R..R", None)],
)
def test_when_the_arrows_are_spent_fewer_blocked_knights_win(board, winner):
    end = coupsur.game("quatre-cavaliers", board="Y..Y/..../R..R", arrows=1).position(f"{board} r")
    assert end.is_over
    assert coupsur.solve(end).winner == winner


def test_the_game_ends_with_the_fortieth_arrow():
    game = coupsur.game("quatre-cavaliers")
    last = game.position("XXXXXXXX/XXXXXXXX/XXXXXXXX/XXXXXXXX/XXXXXXX./YYYY..../......../RRRR.... y")
    assert not last.is_over
    assert last.play("d3-e3/f3").is_over
    with pytest.raises(coupsur.ImpossiblePosition, match="41 arrows"):
        game.position("XXXXXXXX/XXXXXXXX/XXXXXXXX/XXXXXXXX/XXXXXXXX/YYYYX.../......../RRRR.... y")


@pytest.mark.long
def test_the_first_player_wins_on_four_by_five():
    """Song and Müller, An Enhanced Solver for the Game of Amazons."""
    assert coupsur.solve(coupsur.game("quatre-cavaliers", size="4x5"), time=1200).winner == "red"
