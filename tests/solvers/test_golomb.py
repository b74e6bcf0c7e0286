"""Values in Golomb's game, against published figures, a C solver, a naive solver and the exhaustive one."""

import csv
import random
from functools import cache
from pathlib import Path

import pytest

import coupsur
from coupsur.games.contract.errors import TimeUp
from coupsur.solvers.families.placement import prover
from tests.naive.main import golomb as naive

ROOT = Path(__file__).parents[2]
REFERENCE = list(csv.DictReader((ROOT / "tests/reference/golomb_positions.csv").read_text().splitlines()))
# From a C solver: the openings up to symmetry, and how many of them win.
OPENINGS = {"5x5": (82, 1), "5x6": (199, 8), "6x6": (133, 1), "6x7": (328, 9), "7x7": (217, 32)}
SIXTEEN_PIECES = "FILNOPTUVWXYZ A=### B=##/#_ C=####"


def move_values(position, **options):
    rows = coupsur.solve(position, **options).to_dict(moves=True)["moves"]
    return {row["move"]: row["value"] for row in rows}


def up_to_symmetry(start, moves):
    """Count the different boards that these openings make."""
    boards = set()
    for move in moves:
        ranks = tuple(naive_openings(start)[move].split("/"))
        images = [ranks, ranks[::-1]]
        images += [tuple(rank[::-1] for rank in image) for image in images]
        if len(ranks) == len(ranks[0]):
            images += [tuple(map("".join, zip(*image, strict=True))) for image in images]
        boards.add(min(images))
    return len(boards)


@cache
def naive_openings(start):
    return naive.moves(str(start), start.game.rules)


def random_position(game, chance, most_moves):
    position = game.start
    while len(position.moves) > most_moves:
        position = position.play(chance.choice(position.moves))
    return position


def read_results(name):
    return list(csv.DictReader((ROOT / "results/golomb" / name).read_text().splitlines()))


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: row["position"])
def test_positions_on_8x8_have_the_c_solvers_values(row):
    solution = coupsur.solve("golomb", row["position"])
    assert (solution.value, solution.proven) == (row["value"], True)
    assert solution.position.play(*solution.line).is_over
    assert len(solution.line) % 2 == (solution.value == "win")


@pytest.mark.parametrize("size", ["5x5", "5x6", "6x6", "6x7", pytest.param("7x7", marks=pytest.mark.long)])
def test_winning_openings_are_as_many_as_the_c_solver_finds(size):
    start = coupsur.game("golomb", size=size).start
    values = move_values(start)
    wins = [move for move, value in values.items() if value == "win"]
    assert (up_to_symmetry(start, values), up_to_symmetry(start, wins)) == OPENINGS[size]


@pytest.mark.parametrize("last", ["wins", "loses"])
def test_every_move_has_the_naive_solvers_value(last):
    game, chance = coupsur.game("golomb", size="5x6", last=last), random.Random(2)

    @cache
    def wins(position):
        children = naive.moves(position, game.rules).values()
        return not all(map(wins, children)) if children else naive.result(position, game.rules) == "win"

    for _ in range(6):
        position = random_position(game, chance, 70)
        children = naive.moves(str(position), game.rules)
        assert move_values(position) == {move: "loss" if wins(c) else "win" for move, c in children.items()}


@pytest.mark.parametrize("last", ["wins", "loses"])
@pytest.mark.parametrize(
    ("rules", "most_moves"),
    [
        ({"size": "4x5"}, 400),
        ({"size": "8x8"}, 130),
        ({"size": "8x8", "pieces": "IX"}, 200),  # more cells and pieces than a word has bits
        ({"size": "1x64", "pieces": "I A=#### B=######"}, 200),
        ({"size": "5x6", "pieces": SIXTEEN_PIECES}, 130),
        ({"board": "_####_/######/##__##/######/_####_"}, 150),
    ],
)
def test_every_move_has_the_exhaustive_solvers_value(rules, most_moves, last):
    game, chance = coupsur.game("golomb", last=last, **rules), random.Random(3)
    for position in {random_position(game, chance, most_moves) for _ in range(3)}:
        expected = move_values(position, method="exhaustive")
        assert move_values(position) == expected
        if expected:
            solution = coupsur.solve(position)
            assert solution.value == expected[solution.best_move] == max(expected.values())


@pytest.mark.parametrize(("last", "value"), [("wins", "loss"), ("loses", "win")])
def test_a_board_too_small_for_any_piece_is_over_at_once(last, value):
    solution = coupsur.solve(coupsur.game("golomb", size="2x2", last=last))
    assert (solution.value, solution.remoteness, solution.best_move) == (value, 0, None)


def test_threads_and_memory_change_no_value(tmp_path):
    start = coupsur.game("golomb", size="6x6").start
    assert move_values(start, threads=1, memory="8MiB", tables=tmp_path) == move_values(start, threads=5)


def test_too_little_memory_is_refused():
    with pytest.raises(coupsur.LimitError, match="of memory"):
        coupsur.solve("golomb", memory="1MiB")


def test_a_time_limit_leaves_the_openings_open(ask):
    answer = ask("analyse", "golomb", "--time", "0.2", status=3)
    assert (answer["value"], answer["proven"], answer["best_move"]) == (None, False, None)
    assert [row["value"] for row in answer["moves"]] == [None] * 2308


def test_a_stopped_analysis_is_partial_and_goes_on_where_it_stopped(monkeypatch, tmp_path):
    start, search, searched = coupsur.game("golomb", size="6x7").start, prover.Prover._search, []
    allowed = 10_000

    def limited(self, node):
        if len(searched) >= allowed:
            raise TimeUp("stopped")
        searched.append(node)
        return search(self, node)

    monkeypatch.setattr(prover.Prover, "_search", limited)
    whole = move_values(start, threads=1, tables=tmp_path / "apart")
    allowed = len(searched) // 2
    searched.clear()
    partial = move_values(start, threads=1)
    assert set(partial.values()) == {"win", "loss", None}
    assert all(value in (None, whole[move]) for move, value in partial.items())

    done, allowed = {node.key for node in searched if len(node.moves) >= prover.WORTH_STORING}, 10_000
    searched.clear()
    assert move_values(start, threads=1) == whole
    assert done and not done & {node.key for node in searched}


def test_an_altered_stored_value_is_refused(tables):
    game = coupsur.game("golomb", size="5x5")
    coupsur.solve(game)
    [part] = tables.glob("*/placed-0-*/part.json")
    part.write_text(part.read_text().replace("won", "x").replace("lost", "won").replace('"x"', '"lost"'))
    with pytest.raises(coupsur.DamagedTable):
        coupsur.solve(game)


def test_the_results_agree_with_the_c_solver():
    boards = {
        row["size"]: (int(row["openings"]), int(row["winning"])) for row in read_results("rectangles.csv")
    }
    assert {size: boards[size] for size in OPENINGS} == OPENINGS


def test_the_results_agree_with_orman():
    rows = read_results("openings_8x8.csv")
    replies = [int(row["replies"]) for row in rows]
    assert (len(rows), min(replies), max(replies)) == (296, 1181, 1974)
    assert [row["value"] for row in rows if row["replies"] == "1197"] == ["win"]
    start = coupsur.game("golomb").start
    assert up_to_symmetry(start, [rows[0]["opening"], "L:d6e6e5e4e3"]) == 1
    assert rows[0]["value"] == "loss"


@pytest.mark.long
def test_ormans_losing_opening_loses_to_her_reply():
    position = coupsur.game("golomb").start.play("L:d6e6e5e4e3", "I:a2a3a4a5a6")
    assert coupsur.solve(position).value == "loss"


@pytest.mark.long
def test_ormans_winning_opening_wins():
    assert coupsur.solve(coupsur.game("golomb").start.play("N:c5d5d4e4f4")).winner == "first"


@pytest.mark.long
def test_the_first_player_wins_on_8x8():
    assert coupsur.solve("golomb").winner == "first"
