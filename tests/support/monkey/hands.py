"""Uses any widget at random, with real clicks, drags and keys."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QScrollBar,
    QTabBar,
    QTextBrowser,
)
from workbench.ui.docks.console import ConsolePanel

from support.driver import NO_KEY, SHIFT, click, drag, hover, scroll, type_into

NUMBERS = ["0", "1", "2", "3", "0.5", "0.05", "20", "-1", "1e9", ""]
WORDS = ["abc", "AB", "2 A + BC", "0.1 0.2", "mean(cells.x)", "x + 1", "amount = 0.3", "<b>$x^$ & %s", "[a](#tick=3)"]
KEYS = [Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Delete, Qt.Key.Key_Return, Qt.Key.Key_F2]
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def _shown_in(holder):
    """Nothing here asks for a widget's parent or children, as PySide would then tie their lives to its handles."""
    return [one for one in QApplication.allWidgets() if one.isVisible() and holder.isAncestorOf(one)]


def _is_control(widget):
    if isinstance(widget, QScrollBar | QScrollArea | QLabel) or not widget.isEnabled():
        return False
    if isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QTabBar | QAbstractSlider | QAbstractScrollArea):
        return True
    own_kinds = [kind for kind in type(widget).__mro__ if kind.__module__.startswith("workbench.")]
    return any("mousePressEvent" in vars(kind) for kind in own_kinds)  # It draws itself, as a time line does.


def controls_in(holder):
    """Those that are shown and enabled, though they may have to be scrolled to.

    It leaves out those that would take what is typed for Python, for the address of another machine, or for a folder.
    """
    if isinstance(holder, ConsolePanel):
        return [holder.stop] if holder.stop.isEnabled() and holder.stop.isVisible() else []
    barred = [getattr(holder, name, None) for name in ("scheduler", "folder")]
    controls = [widget for widget in _shown_in(holder) if _is_control(widget) and widget not in barred]
    return sorted(controls, key=lambda widget: widget.mapToGlobal(widget.rect().center()).toTuple())


class Hands:
    def __init__(self, random):
        self.random = random

    def point_in(self, widget):
        """In the part that can be seen."""
        seen = widget.visibleRegion().boundingRect()
        return QPoint(self.random.randint(seen.left(), seen.right()), self.random.randint(seen.top(), seen.bottom()))

    def use(self, control):
        """Gives False if it cannot be brought into sight."""
        for area in QApplication.allWidgets():
            if isinstance(area, QScrollArea) and area.isAncestorOf(control):
                area.ensureWidgetVisible(control)
        surface = control.viewport() if isinstance(control, QAbstractScrollArea) else control
        if surface.visibleRegion().isEmpty():
            return False
        if isinstance(control, QLineEdit):
            type_into(control, self._text(), enter=not QApplication.activeModalWidget())
        elif isinstance(control, QPlainTextEdit):
            self._write_in(control)
        elif isinstance(control, QAbstractButton | QComboBox | QTabBar):
            click(control, self.point_in(control) if isinstance(control, QTabBar) else self._on_face_of(control))
        elif isinstance(control, QTextBrowser) and (links := self._links_in(control)):
            click(surface, self.random.choice(links))
        else:
            self._use_surface(control, surface)
        return True

    def _text(self):
        return self.random.choice(NUMBERS if self.random.random() < 0.7 else WORDS)

    @staticmethod
    def _on_face_of(button):
        """A check box takes no click to the right of its text."""
        seen = button.visibleRegion().boundingRect()
        return QPoint(seen.left() + min(8, seen.width() // 2), seen.center().y())

    def _write_in(self, editor):
        """Mostly in place of a word, so that a rule or a document sometimes stays sound."""
        cursor = editor.textCursor()
        cursor.setPosition(self.random.randrange(editor.document().characterCount()))
        cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        editor.setTextCursor(cursor)
        editor.setFocus()
        QTest.keyClicks(editor, self._text())
        if self.random.random() < 0.3:
            editor.undo()

    def _links_in(self, page):
        page.verticalScrollBar().setValue(self.random.randint(0, page.verticalScrollBar().maximum()))
        return [point for point in (self.point_in(page.viewport()) for _ in range(100)) if page.anchorAt(point)]

    def _use_surface(self, control, surface):
        """A list, a plot, a slider or a diagram."""
        random = self.random
        point, way = self.point_in(surface), random.random()
        if isinstance(control, QAbstractItemView):
            points = (self.point_in(surface) for _ in range(20))
            point = next((point for point in points if control.indexAt(point).isValid()), point)
        keys = random.choices([NO_KEY, SHIFT], [6, 1])[0]
        if way < 0.4:
            click(surface, point, keys)
        elif way < 0.55:
            click(surface, point, times=2)
        elif way < 0.7:
            click(surface, point, button=RIGHT)
        elif way < 0.82 and not (isinstance(control, QAbstractItemView) and control.dragEnabled()):
            drag(surface, point, self.point_in(surface), keys=keys)  # Qt's own dragging waits for a real mouse.
        elif way < 0.88:
            scroll(surface, point, random.choice([-2, 2]))
        elif way < 0.93:
            hover(surface, point)
        else:
            QTest.keyClick(control, random.choice(KEYS))
