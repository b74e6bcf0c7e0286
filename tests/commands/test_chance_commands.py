"""Every command on games of chance."""

import json
import re

import pandas as pd
import pytest
from click.testing import CliRunner

import coupsur
from coupsur.commands.group import commands

COUNT = "compte-jusqu-a-20"


def test_odds_prints_the_promised_fields(ask, run):
    found = ask("odds", "peur-du-3", "-r", "players=3", "--play", "6+6")
    assert (found["position"], found["exact"], len(found["win"])) == ("25 0 0 second", True, 3)
    assert sum(found["win"]) + found["draw"] == pytest.approx(1) == sum(found["lengths"])
    mean = sum(turns * chance for turns, chance in enumerate(found["lengths"]))
    assert found["expected_turns"] == pytest.approx(mean)
    assert "39.2251223082" in run("odds", "snakes-and-ladders", "-r", "preset=classic").stdout


def test_a_simulation_says_so_and_names_its_policy(ask, run):
    found = ask("odds", "petits-chevaux", "--games", 500)
    assert (found["exact"], found["policy"], found["games"]) == (False, ["careful"] * 2, 500)
    assert all(
        low < win < high for win, (low, high) in zip(found["win"], found["interval"]["win"], strict=True)
    )
    printed = " ".join(
        run("odds", "petits-chevaux", "--games", 500, "--policy", "leader,random").stdout.split()
    )
    assert "Simulated: 500 games from seed 0, under the policy leader, random" in printed


def test_an_endless_game_is_reported_in_words(run):
    printed = run("odds", "toiles-et-chaines", "99", "--players", 1).stdout
    assert re.search(r"never ends +100\.0+%", printed)


def test_analyse_gives_each_choice_and_each_throw(ask):
    found = ask("analyse", COUNT, "19 18 second chooses")
    replay = ask("odds", COUNT)["win"][1]
    assert [(move["move"], move["chance"]) for move in found["moves"]] == [
        ("throw", pytest.approx((1 + replay) / 6)),
        ("stop", 0),
    ]
    assert found["best_move"] == ask("solve", COUNT, "19 18 second chooses")["best_move"] == "throw"
    throws = coupsur.odds("la-liste", "12 345").analyse()
    assert throws.probability @ throws.chance == pytest.approx(coupsur.odds("la-liste", "12 345").win[0])


def test_a_simulated_choice_has_an_interval_and_is_never_called_best():
    found = coupsur.odds("petits-chevaux", "s.s.s.28 s.s.s.6 6 first chooses", games=4000)
    choices = found.analyse()
    assert (found.best_move, choices.move.tolist()) == (None, ["28-34", "s-1"])
    assert choices.margin.between(0.01, 0.02).all()


def test_a_file_of_positions_is_answered_line_by_line(run, tmp_path):
    (path := tmp_path / "positions.txt").write_text("60 1 first\n58 1\n1 1\n")
    result = run("analyse", "oie", "--file", path, "--json", "--no-moves", status=2)
    assert [json.loads(line)["position"] for line in result.stdout.splitlines()] == [
        "60 1 first",
        "1 1 first",
    ]
    frame = coupsur.analyse_file("oie", path)
    assert frame.error.notna().tolist() == [False, True, False]
    assert frame.win_first[2] == pytest.approx(coupsur.odds("oie").win[0])


def test_the_table_holds_every_position_with_its_odds(run, tmp_path):
    run("table", "face-du-de", "--out", tmp_path / "table.csv")
    table = pd.read_csv(tmp_path / "table.csv").set_index("position")
    assert len(table) == 2 * 25 + 2 * 5
    assert table.win_second["3 1 second"] == pytest.approx(coupsur.odds("face-du-de", "3 1 second").win[1])
    some = coupsur.table(COUNT, "best_move == 'stop' and total_first == 18", sample=2)
    assert (len(some), set(some.stage)) == (2, {"choose"})
    assert coupsur.table("face-du-de", "draw > 0").empty


def test_the_strategy_holds_the_choices_that_can_arise(run, tmp_path):
    first = coupsur.strategy(COUNT, "first").set_index("position").best_move
    assert first.to_dict() == {f"{n} 0 first chooses": "throw" if n < 18 else "stop" for n in range(1, 20)}
    second = coupsur.strategy(COUNT, "second").set_index("position").best_move
    assert second["5 6 second chooses"] == "stop"  # the opponent may play anything
    assert "5 12 second chooses" not in second
    run("strategy", COUNT, "--out", tmp_path / "book.html")
    assert (tmp_path / "book.html").read_text().count("<figure>") == 19


def test_a_sweep_has_a_row_for_each_number_of_players():
    frame = coupsur.sweep("grand-butin", {"players": [2, 3]})
    assert frame.win_third.isna().tolist() == [True, False]
    assert frame.expected_turns.tolist() == pytest.approx([22, 33])


def test_a_review_marks_the_choice_that_cost_something(ask, tmp_path):
    moves = "6 throw 6 stop 6 throw 6 throw 1 stop"
    found = ask("review", COUNT, *moves.split(), "--plot", tmp_path / "game.png")
    assert [(row["ply"], row["better"]) for row in found["moves"] if row["mistake"]] == [(4, "throw")]
    assert (found["winner"], (tmp_path / "game.png").exists()) == ("second", True)
    (path := tmp_path / "game.txt").write_text("Our game\n" + moves.replace(" 6", "\n6"))
    assert coupsur.review(COUNT, file=path).move.tolist() == moves.split()


def play(*arguments, typed=""):
    result = CliRunner().invoke(commands, ["play", *arguments], input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_person_may_type_throws_ask_for_hints_and_undo():
    printed = play(COUNT, "--side", "both", typed="6\nthrow\n9\n6\nhint\nundo\n5\nstop\nquit\n")
    assert "the throws here are 1, 2" in printed
    assert "Try throw." in printed
    assert "Moves: 6 throw 5 stop" in printed


@pytest.mark.parametrize("name", ["jeu-de-l-oie", "petits-chevaux", COUNT])
def test_a_seeded_game_is_repeatable_and_its_moves_replay(name):
    printed = play(name, "--side", "none", "--seed", "5")
    assert printed == play(name, "--side", "none", "--seed", "5")
    end = coupsur.game(name).start.play(*printed.split("Moves: ")[1].split())
    assert end.is_over
    assert f"Winner: {end.to_move}." in printed


def test_play_stops_when_nobody_can_finish():
    assert "Nobody can finish" in play("toiles-et-chaines", "99", "-r", "players=1", "--side", "none")


@pytest.mark.parametrize(
    ("arguments", "message", "status"),
    [
        ("odds nim", "has no dice", 2),
        ("stats oie", "coupsur odds", 2),
        ("verify oie", "coupsur odds", 2),
        ("odds oie -r players=5", "from 1 to 4", 2),
        ("odds oie 12", "an entry for each player", 2),
        ("odds oie --play 13", "the throws here are 2, 3", 2),
        ("odds oie --method alpha-beta", "auto, exact, simulate", 2),
        ("odds oie --games 0", "from 1 to", 2),
        ("odds oie --policy careful", "no choices", 2),
        ("odds oie -r board=missing.txt", "not a file", 2),
        ("odds petits-chevaux --policy carefull", "Did you mean 'careful'?", 2),
        ("odds petits-chevaux --policy leader,leader,leader", "each of the 2 seats", 2),
        ("strategy oie", "no strategy", 2),
        ("odds petits-chevaux --method exact", "of memory", 3),
        ("strategy petits-chevaux", "Simulate it", 3),
        ("odds petits-chevaux --games 49000 --threads 1 --time 0.2", "time limit", 3),
    ],
)
def test_a_refusal_names_its_cause(run, arguments, message, status):
    result = run(*arguments.split(), status=status)
    assert (message in result.stderr, result.stdout) == (True, "")
