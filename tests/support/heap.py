"""How much memory the program holds, on Linux."""

import ctypes

import psutil


class _Heap(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]


def heap_mebibytes():
    """What is in use. Resident memory also counts what glibc keeps for later, and libraries' pages that come and go."""
    (mallinfo := ctypes.CDLL(None).mallinfo2).restype = _Heap
    _, _, _, _, mapped, _, _, allocated, _, _ = mallinfo().counts
    return (mapped + allocated) / 2**20


def memory_in_words():
    resident = psutil.Process().memory_info().rss / 2**20
    return f"{resident:.0f} MiB resident, {heap_mebibytes():.0f} MiB of heap in use"
