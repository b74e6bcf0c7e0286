"""Hidden hands and simultaneous moves: what is played, and what is never shown."""

import re
from pathlib import Path

import pyspiel
import pytest
from click.testing import CliRunner

import coupsur
from coupsur.commands.group import commands

KUHN = Path(__file__).parents[2] / "examples" / "kuhn_poker.py"
POLICIES = """
    policies = {"kings": "bet and call with a king", "peek": "bet and call with the higher card"}

    @staticmethod
    def pick(data, position, policy):
        mine, theirs = position[1 + position[0]], position[2 - position[0]]
        return 1 if (mine > theirs if policy else mine == 3) else 0
"""
HANDS = """
import coupsur

SIGNS = ("-", "rock", "paper", "scissors", "??")


class Hands(coupsur.Rules):
    traits = coupsur.Traits(hidden=True)
    start, width = (0, 0, 0), 3

    @staticmethod
    def moves(data, position, out):
        for sign in range(3):
            out[sign] = position
            out[sign, 0], out[sign, 1 + position[0]] = 1 - position[0], sign + 1
        return 3

    @staticmethod
    def outcome(data, position):
        return (position[1] - position[2] + 1) % 3 - 1 if position[2] else coupsur.ONGOING

    @staticmethod
    def observe(data, position, seat):
        if seat == 1 and position[1] and not position[2]:
            position[1] = 4

    def name_children(self, state, children):
        return SIGNS[1 : 1 + len(children)]

    def write(self, state):
        return f"{SIGNS[state[1]]} {SIGNS[state[2]]}"

    def read(self, text):
        first, second = map(SIGNS.index, text.split())
        return int(first > 0 and not second), first, second
"""


def play(*arguments, typed=""):
    result = CliRunner().invoke(commands, ["play", *map(str, arguments)], input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def edited(folder, old, new):
    assert old in KUHN.read_text()
    (path := folder / "kuhn.py").write_text(KUHN.read_text().replace(old, new))
    return path


def test_random_play_wins_the_first_seat_an_eighth_of_a_chip(ask, run):
    """The showdowns cancel out. The second seat folds a quarter of the games, and the first an eighth."""
    found = ask("odds", KUHN, "--games", 200_000)
    assert (found["basis"], found["policy"], found["best_move"]) == ("estimate", ["random"] * 2, None)
    assert found["interval"]["margin"][0] < 1 / 8 < found["interval"]["margin"][1]
    assert (found["margin"], found["advantage"]) == pytest.approx((1 / 8, 1 / 8), abs=0.01)
    assert not re.search(r"\b[JQK]\b", run("odds", KUHN, "--games", 100).output)
    assert (
        ask("odds", KUHN, "--games", 9000, "--threads", 1)["margin"] == coupsur.odds(KUHN, games=9000).margin
    )


def test_the_example_is_openspiels_kuhn_poker():
    def ends(state):
        if state.is_terminal():
            return [state.returns()[0]]
        return [chips for action in state.legal_actions() for chips in ends(state.child(action))]

    def our_ends(position):
        if position.is_over:
            return [coupsur.odds(position, games=1).margins[0]]
        return [chips for move in position.moves for chips in our_ends(position.play(move))]

    assert our_ends(coupsur.game(KUHN).start) == ends(pyspiel.load_game("kuhn_poker").new_initial_state())


@pytest.mark.parametrize("side", ["first", "second", "none"])
def test_play_shows_no_other_card_before_a_showdown(side):
    for seed in range(12):
        printed = play(
            KUHN, "--side", side, "--seed", seed, typed="hint\nraise\nmoves\ncheck\nundo\ncheck\nfold\n"
        )
        deal = coupsur.Match(KUHN, seed=seed).reply()
        own = {"first": {deal[0]}, "second": {deal[1]}, "none": set()}[side]
        before_showdown = re.split(r"\n[JQK] [JQK] \S*(?:call|check-check)\n", printed)[0]
        assert set(re.findall(r"\b[JQK]{1,2}\b", before_showdown)) == own
        assert "Moves: ?? " in printed


def test_two_people_at_one_screen_each_see_only_their_own_card():
    printed = play(KUHN, "K J -", "--side", "both", typed="bet\nfold\n")
    assert re.findall(r"^\S+ \S+ (?:-|bet\S*)$", printed, re.MULTILINE) == [
        "K ?? -",
        "?? J bet",
        "?? ?? bet-fold",
    ]
    assert coupsur.game(KUHN).position("K J -").seen_by("second") == "?? J -"


def test_a_policy_is_handed_the_observation(tmp_path):
    """`peek` reads the other card. It finds `??`, the highest number, so it never bets."""
    path = edited(tmp_path, "\n    def name_move", POLICIES + "\n    def name_move")
    assert coupsur.odds(path, "K J -", policy="peek,kings", games=50).margin == 1
    assert coupsur.odds(path, "K J bet", policy="kings", games=50).margin == -1
    assert coupsur.odds(path, "J K bet", policy="kings", games=50).margin == 2
    assert coupsur.odds(path, "J K bet", policy="peek", games=50).margin == -1
    assert "Try call." in play(path, "J K bet", typed="hint\n")


def test_a_simultaneous_move_stays_unseen_until_both_have_played(tmp_path):
    (path := tmp_path / "hands.py").write_text(HANDS)
    assert coupsur.check(path)["ok"]
    before, after = play(path, "--side", "second", typed="rock\n").split(
        "second (rock or paper or scissors)> "
    )
    assert ("First moves unseen: ?? -" in before, re.search("rock|paper|scissors", before)) == (True, None)
    assert re.search("^(rock|paper|scissors) rock$", after, re.MULTILINE)
    assert re.search("^Second: (rock|paper|scissors)$", play(path, typed="rock\n"), re.MULTILINE)
    assert coupsur.game(path).start.play("rock", "paper").winner == "second"
    found = coupsur.odds(path, games=30_000)
    assert [*found.win, found.draw] == pytest.approx([1 / 3] * 3, abs=0.015)


@pytest.mark.parametrize("command", ["table --out t.csv", "stats"])
def test_hidden_cards_have_no_table_of_positions(run, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, *options = command.split()
    assert "coupsur odds" in run(name, KUHN, *options, status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def observe", "def hide", "needs the kernel `observe`"),
        ("def points", "def chips", "needs the kernels `points` and `outcome`"),
        ("def name_move", "def names", "`name_move` or `name_children`"),
        ("chance=True, ", "", "`start[turn_word]` is the seat to move"),
        ("(1 - position[0], position[1]", "(2 - position[0], position[1]", "`turns`"),
        ("        return 2\n", "        return 1 if position[2] == 3 else 2\n", "which has other moves"),
        ('BETTING[child[3]].split("-")[-1]', "f'{child[3]}-{sum(child[1:3])}'", "tell more than"),
        ("else coupsur.OVER", "else coupsur.WIN", "It must return OVER"),
        ("return 1 if seat", "return 10**6 if seat", "the limit is 100,000"),
    ],
)
def test_a_broken_declaration_or_promise_is_named(run, tmp_path, old, new, message):
    assert message in run("odds", edited(tmp_path, old, new), status=2).stderr


def test_a_notebook_shows_no_hidden_card_of_a_match():
    match = coupsur.Match(KUHN).play("KQ")
    assert (repr(match).endswith("?? ?? ->"), re.search(r"\b[KQ]\b", match._repr_svg_())) == (True, None)


def test_a_kernel_without_its_trait_draws_a_warning(tmp_path, caplog):
    coupsur.game(edited(tmp_path, "hidden=True, ", ""))
    assert "`observe` is never called" in caplog.text
