"""The grammar of docs/drawings.md: a drawing is read as a person would read it, or refused."""

import random

import pytest

import coupsur
from coupsur.formats.position_files import one_position, read_positions
from coupsur.games.equipment.drawing import crop, setting, shape
from coupsur.games.equipment.polyominoes import standard_pieces

CROSS = "__ooo__/__ooo__/ooooooo/ooo.ooo/ooooooo/__ooo__/__ooo__"
REMARKS = [
    *(
        "top",
        "a row of three",
        "4x4",
        "10x10",
        "---",
        "=====",
        "***",
        "...",
        "?",
        "2",
        "x",
        "o",
        "1",
        "0",
        ".",
    ),
    *("see #3", "1 is a cell", "x marks it", "## is a domino", "# is a cell", "été, 2026; v2", "a/b", "- -"),
    *("ooo", "xx.", ". . .", "1 1 0", "OK", "row 1", "3 by 3", "L"),
]
TITLES = ["My board", "Plateau n° 3", "6x10", "Board #2", "Cross", "Level 1", "Essai.", "## A heading"]


def cross(peg, hole, outside, between=""):
    marks = {"o": peg, ".": hole, "_": outside}
    return "".join(between.join(map(marks.get, rank)) + "\n" for rank in CROSS.split("/"))


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("##  # top\n##", "##/##"),
        ("## # top\n##", "##/##"),
        ("# # # top\n# #\n# #", "##/##/##"),
        ("# # #  # top\n# #", "###/##_"),
        ("X,X,X\nx,,x", "###/#_#"),
        ("x,x,# top\nx,x", "##/##"),
        ("## // top\n#. // # #", "##/#_"),
        ("# ---\n###\n###", "###/###"),
        ("# --\n###\n###", "###/###"),
        ("# 4x4\n####\n####", "####/####"),
        ("10x10\n##\n##", "##/##"),
        ("## My board\n\n##\n##", "##/##"),
        ("### Board ###\n###\n###", "###/###"),
        ("# A triangle\n#\n##\n###", "#__/##_/###"),
        ("# ##\n####", "#_##/####"),
        ("## ##\n## ##", "##_##/##_##"),
        ("###\n# #\n###", "###/#_#/###"),
        ("# # #\n#   #\n# # #", "###/#_#/###"),
        ("# . .\n# # #", "#__/###"),
        (" ##\n##", "_##/##_"),
        ("## / ## / ##", "##/##/##"),
        (" ##/###", "_##/###"),
        ("##\n\n#.\n\n##", "##/#_/##"),
        ("# . #;;\n# # #;;", "#_#/###"),
        ("-1 1\n1 1", "_#/##"),
        ("[[0, 1],\n [1, 1]]", "_#/##"),
        ("[[0. 1.]\n [1. 1.]]", "_#/##"),
        (",0,1,2\n0,1,1,0\n1,1,1,1", "##_/###"),
        ("a b c\n1 1 0\n0 1 1", "##_/_##"),
        ("3 .#\n2 ##\n1 #.", "_#/##/#_"),
        ("2 # . 2\n1 # # 1\n  a b", "#_/##"),
    ],
)
def test_a_figure_is_read_as_a_person_would(text, board):
    assert "/".join(shape(text)) == board


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("### top\n###\n###", 1),
        ("ooo top\nooo\nooo", 1),
        (".##. top row\n####", 1),
        ("1 1 1 first row\n1 1 1", 1),
        ("# . . top\n# # .\n# # #", 1),
        ("# # # top\n# # #\n# #", 1),
        ("###\n# ..\n#.#", 2),
        ("# # #\n# # #\n# . . .", 3),
        ("# x\n##\n##", 1),
        ("# - -\n###\n###", 1),
        ("*****\n###\n###", 1),
        ("1\n###\n###", 1),
        ("########\n# My board\n########\n###\n###", 1),
        ("# My board\n#\n####\n####", 2),
        ("xxx\nxox\nxxx", 2),
        ("ooo\no0o\nooo", 2),
        ("OOO\nOoO\nOOO", 2),
        ("__#__\n##.##", 2),
        ("-1 1 -1\n1 0 1", 2),
        ("  #\n # #\n# # #", 2),
        ("# # #\n###\n###", 1),
        ("# . #\n####\n##", 1),
        ("##\n##\n\n##\n##", 4),
        ("##\n    ##\n    ##", 2),
    ],
)
def test_two_readings_are_refused_with_the_line_and_a_way_out(text, line):
    with pytest.raises(coupsur.InputError, match=rf"^line {line}, .*, could .*, or .*\. (Draw|Open|Remove) "):
        shape(text)


@pytest.mark.parametrize(
    ("game", "board", "blamed"),
    [
        ("bagh-chal", "B.x/.../...", "line 1 has 'x'"),
        ("bagh-chal", "B.B\n.G.\nB.B", "line 2 has 'G'"),
        ("solitaire", "ooo\no.o\noQo", "line 3 has 'Q'"),
        ("nimbi", "# # #\n# ? #", "line 2 has '\\?'"),
    ],
)
def test_the_stray_mark_is_named_as_it_was_typed(game, board, blamed):
    with pytest.raises(coupsur.BadOption, match=blamed):
        coupsur.game(game, board=board)


def test_a_capital_is_not_taken_for_a_man_where_it_may_be_a_king():
    game = coupsur.game("dames", size="4x4")
    assert game.position(".b../..../..../w.w. w") == game.position(".B../..../..../W.W. w")
    with pytest.raises(coupsur.UnreadablePosition, match="does not make a king"):
        game.position(".b../..../..../W.w. w")


def test_lines_of_travel_are_passed_over():
    drawn = "3  B-.-B\n   |\\|/|\n2  .-G-.\n   |/|\\|\n1  B-.-B\n   a b c\nb 0"
    game = coupsur.game("bagh-chal", size="3x3", goats=3, captures=1)
    ((_, found),) = read_positions(game.definition, drawn.split("\n"))
    assert str(coupsur.Position(game, found)) == "B.B/.G./B.B b 0"


def test_pieces_take_the_same_remarks():
    clean = standard_pieces("###\n.#.\n\n##\n#.\n")
    assert standard_pieces("My pieces\n\n# ---\n###  # top\n.#.\n# the small one\n##\n#.  // foot\n") == clean
    with pytest.raises(coupsur.InputError, match="line 1, 'L', could"):
        standard_pieces("L\n#.\n#.\n##\n")


def redrawn(rows, chance, marks):
    """The rows in some style, with some titles and remarks. `marks` respells each mark."""
    between = chance.choice(["", "", "", " ", " ", "  ", ",", ";", "\t", ", "])
    indent = "" if between.strip(" ") else " " * chance.choice([0, 0, 1, 4])
    lines = [indent + between.join(marks.get(mark, mark) for mark in row) for row in rows]
    # Among spaced rows, `# . .` is one more row, to a person too.
    remarks = [its for its in REMARKS if not between.isspace() or not set(its.split()) <= set(".-0")]
    for _ in range(chance.choice([0, 1, 1, 2, 4])):
        remark, at = (
            f"{chance.choice(['#', '#', '//'])} {chance.choice(remarks)}",
            chance.randrange(len(lines)),
        )
        if chance.random() < 0.5:
            lines.insert(at, remark)
        else:
            lines[at] += chance.choice([" ", "  ", "  ", "     "]) + remark
    above = chance.sample(TITLES, chance.choice([0, 0, 1])) + [""] * chance.choice([0, 0, 1])
    return chance.choice(["\n", "\n", "\r\n", "\n\n"]).join(above + lines)


def random_rows(chance, marks):
    """Two cells touch in a row. Without that, `# #` could be a spaced row or a tight one, to a person too."""
    height, width = chance.randint(2, 6), chance.randint(2, 6)
    rows = [chance.choices(marks, k=width) for _ in range(height)]
    rows[chance.randrange(height)][:2] = marks[:2]
    return crop(["".join(row) for row in rows])


def verdicts(read, cases):
    misread, refused = [], 0
    for text, wanted in cases:
        try:
            if (found := read(text)) != wanted:
                misread.append((text, found, wanted))
        except coupsur.InputError:
            refused += 1
    return misread, refused / len(cases)


def test_any_figure_in_any_style_is_the_same_or_refused():
    chance, cases = random.Random(15), []
    for _ in range(4000):
        rows = random_rows(chance, "###_")
        marks = {"#": chance.choice("#####xXo1*■"), "_": chance.choice("...._0-·  ")}
        if marks["_"] != " " or all("#" in row for row in rows):
            cases.append((redrawn(rows, chance, marks), rows))
    misread, refused = verdicts(shape, cases)
    assert misread == []
    assert refused < 0.35  # many of the remarks are made of marks


def test_any_start_in_any_style_is_the_same_or_refused():
    chance = random.Random(16)
    boards = [random_rows(chance, "wb.._") for _ in range(1500)]
    cases = [
        (redrawn(rows, chance, chance.choice([{}, {"w": "W", "b": "B"}])), "/".join(rows)) for rows in boards
    ]
    misread, refused = verdicts(lambda text: setting(text, "WB"), cases)
    assert misread == []
    assert refused < 0.15


def test_any_position_in_any_style_is_the_same_or_refused():
    chance, rules, cases = random.Random(17), coupsur.game("nimbi").definition, []
    for _ in range(500):
        rows = ["".join(chance.choices("o.", k=4)) for _ in range(4)]
        cases.append((redrawn(rows, chance, {}), ["/".join(rows)]))

    def read(text):
        found = [position for _, position in read_positions(rules, text.splitlines())]
        if not (good := [rules.write(its) for its in found if isinstance(its, tuple)]):
            raise found[0]
        return good

    misread, refused = verdicts(read, cases)
    assert misread == []
    assert refused == 0


FULL, DIAGONAL = "oooo\n" * 4, "o...\n.o..\n..o.\n...o\n"


@pytest.mark.parametrize(
    ("text", "lines", "errors"),
    [
        (f"oo..\noooo\noooo\n\n{DIAGONAL}", [1, 5], ["lines 1 to 3: it has 3 ranks"]),
        (f"oo..\noooo\noooo\n# the next\n{DIAGONAL}", [1, 5], ["lines 1 to 3"]),
        (f"oo..\noooo\noooo\n{DIAGONAL}", [1], ["lines 1 to 7: it has 7 ranks"]),
        (f"oo..\noooo\n\noooo\noooo\n\n{DIAGONAL}", [1, 4, 7], ["lines 1 to 2", "lines 4 to 5"]),
        (f"oooo\noooo\noo?o\noooo\n{DIAGONAL}", [1, 5], ["line 3 has '?'"]),
        (f"{FULL}{DIAGONAL}", [1, 5], []),
        (f"First\n{FULL}\nSecond problem\n\n{DIAGONAL}", [2, 7], []),
        ("oooo\noooo\n# half way\noooo  # third\noooo\n", [1], []),
        ("oooo/oooo/oooo/oooo # full\no.../.o../..o./...o  // 4 left\n", [1, 2], []),
    ],
)
def test_drawings_in_a_file_are_never_joined(text, lines, errors):
    rules = coupsur.game("nimbi").definition
    found = list(read_positions(rules, text.split("\n")))
    assert [line for line, _ in found] == lines
    messages = [str(its) for _, its in found if isinstance(its, Exception)]
    assert all(part in message for part, message in zip(errors, messages, strict=True))
    good = {rules.write(its) for _, its in found if isinstance(its, tuple)}
    assert good <= {"/".join(FULL.split()), "/".join(DIAGONAL.split())}


@pytest.mark.parametrize(
    ("name", "line"), [("nim", "3 5 7"), ("bagh-chal", "B.G.B/...../...../...../B...B b 0")]
)
def test_a_remark_after_a_position(name, line):
    rules = coupsur.game(name).definition
    for text in (f"{line}  # 2 to check", f"position,n\n{line} # again,1"):
        assert [its for _, its in read_positions(rules, text.split("\n"))] == [rules.read(line)]


@pytest.mark.parametrize(
    "text",
    [
        cross("1", "0", "-1", " "),
        cross("1", "0", "-1", ","),
        cross("1", "0", " "),
        cross("1", "2", "0", " "),
        cross("2", "1", "0"),
        cross("1", "0", "2"),
        cross("●", "○", "."),
        cross("●", "○", " ", " "),
        cross("X", "O", " "),
        cross("*", "o", "."),
        cross("o", ".", "#"),
    ],
)
def test_the_usual_grids_are_the_central_game(tmp_path, text):
    (path := tmp_path / "cross.txt").write_text(text, encoding="utf-8")
    game = coupsur.game("solitaire", board=path)
    assert (str(game.start), game.rules["finish"]) == (CROSS, "d4")
    assert one_position(coupsur.game("solitaire").definition, str(path)) == game.start.state


@pytest.mark.parametrize("marks", ["100", "o..", "#. "])
def test_one_mark_for_an_empty_hole_and_for_none_is_clear_only_on_a_known_board(marks):
    with pytest.raises(coupsur.BadOption, match="for an empty hole, or for no hole"):
        coupsur.game("solitaire", board=cross(*marks))
    assert str(coupsur.game("solitaire").position(cross(*marks))) == CROSS


def test_a_key_says_which_digit_is_the_peg(tmp_path):
    text = "0 1 0\n2 2 1\n0 1 0\n"
    with pytest.raises(coupsur.BadOption, match="// 2 = peg"):
        coupsur.game("solitaire", board=text)
    assert str(coupsur.game("solitaire", board=f"// 2 = peg\n{text}").start) == "_._/oo./_._"
    game = coupsur.game("solitaire", board=f"# 0: no hole, 1: peg, 2: empty\n{text}")
    assert str(game.start) == "_o_/..o/_o_"
    (path := tmp_path / "position.txt").write_text(f"# peg=2\n{text}")
    assert coupsur.analyse_file(game, path).position.tolist() == ["_._/oo./_._"]
    square = coupsur.game("solitaire", board="# . = empty\n...\noo.\n...")
    assert str(square.start) == ".../oo./..."
    assert coupsur.game("solitaire", **square.rules) == square


@pytest.mark.parametrize("lattice", [{}, {"lattice": "triangular"}])
@pytest.mark.parametrize("marks", ["o.", "10"])
def test_a_centred_triangle_has_its_published_solutions(ask, lattice, marks):
    text = "    .\n   o o\n  o o o\n o o o o\no o o o o\n".translate(str.maketrans("o.", marks))
    rules = [f"-r{key}={value}" for key, value in (lattice | {"board": text, "finish": "any"}).items()]
    assert ask("solve", "solitaire", *rules, "--count")["solutions"] == 29_760
    assert coupsur.game("solitaire", board="triangle").position(text).state == (2**15 - 2,)
    with pytest.raises(coupsur.BadOption, match="staggered"):
        coupsur.game("solitaire", board=text, lattice="square")
