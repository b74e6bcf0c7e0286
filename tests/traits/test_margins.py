"""Extra turns and points, against plain Python."""

from functools import cache
from pathlib import Path

import pytest

import coupsur
from coupsur.solvers.general.duels import duel
from tests.traits.random_graph import NODES, variant

KALAH = Path(__file__).parents[2] / "examples" / "kalah.py"
VALUES = {1: "win", 0: "draw", -1: "loss"}


def sign(number):
    return int(number > 0) - int(number < 0)


def sow(mine, theirs, pit):
    """Each row ends in its store. Return both rows, and whether the mover goes again."""
    ring, last = [*mine, *theirs[:-1]], pit
    seeds, ring[pit] = ring[pit], 0
    for _ in range(seeds):
        last = (last + 1) % len(ring)
        ring[last] += 1
    mine, theirs, pits = ring[: len(mine)], [*ring[len(mine) :], theirs[-1]], len(mine) - 1
    if last < pits and mine[last] == 1 and theirs[pits - 1 - last]:
        mine[-1] += 1 + theirs[pits - 1 - last]
        mine[last] = theirs[pits - 1 - last] = 0
    return tuple(mine), tuple(theirs), last == pits


@cache
def kalah_moves(mine, theirs):
    """The margin that each move keeps for its player."""
    if not any(mine[:-1]) or not any(theirs[:-1]):
        return {}
    sown = {str(pit + 1): sow(mine, theirs, pit) for pit, seeds in enumerate(mine[:-1]) if seeds}
    return {move: kalah(a, b) if again else -kalah(b, a) for move, (a, b, again) in sown.items()}


def kalah(mine, theirs):
    return max(kalah_moves(mine, theirs).values(), default=sum(mine) - sum(theirs))


def rows_of(position):
    *holes, side = position.split()
    rows = tuple(map(int, holes[: len(holes) // 2])), tuple(map(int, holes[len(holes) // 2 :]))
    return rows if side == "first" else rows[::-1]


@pytest.mark.parametrize("method", ["exhaustive", "alpha-beta"])
def test_the_first_player_wins_kalah_with_three_pits_and_three_seeds_by_two(ask, method):
    found = ask("analyse", KALAH, "-r", "pits=3", "-r", "seeds=3", "--method", method)
    assert (found["value"], found["margin"], found["basis"]) == ("win", 2, "proof")
    assert {row["move"]: row["margin"] for row in found["moves"]} == kalah_moves(*rows_of(found["position"]))
    end = coupsur.game(KALAH).start.play(*found["line"])
    assert (end.winner, sum(end.state[:4]) - sum(end.state[4:8])) == ("first", 2)


def test_an_extra_turn_is_no_pass():
    after = coupsur.game(KALAH).start.play("1")
    assert (str(after), after.moves) == ("0 4 4 1 3 3 3 0 first", ["2", "3"])


def test_a_table_a_strategy_and_a_graph_of_kalah_hold_its_margins():
    game = coupsur.game(KALAH, seeds=2)
    table = coupsur.table(game)
    assert table.margin.tolist() == [kalah(*rows_of(text)) for text in table.position]
    assert table.value.tolist() == [VALUES[sign(margin)] for margin in table.margin]
    assert coupsur.values(game, table.position).margin.equals(table.margin)
    assert set(coupsur.table(game, "margin == -2").position) == set(table.position[table.margin == -2])
    assert coupsur.stats(game).win.sum() == (table.margin > 0).sum()
    assert coupsur.verify(game)["ok"]
    for frame in (
        table.dropna(subset="best_move"),
        *(coupsur.strategy(game, side, smallest=True) for side in game.sides),
    ):
        assert len(frame) > 1
        for row in frame.itertuples():
            assert (
                kalah_moves(*rows_of(row.position))[row.best_move]
                == row.margin
                == kalah(*rows_of(row.position))
            )
    assert all(
        margin == kalah(*rows_of(text)) for text, margin in coupsur.graph(game, depth=3).nodes(data="margin")
    )


def test_a_review_counts_a_narrower_win_as_a_mistake():
    game = coupsur.game(KALAH, seeds=2)
    wins = {text: kalah_moves(*rows_of(text)) for text in coupsur.table(game, "margin > 3").position}
    text, move = next((text, m) for text, its in wins.items() for m in its if 0 < its[m] < max(its.values()))
    (row,) = coupsur.review(game, move, text).itertuples()
    assert (row.value, row.mistake, row.margin) == ("win", True, wins[text][move])
    assert wins[text][row.better] == row.margin_before


def test_a_game_too_large_to_prove_gives_a_guess_and_no_margin(ask):
    found = ask("solve", KALAH, "-r", "pits=6", "-r", "seeds=6", "--time", 0.3, status=3)
    assert (found["basis"], found["value"], found["margin"]) == ("search", None, None)


def worths(graph, at_end):
    """For the first seat. Endless play is worth 0, so a seat gets k only if it can force an end that gives as much."""

    def forced(seat, least):
        won = set()
        for _ in graph:
            for node, (actor, targets, _) in enumerate(graph):
                reached = (any if actor == seat else all)(target in won for target in targets)
                if reached if targets else at_end(graph[node]) * (1 - 2 * seat) >= least:
                    won.add(node)
        return won

    sets = [[forced(seat, least) for least in range(1, 40)] for seat in (0, 1)]
    return [
        sum(node in won for won in sets[0]) - sum(node in won for won in sets[1]) for node in range(NODES)
    ]


@pytest.mark.parametrize("cycles", [False, True])
@pytest.mark.parametrize("has_points", [False, True])
def test_both_solvers_agree_with_plain_python_on_random_graphs(tmp_path, has_points, cycles):
    path = variant(tmp_path, "points=True" if has_points else "extra_turns=True", cycles=cycles)

    def at_end(node):
        return node[2][0] - node[2][1] if has_points else (node[2][0] % 3 - 1) * (1 - 2 * node[0])

    for seed in range(6):
        game = coupsur.game(path, seed=seed)
        truth = worths(graph := game.definition.graph, at_end)
        for node, method in [
            (node, method) for node in range(0, NODES, 3) for method in ("exhaustive", "alpha-beta")
        ]:
            found, worth = (
                coupsur.solve(game, str(node), method=method),
                truth[node] * (1 - 2 * graph[node][0]),
            )
            assert (found.value, found.margin) == (VALUES[sign(worth)], worth if has_points else None)
            line = [int(move[2:]) for move in found.line]
            assert {truth[step] for step in line} <= {truth[node]}
            assert not worth or not graph[[node, *line][-1]][1]  # a decided game is played to its end
        table = coupsur.table(game).dropna(subset="best_move")
        assert [truth[int(move[2:])] for move in table.best_move] == [
            truth[int(node)] for node in table.position
        ]


def test_the_computer_takes_the_widest_margin_in_the_endgame_of_a_vast_game():
    position = "0 1 0 2 1 1 20 0 1 0 0 0 0 17 first"
    match, truth = (
        coupsur.Match(coupsur.game(KALAH, pits=6, seeds=4), position),
        kalah_moves(*rows_of(position)),
    )
    assert truth[match.hint()] == max(truth.values()) > min(margin for margin in truth.values() if margin > 0)


def test_a_margin_that_a_limit_left_open_is_no_proof(ask, monkeypatch):
    def only_the_plain_game(rules, least):
        if least > 1:
            raise coupsur.TimeUp("stopped")
        return duel(rules, least)

    monkeypatch.setattr("coupsur.solvers.general.margins.duel", only_the_plain_game)
    for found in (ask("solve", KALAH, status=3), ask("sweep", KALAH, "--vary", "seeds=3", status=3)):
        assert (found["value"], found["margin"], found["basis"]) == ("win", None, "search")
    assert coupsur.values(KALAH, [coupsur.game(KALAH).start]).attrs["basis"] == "search"


ROW = """
import coupsur


class Row(coupsur.GridRules):
    drawing, pieces, sides, symmetric = "...", "XO", ("x", "o"), "left-right"
    traits = coupsur.Traits(points=True)

    @staticmethod
    def moves(data, position, out):
        count = 0
        for cell in range(3):
            if not (position[0] | position[1]) >> cell & 1:
                out[count, 0], out[count, 1], out[count, 2] = position[0], position[1], 1 - position[2]
                out[count, position[2]] |= 1 << cell
                count += 1
        return count

    @staticmethod
    def outcome(data, position):
        return coupsur.OVER if position[0] | position[1] == 7 else coupsur.ONGOING

    @staticmethod
    def points(data, position, seat):
        return position[seat]
"""


def test_a_symmetry_that_changes_the_points_is_refused(tmp_path):
    (path := tmp_path / "row.py").write_text(ROW)
    with pytest.raises(coupsur.BrokenPromise, match="has the margin"):
        coupsur.solve(path)
    path.write_text(ROW.replace('"left-right"', "False"))
    assert coupsur.solve(path).margin == 4 - 2 + 1
