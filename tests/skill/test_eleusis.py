import random

import pytest
from click.testing import CliRunner

import coupsur
from coupsur.commands.group import commands
from coupsur.games.equipment.cards import NAMES
from coupsur.games.families.dexterity.rule_words import rule_key
from coupsur.languages.language import language

ODD, EVEN = "A3579JK", "2468TQ"
EXAMPLES = {  # those of the book
    "figures": lambda rank, suit: rank in "JQK",
    "sevens": lambda rank, suit: rank == "7",
    "aces": lambda rank, suit: rank == "A",
    "queens": lambda rank, suit: rank == "Q",
    "kings": lambda rank, suit: rank == "K",
    "even cards": lambda rank, suit: rank in EVEN,
    "odd cards": lambda rank, suit: rank in ODD,
    "odd cards among red cards": lambda rank, suit: rank in ODD and suit in "HD",
    "even cards among hearts": lambda rank, suit: rank in EVEN and suit == "H",
}


def play(*arguments, typed=""):
    result = CliRunner().invoke(
        commands, ["play", "eleusis", *map(str, arguments)], typed, catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("rules", [{}, {"set": "wide"}])
@pytest.mark.parametrize("name", EXAMPLES)
def test_the_helper_finds_each_of_the_books_examples(name, rules):
    game, answers = coupsur.game("eleusis", **rules), {True: [], False: []}
    while (
        len(
            (
                found := coupsur.solve(
                    game, f"yes: {' '.join(answers[True])}; no: {' '.join(answers[False])}"
                )
            ).remaining
        )
        > 1
    ):
        answers[EXAMPLES[name](*found.best_move)].append(found.best_move)
    assert (found.remaining, found.guess) == ([name], name)


def test_the_rules_that_remain_and_the_card_that_tells_most():
    found = coupsur.solve("eleusis", "vrai: 7♥ 9♦\nfaux: 2♥")
    assert found.remaining == ["odd cards", "odd cards among red cards"]
    assert found.best_move[0] in ODD and found.best_move[1] in "SC" and found.analyse().bits[0] == 1
    assert coupsur.solve("eleusis", "yes: 7H 9D; no: 2H; hand: 3H KC 4S").best_move == "KC"
    assert (
        coupsur.solve("eleusis", "yes: 7H 9D; no: 2H; wrong: odd cards").guess == "odd cards among red cards"
    )


def test_the_time_to_guess():
    """With two rules left, waiting hands the next player 4 points. With all, a guess only loses one."""
    assert coupsur.solve("eleusis", "yes: 7H 9D; no: 2H").guess == "odd cards"
    assert coupsur.solve("eleusis").guess is None
    assert coupsur.odds("eleusis", "yes: 7H 9D; no: 2H; turn: second").points == [0, 4, 0]


@pytest.mark.parametrize("players", [3, 5])
def test_the_odds_are_those_of_playing_every_rule_by_the_advice(players):
    game = coupsur.game("eleusis", players=players)
    start, secrets = "yes: 7H", {rule.name: rule.cards for rule in game.definition.secrets}
    remaining, wins, points = coupsur.solve(game, start).remaining, [0] * players, [0] * players
    for secret in remaining:
        heard, seat = {"yes": ["7H"], "no": [], "wrong": []}, 0
        while True:
            position = "; ".join(f"{part}: {', '.join(items)}" for part, items in heard.items())
            found = coupsur.solve(game, position)
            if (guess := found.guess) is None or len(found.remaining) > 1:
                number = next(card for card, name in NAMES.items() if name == found.best_move)
                heard[answer := "yes" if secrets[secret] >> number & 1 else "no"].append(found.best_move)
                guess = found.advice.rows[0][f"guess_if_{answer}"]
            points[seat] += 4 if guess == secret else -bool(guess)
            if guess == secret:
                break
            heard["wrong"] += [guess] * bool(guess)
            seat = (seat + 1) % (players - 1)
        wins[seat] += 1
    found = coupsur.odds(game, start)
    assert found.win == pytest.approx([its / len(remaining) for its in wins])
    assert found.points == pytest.approx([its / len(remaining) for its in points])


def test_best_beats_random():
    assert coupsur.odds("eleusis", policy=["random", "best"], games=1000).win[1] > 0.55
    assert coupsur.odds("eleusis", method="simulate", games=3000).win == pytest.approx(
        coupsur.odds("eleusis").win, abs=0.03
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_computer_finds_a_rule_that_a_person_keeps(monkeypatch, seed):
    name, asked = random.Random(seed).choice(list(EXAMPLES)), []

    def answer(prompt):
        asked.append(prompt)
        return "yes" if " tries " in prompt and EXAMPLES[name](*prompt.split(" tries ")[1][:2]) else "no"

    monkeypatch.setattr("coupsur.commands.play_eleusis.typed_line", answer)
    printed = play("--side", "leader", "--seed", seed)  # every guess is denied, so the right one must come up
    assert f"guesses: {name}." in printed and "No rule of the set fits" in printed and len(asked) < 70


def test_a_person_guesses_the_computers_rule():
    printed = play(
        "yes: 7H 9D; no: 2H; hand: KC 3H",
        "--seed",
        1,
        typed="AS\nhint\nkc\nmoves\ndragons\nundo\nKC\nhint\nodd cards\n",
    )
    assert "Type one of your cards" in printed and "Try KC" in printed and "no rule of the set" in printed
    assert printed.count("First tries KC") == 2
    assert ("That is right" in printed.split("Second")[0]) == ("The rule was: odd cards." in printed)


def test_the_computer_plays_every_part_in_french():
    printed = play("--side", "aucun", "--lang", "fr", "--seed", 3)
    assert "C'est juste" in printed and "La règle était" in printed and "among" not in printed


def test_answers_that_no_rule_fits_name_the_wider_set(run):
    assert "-r set=wide" in run("analyse", "eleusis", "yes: AS 2H; no: KD 9C", status=2).stderr
    assert "twos and below" in run("analyse", "eleusis", "yes: AS 2H; no: KD 9C", "-r", "set=wide").stdout


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("toutes les figures", "figures"),
        ("Tous les 7", "sevens"),
        ("tous les as", "aces"),
        ("les reines", "queens"),
        ("Cartes paires de cœur", "even cards among hearts"),
        ("odd red cards", "odd cards among red cards"),
        ("red", "red cards"),
        ("the six of spades", "sixes among spades"),
    ],
)
def test_a_rule_in_a_players_own_words(typed, name):
    assert f"wrong: {name};" in str(coupsur.game("eleusis").position(f"wrong: {typed}"))


def test_every_rule_is_known_by_its_name_in_both_languages():
    rules = coupsur.game("eleusis", set="wide").definition
    english, french = (
        [rule_key(language(code).secret_rule(rule.form, rule.traits)) for rule in rules.secrets]
        for code in ("en", "fr")
    )
    assert english == french and len(set(english)) == len(english)
