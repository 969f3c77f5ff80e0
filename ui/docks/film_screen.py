"""What the Film panel lays over the view: the overlays, which can be dragged, and the frames of a preview."""

from collections.abc import Sequence

from PIL import Image
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QMenu, QWidget

from ..film.film import Overlay
from ..kit.widgets import tooltip
from ..tools.viewport import Viewport
from ..video.developing import developed
from ..video.settings import Card, Shot
from ..view.offscreen import Offscreen


class _Picture(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.image = QImage()
        self.hide()

    def show_image(self, image: Image.Image, area: QRect) -> None:
        pixels = image.convert("RGBA").tobytes()
        self.image = QImage(pixels, image.width, image.height, QImage.Format.Format_RGBA8888).copy()
        self.setGeometry(area)
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self.image)


class CardWidget(_Picture):
    """One overlay in the view. A label of a pane has no overlay, and the mouse passes through it."""

    def __init__(self, screen: "FilmScreen", parent: QWidget) -> None:
        super().__init__(parent)
        self._screen = screen
        self.overlay: Overlay | None = None
        self.card: Card | None = None
        self.grip: QPoint | None = None
        """Where it is held, while it is dragged."""
        self._pressed_at = QPoint()
        self.setCursor(Qt.CursorShape.SizeAllCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setToolTip(tooltip("Drag to place it, scroll to size it, or right-click to remove it."))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.grip, self._pressed_at = event.position().toPoint(), self.pos()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.grip is not None:
            self.move(self.mapToParent(event.position().toPoint()) - self.grip)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.grip is not None and event.button() == Qt.MouseButton.LeftButton:
            self.grip = None
            if self.pos() != self._pressed_at:
                self._screen.dragged.emit(self.overlay, self.card, self._screen.pixel_at(self.pos()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._screen.scrolled.emit(self.overlay, event.angleDelta().y() / 120)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, overlay = QMenu(self.window()), self.overlay
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Remove", lambda: self._screen.removed.emit(overlay))
        menu.popup(event.globalPos())


class FilmScreen(QObject):
    dragged = Signal(object, object, object)
    """With the overlay, its card, and the pixel of the frame at which its top left was dropped."""
    scrolled = Signal(object, float)
    removed = Signal(object)
    entered = Signal()
    """The pointer has come into the view."""
    resized = Signal()

    def __init__(self, viewport: Viewport) -> None:
        super().__init__(viewport)
        self._viewport = viewport
        self.cards: list[CardWidget] = []
        self.picture = _Picture(viewport)
        self.picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._offscreen: Offscreen | None = None
        viewport.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter:
            self.entered.emit()
        elif event.type() == QEvent.Type.Resize:
            self.picture.hide()
            self.resized.emit()
        return False

    @property
    def size(self) -> tuple[int, int]:
        """Of the frame in the view, in the screen's own pixels."""
        pixels = self._viewport.picture_area().size() * self._viewport.devicePixelRatioF()
        return max(16, pixels.width()), max(16, pixels.height())

    def pixel_at(self, point: QPoint) -> tuple[float, float]:
        offset, density = point - self._viewport.picture_area().topLeft(), self._viewport.devicePixelRatioF()
        return offset.x() * density, offset.y() * density

    def show_cards(self, laid_out: Sequence[tuple[Overlay | None, Card]]) -> None:
        if any(widget.grip is not None for widget in self.cards):
            return
        while len(self.cards) < len(laid_out):
            self.cards.append(CardWidget(self, self._viewport))
        origin, density = self._viewport.picture_area().topLeft(), self._viewport.devicePixelRatioF()
        for widget, (overlay, card) in zip(self.cards, laid_out, strict=False):
            widget.overlay, widget.card = overlay, card
            widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, overlay is None)
            area = QRect(*(round(length / density) for length in (*card.corner, *card.image.size)))
            widget.show_image(card.image, area.translated(origin))
        for widget in self.cards[len(laid_out) :]:
            widget.hide()

    def show_shot(self, shot: Shot, size: tuple[int, int], *, smooth: bool) -> None:
        """It is drawn as the film's own frames are, with the view's OpenGL."""
        self._offscreen = self._offscreen or Offscreen(size, self._viewport.canvas)
        self.show_cards(())
        self.picture.show_image(developed(shot, self._offscreen, size, smooth=smooth), self._viewport.picture_area())
