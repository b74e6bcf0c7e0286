"""`analyse`, `review`, `play` and the explorer, as a player of a game with hands uses them."""

import random
import re

import pytest

import coupsur
from coupsur.explorer.session import Session
from coupsur.games.catalogue import GAMES
from coupsur.games.equipment.cards import NAMES as CARD_NAMES
from coupsur.model.limits import start_run
from tests.commands.test_play import played

NAMES = [entry.name for entry in GAMES if entry.home.startswith("hands.")]
SMALL = {"ranks": 4}
FIRST_HAND = "hand1: AS 3H 7D trump: 5C"


def test_each_move_has_a_chance_with_an_interval(ask):
    found = ask("analyse", "atout", FIRST_HAND, "--play", "7D 4S 2D")
    assert (found["basis"], found["adviser"], found["best_move"]) == ("estimate", "best", "2D")
    assert [move["move"] for move in found["moves"]] == ["2D", "3H", "AS"]
    for move in found["moves"]:
        low, high = move["interval"]["win"][0]
        assert low < move["chance"] < high < low + 0.02


def test_at_the_move_of_an_unseen_hand_there_is_no_advice(ask):
    found = ask("odds", "atout", FIRST_HAND, "--play", "7D", "--games", 100)
    assert found["best_move"] is None and "the move of second" in found["note"]


def test_named_cards_that_the_mover_cannot_see_draw_a_note(ask):
    assert "as you have named them" in ask("odds", "atout", "-r", "seed=1", "--games", 10)["note"]
    assert "note" not in ask("odds", "atout", FIRST_HAND, "--games", 10)


def test_a_review_judges_only_the_choices_of_the_named_hand(ask, run):
    words = "review", "atout", "--from", FIRST_HAND, "AS", "2C", "4H", "3D", "3H"
    rows = ask(*words)["moves"]
    assert [row["side"] for row in rows] == ["first", "second", "chance", "second", "first"]
    assert [row["mistake"] for row in rows[1:]] == [False, False, False, True]
    assert rows[-1]["better"] in ("4H", "7D") and rows[-1]["before"] > rows[-1]["chance"]
    assert "clearly better at ply" in run(*words).stdout


def test_a_whole_deal_is_reviewed_face_up_unless_asked_otherwise(ask):
    game = coupsur.game("atout", seed=1)
    moves = coupsur.solve(game).line[:4]
    face_up, hidden = (ask("review", "atout", "-r", "seed=1", *moves, *flag) for flag in ([], ["--hidden"]))
    assert face_up["basis"] == "proof" and {abs(row["margin"]) for row in face_up["moves"]} == {6}
    seen = ask("review", "atout", "--from", game.start.seen_by("first"), moves[0])
    assert hidden["basis"] == "estimate" and hidden["moves"][0]["chance"] == seen["moves"][0]["chance"]


@pytest.mark.parametrize("name", NAMES)
def test_a_played_game_can_be_replayed_from_what_play_prints(name):
    options = ["-r", f"ranks={SMALL['ranks']}", "--side", "none", "--seed", "2", "--level", "random"]
    printed = played("", name, *options)
    deal, moves = re.search(r"^Deal: (.*)\nMoves: (.*)$", printed, re.MULTILINE).groups()
    end = coupsur.game(name, **SMALL).position(deal).play(*moves.split())
    assert end.is_over and (f"Winner: {end.winner}" if end.winner else "It is a draw") in printed


@pytest.mark.parametrize("name", [name for name in NAMES if name != "en-cherchant-la-paix"])
def test_play_shows_no_card_that_the_player_has_not_seen(name):
    match = coupsur.Match(name, seed=4)
    printed = played("hint\nmoves\nundo\nnonsense\n", name, "--side", "second", "--seed", "4")
    shown, (_, moves) = (
        printed.split("Deal: ")[0],
        printed.split("Moves: ") if "Moves: " in printed else ("", ""),
    )
    match.play(*moves.split())
    rules = match.game.definition
    seen = " ".join([*(its.seen_by("second") for its in match.positions), *match.legal_moves])
    hidden = [CARD_NAMES[card] for card in rules.pack if CARD_NAMES[card] not in seen]
    asked_for = name in (
        "sept-familles",
        "moucheron",
    )  # a request names a card, but does not show where it is
    assert "Try " in shown
    assert asked_for or (hidden and [card for card in hidden if card in shown] == [])


def test_a_person_is_not_asked_for_a_forced_answer_and_may_ask_for_a_queen():
    printed = played("5\nq\nquit\n", "pioche", "--seed", "3")
    assert "Second asks first for" in printed and "First asks second for Q." in printed


def test_a_match_deals_again_and_keeps_the_score():
    printed = played("", "place-nette", "-r", "goal=11", "--side", "none", "--seed", "1", "--level", "random")
    scores = [max(map(int, pair)) for pair in re.findall(r"Score: first (\d+), second (\d+)", printed)]
    assert len(scores) > 2 and max(scores[:-1]) < 11 <= scores[-1]


@pytest.mark.parametrize("name", NAMES)
def test_the_explorer_values_and_plays_each_move(name):
    game = coupsur.game(name, ranks=3)
    position, luck = coupsur.game(name, **game.rules, seed=3).start, random.Random(0)
    while position.to_move == "chance":
        position = position.play(luck.choice(position.moves))
    session = Session(position, start_run({}))
    view = session.view()
    assert sorted(move["move"] for move in view["moves"]) == sorted(position.moves) and not view["error"]
    assert all(move["text"] for move in view["moves"])
    for move in position.moves[:1]:
        session.act("play", move)
        assert session.position == position.play(move)


def test_the_explorer_follows_a_table_with_unseen_cards():
    session = Session(
        coupsur.game("place-nette").position("hand1: 7H 2S 9D table: 3S 4D TC AH"), start_run({})
    )
    (capture,) = (move for move in session.view()["moves"] if move["move"] == "7Hx3S+4D")
    assert capture["cells"] == ["7H", "3S", "4D"] and capture["text"].startswith("about ")
