"""Arrays for training, against the naive rules and solver."""

import json
from pathlib import Path

import numpy as np
import pytest

import coupsur
from coupsur.frames import arrays as making
from tests.naive import rules_of
from tests.naive.pile_ou_face import marbles
from tests.naive.solver import solve_for, solve_game
from tests.own_games import countdown
from tests.traits.test_margins import KALAH, kalah, kalah_moves, rows_of

EXAMPLES = Path(__file__).parents[2] / "examples"
NUMBERS = {"loss": -1, "draw": 0, "win": 1}
CORNER = "B.../W.WW/.W.W"
GAMES = [
    ("nim", {"most": 3, "rows": "4,0,6"}),
    ("nimbi", {"board": ".#./###/#.#"}),
    ("solitaire", {"board": "triangle"}),
    ("golomb", {"size": "3x5", "pieces": "ILPUY"}),
    ("bagh-chal", {"size": "3x3", "goats": 4, "captures": 2}),
    ("au-coin", {"board": CORNER}),
    ("au-coin", {"board": "WBW/WWW/WW.", "blocked": "corner"}),
    ("essaie-de-m-attraper", {"size": "5x5"}),
    ("trois-sur-trois", {"board": "3x3"}),
]
OTHER_FAMILIES = [
    "halte",
    "loups-et-brebis",
    "pentaminos",
    "tangram",
    "frantz-ahikeskoss",
    "dames",
    "quatre-cavaliers",
    "en-avant",
    "gratte-ciel",
    "pile-ou-face-2",
]


def written(game, words):
    return [str(coupsur.Position(game, tuple(row))) for row in words.view(np.uint64).tolist()]


def label(value, remoteness):
    return NUMBERS[value], -1 if remoteness is None else remoteness


def label_of_move(value, remoteness, sides):
    """From the value of the position that the move leads to. A puzzle's failure has no length."""
    if sides == 1:
        return (1, remoteness + 1) if value == "win" else (-1, -1)
    return -NUMBERS[value], -1 if remoteness is None else remoteness + 1


def entry_of(move):
    """Chains of captures are known by their ends."""
    first, *_, last = cells = move.split("x") * (1 + ("x" not in move))
    return move if len(cells) < 3 else "x*x" if first == last else f"{first}x*x{last}"


def merit(labels):
    value, remoteness = labels
    return value, -value * remoteness


def masked(found, row, second="move_remoteness"):
    legal = found["legal"][row]
    pairs = zip(found["move_value"][row, legal].tolist(), found[second][row, legal].tolist(), strict=True)
    return dict(zip(found["moves"][legal].tolist(), pairs, strict=True))


def same(one, other):
    return one.keys() == other.keys() and all(
        np.array_equal(one[name], other[name]) and one[name].dtype == other[name].dtype for name in one
    )


@pytest.mark.parametrize(("name", "rules"), GAMES, ids=[name for name, _ in GAMES])
def test_labels_and_moves_equal_a_naive_solver(name, rules):
    game, naive = coupsur.game(name, **rules), rules_of(name)
    # These two games' naive rules do not judge a side that has won before its move, which play cannot bring about.
    is_partial = name in ("essaie-de-m-attraper", "trois-sur-trois")
    found = coupsur.arrays(game, "value != 'win' or remoteness != 0" if is_partial else None, sample=300)
    positions = written(game, found["words"])
    truth = solve_game(naive, game, positions)
    for row, position in enumerate(positions):
        assert (found["value"][row], found["remoteness"][row]) == label(*truth[position])
        expected = {}
        for move, child in naive.moves(position, game.rules).items():
            labels = label_of_move(*truth[child], len(game.sides))
            expected[entry_of(move)] = max(expected.get(entry_of(move), labels), labels, key=merit)
        assert masked(found, row) == expected, position
        if expected:
            assert expected[found["moves"][found["best_move"][row]]] == max(expected.values(), key=merit)
    assert ((found["best_move"] == -1) == ~found["legal"].any(axis=1)).all()
    assert (found["move_value"][~found["legal"]] == -2).all()
    assert (found["move_remoteness"][~found["legal"]] == -1).all()
    assert len(set(found["moves"])) == len(found["moves"])


@pytest.mark.long
@pytest.mark.parametrize("name", OTHER_FAMILIES)
def test_a_mask_has_the_naive_moves_with_the_labels_of_an_analysis(name):
    naive = rules_of(name)
    game = coupsur.game(name, **naive.VARIANTS[0])
    found = coupsur.arrays(game, sample=20)
    for row, position in enumerate(written(game, found["words"])):
        analysis = coupsur.solve(game, position).to_dict(moves=True)["moves"]
        moves = naive.moves(position, game.rules)
        entries = {move: move if move in found["moves"] else entry_of(move) for move in moves}
        # An analysis has the best move first, so in reverse that one holds an entry that several share.
        expected = {entries[its["move"]]: label(its["value"], its["remoteness"]) for its in analysis[::-1]}
        assert masked(found, row) == expected and expected.keys() == set(entries.values())


@pytest.mark.parametrize(("name", "rules"), GAMES[1:], ids=[name for name, _ in GAMES[1:]])
def test_planes_redraw_the_rows_of_the_table(name, rules):
    game = coupsur.game(name, **rules)
    found, table = (call(game, sample=40, seed=3) for call in (coupsur.arrays, coupsur.table))
    for row, position in enumerate(table.position):
        marks = np.where(found["cells"] == "", "_", ".")
        for piece, plane in zip(found["pieces"], found["planes"][row], strict=True):
            marks[plane == 1] = piece
        assert "/".join(map("".join, marks)) == position.split()[0]
        if name not in ("nimbi", "solitaire"):
            assert found["sides"][found["to_move"][row]] == game.position(position).to_move
    assert found["counts"].tolist() == table[found["count_names"].tolist()].to_numpy().tolist()


def test_the_best_of_the_chains_with_the_same_ends_holds_their_entry_and_the_list_has_each():
    game, naive = coupsur.game("au-coin", board="B.W../WW.W./.W.W."), rules_of("au-coin")
    where = "whites == 6 and to_move == 'blue'"
    mask, listed = (coupsur.arrays(game, where, sample=2000, moves=form) for form in ("mask", "list"))
    children, values = written(game, listed["move_words"]), listed["move_value"].tolist()
    labels = list(zip(values, listed["move_remoteness"].tolist(), strict=True))
    contested = 0
    for row, position in enumerate(written(game, listed["words"])):
        moves, own = naive.moves(position, game.rules), np.flatnonzero(listed["move_row"] == row)
        worth = {children[index]: labels[index] for index in own}
        assert worth.keys() == set(moves.values()) and len(worth) == len(own)
        for entry, held in masked(mask, row).items():
            rivals = {worth[child] for move, child in moves.items() if entry_of(move) == entry}
            assert held == max(rivals, key=merit)
            contested += len(rivals) > 1
    assert contested


@pytest.mark.parametrize(("endless", "white"), [("white-loses", -1), ("blue-loses", 1)])
def test_labels_obey_the_rule_on_endless_play(endless, white):
    plain = coupsur.arrays(coupsur.game("au-coin", board="B..../W.WW./.W.W."), sample=2000)
    ruled = coupsur.arrays(coupsur.game("au-coin", board="B..../W.WW./.W.W.", endless=endless), sample=2000)
    instead = np.where(plain["to_move"] == 0, white, -white)
    assert (plain["value"] == 0).any()
    assert (ruled["value"] == np.where(plain["value"] == 0, instead, plain["value"])).all()
    assert (
        ruled["move_value"] == np.where(plain["move_value"] == 0, instead[:, None], plain["move_value"])
    ).all()
    assert (ruled["move_remoteness"] == plain["move_remoteness"]).all()


def test_a_game_with_points_and_extra_turns_has_margins():
    game = coupsur.game(KALAH, seeds=1)
    found = coupsur.arrays(game)
    assert found["moves"].tolist() == ["1", "2", "3"] and not {"planes", "remoteness"} & found.keys()
    for row, position in enumerate(written(game, found["words"])):
        assert found["margin"][row] == kalah(*rows_of(position))
        moves = {move: (np.sign(margin), margin) for move, margin in kalah_moves(*rows_of(position)).items()}
        assert masked(found, row, "move_margin") == moves


def test_with_three_sides_a_move_is_worth_what_its_player_can_force():
    game = coupsur.game("pile-ou-face-1", players=3, side=3, marbles=1)
    found = coupsur.arrays(game)
    positions = written(game, found["words"])
    for seat, hero in enumerate("RBY"):
        truth = solve_for(
            hero,
            positions,
            lambda text: marbles.moves(1, text, game.rules).values(),
            lambda text: text.split()[1].upper(),
            lambda text: marbles.winners(1, text, game.rules),
        )
        for row in np.flatnonzero(found["to_move"] == seat):
            moves = marbles.moves(1, positions[row], game.rules)
            assert found["value"][row] == NUMBERS[truth[positions[row]][0]]
            values = {move: labels[0] for move, labels in masked(found, row).items()}
            assert values == {move: NUMBERS[truth[child][0]] for move, child in moves.items()}


def test_a_users_board_game():
    found = coupsur.arrays(EXAMPLES / "tic_tac_toe.py")
    assert found["planes"].shape == (5478, 2, 3, 3)
    assert found["moves"].tolist() == sorted(found["cells"].ravel())
    is_empty = found["planes"].sum(axis=1).reshape(-1, 9)[:, found["cells"].ravel().argsort()] == 0
    is_on = found["legal"].any(axis=1)
    assert (found["legal"][is_on] == is_empty[is_on]).all() and (~is_on).sum() == 958
    assert (found["move_value"].max(axis=1) == found["value"])[is_on].all()


def test_a_remoteness_too_long_for_16_bits_is_kept(tmp_path):
    found = coupsur.arrays(countdown(tmp_path / "long.py", most=1, body="start = (40_000,)"))
    assert (found["remoteness"] == found["words"][:, 0]).all() and found["move_remoteness"].max() == 40_000


@pytest.mark.parametrize("where", ["counters == 2", "best_move == 'b2'", "remoteness > 99"])
def test_a_condition_keeps_the_tables_rows_and_the_whole_vocabulary(where):
    game = coupsur.game("nimbi", size="3x3")
    found, table = coupsur.arrays(game, where), coupsur.table(game, where)
    assert written(game, found["words"]) == table.position.tolist()
    assert found["moves"][found["best_move"]].tolist() == table.best_move.tolist()
    assert sorted(found["moves"]) == sorted(game.start.moves) and found["legal"].shape == (len(table), 27)


@pytest.mark.parametrize("sample", [None, 250])
def test_batches_make_up_the_whole(monkeypatch, sample):
    game = coupsur.game("nimbi", size="3x3")
    whole = coupsur.arrays(game, sample=sample, seed=5)
    monkeypatch.setattr(making, "BATCH", 100)
    assert same(whole, coupsur.arrays(game, sample=sample, seed=5))
    batches = list(coupsur.array_batches(game, sample=sample, seed=5))
    assert max(len(batch["value"]) for batch in batches) == 100
    for name in ("planes", "value", "legal", "move_value", "move_remoteness", "best_move"):
        assert np.array_equal(np.concatenate([batch[name] for batch in batches]), whole[name])
    assert all(np.array_equal(batch["moves"], whole["moves"]) for batch in batches)


def test_values_only_leaves_remoteness_out_as_the_table_does():
    found, table = (call("nim", values_only=True) for call in (coupsur.arrays, coupsur.table))
    assert found["remoteness"].tolist() == table.remoteness.fillna(-1).tolist()
    assert (found["move_remoteness"] == -1).all()


@pytest.mark.parametrize("form", ["mask", "list", "none"])
def test_the_file_holds_the_same_arrays_without_pickles(ask, tmp_path, form):
    path = tmp_path / "nim.NPZ"
    assert ask("table", "nim", "--moves", form, "--out", path)["rows"] == 384
    with np.load(path) as stored:
        assert same(dict(stored), coupsur.arrays("nim", moves=form))
        assert json.loads(str(stored["rules"])) == {"rows": "1,3,5,7", "last": "loses"}
        assert (stored["basis"], "move_value" in stored) == ("proof", form != "none")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["face-du-de"], 2, "no exact values"),
        (["nimbi", "-r", "size=5x5", "--memory", "1GiB"], 3, "array_batches"),
        (["nim", "-r", "rows=100000"], 3, "more than 65,536 different moves"),
        (["dames"], 3, "as a list"),
        (["nim", "--sample", "0"], 2, "at least one row"),
    ],
)
def test_what_cannot_be_served_is_refused_and_the_old_file_kept(run, tmp_path, arguments, status, cause):
    (path := tmp_path / "old.npz").write_text("old")
    assert cause in run("table", *arguments, "--out", path, status=status).stderr
    assert path.read_text() == "old"


def test_the_form_of_the_moves_is_checked(run, tmp_path):
    assert ".npz" in run("table", "nim", "--moves", "list", "--out", tmp_path / "t.csv", status=2).stderr
    with pytest.raises(coupsur.InputError, match="mask, list, none"):
        coupsur.arrays("nim", moves="dense")
