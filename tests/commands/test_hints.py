"""What a newcomer types by mistake is answered with what to type instead."""

import pytest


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
