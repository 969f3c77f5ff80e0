"""Seeded random use of the real window, which must give no exception, deadlock or leak. Linux only.

PYTHONPATH=tests xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/monkey.py SEED MINUTES
"""

import ctypes
import faulthandler
import gc
import logging
import os
import sys
import tempfile
import threading
import time
from collections import Counter
from logging.handlers import MemoryHandler
from random import Random

import psutil
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDockWidget,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMenuBar,
    QMessageBox,
    QPlainTextEdit,
    QTabBar,
    QToolBar,
)
from support.driver import Driver, borrowed_objects, click, drag, pause, scroll, type_into, wait_until
from support.lively import lively
from workbench.ui.kit.tasks import Task
from workbench.ui.window.app import prepare_qt
from workbench.ui.window.timeline import Track

import workbench
from workbench.models.registry import MODELS

LEFT_ALONE = {"quit", "log", "devices", "about", "render-past"}
"""They leave the program, or take minutes."""
FAVOURITES = ["undo", "redo", "play", "brush-tool", "step-back"] * 3
TYPED = ["0", "1", "-1", "0.5", "20", "abc", "", "1e9", "AB"]
STUCK_SECONDS = 120


class _Heap(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]


def heap_in_use():
    """In bytes. Resident memory also counts what glibc keeps of the largest world, which would look like a leak."""
    (mallinfo := ctypes.CDLL(None).mallinfo2).restype = _Heap
    _, _, _, _, mapped, _, _, allocated, _, _ = mallinfo().counts
    return mapped + allocated


class Monkey:
    def __init__(self, seed):
        self.random, self.app, self.done = Random(seed), Driver(), Counter()
        self.window = self.app.window
        self.switch_model()
        self.answering = QTimer(interval=15, timeout=lambda: QTimer.singleShot(0, self.answer))
        self.answering.start()

    def point_in(self, widget):
        return self.random.uniform(0, widget.width() - 1), self.random.uniform(0, widget.height() - 1)

    def answer(self):
        random, popup, dialog = self.random, QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if isinstance(popup, QMenu) and popup.actions() and popup.parent() is not self.window.menuBar():
            click(popup, popup.actionGeometry(random.choice(popup.actions())).center())
        elif popup and (choices := popup.findChild(QAbstractItemView)):
            for key in (*random.choices([Qt.Key.Key_Down, Qt.Key.Key_Up], [2, 1], k=5), Qt.Key.Key_Return):
                QTest.keyClick(choices, key)
        elif isinstance(dialog, QMessageBox):
            random.choice(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog) and dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(f"file{random.randrange(10**9)}")
            dialog.accept()
        elif dialog:
            QTimer.singleShot(0, dialog, random.choice([dialog.accept, dialog.reject]))
        if popup := QApplication.activePopupWidget():
            popup.close()

    def switch_model(self):
        self.window.documents.start(lively(self.random.choice(list(MODELS))), play=True)

    def use_a_command(self):
        actions = self.window.menus.actions
        action = actions[self.random.choice([name for name in actions if name not in LEFT_ALONE] + FAVOURITES)]
        if action.isEnabled() and action.isVisible():
            action.trigger()

    def use_the_view(self):
        view, way = self.app.view, self.random.random()
        if way < 0.5:
            drag(view, self.point_in(view), self.point_in(view))
        elif way < 0.9:
            click(view, self.point_in(view), times=self.random.choice([1, 1, 2]))
        else:
            scroll(view, self.point_in(view), self.random.choice([-2, 2]))

    def use_a_control(self):
        controls = [
            widget
            for widget in QApplication.allWidgets()  # findChildren would keep a handle on each for good
            if not widget.visibleRegion().isEmpty()
            and not isinstance(widget.parent(), QToolBar | QMenuBar | QDockWidget)
            and (
                isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QTabBar | QPlainTextEdit | Track)
                or widget.objectName() == "qt_scrollarea_viewport"
            )
        ]
        controls.sort(key=lambda widget: widget.mapToGlobal(widget.rect().center()).toTuple())
        control = self.random.choice(controls or [self.app.view])
        if isinstance(control, QLineEdit):
            type_into(control, self.random.choice(TYPED))
        elif isinstance(control, QPlainTextEdit):
            QTest.keyClicks(control, self.random.choice(TYPED))
        else:
            button = self.random.choices([Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton], [5, 1])[0]
            click(control, self.point_in(control), button=button, times=self.random.choice([1, 1, 2]))

    def move_a_dock(self):
        docks = [dock for dock in self.window.docks.docks.values() if dock.toggleViewAction().isVisible()]
        dock, other = self.random.sample(docks, 2)
        self.random.choice(
            [
                dock.toggleViewAction().trigger,
                lambda: dock.setFloating(not dock.isFloating()),
                lambda: self.window.tabifyDockWidget(other, dock),
                lambda: self.window.docks.bring_forward(dock.objectName()),
                self.window.docks.reset,
            ]
        )()

    def act(self):
        ways = [self.use_a_command, self.use_the_view, self.use_a_control, self.move_a_dock, self.switch_model]
        if not (QApplication.activeModalWidget() or QApplication.activePopupWidget()):
            (way := self.random.choices(ways, [25, 25, 45, 4, 0.5])[0])()
            self.done[way.__name__] += 1
        pause(self.random.choice([0, 0.003, 0.02]))
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def holdings(self):
        """With one small world open and no task running, so that they can be compared."""
        pause(0.5)
        for task in self.window.findChildren(Task):
            task.stop()
        session = self.app.session
        # A new world that was asked for earlier may still open, and play.
        try:
            wait_until(lambda: session.play(False) if session.playing else session.is_idle)
        except AssertionError:
            print(f"Not at rest: {session.worker.busy}, {[feed for feed in session.feeds if feed.waiting]}")
            faulthandler.dump_traceback()
            raise
        self.app.ask(lambda open_run: open_run.run.check_invariants())
        self.app.open(workbench.new(lively("microcosm")))
        pause(1)
        gc.collect()
        assert not borrowed_objects()
        process = psutil.Process()
        return (
            f"{process.memory_info().rss / 2**20:.0f} MiB resident, {heap_in_use() / 2**20:.0f} MiB of heap in use, "
            f"{len(gc.get_objects()):,} objects, {threading.active_count()} threads, "
            f"{process.num_fds()} open files, {len(QApplication.allWidgets())} widgets"
        )


def main(seed, minutes):
    logging.getLogger().addHandler(faults := MemoryHandler(10**6, logging.CRITICAL + 1))
    faults.setLevel(logging.ERROR)
    logging.getLogger().addHandler(logging.StreamHandler())
    sys.excepthook = lambda *exception: logging.error("an exception escaped", exc_info=exception)
    prepare_qt()
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QApplication([])
    monkey = Monkey(seed)
    for part in range(1, 7):
        end = time.monotonic() + 10 * minutes
        while time.monotonic() < end:
            faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
            monkey.act()
        print(f"{minutes * part / 6:.0f} min, {monkey.done.total():,} actions: {monkey.holdings()}", flush=True)
    monkey.app.close()
    print(f"{len(faults.buffer)} faults in {dict(monkey.done)}")


if __name__ == "__main__":
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, MICROCOSM_HOME=folder, XDG_CONFIG_HOME=folder)
        os.chdir(folder)
        main(sys.argv[1], float(sys.argv[2]))
