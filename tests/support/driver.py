"""Drives a real window with mouse and key events that pass through the window system's routing."""

import time

import numpy as np
from PySide6.QtCore import QMetaObject, QObject, QPoint, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QMessageBox, QTabBar
from shiboken6 import Shiboken
from workbench.ui.window.main_window import MainWindow
from workbench.ui.window.menus import plain_title

LEFT, NO_KEY, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
PATIENCE = 90
USUALLY_OPEN = {"overview", "inspector", "lineages", "parameters", "tree"}
USUALLY_OPEN |= {"time-series", "chronicle", "histogram", "scatter", "muller"}
"""The docks of Microcosm that are open at first."""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        pause(0.005)


def pause(seconds):
    """Unlike QTest.qWait, this lets Python's other threads run."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.002)


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def _routed(widget, point):
    point = (
        widget.rect().center() if point is None else QPointF(*point).toPoint() if isinstance(point, tuple) else point
    )
    assert widget.isVisible()
    native = widget if widget.windowHandle() else widget.nativeParentWidget()
    return native.windowHandle(), widget.mapTo(native, point)


def click(widget, point=None, keys=NO_KEY, button=LEFT, times=1):
    handle, place = _routed(widget, point)
    (QTest.mouseClick if times == 1 else QTest.mouseDClick)(handle, button, keys, place)


def hover(widget, point):
    QTest.mouseMove(*_routed(widget, point))
    pause(0.03)  # pyqtgraph passes over moves that come too fast


def drag(widget, *points, keys=NO_KEY, button=LEFT, release=True):
    handle, start = _routed(widget, points[0])
    hover(widget, points[0])
    QTest.mousePress(handle, button, keys, start)
    for point in points[1:]:
        hover(widget, point)
    if release:
        QTest.mouseRelease(handle, button, keys, _routed(widget, points[-1])[1])


def type_into(line, text, *, enter=True):
    line.setFocus()
    line.selectAll()
    QTest.keyClick(line, Qt.Key.Key_Delete)
    QTest.keyClicks(line, text)
    if enter:
        QTest.keyClick(line, Qt.Key.Key_Return)


def choose(combo, text):
    index = combo.model().index(combo.findText(text), 0)
    assert index.isValid()
    click(combo)
    combo.view().scrollTo(index)
    combo.view().setCurrentIndex(index)
    QTest.keyClick(combo.view(), Qt.Key.Key_Return)
    assert combo.currentText() == text


def choose_named(combo, name):
    """Chooses a statistic or a layer by its name, whatever its label."""
    choose(combo, combo.itemText(combo.findData(name)))


def drop(widget, data, point):
    for kind, place in ((QDragEnterEvent, QPointF(*point).toPoint()), (QDropEvent, QPointF(*point))):
        event = kind(place, Qt.DropAction.CopyAction, data, LEFT, NO_KEY)
        QApplication.sendEvent(widget, event)
        assert event.isAccepted()


def file_named(path):
    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return answer


def button_named(text):
    def answer(box):
        assert isinstance(box, QMessageBox)
        next(button for button in box.buttons() if button.text().replace("&", "") == text).click()

    return answer


class Driver:
    def __init__(self, **options):
        self.window = window = MainWindow(**options)
        self.session, self.view = window.session, window.viewport
        self.panels = {panel.spec.title: panel.widget for panel in window.panels.values()}
        """By title. Where two models use one title, `panel` gives the one on offer."""
        self._answers, self._answered, self._timers = [], [], []
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1366, 768)
        window.show()
        assert QTest.qWaitForWindowExposed(window)
        self.focus()

    def focus(self):
        self.window.activateWindow()
        wait_until(self.window.isActiveWindow)
        self.view.setFocus()

    def close(self):
        for timer in self._timers:
            timer.stop()
        self.window.leave()
        self.window.deleteLater()

    def open(self, run):
        self.session.open(lambda _: run)
        return self.settle()

    def settle(self):
        pause(0.01)
        wait_until(lambda: self.session.is_idle and not self._answers)
        return self

    def ask(self, question):
        """What a function of the open run gives, on the worker's thread."""
        answers = []
        self.settle().session.do(question, answers.append)
        self.settle()
        return answers[0]

    @property
    def run(self):
        """The run, which is safe to read while the window is paused and idle."""
        assert not self.session.playing
        return self.settle().session.worker.open_run.run

    @property
    def selected(self):
        return sorted(self.ask(lambda open_run: open_run.selection.sites()).tolist())

    @property
    def message(self):
        banner = self.settle().window.banner
        return banner.text.text() if banner.isVisible() else ""

    def key(self, keys):
        self.focus()
        combination = QKeySequence(keys)[0]
        QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())

    def action(self, name):
        """The action with this id, or the one on offer that the menus call so."""
        actions = self.window.menus.actions
        if name in actions:
            return actions[name]
        (action,) = (one for one in actions.values() if one.isVisible() and plain_title(one.text()) == name)
        return action

    def press(self, name):
        """Clicks a toolbar button, or picks a menu entry that has none."""
        action = self.action(name)
        assert action.isEnabled()
        button = self.window.toolbar.widgetForAction(action)
        click(button) if button else action.trigger()

    def will_answer(self, *answers):
        """Each is called with the next modal dialog to appear."""
        self._answers += answers
        for answer in answers:
            self._timers.append(timer := QTimer(interval=10))
            timer.timeout.connect(lambda timer=timer, answer=answer: self._offer(timer, answer))
            timer.start()

    def _offer(self, timer, answer):
        dialog = QApplication.activeModalWidget()
        if self._answers[0] is answer and dialog and dialog not in self._answered:
            timer.stop()
            self._answered.append(dialog)
            del self._answers[0]
            try:
                answer(dialog)
            except BaseException:
                dialog.reject()
                raise

    def panel(self, name):
        """Brings a dock on offer forward by a click on its tab, once it is open. It is given by its id or its title."""
        panels = self.window.panels
        (panel_id,) = (one for one in self.window.docks.offered if name in (one, panels[one].spec.title))
        if (dock := self.window.docks.docks[panel_id]).isHidden():
            dock.toggleViewAction().trigger()
            pause(0.05)
        for bar in self.window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            for index in range(bar.count()):
                if bar.isVisible() and bar.tabText(index) == self.window.docks.docks[panel_id].windowTitle():
                    if bar.tabRect(bar.count() - 1).right() < bar.width():
                        click(bar, bar.tabRect(index).center())
                    else:
                        bar.setCurrentIndex(index)  # It may be scrolled out of sight.
        pause(0.01)
        wait_until(lambda: self.session.is_idle)  # An answer may be waiting for what the test does next.
        return panels[panel_id].widget

    def at(self, x, y):
        """The pixel in the middle of a tile."""
        return self.view.camera.to_pixel(self.view.camera.lattice.middle(x, y))

    def picture(self):
        return pixels_of(self.settle().view.canvas.native.grabFramebuffer())

    def colour_at(self, x, y, pane=0):
        picture = self.picture()  # The view may move while this waits.
        across, down = self.at(x, y)
        width, height = self.view.camera.view
        scale = len(picture) / height  # which is not 1 while the view shows a film's frame
        return tuple(picture[int(down * scale), int((across + pane * width) * scale)])


def in_plot(plot, x, y):
    """The pixel of a point in a plot's own units."""
    return plot.graph.mapFromScene(plot.item.getViewBox().mapViewToScene(QPointF(x, y)))


def scroll(widget, point, notches):
    handle, place = _routed(widget, point)
    event = QWheelEvent(
        QPointF(place),
        QPointF(handle.mapToGlobal(place)),
        QPoint(),
        QPoint(0, 120 * notches),
        Qt.MouseButton.NoButton,
        NO_KEY,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(handle, event)


def clipped_labels(window):
    """The texts of the wrapping labels that have too little height for their lines."""
    return [
        one.text()
        for one in window.findChildren(QLabel)
        if one.isVisible() and one.wordWrap() and one.height() < one.heightForWidth(one.width())
    ]


def borrowed_objects():
    """Python's handles on things that Qt made and will free without telling PySide.

    Such a handle is later mistaken for whatever is made at the same address, which ends in a wrong type or a crash.
    Not among them: a QObject, whose end PySide hears of; a QMetaObject, which lasts; and pyqtgraph's rectangles,
    which it drops together with the array that holds them.
    """
    return [
        type(wrapper).__name__
        for wrapper in Shiboken.getAllValidWrappers()
        if not isinstance(wrapper, QObject | QMetaObject | QRectF)
        and not (Shiboken.createdByPython(wrapper) or Shiboken.ownedByPython(wrapper))
    ]
