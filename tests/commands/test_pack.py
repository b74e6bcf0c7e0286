"""`coupsur pack` and `coupsur.pack`, as users meet them."""

import json
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import coupsur
from coupsur.games.equipment.polyominoes import PENTOMINOES, SHAPES, orientations, standard_pieces
from coupsur.solvers.families.packing import packer

HALF_FILLED = """
    U U X P P P # # # # # # # # # # # # # #
    U X X X P P # # # # # # # # # # # # # #
    U U X I I I I I # # # # # # # # # # # #
"""
MUTILATED = "/".join(["." + "#" * 19, *["#" * 20] * 18, "#" * 19 + "."])


def test_the_pentominoes_have_63_orientations():
    assert sum(len(orientations(SHAPES[letter])) for letter in PENTOMINOES) == 63


@pytest.mark.parametrize("engine", ["auto", "bitboard", "cp-sat"])
def test_a_packing_reads_back_as_finished(ask, engine):
    answer = ask("pack", "5x5", "-r", "pieces=LPUXF", "--engine", engine)
    assert list(answer)[:5] == ["figure", "engine", "proven", "seconds", "solution"]
    assert answer["proven"] and answer["engine"] == engine.replace("auto", "bitboard")
    assert ask("pack", answer["solution"], "-r", "pieces=LPUXF", "--count")["oriented"] == 1


@pytest.mark.parametrize("figure", ["3x20", "3X20", "3 × 20", "20x3", "1x3x20"])
def test_spellings_of_a_size(ask, figure):
    assert ask("pack", figure, "--count")["solutions"] == 2


def test_the_wrong_area_is_answered_with_the_numbers(run, ask):
    assert "the figure has 64 cells, and the pieces cover 60" in run("pack", "8x8").stdout
    answer = ask("pack", "999999999x999999999", "--count")
    assert (answer["proven"], answer["solution"], answer["solutions"]) == (True, None, 0)


def test_a_piece_without_a_place_is_named(ask):
    assert ask("pack", "2x30")["reason"] == "there is no place for F"


def test_cp_sat_takes_over_where_a_colouring_argument_is_needed(ask):
    answer = ask("pack", MUTILATED, "-r", "pieces=A=##*199", "--threads", 1)
    assert (answer["engine"], answer["proven"], answer["solution"]) == ("cp-sat", True, None)


def test_cp_sat_finds_what_the_trial_did_not(monkeypatch):
    monkeypatch.setattr(packer, "_TRIAL_SLICES", 0)
    answer = coupsur.pack("6x6", pieces="A=##*18").to_dict()
    assert answer["engine"] == "cp-sat" and len(answer["placements"]) == 18


@pytest.mark.parametrize("engine", ["bitboard", "cp-sat"])
def test_a_time_out_is_not_impossible(run, ask, engine):
    arguments = "pack", "3x4x5", "--count", "--engine", engine, "--time", "0.01"
    answer = ask(*arguments, status=3)
    assert (answer["proven"], answer["solutions"], "reason" in answer) == (False, None, False)
    assert "Impossible" not in run(*arguments, status=3).output
    with pytest.raises(coupsur.TimeUp):
        coupsur.pack("3x4x5", engine=engine, time=1e-9).solve()


def test_every_answer_has_a_basis(run, ask, tmp_path):
    def lines(*arguments, status=0):
        output = run("pack", *arguments, "--all", "--json", status=status).stdout
        return [json.loads(line)["basis"] for line in output.splitlines()]

    assert ask("pack", "3x20")["basis"] == ask("pack", "2x30")["basis"] == "proof"
    assert lines("3x20") == ["proof", "proof"]
    assert lines("3x20", "--out", tmp_path / "all.csv") == ["proof"]
    assert lines("3x4x5", "--time", "0.001", status=3)[-1] == "search"
    assert coupsur.pack("3x4x5", time=1e-9).to_dict(count=True)["basis"] == "search"
    assert coupsur.pack("3x20").table().attrs["basis"] == "proof"


def test_a_half_filled_drawing(ask, run):
    answer = ask("pack", HALF_FILLED, "--count", "--hint")
    assert (answer["solutions"], answer["oriented"]) == (2, 2)
    assert answer["solution"].startswith("UUXPPP")
    assert ask("pack", HALF_FILLED, "--count", "--place", answer["hint"])["solutions"] == 1
    assert run("pack", HALF_FILLED, "--hint").stdout == f"It can be finished. Try {answer['hint']}\n"
    assert ask("pack", HALF_FILLED.replace("#", "."), "--count")["solutions"] == 2


def test_a_lone_x_is_a_piece_and_many_are_a_figure():
    rows = "..x" + "." * 17, ".xxx" + "." * 16, "..x" + "." * 17
    assert coupsur.pack("/".join(rows)).count(oriented=True) == 4
    assert coupsur.pack("/".join(["x" * 20] * 3)).count(oriented=True) == 8


def test_a_piece_fixed_in_a_box():
    first = coupsur.pack("2x3x10").solve()
    assert coupsur.pack("2x3x10", place=first.placements[:-2]).solve() == first
    assert [len(layer) for layer in str(first).split("|")] == [32, 32]


@pytest.mark.parametrize(
    "content",
    [
        b"###\n#.#\n###\n##.\n",
        "\ufeffMy figure\r\n\r\n  # # #\r\n  # . #\r\n  # # #\r\n  # # .\r\n".encode("utf-16-le"),
        b"x;x;x\nx;;x\nx;x;x\nx;x;\n",
        b"1,1,1\n1,0,1\n1,1,1\n1,1,0\n",
    ],
)
def test_figures_as_people_save_them(ask, tmp_path, content):
    (tmp_path / "figure.txt").write_bytes(content)
    answer = ask("pack", tmp_path / "figure.txt", "-r", "pieces=PU")
    assert (answer["figure"], answer["solution"]) == ("###/#_#/###/##_", "UUU/U_U/PPP/PP_")


@pytest.mark.parametrize(
    ("text", "standard"),
    [
        ("y l, L", "L*2Y"),
        ("LLY\n", "L*2Y"),
        ("Y\nL\n", "LY"),
        ("My pieces\n\n##\n#.\n\n###\n\n.#\n##\n", "A=##/#_*2 B=###"),
        ("bb\n.b\n\nCCC\n", "B=##/_# C=###"),
        ("x;x;x\n;;\nx;x;\n", "A=### B=##"),
    ],
)
def test_pieces_as_people_write_them(text, standard):
    assert standard_pieces(text) == standard_pieces(standard) == standard


def test_pieces_from_a_file_and_mirror_images(ask, tmp_path):
    (tmp_path / "pieces.txt").write_text("###\n#..\n\n###\n..#\n")
    arguments = "pack", "2x4", "--count", "-r", f"pieces={tmp_path / 'pieces.txt'}"
    assert ask(*arguments)["oriented"] == 2
    assert ask(*arguments, "-r", "flips=no")["oriented"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["8x8-centr"], "Did you mean '8x8-centre'"),
        (["figures/missing.txt"], "is not a file"),
        (["10"], "is not a file"),
        (["0x5"], "at least 1"),
        (["2x2x3x5"], "two or three sides"),
        (["##?/###"], "line 1 has '?'"),
        (["XX###/#####"], "the cells of X do not have its shape"),
        (["IIIII/IIIII/#####"], "I is placed 2 times"),
        (["-r", "pieces=FQ"], "no piece is called Q"),
        (["-r", "pieces=A=#.#"], "joined edge to edge"),
        (["-r", "pieces=AAB\nA"], "mixes the letters A, B"),
        (["-r", "flip=no"], "Did you mean 'flips'"),
        (["-r", "flips=maybe"], "one of yes, no"),
        (["3x4x5", "-r", "flips=no"], "no meaning in a box"),
        (["6x10", "-r", "size=5x12"], "give the figure once"),
        (["--place", "I"], "cannot read the placement"),
        (["--place", "I:a1a2a3a4a7"], "a7 is not a cell"),
        (["--place", "I:a1a2a3a4b4"], "do not have its shape"),
        (["--place", "I:a1a2a3a4a5", "--place", "L:a1b1c1d1d2"], "a1 is already covered"),
        (["--touch", "I"], "not a pair"),
        (["--apart", "II"], "only one of it"),
        (["--edge", "Q"], "no piece is called 'Q'"),
        (["--out", "picture.jpg"], ".png, .svg, .pdf"),
        (["--out", "all.csv"], "must end in .png"),
        (["--all", "--out", "picture.jpg"], ".csv, .png, .svg, .pdf"),
        (["--most", "3"], "--most goes with --all"),
        (["--all", "--count"], "not both"),
    ],
)
def test_bad_input_names_its_cause(run, arguments, cause):
    assert cause in run("pack", *arguments, status=2).stderr


def test_a_figure_past_the_limit_is_refused(run):
    assert "at most 4,096 cells" in run("pack", "50x100", "-r", "pieces=I*1000", status=3).stderr


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text("#._/xXoLPA123 ,\n", max_size=14), st.text("LPXOA=#./*12 \n", max_size=9))
def test_any_text_gets_an_answer_or_our_own_error(figure, pieces):
    try:
        puzzle = coupsur.pack(figure, pieces=pieces)
    except (coupsur.InputError, coupsur.LimitError):
        return
    answer = puzzle.to_dict(count=True)
    assert answer["proven"] and bool(answer["solution"]) == bool(answer["solutions"])


def test_every_packing_is_streamed(run):
    lines = run("pack", "3x20", "--all", "--oriented", "--json").stdout.splitlines()
    assert len({json.loads(line)["solution"] for line in lines}) == len(lines) == 8
    assert run("pack", "3x20", "--all").stdout.endswith("\n2 packings.\n")


def test_the_table_has_a_row_for_each_piece(run, tmp_path):
    puzzle = coupsur.pack(HALF_FILLED)
    table = puzzle.table()
    assert table.groupby("packing")["piece"].sum().tolist() == [PENTOMINOES] * 2
    assert (table.piece + ":" + table.cells).tolist() == [
        p for one in puzzle.packings() for p in one.placements
    ]
    assert puzzle.table(most=1).equals(table[:12])
    assert coupsur.pack("8x8").table().shape == (0, 3)
    run("pack", HALF_FILLED, "--all", "--out", tmp_path / "all.csv")
    assert pd.read_csv(tmp_path / "all.csv").values.tolist() == table.values.tolist()


def test_pictures(run, tmp_path):
    run("pack", "8x8-centre", "--out", tmp_path / "square.svg")
    texts = ElementTree.parse(tmp_path / "square.svg").iter("{http://www.w3.org/2000/svg}text")
    assert "".join(text.text for text in texts) == PENTOMINOES
    run("pack", "8x8-centre", "--out", tmp_path / "square.png")
    with Image.open(tmp_path / "square.png") as opened:
        image = opened.convert("RGB")
        assert image.getpixel((image.width // 2, image.height // 2)) == (255, 255, 255)
        colours = [colour for pixels, colour in image.getcolors(1 << 16) if pixels > image.width**2 / 20]
        assert len(set(colours) - {(255, 255, 255), (34, 34, 34)}) == 12


def test_colour_is_only_for_terminals(run):
    assert "\x1b" not in run("pack").stdout
    assert coupsur.pack().solve().show(colour=True).count("\x1b[0m") == 60


# The same puzzle as a game.


def test_the_game_has_2056_openings():
    assert len(coupsur.game("pentaminos").start.moves) == 2056


def test_solve_gives_a_whole_packing():
    solution = coupsur.solve(coupsur.game("pentaminos", size="3x20"), count=True)
    assert (solution.value, solution.remoteness, solution.solutions) == ("win", 12, 2)
    assert "." not in str(solution.position.play(*solution.line))


@pytest.mark.parametrize("survey", [0, 200])
@pytest.mark.parametrize(
    "rules",
    [{"size": "3x5", "pieces": "PUV"}, {"size": "2x7", "pieces": "L*2O"}, {"size": "4x4", "pieces": "LPU"}],
)
def test_analyse_agrees_with_the_exhaustive_solver(rules, survey, monkeypatch):
    monkeypatch.setattr("coupsur.solvers.families.packing.positions._SURVEY_BATCHES", survey)
    game = coupsur.game("pentaminos", **rules)
    fast, general = (
        coupsur.solve(game, method=method).to_dict(moves=True) for method in ("auto", "exhaustive")
    )
    assert (fast["value"], fast["remoteness"]) == (general["value"], general["remoteness"])
    assert fast["moves"] == general["moves"]
