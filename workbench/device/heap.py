"""Gives freed memory back to the system.

glibc keeps freed blocks of up to 32 MiB for reuse, and a CPU's arrays and a run's keyframes are mostly such blocks.
"""

import ctypes
import sys

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def return_freed_memory() -> None:
    if _TRIM:
        _TRIM(0)
