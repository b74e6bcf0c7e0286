"""A live writer keeps its staging folder, whoever writes beside it, and a dead writer's is cleared."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from fsspec.implementations.local import LocalFileSystem

import coupsur
from coupsur.solvers.storage import folders
from coupsur.solvers.storage.store import Shelf
from tests.faults import ROOT, only

DAY = 24 * 3600
CONTAINER = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]  # it keeps the host name
WRITER = """
import os, sys
from tests.storage.test_staging import shelf_at

with shelf_at(*sys.argv[1:3]).write(sys.argv[3]):
    print(flush=True)
    if input() == "die":
        os._exit(9)
"""


def shelf_at(kind, path):
    """This URL is on the disk, where other processes see it, but it is treated as an object store."""
    folder = folders.Url(LocalFileSystem(), str(path)) if kind == "url" else folders.folder_at(path)
    return Shelf(folder, {"fingerprint": "f"})


@pytest.fixture(params=["local", "url"])
def kind(request):
    return request.param


@pytest.fixture
def container():
    if not shutil.which("unshare") or subprocess.run([*CONTAINER, "true"], check=False).returncode:
        pytest.skip("needs the right to make a PID namespace")
    return CONTAINER


@pytest.fixture
def writer(kind, tables):
    """Another process, which is in the middle of a part during the block, and then finishes or dies."""

    @contextmanager
    def writing(part, inside=(), then="finish"):
        command = [*inside, sys.executable, "-c", WRITER, kind, tables, part]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT
        ) as process:
            assert process.stdout.readline()
            yield
            process.communicate(f"{then}\n", timeout=60)
        assert process.returncode == (9 if then == "die" else 0)

    return writing


@pytest.fixture
def left(kind, tables):
    """How many staging folders remain after one more writer."""

    def count():
        with shelf_at(kind, tables).scratch():
            pass
        return len(list(tables.glob(".staging/*")))

    return count


@pytest.fixture
def wait(monkeypatch):
    now = time.time
    return lambda days: monkeypatch.setattr(time, "time", lambda: now() + days * DAY)


def become_another_machine(monkeypatch, tmp_path):
    (path := tmp_path / "boot_id").write_text("another")
    monkeypatch.setattr("coupsur.solvers.storage.staging._BOOT_ID", path)


def test_a_container_with_the_same_host_name_spares_a_live_writer(kind, tables, writer, container):
    with writer("outside"), writer("inside", container):
        pass
    assert shelf_at(kind, tables).names() == ["inside", "outside"]


def test_a_writer_is_spared_until_it_dies(writer, left, wait):
    with writer("part", then="die"):
        wait(days=2)  # as if it had been suspended
        assert left() == 1
    wait(days=0)
    assert left() == 0


def test_what_a_killed_container_left_is_cleared(kind, writer, left, wait, container):
    with writer("part", container, then="die"):
        assert left() == 1
    if kind == "url":  # which has no locks
        assert left() == 1
        wait(days=1.1)
    assert left() == 0


def test_another_machine_clears_a_folder_after_a_silent_day(writer, left, wait, monkeypatch, tmp_path):
    with writer("part", then="die"):
        become_another_machine(monkeypatch, tmp_path)
    wait(days=0.9)
    assert left() == 1
    wait(days=1.1)
    assert left() == 0


def test_a_writer_shows_other_machines_that_it_lives(kind, tables, left, wait, monkeypatch, tmp_path):
    monkeypatch.setattr("coupsur.solvers.storage.staging._BEAT_SECONDS", 0.01)
    with shelf_at(kind, tables).scratch():
        become_another_machine(monkeypatch, tmp_path)
        wait(days=30)
        since, deadline = time.time() - 1, time.monotonic() + 60
        while not any(int(beat.name.split("-")[1]) >= since for beat in tables.glob(".staging/*/.alive-*")):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert left() == 1


def test_without_locks_a_writer_is_spared(tables, monkeypatch):
    def refuse(*_):
        raise OSError(37, "No locks available")

    with monkeypatch.context() as patch:
        patch.setattr("fcntl.flock", refuse)
        with shelf_at("local", tables).scratch() as unlocked:
            patch.undo()
            with shelf_at("local", tables).scratch():
                assert unlocked.exists()


def test_other_systems_look_a_writer_up_by_its_number(kind, tables, left, wait, monkeypatch):
    monkeypatch.setattr("coupsur.solvers.storage.staging.sys", SimpleNamespace(platform="darwin"))
    with shelf_at(kind, tables).scratch():
        wait(days=6)
        assert left() == 1
        wait(days=8)  # a later process may have been given the number
        assert left() == 0
    with shelf_at(kind, tables).scratch():
        monkeypatch.setattr("psutil.pid_exists", lambda _: False)
        assert left() == 0


def test_the_first_release_takes_no_folder_for_its_own(kind, tables):
    with shelf_at(kind, tables).scratch() as folder:
        assert not re.fullmatch(r"(.*)@([0-9]+)@\w+", folder.name)


def test_a_folder_of_the_first_release_is_cleared_after_a_week_unchanged(tables, left, wait):
    """Its process may be in another container."""
    (part := tables / ".staging" / f"{socket.gethostname()}@{1 << 30}@{'a' * 32}" / "start").mkdir(
        parents=True
    )
    (part / "c.0").touch()
    os.utime(part / "c.0", (time.time() + 5 * DAY,) * 2)
    wait(days=11)
    assert left() == 1
    wait(days=13)
    assert left() == 0


def test_a_part_that_lost_a_file_at_a_url_is_not_stored(tables):
    shelf = shelf_at("url", tables)
    with pytest.raises(coupsur.CoupsurError, match="removed while its part"), shelf.write("part") as part:
        part.create("values", (4,), "int8", 4)
        only(tables, ".staging/*/part/values/zarr.json").unlink()
    assert shelf.names() == []


def test_a_removal_that_was_killed_neither_blocks_the_next_nor_stays(tables, monkeypatch):
    """Each start of a container gives its process the same number."""

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    coupsur.solve("nim")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "rmtree", interrupt)
        coupsur.remove_tables("nim")
    coupsur.solve("nim")
    assert len(coupsur.remove_tables("nim")) == 1
    assert not list(tables.iterdir())
