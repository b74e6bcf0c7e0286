"""A refusal advises what works for its own command, and a repair reports what it leaves."""

import re

import pytest


@pytest.mark.parametrize("name", ["halte", "saut-des-kangourous"])
def test_the_tiers_that_stats_advises_can_be_solved(run, ask, monkeypatch, name):
    monkeypatch.setattr("coupsur.frames.advice._MOST_POSITIONS", 50_000)
    monkeypatch.setattr("coupsur.solvers.storage.store.Store.free_space", lambda _: 1 << 30)
    message = run("stats", name, status=3).stderr
    assert "--method" not in message
    assert ask("stats", name, "--where", re.search("--where '(.*?)'", message)[1])["tiers"]


@pytest.mark.parametrize(("name", "option"), [("golomb", "size"), ("moulin-a-neuf", "board")])
def test_where_no_tier_is_small_it_advises_a_smaller_game(run, tmp_path, name, option):
    for command in (["stats"], ["table", "--out", tmp_path / "t.parquet"]):
        message = run(*command, name, "--memory", "2GiB", status=3).stderr
        assert f"the option {option}" in message and "--method" not in message and "--where" not in message


def test_mending_the_only_part_reports_its_files(run, ask, tables):
    run("stats", "nimbi")
    sound = ask("verify", "nimbi")
    next(tables.glob("*/*/*/c.0")).write_bytes(b"damaged")
    mended = ask("verify", "nimbi", "--repair")
    assert [part["action"] for part in mended["mended"]] == ["solved again"]
    assert (mended["parts"], mended["files"], mended["bytes"]) == (1, sound["files"], sound["bytes"])
