"""A position in which both sides have won is refused, however it is given."""

import pytest

import coupsur

BOTH_LINES = "WWW/BBB/... w"


def swapped_camps():
    board, *rest = str(coupsur.game("en-avant").start).split()
    return " ".join([board.translate(str.maketrans("RY", "YR")), *rest])


def two_lines_of_marbles():
    rules = coupsur.game("pile-ou-face-5").definition
    return rules.write((0b11111, 0b11111 << 56, 0))


@pytest.mark.parametrize(
    ("name", "options", "position"),
    [
        ("queue-leu-leu", {}, BOTH_LINES),
        ("trois-sur-trois", {}, "WWW/BBB/.../....../.../.../... b"),
        ("frantz-ahikeskoss", {"size": "2x2"}, "oo_oo/oo_oo f"),
        ("loups-et-brebis", {}, "SSS/SSS/..SSS../W.....W/......./.../... w"),
        ("en-avant", {}, swapped_camps()),
        ("pile-ou-face-5", {}, two_lines_of_marbles()),
    ],
)
def test_both_sides_cannot_have_won(name, options, position):
    with pytest.raises(coupsur.ImpossiblePosition, match="ends at the first"):
        coupsur.game(name, **options).position(position)


def test_in_a_column_it_is_refused_among_positions_like_it():
    column = ["WWW/BB./..B w", BOTH_LINES]
    with pytest.raises(coupsur.ImpossiblePosition, match="row 1"):
        coupsur.values("queue-leu-leu", column)
    assert coupsur.values("queue-leu-leu", column, errors="coerce").value.isna().tolist() == [False, True]


def test_a_table_leaves_them_out_and_so_can_be_read_back():
    table, counts = coupsur.table("queue-leu-leu"), coupsur.stats("queue-leu-leu")
    # Two of three rows or of three columns, in order, with either side to move.
    assert counts[["win", "draw", "loss"]].to_numpy().sum() - len(table) == 2 * 3 * 2 * 2
    assert coupsur.values("queue-leu-leu", table).value.tolist() == table.value.tolist()
    assert len(coupsur.table("queue-leu-leu", sample=len(table) - 1)) == len(table) - 1
