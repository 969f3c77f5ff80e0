"""Events that pause a running world, at the very tick on which they happen."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from workbench import Run

from .selection import Selection

BLANK = 2


class PauseCondition(Protocol):
    """It trips when its side changes in one tick from one that is not 0."""

    def side(self, run: Run, selection: Selection) -> int: ...

    @property
    def message(self) -> str: ...


@dataclass(frozen=True)
class Crossing:
    statistic: str
    value: float
    message: str

    def side(self, run: Run, selection: Selection) -> int:
        present = run.statistics().get(self.statistic)
        # A statistic that turns blank, as on extinction, has crossed nothing.
        return BLANK if present is None else int(np.sign(present - self.value))


@dataclass(frozen=True)
class CellDeath:
    message: str

    def side(self, run: Run, selection: Selection) -> int:
        return int(selection.inspected_site() is not None)


@dataclass(frozen=True)
class LineageDeath:
    """Of the selected lineage, or else of the one that the inspected cell belongs to."""

    message: str

    def side(self, run: Run, selection: Selection) -> int:
        if selection.kin:
            return int(len(selection.sites()) > 0)
        kin = selection.inspected_kin
        return int(kin is not None and bool((run.cell_columns([kin[0]])[kin[0]] == kin[1]).any()))


def trips(before: int, after: int) -> bool:
    return before not in (0, after) and BLANK not in (before, after)
