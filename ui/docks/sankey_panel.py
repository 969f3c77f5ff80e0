"""A panel of chemistry that shows diagrams of flows."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.analysis.figures import Figure

from ..kit.figure_button import FigureButton
from ..kit.sankey import Sankey
from ..kit.sankey_view import SankeyView, sankey_figure
from .chemistry_panel import ChemistryPanel
from .declarations import Context


class SankeyPanel(ChemistryPanel[Sequence[Sankey]]):
    def __init__(self, context: Context, file_name: str, *buttons: QWidget) -> None:
        super().__init__(context)
        self.view = SankeyView()
        self.arrange(self.view, *buttons, FigureButton(self.session, file_name, self.figure))

    def display(self, shown: Sequence[Sankey] | None) -> None:
        self.view.show_sankeys(shown or ())
        self.view.setAccessibleDescription(self.summary.text())

    def figure(self) -> Figure | None:
        return sankey_figure(self.answer.shown, self.title.text()) if self.answer else None
