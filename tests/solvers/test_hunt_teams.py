"""A team that splits each tier stores the table that one process stores. Its members here are threads."""

import pickle
import queue
from concurrent.futures import ThreadPoolExecutor

import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.families.hunt import codes, frontier, halo, solver
from coupsur.solvers.families.hunt.capture_chains import RelaySolver
from coupsur.solvers.families.hunt.shares import deal, lots_of
from coupsur.solvers.families.hunt.table import Stage
from coupsur.solvers.families.hunt.tier_solver import TierSolver
from coupsur.solvers.runtime.team import Team
from coupsur.solvers.runtime.workspace import Workspace
from tests.faults import contents

BAGH_CHAL = ("bagh-chal", {"size": "3x4", "goats": 7, "captures": 3})
AU_COIN = ("au-coin", {"board": ".B../W..W/WWW./WW.."})
GAMES = [
    BAGH_CHAL,
    ("bagh-chal", {"size": "4x5", "goats": 2, "captures": 2}),  # whose tiers have two chunks
    AU_COIN,
    ("au-coin", {"board": "_.B._/W...W/WWWWW/_WWW_", "diagonals": "lines", "blocked": "corner"}),
    ("halte", {"board": "_._/.../CCC"}),
    ("halte", {"board": "small"}),
    ("loups-et-brebis", {"board": "W.W/.../S.S/SSS", "fold": "a4,b4", "captures": 3}),
]


class Threads(Team):
    def __init__(self, rank, threads, boxes):
        self.rank, self.threads, self._boxes = rank, threads, boxes

    def exchange(self, messages):
        others = [member for member in range(len(self)) if member != self.rank]
        for member in others:
            self._boxes[member][self.rank].put(pickle.dumps(messages[member]))
        received = {
            member: pickle.loads(self._boxes[self.rank][member].get(timeout=120)) for member in others
        }
        return [received.get(member, own) for member, own in enumerate(messages)]


def solve(game, threads, last=None, **limits):
    rules = coupsur.game(game[0], **game[1]).definition
    stages = [Stage(*rules.material(tier)) for tier in rules.tiers()]
    boxes = [[queue.SimpleQueue() for _ in threads] for _ in threads]
    kind = RelaySolver if rules.chase.chains and rules.chase.hunters > 1 else TierSolver

    def take_part(rank):
        run = start_run({"threads": threads[rank], "progress": False, **limits})
        wanted = [stage for stage in stages if last is None or last(stage)]
        kind(solver.open_table(rules, run), run, Threads(rank, threads, boxes)).solve(wanted)

    with ThreadPoolExecutor(len(threads)) as pool:
        list(pool.map(take_part, range(len(threads))))


@pytest.fixture(params=["kept", "read in batches"])
def halos(request, monkeypatch):
    make = halo.Halo.__init__
    monkeypatch.setattr(halo.Halo, "__init__", lambda *a: make(*a[:3], request.param == "kept"))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game[0])
def test_the_table_is_the_same(game, halos, tables, tmp_path, monkeypatch):
    monkeypatch.setattr(frontier, "_SENT_AT_ONCE", 5000)
    solve(game, [1], tables=tmp_path / "alone")
    solve(game, [2, 1, 1])
    assert contents(tables) == contents(tmp_path / "alone") != {}


@pytest.mark.parametrize("values_only", [False, True])
def test_wins_that_take_several_epochs(halos, tables, tmp_path, monkeypatch, values_only):
    monkeypatch.setattr(codes, "MOST_PLIES", 6)
    solve(AU_COIN, [1], tables=tmp_path / "alone", values_only=values_only)
    solve(AU_COIN, [1, 1, 1], values_only=values_only)
    assert contents(tables) == contents(tmp_path / "alone") != {}


@pytest.mark.parametrize("values_only", [False, True])
@pytest.mark.parametrize("game", [BAGH_CHAL, AU_COIN], ids=lambda game: game[0])
def test_another_team_goes_on_from_the_stored_tiers(game, values_only, tables, tmp_path):
    solve(game, [1], tables=tmp_path / "alone", values_only=values_only)
    solve(game, [1, 1], last=lambda stage: stage.prey == 5, values_only=values_only)
    assert len(contents(tables)) < len(contents(tmp_path / "alone"))
    solve(game, [1, 1, 1], values_only=values_only)
    assert contents(tables) == contents(tmp_path / "alone")


def test_no_member_of_four_holds_half_a_tier(monkeypatch):
    game, held = ("bagh-chal", {"size": "4x5", "goats": 3, "captures": 1}), {}
    make, lend = halo.Halo.__init__, Workspace._lend
    monkeypatch.setattr(halo.Halo, "__init__", lambda *a: make(*a[:3], False))

    def lend_and_note(space, *rest):
        array = lend(space, *rest)
        idle = sum(buffer.used for buffer in space._idle)
        held[space] = max(held.get(space, 0), space._held - idle)
        return array

    monkeypatch.setattr(Workspace, "_lend", lend_and_note)
    solve(game, [1, 1, 1, 1], last=lambda stage: stage.prey == 3)
    index = solver.open_table(coupsur.game(game[0], **game[1]).definition, start_run({})).index
    assert len(held) == 4
    assert max(held.values()) < 2 * index.length(3) / 2


@pytest.mark.parametrize(
    ("threads", "owners"),
    [
        ([1], "0000000"),
        ([1, 1], "0110011"),
        ([1, 1], "0011110000111100"),
        ([3, 1], "00110000"),
        ([64, 1, 1], "012"),
        ([1, 1, 64], "012"),
    ],
)
def test_the_deal_goes_back_and_forth_follows_the_threads_and_leaves_nobody_out(threads, owners):
    dealt = deal(len(owners), threads)
    assert "".join(map(str, dealt)) == owners
    lots = [lot for member in range(len(threads)) for lot in lots_of((dealt == member).nonzero()[0])]
    lots.sort(key=min)
    assert [block for lot in lots for block in lot] == list(range(len(owners)))
