"""A whole figure, and its two files: the drawing, and the data beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.analysis.figures.marks import Graph
from workbench.errors import InputError
from workbench.files import PathLike, replacing, user_path
from workbench.outputs import refuse_if_claimed_elsewhere
from workbench.sdk.fields import Real, Whole
from workbench.sdk.state import Table
from workbench.tabular import write_csv

FIGURE_KINDS = {"pdf": "PDF documents", "svg": "SVG drawings", "png": "PNG pictures"}

WIDTH = Real("width", 120, "The figure's width. A journal's column is about 85, and its page 180.", 40, 1200, unit="mm")
HEIGHT = Real("height", 80, "The figure's height.", 30, 1200, unit="mm")
DPI = Whole("dpi", 300, "The dots per inch of a PNG.", 30, 2400)

MILLIMETRES_PER_INCH = 25.4
_FURTHER_GRAPH_HEIGHT = 50
_MOST_PIXELS = 150_000_000
_NOTEBOOK_DPI = 150


def check_figure_path(path: PathLike) -> str:
    """Gives the kind of file that the name asks for, such as "pdf"."""
    kind = user_path(path).suffix.lower()[1:]
    if kind not in FIGURE_KINDS:
        raise InputError(f"a figure is written as .pdf, .svg or .png, not as {Path(path).name}")
    return kind


def data_path(path: PathLike) -> Path:
    """Where a figure's data go. It keeps the figure's suffix, so that results.pdf leaves results.csv alone."""
    return Path(f"{user_path(path)}.csv")


@dataclass(frozen=True, eq=False)
class Figure:
    """Graphs one below another, with the table that they show. A notebook draws it."""

    graphs: Sequence[Graph]
    data: Table
    """The numbers behind the marks, in columns of equal length."""
    note: str = ""
    """Small print under the graphs, which says what the marks stand for, and gives n."""
    height: float | None = None
    """The millimetres that suit it, if that depends on more than the number of graphs."""
    width: float = WIDTH.default

    @property
    def usual_size(self) -> tuple[float, float]:
        """The width and the height, in millimetres."""
        height = self.height or HEIGHT.default + _FURTHER_GRAPH_HEIGHT * (len(self.graphs) - 1)
        return self.width, min(height, HEIGHT.high)

    def drawn(
        self, kind: str, width: float | None = None, height: float | None = None, dpi: int | None = None
    ) -> bytes:
        """The contents of a file of one of FIGURE_KINDS. Raises InputError for a size that cannot hold the figure."""
        from workbench.analysis.figures.drawing import draw  # Matplotlib takes long to import

        if dpi is not None and kind != "png":
            raise InputError(f"dpi is for a PNG; a figure in {kind.upper()} has no dots")
        usual_width, usual_height = self.usual_size
        across = WIDTH.parse(usual_width if width is None else width) / MILLIMETRES_PER_INCH
        down = HEIGHT.parse(usual_height if height is None else height) / MILLIMETRES_PER_INCH
        dots = DPI.parse(DPI.default if dpi is None else dpi)
        if kind == "png" and across * down * dots**2 > _MOST_PIXELS:
            raise InputError(f"a PNG has at most {_MOST_PIXELS:,} pixels; lower its size or its dpi")
        return draw(self.graphs, self.note, kind, (across, down), dots)

    def save(
        self, path: PathLike, width: float | None = None, height: float | None = None, dpi: int | None = None
    ) -> None:
        """Writes a .pdf, .svg or .png of this size in millimetres, and the data under the same name with .csv added.

        If either cannot be written, a figure that is already there is left whole.
        """
        contents = self.drawn(check_figure_path(path), width, height, dpi)
        for output in (path, data_path(path)):
            refuse_if_claimed_elsewhere(output)
        with replacing(path) as temporary:
            temporary.write_bytes(contents)
            write_csv(data_path(path), self.data)

    def _repr_png_(self) -> bytes:
        return self.drawn("png", dpi=_NOTEBOOK_DPI)

    def __repr__(self) -> str:
        return f"<Figure of {', '.join(graph.title or graph.axes[1].label for graph in self.graphs)}>"
