"""Solitaire's boards, holes and jumps, as its literature names them."""

import pytest

import coupsur

# Ernest Bergholt's solution of 1912, in 18 moves.
BERGHOLT = """46*44 65*45 57*55 54*56 52*54 73*53 43*63 75*73*53 35*55 15*35 23*43*63*65*45*25 37*57*55*53 31*33
34*32 51*31*33 13*15*35 36*34*32*52*54*34 24*44"""


def test_a_published_solution_by_row_and_column(ask):
    reviewed = ask("review", "solitaire", *BERGHOLT.split())
    assert (len(reviewed["moves"]), reviewed["over"], reviewed["winner"]) == (31, True, "first")
    assert reviewed["moves"][0]["move"] == "f4xd4"


def test_the_triangle_from_its_apex():
    chess, apex = (coupsur.game("solitaire", board="triangle", names=names) for names in ("chess", "apex"))
    assert (chess.rules["vacancy"], apex.rules["vacancy"]) == ("a5", "a1")
    assert sorted(apex.start.moves) == ["a3xa1", "c3xa1"]
    assert {apex.start.play(move).state for move in ("a3-a1", "4-1", "31*11")} == {
        chess.start.play("a3xa5").state
    }
    assert apex.start.show().startswith("1  .\n2  o o")
    assert apex.position(apex.start.show()) == apex.start
    with pytest.raises(coupsur.BadOption, match="triangular lattice"):
        coupsur.game("solitaire", names="apex")


@pytest.mark.parametrize(
    ("alias", "name"), [("english", "cross"), ("European", "french"), ("français", "french")]
)
def test_a_board_by_its_usual_name(alias, name):
    assert coupsur.game("solitaire", board=alias) == coupsur.game("solitaire", board=name)
