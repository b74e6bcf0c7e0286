"""Boards and positions, as people type and save them."""

import json

import openpyxl
import pytest

import coupsur
from coupsur.formats.position_files import read_positions
from coupsur.formats.text import read_lines
from coupsur.games.catalogue import GAMES

BOARD = ".##.\n####\n#..#\n"
POSITIONS = ["oo../oooo/oooo/oooo", "o.../..../..../...."]


@pytest.mark.parametrize(
    "content",
    [
        BOARD.encode(),
        BOARD.replace("\n", "\r\n").encode("utf-8-sig"),
        BOARD.encode("utf-16"),
        ("Mon plateau préféré\n\n" + BOARD).encode("cp1252"),
        b"    . # # .\n\n    # # # #\n    # . . #",
        b" ##\n####\n#  #",
        b";X;X;\nX;X;X;X\nX;;;X\n;;;\n",
        b"0,1,1,0\n1,1,1,1\n1,0,0,1\n",
        b",1.0,1.0,\n1.0,1.0,1.0,1.0\n1.0,,,1.0\n",
        b"\tx\tx\t\nx\tx\tx\tx\nx\t\t\tx\n",
    ],
)
def test_a_board_reads_the_same_however_it_is_saved(tmp_path, content):
    (path := tmp_path / "board.txt").write_bytes(content)
    assert str(coupsur.game("nimbi", board=path).start) == "_oo_/oooo/o__o"


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "xlsx"])
def test_a_spreadsheets_empty_row_is_a_gap_in_the_board(tmp_path, delimiter):
    rows = [[None, 1, 1], [None, None, None], [1, None, None], [1, 1, None]]
    if delimiter == "xlsx":
        path = workbook(tmp_path / "board.xlsx", rows)
    else:
        text = "".join(delimiter.join("x" if cell else "" for cell in row) + "\n" for row in rows)
        (path := tmp_path / "board.csv").write_text(text)
    assert str(coupsur.game("nimbi", board=path).start) == "_oo/___/o__/oo_"


def test_positions_from_a_workbook(tmp_path):
    rows = [["Endgames"], [], ["note", "Position"], *(["two\nlines", position] for position in POSITIONS)]
    found = coupsur.analyse_file("nimbi", workbook(tmp_path / "positions.xlsx", rows))
    assert (found.line.tolist(), found.position.tolist()) == ([4, 5], POSITIONS)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_our_own_export_is_read_back(tmp_path, suffix):
    coupsur.export_table(game := coupsur.game("nim", rows="4"), path := tmp_path / f"table{suffix}")
    assert coupsur.analyse_file(game, path).value.equals(coupsur.table(game).value)


@pytest.mark.parametrize("bad", ['"oo../oooo,b', "oo..,oooo,b", ",b", "oo/oo,b"])
def test_one_bad_row_of_a_table_spoils_no_other(tmp_path, bad):
    (path := tmp_path / "positions.csv").write_text(
        f"position,note\n{POSITIONS[0]},a\n{bad}\n{POSITIONS[1]},c\n"
    )
    found = coupsur.analyse_file("nimbi", path)
    assert found.line[found.error.notna()].tolist() == [3]
    assert found.position.dropna().tolist() == POSITIONS


@pytest.mark.parametrize("error", ["#N/A", "#VALUE!", "#REF!", "#DIV/0!"])
def test_a_spreadsheets_error_is_no_comment(run, tmp_path, error):
    (path := tmp_path / "saved.csv").write_text(f"{error},1,1\n1,1,1\n")
    assert "line 1" in run("solve", "nimbi", "-r", f"board={path}", status=2).stderr
    path.write_text(f"{error}\n{POSITIONS[0]}\n")
    assert coupsur.analyse_file("nimbi", path).error.notna().tolist() == [True, False]


@pytest.mark.parametrize("name", [entry.name for entry in GAMES])
def test_every_games_positions_are_read_from_a_list_and_from_a_table(tmp_path, name):
    start, path = coupsur.game(name).start, tmp_path / "saved.csv"
    text = str(start)
    for content, encoding in [
        (f"Mes positions préférées\r\n\r\n  {text}\r\n{text}", "cp1252"),
        (f'Position;note\n"{text}";a\n;\n"{text}";b\n', "utf-16"),
    ]:
        path.write_bytes(content.encode(encoding))
        assert [found for _, found in read_positions(start.game.definition, read_lines(path, 1 << 20))] == [
            start.state
        ] * 2


def test_a_stray_mark_is_reported_with_its_line(run, tmp_path):
    (path := tmp_path / "board.txt").write_text("###\n#?#\n")
    assert "line 2 has '?'" in run("solve", "nimbi", "-r", f"board={path}", status=2).stderr


def test_the_board_that_we_print_can_be_read_back(ask, tmp_path):
    position = coupsur.game("solitaire").start.play("d2xd4")
    (path := tmp_path / "position.txt").write_text(position.show())
    assert ask("solve", "solitaire", path)["position"] == str(position)


@pytest.mark.parametrize(
    "content",
    [
        "{}\n{}",
        "My endgames\n\n  {}\r\n# a note\n{}\n",
        'note,Position\n"one, two",{}\nthree,{}\n',
        "Saved today;\nposition;note\n{};a\n;\n{};b\n",
        "oo..\noooo\noooo\noooo\n\no...\n....\n....\n....\n",
    ],
)
def test_a_file_of_positions(run, tmp_path, content):
    (path := tmp_path / "positions.csv").write_text(content.format(*POSITIONS), encoding="utf-8-sig")
    answers = list(
        map(json.loads, run("analyse", "nimbi", "--file", path, "--json", "--no-moves").stdout.splitlines())
    )
    assert [answer["position"] for answer in answers] == POSITIONS
    assert "moves" not in answers[0]


def test_one_bad_line_is_reported_and_the_others_are_answered(run, tmp_path):
    (path := tmp_path / "positions.txt").write_text(f"{POSITIONS[0]}\noo/oo\n{POSITIONS[1]}\n")
    result = run("analyse", "nimbi", "--file", path, "--json", status=2)
    assert len(result.stdout.splitlines()) == 2
    assert "line 2" in result.stderr
    assert coupsur.analyse_file("nimbi", path).error.notna().tolist() == [False, True, False]
