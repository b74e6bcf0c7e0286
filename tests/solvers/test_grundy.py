"""Grundy values, and Nimbi by its islands."""

import random
from functools import cache, reduce
from itertools import count
from operator import xor

import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.families.takeaway import by_islands, misere
from tests import own_games
from tests.naive import rules_of

KAYLES = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4, 1, 2, 7, 1, 4, 3, 2, 1, 4, 6, 7]  # OEIS A002186
POLYOMINOES = [1, 1, 2, 5, 12, 35, 108]  # OEIS A000105


def naive_grundy(name, rules):
    @cache
    def value(position):
        seen = set(map(value, rules_of(name).moves(position, rules).values()))
        return next(number for number in count() if number not in seen)

    return value


def laid_out(shapes, rows, columns):
    """The shapes in a line of bands, with a gap between any two."""
    board, top, left = [["."] * columns for _ in range(rows)], 0, 0
    pitch = 1 + max(shape.count("/") + 1 for shape in shapes)
    for ranks in (shape.split("/") for shape in shapes):
        if left + len(ranks[0]) > columns:
            top, left = top + pitch, 0
        for row, rank in enumerate(ranks):
            board[top + row][left : left + len(rank)] = rank
        left += len(ranks[0]) + 1
    return "/".join(map("".join, board))


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("nim", {"rows": "2,3,5"}),
        ("nim", {"rows": "4,7", "most": 2}),
        ("nimbi", {"size": "3x3"}),
        ("nimbi", {"size": "2x5", "most": 2}),
        ("nimbi", {"size": "2x3", "most": 1}),
        ("nimbi", {"board": "###/#.#/###/#.."}),
        ("golomb", {"size": "3x4", "pieces": "LPUV"}),
    ],
    ids=str,
)
def test_the_column_and_the_answer_agree_with_the_definition(name, rules):
    game = coupsur.game(name, last="wins", **rules)
    table, value = coupsur.table(game), naive_grundy(name, game.rules)
    assert table.grundy.tolist() == list(map(value, table.position))
    assert coupsur.arrays(game, moves="none")["grundy"].tolist() == table.grundy.tolist()
    assert ((table.grundy == 0) == (table.value == "loss")).all()
    assert coupsur.table(game, "grundy == 1").position.tolist() == table.position[table.grundy == 1].tolist()
    for position in table.position.sample(8, random_state=1):
        assert coupsur.solve(game, position).grundy == value(position)


def test_arrays_have_the_values_of_a_few_counters_on_a_large_board():
    game = coupsur.game("nimbi", size="6x6", last="wins")
    found = coupsur.arrays(game, "counters <= 2 and grundy == 2", moves="none")
    assert found["grundy"].tolist() == [2] * 60  # the dominoes
    assert "grundy" not in coupsur.arrays(coupsur.game("nimbi", size="3x3"), moves="none")


def test_there_is_none_where_the_last_taker_loses_or_the_sides_differ(ask, run):
    for arguments in (["nim"], ["nimbi", "-r", "size=3x3"], ["queue-leu-leu"]):
        assert "grundy" not in ask("solve", *arguments)
        assert "no Grundy values" in run("solve", *arguments, "--grundy", status=2).stderr
    assert "grundy" not in coupsur.table("nim")
    with pytest.raises(coupsur.InputError, match="last=wins"):
        coupsur.table("nim", "grundy == 0")


def test_a_game_of_ones_own(tmp_path, run):
    game = own_games.countdown(tmp_path / "normal.py", most=3)
    assert "Grundy value: 3" in run("solve", game, 11).stdout
    table = coupsur.table(game)
    assert table.grundy.tolist() == [int(position) % 4 for position in table.position]

    ending = "@staticmethod\ndef outcome(data, position):\n    return coupsur.ONGOING if position[0] else coupsur.WIN"
    misere = own_games.countdown(tmp_path / "misere.py", most=3, body=ending)
    assert "grundy" not in coupsur.solve(misere).to_dict() and "grundy" not in coupsur.table(misere)
    assert "has no Grundy value" in run("solve", misere, "--grundy", status=2).stderr


def test_a_costly_value_is_left_open(ask, run):
    position = ["nimbi", "-r", "size=2x13", "-r", "last=wins", "--values-only"]
    assert ask("solve", *position)["grundy"] is None
    assert (
        "island of 36"
        in run("solve", "nimbi", "-r", "size=6x6", "-r", "last=wins", "--grundy", status=3).stderr
    )


def test_a_row_with_a_cap_of_two_is_kayles():
    game = coupsur.game("nimbi", size="1x100", most=2, last="wins")
    found = [coupsur.solve(game, ("o" * length).ljust(100, ".")).grundy for length in range(len(KAYLES))]
    assert found == KAYLES


def test_the_catalogue(run, ask, tmp_path):
    shapes, value = coupsur.shapes(counters=7), naive_grundy("nimbi", {})
    assert shapes.groupby("counters").size().tolist() == POLYOMINOES
    assert shapes.grundy.tolist() == list(map(value, shapes["shape"]))
    on_board = ask("shapes", "nimbi", "-r", "size=2x2")["shapes"]
    assert [(its["shape"], its["grundy"]) for its in on_board] == [
        ("o", 1),
        ("oo", 2),
        ("oo/o.", 3),
        ("oo/oo", 0),
    ]
    run("shapes", "nimbi", "--counters", 3, "--out", tmp_path / "shapes.csv")
    assert len((tmp_path / "shapes.csv").read_text().splitlines()) == 5
    assert "no Grundy values" in run("shapes", "nimbi", "-r", "last=loses", status=2).stderr
    assert "does not fall into shapes" in run("shapes", "nim", status=2).stderr
    assert "at most" in run("shapes", "nimbi", "--counters", 99, status=3).stderr


@pytest.mark.parametrize("last", ["wins", "loses"])
@pytest.mark.parametrize("most", [1, 2, 3, 9])
def test_islands_agree_with_the_table(last, most):
    """A 4x5 board is set across a word's edge in a large one. The table has nothing to do with islands."""
    small, large = (coupsur.game("nimbi", size=size, last=last, most=most) for size in ("4x5", "9x9"))
    chance, engine = random.Random(most), by_islands.ByIslands(large.definition, start_run({}))
    boards = [["".join(chance.choices("o.", k=5)) for _ in range(4)] for _ in range(60)]
    values = coupsur.values(small, list(map("/".join, boards))).value
    for ranks, value in zip(boards, values, strict=True):
        state = large.position("/".join(["." * 9] * 5 + [f".{rank}..." for rank in ranks])).state
        verdict = engine.solve(state)
        assert (verdict.score > 0) == (value == "win"), ranks
        assert verdict.best in large.definition.children(state)
        assert (engine.solve(verdict.best).score > 0) == (value == "loss"), ranks


@pytest.mark.parametrize("most", [2, 9])
@pytest.mark.parametrize("board", ["###.###.###/###.###.###/###.###....", "###.###.###.###/###.###.###.###"])
def test_misere_sums_agree_with_the_table(board, most):
    """These islands are small enough to be simplified, and many are not tame."""
    game, chance = coupsur.game("nimbi", board=board, most=most), random.Random(most)
    sums, start = misere.MisereSums(most, start_run({})), str(game.start)
    positions = ["".join("." if m == "o" and chance.random() < 0.2 else m for m in start) for _ in range(300)]
    parts = [sums.sum_of(game.definition.islands.shapes(*game.position(its).state)) for its in positions]
    assert list(map(sums.is_lost, parts)) == list(coupsur.values(game, positions).value == "loss")
    assert sum(sums.genus(its) is None and sums.is_lost(its) for its in parts) > 10


def test_a_few_counters_on_a_large_board_get_a_table():
    ranks = ["ooo.o", "oo..o", ".....", "oo.oo", "oo.o."]
    small, large = coupsur.game("nimbi", size="5x5"), coupsur.game("nimbi", size="9x9")
    position = "/".join(["." * 9] * 4 + [f"{rank}...." for rank in ranks])
    moves = [coupsur.solve(*its).analyse() for its in ((small, "/".join(ranks)), (large, position))]
    assert dict(zip(moves[0].move, moves[0].value, strict=True)) == dict(
        zip(moves[1].move, moves[1].value, strict=True)
    )


def test_a_board_of_400_cells():
    game, chance = coupsur.game("nimbi", size="20x20", last="wins"), random.Random(3)
    parts = chance.choices(["ooo/o.o/oo.", "oo/oo/o.", "ooo/.o.", "o", "ooo/ooo", ".o./ooo/.o."], k=25)
    position, value = laid_out(parts, 20, 20), naive_grundy("nimbi", {})
    found = coupsur.solve(game, position)
    assert (found.method, found.islands, found.basis) == ("islands", 25, "proof")
    assert found.grundy == reduce(xor, map(value, parts)) > 0
    assert set(game.position(position).moves) == set(rules_of("nimbi").moves(position, {}))
    for move in found.line:
        position = rules_of("nimbi").moves(position, {})[move]
    assert "o" not in position and len(found.line) % 2 == 1


@pytest.mark.parametrize("rows", [[1] * 41, [1] * 40, [9, 9, 12, 12], [3, 5, 6, 20, 20, 1]], ids=str)
def test_misere_rows_play_as_nim(rows):
    """Values do not add here: an even number of lone counters has the nim-sum 0, and is won."""
    position = laid_out(["o" * length for length in rows], 20, 20)
    found = coupsur.solve(coupsur.game("nimbi", size="20x20"), position)
    assert found.value == coupsur.solve("nim", " ".join(map(str, rows))).value and "grundy" not in found.facts


def test_what_is_too_large_is_refused(run, monkeypatch):
    monkeypatch.setattr(misere, "MOST_SUMS", 20)
    for blocks, reason in (
        (["ooo/ooo"] * 9, "more than 20 positions"),
        (["oooooo/oooooo/oooooo"] * 3, "at most 16"),
    ):
        refusal = run("solve", "nimbi", "-r", "size=14x14", laid_out(blocks, 14, 14), status=3).stderr
        assert "do not add" in refusal and reason in refusal
    assert "island of 49" in run("solve", "nimbi", "-r", "size=7x7", "-r", "last=wins", status=3).stderr
    assert "at most 36 cells" in run("stats", "nimbi", "-r", "size=7x7", status=3).stderr
