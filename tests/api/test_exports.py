"""Every format holds the values that the DataFrame has, whatever types pandas gave its columns."""

import json

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet
import pytest

import coupsur
from coupsur.formats.exports import write_batches

ABOUT = {"game": "nim", "rules": {}}
READERS = {
    "parquet": pd.read_parquet,
    "csv": lambda path: pd.read_csv(path, engine="pyarrow"),  # pandas 2 rounds with its own parser
    "xlsx": pd.read_excel,
    "jsonl": lambda path: pd.DataFrame(map(json.loads, path.read_text().splitlines())),
}


@pytest.fixture(params=READERS)
def path(request, tmp_path):
    return tmp_path / f"out.{request.param}"


def cells(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def read(path):
    return cells(READERS[path.suffix[1:]](path))


@pytest.mark.parametrize("dtype", ["float64", "Float64", object])
def test_floats_come_back_exactly(path, dtype):
    random = np.random.default_rng(0)
    odds = [0.1 + 0.2, 1 - 2**-53, 5e-324, 1e-5, 0.0, 1.0, None, *random.random(300) ** 40]
    frame = pd.DataFrame({"row": range(len(odds)), "odds": pd.Series(odds, dtype=dtype)})
    write_batches(iter([frame]), path, ABOUT)
    assert read(path) == {"row": list(range(len(odds))), "odds": odds}


def test_text_kept_as_objects_may_start_empty_or_missing(path):
    frame = pd.DataFrame({"row": range(3), "to_move": pd.Series([None, "white", "é/\\/"], dtype=object)})
    for batches in ([frame[:0], frame], [frame[:1], frame[1:]]):
        write_batches(iter(batches), path, ABOUT)
        assert read(path) == cells(frame)


@pytest.mark.parametrize("path", ["xlsx", "jsonl"], indirect=True)
def test_infinity_is_left_blank_where_the_format_has_none(path):
    write_batches(iter([pd.DataFrame({"row": [0, 1], "turns": [np.inf, 2.5]})]), path, ABOUT)
    assert read(path)["turns"] == [None, 2.5]


def test_json_lines_have_one_form_with_floats_and_without(tmp_path):
    frame = pd.DataFrame(
        {
            "position": pd.array(['é/"\\/', None], "string"),
            "value": pd.Categorical(["win", None]),
            "remoteness": pd.array([10**18 + 1, None], "Int64"),
            "proven": [True, False],
        }
    )
    write_batches(iter([frame, frame.assign(odds=0.5)]), path := tmp_path / "out.jsonl", ABOUT)
    lines = path.read_text().splitlines()
    assert [line.replace(',"odds":0.5', "") for line in lines[2:]] == lines[:2]


def test_a_table_with_a_column_of_text(run, path):
    run("table", "dames", "-r", "size=4x4", "--where", "pieces<=2", "--out", path)
    assert read(path) == cells(coupsur.table(coupsur.game("dames", size="4x4"), "pieces<=2"))


def test_a_table_with_no_row_keeps_its_types(tmp_path):
    game, path = coupsur.game("dames", size="4x4"), tmp_path / "none.parquet"
    assert coupsur.export_table(game, path, "pieces<=2 and remoteness>999")["rows"] == 0
    assert pyarrow.null() not in pyarrow.parquet.read_schema(path).types


def test_a_table_of_odds(run, path):
    run("table", "face-du-de", "--out", path)
    table, written = cells(coupsur.table("face-du-de")), read(path)
    assert written.keys() == table.keys()
    assert all(written[name] == table[name] for name in table.keys() - {"position", "best_move"})


def test_a_sweep_of_odds_with_a_refused_row(run, path):
    goals = [f"--vary=goal={goal}" for goal in (2, 4, 5)]
    printed = run("sweep", "face-du-de", "3 1 second", *goals, "--out", path, "--json", status=2).stdout
    rows, written = [json.loads(line) for line in printed.splitlines()], read(path)
    for name in ("expected_turns", "error"):
        assert written[name] == [row.get(name) for row in rows]


def test_a_workbook_that_is_stopped_spends_no_time_on_zipping_its_rows(tmp_path, monkeypatch):
    zipped = []
    monkeypatch.setattr("xlsxwriter.Workbook.close", lambda book: zipped.append(book.filename))

    def batches():
        yield pd.DataFrame({"position": ["1 2 3"]})
        raise coupsur.TimeUp("stopped")

    with pytest.raises(coupsur.TimeUp):
        write_batches(batches(), tmp_path / "out.xlsx", ABOUT)
    assert zipped == []
    assert list(tmp_path.iterdir()) == []
