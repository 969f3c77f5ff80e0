"""Plots as PNG or SVG files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QRectF
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QToolButton

from workbench import WorkbenchError
from workbench.files import replacing

from .plots import Plot
from .widgets import ask_path, button

FIGURE_KINDS = {"png": "Pictures", "svg": "Drawings"}


def save_figure(plots: Sequence[Plot], path: Path) -> None:
    """One below another."""
    graphs = [plot.graph for plot in plots]
    area = QRect(0, 0, graphs[0].width(), sum(graph.height() for graph in graphs))
    buffer, surface = (
        QBuffer(),
        QSvgGenerator() if path.suffix.lower() == ".svg" else QImage(area.size() * 3, QImage.Format.Format_RGB32),
    )
    if isinstance(surface, QSvgGenerator):
        surface.setOutputDevice(buffer)
        surface.setSize(area.size())
        surface.setViewBox(area)
        surface.setResolution(graphs[0].logicalDpiX())
    else:
        surface.setDevicePixelRatio(3)
    with QPainter(surface) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(area, QApplication.palette().base())
        for graph in graphs:
            graph.scene().render(painter, QRectF(graph.rect()), graph.sceneRect())
            painter.translate(0, graph.height())
    if isinstance(surface, QImage):
        QImageWriter(buffer, b"png").write(surface)
    with replacing(path) as temporary:
        temporary.write_bytes(buffer.data().data())


def figure_button(plot: Plot, name: str, report: Callable[[str], object]) -> QToolButton:
    def save() -> None:
        if path := ask_path(plot, "Save the figure", FIGURE_KINDS, name):
            try:
                save_figure([plot], path)
            except WorkbenchError as error:
                report(str(error))

    return button("image-outline", "Save this plot as PNG or SVG", save)
