"""Shows every panel and dialog of every model, and prints what does not fit the screen or is clipped.

It is a program, since Qt reads its scale once: `python -m support.screen_tour [FOLDER FOR SCREENSHOTS]`.
"""

import sys
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog
from workbench.ui.kit.dialogs import CheckedDialog
from workbench.ui.window.app import prepare_qt
from workbench.ui.window.main_window import MainWindow

import workbench
from support.driver import clipped_labels, pause, wait_until
from support.lively import lively
from workbench.models.registry import MODELS

DIALOGS = ["new", "open", "save-as", "save-scenario", "bookmark", "record", "render-past"]
DIALOGS += ["contest", "measures", "colour-by-expression", "new-sweep", "devices", "manual", "about"]
LONG_MESSAGE = "this is a message that takes several lines to say what went wrong, " * 2


def check(window, name):
    pause(0.15)
    screen = window.screen()
    if not screen.availableGeometry().contains(window.frameGeometry().adjusted(1, 1, -1, -1)):
        print(f"{name} lies at {window.frameGeometry().getRect()}")
    for text in clipped_labels(window):
        print(f"{name} clips {text!r}")
    for folder in sys.argv[1:]:
        screen.grabWindow(0).save(str(Path(folder) / f"{name}.png"))


def check_dialog(window, name):
    def look():
        dialog = next((one for one in window.findChildren(QDialog) if one.isVisible()), None)
        if dialog is None:
            QTimer.singleShot(10, look)
            return
        try:
            check(dialog, name)
            if isinstance(dialog, CheckedDialog):
                dialog.problem.report(LONG_MESSAGE)
                check(dialog, f"{name} with a message")
        finally:
            dialog.reject()
            looked.append(name)

    looked = []
    QTimer.singleShot(0, look)
    window.menus.actions[name].trigger()
    wait_until(lambda: looked and window.session.is_idle)


def main():
    prepare_qt()
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    application = QApplication([])
    window = MainWindow()
    window.show()
    for number, model in enumerate(MODELS):
        window.session.open(lambda device, model=model: workbench.new(lively(model), device=device).step(30))
        wait_until(lambda: window.session.is_idle)
        check(window, model)
        if number == 0:
            for _ in range(12):  # which some dialogs list
                window.session.do(lambda open_run: open_run.run.edit("add_enval", amount=0.01))
            wait_until(lambda: window.session.is_idle)
            for name in DIALOGS:
                check_dialog(window, name)
        window.menus.actions["fork"].trigger()
        wait_until(lambda: window.session.is_idle)
        window.banner.report(LONG_MESSAGE)
        for panel_id in sorted(window.docks.offered):
            if number == 0 or window.panels[panel_id].owner:
                window.docks.bring_forward(panel_id)
                wait_until(lambda: window.session.is_idle)
                check(window, f"{model} {window.panels[panel_id].spec.title}")
        window.docks.reset()
    print("Toured a screen of {} × {}".format(*application.primaryScreen().size().toTuple()))
    window.leave()


if __name__ == "__main__":
    main()
