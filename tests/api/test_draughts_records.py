"""Draughts in PDN and FEN, in and out."""

import random

import pytest
from click.testing import CliRunner

import coupsur
from coupsur.commands.group import commands
from coupsur.render.drawers.registry import drawer_for

ENGLISH = coupsur.game("dames", preset="english")
INTERNATIONAL = coupsur.game("dames", preset="international")
AS_ENGLISH = ("dames", "-r", "preset=english")
OPENING = "g3-f4 f6-e5 h2-g3"  # 9-14 22-18 5-9, on a board that is turned round
COLLECTION = """[Event "First"]
[White "Anne"]
[Black "Benoît"]

1. 9-14 22-18 1-0

[Event "Second"]
1. 11-15 11-16 *
[Event "Third"]
[FEN "W:W18:B14"]
1... 18x9
[Event "Fourth"]
1. 12-16
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, name="game.pdn", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def test_the_squares_have_the_fields_numbers():
    assert INTERNATIONAL.position("W:W31-50:B1-20") == INTERNATIONAL.start
    assert ENGLISH.position("B:W21-32:B1-12") == ENGLISH.start
    assert coupsur.convert(INTERNATIONAL.position("W:WKa1,j2:Bb10,Kj10"), "fen") == "W:W45,K46:B1,K5"
    assert coupsur.convert(ENGLISH.position("W:WKa1,g1:Bb8"), "fen") == "B:W32:B1,K4"


def test_a_fen_in_a_file_is_solved_with_its_black_as_our_white(run, ask, saved):
    file = saved("B:W18:B14\n", "position.fen")
    answer = ask("solve", *AS_ENGLISH, file)
    assert (answer["value"], answer["remoteness"], answer["winner"]) == ("win", 1, "white")
    told = run("solve", *AS_ENGLISH, file, "-r", "squares=numbers")
    assert "Best move: 14x23" in told.stdout
    assert "the Black of PDN and FEN is our white" in told.stderr


@pytest.mark.parametrize(
    "text",
    [
        "b:w18,k10:b1-3.",
        "B:B01,02,03:WK10,18:H0:F1",
        ' "B: W 18, K 10 : B 1 - 3" ',
        '[FEN "B:W18,K10:B1,2,3"]',
        '[Event "A problem"]\n[GameType "21"]\n[SetUp "1"]\n[FEN "B:W18,K10:B1-3"]\n{Black wins} *',
    ],
)
def test_the_spellings_of_a_fen(run, saved, text):
    assert run("convert", *AS_ENGLISH, saved(text), "--to", "fen").stdout == "B:WK10,18:B1,2,3\n"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("B:W18:B41", "none is 41. The 10x10 game is -r preset=international"),
        ("B:W18:B18", "square 18 is listed twice"),
        ("?:W18:B14", "must open with the side to move"),
        ("B:W18", "must list the pieces of W and of B"),
        ("B:W18:B9-5", "runs backwards"),
        ("B:W18:BQ", "'Q' is not a square"),
        ("W:Wa2:Bb8", "a2 is no dark square"),
        ("B:W2:B14", "the white man on 2 would be a king, which a FEN marks with K"),
        ("B:W32:B1-13", "black has 13 pieces"),
        ('[FEN "B:W18:B14"] 1. 14x23', "it is PDN, and not one FEN"),
    ],
)
def test_a_bad_fen_is_refused_in_its_own_terms(text, why):
    with pytest.raises(coupsur.InputError, match=why):
        ENGLISH.position(text)


@pytest.mark.parametrize(
    "text",
    [
        '[Event "Test"]\n\n1. 9-14 22-18 2. 5-9 *\n',
        '[Event "The \\"Open\\" (1-0)"][GameType "21,B,8,8,N1,0"]\r\n1.09-14 22-18\r\n2.05-09 1/2-1/2',
        "1. 9-14! {a (bold\n1. start *} 1... 22-18?! $2 (1... 23-19 (1... 24-20 {quiet}) 2. 5-9) 2. 5-9(!)",
        "My first game\n\n1: 9 - 14, 22 - 18  # both as planned\n2: 5 - 9\n% the end",
        "1) 9-14 22-18 2) 5-9 0-1",
        '[Result "1-9"]\n1. 9-14 1. ... 22-18 2. 5-9 1-9\n',
        "1. g3-f4 f6-e5 2. h2-g3",
        "Opening: 1. 9-14 22-18\n2. 5-9",
        "```\nMoves: 9-14 22-18\n5-9\n```",
        "1. b6-c5 c3-d4 2. a7-b6",
        "ply;move\n1;9-14\n2;22-18\n3;5-9\n",
    ],
)
def test_the_spellings_of_a_game(saved, text):
    assert coupsur.convert(ENGLISH, "moves", file=saved(text)) == OPENING
    assert coupsur.convert(ENGLISH, "moves", file=saved(text, encoding="utf-16")) == OPENING


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("1. 9-14\n22-19", "line 2, ply 2: illegal move '22-19'.*The legal moves are .*22-18"),
        ("1. 9-14\n{ never closed 22-18", "line 2: this { is never closed"),
        ("1. 9-14 (1. 10-14\n22-18", r"line 1: this \( is never closed"),
        ('[GameType "20"]\n1. 32-28', "international draughts.*give -r preset=international"),
        ('[GameType "25"]\n1. c3-d4', "Russian draughts, which coupsur does not play"),
        ('[GameType "21,B,8,8,N1,1"]\n1. 9-14', "lays the squares out"),
        ('[SetUp "1"]\n1. 9-14', "no FEN tag says where"),
        ('1. 9-14 /FEN "B:W18:B14"/ 14x23', "a new position is set up"),
        ('[FEN "B:W22-32:\nB1-12"] 9-14', "line 1: a tag stands on one line"),
        ("B:W22-32:B1-12\n1. 9-14", "A position is given apart from the moves, or as a tag"),
        ("{Nothing yet}", "holds no move"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause(saved, text, why):
    with pytest.raises(coupsur.InputError, match=why):
        coupsur.convert(ENGLISH, "pdn", file=saved(text))


@pytest.mark.parametrize("line", ["FEN: {}", "[FEN '{}']", "[fen {}]", '/FEN "{}"/', "[FEN “{}”]"])
def test_a_fen_above_the_moves_is_not_taken_for_a_title(saved, line):
    file = saved(line.format("B:W32:B1,9") + "\n1. 9-14")
    assert coupsur.convert(ENGLISH, "fen", file=file) == "W:W32:B1,14"


def test_a_game_of_other_rules_than_the_books_says_which_to_give(run, saved):
    assert "-r preset=english" in run("review", "dames", "--file", saved("1. 9-14 22-18"), status=2).stderr


def test_a_game_is_chosen_from_a_collection(run, saved):
    file = saved(COLLECTION, encoding="cp1252")
    refusal = run("review", *AS_ENGLISH, "--file", file, status=2).stderr
    assert "holds 4 games" in refusal
    assert "1: line 1, 'First, Anne - Benoît'" in refusal
    assert coupsur.convert(ENGLISH, "fen", file=file, number=3) == "B:W9:B"
    assert coupsur.convert(ENGLISH, "fen", file=file, number=3, ply=0) == "W:W18:B14"
    review = coupsur.review(ENGLISH, file=file, number=3)
    assert (review.value.tolist(), review.attrs["tags"]["Event"]) == (["win"], "Third")
    assert "there is no game 5" in run("convert", *AS_ENGLISH, "--file", file, "--game", 5, status=2).stderr


def test_one_bad_game_spoils_no_other(run, saved):
    file = saved(COLLECTION)
    result = run("convert", *AS_ENGLISH, "--file", file, "--game", "all", "--to", "moves", status=2)
    assert result.stdout.splitlines() == ["g3-f4 f6-e5", "e5xg3", "a3-b4"]
    assert "game 2, line 8, ply 2" in result.stderr
    with pytest.raises(coupsur.IllegalMove, match="game 2"):
        coupsur.convert(ENGLISH, "moves", file=file, number="all")


def test_tags_marks_comments_and_variations_are_kept_in_either_notation():
    text = (
        '[Event "A \\"test\\""]\n{Begin} 1. 9-14! 22-18 $2 (23-19 {or} (24-20) 5-9) 2. 5-9 (see page 3) 1-0'
    )
    tags = '[Event "A \\"test\\""]\n[Result "1-0"]\n[GameType "21'
    moves = "{Begin} 1. 9-14! 22-18 $2 (1... 23-19 {or} (1... 24-20) 2. 5-9) 2. 5-9 {(see\npage 3)} 1-0"
    assert coupsur.convert(ENGLISH, "pdn", text) == f'{tags}"]\n\n{moves}'
    by_names = coupsur.convert(coupsur.game(ENGLISH, squares="names"), "pdn", text)
    assert by_names.startswith(f'{tags},B,8,8,A0,0"]\n\n{{Begin}} 1. g3-f4! f6-e5 $2 (1... d6-c5 {{or}}')
    assert coupsur.convert(ENGLISH, "pdn", by_names) == f'{tags}"]\n\n{moves}'


def test_deep_variations_are_no_crash():
    assert "1. 9-14 (1. 10-14 (" in coupsur.convert(ENGLISH, "pdn", "9-14 " + "(10-14 " * 2000 + ")" * 2000)


@pytest.mark.parametrize("squares", [None, "names", "numbers"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"preset": "english"},
        {"preset": "english", "size": "6x6"},
        {"preset": "international"},
        {"preset": "international", "size": "8x8"},
    ],
    ids=str,
)
def test_random_games_come_back_from_pdn_and_their_positions_from_fen(options, squares):
    plain = coupsur.game("dames", **options)
    game, chance = coupsur.game(plain, squares=squares), random.Random(1)
    match = coupsur.Match(game)
    while not match.is_over and len(match.moves) < 70:
        match.play(chance.choice(match.legal_moves))
    for position in match.positions[::5]:
        assert plain.position(coupsur.convert(position, "fen")).state == position.state
    for ply in (0, 7, 12):
        text = coupsur.convert(match.positions[ply], "pdn", match.moves[ply:])
        assert coupsur.convert(plain, "position", text) == str(match.position)
        assert coupsur.convert(game, "pdn", text) == text


def test_a_game_that_was_saved_under_other_rules_is_refused():
    text = coupsur.convert(coupsur.game("dames", kings="exposed"), "pdn", "a3-b4")
    with pytest.raises(coupsur.BadOption, match="-r kings=exposed"):
        coupsur.convert("dames", "moves", text)


@pytest.mark.parametrize(
    ("game", "fen", "move", "result"),
    [
        (ENGLISH, "B:W18:B14", "14x23", "1-0"),
        (ENGLISH, "W:W18:B14", "18x9", "0-1"),
        (INTERNATIONAL, "W:W28:B23", "28x19", "2-0"),
        (INTERNATIONAL, "B:W28:B23", "23x32", "0-2"),
    ],
)
def test_a_finished_game_has_its_result(game, fen, move, result):
    assert coupsur.convert(game.position(fen), "pdn", move).endswith(f"{move} {result}")


def test_a_review_is_saved_with_its_values_and_a_second_adds_nothing(run, saved):
    """On this board only 8-5 draws."""
    game, file = ("dames", "-r", "size=4x4"), saved('[Site "Here"]\n1. 8-6 {Mine} 2-4 *')
    moves = "1. 8-6? {Mine} {loss in 6} (1. 8-5) 1... 2-4 {win in 5} *"
    for _ in range(2):
        run("review", *game, "--file", file, "--out", file)
        assert file.read_text().startswith('[Site "Here"]')
        assert file.read_text().endswith(f"\n\n{moves}\n")
    review = coupsur.review(coupsur.game("dames", size="4x4"), "8-6 2-4")
    assert coupsur.convert(review, "pdn").endswith(moves.replace("{Mine} ", ""))


def test_play_saves_its_game(tmp_path):
    words = ["play", *AS_ENGLISH, "--side", "both", "--level", "random", "--out", str(tmp_path / "game.pdn")]
    assert CliRunner().invoke(commands, words, input="1. 9-14\n1... 22-18\n2: 5-9\nquit\n").exit_code == 0
    assert (tmp_path / "game.pdn").read_text().endswith("\n\n1. 9-14 22-18 2. 5-9 *\n")


def test_numbered_moves_share_the_tables_and_are_drawn_on_their_squares():
    numbered = coupsur.game(ENGLISH, squares="numbers")
    assert numbered.definition.fingerprint == ENGLISH.definition.fingerprint
    assert numbered.start.play("g3-f4").moves == numbered.start.play("9-14").moves
    assert drawer_for(numbered.definition).move_cells("9-14") == ["g3", "f4"]
