"""A Dask cluster of real processes on the loopback address gives what local threads give."""

import os
import platform
import resource
import signal
import socket
import time
import uuid
from importlib import import_module

import numpy as np
import pytest
from distributed import Client

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.families.placement import prover
from coupsur.solvers.runtime import cluster, mail
from coupsur.solvers.storage import folders
from tests.faults import ROOT, contents, loopback
from tests.own_games import countdown

HUNT = {"size": "4x5", "goats": 3, "captures": 2}  # each tier has two or three chunks


@pytest.fixture(scope="module")
def client():
    with loopback(n_workers=2) as workers, Client(workers, set_as_default=False) as connected:
        yield connected


@pytest.fixture
def tasks(monkeypatch):
    """A list that grows by each task sent."""
    sent, submit = [], cluster.Cluster._submit
    monkeypatch.setattr(cluster.Cluster, "_submit", lambda *a: sent.append(submit(*a)) or sent[-1])
    return sent


@pytest.mark.parametrize(
    ("name", "options", "values_only"),
    [("bagh-chal", HUNT, False), ("bagh-chal", HUNT, True), ("au-coin", {"board": ".B../W..W/WWWW"}, False)],
)
def test_tiers_are_those_of_a_local_run(client, tasks, tables, tmp_path, name, options, values_only):
    game = coupsur.game(name, **options)
    coupsur.stats(game, values_only=values_only, tables=tmp_path / "local")
    coupsur.stats(game, values_only=values_only, scheduler=client)
    assert contents(tables) == contents(tmp_path / "local")
    assert len(tasks) == 4  # each of the two workers opens its box, and then solves its share


@pytest.mark.parametrize("stored", [0, 2])
def test_a_worker_killed_in_the_middle_changes_nothing(client, tables, tasks, tmp_path, monkeypatch, stored):
    game, watch = coupsur.game("bagh-chal", **HUNT), cluster.Cluster._watch
    coupsur.stats(game, tables=tmp_path / "local")
    client.wait_for_workers(2)
    processes = sorted(client.run(os.getpid).items())

    def watch_and_kill(*arguments):
        if processes and len(tasks) == 4 and len(list(tables.glob("*/scores-*"))) >= stored:
            os.kill(processes[stored > 0][1], signal.SIGKILL)  # the leader, or the other
            processes.clear()
        watch(*arguments)

    monkeypatch.setattr(cluster, "_POLL_SECONDS", 0.001)
    monkeypatch.setattr(cluster.Cluster, "_watch", watch_and_kill)
    coupsur.stats(game, scheduler=client)
    client.wait_for_workers(2)
    assert len(tasks) > 4
    assert contents(tables) == contents(tmp_path / "local")


def test_a_time_limit_stops_every_member_of_a_team(client):
    with pytest.raises(coupsur.TimeUp):
        coupsur.stats("au-coin", scheduler=client, time=2)
    deadline = time.monotonic() + 60
    while any(client.run(lambda: len(mail._boxes)).values()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(("size", "is_split"), [("5x6", False), ("5x6", True), ("4x6", True)])
def test_golombs_openings(client, ask, tasks, tmp_path, monkeypatch, size, is_split):
    """The replies to a split opening are sent one by one, as on 8×8."""
    if is_split:
        monkeypatch.setattr(prover, "_LONG_OPENING", 0)

    def answer(command, *more):
        found = ask(command, "golomb", "-r", f"size={size}", "--tables", tmp_path / uuid.uuid4().hex, *more)
        return found["value"], found["best_move"], found.get("moves")

    for command in ("solve", "analyse"):
        assert answer(command) == answer(command, "--scheduler", client.scheduler.address)
    assert len(tasks) > 2


@pytest.mark.parametrize(("figure", "pieces"), [("4x15", "FILNPTUVWXYZ"), ("5x10", "Y*10")])
def test_packings(client, tasks, figure, pieces):
    count = coupsur.pack(figure, pieces=pieces).count()
    assert coupsur.pack(figure, pieces=pieces, scheduler=client).count() == count > 0
    assert len(tasks) >= 4


def test_the_share_of_deals_that_can_be_won(client, tasks):
    here, there = (
        coupsur.odds("monte-carlo", open=True, games=3000, scheduler=its) for its in (None, client)
    )
    assert (here.win, here.interval) == (there.win, there.interval)
    assert len(tasks) >= 4


def test_a_sweep(client, tasks, tmp_path):
    vary = {"rows": ["1,2,3", "1,1", "2,5"], "last": ["wins", "loses"]}
    local = coupsur.sweep("nim", vary, tables=tmp_path / "local").drop(columns="seconds")
    assert coupsur.sweep("nim", vary, scheduler=client).drop(columns="seconds").equals(local)
    assert len(tasks) == 6


HEAP = """
    options = (coupsur.Option("heap", "12", "The counters.", ("12", "15", "0")),)

    def setup(self):
        self.start = (int(self.settings["heap"]),)
        if self.start == (0,):
            raise coupsur.BadOption("the heap is empty")
"""


def swept(game, client):
    """The values of twelve and fifteen counters, which differ with the most that a move takes."""
    rows = coupsur.sweep(game, {"heap": [12, 0, 15]}, scheduler=client)
    assert rows.error[1] == "the heap is empty"
    return list(rows.value[::2])


def test_a_sweep_solves_our_file_and_not_the_workers_copy(client, tasks, tmp_path, monkeypatch):
    for folder, most in (("here", 4), ("there", 3)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "limits.py").write_text(f"def most(): return {most}")
        countdown(tmp_path / folder / "game.py", "import limits", "limits.most()", HEAP)
    monkeypatch.chdir(tmp_path / "here")
    homes = client.run(os.getcwd)
    client.run(os.chdir, tmp_path / "there")
    try:
        assert swept("game.py", client) == ["win", "loss"]
    finally:
        for worker, home in homes.items():
            client.run(os.chdir, home, workers=[worker])
    assert len(tasks) == 2


def test_a_sweep_takes_values_from_our_environment(client, tasks, tmp_path, monkeypatch):
    head = "import os, numba\nMOST = int(os.getenv('MOST', 1))\n@numba.njit\ndef most(): return MOST"
    path = countdown(tmp_path / "game.py", head, "most()", HEAP)
    for most, values in (("3", ["loss", "win"]), ("4", ["win", "loss"])):
        monkeypatch.setenv("MOST", most)
        assert swept(coupsur.game(path), client) == values
    assert len(tasks) == 4


def test_a_class_reaches_a_worker_whole_by_any_route(client, tmp_path, monkeypatch):
    countdown(tmp_path / "only_here.py", "MOST = 4", body=HEAP)
    monkeypatch.syspath_prepend(tmp_path)
    definition = import_module("only_here").Countdown
    assert swept(definition, client) == ["win", "loss"]
    rules, run = coupsur.game(definition).definition, start_run({"scheduler": client})
    assert run.spread(lambda _, state: len(rules.children(state)), [(12,)]) == [4]


def test_a_sweep_of_our_own_game_of_chance(client, tasks):
    local, spread = (
        coupsur.sweep(ROOT / "examples" / "pig.py", {"goal": [10]}, scheduler=its).drop(columns="seconds")
        for its in (None, client)
    )
    assert spread.equals(local) and "error" not in local
    assert len(tasks) == 1


def test_a_game_that_cannot_be_sent_is_swept_here(client, tasks, tmp_path):
    path = countdown(tmp_path / "game.py", "import threading", 4, HEAP + "    lock = threading.Lock()")
    assert swept(path, client) == ["win", "loss"]
    assert not tasks


@pytest.mark.parametrize("package", ["coupsur", "coupsur.games", "coupsur.solvers"])
def test_the_digest_of_the_code_covers_every_package(package, tmp_path, monkeypatch):
    monkeypatch.setattr(import_module(package), "__path__", [str(tmp_path)])
    digests = set()
    for text in ("one", "other"):
        (tmp_path / "module.py").write_text(text)
        digests.add(cluster.code_digest.__wrapped__())
    assert len(digests) == 2


def test_a_time_limit_frees_the_workers(client):
    coupsur.pack("3x20").count()  # compile
    with pytest.raises(coupsur.TimeUp):
        coupsur.pack("10x12", pieces="FILNPTUVWXYZ" * 2, scheduler=client, time=1).count()
    assert client.submit(abs, -1, pure=False).result(timeout=60) == 1


def test_a_worker_with_other_code_is_refused(client, monkeypatch):
    monkeypatch.setattr(cluster, "code_digest", lambda: "another")
    with pytest.raises(coupsur.InputError, match="another version"):
        coupsur.sweep("nim", {"last": ["wins"]}, scheduler=client)


def test_a_folder_that_the_workers_do_not_see_is_refused(client):
    with pytest.raises(coupsur.InputError, match="does not see"):
        coupsur.stats(
            coupsur.game("bagh-chal", **HUNT), scheduler=client, tables=f"memory://{uuid.uuid4().hex}"
        )


@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_does_not_answer(run, monkeypatch, listens):
    monkeypatch.setattr(cluster, "ANSWER_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        started, address = time.monotonic(), f"127.0.0.1:{silent.getsockname()[1]}"
        assert (
            f"no Dask scheduler answers at '{address}'"
            in run("solve", "nim", "--scheduler", address, status=2).stderr
        )
    assert time.monotonic() - started < 25  # Dask's own wait is 30 s


def test_a_cluster_with_no_worker_and_one_that_goes_away(monkeypatch):
    monkeypatch.setattr(cluster, "_SILENT_SECONDS", 1)
    with loopback(n_workers=0) as empty, Client(empty, set_as_default=False, timeout=2) as connected:
        run = start_run({"scheduler": connected})
        with pytest.raises(coupsur.CoupsurError, match="no worker"):
            run.spread(max, [1])
        empty.close()
        with pytest.raises(coupsur.CoupsurError, match="no longer answers"):
            run.spread(max, [1])


def test_tables_at_a_url_are_those_of_a_folder(ask, tables):
    url, game = f"memory://{uuid.uuid4().hex}/tables", coupsur.game("bagh-chal", **HUNT)
    coupsur.stats(game, tables=f"file://{tables}")
    with (
        loopback(n_workers=1, processes=False) as threads,
        Client(threads, set_as_default=False) as connected,
    ):
        coupsur.stats(game, tables=url, scheduler=connected)  # these workers share this process's memory
    coupsur.solve("nimbi", tables=url)
    coupsur.solve("nimbi")
    remote = folders.folder_at(url)
    assert all((remote / name).read_bytes() == (tables / name).read_bytes() for name in contents(tables))
    assert coupsur.tables(url).equals(coupsur.tables())

    (chunk,) = (name for name in contents(tables) if name.endswith("scores-2-0/prey/c.0"))
    (remote / chunk).write_bytes(b"noise")
    with pytest.raises(coupsur.DamagedTable, match="scores-2-0"):
        coupsur.verify(game, tables=url, sample=10)
    assert len(coupsur.verify(game, tables=url, sample=10, repair=True)["mended"]) == 1
    assert len(ask("tables", "--tables", url, "--remove", "all")["removed"]) == 2
    assert coupsur.tables(url).empty


def test_a_part_at_a_url_is_absent_until_its_record_arrives():
    url = f"memory://{uuid.uuid4().hex}"
    value, remote = coupsur.solve("nim", tables=url).value, folders.folder_at(url)
    (table,) = folders.subfolders(remote)
    remote.call("rm_file", (table / "start" / "part.json").path)
    assert coupsur.tables(url).parts[0] == 0
    assert coupsur.solve("nim", tables=url).value == value
    assert coupsur.verify("nim", tables=url)["parts"] == 1


def test_a_url_of_no_known_kind(run):
    assert "cannot open the tables" in run("tables", "--tables", "nonsense://tables", status=2).stderr


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the setting is glibc's")
def test_a_worker_reuses_the_memory_of_a_freed_chunk(client):
    def faults_in_a_hundred_chunks():
        before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
        for _ in range(100):
            np.ones(1 << 19, np.int8)
        return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before

    client.wait_for_workers(2)
    coupsur.stats(coupsur.game("bagh-chal", **HUNT), scheduler=client)
    assert max(client.run(faults_in_a_hundred_chunks).values()) < 1000  # 12,800 if every page is new
