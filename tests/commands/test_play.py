"""Playing and reviewing."""

import random

import pytest
from click.testing import CliRunner

import coupsur
from coupsur.commands.group import commands
from coupsur.formats.move_files import read_moves

SMALL_HUNT = {"size": "3x4", "goats": 4, "captures": 3}


def played(typed, *arguments):
    result = CliRunner().invoke(commands, ["play", *arguments], input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_hints_undo_and_refusals():
    output = played("hint\nb9\nb1\nundo\nmoves\nb2\n", "nim", "1 2")
    assert "Try b2. The position is a win in 2 for you." in output
    assert "row b has 2" in output
    assert "a1 b1 b2" in output
    assert output.endswith("Winner: first.\nMoves: b2 a1\n")


def test_the_computer_moves_first_and_the_input_may_end():
    assert "First: b2" in played("", "nim", "1 2", "--side", "second")
    assert "Winner: second" in played("", "nim", "--side", "none")


@pytest.mark.parametrize("level", ["random", "easy", "medium"])
def test_perfect_play_beats_every_level(level):
    for seed in range(3):
        match = coupsur.Match(coupsur.game("nimbi", size="3x4"), seed=seed)
        while not match.is_over:
            match.reply("perfect" if match.position.to_move == "first" else level)
        assert match.winner == "first"


def test_a_lost_computer_resists_as_long_as_can_be():
    match, plies = coupsur.Match("nim"), coupsur.solve("nim").remoteness
    while not match.is_over:
        match.reply()
    assert len(match.moves) == plies


def test_au_coin_bans_shuttling_by_name():
    match = coupsur.Match(coupsur.game("au-coin", board="W...B/W..../WW.../W...."))
    match.play(*["a4-b4", "e4-e3", "b4-a4", "e3-e2", "a4-b4", "e2-e1", "b4-a4", "e1-d1"])
    with pytest.raises(coupsur.IllegalMove, match="rule against shuttling"):
        match.play("a4-b4")
    assert "a4-b4" in match.position.moves and "a4-b4" not in match.legal_moves
    assert match.hint() in match.legal_moves


def test_the_goats_lose_on_repetition():
    start, moves = "B..B/GG../BGGB g 0", ["b2-c2", "d3-c3", "c2-b2", "c3-d3"]
    match = coupsur.Match(coupsur.game("ours-et-chevres", **SMALL_HUNT), start).play(*moves)
    assert (match.winner, "repetition" in match.reason) == ("bears", True)
    with pytest.raises(coupsur.IllegalMove, match="repetition"):
        match.play("b2-c2")
    assert not coupsur.Match(coupsur.game("bagh-chal", **SMALL_HUNT), start).play(*moves).is_over


def test_a_refused_move_leaves_the_match_as_it_was():
    match = coupsur.Match("nim")
    with pytest.raises(coupsur.IllegalMove):
        match.play("a1", "a1")
    assert match.moves == []


def test_review_marks_where_the_game_changed_hands(run, ask, tmp_path):
    frame = coupsur.review("nim", "a1 b3 c1", "1 3 5 7")
    assert frame["before"].tolist() == ["loss", "win", "win"]
    assert frame["mistake"].tolist() == [False, True, True]
    assert coupsur.solve("nim", "0 0 5 7").best_move == frame["better"][2]
    assert "The value changed at ply 2, 3." in run("review", "nim", "a1", "b3", "c1").stdout
    (file := tmp_path / "game.txt").write_text("Our game\n1. a1 b3?\n2. c1\n")
    assert ask("review", "nim", "--file", file, "--plot", tmp_path / "p.png")["moves"][1]["mistake"]
    assert (tmp_path / "p.png").stat().st_size > 1000
    file.write_text("a1\nb3\nb1\n")
    assert "line 3, move 3" in run("review", "nim", file, status=2).stderr


def test_review_finds_the_jump_that_lost_a_solitaire():
    game, chance = coupsur.game("solitaire", board="triangle"), random.Random(0)
    match = coupsur.Match(game)
    while not match.is_over:
        match.play(chance.choice(match.legal_moves))
    frame = coupsur.review(game, match.moves)
    [mistake] = frame[frame["mistake"]].itertuples()
    before = match.positions[mistake.ply - 1]
    assert [coupsur.solve(before.play(move)).value for move in (mistake.move, mistake.better)] == [
        "loss",
        "win",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "a1 b2-b3 c1",
        "1.a1 b2 - b3 2.c1! 1-0",
        "Moves\n\n a1,b2-b3; c1 # ours",
        'ply;move\n1;"a1"\n2;b2-b3\n3;c1\n;',
    ],
)
def test_move_lists_as_people_write_them(text):
    assert [move for _, move in read_moves(text)] == ["a1", "b2-b3", "c1"]
