"""`verify --strategy` accepts what `strategy` writes, and nothing that the naive rules can beat."""

import random
from pathlib import Path

import pandas as pd
import pytest

import coupsur
from tests.api.test_strategies import CASES, HUNT, RANK, truth_of
from tests.traits.random_graph import variant

KALAH = Path(__file__).parents[2] / "examples" / "kalah.py"


def replayed(frame, tmp_path, game, side=None):
    frame.to_csv(tmp_path / "mine.csv", index=False)
    return coupsur.verify_strategy(tmp_path / "mine.csv", game, side)


@pytest.mark.parametrize(("name", "rules", "side"), CASES, ids=str)
def test_what_is_written_holds_with_no_table(tmp_path, tables, name, rules, side):
    game = coupsur.game(name, **rules)
    value, plies = truth_of(game)[1][str(game.start)]
    value = value if game.start.to_move == side else list(RANK)[2 - RANK[value]]
    for ending, options in [
        ("parquet", {}),
        ("csv", {"images": True}),
        ("xlsx", {}),
        ("jsonl", {"smallest": True}),
    ]:
        written = coupsur.export_strategy(game, tmp_path / f"s.{ending}", side, **options)
        named = () if ending == "parquet" else (game, side)
        found = coupsur.verify_strategy(written["out"], *named, tables=tmp_path / "none")
        assert (found["value"], found["side"], found["rows"]) == (value, side, written["rows"])
        assert found["remoteness"] == (plies if value == "win" else None) or "smallest" in options
    assert not (tmp_path / "none").exists()


def secures(naive, game, moves, side):
    """The worst result of the moves against every defence, in plain Python. None if a row is missing."""
    waiting, seen, worst = [(str(game.start), game.start.to_move == side)], set(), 2
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            position, is_ours = node
            if not (children := naive.moves(position, game.rules)):
                result = RANK[truth_of(game)[1][position][0]]
                worst = min(worst, result if is_ours else 2 - result)
            elif not is_ours:
                waiting += [(child, True) for child in children.values()]
            elif position not in moves:
                return None
            else:
                waiting.append((children[moves[position]], False))
    return worst


def test_a_changed_move_is_refused_exactly_when_it_can_be_beaten(tmp_path):
    game, luck, verdicts = coupsur.game("nimbi", board="###./####/.#.."), random.Random(0), set()
    assert game.definition.max_images == 1
    naive, side = truth_of(game)[0], coupsur.solve(game).winner
    table = coupsur.strategy(game, side).drop(columns="remoteness")
    for _ in range(60):
        changed, row = table.copy(), luck.randrange(len(table))
        changed.loc[row, "best_move"] = luck.choice(game.position(table["position"][row]).moves)
        holds = (
            secures(naive, game, dict(zip(changed["position"], changed["best_move"], strict=True)), side) == 2
        )
        verdicts.add(holds)
        if holds:
            assert replayed(changed, tmp_path, game, side)["value"] == "win"
        else:
            with pytest.raises(coupsur.BadProof):
                replayed(changed, tmp_path, game, side)
    assert verdicts == {True, False}


@pytest.mark.parametrize(("name", "rules", "side"), [("nim", {}, "second"), ("bagh-chal", HUNT, "bears")])
def test_no_row_can_be_spared_nor_claim_more(tmp_path, name, rules, side):
    game = coupsur.game(name, **rules)
    table = coupsur.strategy(game, side)
    for row in table.sample(12, random_state=0).index:
        with pytest.raises(coupsur.BadProof, match="no row for"):
            replayed(table.drop(row), tmp_path, game, side)
        boastful = table.copy()
        boastful.loc[row, "remoteness"] = table["remoteness"].fillna(9)[row] - 1
        boastful.loc[row, "value"] = "win"
        with pytest.raises(coupsur.BadProof, match="it claims a win in"):
            replayed(boastful, tmp_path, game, side)


@pytest.mark.parametrize("other", ["1 2,b2,win", "2 1,a2,win"])
def test_of_two_rows_for_one_position_the_worse_counts(tmp_path, other):
    rows = ["1 2,a1,loss", other, "0 1,b1,loss"]
    for order in (rows, rows[::-1]):
        (path := tmp_path / "s.csv").write_text("\n".join(["position,best_move,value", *order]))
        assert coupsur.verify_strategy(path, "nim", position="1 2")["value"] == "loss"


def test_a_strategy_with_no_row(tmp_path):
    for ending in ("parquet", "csv", "xlsx", "jsonl"):
        written = coupsur.export_strategy("nim", tmp_path / f"s.{ending}", "second", "0 1")
        found = coupsur.verify_strategy(written["out"], "nim", "second", "0 1")
        assert (found["rows"], found["value"], found["remoteness"]) == (0, "win", 1)


def test_the_ban_on_shuttling_is_said_to_be_left_out(run, tmp_path):
    written = run("strategy", "au-coin", "-r", "board=W.B/W../WWW", "--out", path := tmp_path / "s.parquet")
    assert "earlier moves" in written.stdout and "earlier moves" in run("verify", "--strategy", path).stdout


def test_a_move_must_be_legal_in_its_own_row(tmp_path):
    game = coupsur.game("bagh-chal", **HUNT)
    table = coupsur.strategy(game, "bears")
    common = table["best_move"].mode()[0]
    for row in [n for n, text in table["position"].items() if common not in game.position(text).moves][:8]:
        with pytest.raises(coupsur.BadProof, match=f"illegal move '{common}' in {table['position'][row]}"):
            replayed(
                table.assign(best_move=table["best_move"].mask(table.index == row, common)), tmp_path, game
            )


def test_endless_play_is_no_win_unless_the_rules_say_so(tmp_path):
    rules = {"board": "B../.../..B", "goats": 5, "captures": 3}
    ruled, drawn = (coupsur.game(name, **rules) for name in ("ours-et-chevres", "bagh-chal"))
    table = coupsur.strategy(ruled, "bears")
    assert table["remoteness"].isna().any()
    assert replayed(table, tmp_path, ruled)["value"] == "win"
    with pytest.raises(coupsur.BadProof, match="play can come back"):
        replayed(table, tmp_path, drawn)


def test_margins_and_extra_turns(tmp_path):
    game = coupsur.game(KALAH, seeds=2)
    for side, sign in zip(game.sides, (1, -1), strict=True):
        table = coupsur.strategy(game, side)
        assert replayed(table, tmp_path, game, side)["margin"] == sign * coupsur.solve(game).margin
        with pytest.raises(coupsur.BadProof, match="claims a margin"):
            replayed(table.assign(margin=table["margin"] * 0 + 40, value="win"), tmp_path, game, side)


def test_points_in_any_order_of_turns(tmp_path):
    path = variant(tmp_path, "points=True")
    for seed in range(8):
        game = coupsur.game(path, seed=seed)
        for side in game.sides:
            written = coupsur.export_strategy(game, tmp_path / "s.parquet", side)
            found = coupsur.verify_strategy(written["out"], game)
            assert (found["value"], found.get("margin")) == (written["value"], written.get("margin"))


def test_three_sides(tmp_path):
    game, values = coupsur.game("pile-ou-face-1", players=3, marbles=1, side=3), set()
    for side in game.sides:
        written = coupsur.export_strategy(game, tmp_path / "s.parquet", side)
        assert coupsur.verify_strategy(written["out"])["value"] == written["value"]
        values.add(written["value"])
    assert values == {"win", "loss"}


def test_an_opponent_that_may_never_yield_the_turn_is_refused(tmp_path):
    path, outcomes = variant(tmp_path, "extra_turns=True", cycles=True), set()
    for seed in range(12):
        written = coupsur.export_strategy(game := coupsur.game(path, seed=seed), tmp_path / "s.parquet")
        try:
            outcomes.add(coupsur.verify_strategy(written["out"], game)["value"] == written["value"])
        except coupsur.LimitError as error:
            outcomes.add(str(error))
    assert outcomes == {True, "the opponent can move more than 100 times running, which is the limit"}


def test_a_file_as_a_spreadsheet_saves_it(tmp_path, ask):
    table = coupsur.strategy("nim", "second").astype({"remoteness": float}).iloc[::-1, ::-1].assign(note="é")
    text = table.rename(columns=str.upper).to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    (path := tmp_path / "s.csv").write_bytes(f"My table\r\n\r\n{text};;;;\r\n".encode("utf-16"))
    assert ask("verify", "nim", "--strategy", path, "--side", "second")["value"] == "win"


def test_a_file_as_r_saves_it(tmp_path):
    game = coupsur.game("bagh-chal", board="B../.../..B", goats=5, captures=3)
    table = coupsur.strategy(game, "bears").astype({"remoteness": float})
    table.to_csv(tmp_path / "s.csv", na_rep="NA", float_format="%.2E")  # the first column has no name
    assert coupsur.verify_strategy(tmp_path / "s.csv", game)["value"] == "draw"


def test_a_later_start(tmp_path, run):
    run("strategy", "nim", "2 9 4", "--out", path := tmp_path / "s.csv")
    assert "--from" in run("verify", "nim", "--strategy", path, "--from", "2 9 5", status=1).stderr
    assert "cannot follow the start" in run("verify", "nim", "--strategy", path, status=2).stderr
    assert "secures a win within" in run("verify", "nim", "--strategy", path, "--from", "2 9 4").stdout


def test_bad_files(tmp_path, run):
    def refusal(path, *more):
        return run("verify", "--strategy", path, *more, status=2).stderr

    for name, more in [("s.parquet", []), ("s.csv", []), ("s.html", []), ("book.parquet", ["--depth", 2])]:
        run("strategy", "nim", "--side", "second", "--out", tmp_path / name, *more)
    assert "No such file" in refusal(tmp_path / "none.parquet")
    assert "give the GAME" in refusal(tmp_path / "s.csv")
    assert "booklet" in refusal(tmp_path / "s.html")
    assert "opening book" in refusal(tmp_path / "book.parquet")
    assert "other rules" in refusal(tmp_path / "s.parquet", "nim", "-r", "last=wins")
    assert "another game" in refusal(tmp_path / "s.parquet", "nimbi")
    (cut := tmp_path / "cut.parquet").write_bytes((tmp_path / "s.parquet").read_bytes()[:-20])
    assert "damaged" in refusal(cut)
    table = pd.read_csv(tmp_path / "s.csv", dtype=str)
    for column, cell, why in [
        ("position", "x", "read"),
        ("value", "won", "not one of"),
        ("remoteness", "1.5", "whole"),
    ]:
        table.assign(**{column: table[column].mask(table.index == 3, cell)}).to_csv(
            tmp_path / "b.csv", index=False
        )
        assert "line 5" in (message := refusal(tmp_path / "b.csv", "nim")) and why in message
    table.drop(columns="best_move").to_csv(tmp_path / "b.csv", index=False)
    assert "no column 'best_move'" in refusal(tmp_path / "b.csv", "nim")
    (tmp_path / "b.jsonl").write_text(r'{"position": "\ud800", "best_move": "a1", "value": "win"}')
    assert "line 1" in refusal(tmp_path / "b.jsonl", "nim")
    table.assign(value=[{"value": "win"}] * len(table)).to_parquet(tmp_path / "b.parquet")
    assert "no column 'value'" in refusal(tmp_path / "b.parquet", "nim")
    coupsur.export_strategy(coupsur.game(KALAH, seeds=1), tmp_path / "k.parquet")
    assert "give the file of that GAME" in refusal(tmp_path / "k.parquet")
    assert "go with --strategy" in run("verify", "nim", "--side", "first", status=2).stderr
