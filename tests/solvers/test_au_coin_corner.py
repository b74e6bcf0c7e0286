"""Au Coin where blue loses only in a corner, and passes when it is blocked elsewhere."""

import numpy as np
import pytest

import coupsur
from coupsur.games.contract.rules import as_states
from coupsur.model.limits import start_run
from coupsur.solvers.families.hunt import codes, cycles, sweeps
from coupsur.solvers.scores import remoteness_of, value_of
from coupsur.solvers.selection import table_for
from tests.naive.main import au_coin as naive
from tests.naive.solver import solve_game
from tests.solvers.test_hunt_solver import assert_equal_to_the_general_solver, everything

CORNER = coupsur.game("au-coin", blocked="corner")
ON_THE_EDGE = "__WBW__/__WWW__/.W.W.W./......./......./__...__/__...__ b"
TINY = {"board": "W.B/WWW/WWW", "blocked": "corner"}
SMALL = [
    {"board": ".B../WWWW/WWWW/_W__", "blocked": "corner"},
    {"board": "_.B._/W.W.W/WWWWW", "diagonals": "lines", "blocked": "corner"},
]


def test_blue_passes_on_the_edge_and_white_must_move_again():
    assert coupsur.game("au-coin").position(ON_THE_EDGE).winner == "white"
    position = CORNER.position(ON_THE_EDGE)
    assert (position.is_over, position.moves) == (False, ["pass"])
    assert str(position.play("Pass")) == ON_THE_EDGE[:-1] + "w"
    with pytest.raises(coupsur.IllegalMove, match="only a blue that cannot move"):
        CORNER.start.play("a4-a5", "pass")


def test_the_cross_has_the_eight_corners_that_the_rules_name():
    rules = CORNER.definition
    walled_in = [(rules.board.full ^ 1 << cell, 1 << cell, 1, 0) for cell in range(33)]
    lost = [
        name for name, state in zip(rules.board.names, walled_in, strict=True) if not rules.children(state)
    ]
    assert lost == ["c7", "e7", "a5", "g5", "a3", "g3", "c1", "e1"]
    assert "c7, e7, a5, g5, a3, g3, c1 and e1" in " ".join(CORNER.describe()["assumptions"])
    assert rules.fingerprint != coupsur.game("au-coin").definition.fingerprint


@pytest.mark.parametrize(
    "options", [TINY, {**TINY, "board": "_B._/WWWW/WW.W", "diagonals": "lines"}], ids=str
)
def test_every_position_is_as_the_naive_rules_have_it(options):
    game = coupsur.game("au-coin", **options)
    rules, positions = game.definition, everything(game.definition)
    texts = [rules.write(state) for state in as_states(positions)]
    truth, scores = solve_game(naive, game, texts), table_for(rules, None, start_run({})).probe(positions)
    assert [(value_of(score), remoteness_of(score)) for score in scores.tolist()] == list(
        map(truth.get, texts)
    )
    anywhere = coupsur.game(game, blocked="anywhere").definition
    theirs = table_for(anywhere, None, start_run({})).probe(positions)
    gain = (np.sign(scores) - np.sign(theirs)) * np.where(positions[:, 2], 1, -1)  # for blue
    assert gain.min() == 0 < gain.max()
    assert coupsur.verify(game)["ok"]


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("options", SMALL, ids=str)
def test_un_moves_and_sweeps_each_agree_with_the_general_solver(monkeypatch, options, dense):
    monkeypatch.setattr(cycles.Pace, "favours_sweep", lambda *_: dense)
    monkeypatch.setattr(sweeps, "_SPAN", 700)
    assert_equal_to_the_general_solver("au-coin", options)


@pytest.mark.parametrize("values_only", [False, True])
def test_passes_last_through_several_epochs(monkeypatch, values_only):
    monkeypatch.setattr(codes, "MOST_PLIES", 6)
    assert_equal_to_the_general_solver(
        "au-coin", {**TINY, "board": ".B../WWWW/WWWW"}, values_only=values_only
    )


@pytest.mark.long
def test_the_first_tiers_of_the_cross_in_which_blue_can_pass():
    game = coupsur.game(CORNER, diagonals="lines")  # four whites then block blue on d7
    coupsur.stats(game, "whites <= 6")
    assert coupsur.verify(game)["ok"]
