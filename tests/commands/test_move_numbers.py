"""Move numbers are passed over wherever moves are read."""

import random

import pytest

import coupsur
from tests.listed import WITH_MOVES

STYLES = ["{n}. {move}", "{n}.{move}", "{n}: {move}", "{n}) {move}", "{n}... {move}", "{n}. ... {move}"]


@pytest.mark.parametrize("name", WITH_MOVES)
def test_every_games_numbered_moves_are_its_moves(name, tmp_path):
    game, file = coupsur.game(name), tmp_path / "moves.txt"
    position, moves = game.start, []
    while len(moves) < 3 and position.moves:
        moves.append(position.moves[-1])
        position = position.play(moves[-1])
    styles = random.Random(name).sample(STYLES, len(moves))
    lines = [styles[n].format(n=n + 1, move=move) for n, move in enumerate(moves)]
    file.write_text("\n".join(lines))
    assert game.start.play(" ".join(lines)) == position
    assert coupsur.convert(game, "moves", file=file) == " ".join(moves)


@pytest.mark.parametrize("typed", ["1. a1 2. b2", "1: a1, 2: b2", "1.a1 1. ... b2", "1:a1 1...b2"])
def test_the_commands_take_numbered_moves(ask, typed):
    assert (
        ask("solve", "nim", "--play", typed)["position"] == ask("solve", "nim", "--play", "a1 b2")["position"]
    )
    assert [row["move"] for row in ask("review", "nim", *typed.split())["moves"]] == ["a1", "b2"]


def test_a_throw_is_not_taken_for_a_move_number(ask):
    start = coupsur.game("cible-l-arrivee").start
    first = start.moves[0]
    second = start.play(first).moves[1]
    found = ask("odds", "cible-l-arrivee", "--play", f"1. {first} 2: {second}")
    assert found["position"] == str(start.play(first, second))


def test_a_colon_is_a_capture_between_squares():
    position = coupsur.game("dames", preset="english").position("B:W18,32:B14")
    assert position.play("14:23") == position.play("1:14x23") == position.play("1: 14:23")


def test_a_numbered_solitaire(tmp_path):
    (file := tmp_path / "jumps.txt").write_text("1: d2-d4\n2: f3-d3\n")
    assert coupsur.convert("solitaire", "moves", file=file) == "d2xd4 f3xd3"
