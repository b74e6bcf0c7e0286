"""The text board of a game that is played along lines shows them."""

import pytest

import coupsur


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


def test_a_line_runs_on_across_the_gaps():
    assert coupsur.game("trois-sur-trois").start.play("d6").show().splitlines()[:7] == [
        "7  . - - - - - . - - - - - .",
        "   |           |           |",
        "6      . - - - W - - - .",
        "   |   |       |       |   |",
        "5          . - . - .",
        "   |   |   |       |   |   |",
        "4  . - . - .       . - . - .",
    ]


def test_no_line_is_drawn_where_one_cannot_be():
    def shown(lines):
        return coupsur.game("saut-des-puces", board="W../..B", lines=lines).start.show().splitlines()

    assert shown("a2-b2-c1") == ["2  W - .   .", "         \\", "1  .   .   B", "   a   b   c"]
    assert shown("a2-b2,a2-c1") == shown("a2-b2,a1-c1") == ["2  W . .", "1  . . B", "   a b c"]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("bagh-chal", {}),
        ("bagh-chal", {"size": "1x9", "goats": 3, "captures": 1}),
        ("au-coin", {}),
        ("au-coin", {"diagonals": "lines"}),
        ("trois-sur-trois", {}),
        ("queue-leu-leu", {}),
        ("saut-des-puces", {}),
    ],
)
def test_a_printed_board_is_read_back(name, rules):
    game = coupsur.game(name, **rules)
    position = game.start.play(game.start.moves[0])
    after_the_board = str(position).partition(" ")[2]
    board = position.show().partition("\n\n")[0]
    assert game.position(f"{board}\n{after_the_board}") == position
