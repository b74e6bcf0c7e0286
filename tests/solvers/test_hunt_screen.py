"""The screen that checks a whole tier at once is as strict as the check of each position."""

import numpy as np
import pytest

import coupsur
from coupsur.solvers.families.hunt import codes, screen
from coupsur.solvers.families.hunt import verifier as hunts
from coupsur.solvers.families.hunt.index import Index
from coupsur.solvers.families.hunt.table import TierTable
from coupsur.solvers.verification import values
from coupsur.solvers.verification.parts import Screening
from tests.faults import plant

GAMES = [
    ("bagh-chal", {"size": "3x3", "goats": 4, "captures": 2}),
    ("bagh-chal", {"board": "B..._/...../...B.", "goats": 6, "captures": 3}),
    ("au-coin", {"board": ".B../W..W/WWW./WW.."}),
    ("au-coin", {"board": "_.B._/W...W/WWWWW/_WWW_", "diagonals": "lines", "blocked": "corner"}),
]


def stored(game, **limits):
    chosen = coupsur.game(game[0], **game[1])
    coupsur.stats(chosen, **limits)
    return chosen


@pytest.mark.parametrize("values_only", [False, True])
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game[0])
def test_a_sound_table_has_no_suspect_and_passes_the_plain_check_too(game, values_only, monkeypatch):
    chosen = stored(game, values_only=values_only)
    with monkeypatch.context() as patch:
        patch.setattr(screen, "_SPAN", 700)
        patch.delattr(values, "_check_each")
        screened = coupsur.verify(chosen)
    monkeypatch.setattr(hunts, "can_screen", lambda _: False)
    assert screened | {"seconds": 0} == coupsur.verify(chosen) | {"seconds": 0}


def test_tiers_of_one_byte_and_of_two_are_compared(monkeypatch):
    monkeypatch.setattr(codes, "MOST_PLIES", 6)
    monkeypatch.delattr(values, "_check_each")
    assert coupsur.verify(stored(GAMES[2]))["ok"]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game[0])
def test_any_one_wrong_code_is_caught(game, tables):
    chosen, random = stored(game), np.random.default_rng(0)
    index, parts = Index(chosen.definition), sorted(tables.glob("*/scores-*"))
    for _ in range(12):
        part, side = parts[random.integers(len(parts))], random.choice(["prey", "hunters"])
        shape, change = index.shape(int(part.name.split("-")[1])), int(random.integers(1, 128))
        place = random.integers(len(index.weights)) * shape.stride + random.integers(shape.size)
        plant(part, side, place, lambda code, change=change: code ^ change)
        with pytest.raises(coupsur.DamagedTable, match="it is stored as"):
            coupsur.verify(chosen)
        plant(part, side, place, lambda code, change=change: code ^ change)


def test_a_screen_that_suspects_a_sound_position_is_overruled(monkeypatch):
    monkeypatch.setattr(screen.Screen, "screen", lambda *_: Screening([0]))
    assert coupsur.verify(stored(GAMES[0]))["ok"]


def test_a_solver_that_ends_the_game_too_soon_is_caught(monkeypatch):
    monkeypatch.setattr(TierTable, "is_over", lambda _, stage: stage.prey <= 4)
    game = coupsur.game(GAMES[2][0], **GAMES[2][1])
    coupsur.stats(game, "whites == 5")
    with pytest.raises(coupsur.DamagedTable, match="scores-4-0"):
        coupsur.verify(game)
