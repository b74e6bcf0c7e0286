"""The explorer in Chromium. A small script stands in for Jupyter, which tests/api/test_jupyter.py runs for real."""

import re
import threading

import pytest

import coupsur
from coupsur.explorer import session, thinking
from coupsur.explorer.session import Session
from coupsur.model.limits import start_run
from tests.screens import SCREENS, screen

expect = pytest.importorskip("playwright.sync_api").expect

SMALL_HUNT = coupsur.game("bagh-chal", size="3x3", goats=4, captures=2)
JUPYTER = """async ([script, style]) => {
  document.head.innerHTML = `<meta name="viewport" content="width=device-width"><style>${style}</style>`;
  const widget = (await import(`data:text/javascript,${encodeURIComponent(script)}`)).default;
  let view = await readView(), draw;
  const model = { get: () => view, on: (_, deed) => (draw = deed), send };
  widget.render({ model, el: document.body.appendChild(document.createElement("div")) });
  (async () => {
    for (;;) {
      const next = await readView();
      if (JSON.stringify(next) !== JSON.stringify(view)) draw((view = next));
      await new Promise((wake) => setTimeout(wake, 30));
    }
  })();
}"""


def show(panel, *arguments, **limits):
    explorer = coupsur.explore(*arguments, **limits)
    panel.tab.expose_function("readView", lambda: explorer.view)
    panel.tab.expose_function("send", lambda message: explorer._receive(explorer, message, []))
    panel.tab.evaluate(JUPYTER, [explorer._esm, explorer._css])
    return explorer


@pytest.mark.parametrize(
    ("game", "clicks", "moves"),
    [
        (("nim", {}), "d3 a1", "d3 a1"),
        (("nimbi", {"size": "3x3"}), "a1 a2 a3  b3 b1  c2 c2", "a1-a3 b1-b3 c2"),
        (("solitaire", {"board": "triangle"}), "b1 a3 a5", "a3xa5"),
        (("bagh-chal", SMALL_HUNT.rules), "b3 a3 c3", "b3"),
        (("golomb", {"size": "4x5"}), "c1 a1 b1 e1 d1", "I:a1b1c1d1e1"),
    ],
)
def test_clicks_make_moves(game, clicks, moves, browser):
    with screen(browser, "phone") as panel:
        explorer = show(panel, coupsur.game(game[0], **game[1]))
        panel.click(clicks)
        expect(panel.played).to_have_text(f"Played: {moves}")
        assert (explorer.moves, explorer.position) == (
            moves.split(),
            explorer.position.game.start.play(*moves.split()),
        )


@pytest.mark.parametrize("width", SCREENS)
def test_setting_up_changes_only_what_was_changed(width, browser):
    with screen(browser, width) as panel:
        explorer = show(panel, coupsur.game("nimbi", size="3x3"))
        panel.click("a1 a3")
        for leave, clicks in (("Done", ""), ("Done", "b2 b2"), ("Cancel", "b2")):
            panel.press("Set up")
            expect(panel.tab.get_by_label("To move")).to_have_value("second")
            panel.click(clicks)
            panel.press(leave)
            expect(panel.status).to_contain_text("Second to move")
            assert (explorer.moves, str(explorer.position)) == (["a1-a3"], ".oo/.oo/.oo")

        panel.press("Set up")
        panel.click("b2 c2")
        panel.press("Back")
        expect(panel.position).to_have_value(".oo/..o/.oo")
        assert explorer.moves == ["a1-a3"]
        panel.position.fill("oo/oo")
        panel.press("Done")
        expect(panel.error).to_contain_text("it has 2 ranks")
        expect(panel.position).to_have_value("oo/oo")
        panel.position.press("Escape")
        expect(panel.position).to_have_value(".oo/..o/.oo")
        panel.position.fill("oo./.../...")
        panel.click("c3")
        panel.press("Done")
        expect(panel.status).to_have_text("Second to move: win in 2.")
        assert (explorer.moves, str(explorer.position)) == ([], "ooo/.../...")

        panel.press("Set up")
        panel.tab.get_by_label("To move").select_option("first")
        panel.press("Done")
        expect(panel.status).to_have_text("First to move: win in 2.")


def test_the_side_and_the_captures_are_set_up(browser):
    with screen(browser, "phone") as panel:
        explorer = show(panel, SMALL_HUNT)
        expect(panel.board).to_contain_text("4 left to drop")
        panel.press("Set up")
        panel.click("b2")
        panel.tab.get_by_label("To move").select_option("bears")
        panel.tab.get_by_label("Captured").select_option("1")
        panel.press("Done")
        expect(panel.status).to_contain_text("Bears to move")
        expect(panel.board).to_contain_text("goats: 2 left to drop")
        expect(panel.board).to_contain_text("1 captured")
        assert str(explorer.position) == "B.B/.G./B.B b 1"
        panel.press("Set up")
        panel.press("Clear")
        panel.press("Done")
        expect(panel.error).to_contain_text("impossible position")
        expect(panel.position).to_have_value(".../.../... b 1")


def test_a_pentomino_is_put_down_in_five_clicks_and_taken_off_in_one(browser):
    with screen(browser, "desktop") as panel:
        explorer = show(panel, coupsur.game("golomb", size="4x5"))
        panel.press("Set up")
        panel.click("a1 b1 c1 d1 e1  a2 a3 a4 b2 c2")
        expect(panel.position).to_have_value("V..../V..../VVV../IIIII")
        panel.click("c1")
        panel.press("Done")
        expect(panel.status).to_contain_text("Second to move")
        assert str(explorer.position) == "V..../V..../VVV../....."


def test_the_keyboard_keeps_its_focus(browser):
    with screen(browser, "desktop") as panel:
        show(panel, "nim")
        panel.moves.first.focus()
        panel.tab.keyboard.press("Enter")
        expect(panel.status).to_contain_text("Second to move: win")
        expect(panel.tab.locator(".coupsur-moves button:focus")).to_have_count(1)
        back = panel.tab.get_by_role("button", name="Back")
        back.press("Enter")
        expect(panel.played).to_be_hidden()
        expect(back).to_be_focused()


def test_the_board_answers_while_the_solver_is_held_up(browser, monkeypatch):
    """All the clicks come before the first answer, and each is taken in the position that it was meant for."""
    monkeypatch.setattr(thinking, "_EARLY_ROUNDS", ())
    with screen(browser, "desktop") as panel:
        explorer = show(panel, "dames", time=0.2)
        with explorer._solver_lock:
            panel.tab.evaluate(
                """(cells) => cells.forEach((cell) => document.querySelector(`[data-cell=${cell}]`)
                    .dispatchEvent(new Event("click", { bubbles: true })))""",
                ["c3", "d4", "b6", "a5", "g3", "h4"],
            )
            expect(panel.played).to_have_text("Played: c3-d4 b6-a5 g3-h4")
            expect(panel.note).to_have_text("Thinking…")
            expect(panel.error).to_be_hidden()
            assert panel.labels() == {}
        expect(panel.note).to_have_text(re.compile(r"^Estimate, not a proof: \S+ looks best, with a score"))
        expect(panel.status).to_have_text("Black to move: not proven.")
        assert set(panel.labels().values()) == {"?"}
        expect(panel.tab.get_by_role("button", name="Think longer")).to_be_visible()


def test_a_move_cuts_a_long_search_short(monkeypatch):
    """Left alone, the second round would take an hour."""
    monkeypatch.setattr(thinking, "_EARLY_ROUNDS", (0.02,))
    explored, is_searching = (
        Session(coupsur.game("dames").start, start_run({"time": "1h"})),
        threading.Event(),
    )

    def watched(analyst, position, seconds):
        for stage in thinking.appraisals(analyst, position, seconds):
            yield stage
            is_searching.set()

    monkeypatch.setattr(session, "appraisals", watched)
    thinker = threading.Thread(target=explored.think, daemon=True)
    thinker.start()
    assert is_searching.wait(60)
    explored.act("set", "/".join(["_._._._.", "._._._._"] * 3 + ["_B_._._.", "W_._._._"]) + " w")
    thinker.join(60)
    assert not thinker.is_alive()
    assert (explored.view()["status"], explored.view()["error"]) == ("White to move: win in 1.", "")


def test_a_closed_explorer_thinks_no_more():
    explored = Session(coupsur.game("nim").start, start_run({}))
    explored.act("play", "d2")
    explored.close()
    explored.think()
    assert {move["label"] for move in explored.view()["moves"]} == {""}


def test_a_notebook_without_a_kernel_shows_the_labels():
    content, _ = coupsur.explore("nim", "2")._repr_mimebundle_()
    assert re.findall(r">([WL]\d)<", content["image/svg+xml"]) == ["W2", "L1"]


def test_a_limit_met_in_the_background_is_shown(monkeypatch):
    explored = Session(coupsur.game("nim").start, start_run({"memory": "64MiB"}))
    explored.act("play", "d2")

    def refuse(position):
        raise coupsur.LimitError("too large")

    monkeypatch.setattr(explored._trail[-1].analyst, "move_rows", refuse)
    explored.think()
    view = explored.view()
    assert (view["error"], view["thinking"], len(view["moves"])) == ("too large", False, 14)
