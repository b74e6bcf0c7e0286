"""The quick results are what their makers make today, and the README lists every result."""

from importlib import import_module
from pathlib import Path

import pytest

import coupsur
from results.__main__ import NAMES
from tests.reference import rows

RESULTS = Path(__file__).parents[2] / "results"
MAKERS = {name: import_module(f"results.makers.{name}") for name in NAMES}


@pytest.mark.parametrize("name", [name for name, maker in MAKERS.items() if getattr(maker, "QUICK", False)])
def test_a_quick_result_is_current(name, tmp_path):
    (made := tmp_path / name).mkdir()
    MAKERS[name].make(made)
    assert {file.name: file.read_text() for file in made.iterdir()} == {
        file.name: file.read_text() for file in (RESULTS / name).iterdir()
    }


def test_the_readme_lists_every_result():
    listed = (RESULTS / "README.md").read_text()
    files = [file for name in NAMES for file in (RESULTS / name).glob("*")]
    assert [file for file in files if f"`{file.name}`" not in listed] == []
    assert [name for name in NAMES if f"python -m results {name}" not in listed] == []


@pytest.mark.parametrize("name", ["bagh_chal_tiers", "au_coin_tiers"])
def test_the_whole_hunts_agree_with_the_reference(name):
    reference = rows(name)
    ours = coupsur.result(f"hunts/{name}.csv")[list(reference[0])].to_dict("records")
    assert [row for row in reference if row not in ours] == []


def test_an_unknown_result_gets_a_suggestion():
    with pytest.raises(coupsur.InputError, match=r"Did you mean 'hunts/starts\.csv'"):
        coupsur.result("hunts/start.csv")


def test_every_position_of_both_hunt_tables_was_verified():
    rows = coupsur.result("verification/hunts.csv")
    assert list(rows.game) == ["bagh-chal", "au-coin"]
    assert (rows.checked == rows.stored).all() and not rows.faults.any()
    for row in rows.itertuples():  # the record is of today's rules, and of all their tiers
        rules = coupsur.game(row.game).definition
        assert row.table.endswith(rules.fingerprint[:16])
        assert row.parts == len({rules.material(tier) for tier in rules.tiers()})
