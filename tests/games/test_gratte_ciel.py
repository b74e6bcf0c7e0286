import random

import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.families.towers.solver import Pairing
from coupsur.solvers.general.solver import Exhaustive

EMPTY = "/".join(["........"] * 8)


def test_each_side_starts_with_its_ten_tiles():
    start = coupsur.game("gratte-ciel").start
    assert str(start) == f"{EMPTY} f 5443332222 5443332222"
    assert len(start.moves) == 2 * 8 * (4 + 5 + 6 + 7)


def test_a_tile_leaves_the_hand_of_the_side_that_lays_it():
    position = coupsur.game("gratte-ciel", size="2x5").start.play("a1-e1", "c2b2a2")
    assert str(position) == "XXX../XXXXX f 443332222 544332222"


@pytest.mark.parametrize(
    ("move", "why"),
    [("a1-a2", "a1 is covered"), ("a2-d2", "first has no tile 4 left"), ("a2-b3", "no tile has the shape")],
)
def test_a_tile_must_be_in_hand_and_lie_on_empty_cells(move, why):
    with pytest.raises(coupsur.IllegalMove, match=why):
        coupsur.game("gratte-ciel", size="3x4").position("..../..../XX.. f 32 42").play(move)


@pytest.mark.parametrize("position", ["XX../XXXX f 3 2", "..../.... f - 2"])
def test_a_side_that_cannot_lay_one_of_its_own_tiles_loses(position):
    solution = coupsur.solve(coupsur.game("gratte-ciel", size="2x4"), position)
    assert (solution.winner, solution.remoteness) == ("second", 0)


def test_a_hand_holds_only_what_was_dealt():
    with pytest.raises(coupsur.ImpossiblePosition, match="'55' is not a part"):
        coupsur.game("gratte-ciel").position(f"{EMPTY} f 55 2")


def test_a_drawn_board_and_drawn_tiles(tmp_path):
    (board := tmp_path / "plateau.txt").write_text("##.\n###\n")
    game = coupsur.game("gratte-ciel", board=board, tiles="A=##/#_ B=##*2")
    assert str(game.start.play("a1a2b2", "b1-c1")) == "XX_/XXX f BB AB"
    assert coupsur.game("gratte-ciel", **game.rules) == game


def test_the_second_player_wins_by_pairing_whatever_the_opening(ask):
    answer = ask("analyse", "gratte-ciel")
    assert (answer["winner"], answer["proven"], answer["method"]) == ("second", True, "pairing")
    assert [move["value"] for move in answer["moves"]] == ["loss"] * 352
    end = coupsur.game("gratte-ciel").start.play(*answer["line"])
    assert (end.is_over, end.to_move) == (True, "first")


@pytest.mark.parametrize("size", ["4x4", "3x4", "3x5"])
def test_what_pairing_proves_is_what_a_table_holds(size):
    """Symmetric boards with any hands, and the positions a move later."""
    rules, chance = coupsur.game("gratte-ciel", size=size, tiles="43322").definition, random.Random(1)
    states = []
    for _ in range(150):
        mirror = chance.choice(rules.symmetries[1:])
        cells = chance.sample(range(rules.board.size), chance.randrange(5))
        marks = ["X" if cell in cells or mirror[cell] in cells else "." for cell in range(rules.board.size)]
        hands = ["".join(chance.sample("43322", chance.randint(1, 5))) for _ in range(2)]
        states.append(state := rules.read(f"{rules.board.write(marks)} f {hands[0]} {hands[1]}"))
        states += rules.children(state)[:2]
    pairing = Pairing(rules, start_run({}))
    argued = {state: verdict.score > 0 for state in states if (verdict := pairing.argue(state))}
    assert 20 < sum(argued.values()) < len(argued) - 20
    assert list(Exhaustive(rules, start_run({})).scores(list(argued)) > 0) == list(argued.values())
