"""The view of the world, and the mouse on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)

from workbench.sdk.declarations import Layer

from ..kit.panel import Panel
from ..kit.session import Session
from ..kit.widgets import column, shown
from ..session.open_run import OpenRun, Status
from ..session.recording import ViewState
from ..video.ranges import SteadyRanges
from ..video.settings import Shot
from ..view.camera import Camera, Point
from ..view.capturing import scope_for
from ..view.colouring import Colouring
from ..view.colours import category_name
from ..view.frame import NO_CELL, Frame, LayerChoice
from ..view.key import symbols_in
from ..view.renderer import NO_PREVIEW, Colour, Panes, Preview
from ..view.scope import Scope
from . import shapes
from .gestures import Brush, Gesture, gesture_of
from .key import Key
from .painter import Painter

SPECIMEN_MIME = "application/x-microcosm-specimen"

_FRAMES_PER_SECOND = 30
_ZOOM_PER_NOTCH = 1.25
_PAN_KEYS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_GUIDE_MARGIN = 6
_BEYOND_THE_GUIDE, _GUIDE_LINE = "#3a3d42", "#E69F00"


@dataclass(frozen=True)
class Guide:
    """A film's frame. The view takes its shape, its detail and its background."""

    view: tuple[float, float]
    background: Colour


def _in_words(layer: Layer, value: float) -> str:
    if layer.scale == "categorical":
        return category_name(layer, int(value))
    return f"#{int(value):06x}" if layer.scale == "rgb" else shown(value)


class Viewport(Panel[tuple[Frame, ...]]):
    """Draws the world, and turns the mouse on it into selections and edits."""

    period = 1 / _FRAMES_PER_SECOND
    framed = Signal()
    hovered = Signal(str)
    tool_changed = Signal()
    specimen_dropped = Signal(str, int, object)
    """With its JSON, the site and the point in the world."""
    rechosen = Signal()
    """Its colours or its switches have changed, or whether it follows the selection."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.layer_choice: LayerChoice | None = None
        self.frames: tuple[Frame, ...] = ()
        """The present branch's, and then that of a branch that it is compared with."""
        self.camera = Camera.fitted((1, 1), (1, 1))
        self.tool, self.brush = "select", Brush()
        self._gesture: tuple[Qt.MouseButton, Gesture] | None = None
        self._preview = NO_PREVIEW
        self._pointer: Point | None = None
        self._pane = 0
        self._guide: Guide | None = None
        self._usual: object = None
        self._asked: tuple[Scope, float | None] | None = None
        """What the latest frame was read for."""
        self._ranges = SteadyRanges()
        self._ranges_serve: object = None
        session.configured.connect(self._follow_parameters)
        session.changed.connect(self._refit_at_rest)

        self._painter = Painter(self, self._drawing)
        self._painter.painted.connect(self._note_drawing_time)
        self.canvas, self._panes = self._painter.canvas, Panes()
        self._stack = column(self.canvas.native, margin=0)
        self.setLayout(self._stack)
        self.key = Key(self)
        self.key.switched.connect(self._take_switches)
        # In a system window of its own. Otherwise every repaint of any widget sends the whole main window
        # through OpenGL, which takes some 50 ms without a GPU.
        self.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
        self.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)
        self.setMinimumSize(200, 100)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    # What is shown

    def rebuild(self, status: Status) -> None:
        self.frames, self._gesture, self._preview = (), None, NO_PREVIEW
        self._painter.redraw()
        self.framed.emit()
        self._read_out()
        world = status.parameters["width"], status.parameters["height"]
        lattice = status.model.lattice_in(status.parameters)
        if (world, lattice) != (self.camera.world, self.camera.lattice):
            self.camera = replace(Camera.fitted(world, self.camera.view, lattice), density=self.camera.density)
        self.follow(False)
        # A colouring that is not the model's own was made for the last world.
        if self.layer_choice and not all(isinstance(one, str | None) for one in self._colourings):
            self._usual = None

    def _follow_parameters(self, status: Status) -> None:
        usual, old = LayerChoice.usual(status.model, status.parameters), self.layer_choice
        is_gone = old and isinstance(old.trait, str) and old.trait not in [trait.name for trait in status.traits]
        if old is None or (status.model, usual) != self._usual or is_gone:
            self._usual = status.model, usual
            stored = self.session.settings
            self.set_layer_choice(replace(usual, marks=stored.get("marks", True), detail=stored.get("detail", True)))

    @property
    def _colourings(self) -> tuple[str | Colouring | None, ...]:
        return (self.layer_choice.channel, self.layer_choice.trait) if self.layer_choice else ()

    @property
    def frame(self) -> Frame | None:
        return self.frames[0] if self.frames else None

    def view_state(self) -> ViewState:
        assert self.layer_choice is not None
        shot = Shot((), self.camera)
        return ViewState(self.layer_choice, replace(shot, background=self._guide.background) if self._guide else shot)

    def _tell_worker(self) -> None:
        """A recording follows the view."""
        if self.layer_choice:
            self.session.worker.view_state = self.view_state()

    def set_layer_choice(self, layer_choice: LayerChoice) -> None:
        self.layer_choice = layer_choice
        self._ranges = SteadyRanges()
        self._tell_worker()
        self.invalidate()
        self.key.detail.setChecked(layer_choice.detail)
        self.key.marks.setChecked(layer_choice.marks)
        self.rechosen.emit()

    def switch(self, **switches: Any) -> None:
        """Turns `marks` or `detail` on or off, for this world and those to come."""
        for name, is_on in switches.items():
            self.session.settings.set(name, is_on)
        if self.layer_choice:
            self.set_layer_choice(replace(self.layer_choice, **switches))

    def _take_switches(self) -> None:
        self.switch(marks=self.key.marks.isChecked(), detail=self.key.detail.isChecked())

    def show_key(self, shown: bool) -> None:
        self.key.setVisible(shown)
        self._update_key()
        self.rechosen.emit()

    def _update_key(self) -> None:
        if self.frame and self.session.status and not self.key.isHidden():
            self.key.marks.setVisible(self.session.status.model.looks.has_marks)
            self.key.list_symbols(symbols_in(self.frame), self.camera.scale)

    def follow(self, follows: bool) -> None:
        """Keeps the selected cells in view, until the user pans or fits."""
        self.set_camera(replace(self.camera, following=1 if follows else None))

    def colour_tiles(self, colouring: str | Colouring) -> None:
        """By one of the model's channels, or by anything else."""
        if self.layer_choice:
            self.set_layer_choice(replace(self.layer_choice, channel=colouring, channel_range=None))

    def colour_cells(self, colouring: str | Colouring) -> None:
        """By one of the model's traits, or by anything else."""
        if self.layer_choice:
            self.set_layer_choice(replace(self.layer_choice, trait=colouring, trait_range=None))

    def reading(self) -> Callable[[OpenRun], tuple[Frame, ...]] | None:
        layer_choice, camera = self.layer_choice, self.camera
        self._asked = self._needs()
        return (lambda open_run: open_run.frames(layer_choice, camera)) if layer_choice else None

    def _needs(self) -> tuple[Scope, float | None] | None:
        """A change of this calls for another frame, though the world stands still."""
        if self.layer_choice is None or self.session.status is None:
            return None
        return scope_for(self.camera, self.session.status.model.looks, self.layer_choice), self.camera.following

    def _steadied(self, frames: tuple[Frame, ...]) -> tuple[Frame, ...]:
        """Ranges hold while the world runs or the view moves. At rest they are fitted, so a tick always looks alike."""
        status = self.session.status
        serves = "playing" if self.session.playing else status and status.stamp
        if serves != self._ranges_serve:
            self._ranges, self._ranges_serve = SteadyRanges(), serves
        return self._ranges.applied(frames)

    def _refit_at_rest(self) -> None:
        if self._ranges_serve == "playing" and not self.session.playing:
            self.invalidate()

    def present(self, result: tuple[Frame, ...]) -> None:
        self.frames, aimed = self._steadied(result), result[0].camera
        if aimed and aimed.following is not None and aimed.following == self.camera.following:
            self.camera = replace(self.camera, centre=aimed.centre, zoom=aimed.zoom)
            self._asked = self._needs() if aimed.view == self.camera.view else None
        self._fit_panes()
        self.framed.emit()
        self._read_out()

    def set_guide(self, guide: Guide | None) -> None:
        if guide != self._guide:
            self._guide = guide
            self._fit_panes()
            self.update()

    def picture_area(self) -> QRect:
        """Where the world is drawn: everywhere, or within the guide."""
        if self._guide is None:
            return self.rect()
        width, height = self._guide.view
        scale = min((self.width() - 2 * _GUIDE_MARGIN) / width, (self.height() - 2 * _GUIDE_MARGIN) / height)
        across, down = max(1, round(width * scale)), max(1, round(height * scale))
        return QRect((self.width() - across) // 2, (self.height() - down) // 2, across, down)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._guide:
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(_BEYOND_THE_GUIDE))
                painter.fillRect(self.picture_area().adjusted(-1, -1, 1, 1), QColor(_GUIDE_LINE))

    def _fit_panes(self) -> None:
        area, whole, panes = self.picture_area(), self.rect(), max(1, len(self.frames))
        self._stack.setContentsMargins(area.x(), area.y(), whole.right() - area.right(), whole.bottom() - area.bottom())
        pane: tuple[float, float] = max(1, area.width() // panes), max(1, area.height())
        if self._guide:
            pane = self._guide.view[0] / panes, self._guide.view[1]
        density = self.devicePixelRatioF() * max(1, area.height()) / pane[1]
        self.set_camera(replace(self.camera, view=pane, density=density))

    def set_camera(self, camera: Camera) -> None:
        was_following, self.camera = self.camera.following is not None, camera
        self._tell_worker()
        if self._needs() != self._asked:
            self.invalidate()
        if was_following != (camera.following is not None):
            self.rechosen.emit()
        self._update_key()
        self._painter.redraw()

    def set_preview(self, preview: Preview) -> None:
        if preview is not self._preview:
            self._preview = preview
            self._painter.redraw()

    def set_overlay(self, mask: shapes.Mask | None) -> None:
        self.set_preview(NO_PREVIEW if mask is None else Preview(mask))

    def set_tool(self, tool: str) -> None:
        self.tool = tool
        self.setCursor(Qt.CursorShape.ArrowCursor if tool == "select" else Qt.CursorShape.CrossCursor)
        self._point_at(self._pointer)
        self.tool_changed.emit()

    def fit(self) -> None:
        fitted = Camera.fitted(self.camera.world, self.camera.view, self.camera.lattice)
        self.set_camera(replace(fitted, density=self.camera.density))

    def zoom(self, notches: float, at: Point | None = None) -> None:
        middle = self.camera.view[0] / 2, self.camera.view[1] / 2
        self.set_camera(self.camera.zoomed(_ZOOM_PER_NOTCH**notches, at or middle))

    def _drawing(self, bands: int) -> Iterator[None]:
        colour = self.palette().window().color()
        background = self._guide.background if self._guide else (colour.redF(), colour.greenF(), colour.blueF())
        return self._panes.steps(self.frames, self.camera, self.canvas.physical_size, background, self._preview, bands)

    def _note_drawing_time(self, seconds: float) -> None:
        """Without a GPU, drawing takes its time from the simulation, so it gets no more than about half."""
        self.period = max(1 / _FRAMES_PER_SECOND, min(0.5, 2 * seconds))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_panes()

    # The mouse

    def _point(self, position: QPointF) -> Point:
        """Within the pane under it. A gesture stays in the pane where it began."""
        if self._guide:
            area = self.picture_area()
            position = (position - QPointF(area.topLeft())) * (self._guide.view[1] / area.height())
        if self._gesture is None:
            self._pane = int(len(self.frames) > 1 and position.x() >= self.camera.view[0])
        return position.x() - self._pane * self.camera.view[0], position.y()

    def _read_out(self) -> None:
        site = self.camera.site_at(self._pointer) if self._pointer else None
        parts = []
        frame = self.frames[self._pane] if self._pane < len(self.frames) else None
        if frame and site is not None and (sample := frame.sample_near(site)):
            y, x = divmod(sample[0], frame.size[0])
            parts.append(f"x {x}, y {y}")
            for painted in (frame.tiles, frame.cells):
                is_meant = painted and painted.layer.name not in frame.looks.backdrops
                if painted and is_meant and (value := float(painted.values[sample[1]])) > NO_CELL / 2:
                    parts.append(f"{painted.layer.label} {_in_words(painted.layer, value)}")
        self.hovered.emit("  ·  ".join(parts))

    def _point_at(self, pointer: Point | None) -> None:
        self._pointer = pointer
        self._read_out()
        if self._gesture is None:
            preview = None
            if pointer and self.tool == "brush" and not self.brush.pulled and self.frame and not self._pane:
                preview = shapes.blank(self.camera)
                shapes.paint_line(preview, self.camera, pointer, pointer, self.brush.size, self.brush.shape)
            self.set_overlay(preview)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture or self.frame is None:
            return
        point, shift = self._point(event.position()), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.button() == Qt.MouseButton.LeftButton and not self._pane:
            self._gesture = event.button(), gesture_of(self.tool, self.brush)(self, point, shift=shift)
        else:
            self.set_overlay(None)
            self._gesture = event.button(), Gesture(self, point, shift=shift, clicks=False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool != "brush" and event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            self.session.do(lambda open_run: open_run.selection.select_inspected_kin())
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._gesture[1].move(self._point(event.position()))
        self._point_at(self._point(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._gesture[0]:
            gesture = self._gesture[1]
            gesture.move(self._point(event.position()))
            self._gesture = None
            gesture.release()
            self._point_at(self._point(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is None:
            self.zoom(event.angleDelta().y() / 120, self._point(event.position()))
            self._point_at(self._point(event.position()))

    def escape(self) -> None:
        """Gives up the gesture under way, or else the selection."""
        if self._gesture:
            self._gesture = None
            self.set_overlay(None)
        elif self.frame:
            self.session.do(lambda open_run: open_run.selection.clear())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := _PAN_KEYS.get(Qt.Key(event.key())):
            self.set_camera(self.camera.panned((direction[0] * self.width() / 10, direction[1] * self.height() / 10)))
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(SPECIMEN_MIME) and self.frame is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        pixel = self._point(event.position())
        if (site := self.camera.site_at(pixel)) is not None and not self._pane:
            event.acceptProposedAction()
            text = event.mimeData().data(SPECIMEN_MIME).toStdString()
            self.specimen_dropped.emit(text, site, self.camera.to_world(pixel))
