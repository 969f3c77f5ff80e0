"""Run in the program's Console. It keeps controls.json up to date with the buttons and pages that can be seen."""

import json
from pathlib import Path

from PySide6.QtCore import QMetaObject, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QTextBrowser


def list_controls() -> None:
    seen = [widget for widget in QApplication.allWidgets() if not widget.visibleRegion().isEmpty()]
    buttons = {
        button.accessibleName(): button.mapToGlobal(button.rect().center()).toTuple()
        for button in seen
        if isinstance(button, QAbstractButton) and button.isEnabled()
    }
    pages = [page.toPlainText() for page in seen if isinstance(page, QTextBrowser)]
    draft = Path("controls.draft")
    draft.write_text(json.dumps({"buttons": buttons, "pages": pages}))
    draft.replace("controls.json")


# The Console has a thread of its own, and widgets may be touched only on the window's.
timer = QTimer(interval=300)
timer.timeout.connect(list_controls, Qt.ConnectionType.DirectConnection)
timer.moveToThread(QApplication.instance().thread())
QMetaObject.invokeMethod(timer, "start", Qt.ConnectionType.QueuedConnection)
