"""Answers whichever menu or dialog appears. It opens and saves files only in the current folder."""

import re
from collections import Counter
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QColorDialog,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
)
from shiboken6 import isValid

from support.driver import click, type_into
from support.monkey.hands import controls_in

THRIFTY = {"ticks": 20, "pairs": 2, "steps": 10, "replicates": 2, "every": 5, "width": 128, "height": 96, "dpi": 72}
"""What is typed into a dialog's fields at first, so that its job can end and be shown."""


def _is_open(dialog):
    return isValid(dialog) and dialog.isVisible()


class Answers:
    def __init__(self, hands):
        self.hands, self.random = hands, hands.random
        self.accepted, self.rejected = Counter(), Counter()
        """By the kind of dialog."""
        self._in_hand = []
        # Each answer has a timer of its own, since it may open another dialog and wait for that.
        self._timer = QTimer(interval=15, timeout=lambda: QTimer.singleShot(0, self._answer))
        self._timer.start()

    def _answer(self):
        asking = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if asking is None or asking in self._in_hand:
            return
        self._in_hand.append(asking)
        try:
            if not isinstance(asking, QDialog):
                self._choose_from(asking)
            elif isinstance(asking, QMessageBox):
                self.random.choice(asking.buttons()).click()
            elif isinstance(asking, QFileDialog):
                self._name_a_file(asking)
            else:
                self._fill_in(asking)
        except Exception:
            if _is_open(asking):
                asking.close()  # It would otherwise be tried again without end.
            raise
        finally:
            self._in_hand.remove(asking)

    def _choose_from(self, popup):
        random = self.random
        if isinstance(popup, QMenu):
            if entries := [entry for entry in popup.actions() if entry.isEnabled() and not entry.isSeparator()]:
                entry = random.choice(entries)
                click(popup, popup.actionGeometry(entry).center())
                if QApplication.activePopupWidget() not in (None, popup):
                    return  # That has opened a further menu.
        elif choices := popup.findChild(QAbstractItemView):
            if (search := popup.findChild(QLineEdit)) and random.random() < 0.5:
                QTest.keyClicks(search, random.choice("aeos1("))
            if rows := choices.model().rowCount():
                choices.setCurrentIndex(choices.model().index(random.randrange(rows), 0))
            QTest.keyClick(search or choices, Qt.Key.Key_Return)
        if isValid(popup):
            popup.close()

    def _name_a_file(self, dialog):
        random = self.random
        patterns = re.findall(r"\*\.\w+", random.choice(dialog.nameFilters() or [""]))
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            paths = [Path(f"file{random.randrange(10**9)}{pattern[1:]}") for pattern in patterns]
        else:
            paths = sorted(path for pattern in patterns for path in Path().rglob(pattern) if path.parts[0][0] != ".")
            # What the title speaks of is likelier to be of use, such as a film among the TOML files.
            fitting = [path for path in paths if path.stem in dialog.windowTitle().lower()]
            paths = fitting if fitting and random.random() < 0.7 else paths
        if paths and random.random() < 0.95:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(random.choice(paths).absolute()))
            dialog.accept()
        if _is_open(dialog):
            dialog.reject()

    def _fill_in(self, dialog):
        """It stays in hand while a list or another dialog that it has opened is answered."""
        random, kind = self.random, type(dialog).__name__
        dialog.accepted.connect(lambda: self.accepted.update([kind]))
        dialog.rejected.connect(lambda: self.rejected.update([kind]))
        for name, field in getattr(dialog, "inputs", {}).items():
            if name in THRIFTY and hasattr(field, "line"):
                type_into(field.line, str(THRIFTY[name]), enter=False)
        if isinstance(dialog, QColorDialog):
            dialog.setCurrentColor(QColor(random.randrange(2**24)))
        sound = {line: line.text() for line in controls_in(dialog) if isinstance(line, QLineEdit)}
        for _ in range(0 if isinstance(dialog, QColorDialog) else random.choice([0, 2, 4, 8, 16])):
            self._use_a_field(dialog)
        if _is_open(dialog) and random.random() < 0.9:
            dialog.accept()
        # After a refusal it takes back what it typed, and tries once more.
        for line, text in sound.items():
            if _is_open(dialog) and isValid(line):
                line.setText(text)
        if _is_open(dialog) and random.random() < 0.8:
            dialog.accept()
        if _is_open(dialog):
            dialog.reject()

    def _use_a_field(self, dialog):
        if _is_open(dialog):
            ending = getattr(dialog, "buttons", None)
            if fields := [one for one in controls_in(dialog) if not (ending and ending.isAncestorOf(one))]:
                self.hands.use(self.random.choice(fields))
            while QApplication.activePopupWidget() not in (None, *self._in_hand):
                self._answer()
            QApplication.processEvents()
