"""The graphs of overlays.

One over time is drawn once for all the ticks of the film, and is uncovered as they pass, so its axes stand still.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench import Run
from workbench.analysis.chronicle import parameter_stages
from workbench.analysis.figures import Area, Axis, Bars, Graph, Label, Line, Mark, hex_colour
from workbench.runs.series import envelope
from workbench.runs.statistic_names import own_statistics
from workbench.sdk.declarations import layer_named

from ..session.binning import BARS, Scatter, bins_for, category_ticks
from ..session.family import Family
from ..session.family_figures import muller_figure, tree_figure
from ..session.trait_rows import plottable, row_noun, rows_of
from ..view.colours import CATEGORIES, category_colour, category_name
from ..view.labels import label_among
from .film import HISTOGRAM, LINEAGES, MULLER, PLOT, SCATTER, TREE, Overlay
from .worlds import Role, Worlds

OVER_TIME, OF_ONE_TICK = (PLOT, MULLER, TREE), (HISTOGRAM, SCATTER, LINEAGES)

_COLUMNS = 400
_MOST_LINEAGES = 8
_TREE_PIXELS = 110
_CURVE_COLOURS = (CATEGORIES[1], CATEGORIES[0], *CATEGORIES[2:6])
_RARE_CLADES = "#6b7078"


class Span(NamedTuple):
    """What a graph over time is of."""

    kind: str
    of: tuple[str, ...]
    branches: tuple[int, ...]
    names: tuple[str, ...]
    """What each branch is called."""
    last_tick: int


def _series(run: Run, span: Span) -> Graph:
    scenario, branches = run.history.scenario, [run.history.branch_numbered(number) for number in span.branches]
    worlds = (parameters for _, parameters in parameter_stages(scenario, branches[0]))
    statistics = [*own_statistics(scenario, worlds).values(), *run.model.statistics]
    labels = [label_among(statistics, name) for name in span.of]
    lines = []
    for side, branch in enumerate(branches):
        series = branch.series.until(span.last_tick).columns()
        for place, name in enumerate(span.of):
            values = series.get(name, np.full(len(series["tick"]), np.nan))
            line = Line(*envelope(series["tick"], values, (0, span.last_tick), _COLUMNS), colour=_CURVE_COLOURS[side])
            if len(span.of) > 1:
                own = next((one.colour for one in statistics if one.name == name), None)
                label = "" if side else labels[place]
                line = replace(line, label=label, colour=own or _CURVE_COLOURS[place])
                line = replace(line, dashes="dashed") if side else line
            elif len(branches) > 1:
                line = replace(line, label=span.names[side])
            lines.append(line)
    lowest = min(np.fmin.reduce(np.asarray(line.y), initial=0) for line in lines)
    up = Axis(labels[0] if len(labels) == 1 < len(branches) else "", range=(0 if lowest == 0 else None, None))
    return Graph(Axis("tick", range=(0, max(1, span.last_tick))), up, lines, labels[0])


def _unnamed(mark: Mark) -> Mark:
    """A film has no room to name the clades, and hatching would shimmer in it."""
    if isinstance(mark, Area) and mark.hatched:
        mark = replace(mark, hatched=False, colour=_RARE_CLADES)
    return replace(mark, label="")


def graph_over_time(run: Run, worlds: Worlds, span: Span) -> Graph:
    if span.kind == PLOT:
        return _series(run, span)
    world = worlds.at(Role(span.branches[0]), span.last_tick).run
    family = Family.in_run(world, world.phylogeny())
    figure = muller_figure(family, as_shares=False) if span.kind == MULLER else tree_figure(family, None, _TREE_PIXELS)
    (graph,) = figure.graphs
    title = f"{family.noun.many.capitalize()}, by clade" if span.kind == MULLER else "Family tree"
    marks = [_unnamed(mark) for mark in graph.marks if not isinstance(mark, Label)]
    return Graph(graph.x, replace(graph.axes[1], label=""), marks, title)


def _lineages(run: Run) -> Graph:
    cells = run.model.cells
    assert cells is not None
    kinship = layer_named("trait", run.traits, cells.lineage.trait)
    kins, sizes = np.unique(run.cell_columns([kinship.name])[kinship.name], return_counts=True)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_LINEAGES]
    chosen, places = kins[largest].tolist(), np.arange(len(largest))
    colours = [hex_colour(category_colour(kinship, kin)) for kin in chosen]
    names = {float(place): category_name(kinship, kin) for place, kin in enumerate(chosen)}
    across = Axis(kinship.label, range=(-0.6, _MOST_LINEAGES - 0.4), ticks=names)
    title = f"{cells.noun.many.capitalize()} in the largest {cells.lineage.noun.many}"
    return Graph(across, "", [Bars(places - 0.4, places + 0.4, sizes[largest], colours=colours)], title)


def graph_of_one_tick(run: Run, overlay: Overlay) -> Graph | None:
    """None while an edit has taken its trait away."""
    if overlay.kind == LINEAGES:
        return _lineages(run)
    known = {layer.name: layer for layer in plottable(run.model, run.parameters)}
    if not known.keys() >= set(overlay.of):
        return None
    layers, noun = [known[name] for name in overlay.of], row_noun(run.model, overlay.of)
    if overlay.kind == SCATTER:
        return replace(Scatter.of(run, layers, noun).graph(), title=noun.many.capitalize())
    (layer,) = layers
    bins, edges = bins_for(layer, rows_of(run, overlay.of)[layer.name], BARS)
    counts = np.bincount(bins, minlength=len(edges) - 1)
    bars = Bars(edges[:-1], edges[1:], counts, colour=_CURVE_COLOURS[0])
    return Graph(Axis(layer.label, ticks=category_ticks(layer, edges, counts)), "", [bars], noun.many.capitalize())
