"""The shape of a launch's work."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    """How a grid is dealt out to work items. It changes speed, never results."""

    span: int
    """The neighbouring tiles of a row that one work item owns."""
    group: tuple[int, int]
    """A work-group's spans across and rows down."""
