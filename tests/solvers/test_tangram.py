import random
from collections import Counter
from xml.etree import ElementTree

import pytest

import coupsur
from coupsur.games.catalogue.board.tangram import CONVEX
from coupsur.games.families.tangram.geometry import corners, shape_of
from tests.naive.board import tangram as naive

HOUSE = "..db..\n.d##b.\n..##..\n..##.."


def solved(board, **options):
    return coupsur.solve(coupsur.game("tangram", board=board), **options)


def naive_count(drawing):
    """Cover the least spot that is bare, in every way."""
    every = naive.placements(drawing)

    def count(bare, hand):
        if not hand:
            return 1
        spot = min(bare)
        return sum(
            count(bare - spots, hand.replace(move[0], "", 1))
            for move, spots in every.items()
            if spot in spots and move[0] in hand and spots <= bare
        )

    bare = set().union(*every.values())
    return count(bare, "LLMPQSS") if len(bare) == 32 else 0


def test_thirteen_of_the_twenty_convex_figures_can_be_made():
    """Wang and Hsiung (1942): a triangle, six quadrilaterals, two pentagons and four hexagons."""
    made = [figure for name, figure in CONVEX.items() if solved(name).value == "win"]
    assert (len(CONVEX), len(made)) == (20, 13)
    assert Counter(len(corners(figure)) for figure in made) == {3: 1, 4: 6, 5: 2, 6: 4}


def test_a_solution_lays_the_seven_pieces_without_overlap(ask):
    answer = ask("solve", "tangram", "--count")
    assert (answer["value"], answer["remoteness"], answer["method"]) == ("win", 7, "cp-sat")
    assert (answer["solutions"], answer["oriented"]) == (1, 8)
    assert sorted(move[0] for move in answer["line"]) == list("LLMPQSS")
    assert len(set().union(*(naive.placements("square")[move] for move in answer["line"]))) == 32


def test_counts_equal_a_naive_search_on_random_figures():
    chance, counts = random.Random(1), []
    while len(counts) < 25:
        marks = chance.choices("#bdpq.", weights=[9, 1, 1, 1, 1, 2], k=12)
        if 2 * marks.count("#") + sum(map(marks.count, "bdpq")) == 16:
            game = coupsur.game("tangram", board="/".join("".join(marks[n : n + 4]) for n in (0, 4, 8)))
            counts.append(coupsur.solve(game, count=True).oriented)
            assert counts[-1] == naive_count(game.rules["board"])
    assert 0 < counts.count(0) < len(counts)


def test_a_figure_with_no_solution_is_an_answer(run):
    assert "no place for the piece L" in run("solve", "tangram", "-r", "board=########").stdout
    solution = solved("###/#.#/###")
    assert (solution.value, solution.proven) == ("loss", True)


def test_a_drawing_in_a_file(run, tmp_path):
    (path := tmp_path / "maison.txt").write_text(HOUSE)
    assert solved(path).game == solved(HOUSE.translate(str.maketrans("db#", "◢◣█"))).game
    assert "The goal can be reached" in run("solve", "tangram", "-r", f"board={path}").stdout


@pytest.mark.parametrize(
    ("drawing", "name"),
    [
        ("#", "square"),
        ("###/###/###", "square"),
        ("db/qp", "square"),
        ("##", "rectangle"),
        ("b", "triangle"),
        (".db./d##b", "triangle"),
    ],
)
def test_a_drawing_has_any_scale_and_may_be_turned_by_45_degrees(drawing, name):
    assert shape_of(coupsur.game("tangram", board=drawing).definition.figure) == shape_of(CONVEX[name])


def test_a_figure_that_no_scale_puts_on_the_grid_says_so():
    solution = solved("####/###.")
    assert solution.value == "loss"
    assert "covers 7 squares and the pieces 8" in solution.reason


def test_analysis_marks_exactly_the_pieces_that_some_solution_has():
    game = coupsur.game("tangram")
    position = game.start.play("L:a3c3c5")
    ours, table = (coupsur.solve(position, method=method).analyse() for method in ("auto", "exhaustive"))
    assert ours.equals(table)
    assert set(ours["value"]) == {"win", "loss"}


@pytest.mark.parametrize(
    ("move", "why"),
    [
        ("S:b3c3c4", "overlaps L:a3c3c5"),
        ("Q:a1a2b1b2", "not the corners of a piece Q inside"),
        ("M:b2d2c1", "no M is left"),
        ("Z:a1", "one of the pieces LLMPQSS"),
    ],
)
def test_a_piece_lies_inside_the_figure_once_and_on_no_other(move, why):
    with pytest.raises(coupsur.IllegalMove, match=why):
        coupsur.game("tangram").position("l:C5c3a3, M:d4e3d2").play(move)


def test_bad_drawings_and_positions_name_their_fault(run):
    assert "has 'z'" in run("solve", "tangram", "-r", "board=##/#z", status=2).stderr
    assert "nor one of triangle" in run("solve", "tangram", "-r", "board=sqare", status=2).stderr
    assert "option 'board'" in run("solve", "tangram", "####/####", status=2).stderr


def test_the_picture_has_each_piece_laid():
    solution = solved("hexagon")
    picture = ElementTree.fromstring(solution.position.play(*solution.line).svg())
    texts = [text.text for text in picture.findall("{*}text")]
    assert sorted(text for text in texts if text.isupper()) == list("LLMPQSS")
