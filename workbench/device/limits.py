"""What the system lets this process allocate. A CPU's OpenCL driver does not ask, and aborts when it is refused."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import psutil

OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUPS = Path("/sys/fs/cgroup")

_RESERVE = 128 * 2**20
"""For the compiler of kernels."""
_SHARE_FOR_ARRAYS = 0.9
"""The rest is for the copies from which they are filled."""


class Room(NamedTuple):
    bytes: int
    cure: str
    """How a user would get more."""


def _left_under_ulimit() -> Iterator[int]:
    if sys.platform == "linux":
        process = psutil.Process()
        memory = process.memory_info()
        for kind, used in ((psutil.RLIMIT_AS, memory.vms), (psutil.RLIMIT_DATA, memory.data)):
            limit, _ = process.rlimit(kind)
            if limit != psutil.RLIM_INFINITY:
                yield limit - used


def _left_in_cgroup(folder: Path, limit_file: str, used_name: str) -> Iterator[int]:
    """Cached files do not count as used, since the system gives them up first."""
    with suppress(OSError, ValueError, KeyError):  # It has no limit, which version 2 writes as "max".
        limit = int((folder / limit_file).read_text())
        used = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
        yield limit - int(used[used_name])


def _left_under_cgroups() -> Iterator[int]:
    """A container or a cluster's job sets the limit on the process's own group, or on any above it."""
    with suppress(OSError):
        for line in OWN_CGROUPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            group = PurePosixPath(name.lstrip("/"))
            for level in (group, *group.parents):
                if not controllers:
                    yield from _left_in_cgroup(CGROUPS / level, "memory.max", "anon")
                elif "memory" in controllers.split(","):
                    yield from _left_in_cgroup(CGROUPS / "memory" / level, "memory.limit_in_bytes", "total_rss")


def room_under_limits() -> Room | None:
    """What new arrays may take under `ulimit -v`, `ulimit -d` and Linux's cgroups. None if there is no such limit."""
    left = [(free, "raise the limit with ulimit") for free in _left_under_ulimit()]
    left += [(free, "give the container or job more memory") for free in _left_under_cgroups()]
    return min((Room(max(0, int((free - _RESERVE) * _SHARE_FOR_ARRAYS)), cure) for free, cure in left), default=None)
