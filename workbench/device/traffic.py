"""Counts of what passes between the host and a device. They are exact, and say what a GPU would be kept waiting for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace


@dataclass(slots=True)
class Traffic:
    """Every `Device` keeps one as its `traffic`. To count a piece of work:

    with device.traffic.during() as counted:
        run.step(100)
    print(counted.reads, counted.bytes_read)
    """

    launches: int = 0
    reads: int = 0
    """The times that the host stood still for data. Arrays that are read together count once."""
    waits: int = 0
    """The other times that it stood still: for kernels to finish, or for a large write."""
    bytes_read: int = 0
    bytes_written: int = 0

    @property
    def stops(self) -> int:
        """Reads and waits. Each leaves a GPU idle until the host has enqueued more."""
        return self.reads + self.waits

    @property
    def bytes_moved(self) -> int:
        return self.bytes_read + self.bytes_written

    @contextmanager
    def during(self) -> Iterator[Traffic]:
        """Gives counts of its own, which hold the block's traffic once it has ended."""
        before, counted = replace(self), Traffic()
        yield counted
        for count in fields(self):
            setattr(counted, count.name, getattr(self, count.name) - getattr(before, count.name))
