import random
from functools import cache
from itertools import islice

import pytest

import coupsur
from coupsur.games.contract.rules import words
from coupsur.model.limits import start_run
from coupsur.solvers.families.pegs import sweep
from tests import reference
from tests.naive.main import solitaire as naive


def assert_solved(solution):
    position = str(solution.position)
    for move in solution.line:
        position = naive.moves(position, solution.game.rules)[move]
    assert (solution.value, naive.result(position, solution.game.rules)) == ("win", "win")


def runs(line):
    return sum(
        not before.endswith(jump.split("x")[0]) for before, jump in zip(["", *line], line, strict=False)
    )


def test_the_cross_is_solved_with_no_table(tables):
    assert_solved(solution := coupsur.solve("solitaire"))
    assert solution.remoteness == 31
    assert not tables.exists()


def test_the_census_the_solutions_and_the_shortest_of_the_cross():
    """OEIS A112737 and A112738; Bergholt (1912) and Beasley (1964)."""
    counts = coupsur.stats("solitaire")
    ours = [{"pegs": r.pegs, "reachable": r.win + r.loss, "winning": r.win} for r in counts.itertuples()]
    assert ours == reference.rows("solitaire_levels")
    solution = coupsur.solve("solitaire", count=True, shortest=True)
    assert (solution.solutions, solution.fewest_moves, runs(solution.line)) == (
        40_861_647_040_079_968,
        18,
        18,
    )
    assert_solved(solution)
    last = reference.rows("solitaire_positions")[-2]
    assert coupsur.solve("solitaire", last["position"], count=True).solutions == last["solutions"]


@pytest.mark.parametrize("row", reference.rows("solitaire_positions"), ids=lambda row: row["position"])
def test_positions_of_the_cross(row):
    solution = coupsur.solve("solitaire", row["position"], count=True)
    assert (solution.value, solution.solutions) == (row["value"], row["solutions"])


@pytest.mark.parametrize(
    ("vacancy", "solutions"), [("a5", 29_760), ("a4", 14_880), ("a3", 85_258), ("b3", 1_550)]
)
def test_solutions_of_the_triangle(vacancy, solutions):
    """Bill Butler's tables."""
    game = coupsur.game("solitaire", board="triangle", vacancy=vacancy, finish="any")
    assert coupsur.solve(game, count=True).solutions == solutions


def test_the_french_centre_game_is_refuted_in_words(ask):
    answer = ask("solve", "solitaire", "-r", "board=french")
    assert (answer["value"], answer["proven"], answer["method"], answer["fewest_pegs"]) == (
        "loss",
        True,
        "theory",
        2,
    )
    assert "12, 12 and 12" in answer["reason"]


@pytest.mark.parametrize(
    "problem", ["c1 b4", "c1 e1", "c1 e4", "c1 e7", "d2 a3", "d2 d3", "d2 d6", "d3 a5", "d3 d2", "d3 d5"]
)
def test_the_ten_problems_of_the_french_board(problem):
    vacancy, finish = problem.split()
    assert_solved(coupsur.solve(coupsur.game("solitaire", board="french", vacancy=vacancy, finish=finish)))


@pytest.mark.parametrize(
    "rules", [{"board": "hexagon37", "vacancy": "d5", "finish": "any"}, {"board": "hexagon61"}]
)
def test_the_hexagons(rules):
    assert_solved(coupsur.solve(coupsur.game("solitaire", **rules)))


@pytest.mark.parametrize("rules", [{}, {"finish": "any"}, {"board": "triangle", "finish": "a5"}])
def test_every_answer_equals_a_naive_search_on_random_positions(rules):
    game, chance = coupsur.game("solitaire", **rules), random.Random(5)

    @cache
    def truth(position, landed=""):
        """Fewest pegs, solutions, fewest moves."""
        after = {m: truth(child, m[-2:]) for m, child in naive.moves(position, game.rules).items()}
        if not after:
            won = naive.result(position, game.rules) == "win"
            return position.count("o"), int(won), 0 if won else 99
        fewest = min(found[2] + (move[:2] != landed) for move, found in after.items())
        return min(found[0] for found in after.values()), sum(found[1] for found in after.values()), fewest

    late = coupsur.solve(game).line
    for _ in range(12):
        position = game.start.play(*late[:-9])
        position = position.play(chance.choice(position.moves))
        solution = coupsur.solve(position, count=True, shortest=True, fewest_pegs=True)
        pegs, solutions, moves = truth(str(position))
        assert (solution.fewest_pegs, solution.solutions) == (pegs, solutions)
        assert solution.fewest_moves == (moves if solutions else None)
        assert str(position.play(*solution.line)).count("o") == pegs
        for row in solution.analyse().itertuples():
            assert (row.value == "win") == (truth(str(position.play(row.move)))[1] > 0)


def test_a_solution_prints_as_boards_on_request(run):
    printed = run("solve", "solitaire", "-r", "board=triangle", "--boards").stdout
    assert printed.count("a b c d e") == 14


def test_a_board_with_no_peg_is_impossible():
    with pytest.raises(coupsur.ImpossiblePosition, match="no peg"):
        coupsur.game("solitaire").position(".../.../......./......./......./.../...")


@pytest.mark.parametrize(
    ("move", "why"), [("d4xd2", "d4 has no peg"), ("d1xd3", "d3 is not empty"), ("d1xd4", "one jump")]
)
def test_an_illegal_jump_says_why(move, why):
    with pytest.raises(coupsur.IllegalMove, match=why):
        coupsur.game("solitaire").start.play(move)


def test_a_census_too_large_is_refused_with_its_size(run):
    assert "iB of memory" in run("stats", "solitaire", "-r", "board=hexagon61", status=3).stderr


def plain_levels(game, pegs, depth):
    rules, levels = game.definition, [{(pegs,)}]
    for _ in range(depth):
        levels.append({child for state in levels[-1] for child in rules.children(state)})
    return [sorted({min(rules.images_of(state))[0] for state in level}) for level in levels if level]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"board": "triangle", "finish": "any"},
        {"board": "/".join(["oooooooo"] * 6 + ["ooo.oooo"]) + "/ooo____o"},
    ],
    ids=["the cross", "the triangle", "too large for tags"],
)
def test_skipping_jumps_that_commute_loses_no_position(monkeypatch, options):
    monkeypatch.setattr(sweep, "_SLICE", 50)
    monkeypatch.setattr(sweep, "_MERGED", 256)
    game, chance = coupsur.game("solitaire", **options), random.Random(0)
    rules = game.definition
    levels = sweep.Sweep(rules, rules.symmetries, start_run({})).descend
    for _ in range(5):
        pegs = chance.getrandbits(rules.board.size) | chance.getrandbits(rules.board.size)
        ours = [level.tolist() for level in islice(levels(words([pegs])), 4)]
        assert ours == plain_levels(game, pegs, 3)


def test_a_board_with_no_jump():
    assert coupsur.stats(coupsur.game("solitaire", board="o./oo")).win.tolist() == [0]
