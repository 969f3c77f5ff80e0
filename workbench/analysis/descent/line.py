"""A cell's line of descent, as its changes, its table and its figure."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.descent.by_cells import trace_by_cells
from workbench.analysis.descent.by_taxa import trace_by_taxa
from workbench.analysis.descent.past import Past
from workbench.analysis.figures import CURVE_COLOURS, Axis, Figure, Graph, Line, Points
from workbench.analysis.figures.marks import Symbol
from workbench.device.device import Device, device_errors
from workbench.errors import InputError, unknown
from workbench.runs.playhead import Progress, check_progress
from workbench.runs.run import Run
from workbench.sdk.columns import ID
from workbench.sdk.heredity import Alignment, Ancestor, Difference, Heredity, HeredityOfCells, HeredityOfTaxa, Specimen
from workbench.sdk.model import Model
from workbench.sdk.state import Table

_SYMBOLS: tuple[Symbol, ...] = ("circle", "triangle", "square", "diamond")
_MOST_PARTS_DRAWN = 30
_MILLIMETRES_PER_PART = 3.6
_PROGRESS_STEPS = 1000


def heredity_of(model: Model) -> Heredity:
    if model.genealogy is None or model.genealogy.heredity is None:
        raise InputError(f"the model {model.name} has no genomes that can be traced or tested")
    return model.genealogy.heredity


@dataclass(frozen=True, eq=False, repr=False)
class LineOfDescent:
    """Make one with `workbench.line_of_descent`."""

    model: Model
    cell: int
    tick: int
    """The tick up to which it was traced."""
    ancestors: Sequence[Ancestor]
    """From the founder to the cell as it was at `tick`, or when it died."""
    alignment: Alignment

    def __repr__(self) -> str:
        return f"<Line of descent of {self.model.cell_noun.one} {self.cell}: {len(self.changes):,} changes>"

    @property
    def changes(self) -> Sequence[Difference]:
        """Each one, in the order of the rows of `table`."""
        return self.alignment.differences

    def net_changes(self) -> list[Difference]:
        """For each locus that ended otherwise than it began, one change that is the sum of all its own."""
        sums: dict[str, Difference] = {}
        for change in self.changes:
            sums[change.locus] = replace(change, before=sums.get(change.locus, change).before)
        gone = {change.part for change in sums.values() if change.after is None}
        return [one for one in sums.values() if one.before != one.after and not (one.field and one.part in gone)]

    def specimen(self, ancestor: int = -1) -> Specimen:
        """The genome at this place among the `ancestors`, which can be placed in a world or set in a contest."""
        return copy.deepcopy(self.ancestors[ancestor].specimen)

    def words(self, change: Difference) -> str:
        return f"{change.locus}: {self.alignment.words(change)}"

    def summary(self) -> str:
        founder, noun = self.ancestors[0], self.model.cell_noun.one
        began = f"The founder of {noun} {self.cell} was {'placed' if founder.cause == 'placed' else 'there'}"
        if founder.cause == "founder" and founder.tick:
            began = f"Earlier ticks ran under other rules, so the line of {noun} {self.cell} begins"
        causes = Counter(self.ancestors[change.ancestor].cause for change in self.changes)
        changes = ", ".join(f"{count:,} by {cause}" for cause, count in causes.most_common()) or "none"
        return f"{began} at tick {founder.tick:,}. Changes up to tick {self.tick:,}: {changes}."

    def table(self) -> Table:
        """A row for each change: when and how it came, in which cell, and its values before and after."""
        ancestors = [self.ancestors[change.ancestor] for change in self.changes]

        def of_changes(name: str) -> NDArray[Any]:
            return np.array([getattr(change, name) for change in self.changes], object)

        return {
            **{name: np.array([getattr(one, name) for one in ancestors], np.int64) for name in ("tick", "generation")},
            "cell": np.array([one.cell for one in ancestors], np.int64),
            "cause": np.array([one.cause for one in ancestors], object),
            "donors": np.array([" ".join(map(str, one.donors)) for one in ancestors], object),
            **{name: of_changes(name) for name in ("part", "field", "before", "after")},
            "change": np.array([self.alignment.words(change) for change in self.changes], object),
        }

    def amounts(self) -> list[str]:
        """The loci whose values can be plotted, with those that changed most often first."""
        counts = Counter(change.locus for change in self.changes if self.alignment.is_amount(change))
        return [locus for locus, _ in counts.most_common()]

    def course(self, locus: str | None) -> tuple[list[int], list[Any]]:
        """The ticks from which one of the `amounts` had each value, and its end. For None, the changes so far."""
        if locus is None:
            ticks = [self.ancestors[change.ancestor].tick for change in self.changes]
            return [self.ancestors[0].tick, *ticks, self.tick], [*range(len(ticks) + 1), len(ticks)]
        if locus not in self.amounts():
            raise unknown("amount that changed on this line", locus, self.amounts())
        own = [change for change in self.changes if change.locus == locus]
        whole = [change for change in self.changes if change.part == own[0].part]
        began = next((self.ancestors[one.ancestor] for one in whole if one.before is None), self.ancestors[0]).tick
        ended = next((self.ancestors[one.ancestor].tick for one in whole if one.after is None), self.tick)
        ticks = [began, *(self.ancestors[change.ancestor].tick for change in own), ended]
        return ticks, [own[0].before, *(change.after for change in own), own[-1].after]

    def figure(self, locus: str | None = None) -> Figure:
        """When and how each part changed, above the `course` of one locus."""
        table = self.table()
        lasting, counts = {change.part for change in self.net_changes()}, Counter(table["part"])
        busiest = sorted(counts, key=lambda part: (part not in lasting, -counts[part]))[:_MOST_PARTS_DRAWN]
        parts = [part for part in dict.fromkeys(table["part"]) if part in busiest]
        places = np.array([parts.index(part) if part in busiest else np.nan for part in table["part"]])
        marks = [
            Points(
                table["tick"][table["cause"] == cause],
                places[table["cause"] == cause],
                label=cause,
                colour=CURVE_COLOURS[number],
                symbol=_SYMBOLS[number % len(_SYMBOLS)],
            )
            for number, cause in enumerate(sorted(set(table["cause"]), key=lambda cause: cause != "mutation"))
        ]
        changed = Axis("what changed", ticks=dict(enumerate(parts)), range=(len(parts) - 0.4, -0.6))
        rows = max(1, len(parts) / 10)
        graphs = [
            Graph("tick", changed, marks, f"The line of descent of {self.model.cell_noun.one} {self.cell}", rows),
            Graph("tick", locus or "changes so far", [Line(*self.course(locus), steps=True)]),
        ]
        left_out = len(set(table["part"])) - len(parts)
        note = (
            f"{self.summary()} A further {left_out:,} parts changed, but less often or for less long."
            if left_out
            else ""
        )
        return Figure(graphs, table, note or self.summary(), 35 + 10 * _MILLIMETRES_PER_PART * (rows + 1), 160)


class Descent:
    """The work of tracing one cell's line. It copies what it needs of the run, which can then go its own way."""

    def __init__(self, run: Run, cell: int) -> None:
        self._heredity, self._cell = heredity_of(run.model), ID.parse(cell)
        self._past = Past(run)

    def trace(self, device: Device) -> Generator[tuple[float, LineOfDescent | None], None, None]:
        """Often gives the share that is done, and at last the line."""
        past, heredity = self._past, self._heredity
        if isinstance(heredity, HeredityOfCells):
            tracing = trace_by_cells(past, heredity, self._cell, device)
        else:
            assert isinstance(heredity, HeredityOfTaxa)
            tracing = trace_by_taxa(past, heredity, self._cell, device)
        while True:
            try:
                yield next(tracing), None
            except StopIteration as end:
                alignment = heredity.align(end.value, past.present.state.parameters)
                yield 1, LineOfDescent(past.model, self._cell, past.tick, end.value, alignment)
                return


@device_errors()
def line_of_descent(run: Run, cell: int, progress: Progress | None = None) -> LineOfDescent:
    """Every change from the founder to the cell with this id, which may be alive or dead. The run is not changed.

    It may replay the run twice. `progress` is told the thousandths that are done, and 1,000.
    """
    check_progress(progress)
    line = None
    for share, line in Descent(run, cell).trace(run.device):  # noqa: B007
        if progress:
            progress(round(share * _PROGRESS_STEPS), _PROGRESS_STEPS)
    assert line is not None
    return line
