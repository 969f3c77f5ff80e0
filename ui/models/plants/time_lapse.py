"""Shows a plant's life in the nursery, tick by tick."""

import time

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from workbench.models.plants.layers import CHANNELS, TYPE_COLOURS
from workbench.models.plants.nursery import SIDE, Growth
from workbench.models.plants.tables import LONE, SEED, STEPS, TYPES, WALL, WOOD

from ...kit.widgets import button, column, label, row
from .shapes import shape_of

_GROUND = CHANNELS[0].colours[0]
_COLOURS = np.array([QColor(colour).rgb() for colour in (*TYPE_COLOURS.values(), _GROUND, _GROUND)], np.uint32)
"""By a tile's type, which may also be WALL or EMPTY."""
_FEWEST_TILES = 9
_LEAST_PIXELS_FOR_SHAPES = 8
_SHAPE_SIZE, _STEM_WIDTH = 1.3, 0.22
"""In tiles."""
_FRAME_MILLISECONDS = 40
_LONGEST_SECONDS, _SECONDS_PER_TICK = 3.0, 0.2


class _Picture(QWidget):
    """Frames all that the plant has covered up to the tick that is shown."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 120)
        self.growth: Growth | None = None
        self.tick = 0
        self._first_ticks = np.zeros((SIDE, SIDE), np.int64)
        """When each tile first had a cell other than a seed."""

    def sizeHint(self) -> QSize:
        return QSize(320, 320)

    def set_growth(self, growth: Growth) -> None:
        self.growth = growth
        occupied = growth.types < SEED  # A seed that flies far would make the plant look small.
        self._first_ticks = np.where(occupied.any(axis=0), occupied.argmax(axis=0), len(occupied))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(_GROUND))
            if self.growth is None:
                return
            rows, columns = np.nonzero(self._first_ticks <= self.tick)
            across, down = (max(_FEWEST_TILES, int(np.ptp(places)) + 3) for places in (columns, rows))
            scale = min(self.width() / across, self.height() / down)
            middle = QPointF(*((places.min() + places.max() + 1) / 2 for places in (columns, rows)))
            painter.translate(QRectF(self.rect()).center())
            painter.scale(scale, scale)
            painter.translate(-middle)
            if scale >= _LEAST_PIXELS_FOR_SHAPES:
                self._draw_shapes(painter, self.growth)
            else:
                pixels = _COLOURS[self.growth.types[self.tick]].tobytes()
                painter.drawImage(QRectF(0, 0, SIDE, SIDE), QImage(pixels, SIDE, SIDE, QImage.Format.Format_RGB32))

    def _draw_shapes(self, painter: QPainter, growth: Growth) -> None:
        types, parents, facings = growth.types[self.tick], growth.parents[self.tick], growth.facings[self.tick]
        cells = [(x, y, QPointF(x + 0.5, y + 0.5)) for y, x in np.argwhere(types < WALL).tolist()]
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(QPen(QColor(TYPE_COLOURS["wood"]), _STEM_WIDTH))
        for x, y, middle in cells:
            if parents[y, x] != LONE:
                painter.drawLine(QLineF(middle, middle + QPointF(*STEPS[parents[y, x]])))
        for x, y, middle in cells:
            size = _SHAPE_SIZE / 2 if types[y, x] == WOOD else _SHAPE_SIZE
            place = QRectF(middle.x() - size / 2, middle.y() - size / 2, size, size)
            painter.drawImage(place, shape_of(TYPES[types[y, x]], int(facings[y, x])))


class TimeLapse(QWidget):
    """Plays each new growth once, and stops at the end, or at the plant's best if it died."""

    def __init__(self) -> None:
        super().__init__()
        self.picture, self.reading = _Picture(), label()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("The preview's tick")
        self.slider.valueChanged.connect(self._show_tick)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self.slider.actionTriggered.connect(self._timer.stop)
        self.slider.sliderPressed.connect(self._timer.stop)
        self._began = 0.0
        self._last_tick = 0
        self.replay = button("replay", "Play it again", self.play)
        self.setLayout(column((self.picture, 1), row(self.replay, (self.slider, 1)), self.reading, margin=0))

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def show_growth(self, growth: Growth) -> None:
        self.picture.set_growth(growth)
        self.slider.setMaximum(len(growth.cells) - 1)
        self._last_tick = self.slider.maximum() if growth.is_alive else growth.best_tick
        self.play()

    def play(self) -> None:
        self.slider.setValue(0)
        self._show_tick(0)
        self._began = time.monotonic()
        self._timer.start(_FRAME_MILLISECONDS)

    def _advance(self) -> None:
        """It starts slowly, since the first few ticks show the most about the genes."""
        seconds = min(_LONGEST_SECONDS, _SECONDS_PER_TICK * (self._last_tick + 1))
        share = min(1, (time.monotonic() - self._began) / seconds)
        self.slider.setValue(round((self._last_tick + 1) ** share) - 1)
        if share == 1:
            self._timer.stop()

    def _show_tick(self, tick: int) -> None:
        if growth := self.picture.growth:
            self.picture.tick = tick
            self.picture.update()
            cells = growth.cells[tick]
            self.reading.setText(f"Tick {tick}: {cells:,} {'cell' if cells == 1 else 'cells'}")
