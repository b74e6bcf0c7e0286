"""Bagh-Chal in the FEN and PGN of the `baghchal` package, and in OBX."""

import random

import pytest

import coupsur

GAME = coupsur.game("bagh-chal")
MOVES = "b5 a5xc5 a3"
OBX = """TXXXT/XXXXX/XXXXX/XXXXX/TXXXT g @20 c0 - #
TGXXT/XXXXX/XXXXX/XXXXX/TXXXT t @19 c0 mB1 #g1
XXTXT/XXXXX/XXXXX/XXXXX/TXXXT g @19 c1 mA1C1(B1) #t1
XXTXT/XXXXX/GXXXX/XXXXX/TXXXT t @18 c1 mA3 #g2"""


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        ("B1G1B/5/5/5/B3B B 1", "B.G.B/...../...../...../B...B b 0"),
        ("2B1B/5/G4/5/B3B B 2", "..B.B/...../G..../...../B...B b 1"),
        ('[FEN "2b1b/5/g4/5/b3b b 2"]', "..B.B/...../G..../...../B...B b 1"),
        ("BGGGB/GGGGG/GGGGG/GGG2/B3B G 31", "BGGGB/GGGGG/GGGGG/GGG../B...B g 4"),
        ("OBX: XXTXT/XXXXX/GXXXX/XXXXX/TXXXT t @18 c1 mA3 #g2", "..B.B/...../G..../...../B...B b 1"),
        ("XXTXT/XXXXX/GXXXX/XXXXX/TXXXT t c1 - -", "..B.B/...../G..../...../B...B b 1"),
    ],
)
def test_positions(run, tmp_path, text, ours):
    (file := tmp_path / "position.fen").write_text(f"{text}\n")
    assert str(GAME.position(text)) == run("convert", "bagh-chal", file).stdout.strip() == ours


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("B1G1B/5/5/5/B3B B 0", "ends in the number of the goats' moves"),
        ("B1G1B/5/5/5/B3B", "must be followed by G or B"),
        ("B1G1B/5/4/5/B3B B 1", "row 3 has 4 points"),
        ("B1G1B/5/5/5/B4 B 1", "it has 3 B"),
        ("B3B/5/5/5/B3B G 9", "9 are captured"),
        ("TGXXT/XXXXX/XXXXX/XXXXX/TXXXT t @20 c0 -", "do not make 20"),
        ("TGXXT/XXXXX/XXXXX/TXXXT t @19 c0 -", "it has 4 rows"),
    ],
)
def test_bad_positions(text, why):
    with pytest.raises(coupsur.InputError, match=why):
        GAME.position(text)


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("1. G13 B1112 2. G31\n", "c5 a5-b5 a3"),
        (" 1. G12 Bx1113 2. G31# 1/2-1/2", MOVES),
        ('[Event "Ours"]\n1.g12 {bold} bx1113 2.g31 *', MOVES),
        ("mB1 mA1C1(B1) mA3", MOVES),
        (OBX, MOVES),
        ("Saved today\n" + OBX.partition("\n")[2], MOVES),
    ],
)
def test_games(tmp_path, text, moves):
    (file := tmp_path / "game.pgn").write_text(text)
    assert coupsur.convert(GAME, "moves", file=file) == moves


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("1. G13 G12", "it is the turn of the bears"),
        ("1. G13 Bx1112", "does not capture what it says"),
        ("1. G16", "names points of the board"),
        ("1. G11", r"'G11' \(a5\).*not empty"),
        ("\n".join(OBX.split("\n")[::2]), "line 2: no move leads from"),
    ],
)
def test_bad_games(text, why):
    with pytest.raises(coupsur.IllegalMove, match=why):
        coupsur.convert(GAME, "moves", text)


def test_writing():
    assert coupsur.convert(GAME, "fen", MOVES) == "2B1B/5/G4/5/B3B B 2"
    assert coupsur.convert(GAME, "pgn", MOVES) == "1. G12 Bx1113 2. G31"
    assert coupsur.convert(GAME, "obx", MOVES) == OBX
    with pytest.raises(coupsur.InputError, match="it has fen, pgn, obx, position, moves"):
        coupsur.convert(GAME, "pdn")


def test_a_won_game_ends_as_the_package_ends_it():
    root = GAME.position("BG2B/5/5/5/B3B B 5")
    assert coupsur.convert(root, "pgn", "Bx1113").endswith("Bx1113# 0-1")


@pytest.mark.parametrize("options", [{}, {"size": "3x5", "goats": 7, "captures": 4}], ids=str)
@pytest.mark.parametrize("notation", ["pgn", "obx"])
def test_random_games_come_back(options, notation):
    game, chance = coupsur.game(GAME, **options), random.Random(1)
    for _ in range(3):
        match = coupsur.Match(game)
        while not match.is_over and len(match.moves) < 60:
            match.play(chance.choice(match.legal_moves))
        assert game.position(coupsur.convert(match, "fen")) == match.position
        for ply in (0, 4, 5):
            text = coupsur.convert(match.positions[ply], notation, match.moves[ply:])
            assert coupsur.convert(game, "position", text) == str(match.position)
