import json
import threading

import pytest
from PySide6.QtWidgets import QApplication
from support.driver import click, wait_until
from support.worlds import garden, python

from workbench import DeviceError
from workbench.device.device import Device
from workbench.device.discovery import open_device
from workbench.folders import user_folder


def test_the_window_is_up_and_shows_progress_while_the_first_world_is_made(launch):
    app, compiled = launch(), threading.Event()
    app.session.open(lambda _: compiled.wait(60) and garden())
    wait_until(app.window.first_wait.isVisible)
    compiled.set()
    wait_until(lambda: app.view.frame and not app.window.first_wait.isVisible())


def test_the_welcome_leads_to_the_presets_and_stays_dismissed(app, launch):
    titles = []
    app.will_answer(lambda dialog: (titles.append(dialog.windowTitle()), dialog.reject()))
    click(app.window.welcome.presets)
    app.settle().focus()
    click(app.window.welcome.dismiss)
    again = launch(garden())
    assert (titles, again.window.welcome.isVisible()) == (["New world"], False)
    again.press("Welcome")
    assert again.window.welcome.isVisible()


def test_safe_mode_neither_reads_nor_writes_settings(launch):
    (path := user_folder() / "settings.json").write_text(stored := json.dumps({"welcomed": True, "theme": "dark"}))
    app = launch(garden(), safe_mode=True)
    assert (app.window.welcome.isVisible(), app.window.palette().window().color().lightness() > 128) == (True, True)
    click(app.window.welcome.dismiss)
    app.window.leave()
    assert path.read_text() == stored


def test_the_device_dialog_lists_tests_and_switches_without_losing_the_run(launch):
    app = launch(garden(device=(other := Device(open_device().handle))))
    app.ask(lambda open_run: (open_run.advance(30), open_run.run.edit("kill", [205]), open_run.advance(30)))
    digest, dialog = app.run.digest(), app.window.device_dialog
    app.press("Devices")
    click(app.settle().window.device_dialog.test)
    app.settle()
    assert (dialog.devices.currentItem().text(0), dialog.devices.currentItem().text(3)[:5]) == (other.name, "works")
    click(dialog.use)
    assert (app.run.device is not other, app.run.digest(), app.session.settings.get("device", "")) == (
        True,
        digest,
        other.name,
    )


def test_a_device_that_cannot_hold_the_world_leaves_it_where_it_was(monkeypatch):
    def refuse(*_):
        raise DeviceError("too big")

    run, small = garden().step(20), Device(open_device().handle)
    monkeypatch.setattr(small, "require_memory", refuse)
    with pytest.raises(DeviceError):
        run.move_to(small)
    assert (run.device is not small, run.step(5).digest()) == (True, garden().step(25).digest())


def test_a_remembered_device_that_is_gone_is_passed_over(launch):
    (user_folder() / "settings.json").write_text('{"device": "a card that was taken out"}')
    app = launch()
    app.session.open(lambda device: garden(device=device))
    assert app.run.device.name == open_device().name


def test_diagnostics_name_versions_and_devices_and_nothing_private(app):
    app.press("Copy Diagnostics")
    text = QApplication.clipboard().text()
    assert all(part in text for part in ("pyopencl 20", "OpenGL: llvmpipe", app.run.device.name, "40 × 30"))
    assert "/" not in text


DESKTOP_LAUNCH = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from workbench.ui import desktop

def read_and_close(box):
    print(box.text(), flush=True)
    QTimer.singleShot(0, QApplication.closeAllWindows)

QMessageBox.exec = read_and_close
sys.argv[1:] = {arguments}
desktop.main()
"""


@pytest.mark.parametrize(
    ("arguments", "environment", "advice"),
    [
        ([], {"OCL_ICD_VENDORS": "/nowhere"}, "sudo apt install pocl-opencl-icd"),
        ([], {"QT_XCB_GL_INTEGRATION": "none"}, "sudo apt install libgl1"),
        (["gone.microcosm"], {}, "gone.microcosm: No such file"),
    ],
)
def test_started_from_its_icon_it_says_in_a_dialog_what_is_wrong(arguments, environment, advice):
    result = python(DESKTOP_LAUNCH.format(arguments=arguments), **environment)
    assert (advice in result.stdout, "Traceback" in result.stderr) == (True, False)


def test_an_unforeseen_error_is_logged_and_shown_and_the_window_goes_on():
    program = """
from PySide6.QtCore import QTimer
from workbench.ui.window.app import show_window
def begin(window):
    QTimer.singleShot(0, lambda: 1 / 0)
    QTimer.singleShot(200, lambda: (print(window.banner.text.text()), window.close()))
show_window(begin)
"""
    result = python(program)
    assert (result.returncode, "ZeroDivisionError" in result.stdout) == (0, True)
    assert "Traceback" in (user_folder() / "workbench.log").read_text()
