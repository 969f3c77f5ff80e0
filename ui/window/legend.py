"""Under the view: what colours the tiles and the cells, and what the colours mean."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, qGray
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QComboBox, QLineEdit, QToolButton, QWidget

from workbench import InputError
from workbench.sdk.declarations import Layer
from workbench.sdk.fields import Real

from ..kit.numbers import parse_typed, unambiguous
from ..kit.widgets import ProblemLabel, capitalised, column, label, list_layers, narrow_combo, row, shown, tooltip
from ..session.open_run import Status
from ..tools.viewport import Viewport
from ..view.colouring import Colouring
from ..view.colours import STEPS, category_colour, category_name, colour_table, first_categories
from ..view.frame import LayerChoice, Painted, Range

_END = Real("each end of the range", None, "", -1e12, 1e12, bits=40)
_SWATCH_WIDTH = 26
_USUAL_WIDTH = 260
_CHARACTERS_FOR_ONE_LINE = 120


def list_colourings(combo: QComboBox, layers: Sequence[Layer], chosen: str | Colouring | None) -> None:
    """The model's layers, and after them the chosen colouring if it is another."""
    list_layers(combo, layers, chosen if isinstance(chosen, str) else None)
    if chosen is not None and not isinstance(chosen, str):
        combo.addItem(chosen.layer.label, chosen)
        combo.setItemData(combo.count() - 1, tooltip(chosen.layer.help), Qt.ItemDataRole.ToolTipRole)
        combo.setCurrentIndex(combo.count() - 1)


class ColourBar(QWidget):
    def __init__(self, for_cells: bool) -> None:
        super().__init__()
        self._for_cells = for_cells
        self._layer: Layer | None = None
        self.setMinimumWidth(40)

    def show_layer(self, layer: Layer | None) -> None:
        if layer != self._layer:
            self._layer = layer
            self.setToolTip(tooltip(", ".join(layer.categories) if layer else ""))
            self.update()

    @property
    def wanted_width(self) -> int:
        """What would show it whole. The names of cells matter more than those of tiles."""
        if self._layer is None:
            return 0
        names = sum(self.fontMetrics().horizontalAdvance(name) + 8 for name in self._layer.categories)
        most = 2 * _USUAL_WIDTH if self._for_cells else _USUAL_WIDTH
        return min(names, most) or _USUAL_WIDTH

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._layer is None:
            return
        bar = QRectF(self.rect().adjusted(0, 3, 0, -3))
        with QPainter(self) as painter:
            if self._layer.scale == "categorical":
                self._paint_swatches(painter, bar, self._layer)
            elif self._layer.scale == "rgb":
                painter.drawText(bar, Qt.AlignmentFlag.AlignCenter, self._layer.help)
            else:
                table = np.ascontiguousarray(colour_table(self._layer, for_cells=self._for_cells))
                painter.drawImage(bar, QImage(table.data, STEPS, 1, QImage.Format.Format_RGB888))

    def _paint_swatches(self, painter: QPainter, bar: QRectF, layer: Layer) -> None:
        numbers = first_categories(layer, self.width() // _SWATCH_WIDTH)
        names = [category_name(layer, number) for number in numbers]
        needs = [self.fontMetrics().horizontalAdvance(name) + 8 if layer.categories else 1 for name in names]
        # The names that fit are shown whole, and the last swatch stands for the rest.
        while len(names) > 2 and layer.categories and sum(needs) > bar.width():
            numbers, names, needs = numbers[:-1], names[:-1], [*needs[:-2], _SWATCH_WIDTH]
        if len(numbers) != len(layer.categories):
            names[-1] = "…"
        swatch = QRectF(bar.left(), bar.top(), 0, bar.height())
        for number, name, need in zip(numbers, names, needs, strict=True):
            swatch = QRectF(swatch.right(), bar.top(), bar.width() * need / sum(needs), bar.height())
            painter.fillRect(swatch, colour := QColor(*category_colour(layer, number)))
            painter.setPen(Qt.GlobalColor.black if qGray(colour.rgb()) > 110 else Qt.GlobalColor.white)
            fitting = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, round(swatch.width()))
            painter.drawText(swatch, Qt.AlignmentFlag.AlignCenter, fitting)


class LayerRow:
    """A layer's chooser, the two ends of its range around a colour bar, and a switch for fitting the range."""

    def __init__(self, title: str, changed: Callable[[], None], problem: ProblemLabel, *, for_cells: bool) -> None:
        self.chooser, self.bar, self.auto = narrow_combo(10), ColourBar(for_cells), QCheckBox("Auto")
        self.chooser.setMinimumWidth(70)
        self.title, self.ends = label(title), (QLineEdit(), QLineEdit())
        self.holder = QWidget()
        self.holder.setLayout(row(self.title, self.chooser, self.ends[0], (self.bar, 1), self.ends[1], self.auto))
        self.fixed: Range | None = None
        self._drawn: Range = (0, 1)
        self._changed, self._problem = changed, problem
        self.auto.setChecked(True)
        self.auto.setToolTip(tooltip("Let the range follow the values. Type an end to fix it."))
        for end in self.ends:
            end.setMinimumWidth(end.fontMetrics().horizontalAdvance("-0.00") + 10)
            end.setMaximumWidth(end.fontMetrics().horizontalAdvance("-0.0000") + 10)
            end.setAlignment(Qt.AlignmentFlag.AlignCenter)
            end.editingFinished.connect(self._take_typed_range)
        self.chooser.activated.connect(lambda: self._fix(None))
        self.auto.clicked.connect(lambda auto: self._fix(None if auto else self._drawn))

    def _fix(self, fixed: Range | None) -> None:
        self.fixed = fixed
        self.auto.setChecked(fixed is None)
        self._problem.report()
        for end in self.ends:
            end.setModified(False)
        self._changed()

    def _take_typed_range(self) -> None:
        if not any(end.isModified() for end in self.ends):
            return
        try:
            pairs = zip(self.ends, self._drawn, strict=True)
            low, high = (parse_typed(_END, end.text()) if end.isModified() else drawn for end, drawn in pairs)
            if not np.float32(low) < np.float32(high):
                raise InputError("the left end of the range must be below the right")
        except InputError as error:
            self._problem.report(str(error))
        else:
            self._fix((low, high))

    def show(self, painted: Painted | None, *, has_legend: bool = True) -> None:
        self.bar.show_layer(painted.layer if painted and has_legend else None)
        ranged = painted is not None and painted.layer.scale in ("sequential", "diverging")
        self._drawn = painted.range if painted else self._drawn
        for widget in (*self.ends, self.auto):
            widget.setEnabled(ranged)
            widget.setHidden(painted is not None and not ranged)  # categories need the room
        for end, value in zip(self.ends, self._drawn, strict=True):
            text = unambiguous(shown(float(value)).replace(",", "")) if ranged else ""
            if not end.isModified() and end.text() != text:
                end.setText(text)


class Legend(QWidget):
    def __init__(self, viewport: Viewport) -> None:
        super().__init__()
        self._viewport, self.problem = viewport, ProblemLabel()
        self.tiles = LayerRow("Tiles", self._choose, self.problem, for_cells=False)
        self.cells = LayerRow("Cells", self._choose, self.problem, for_cells=True)
        self._rows = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._rows.setContentsMargins(4, 0, 4, 0)
        for layer_row in (self.tiles, self.cells):
            self._rows.addWidget(layer_row.holder, 1)
        self.key_button = QToolButton()
        self.key_button.setText("Key")
        self.key_button.setCheckable(True)
        self.key_button.setToolTip(tooltip("What the shapes and marks in the view mean (K)."))
        self.key_button.clicked.connect(viewport.show_key)
        beside = row(self._rows, self.key_button)
        beside.setStretch(0, 1)
        self.setLayout(column(beside, self.problem, margin=0))
        viewport.session.opened.connect(self._forget_typing)
        viewport.session.configured.connect(self._rebuild)
        viewport.rechosen.connect(self._follow_view)
        viewport.framed.connect(self._show_frame)

    def minimumSizeHint(self) -> QSize:
        """The rows can always be stacked."""
        return QSize(
            self.tiles.holder.minimumSizeHint().width() + self.key_button.sizeHint().width(),
            super().minimumSizeHint().height(),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The rows stand side by side where they fit, which leaves the world more height."""
        fits = self.width() >= _CHARACTERS_FOR_ONE_LINE * self.fontMetrics().averageCharWidth()
        self._rows.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)
        self._rows.setSpacing(16 if fits else 3)

    def _follow_view(self) -> None:
        """A panel or a menu may have changed what the view shows."""
        self.key_button.setChecked(not self._viewport.key.isHidden())
        status, choice = self._viewport.session.status, self._viewport.layer_choice
        listed = self.tiles.chooser.currentData(), self.cells.chooser.currentData()
        if status and choice and (choice.channel, choice.trait) != listed:
            self._rebuild(status)

    def _rebuild(self, status: Status) -> None:
        layer_choice = self._viewport.layer_choice or LayerChoice.usual(status.model, status.parameters)
        for layer_row, fixed in ((self.tiles, layer_choice.channel_range), (self.cells, layer_choice.trait_range)):
            layer_row.fixed = fixed
            layer_row.auto.setChecked(fixed is None)
        self.cells.title.setText(capitalised(status.model.cell_noun.many))
        self.cells.holder.setVisible(bool(status.traits))
        list_colourings(self.tiles.chooser, status.channels, layer_choice.channel)
        list_colourings(self.cells.chooser, status.traits, layer_choice.trait)
        self.cells.chooser.addItem("Hidden", None)
        if layer_choice.trait is None:
            self.cells.chooser.setCurrentIndex(self.cells.chooser.count() - 1)
        for chooser in (self.tiles.chooser, self.cells.chooser):
            chooser.view().setMinimumWidth(chooser.view().sizeHintForColumn(0) + _SWATCH_WIDTH)

    def _choose(self) -> None:
        if layer_choice := self._viewport.layer_choice:
            layers = {"channel": self.tiles.chooser.currentData(), "trait": self.cells.chooser.currentData()}
            self._viewport.set_layer_choice(
                replace(layer_choice, **layers, channel_range=self.tiles.fixed, trait_range=self.cells.fixed)
            )

    def _show_frame(self) -> None:
        frame = self._viewport.frame
        is_backdrop = frame is not None and frame.tiles.layer.name in frame.looks.backdrops
        self.tiles.show(frame.tiles if frame else None, has_legend=not is_backdrop)
        self.cells.show(frame.cells if frame else None)
        for place, layer_row in enumerate((self.tiles, self.cells)):
            chooser_width = layer_row.title.sizeHint().width() + layer_row.chooser.sizeHint().width()
            self._rows.setStretch(place, chooser_width + layer_row.bar.wanted_width)

    def _forget_typing(self) -> None:
        self.problem.report()
        for end in (*self.tiles.ends, *self.cells.ends):
            end.setModified(False)
