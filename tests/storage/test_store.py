"""Stored tables: reused, whole or absent, and never trusted when damaged."""

import json
import shutil

import pytest
import zarr

import coupsur
from coupsur.solvers.general.exhaustive.retrograde import Retrograde
from coupsur.solvers.storage import chunks
from tests.faults import flip, only, truncate


@pytest.mark.parametrize("name", ["nim", "nimbi"])
def test_the_next_run_reuses_the_table(name, monkeypatch):
    first = coupsur.solve(name)
    monkeypatch.delattr(Retrograde, "solve")
    monkeypatch.delattr("coupsur.solvers.families.takeaway.table.solve_chunk")
    assert coupsur.solve(name).line == first.line


def test_other_rules_get_their_own_table():
    values = [coupsur.solve(coupsur.game("nim", rows="1,1", last=last)).value for last in ("loses", "wins")]
    assert values == ["win", "loss"]
    assert len(coupsur.tables()) == 2


def test_a_table_copied_from_other_rules_is_refused(tables):
    coupsur.solve("nim")
    theirs = only(tables, "nim-*")
    coupsur.solve(other := coupsur.game("nim", last="wins"))
    (ours,) = set(tables.iterdir()) - {theirs}
    shutil.copytree(theirs / "start", ours / "start", dirs_exist_ok=True)
    with pytest.raises(coupsur.DamagedTable, match="other rules"):
        coupsur.solve(other)


@pytest.mark.parametrize("remedy", [1, 3], ids=["repair", "remove"])
@pytest.mark.parametrize("harm", [flip, truncate, lambda path: path.unlink()])
@pytest.mark.parametrize(
    "file", ["*/manifest.json", "*/*/part.json", "*/*/entries/zarr.json", "*/*/entries/c.0"]
)
def test_damage_is_an_error_that_says_how_to_mend_it(run, tables, harm, file, remedy):
    run("solve", "nimbi")
    harm(only(tables, file))
    message = run("solve", "nimbi", status=1).stderr
    run(*message.split("`")[remedy].replace("GAME", "nimbi").split()[1:])
    assert "second player wins" in run("solve", "nimbi").stdout


def test_a_newer_format_is_refused_by_name(run, tables):
    run("solve", "nim")
    manifest = only(tables, "*/manifest.json")
    manifest.write_text(json.dumps({"format": 99, "seal": "of a kind that is not known yet"}))
    assert "format 99" in run("solve", "nim", status=1).stderr


def test_a_failed_write_leaves_no_part(run, tables, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(chunks.Chunked, "write", full)
        assert "No space left" in run("solve", "nimbi", status=1).stderr
    assert [path.name for path in tables.rglob("*") if path.is_file()] == ["manifest.json"]
    run("solve", "nimbi")


def test_a_solve_too_large_for_the_disk_is_refused(run, monkeypatch):
    monkeypatch.setattr("coupsur.solvers.storage.store.Store.free_space", lambda _: 1000)
    assert "of disk" in run("stats", "nimbi", "-r", "size=5x5", status=3).stderr


def test_plain_zarr_opens_an_array(tables):
    remoteness = coupsur.solve("nimbi").remoteness
    assert zarr.open_array(only(tables, "*/*/entries"), mode="r")[-1] == remoteness
    coupsur.solve("nim")
    assert zarr.open_array(only(tables, "*/start/keys"), mode="r")[-1].tolist() == [1, 3, 5, 7]


def test_tables_are_listed_and_removed(run, ask, tables):
    run("solve", "nim")
    run("solve", "nimbi")
    (tables / "my notes").mkdir()
    assert [row["game"] for row in ask("tables")["tables"]] == ["nim", "nimbi"]
    assert len(ask("tables", "--remove", "Marienbad")["removed"]) == 1
    run("tables", "--remove", "../tables", status=2)
    run("tables", "--remove", "all")
    assert [path.name for path in tables.iterdir()] == ["my notes"]
