"""Draw a sweep as a figure in PDF, SVG or PNG, with its data beside it."""

import argparse

from workbench.analysis.figures import DPI, check_figure_path, data_path
from workbench.analysis.sweep_figures import VIEWS, sweep_figure
from workbench.outputs import claiming

from ..terminal import options as shared


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=shared.path, help="a sweep's folder; the sweep need not be finished")
    add("--y", metavar="NAME", required=True, help="the measure or statistic to plot")
    add("--out", metavar="FILE", type=shared.path, required=True, help="a .pdf, .svg or .png; the data go in FILE.csv")
    add(
        "--view",
        choices=VIEWS,
        help="curves over time, means at the runs' ends, or contrasts with the control (default: curves)",
    )
    add(
        "--by",
        metavar="FACTOR[,FACTOR]",
        help="one or two factors to group the runs by, or none (default: the plan's first two)",
    )
    add("--width", metavar="MM", help="in millimetres (default: 120, or what suits the figure)")
    add("--height", metavar="MM", help="in millimetres (default: 80, or what suits the figure)")
    add("--dpi", metavar="N", help=f"the dots per inch of a PNG (default: {DPI.default})")
    shared.add_force_option(parser)


def check_options(options: argparse.Namespace) -> None:
    check_figure_path(options.out)


def _factors(text: str | None) -> list[str] | None:
    if text is None:
        return None
    return [] if text == "none" else [name.strip() for name in text.split(",")]


def execute(options: argparse.Namespace) -> None:
    with claiming([options.out, data_path(options.out)], force=options.force):
        figure = sweep_figure(options.folder, options.y, _factors(options.by), options.view)
        figure.save(options.out, options.width, options.height, options.dpi)
    print(f"the figure is in {options.out}, and its data in {data_path(options.out)}")
