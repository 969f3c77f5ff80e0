"""What the system lets this process allocate. A CPU's OpenCL driver does not ask, and aborts when it is refused."""

import sys

import psutil

_RESERVE = 128 * 2**20
"""For the compiler of kernels."""
_SHARE_FOR_ARRAYS = 0.9
"""The rest is for the copies from which they are filled."""


def room_under_limits() -> int | None:
    """The bytes that new arrays may take under `ulimit -v` and `ulimit -d`. None if there is no such limit."""
    room = []
    if sys.platform == "linux":
        process = psutil.Process()
        memory = process.memory_info()
        for kind, used in ((psutil.RLIMIT_AS, memory.vms), (psutil.RLIMIT_DATA, memory.data)):
            limit, _ = process.rlimit(kind)
            if limit != psutil.RLIM_INFINITY:
                room.append(max(0, int((limit - used - _RESERVE) * _SHARE_FOR_ARRAYS)))
    return min(room, default=None)
