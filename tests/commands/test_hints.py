"""What a newcomer types by mistake is answered with what to type instead."""

from pathlib import Path

import pytest

import coupsur


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("learn nimbi", "strategy GAME --learn"),
        ("page nimbi --learn", "strategy GAME --learn"),
        ("hint atout", "coupsur analyse GAME"),
        ("help nimbi", "coupsur rules GAME"),
        ("nimbi", "coupsur rules nimbi"),
        ("reveiw dames", "Did you mean 'review'?"),
        ("zzz", "No such command 'zzz'.\n"),
        ("solve klondike --file table.txt", "in place of the position"),
        ("solve nim --nothing", "No such option"),
        ("review club.pdn", "`dames club.pdn`"),
        ("review dames other.pdn", "there is no file 'other.pdn'"),
        ("check mine", "give its file: mine.py"),
        ("solve solitaire table.txt", "is called klondike"),
        ("solve solitaire stock: AS", "is called klondike"),
    ],
)
def test_a_slip_is_told_what_to_type(typed, hint, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("club.pdn", "mine.py", "table.txt"):
        (tmp_path / name).write_text("stock: ??*24\nc1: AS\n")
    assert hint in run(*typed.split(), status=2).stderr


def test_a_long_strategy_points_to_a_rule_to_learn(run):
    assert "--learn" in run("strategy", "nimbi").stdout
    assert "--learn" not in run("strategy", "nim", "1 2").stdout


COLUMNS = "c1: KS c2: ?? 8S c3: ??*2 KD c4: ??*3 3H c5: ??*4 JC c6: ??*5 4S c7: ??*6 QD"
ATOUT = "hand1: AS 3H 7D trump: 5C"


@pytest.mark.parametrize(
    ("name", "position", "hint"),
    [
        ("klondike", f"stock: ??*22 {COLUMNS}", "that is 2 too few\n"),
        ("klondike", f"stock: ??*25 {COLUMNS}", "that is 1 too many"),
        ("klondike", COLUMNS, "24 too few. No stock is given"),
        ("atout", "AS 3H 7D", "`hand1: AS 3H 7D`. The piles are hand1, hand2, trump, trick, won1"),
        ("atout", f"{ATOUT} played: 2S 4S", "after won1: and won2:"),
    ],
)
def test_cards_that_do_not_add_up_are_told_how_to(name, position, hint, run):
    assert hint in run("solve", name, position, status=2).stderr


def test_the_card_that_is_led_may_be_on_the_table():
    game = coupsur.game("atout")
    assert game.position(f"{ATOUT} table: KD") == game.position(f"{ATOUT} trick: KD")


def test_a_card_that_is_drawn_is_asked_for(run):
    assert "name it as the next move" in run("solve", "atout", ATOUT, "--play", "7D 4S").stdout
    assert "name it as the next move" not in run("solve", "atout", ATOUT, "--play", "7D 4S 2D").stdout


def test_a_patience_in_progress_says_whether_it_can_be_won(run):
    question = "odds", "klondike", "-r", "ranks=3", "stock: ??*9 c1: 3S c2: ?? AD", "--games", 20
    assert "It can still be won" in run(*question).stdout
    assert "It can still be won" not in run(*question, "--open").stdout


WHIST = Path(__file__).parents[2] / "examples" / "mini_whist.py"


@pytest.mark.parametrize(
    ("read", "hint"),
    [("PAIRS", "must be a tuple or a NumPy array"), ("combinations", "as a constant of the file")],
)
def test_what_a_kernel_cannot_read_has_a_remedy(read, hint, run, tmp_path):
    (file := tmp_path / "game.py").write_text(WHIST.read_text().replace("len(DEALS)", f"len({read})"))
    assert hint in run("check", file, status=2).stderr


def test_the_example_with_hands_answers_from_one_hand(ask):
    one, other = (ask("solve", WHIST, f"JH+KS {hand} - - 0-0 first") for hand in ("QH+QS", "KH+JS"))
    assert one["margin"] == pytest.approx(other["margin"]) and one["best_move"] == other["best_move"] == "KS"
