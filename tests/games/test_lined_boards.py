"""The text board of a hunt shows its lines."""

import pytest

import coupsur

HUNTS = ["au-coin", "bagh-chal", "halte", "loups-et-brebis", "essaie-de-m-attraper"]


def test_diagonals_run_through_every_second_point():
    assert coupsur.game("bagh-chal", size="3x5", goats=5).start.play("c2").show().splitlines() == [
        "3  B - . - . - . - B",
        "   | \\ | / | \\ | / |",
        "2  . - . - G - . - .",
        "   | / | \\ | / | \\ |",
        "1  B - . - . - . - B",
        "   a   b   c   d   e",
    ]


def test_crossing_diagonals_and_missing_cells():
    assert coupsur.game("au-coin", board="_B._/WWWW").start.show().splitlines() == [
        "2      B - .",
        "     / | X | \\",
        "1  W - W - W - W",
        "   a   b   c   d",
    ]


@pytest.mark.parametrize("name", HUNTS)
def test_the_board_can_be_pasted_back(name):
    game = coupsur.game(name)
    position = game.start.play(game.start.moves[0])
    assert game.position(f"{position.show()}\n{str(position).split(maxsplit=1)[1]}") == position
