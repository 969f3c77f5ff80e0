"""The sizes of lineages and clades over time, which a run does not sample itself. It lives on the worker's thread."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from workbench import InputError, Run
from workbench.runs.branch import Branch
from workbench.runs.resampling import Resampler
from workbench.sdk.state import Table

from .selection import CLADE, Kin


def name_of(kin: Kin) -> str:
    """Its column, such as lineage_7_cells."""
    return f"{kin[0]}_{kin[1]}_cells"


def _count(kin: Kin, world: Run) -> int:
    trait, value = kin
    if trait != CLADE:
        return int(np.count_nonzero(world.cell_columns([trait])[trait] == value))
    try:
        return int(np.count_nonzero(world.in_clade(value)))
    except InputError:  # It has yet to arise, or has died out and been pruned.
        return 0


class KinSeries:
    """They are counted as the world plays. What went before, and any compared branch, is replayed beside it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        every = run.sample_every or run.model.sample_every or 1
        self._own, self._compared = Resampler(run, every), Resampler(run, every)

    @property
    def ticks_to_sample(self) -> int | None:
        """How far the run may step before `take` is due, or None while nothing is counted."""
        return self._own.every - self._run.tick % self._own.every if self._own.values else None

    def take(self) -> None:
        self._own.take(self._run)

    def read(self, kins: Iterable[Kin], compared: int | None, seconds: float) -> tuple[Table, Table, float]:
        """Counts these from now on, and replays for about so many seconds.

        It gives a table for the present branch, one for the compared branch, and the share of them that is known.
        """
        history = self._run.history
        probes = {name_of(kin): partial(_count, kin) for kin in kins}
        self._own.choose(probes)
        self._compared.choose({} if compared is None else probes)
        done = self._own.fill(history.branch, seconds=seconds)
        if done == 1:
            self._own.release()
        if compared is None:
            return _table(self._own, history.branch), {}, done
        other = history.branch_numbered(compared)
        done = (done + self._compared.fill(other, seconds=seconds)) / 2
        return _table(self._own, history.branch), _table(self._compared, other), done


def _table(resampler: Resampler, branch: Branch) -> Table:
    ticks = resampler.ticks_of(branch) if resampler.values else range(0)
    counts = {str(name): [values.get(tick, np.nan) for tick in ticks] for name, values in resampler.values.items()}
    return {name: np.array(column, np.float64) for name, column in {"tick": ticks, **counts}.items()}
