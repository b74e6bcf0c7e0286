"""What holds for all the games of hand, speed and words."""

import json
from itertools import pairwise
from xml.etree import ElementTree

import pytest

import coupsur
from coupsur.commands.group import COMMANDS
from tests.listed import MODELLED

# From the least skill to the most, and the options that make a game quick.
SKILLS = {
    "grand-saut": ((80, 40, 20), {}),
    "saute-dans-l-assiette": ((80, 40, 20), {"grid": 20}),
    "puce-a-cible": ((80, 40, 20), {"grid": 12.5}),
    "puces-et-cibles": ((80, 40, 20), {"grid": 3}),
    "football-puce": ((14, 6, 2), {"goals": 1}),
    "gare-a-la-chute": ((14, 6, 2), {"discs": 4}),
    "tout-le-monde-dehors": ((14, 6, 2), {"discs": 4}),
    "prends-l-as": ((450, 400, 350), {}),
    "cri-des-animaux": ((450, 400, 350), {}),
    "salut-aux-cartes": ((500, 400, 300), {}),
    "bouchon": ((500, 400, 300), {}),
    "cinq-lievres": ((5, 8, 12), {}),
    "assassin": ((0, 0.1, 0.6), {}),
    "cache-cache-puce": ((0.5, 0.2, 0), {}),
}


def odds(name, skill, **rules):
    game = coupsur.game(name, skill=skill, **SKILLS[name][1] | rules)
    return coupsur.odds(game, games=400 if game.definition.family == "flicking" else 20_000)


def test_every_game_of_both_books_is_here():
    assert {*SKILLS, "eleusis"} == set(MODELLED) and len(coupsur.list_games()) == 89


@pytest.mark.parametrize("name", SKILLS)
def test_more_skill_never_hurts(name):
    levels, seats = SKILLS[name][0], len(coupsur.game(name).sides)
    for seat in (0, seats - 1)[name == "cache-cache-puce" :]:
        chances = [
            odds(name, [its if at == seat else levels[1] for at in range(seats)]).win[seat] for its in levels
        ]
        assert all(less < more for less, more in pairwise(chances)), chances


@pytest.mark.parametrize(
    ("name", "players"),
    [
        ("grand-saut", 2),
        ("grand-saut", 3),
        ("cri-des-animaux", 2),
        ("cinq-lievres", 2),
        ("cinq-lievres", 5),
        ("assassin", 12),
    ],
)
def test_equal_skills_have_equal_odds_where_the_seats_are_alike(name, players):
    found = odds(name, SKILLS[name][0][1], players=players)
    assert max(found.win) - min(found.win) < (0.015 if found.games else 1e-9)


@pytest.mark.parametrize("name", ["saute-dans-l-assiette", "puce-a-cible", "puces-et-cibles"])
def test_changing_seats_and_the_turn_changes_nothing_else(name):
    one, other = (coupsur.game(name, skill=skill, **SKILLS[name][1]) for skill in ((50, 40), (40, 50)))
    assert coupsur.odds(one).win == pytest.approx(coupsur.odds(other, "turn: second").win[::-1], abs=1e-3)


def test_equal_players_round_a_table_differ_only_by_who_starts():
    first, third = (coupsur.odds("bouchon", f"turn: {side}").lose for side in ("first", "third"))
    assert first == pytest.approx(third[2:] + third[:2], abs=0.006)
    assert coupsur.odds("prends-l-as").win == pytest.approx([0.5, 0.5], abs=0.01)
    assert coupsur.odds(coupsur.game("cache-cache-puce", players=6, skill=0.2)).win[0] == pytest.approx(
        0.2 + 0.8 / 5
    )
    chances = coupsur.odds("salut-aux-cartes").win
    assert chances == sorted(chances, reverse=True)


@pytest.mark.parametrize("name", MODELLED)
def test_every_answer_names_its_model_and_is_no_proof(name, run, tmp_path):
    rules = [
        word for key, value in SKILLS.get(name, ((), {}))[1].items() for word in ("-r", f"{key}={value}")
    ]
    found = json.loads(
        run("analyse", name, *rules, "--json", "--out", path := tmp_path / "answer.svg").stdout
    )
    assert (
        found["basis"] in ("exact", "estimate") and found["model"] == coupsur.game(name).describe()["model"]
    )
    assert (found["basis"] == "estimate") == ("interval" in found)
    assert sum(found["win"]) + found["draw"] + found["endless"] == pytest.approx(1)
    assert "assumed model" in "".join(ElementTree.parse(path).getroot().itertext())
    assert "assumed model" in run("odds", name, *rules, "--games", 50).stdout
    assert ElementTree.fromstring(coupsur.game(name).start.svg()).tag.endswith("svg")


@pytest.mark.parametrize("name", SKILLS)
@pytest.mark.parametrize(
    "skill", ["-3", "nan", "inf", "fast", "", "1e999", "0.5 furlongs", "{0}," * 13 + "{0}"]
)
def test_a_bad_skill_is_refused_with_its_unit(name, skill):
    option = next(option for option in coupsur.game(name).definition.options if option.name == "skill")
    with pytest.raises(coupsur.BadOption, match=f"option 'skill'.*{option.measure.unit}"):
        coupsur.game(name, skill=skill.format(option.default))


def test_a_skill_may_be_typed_with_its_unit():
    assert coupsur.game("bouchon", skill="300 ms, 400ms 500").rules["skill"] == "300,400,500"
    assert coupsur.game("assassin", skill="25%").rules["skill"] == "0.25"


@pytest.mark.parametrize("name", ["puce-a-cible", "football-puce", "prends-l-as", "eleusis"])
def test_a_command_that_makes_no_sense_names_one_that_does(name, run, tmp_path):
    out = {"table": "t.csv", "puzzles": "p.html", "graph": "g.graphml", "page": "p.html"}
    more = {"perft": [1], "review": ["a1"], "convert": ["--to", "moves"]} | {
        key: ["--out", tmp_path / its] for key, its in out.items()
    }
    sensible = {"list", "rules", "solve", "analyse", "sweep", "odds", "fit", "handicap", "pack", "tables"}
    for command in COMMANDS.keys() - sensible - ({"play"} if name == "eleusis" else set()):
        message = run(command, name, *more.get(command, []), status=2).stderr
        assert f"`coupsur {command}` needs" in message and f"`coupsur odds {name}`" in message
    for call in (
        coupsur.table,
        coupsur.stats,
        coupsur.strategy,
        coupsur.check,
        coupsur.Match,
        coupsur.explore,
        coupsur.arrays,
    ):
        with pytest.raises(coupsur.InputError, match=f"coupsur odds {name}"):
            call(name)


def test_a_sweep_shows_how_skill_turns_into_wins(run):
    arguments = [
        "sweep",
        "cinq-lievres",
        "--vary",
        "skill=5,8",
        "--vary",
        "skill=8,8",
        "--vary",
        "skill=12,8",
    ]
    rows = list(map(json.loads, run(*arguments, "--json").stdout.splitlines()))
    assert (
        rows[0]["win_first"] < rows[1]["win_first"] < rows[2]["win_first"] and "Poisson" in rows[0]["model"]
    )
    assert run(*arguments).stdout.count("Poisson") == 1


@pytest.mark.parametrize(
    ("name", "rules", "by", "weaker_gets"),
    [
        ("grand-saut", {"skill": (70, 40)}, "counters", max),
        ("grand-saut", {"skill": (70, 40)}, "distance", min),
        ("saute-dans-l-assiette", {"skill": (70, 40), "grid": 20}, "counters", min),
        ("puces-et-cibles", {"skill": (70, 40), "grid": 3}, "distance", min),
        ("prends-l-as", {"skill": (420, 400)}, "cards", max),
        ("cinq-lievres", {"skill": (5, 8)}, "cards", max),
        ("cinq-lievres", {"skill": (5, 8, 8), "players": 3}, "cards", max),
    ],
)
def test_the_handicap_is_even_and_its_neighbours_are_no_better(name, rules, by, weaker_gets):
    found = coupsur.handicap(coupsur.game(name, **rules), by=by)
    figures, step = found["handicap"], 10 if by == "distance" else 1
    assert found["even"] and figures[0] == weaker_gets(figures) != figures[1]
    assert coupsur.odds(coupsur.game(name, **found["rules"])).win == found["win"]
    usual = coupsur.game(name, **rules).definition.handicaps()
    even = next(way.even for way in usual if way.option == by)
    is_one_figure = len(figures) == 2 and (even in figures or name == "prends-l-as")
    for change in (-step, step) if is_one_figure else ():
        other = coupsur.odds(
            coupsur.game(
                name,
                **rules
                | {
                    by: [
                        its + change * (its != even) * (-1) ** (seat * (name == "prends-l-as"))
                        for seat, its in enumerate(figures)
                    ]
                },
            )
        )
        assert abs(other.advantage) / sum(other.win) >= found["gap"]


def test_a_game_that_is_nearly_always_tied_is_no_fair_one():
    found = coupsur.handicap(coupsur.game("grand-saut", skill=(70, 35), counters=10))
    assert found["even"] and min(found["win"]) > 0.25
    assert coupsur.handicap(coupsur.game("grand-saut", skill=(150, 15), grid=5), by="distance")["even"]


def test_a_handicap_that_cannot_make_it_even_says_so(run):
    assert "No handicap by cards" in run("handicap", "prends-l-as", "-r", "skill=900,300").stdout
    assert "coupsur odds bouchon" in run("handicap", "bouchon", status=2).stderr
    assert "by goals or discs" in run("handicap", "football-puce", "--by", "cards", status=2).stderr


@pytest.mark.parametrize(
    ("name", "position", "message"),
    [
        ("prends-l-as", "AS 2H", "takes no position"),
        ("puce-a-cible", "left: 9 8", "at most 8"),
        ("puce-a-cible", "left: 0 0", "the game is over"),
        ("puce-a-cible", "left: 3", "for each of the 2 seats"),
        ("puce-a-cible", "first: 0,10", "has landed"),
        ("puce-a-cible", "first: 0,-150; turn: second", "only the player to move"),
        ("puce-a-cible", "lefts: 3 3", "no part 'lefts'"),
        ("saute-dans-l-assiette", "first: 0,-900", "off the table"),
        ("saute-dans-l-assiette", "first: 10 -200", "a place is `x,y`"),
        ("grand-saut", "left: 20 20; first: 700", "has 20 counters"),
        ("gare-a-la-chute", "first: 0,0; second: 10,10", "overlap"),
        ("gare-a-la-chute", "first: 0,0", "second has 0 discs"),
        ("gare-a-la-chute", "first: 1,5,2,5; second: 0,100", "a place is `x,y`"),
        ("gare-a-la-chute", "x.o/..", "three rows or more"),
        ("football-puce", "first: 0,0; second: 0,100", "one ball"),
        ("bouchon", "A A A joker 2", "take a counter"),
        ("bouchon", "A A 2 2 9", "not a card here"),
        ("assassin", "dead: first second", "the game is over"),
        ("eleusis", "yes: 7H; no: 7H", "7H is there twice"),
        ("eleusis", "yes: 7X", "'7X' is not a card"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(run, name, position, message):
    assert message in run("analyse", name, position, status=2).stderr


def test_a_position_in_a_file_may_have_a_line_for_each_part(ask, run, tmp_path):
    (path := tmp_path / "round.txt").write_text("Tuesday's round\nyes: 7H 9D  # so far\nno: 2H\n")
    assert ask("solve", "eleusis", path)["position"] == "yes: 7H 9D; no: 2H; turn: first"
    path.write_text("yes: 7H 9X\nno: 2H\n")
    assert "'9X' is not a card" in run("solve", "eleusis", path, status=2).stderr
    assert "line 1" in run("analyse", "eleusis", "--file", path, status=2).stderr


@pytest.mark.parametrize(
    ("name", "rules", "first_wins"),
    [
        ("prends-l-as", {"skill": (20, 20_000), "slip": 0}, 1),
        ("prends-l-as", {"skill": (20_000, 20), "slip": 0, "cards": (48, 4)}, 0),
        ("grand-saut", {"skill": (500, 1), "grid": 2}, 0),
        ("puce-a-cible", {"board": "outer,points/2,5", "upright": "yes", "skill": (1, 500)}, 1),
        ("gare-a-la-chute", {"skill": (1, 45)}, 1),
        ("cinq-lievres", {"skill": (0, 200)}, 0),
    ],
)
def test_the_ends_of_the_range_of_skill(ask, run, name, rules, first_wins):
    words = [
        word for key, value in coupsur.game(name, **rules).rules.items() for word in ("-r", f"{key}={value}")
    ]
    assert ask("odds", name, *words)["win"][0] == pytest.approx(first_wins, abs=1e-3)
    assert "assumed model" in run("analyse", name, *words).stdout


def test_a_grid_that_is_too_coarse_or_too_fine_is_refused_at_once(run):
    assert (
        "at most 16.7 mm"
        in run("odds", "saute-dans-l-assiette", "-r", "reach=100", "-r", "grid=50", status=2).stderr
    )
    assert "130,000" in run("odds", "saute-dans-l-assiette", "-r", "grid=1", status=3).stderr
