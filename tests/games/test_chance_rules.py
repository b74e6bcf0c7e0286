"""One rule of the book in each case, and the reading of race boards."""

import pytest

import coupsur


@pytest.mark.parametrize(
    ("name", "before", "moves", "after"),
    [
        ("jeu-de-l-oie", "62 1", "5", "59 1 second"),  # the book's example of a bounce
        ("jeu-de-l-oie", "1 1", "8", "9 1 first"),
        ("jeu-de-l-oie", "1 1", "2+3", "12 1 second"),
        ("jeu-de-l-oie", "20 40", "6 2", "29 30 first"),
        ("jeu-de-l-oie", "50 29", "8 2", "1 31+1 first"),
        ("jeu-de-l-oie", "50 1", "2 2 pass 2 pass", "52 5 second"),
        ("jeu-de-l-oie", "52+2 50 second", "2", "52 52+2 first"),
        ("jeu-de-l-oie", "60 1", "3", "63 1 first wins"),
        ("toiles-et-chaines", "1 1", "3", "14 1 second"),
        ("toiles-et-chaines", "10 1", "3+3", "6 1 first"),
        ("toiles-et-chaines", "5 10", "5", "11 10 second"),
        ("toiles-et-chaines", "97 1", "5", "97 1 second"),
        ("toiles-et-chaines", "96 99", "3", "100 99 first wins"),
        ("petits-chevaux", "s.s.s.s s.s.s.s", "5 6 4", "s.s.s.s s.s.s.5 first"),
        ("petits-chevaux", "s.s.s.3 s.s.s.s", "6 s-1", "s.s.1.3 s.s.s.s first"),
        ("petits-chevaux", "s.s.s.28 s.s.s.3", "3", "s.s.s.31 s.s.s.s second"),
        ("petits-chevaux", "s.s.3.5 s.s.s.s", "2", "s.s.3.7 s.s.s.s second"),
        ("petits-chevaux", "s.s.s.53 s.s.s.s", "4 1 3", "s.s.s.56 s.s.s.s second"),
        ("petits-chevaux", "s.s.s.56 s.s.s.s", "2 1 1 1 2", "s.s.s.t2 s.s.s.s second"),
        ("petits-chevaux", "t6.h.h.h s.s.s.s", "6", "h.h.h.h s.s.s.s first wins"),
        ("cours-petit-cheval", "0 0", "1 1 5", "3 0 second"),
        ("cours-petit-cheval", "0 11", "2", "0 12 second wins"),
        ("course-la-plus-lente", "8:0 3:0", "6 5", "10:0 0+1:0 first"),
        ("course-la-plus-lente", "8:1 3:0", "4", "0:2 0:0 second"),
        ("cible-l-arrivee", "11:0 11:2", "2 3", "11:0 12:3 second wins"),
        ("grand-butin", "0:0 0:0", "7 4 2 12", "7:2 7:2 first"),
        ("grand-butin", "40:11 28:10 second", "12", "40:11 40:11 tie"),
        ("la-liste", "123456 12", "3 3", "12456 123 first"),
        ("peur-du-3", "10 45", "6+6 3+3 2+5 1+1", "35 5 first"),
        ("face-du-de", "4 0", "miss match match", "5 1 first wins"),
        ("les-faces", "0 0", "2 4 5 6", "2 4 first"),
        ("de-contre-de", "0 0", "5-3 2-2 1-6 4-1", "2 1 first"),
        ("collecto-puces", "3 1", "1+6", "1 2 second"),
        ("collecto-puces", "1 3", "6+6", "0 3 second wins"),
        ("compte-jusqu-a-20", "18 15 second chooses", "throw 6", "18 x first wins"),
        ("compte-jusqu-a-20", "18 15 second chooses", "throw 3 stop", "0 0 first"),
    ],
)
def test_a_rule_of_the_book(name, before, moves, after):
    assert str(coupsur.game(name).position(before).play(*moves.split())) == after


def test_a_piece_that_a_chain_keeps_pushing_back_does_not_move():
    crowd = coupsur.game("toiles-et-chaines", players=4).position("50 53 54 55")
    assert str(crowd.play("3")) == "50 53 54 55 second"


@pytest.mark.parametrize(
    ("name", "position", "why"),
    [
        ("jeu-de-l-oie", "58 1", "no piece stays on 58"),
        ("jeu-de-l-oie", "30+1 1", "costs 0 turns"),
        ("jeu-de-l-oie", "63 63", "first player reaches"),
        ("jeu-de-l-oie", "5 1 first wins", "not over"),
        ("toiles-et-chaines", "5 5", "share a square"),
        ("petits-chevaux", "s.s.s.29 s.s.s.1", "same square"),
        ("petits-chevaux", "s.s.s.9 s.s.s.s 2 first chooses", "no choice"),
        ("grand-butin", "7:1 0:0 first", "thrown once more"),
        ("collecto-puces", "3 3", "from 1 to 4"),
        ("compte-jusqu-a-20", "5 7 first", "after it have not"),
    ],
)
def test_an_impossible_position_names_its_fault(name, position, why):
    with pytest.raises(coupsur.ImpossiblePosition, match=why):
        coupsur.game(name).position(position)


def board(tmp_path, text):
    (path := tmp_path / "board.txt").write_text(text, encoding="utf-8")
    return coupsur.game("toiles-et-chaines", board=path).rules["board"]


@pytest.mark.parametrize(
    "text",
    [
        "4 14\n16 6\n",
        "Our board\n\n# from the box\nladder 4 -> 14\nsnake 16 to 6  # the long one\nlast 100",
        "Échelles : 4-14\nSerpents : 16-6",
        "\ufefffrom,to\r\n4,14\r\n16,6\r\n,\r\n",
        'Exported 2024-03-01\nnote;to;from\n"web; 2 wide";14.0;4.0\n;6;16',
        "4\t14\tladder\n16\t6\tsnake",
    ],
)
def test_a_board_is_read_as_people_write_it(tmp_path, text):
    assert board(tmp_path, text) == "last 100, 4-14, 16-6"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("4 14\n16", "line 2: cannot read '16'"),
        ("9 agian\n4 14", "line 1: cannot read"),
        ("4 14\n4 20", "already has another rule, on line 1"),
        ("4 114", "last 120"),
        ("snake 6 16", "does not go down"),
        ("4 14\n14 4", "circle: 4 to 14 to 4"),
        ("16,-10", "cannot read"),
        ("4.5", "cannot read"),
        ("from,to\nn/a,14\n16,6", "line 2: cannot read"),
        ("#REF!,14\n16,6", "line 1: cannot read"),
        ("31 miss 0", "from 1 to 9 turns"),
        ("last 100000", "from 2 to 10,000"),
        ("", "no special square"),
    ],
)
def test_a_faulty_board_names_its_line(tmp_path, text, why):
    with pytest.raises(coupsur.BadOption, match=why):
        board(tmp_path, text)
