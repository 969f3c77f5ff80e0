"""Where an event of the chronicle happened. It is found by replaying the ticks around it."""

from dataclasses import dataclass, field

import numpy as np

from workbench.analysis.chronicle import Event
from workbench.errors import InputError
from workbench.runs.playhead import Progress
from workbench.runs.run import Run
from workbench.sdk.lattices import Lattice
from workbench.sdk.narration import Sites, Snapshot

_BLOCKS_ALONG_A_SIDE = 8
_SHARE_WITHIN_RADIUS = 0.8


@dataclass(frozen=True)
class Place:
    """Where to look for an event."""

    x: int
    y: int
    """One of its sites, where they lie thickest."""
    radius: float
    """The distance from there, in rows, within which most of them lie."""
    sites: Sites = field(compare=False, repr=False)
    """All of them, as y × width + x."""


def place_of(run: Run, event: Event, progress: Progress | None = None) -> Place | None:
    """The place of an event of the run's present branch, or None for one of the whole world. The run stays as it is."""
    _check_reach(run, event)
    return visit(run.beside(run.history.branch.number, event.since, progress), event, progress) if event.where else None


def visit(run: Run, event: Event, progress: Progress | None = None) -> Place | None:
    """Takes the run to the event's tick, and gives its place."""
    _check_reach(run, event)
    if event.where is None or event.since < run.history.branch.start:
        run.seek(event.tick, progress)
        return None
    before = _snapshot(run.seek(event.since, progress))
    after = _snapshot(run.seek(event.tick, progress))
    sites = np.unique(event.where(before, after))
    size = after.state.parameters["width"], after.state.parameters["height"]
    return _place(sites, size, run.model.lattice_in(run.parameters)) if len(sites) else None


def _check_reach(run: Run, event: Event) -> None:
    if event.tick > run.history.branch.end:
        raise InputError(f"that event is at tick {event.tick:,}, which this branch has not reached")


def _snapshot(run: Run) -> Snapshot:
    return Snapshot(run.state(), run.cell_columns())


def _place(sites: Sites, size: tuple[int, int], lattice: Lattice) -> Place:
    rows, columns = np.divmod(sites.astype(np.int64), size[0])
    points = np.column_stack(lattice.middle(columns, rows))
    across, down = columns * _BLOCKS_ALONG_A_SIDE // size[0], rows * _BLOCKS_ALONG_A_SIDE // size[1]
    blocks = down * _BLOCKS_ALONG_A_SIDE + across
    thickest = points[blocks == np.bincount(blocks).argmax()].mean(axis=0)

    def offsets_from(point: Sites) -> Sites:
        half = np.array(size) / 2
        return np.asarray((points - point + half) % size - half if lattice.wraps else points - point)

    # A block may hold only a corner of a colony, so the middle moves on to that of the nearer half of the sites.
    offsets = offsets_from(thickest)
    distances = np.hypot(*offsets.T)
    middle = thickest + offsets[distances <= np.median(distances)].mean(axis=0)
    chosen = np.hypot(*offsets_from(middle).T).argmin()
    radius = np.quantile(np.hypot(*offsets_from(points[chosen]).T), _SHARE_WITHIN_RADIUS)
    return Place(int(columns[chosen]), int(rows[chosen]), float(radius), sites)
