"""A review of a game that is too large to prove."""

import pytest

from coupsur.commands.reports.values import _doubts

# White's second move loses two men.
TRAP = (
    '[GameType "20"]\n\n1. 32-28 {[%clock w0:05:00]} 18-23 2. 37-32 23-29 3. 34x23 17-22 4. 28x17 19x26 0-2\n'
)


@pytest.fixture
def review(tmp_path):
    (file := tmp_path / "trap.pdn").write_text(TRAP)
    return "review", "dames", "-r", "preset=international", file


def test_the_estimates_find_a_blunder(review, run):
    printed = run(*review, "--time", 5, status=3).stdout
    assert "<- the search prefers" in next(line for line in printed.splitlines() if " 37-32 " in line)


def test_the_json_keeps_its_names_and_calls_no_estimate_a_mistake(review, ask):
    rows = ask(*review, "--time", 3, status=3)["moves"]
    assert rows[0]["move"] == "d4-e5"
    assert {"estimate_before", "estimate", "preferred"} <= rows[-1].keys()  # promised, like all JSON fields
    assert not any(row["mistake"] or row["better"] or row["value"] for row in rows)
    assert rows[-1]["estimate"] > 0 and rows[-1]["preferred"] == rows[-1]["move"]


def test_only_a_clear_fall_is_remarked_on():
    played = {"move": "a", "preferred": "b", "value": None, "estimate_before": 0}
    changes = [{"estimate": -20}, {"estimate": -90}, {"estimate": -90, "preferred": "a"}]
    changes += [{"estimate": None, "value": "loss"}, {"estimate": None}]
    assert list(_doubts([played | its | {"ply": ply} for ply, its in enumerate(changes, start=1)])) == [2, 4]


def test_a_long_review_says_so_first(review, run, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("coupsur.analysis.reviews.Review", stop)
    assert "may take 2 min. --time" in run(*review, status=130).stderr
    assert "may take" not in run(*review, "--time", 5, status=130).stderr
