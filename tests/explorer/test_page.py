"""The page of one file, in Chromium: its moves, values and pictures are those of the rules and the solver."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import coupsur
from coupsur.answers.solution import value_text
from coupsur.explorer import page_scores
from coupsur.explorer.page_graph import GraphSize, merges_images
from coupsur.games.contract.rules import words
from coupsur.games.families.grid.bulk_writing import written
from coupsur.render.layers import is_drawn_whole
from coupsur.render.positions import picture
from tests.screens import SCREENS, screen

expect = pytest.importorskip("playwright.sync_api").expect

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL_HUNT = {"size": "3x3", "goats": 4, "captures": 2}
# A game, its rules, a position and a depth. Each differs in how its moves, turns, pictures or values are stored.
KINDS = {
    "heaps": ("nim", {}, "2 9 4 1 3", None),
    "symmetry": ("nimbi", {}, None, None),
    "several words": ("nimbi", {"size": "2x34"}, f"oo{'.' * 26}ooo.../{'.' * 30}o.oo", None),
    "cycles": ("queue-leu-leu", {}, None, None),
    "puzzle": ("solitaire", {"board": "triangle"}, None, None),
    "endless play loses": ("ours-et-chevres", SMALL_HUNT, None, None),
    "tiles": ("golomb", {"size": "4x4"}, None, None),
    "searched book": ("golomb", {"size": "4x5"}, None, 1),
    "book": ("bagh-chal", SMALL_HUNT, None, 3),
    "user's board": (EXAMPLES / "tic_tac_toe.py", {}, None, None),
    "points": (EXAMPLES / "kalah.py", {"pits": 3, "seeds": 2}, None, None),
    "three sides": ("pile-ou-face-3", {"side": 2, "players": 3, "marbles": 1, "rim": "open"}, None, None),
    "chains of captures": ("saut-des-puces", {}, "W_._./_.W._/__B__/_.B._/._._. w", None),
    "figure": ("tangram", {}, "L:a3c3c5", None),
}

QUICK = (
    "heaps",
    "symmetry",
    "several words",
    "puzzle",
    "endless play loses",
    "searched book",
    "points",
    "chains of captures",
)

# Plays seeded lines through the page's own buttons, and gives all that it showed at each step.
WANDER = """([lines, plies]) => {
  let seed = 1;
  const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const one = (name) => document.querySelector(`.coupsur-${name}`);
  return Array.from({ length: lines }, () => {
    one("restart").click();
    const steps = [];
    while (steps.length < plies) {
      const buttons = [...one("moves").children];
      const svg = one("picture").firstElementChild.cloneNode(true);
      svg.lastElementChild.remove();
      const chosen = buttons[random(buttons.length)];
      steps.push({
        position: one("position").value, status: one("status").textContent, note: one("note").textContent,
        moves: buttons.map((button) => button.textContent), svg: svg.outerHTML, chosen: chosen?.dataset.move,
      });
      if (!chosen) break;
      chosen.click();
    }
    return steps;
  });
}"""

# Plays at random against the computer, whose pauses are skipped, and gives each game's moves and last words.
CHALLENGE = """async (games) => {
  let seed = 1, reply;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  Math.random = random;
  window.setTimeout = (deed, _, moves) => (reply = () => deed(moves));
  const one = (name) => document.querySelector(`.coupsur-${name}`);
  window.clearTimeout = () => (reply = null);
  document.querySelector("[aria-pressed=true]").click();
  return Array.from({ length: games }, () => {
    one("restart").click();
    for (let buttons; (buttons = one("moves").children).length || reply; ) {
      reply ? reply() : buttons[Math.floor(random() * buttons.length)].click();
    }
    return [one("played").textContent.split(" ").slice(1), one("status").textContent];
  });
}"""


def visit(panel, folder, game, position=None, *, mode="Explore", **options):
    facts = coupsur.export_page(game, folder / "game.html", position, **options)
    panel.tab.goto((folder / "game.html").as_uri())
    panel.press(mode)
    return facts


def shapes(svg):
    """In any order, since the page lays the cells' targets down first. Its size is that of its largest picture."""
    found = [(one.tag, sorted(one.attrib.items()), one.text) for one in ElementTree.fromstring(svg)]
    return sorted((shape for shape in found if not shape[0].endswith(("title", "defs"))), key=str)


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[] if kind in QUICK else pytest.mark.long) for kind in KINDS]
)
def test_random_lines_agree_with_the_rules_and_the_solver(kind, browser, tmp_path):
    name, rules, start, depth = KINDS[kind]
    root = coupsur.game(name, **rules).position(start)
    with screen(browser, "desktop") as panel:
        facts = visit(panel, tmp_path, root, depth=depth)
        lines = panel.tab.evaluate(WANDER, [6, 16])
    assert (facts["whole"], facts["depth"], facts["basis"]) == (depth is None, depth, "proof")
    solution = coupsur.solve(root, method="exhaustive" if kind in ("tiles", "several words") else "auto")
    for line in lines:
        position = root
        for ply, step in enumerate(line):
            assert step["position"] == str(position)
            drawn = picture(root.game.definition, position.state, badges={})
            assert kind in ("heaps", "points") or shapes(step["svg"]) == shapes(drawn)
            rows = solution._analyst.move_rows(position)
            if position.is_over:
                assert step["moves"] == []
                assert len(root.game.sides) == 1 or (position.winner or "a draw") in step["status"]
                break
            status = solution._analyst.status(position, rows)
            # At the edge of a book, a search may have proven the value and not the remoteness.
            assert step["status"] in (status, step["note"] and re.sub(r" in \d+", "", status))
            if step["note"]:
                assert "book ends here" in step["note"] and ply >= depth and step["moves"] == []
                break
            assert sorted(step["moves"]) == sorted(f"{row['move']}  {value_text(row)}" for row in rows)
            assert [move.split("  ")[1] for move in step["moves"]] == list(map(value_text, rows))
            position = position.play(step["chosen"])


@pytest.mark.parametrize(
    ("name", "rules", "side", "results"),
    [
        ("nim", {}, "first", {"second"}),  # Bouton: 1, 3, 5, 7 is lost
        ("nimbi", {}, "first", {"second"}),  # HAKMEM item 74
        ("queue-leu-leu", {"diagonals": "yes"}, "blue", {"white"}),  # Tapatan is won from the centre
        ("queue-leu-leu", {}, "white", {"blue", None}),
        (EXAMPLES / "tic_tac_toe.py", {}, "o", {"x", None}),
    ],
)
def test_the_computer_never_gives_up_the_value(name, rules, side, results, browser, tmp_path):
    game = coupsur.game(name, **rules)
    with screen(browser, "desktop") as panel:
        visit(panel, tmp_path, game, mode=f"Play as {side}")
        games = panel.tab.evaluate(CHALLENGE, 30)
    assert len({tuple(moves) for moves, _ in games}) > 10
    for moves, status in games:
        match = coupsur.Match(game).play(*moves)
        assert match.is_over and match.winner in results
        assert status.endswith(f"Winner: {match.winner}." if match.winner else "a draw.")


@pytest.mark.parametrize("width", SCREENS)
def test_playing_and_exploring_nimbi(width, browser, tmp_path):
    with screen(browser, width) as panel:
        facts = visit(panel, tmp_path, "nimbi")
        assert facts["bytes"] < 200_000
        expect(panel.tab.locator("header")).to_contain_text("holds the whole game")
        expect(panel.help).to_contain_text("W wins, D draws, L loses")
        assert panel.tab.locator('[data-cell="a1"]').bounding_box()["width"] >= 44
        panel.click("a1 a2 a3")  # the run could still go on to a4
        expect(panel.played).to_be_hidden()
        expect(panel.tab.locator(".coupsur-meant button")).to_have_text(re.compile("Play a1-a3 "))
        panel.click("a3  b1 b2 b3 b4  c1 c3  d2 d2")
        expect(panel.played).to_have_text("Played: a1-a3 b1-b4 c1-c3 d2")

        panel.press("Restart")
        panel.press("Play as second")
        expect(panel.status).to_have_text("Second to move. Your move.")
        assert panel.labels() == {} and "win" not in "".join(panel.moves.all_inner_texts())
        after_opening = panel.position.input_value()
        panel.moves.first.click()
        expect(panel.played).to_have_text(re.compile(r"Played: \S+ \S+ \S+"))
        panel.press("Back")
        expect(panel.position).to_have_value(after_opening)


def test_a_label_is_the_best_move_through_its_cell(browser, tmp_path):
    """Here the only win takes a whole row, so the middle counters win too."""
    position = coupsur.game("nimbi").position("o.../..../..../oooo")
    rows = coupsur.solve(position).analyse()
    assert rows[rows["value"] == "win"]["move"].tolist()[0] == "a1-d1"
    with screen(browser, "desktop") as panel:
        visit(panel, tmp_path, position)
        assert [panel.labels()[cell] for cell in ("a1", "b1", "c1", "d1")] == ["W2"] * 4


def test_a_label_on_the_far_end_of_a_run_is_the_move_that_it_plays(browser, tmp_path):
    """The whole row wins, but a click on c1 after a1 plays a1-c1, which loses."""
    with screen(browser, "desktop") as panel:
        visit(panel, tmp_path, "nimbi", "o.../..../..../oooo")
        panel.click("a1")
        assert {cell: label[0] for cell, label in panel.labels().items()}.items() >= {
            "b1": "W",
            "c1": "L",
            "d1": "W",
        }.items()
        panel.click("c1")
        expect(panel.status).to_contain_text("Second to move: win")


def test_the_keyboard_plays_and_keeps_its_focus(browser, tmp_path):
    with screen(browser, "desktop") as panel:
        visit(panel, tmp_path, EXAMPLES / "tic_tac_toe.py")
        for key in ("Tab", "ArrowRight", "ArrowDown", "Enter", "ArrowDown", "Space"):
            panel.tab.keyboard.press(key)
        expect(panel.played).to_have_text("Played: b2 b1")
        expect(panel.board).to_be_focused()
        panel.moves.first.focus()
        for _ in range(2):
            panel.tab.keyboard.press("Enter")
        expect(panel.played).to_have_text(re.compile(r"b2 b1 \w\w \w\w$"))
        expect(panel.moves.first).to_be_focused()


def test_endless_play_ends_as_the_rules_say(browser, tmp_path):
    game = coupsur.game("ours-et-chevres", **SMALL_HUNT)
    with screen(browser, "desktop") as panel:
        visit(panel, tmp_path, game, "B.B/GGG/B.B g 1")
        line = panel.tab.evaluate(WANDER, [20, 12])
        steps = next(steps for steps in line if len({step["position"] for step in steps}) < len(steps))
        panel.press("Restart")
        seen = []
        for step in steps:
            if step["position"] in seen:
                break
            seen.append(step["position"])
            panel.tab.locator(f'.coupsur-moves [data-move="{step["chosen"]}"]').click()
        expect(panel.status).to_contain_text("to move")
        panel.press("Play as goats")
        expect(panel.status).to_have_text("The position has come 2 times. Game over. Winner: bears.")


@pytest.mark.parametrize("width", SCREENS)
def test_a_book_says_where_it_ends_in_french(width, browser, tmp_path):
    with screen(browser, width) as panel:
        visit(panel, tmp_path, coupsur.game("bagh-chal", **SMALL_HUNT), depth=1, lang="fr", mode="Explorer")
        expect(panel.tab.locator("header")).to_contain_text("s'arrête au demi-coup 1")
        expect(panel.board).to_contain_text("4 à poser")
        assert {label[0] for label in panel.labels().values()} <= set("GNP")
        panel.click("b3")
        expect(panel.note).to_contain_text("s'arrête ici")
        expect(panel.board).to_contain_text("3 à poser")
        expect(panel.moves).to_have_count(0)


def test_a_french_page_has_french_sides_legends_and_rules(browser, tmp_path):
    with screen(browser, "phone") as panel:
        visit(
            panel,
            tmp_path,
            coupsur.game("bagh-chal", **SMALL_HUNT),
            "B.B/.G./B.B b 1",
            lang="fr",
            mode="Explorer",
        )
        expect(panel.status).to_contain_text("au trait : gain en 3")
        assert not re.search(r"\b(the|to|move|bears|captured|win)\b", panel.tab.inner_text("body").lower())


def test_a_search_that_proves_nothing_claims_nothing(browser, tmp_path):
    with screen(browser, "phone") as panel:
        facts = visit(panel, tmp_path, "dames", depth=1, time=0.05)
        assert (facts["basis"], facts["unproven_moves"], facts["moves"]) == ("search", 7, 7)
        expect(panel.tab.locator("header")).to_contain_text("play is not perfect")
        expect(panel.status).to_have_text("White to move: not proven.")
        assert set(panel.labels().values()) == {"?"}


def test_a_searched_book_goes_on_while_its_plies_are_proven(tmp_path, monkeypatch):
    game = coupsur.game("golomb", size="4x5")
    two_plies = coupsur.export_page(game, tmp_path / "asked.html", depth=2)
    monkeypatch.setattr(page_scores, "LARGEST_PAGE", GraphSize(two_plies["positions"], 10**6))
    monkeypatch.setattr(page_scores, "USUAL_SEARCHED_BOOK", GraphSize(100, 10**6))
    assert coupsur.export_page(game, tmp_path / "found.html", time="1h")["depth"] == 2
    assert (tmp_path / "found.html").read_bytes() == (tmp_path / "asked.html").read_bytes()


def test_a_users_words_stay_text(browser, tmp_path):
    awkward = "</script><b>&amp;$'"
    source = (EXAMPLES / "countdown.py").read_text().replace('f"take{', f'f"{awkward}{{')
    source = source.replace("Take one,", awkward).replace(
        '"countdown"', '"countdown"\n    sides = ("<i>", "b")'
    )
    (tmp_path / "game.py").write_text(source)
    with screen(browser, "desktop") as panel:
        visit(panel, tmp_path, tmp_path / "game.py")
        panel.moves.first.click()
        expect(panel.played).to_have_text(f"Played: {awkward}1")
        expect(panel.tab.locator("details")).to_contain_text(awkward)
        expect(panel.tab.locator("b, i")).to_have_count(0)


def test_a_game_that_does_not_fit_gets_the_plies_that_do(run, ask, tmp_path, monkeypatch):
    """Up to symmetry, tic-tac-toe has 1, 3, 12, 38, 108 and 174 positions after 0 to 5 plies."""
    monkeypatch.setattr(page_scores, "LARGEST_PAGE", GraphSize(200, 10_000))
    monkeypatch.setattr(page_scores, "USUAL_BOOK", GraphSize(60, 10_000))
    command = ["page", EXAMPLES / "tic_tac_toe.py", "--out", tmp_path / "t.html"]
    facts = ask(*command)
    assert (facts["whole"], facts["depth"], facts["positions"]) == (False, 3, 1 + 3 + 12 + 38)
    assert "an opening book that ends at ply 4, with 162 positions" in run(*command, "--depth", 4).stdout
    kept = (tmp_path / "t.html").read_bytes()
    assert "Use --depth 4" in run(*command, "--depth", 5, status=coupsur.LimitError.exit_status).stderr
    assert (tmp_path / "t.html").read_bytes() == kept


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["peur-du-3"], "is a game of chance"),
        (["nim", "--depth", "0"], "at least 1"),
        (["nim", "0 0"], "the game is over"),
        (["queue-leu-leu", "--values-only"], "needs remoteness"),
        (["nim", "--out", "nim.pdf"], "is a .html file"),
    ],
)
def test_what_is_refused(arguments, message, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in run("page", "--out", "game.html", *arguments, status=2).stderr
    assert not list(tmp_path.glob("*.*"))


def test_nimbi_is_drawn_and_written_as_a_plain_board():
    """Its own methods, which serve boards of several words, must not cost it the bulk forms."""
    rules = coupsur.game("nimbi", size="3x3").definition
    assert merges_images(rules) and not is_drawn_whole(rules)
    assert written(rules, words([rules.start]))[0].tobytes() == b"ooo/ooo/ooo"
    assert not merges_images(coupsur.game("nimbi", size="9x9").definition)
