"""A sweep as a figure: its curves over time, its final means, or its treatments' differences from the control."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.curves import Curves
from workbench.analysis.figures import (
    CURVE_COLOURS,
    GREY,
    Axis,
    Band,
    Figure,
    Graph,
    Heat,
    Label,
    Line,
    Mark,
    Points,
    Rule,
    hex_colour,
)
from workbench.analysis.plans import TREATMENT, Plan
from workbench.analysis.summaries import Summary, value_in
from workbench.analysis.sweep_folder import Sweep
from workbench.errors import InputError, unknown
from workbench.files import PathLike
from workbench.sdk.state import Table, joined

VIEWS = ("curves", "means", "contrasts")

_RAMP = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (200, 190, 30)])
"""For more levels than there are distinct colours. It runs from dark to light, so it keeps their order."""
_MOST_GRAPHS, _MOST_CURVES, _MOST_ROWS, _MOST_TICKS = 12, 24, 120, 16
_MOST_RUNS_DRAWN = 50
"""Under each mean. The data have them all."""
_MOST_COUNTS_WRITTEN = 100
_HEAT_BINS = 8
_BESIDE_THE_MEAN = 0.04
"""Where runs stand, so that its interval does not hide them. Levels are 1 apart."""


def sweep_figure(sweep: Sweep | PathLike, y: str, by: Sequence[str] | None = None, view: str | None = None) -> Figure:
    """Of a measure or a statistic, in a sweep or its folder.

    `by` names up to two factors, and is by default the first two; the runs of any other are averaged. `view` is one
    of VIEWS, and is by default the curves, if the sweep has them.
    """
    sweep = sweep if isinstance(sweep, Sweep) else Sweep.load(sweep)
    plan = sweep.plan
    if y not in sweep.measures:
        raise unknown("measure", y, [one.name for one in sweep.plottable()])
    if view is not None and view not in VIEWS:
        raise unknown("view", view, VIEWS)
    if not sweep.rows:
        raise InputError("no run of this sweep has finished yet")
    if view == "contrasts":
        if by is not None:
            raise InputError("contrasts are drawn for every treatment and point, so they take no factors")
        return _Plot(sweep, y, plan.factors).contrasts()
    factors = _checked_factors(plan, by)
    plot = _Plot(sweep, y, factors)
    drawn = [name for name in factors if not plan.levels(name)]
    if view == "curves" and drawn:
        raise InputError(f"{drawn[0]} is drawn at random, so it has no levels to draw curves for")
    curves = [] if view == "means" or drawn else sweep.curves(y, factors)
    if view == "curves" and not curves:
        raise InputError(f"this sweep has kept no values of {y} over time, so only its means can be drawn")
    return plot.curves(curves) if curves and (view or plot.can_hold_curves) else plot.means()


def _checked_factors(plan: Plan, by: Sequence[str] | None) -> list[str]:
    if by is None:
        return sorted(plan.factors, key=lambda name: not plan.levels(name))[:2]
    names = [by] if isinstance(by, str) else list(by)
    for name in names:
        if name not in plan.factors:
            raise unknown("factor", name, plan.factors)
    if len(names) > 2 or len(set(names)) < len(names):
        raise InputError("a figure is by at most two factors, which must differ")
    return names


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.6g}".replace("-", "−") if isinstance(value, float) else str(value)


def _level(factor: str, value: object) -> str:
    return _text(value) if factor == TREATMENT else f"{factor} = {_text(value)}"


def _colours(count: int) -> Sequence[str]:
    if count <= len(CURVE_COLOURS):
        return CURVE_COLOURS
    places = np.linspace(0, len(_RAMP) - 1, count)
    return [hex_colour(np.interp(place, range(len(_RAMP)), part) for part in _RAMP.T) for place in places]


def _span(counts: Sequence[int] | NDArray[Any]) -> str:
    return f"n = {min(counts):,}" if min(counts) == max(counts) else f"n = {min(counts):,} to {max(counts):,}"


class _Scale:
    """Where a factor's values stand. Levels are evenly spaced; drawn values are to scale, or in bins."""

    def __init__(self, plan: Plan, name: str) -> None:
        self._levels, is_log = list(plan.levels(name)), name in plan.log_random
        self.has_levels = bool(self._levels)
        if self._levels:
            self.edges: NDArray[Any] = np.arange(len(self._levels) + 1) - 0.5
            stride = 1 if name == TREATMENT else -(-len(self._levels) // _MOST_TICKS)
            ticks = {float(place): _text(value) for place, value in list(enumerate(self._levels))[::stride]}
            self.axis = Axis(name, ticks=ticks, range=(self.edges[0], self.edges[-1]))
        else:
            low, high = {**plan.random, **plan.log_random}[name]
            self.edges = (np.geomspace if is_log else np.linspace)(low, high, _HEAT_BINS + 1)
            self.axis = Axis(name, log=is_log)

    def place(self, value: Any) -> float:
        return self._levels.index(value) if self._levels else float(value)

    def bin(self, value: Any) -> int:
        return int(np.searchsorted(self.edges[1:-1], self.place(value), "right"))

    def middle(self, number: int) -> float:
        low, high = self.edges[number : number + 2]
        return float(np.sqrt(low * high) if self.axis.log else (low + high) / 2)

    def value(self, number: int) -> Any:
        """That a bin stands for."""
        return self._levels[number] if self._levels else self.middle(number)


@dataclass(frozen=True)
class _Plot:
    sweep: Sweep
    y: str
    by: list[str]

    @property
    def _label(self) -> str:
        statistic = next((one for one in self.sweep.plottable() if one.name == self.y), None)
        label = statistic.label if statistic and statistic.label else self.y
        unit = statistic.unit if statistic else ""
        return f"{label} ({unit})" if unit and unit.lower() not in label.lower() else label

    def _note(self, *sentences: str) -> str:
        plan, rows = self.sweep.plan, list(self.sweep.rows.values())
        parts = [*sentences]
        if self.y in plan.measures:
            parts.append(f"{self.y} = {plan.measures[self.y]}.")
        if others := [name for name in plan.factors if name not in self.by]:
            parts.append(f"Each seed's runs are averaged over {', '.join(others)}.")
        statuses = Counter(row["status"] for row in rows)
        missing = {"died out": statuses["extinct"], "stopped early": statuses["stopped"], "failed": statuses["failed"]}
        missing["have not been run"] = plan.runs - len(rows)
        if told := [f"{count:,} {what}" for what, count in missing.items() if count]:
            parts.append(f"Of {plan.runs:,} runs, {', '.join(told)}.")
        return " ".join(filter(None, parts))

    def _levels(self, place: int) -> Sequence[Any]:
        return self.sweep.plan.levels(self.by[place]) if place < len(self.by) else [None]

    # Over time

    @property
    def can_hold_curves(self) -> bool:
        return len(self._levels(0)) <= _MOST_CURVES and len(self._levels(1)) <= _MOST_GRAPHS

    def curves(self, found: Sequence[Curves]) -> Figure:
        """The first factor gives the colours, and the second a graph for each of its levels."""
        if not self.can_hold_curves:
            raise InputError(
                f"a figure holds curves for {_MOST_CURVES} levels of its first factor and {_MOST_GRAPHS} of its "
                "second; draw the means instead"
            )
        colours = _colours(len(self._levels(0)))
        groups: dict[int, list[tuple[Curves, str]]] = {}
        for curves in found:
            first, second = ([*curves.point.values(), None, None])[:2]
            groups.setdefault(self._levels(1).index(second), []).append((curves, colours[self._levels(0).index(first)]))
        y = Axis(self._label, range=_range_of_all(found) if len(groups) > 1 else (None, None))
        graphs = [
            Graph("tick", y, self._curve_marks(members), self._title_of(members[0][0]))
            for _, members in sorted(groups.items())
        ]
        is_cut = any(len(curves.runs) > _MOST_RUNS_DRAWN for curves in found)
        has_ended = any(row["status"] in ("extinct", "stopped") for row in list(self.sweep.rows.values()))
        note = self._note(
            "Thin lines are runs" + (f", up to {_MOST_RUNS_DRAWN} of each kind." if is_cut else "."),
            "Thick lines are means over seeds, with the 95% interval at each tick.",
            "A run that has ended counts on with its last value, if it has one." if has_ended else "",
        )
        return Figure(_without_repeated_legends(graphs), joined(*map(_table_of_curves, found)), note)

    def _title_of(self, curves: Curves) -> str:
        return _level(self.by[1], curves.point[self.by[1]]) if len(self.by) > 1 else ""

    def _curve_marks(self, members: Sequence[tuple[Curves, str]]) -> list[Mark]:
        runs: list[Mark] = []
        bands: list[Mark] = []
        means: list[Mark] = []
        for curves, colour in members:
            name = _level(self.by[0], curves.point[self.by[0]]) if self.by else "all runs"
            label = f"{name} ({_span(curves.n)})"
            runs += [Line(curves.ticks, run, colour=colour, faint=True) for run in curves.values[:_MOST_RUNS_DRAWN]]
            low, high = curves.mean - curves.margin, curves.mean + curves.margin
            bands.append(Band(curves.ticks, low, high, label=label, colour=colour))
            means.append(Line(curves.ticks, curves.mean, label=label, colour=colour))
        ends = np.vstack([curves.extinctions for curves, _ in members])
        colours = [colour for curves, colour in members for _ in curves.extinctions]
        extinct = Points(ends[:, 0], ends[:, 1], label="died out", colour=GREY, colours=colours, symbol="cross", size=5)
        return [*runs, *bands, *means, *([extinct] if colours else [])]

    # As they ended

    def means(self) -> Figure:
        if len(self.by) == 2 and TREATMENT not in self.by:
            return self._heat()
        summaries = self.sweep.summaries(self.y, self.by)
        across = next((name for name in self.by if name != TREATMENT), TREATMENT if self.by else None)
        scale = _Scale(self.sweep.plan, across) if across else None
        treatments = self.sweep.plan.levels(TREATMENT) if TREATMENT in self.by else [None]
        marks: list[Mark] = []
        for number, (treatment, colour) in enumerate(zip(treatments, _colours(len(treatments)), strict=False)):
            own = [one for one in summaries if one.point.get(TREATMENT) == treatment]
            x = np.array([scale.place(one.point[across]) if scale and across else 0 for one in own], float)
            is_grouped = len(self.by) == 2
            if is_grouped and scale and scale.has_levels:
                x += _dodge(number, len(treatments))
            beside = _BESIDE_THE_MEAN if scale is None or scale.has_levels else 0
            marks += self._mean_marks(own, x, beside, str(treatment) if is_grouped else "", colour)
        counts = [one.n for one in summaries]
        if min(counts) == max(counts) or len(summaries) > _MOST_COUNTS_WRITTEN:
            marks = [mark for mark in marks if not isinstance(mark, Label)]
        x_axis = scale.axis if scale else Axis("runs", ticks={0: "all"}, range=(-1, 1))
        note = self._note(
            f"Means over seeds as the runs ended, with 95% intervals; {_span(counts)}. Pale points are runs.",
            _blanks(summaries),
        )
        return Figure([Graph(x_axis, self._label, marks)], _table_of_summaries(self.by, summaries), note)

    def _mean_marks(
        self, summaries: Sequence[Summary], x: NDArray[Any], beside: float, label: str, colour: str
    ) -> list[Mark]:
        means, margins = (np.array([getattr(one, name) for one in summaries], float) for name in ("mean", "margin"))
        runs = [[value_in(self.sweep.rows[run], self.y) for run in one.runs[:_MOST_RUNS_DRAWN]] for one in summaries]
        values = np.array([value for own in runs for value in own], float)
        tops = np.fmax(means + margins, [np.fmax.reduce(np.array(own, float)) for own in runs])
        return [
            Points(np.repeat(x + beside, list(map(len, runs))), values, colour=colour, size=2.5, faint=True),
            Points(x, means, label=label, colour=colour, size=5, y_interval=(means - margins, means + margins)),
            *(
                Label(place, top, f"n = {one.n}", side="above", colour=GREY, optional=True)
                for place, top, one in zip(x, np.fmax(tops, means), summaries, strict=True)
                if one.n
            ),
        ]

    def _heat(self) -> Figure:
        scales = {name: _Scale(self.sweep.plan, name) for name in self.by}
        across, up = scales.values()
        bins = self.sweep.summaries(self.y, self.by, lambda name, value: scales[name].bin(value))
        values = np.full((len(across.edges) - 1, len(up.edges) - 1), np.nan)
        marks: list[Mark] = [Heat(across.edges, up.edges, values, label=f"mean {self._label}")]
        counts = Counter(one.n for one in bins)
        usual = counts.most_common(1)[0][0]
        is_marked = 0 < len(bins) - counts[usual] <= _MOST_COUNTS_WRITTEN
        for one in bins:
            x, y = one.point.values()
            values[x, y] = one.mean
            if is_marked and one.n != usual:
                marks.append(Label(across.middle(x), up.middle(y), f"n = {one.n}", boxed=True))
        n = f"n = {usual:,} unless marked" if is_marked else _span(list(counts))
        table = _table_of_summaries(self.by, bins)
        table |= {name: np.array(list(map(scale.value, table[name])), object) for name, scale in scales.items()}
        note = self._note(f"Means over seeds as the runs ended; {n}.", _blanks(bins))
        return Figure([Graph(across.axis, up.axis, marks)], table, note, 95)

    # Against the control

    def contrasts(self) -> Figure:
        plan, table = self.sweep.plan, self.sweep.contrasts([self.y])
        if not plan.control or not len(table["n"]):
            raise InputError("this sweep has no treatments with a control to compare them with")
        label = f"{self._label}, less {plan.control}"
        note = self._note(
            f"Mean differences as the runs ended, paired by seed, with 95% intervals; {_span(table['n'])}."
        )
        if len(plan.varied) == 1:
            scale, marks = _Scale(plan, plan.varied[0]), list[Mark]([Rule(y=0)])
            treatments = plan.levels(TREATMENT)
            others = [name for name in treatments if name != plan.control]
            for number, name in enumerate(others):
                own = table[TREATMENT] == name
                x = np.array([scale.place(value) for value in table[plan.varied[0]][own]], float)
                x += _dodge(number, len(others)) if scale.has_levels else 0
                colour, interval = (
                    _colours(len(treatments))[treatments.index(name)],
                    (table["low"][own], table["high"][own]),
                )
                marks.append(
                    Points(x, table["difference"][own], label=name, colour=colour, size=5, y_interval=interval)
                )
            return Figure([Graph(scale.axis, label, marks)], table, note)
        return self._forest(table, label, note)

    def _forest(self, table: Table, label: str, note: str) -> Figure:
        plan, count = self.sweep.plan, len(table["n"])
        if count > _MOST_ROWS:
            raise InputError(f"a figure holds {_MOST_ROWS} contrasts, and there are {count:,}; see contrasts.csv")
        names = [
            f"{', '.join(_level(name, table[name][row]) for name in plan.factors)} (n = {table['n'][row]})"
            for row in range(count)
        ]
        treatments = plan.levels(TREATMENT)
        colours = [_colours(len(treatments))[treatments.index(name)] for name in table[TREATMENT]]
        interval = table["low"], table["high"]
        points = Points(table["difference"], np.arange(count), colours=colours, size=5, x_interval=interval)
        rows = Axis(TREATMENT, ticks=dict(enumerate(names)), range=(count - 0.4, -0.6))
        return Figure(
            [Graph(label, rows, [Rule(x=0), points])], table, note, 42 + 7 * count, 160 if plan.varied else 120
        )


def _without_repeated_legends(graphs: Sequence[Graph]) -> list[Graph]:
    """If all have the same legend, the first keeps it, and the others have that much more room."""
    legends = {frozenset(mark.label for mark in graph.marks) for graph in graphs}
    if len(legends) > 1:
        return list(graphs)
    first, *others = graphs
    return [first, *(replace(graph, marks=[replace(mark, label="") for mark in graph.marks]) for graph in others)]


def _dodge(number: int, count: int) -> float:
    """Sets the points of one level side by side."""
    return (number - (count - 1) / 2) * min(0.2, 0.7 / count)


def _blanks(summaries: Sequence[Summary]) -> str:
    blanks = sum(one.blanks for one in summaries)
    return f"There is no value in {blanks:,} of {sum(len(one.runs) for one in summaries):,} runs." if blanks else ""


def _range_of_all(found: Sequence[Curves]) -> tuple[float | None, float | None]:
    """So that graphs one above another can be compared."""
    parts = [part for one in found for part in (one.values.ravel(), one.mean - one.margin, one.mean + one.margin)]
    values = np.concatenate(parts)
    values = values[np.isfinite(values)]
    if not len(values) or not (margin := np.ptp(values) / 20):
        return None, None
    return float(values.min() - margin), float(values.max() + margin)


def _table_of_curves(curves: Curves) -> Table:
    """The means, which have no `run`, and then each run's values."""
    looks, lines = len(curves.ticks), 1 + len(curves.runs)
    blank = np.full(curves.values.size, np.nan)
    return {
        **{name: np.full(lines * looks, value, object) for name, value in curves.point.items()},
        "run": np.repeat(np.array([None, *curves.runs], object), looks),
        "tick": np.tile(curves.ticks, lines),
        "value": np.append(curves.mean, curves.values),
        "low": np.append(curves.mean - curves.margin, blank),
        "high": np.append(curves.mean + curves.margin, blank),
        "n": np.append(curves.n, blank),
    }


def _table_of_summaries(by: Sequence[str], summaries: Sequence[Summary]) -> Table:
    means, margins = (np.array([getattr(one, name) for one in summaries], float) for name in ("mean", "margin"))
    return {
        **{name: np.array([one.point[name] for one in summaries], object) for name in by},
        "mean": means,
        "low": means - margins,
        "high": means + margins,
        "n": np.array([one.n for one in summaries]),
        "blanks": np.array([one.blanks for one in summaries]),
    }
