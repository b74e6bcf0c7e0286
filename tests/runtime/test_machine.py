"""The default threads and memory, under trees of cgroups that are laid out in a temporary folder."""

import os
from types import SimpleNamespace

import psutil
import pytest

from coupsur.model.limits import start_run
from coupsur.solvers.runtime import machine

GIB = 1 << 30
CORES, AVAILABLE = 64, 100 * GIB
UNLIMITED = 9223372036854771712  # as version 1 writes it


@pytest.fixture
def lay(tmp_path, monkeypatch):
    """Give the process its groups, the mounts as (top, folder, kind, options), and the files of each folder."""
    monkeypatch.setattr(machine, "PROCESS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(CORES), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=AVAILABLE))

    def write(groups, mounts, folders):
        (tmp_path / "cgroup").write_text("".join(f"{line}\n" for line in groups))
        lines = ["22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"]
        for top, folder, kind, options in mounts:
            top, place = (
                str(path).replace("\\", r"\134").replace(" ", r"\040") for path in (top, tmp_path / folder)
            )
            lines.append(f"30 22 0:26 {top} {place} rw,nosuid shared:4 - {kind} cgroup {options}\n")
        (tmp_path / "mountinfo").write_text("".join(lines))
        for folder, files in folders.items():
            (tmp_path / folder).mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                (tmp_path / folder / name).write_text(f"{content}\n")

    return write


@pytest.fixture
def version_2(lay):
    return lambda slice_, job: lay(
        ["0::/slice/job"], [("/", "fs", "cgroup2", "rw")], {"fs/slice": slice_, "fs/slice/job": job}
    )


def stat(**gibibytes):
    return "\n".join(f"{name} {size * GIB}" for name, size in gibibytes.items())


@pytest.mark.parametrize(
    ("above", "own", "threads"),
    [
        ("max 100000", "max 100000", CORES),
        ("max 100000", "400000 100000", 4),
        ("150000 50000", "400000 100000", 3),
        ("150000 100000", "max 100000", 2),
        ("max 100000", "1000 100000", 1),
        ("max 100000", "9900000 100000", CORES),
    ],
)
def test_the_least_quota_sets_the_threads(version_2, above, own, threads):
    version_2({"cpu.max": above}, {"cpu.max": own})
    assert start_run({}).threads == threads


@pytest.mark.parametrize(
    ("above", "own", "free"),
    [
        ({}, {"memory.max": "max", "memory.current": GIB}, 100),
        ({}, {"memory.max": 200 * GIB, "memory.current": GIB}, 100),
        ({}, {"memory.max": 8 * GIB, "memory.current": 3 * GIB}, 5),
        ({}, {"memory.max": 8 * GIB, "memory.high": 6 * GIB, "memory.current": 3 * GIB}, 3),
        ({}, {"memory.high": 2 * GIB, "memory.current": 3 * GIB}, 0),
        ({"memory.max": 4 * GIB, "memory.current": GIB}, {"memory.max": "max", "memory.current": GIB}, 3),
        (
            {"memory.max": 16 * GIB, "memory.current": 14 * GIB},
            {"memory.max": 8 * GIB, "memory.current": GIB},
            2,
        ),
    ],
    ids=["none", "past the machine", "own", "throttled", "overdrawn", "above", "taken by a neighbour"],
)
def test_the_least_room_sets_the_memory(version_2, above, own, free):
    version_2(above, own)
    assert start_run({}).memory == int(0.8 * free * GIB)


def test_page_cache_is_free_and_tmpfs_is_not(version_2):
    figures = stat(anon=1, file=6, shmem=2, active_file=1, inactive_file=3, slab_reclaimable=1)
    version_2({}, {"memory.max": 8 * GIB, "memory.current": 8 * GIB, "memory.stat": figures})
    assert machine.free_memory() == 5 * GIB


def test_version_1_beside_an_empty_tree_of_version_2(lay):
    lay(
        ["5:cpuset:/", "4:memory:/batch/job", "3:cpu,cpuacct:/queue/job", "0::/"],
        [
            ("/", "unified", "cgroup2", "rw"),
            ("/", "cpuset", "cgroup", "rw,cpuset"),
            ("/", "cpu,cpuacct", "cgroup", "rw,cpu,cpuacct"),
            ("/", "memory", "cgroup", "rw,memory"),
        ],
        {
            "cpu,cpuacct/queue": {"cpu.cfs_quota_us": 250000, "cpu.cfs_period_us": 100000},
            "cpu,cpuacct/queue/job": {"cpu.cfs_quota_us": -1, "cpu.cfs_period_us": 100000},
            "memory/batch": {
                "memory.limit_in_bytes": 8 * GIB,
                "memory.usage_in_bytes": 7 * GIB,
                "memory.stat": stat(inactive_file=0, total_active_file=1, total_inactive_file=2),
            },
            "memory/batch/job": {"memory.limit_in_bytes": UNLIMITED, "memory.usage_in_bytes": GIB},
        },
    )
    assert (machine.usable_cores(), machine.free_memory()) == (3, 4 * GIB)


def test_a_container_with_only_its_branch_mounted_is_held_to_a_limit_above_it(lay):
    files = {
        "memory.limit_in_bytes": UNLIMITED,
        "memory.usage_in_bytes": GIB,
        "memory.stat": stat(hierarchical_memory_limit=4),
    }
    branch = r"/pods/one\x2dtwo"
    lay([f"4:memory:{branch}"], [(branch, "my groups", "cgroup", "rw,memory")], {"my groups": files})
    assert machine.free_memory() == 3 * GIB


@pytest.mark.parametrize(("own", "top"), [("/mine", "/theirs"), ("/../mine", "/")])
def test_the_limits_of_another_branch_do_not_bind(lay, own, top):
    lay([f"0::{own}"], [(top, "fs", "cgroup2", "rw")], {"fs": {"memory.max": GIB, "cpu.max": "1000 1000"}})
    assert (machine.usable_cores(), machine.free_memory()) == (CORES, AVAILABLE)


@pytest.mark.usefixtures("lay")
def test_a_system_without_cgroups():
    assert (machine.usable_cores(), machine.free_memory()) == (CORES, AVAILABLE)


def test_given_limits_are_kept(version_2):
    version_2({}, {"memory.max": GIB, "cpu.max": "1000 1000"})
    run = start_run({"threads": 7, "memory": "3GiB"})
    assert (run.threads, run.memory) == (7, 3 * GIB)


def test_a_full_group_refuses_a_solve(version_2, run):
    version_2({"memory.max": GIB, "memory.current": GIB}, {})
    assert "may be used" in run("stats", "nimbi", status=3).stderr
