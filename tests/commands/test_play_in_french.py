"""`play --lang fr`."""

import random
import re
from pathlib import Path

import pytest

import coupsur
from coupsur.formats.position_files import read_positions
from coupsur.games.contract.moves import announce, find_move
from coupsur.games.contract.narration import narration
from coupsur.languages.language import language
from tests.commands.test_play import played
from tests.listed import WITH_MOVES

TIC_TAC_TOE = str(Path(__file__).parents[2] / "examples" / "tic_tac_toe.py")
ENGLISH = re.compile(
    r"\b(the|is|has|of|to|not|no|and|moves?|throws?|chooses|holds|captured|captures|left|square|illegal|turns?)\b",
    re.IGNORECASE,
)


def test_hints_undo_and_refusals():
    output = played("conseil\nb9\nb1\nannuler\ncoups\naide\nb2\n", "nim", "1 2", "--lang", "fr")
    assert "Essayez b2. Valeur de la position pour vous : gain en 2." in output
    assert "Coup interdit 'b9' : la rangée b en compte 2" in output and "a1 b1 b2" in output
    assert output.endswith("La partie est finie. Victoire : premier joueur.\nCoups : b2 a1\n")
    assert not ENGLISH.search(output)


@pytest.mark.parametrize("side", ["second", "deuxième", "Deuxieme joueur"])
def test_sides_and_commands_are_read_in_either_language(side):
    for leaving in ("quitter", "quit"):
        output = played(f"{leaving}\na1\n", "nim", "1 2", "--side", side, "--lang", "fr")
        assert output.endswith(f"deuxième joueur> {leaving}\nCoups : b2\n")


def test_a_choice_is_typed_in_french_and_recorded_as_review_reads_it():
    output = played("4\nconseil\nlancer\n6\nstop\n", "compte-jusqu-a-20", "--side", "tous", "--lang", "fr")
    assert "(stop ou lancer)>" in output and re.search(r"\d+,\d % après lancer", output)
    assert output.endswith("Coups : 4 throw 6 stop\n")


def test_a_card_game_names_its_piles_and_both_sides_of_a_request():
    typed = "non\ndeuxième:7\nquitter\n"
    output = played(typed, "pioche", "-r", "seed=1", "--level", "random", "--seed", "1", "--lang", "fr")
    assert "\nmain du joueur 1 : AC 2H 4D 6D 8D TC QS\n" in output
    assert "Coup interdit 'non' : une demande porte sur une valeur." in output
    assert "Le premier joueur demande 7 au deuxième joueur.\nDeuxième joueur : 7C\n" in output


@pytest.mark.parametrize("name", ["pyramide", "monte-carlo"])
def test_a_patience_that_is_shown_in_french_is_read_back(name):
    game = coupsur.game(name, seed=1)
    position = game.start.play(game.start.moves[0])
    shown = language("fr").message(game.definition, position.show())
    assert "écartées : " in shown and game.position(shown) == position
    assert list(read_positions(game.definition, shown.split("\n"))) == [(1, position.state)]


def test_a_users_game_keeps_its_own_words():
    output = played("z9\n", TIC_TAC_TOE, "--lang", "fr")
    assert output.startswith("Tic-tac-toe\nVous jouez : x.") and "Coup interdit 'z9'" in output


@pytest.mark.parametrize("name", WITH_MOVES)
def test_no_game_answers_in_english(name):
    """Boards, announcements, and the refusals of moves that were legal earlier or are mangled."""
    position, luck, said, seen = coupsur.game(name).start, random.Random(0), set(), ["zz", "a1", "a1-a2"]
    rules = position.game.definition
    for _ in range(25):
        if not (moves := position.moves):
            break
        seen.append(move := luck.choice(moves))
        said |= {position.show(), announce(rules, position.to_move, find_move(rules, position.state, move))}
        said.add(narration(rules, position.state, position.play(move).state) or "")
        for typed in (*luck.sample(seen, 3), move[:-1] + luck.choice("123456"), move[:2]):
            try:
                position.play(typed)
            except coupsur.InputError as error:
                said.add(str(error))
        position = position.play(move)
    for text in said:
        # What was typed is quoted, and a written position keeps its notation.
        own = re.sub(r"'\w*' :|chooses$", "", language("fr").message(rules, text))
        assert not ENGLISH.search(own), own
