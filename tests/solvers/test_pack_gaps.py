"""Pieces that need not fill their figure."""

from itertools import combinations, product

import pytest

import coupsur
from coupsur.games.equipment.polyominoes import placements, read_pieces

TETROMINOES = "###\n.#.\n\n##.\n.##\n"


def fits(rows, columns, pieces, flips):
    """Every choice of places that do not overlap."""
    points = list(product(range(rows), range(columns)))
    kinds = [combinations(placements(p.shape, points, flips), p.copies) for p in read_pieces(pieces, flips)]
    covered = ([cell for kind in choice for cells in kind for cell in cells] for choice in product(*kinds))
    return sum(len(cells) == len(set(cells)) for cells in covered)


@pytest.mark.parametrize("engine", ["bitboard", "cp-sat"])
@pytest.mark.parametrize(
    ("rows", "columns", "pieces", "flips"),
    [(2, 5, TETROMINOES, True), (3, 4, "LP", False), (2, 3, "A=#*2 B=##", False), (3, 3, "O*2", True)],
)
def test_counts_match_a_naive_search(engine, rows, columns, pieces, flips):
    puzzle = coupsur.pack(f"{rows}x{columns}", pieces=pieces, flips=flips, gaps=True, engine=engine)
    assert puzzle.count(oriented=True) == fits(rows, columns, pieces, flips)
    assert puzzle.count() == len(list(puzzle.packings()))


def test_the_refusal_names_the_option_and_the_fit_leaves_two_cells(ask, tmp_path):
    (path := tmp_path / "pieces.txt").write_text(TETROMINOES)
    arguments = "2x5", "-r", f"pieces={path}"
    assert "gaps=yes" in ask("pack", *arguments)["reason"]
    answer = ask("pack", *arguments, "-r", "gaps=yes", "--hint")
    assert (answer["solution"].count("."), len(answer["placements"])) == (2, 2)
    assert answer["hint"] in answer["placements"]
    puzzle = coupsur.pack("2x5", pieces=path, gaps=True)
    assert puzzle.table().piece.tolist() == ["A", "B"] * puzzle.count()
    assert "gaps" not in ask("pack", "2x3", "-r", f"pieces={path}", "-r", "gaps=yes")["reason"]


def test_the_game_agrees_with_the_general_solver():
    game = coupsur.game("pentaminos", size="2x5", pieces=TETROMINOES, gaps="yes")
    fast, general = (coupsur.solve(game, method=method) for method in ("auto", "exhaustive"))
    assert (fast.value, fast.remoteness) == (general.value, general.remoteness) == ("win", 2)
    values = [its.analyse().set_index("move").value.to_dict() for its in (fast, general)]
    assert values[0] == values[1]
    assert set(values[0].values()) == {"win", "loss"}
