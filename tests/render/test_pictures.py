"""Pictures, drawers and booklets, which need only rules, states and frames."""

from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import coupsur
from coupsur.games.catalogue import GAMES
from coupsur.render.booklet import booklet, worth
from coupsur.render.drawers.registry import DRAWERS, drawer_for
from coupsur.render.positions import compose, picture
from coupsur.render.shapes import Picture, lettering, square

ROOT = Path(__file__).parents[2]
SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = "<b a=\"1\" c='2'> &amp; é"


class Shown(coupsur.Rules):
    """A game with neither a board nor a family."""

    name = "shown"
    start = (0,)

    def read(self, text):
        return self.start

    def write(self, state):
        return AWKWARD

    def show(self, state):
        return f"  {AWKWARD}\nsecond line"

    def name_move(self, state, child):
        return AWKWARD


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def rules_of(name, **options):
    return coupsur.game(name, **options).definition


def test_text_stays_text_in_content_and_in_attributes():
    shapes = [lettering((0, 0), AWKWARD, 10), square((0, 0), 10, data_cell=AWKWARD)]
    root = ElementTree.fromstring(Picture(shapes, 10, 10, AWKWARD).svg())
    assert root.find(f"{SVG}title").text == root.find(f"{SVG}text").text == AWKWARD
    assert root.find(f"{SVG}rect").get("data-cell") == AWKWARD


def test_a_picture_knows_the_size_of_its_document():
    rules = rules_of("nim")
    composed = compose(rules, rules.start, caption="a long caption " * 9)
    root = ElementTree.fromstring(composed.svg(scale=2))
    size = float(root.get("width")), float(root.get("height"))
    assert size == pytest.approx((2 * composed.width, 2 * composed.height), abs=0.001)


def test_every_row_of_the_registry_is_a_family_of_the_catalogue():
    assert set(DRAWERS) <= {entry.load().family for entry in GAMES}


def test_a_game_without_a_board_is_drawn_from_its_text():
    rules = Shown()
    svg = picture(rules, rules.start, move=AWKWARD, caption=AWKWARD, badges={})
    assert texts(svg) == [f"  {AWKWARD}", "second line", AWKWARD]
    drawer = drawer_for(rules)
    assert (drawer.is_editable, drawer.touched_cells(rules.start, "a1")) == (False, [])
    with pytest.raises(coupsur.InputError, match="cannot be set up by clicking"):
        drawer.edited(rules.start, "a1")


def test_a_click_turns_a_cell_into_each_piece_and_then_empties_it():
    rules = rules_of(ROOT / "examples" / "tic_tac_toe.py")
    drawer, state, seen = drawer_for(rules), rules.start, []
    for _ in range(3):
        state = drawer.edited(state, "a1")
        seen.append(rules.write(state))
    assert seen == [".../.../X.. x", ".../.../O.. x", ".../.../... x"]
    with pytest.raises(coupsur.InputError, match="z9 is no cell"):
        drawer.edited(state, "z9")


@pytest.mark.parametrize(
    ("name", "move", "is_path", "touched"),
    [
        ("solitaire", "d2-d4", True, ["d4"]),
        ("nimbi", "a1-a3", False, ["a1", "a2", "a3"]),
        ("nim", "c2", False, ["c2"]),
    ],
)
def test_where_a_move_is_played(name, move, is_path, touched):
    rules = rules_of(name)
    drawer = drawer_for(rules)
    assert (drawer.is_path(move), sorted(drawer.touched_cells(rules.start, move))) == (is_path, touched)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"value": "win", "remoteness": 5}, "win in 5"),
        ({"value": "draw", "remoteness": pd.NA}, "draw"),
        ({"value": "win", "margin": 2}, "win by 2"),
        ({"value": "loss", "margin": -3, "remoteness": None}, "loss by 3"),
        ({"value": "draw", "margin": 0}, "draw"),
        ({"value": "win", "margin": pd.NA}, "win"),
        ({"position": "0 0", "chance": 0.5}, "chance 0.500"),
    ],
)
def test_what_a_row_is_worth(row, words):
    assert worth(row) == words


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        ({"chance": 0.5}, "chance of winning"),
        ({"value": "win", "remoteness": 3}, "plies left"),
        ({"value": "win", "margin": 2}, "margin in points"),
    ],
)
def test_a_booklet_explains_the_numbers_that_its_frame_holds(columns, note):
    page = booklet(Shown(), pd.DataFrame([{"position": AWKWARD, "best_move": AWKWARD} | columns]))
    assert note in page and "<b a=" not in page


def test_a_booklet_of_heaps_sorts_the_rows_and_renames_the_move():
    frame = pd.DataFrame({"position": ["0 1 0 0", "3 1 0 2"], "best_move": ["b1", "a2"], "value": "win"})
    frame.attrs = {"images": False}
    page = booklet(rules_of("nim"), frame)
    assert page.index("0 1 2 3</code> <b>d2</b>") < page.index("0 0 0 1</code> <b>d1</b>")
    assert "Sort the rows by length first." in page
