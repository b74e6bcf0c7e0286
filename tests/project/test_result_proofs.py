"""Every start that results/ proves by search is in the index of proofs, and each proof there holds."""

from pathlib import Path

import pytest

import coupsur
from results.makers import proofs

FOLDER = Path(__file__).parents[2] / "results" / "proofs"
INDEX = coupsur.result("proofs/index.csv").fillna({"winner": ""}).to_dict("records")
CHECKED = [row for row in INDEX if row["status"] == "checked"]
QUICK_BYTES = 10_000


def test_the_index_has_every_start_and_every_file():
    starts = proofs.starts()
    assert [{key: row[key] for key in starts[0]} for row in INDEX] == starts
    assert {path.name for path in FOLDER.glob("*.json")} <= {row["file"] for row in CHECKED}


@pytest.mark.parametrize(
    "row",
    [
        pytest.param(row, id=Path(row["file"]).stem, marks=[pytest.mark.long] * (row["bytes"] > QUICK_BYTES))
        for row in CHECKED
    ],
)
def test_a_proof_holds_for_its_start(row):
    found = proofs.check(row, FOLDER / row["file"])
    assert found == {key: row[key] for key in found}
    assert found["bytes"] <= proofs.MOST_BYTES
