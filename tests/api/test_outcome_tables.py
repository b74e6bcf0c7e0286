import pandas as pd
import pytest

import coupsur
from tests.naive.main import nimbi as naive
from tests.naive.solver import solve_game

READERS = {
    "parquet": pd.read_parquet,
    "csv": pd.read_csv,
    "xlsx": pd.read_excel,
    "jsonl": lambda path: pd.read_json(path, lines=True),
}


@pytest.mark.parametrize("size", ["3x3", "3x4"])
def test_every_row_equals_a_naive_solver(size):
    game = coupsur.game("nimbi", size=size)
    table, truth = coupsur.solve(game).table(), solve_game(naive, game)
    assert list(table) == ["position", "value", "remoteness", "best_move", "counters"]
    assert (table.value.dtype, table.remoteness.dtype) == ("category", "Int64")
    assert len(table) == len(truth)
    assert {row.position: (row.value, row.remoteness) for row in table.itertuples()} == truth
    for row in table[table.counters > 0].itertuples():
        assert truth[naive.moves(row.position, game.rules)[row.best_move]][1] == row.remoteness - 1


@pytest.mark.parametrize("suffix", READERS)
def test_pandas_reads_each_export(run, tmp_path, suffix):
    run("table", "nim", "--out", path := tmp_path / f"nim.{suffix}")
    table = coupsur.table("nim")
    pd.testing.assert_frame_equal(READERS[suffix](path).astype(table.dtypes), table)
    assert len(table) == 384


def test_parquet_keeps_the_rules(tmp_path):
    coupsur.export_table("nim", path := tmp_path / "nim.parquet")
    assert pd.read_parquet(path).attrs == {
        "game": "nim",
        "rules": {"rows": "1,3,5,7", "last": "loses"},
        "basis": "proof",
    }


@pytest.mark.parametrize(
    "where",
    [
        "counters <= 3",
        "2 < counters < 5 and value == 'loss'",
        "counters == 1 | remoteness > 12",
        "not (counters in [1, 2]) & value != 'win'",
        "best_move == 'd7' or position == '1 1 1 0'",
        "counters % 2 == 0 and remoteness >= counters - 1",
        "remoteness > 99",
    ],
)
def test_where_equals_a_pandas_query(where):
    expected = coupsur.table("nim").query(where, engine="python")
    assert list(coupsur.table("nim", where).position) == list(expected.position)


@pytest.mark.parametrize(
    "where",
    [
        "open('x')",
        "counters.real > 1",
        "@x > 1",
        "counters",
        "pegs < 3",
        "counters < 'a'",
        "value == win",
        "(",
    ],
)
def test_where_only_compares_columns(where):
    with pytest.raises(coupsur.InputError, match="cannot read the condition"):
        coupsur.table("nim", where)


def test_a_sample_is_seeded_distinct_and_meets_the_condition():
    first, again, other = (coupsur.table("nimbi", "value == 'loss'", sample=500, seed=s) for s in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
    assert (first.position.nunique(), set(first.value)) == (500, {"loss"})


def test_a_table_too_large_is_refused_before_it_is_solved(run, tmp_path, tables):
    with pytest.raises(coupsur.LimitError, match=r"1,073,741,824 rows.*sample"):
        coupsur.table(coupsur.game("nimbi", size="5x6"))
    (path := tmp_path / "mine.xlsx").write_text("precious")
    assert "Excel" in run("table", "nimbi", "-r", "size=5x5", "--out", path, status=3).stderr
    assert path.read_text() == "precious"
    assert list(tmp_path.iterdir()) == [path]
