"""`analyse --merge`."""

import json

import pytest

import coupsur
from coupsur.answers.merging import merged_rows
from tests.naive.main import nimbi as naive


def canonical(text):
    rows, images = text.split("/"), []
    for _ in range(4):
        rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
        images += [rows, rows[::-1]]
    return "/".join(min(images))


@pytest.mark.parametrize("position", ["ooo/ooo/ooo", "oo./ooo/ooo", "oo./..o/o.o", ".../.../..."])
def test_moves_are_merged_exactly_when_they_lead_to_mirror_images(position):
    game, classes = coupsur.game("nimbi", size="3x3"), {}
    for move, child in naive.moves(position, game.rules).items():
        classes.setdefault(canonical(child), set()).add(move)
    solution = coupsur.solve(game, position)
    every, merged = solution.analyse(), solution.analyse(merge=True)
    lines = [{row.move, *row.images} for row in merged.itertuples()]
    assert sorted(map(sorted, lines)) == sorted(map(sorted, classes.values()))
    assert merged.stands_for.tolist() == list(map(len, lines))
    assert merged[list(every)].equals(every[every.move.isin(merged.move)].reset_index(drop=True))
    assert merged.attrs == every.attrs


def test_golomb_6x6_has_133_openings():
    start = coupsur.game("golomb", size="6x6").start
    merged = merged_rows(start, [{"move": move} for move in start.moves])
    assert (len(merged), sum(row["stands_for"] for row in merged)) == (133, len(start.moves))


def test_a_proven_move_stands_for_an_open_one():
    rows = [{"move": "a1", "value": None, "proven": False}, {"move": "b1", "value": "loss"}]
    merged = merged_rows(coupsur.game("nim").position("1 1"), rows)
    assert merged == [{"move": "b1", "value": "loss", "stands_for": 2, "images": ["a1"]}]


def test_the_command_merges_only_when_asked(run, ask, tmp_path):
    assert "stands_for" not in ask("analyse", "nim", "2 2")["moves"][0]
    moves = ask("analyse", "nim", "2 2", "--merge")["moves"]
    assert [(row["move"], row["stands_for"], row["images"]) for row in moves] == [
        ("a1", 2, ["b1"]),
        ("a2", 2, ["b2"]),
    ]
    assert "stands_for" in run("analyse", "nim", "2 2", "--merge").stdout
    (file := tmp_path / "positions.txt").write_text("1 1 1\n1 2\n")
    lines = run("analyse", "nim", "--file", file, "--merge", "--json").stdout.splitlines()
    assert [len(json.loads(line)["moves"]) for line in lines] == [1, 3]
    assert "not both" in run("analyse", "nim", "--merge", "--no-moves", status=2).stderr


def test_moves_that_are_too_many_to_list_are_merged_all_the_same(ask):
    moves = ask("analyse", "nim", "1000000000 1000000000 1000000000", "--merge")["moves"]
    assert [(row["move"], row["images"]) for row in moves] == [
        ("a1000000000", ["b1000000000", "c1000000000"])
    ]


def test_throws_that_lead_the_same_way_add_their_chances(run):
    odds = coupsur.odds("peur-du-3")
    every, merged = odds.analyse(), odds.analyse(merge=True)
    chances = every.groupby("position").probability.sum()
    assert len(merged) == len(chances) < len(every)
    assert merged.probability.tolist() == pytest.approx(chances[merged.position].tolist())
    assert "stands_for" in run("analyse", "peur-du-3", "--merge").stdout


def test_a_board_past_the_table_merges_too():
    frame = coupsur.solve(coupsur.game("nimbi", size="1x70", most=1)).analyse(merge=True)
    assert frame.stands_for.tolist() == [2] * 35
    assert frame.set_index("move").images["a1"] == ["br1"]
