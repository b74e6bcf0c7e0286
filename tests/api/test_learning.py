"""`strategy --learn`. A reader with the naive rules follows what is printed."""

import re
from pathlib import Path

import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.learning import finder
from coupsur.solvers.learning.replay import Assignment, replay
from coupsur.solvers.learning.steps import NimSumRule
from tests.naive import rules_of
from tests.naive.grids import cells
from tests.naive.reader import Reader, moved
from tests.naive.solver import solve_game

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def nimbi(tmp_path_factory):
    return coupsur.learn("nimbi", tables=tmp_path_factory.mktemp("tables"))


def follow(name, lesson):
    reader = Reader(rules_of(name), lesson)
    assert reader.follow() > 0
    assert reader.used == set(range(1, lesson["diagrams"] + 1))


@pytest.mark.parametrize("last", ["loses", "wins"])
@pytest.mark.parametrize("options", ["rows=1,3,5,7", "rows=3,4,5", "rows=1,1,1", "most=2", "most=1"])
def test_nim_is_learnt_in_words(ask, last, options):
    lesson = ask("strategy", "nim", "--learn", "-r", f"last={last}", "-r", options)
    assert (lesson["diagrams"], lesson["verified"], lesson["basis"]) == (0, True, "proof")
    assert "nim-sum" in lesson["rule"] and ("The ending" in lesson["rule"]) == (last == "loses")
    follow("nim", lesson)


def test_rows_too_large_to_replay_say_so(ask):
    lesson = ask("strategy", "nim", "1000000", "2000000", "77", "--learn")
    assert (lesson["verified"], lesson["side"]) == (False, "first") and "Bouton" in lesson["replayed"]


def test_nimbi_takes_few_diagrams(nimbi):
    assert (nimbi.side, nimbi.value, nimbi.verified) == ("second", "win", True)
    assert 0 < nimbi.diagrams <= 70
    follow("nimbi", nimbi.to_dict())


def test_the_reader_loses_without_a_diagram(nimbi):
    lesson = nimbi.to_dict()
    with pytest.raises(AssertionError):
        Reader(rules_of("nimbi"), lesson | {"diagram_list": lesson["diagram_list"][:-1]}).follow()


def test_nimbi_fits_two_pages_and_a_phone(nimbi, browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.set_content(nimbi.html())
    assert page.locator("figure").count() == nimbi.diagrams
    assert page.locator("li").all_inner_texts() == [step["text"] for step in nimbi.steps]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for paper in ("A4", "Letter"):
        assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) <= 2


@pytest.mark.parametrize(
    ("name", "rules", "side", "has_step"),
    [
        ("nimbi", {"size": "3x3", "last": "wins"}, None, "mirror"),
        ("nimbi", {"size": "3x4"}, None, "twins"),
        ("nimbi", {"size": "3x3", "most": 2}, None, "balanced"),
        ("nimbi", {"board": "####/###./##../#...", "last": "wins"}, None, "twins balanced diagrams"),
        ("gratte-ciel", {"size": "4x4", "tiles": "32"}, None, "mirror"),
        ("queue-leu-leu", {}, "white", "diagrams"),
        ("queue-leu-leu", {}, "blue", "diagrams"),
        ("je-t-attrape", {"board": "B../.../W.W"}, None, "pairing"),
        ("dames", {"size": "4x4"}, None, "guard mirror diagrams"),
        ("loups-et-brebis", {"board": ".W./.../SSS", "fold": "a3,b3"}, None, "diagrams"),
        ("ours-et-chevres", {"size": "3x3", "goats": 4, "captures": 2}, None, "diagrams"),
    ],
    ids=str,
)
def test_other_games(name, rules, side, has_step):
    game = coupsur.game(name, **rules)
    lesson = coupsur.learn(game, side)
    assert lesson.verified and {step["step"] for step in lesson.steps} & set(has_step.split())
    follow(name, lesson.to_dict())
    if game.definition.endless_winner is None:
        value, _ = solve_game(rules_of(name), game)[str(game.start)]
        assert (lesson.value == "draw") == (value == "draw")


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("nimbi", {"size": "4x4", "last": "wins"}),
        ("nimbi", {"size": "3x4", "last": "wins"}),
        ("nimbi", {"size": "3x5", "last": "wins", "most": 2}),
        ("nimbi", {"board": "###.###/##...##", "last": "wins"}),
        ("gratte-ciel", {"size": "4x4", "tiles": "322"}),
    ],
    ids=str,
)
def test_a_mirror_that_is_only_argued_says_so_and_wins(monkeypatch, name, rules):
    monkeypatch.setattr(finder, "MOST_MOVES", 1)
    game, naive = coupsur.game(name, **rules), rules_of(name)
    lesson = coupsur.learn(game)
    [step] = lesson.steps
    assert (step["step"], lesson.verified) == ("copycat", False) and "too large to replay" in lesson.replayed
    assert lesson.side == ("first" if step["opening"] else "second")

    def is_symmetric(position):
        board = cells(position.split()[0])
        return moved(board, step["symmetries"][0]) == board

    left = [naive.moves(str(game.start), game.rules)[step["opening"]] if step["opening"] else str(game.start)]
    for position in left:
        for child in naive.moves(position, game.rules).values():
            [reply] = filter(is_symmetric, naive.moves(child, game.rules).values())
            left += [reply] * (reply not in left)
    assert len(left) > 2


def test_the_replay_refutes_wrong_rules():
    run, misere = start_run({}), coupsur.game("nim").definition
    normal = NimSumRule(coupsur.game("nim", last="wins").definition)
    task = Assignment(misere, misere.start, moves_first=False, must_win=True)
    assert replay(task, [NimSumRule(misere)], run).fault is None
    assert "ends badly" in replay(task, [normal], run).fault
    assert "no move" in replay(task._replace(moves_first=True), [NimSumRule(misere)], run).fault

    drawn = coupsur.game("queue-leu-leu").definition
    found = finder.find_rule(drawn, drawn.start, 0, None, run)
    task = Assignment(drawn, drawn.start, moves_first=True, must_win=False)
    assert replay(task, found.steps, run).fault is None
    assert "circles" in replay(task._replace(must_win=True), found.steps, run).fault


def test_a_game_of_ones_own(ask, run):
    lesson = ask("strategy", EXAMPLES / "countdown.py", "--learn")
    assert [its["position"] for its in lesson["diagram_list"]] == ["20", "16", "12", "8", "4"]
    assert "(5)" in run("strategy", EXAMPLES / "countdown.py", "--learn").stdout


def test_in_french(run, ask, tmp_path):
    assert "somme de Nim" in run("strategy", "nim", "--learn", "--lang", "fr").stdout
    out = tmp_path / "lesson.html"
    lesson = ask("strategy", "nimbi", "-r", "size=3x4", "--learn", "--lang", "fr", "--out", out)
    page = out.read_text("utf-8")
    assert lesson["out"] == str(out) and '<html lang="fr">' in page
    assert all(step["text"] in page for step in lesson["steps"]) and "Leave" not in page


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("nim --side first", 2, "Learn the side 'second'"),
        ("nimbi -r size=3x3 --side second", 2, "Learn the side 'first'"),
        ("nim 0 0", 2, "nothing to learn"),
        ("solitaire", 2, "is a puzzle"),
        ("jeu-de-l-oie", 2, "game of chance"),
        ("pile-ou-face-1 -r players=3", 2, "3 sides"),
        ("nim --smallest", 2, "no meaning with --learn"),
        ("nim --out lesson.csv", 2, "must end in .html"),
        ("bagh-chal", 3, "too large to learn"),
        ("nimbi -r size=9x9", 3, "too large to learn"),
    ],
)
def test_refusals(run, tmp_path, monkeypatch, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    assert message in run("strategy", *arguments.split(), "--learn", status=status).stderr
    assert not list(tmp_path.glob("lesson*"))
