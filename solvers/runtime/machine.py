"""The processors and the memory that this process can really use.

On Linux a process belongs to control groups (cgroups), which nest. The limits of its own group bind it, and
so do those of every group above. Version 1 has a tree of groups for each resource, and version 2 has one for
all.
"""

import math
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from coupsur.solvers.runtime.clock import paused

PROCESS = Path("/proc/self")


def usable_cores() -> int:
    """The cores that this process may run on, or its processor quota rounded up if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _groups("cpu"):
        # The quota and its period, in microseconds. The files say `max` or -1 when there is no quota.
        match _numbers(group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"):
            case [quota, period] if quota and period:
                cores = min(cores, math.ceil(quota / period))
    return cores


def free_memory() -> int:
    """The bytes still available: the least of the machine's free memory and the room under each limit."""
    with paused():
        import psutil  # slow to import, and not needed when a memory limit is given

    free = int(psutil.virtual_memory().available)
    for group in _groups("memory"):
        figures = {name: int(size) for name, size in re.findall(r"(\w+) (\d+)", _text(group / "memory.stat"))}
        limits = _numbers(group / "memory.max", group / "memory.high", group / "memory.limit_in_bytes")
        # Version 1 also reports the limit of ancestor groups that are not mounted here.
        if above := figures.get("hierarchical_memory_limit"):
            limits.append(above)
        if limits:
            charged = sum(_numbers(group / "memory.current", group / "memory.usage_in_bytes"))
            free = min(free, min(limits) - max(charged - _reclaimable(figures), 0))
    return max(free, 0)


def _reclaimable(figures: dict[str, int]) -> int:
    """The bytes of cache that the kernel can drop. `file` and `cache` would include tmpfs, which it cannot.

    In version 1, only the figures that start with `total_` include the groups below.
    """
    caches = ("active_file", "inactive_file", "slab_reclaimable")
    return sum(figures.get(f"total_{name}", figures.get(name, 0)) for name in caches)


def _groups(resource: str) -> Iterator[Path]:
    """The folders of this process's group, and of each group above it that is mounted."""
    own = dict(re.findall(r"^\d+:([^:]*):(.*)", _text(PROCESS / "cgroup"), re.MULTILINE))
    version_1 = next((path for names, path in own.items() if resource in names.split(",")), None)
    group = PurePosixPath(version_1 or own.get("", "/"))
    mounts = re.findall(
        r"^(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) \S* (\S+)", _text(PROCESS / "mountinfo"), re.MULTILINE
    )
    for top, mounted_at, kind, options in mounts:
        holds_resource = resource in options.split(",") if version_1 else kind == "cgroup2"
        # A container may have only a branch of the tree mounted, the one that starts at `top`.
        if holds_resource and group.is_relative_to(_unescaped(top)):
            below = group.relative_to(_unescaped(top))
            if ".." not in below.parts:
                yield from (Path(_unescaped(mounted_at), path) for path in (below, *below.parents))


def _unescaped(path: str) -> str:
    """Decode a path from the list of mounts, which writes spaces and backslashes in octal."""
    return re.sub(r"\\([0-7]{3})", lambda digits: chr(int(digits[1], 8)), path)


def _numbers(*files: Path) -> list[int]:
    return [int(word) for file in files for word in _text(file).split() if word.isdecimal()]


def _text(file: Path) -> str:
    """The file's text, or an empty string if this system or this version of cgroups has no such file."""
    try:
        return os.fsdecode(file.read_bytes())
    except OSError:
        return ""
