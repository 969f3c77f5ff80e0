"""Figures for print. A plot describes itself as a `Figure` of graphs and marks, which Matplotlib then draws.

Describing one needs only NumPy. Matplotlib is imported when the first is drawn, so a launch never waits for it.
"""

from workbench.analysis.figures.marks import (
    CURVE_COLOURS,
    GREY,
    Area,
    Arrows,
    Axis,
    Band,
    Bars,
    Graph,
    Heat,
    Label,
    Line,
    Mark,
    Points,
    Rule,
    Segments,
    hex_colour,
)
from workbench.analysis.figures.saving import DPI, FIGURE_KINDS, HEIGHT, WIDTH, Figure, check_figure_path, data_path

__all__ = [
    "CURVE_COLOURS",
    "DPI",
    "FIGURE_KINDS",
    "GREY",
    "HEIGHT",
    "WIDTH",
    "Area",
    "Arrows",
    "Axis",
    "Band",
    "Bars",
    "Figure",
    "Graph",
    "Heat",
    "Label",
    "Line",
    "Mark",
    "Points",
    "Rule",
    "Segments",
    "check_figure_path",
    "data_path",
    "hex_colour",
]
