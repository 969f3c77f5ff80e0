"""`workbench.show` lends a program's run to the window, and gives it back."""

import subprocess
import sys

import pytest
from support.worlds import python

import workbench

PROGRAM = """
import gc, signal, sys, threading
import workbench
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from workbench.ui.window.main_window import MainWindow

def settings():
    return signal.getsignal(signal.SIGINT), sys.excepthook, sys.stdout, sys.getswitchinterval(), gc.isenabled()

def use(window, act):
    show(window)
    window.session.opened.connect(lambda status: (print("opened at", status.tick, status.unsaved), act(window)))

def edit_and_leave(window):
    window.session.do(lambda open_run: open_run.run.edit("kill"), lambda _: window.leave())

show, before = MainWindow.show, settings()
run = workbench.new(width=16, height=16).step(1100)
for act in (MainWindow.close, edit_and_leave):
    MainWindow.show = lambda window: use(window, act)
    print(workbench.show(run) is run, len(run.log), settings() == before, threading.active_count())
run.undo()
print(run.step(5).digest() == workbench.new(width=16, height=16).step(1105).digest())
"""


def test_a_run_is_shown_twice_and_comes_back_with_its_edits(qapp):
    result = python(PROGRAM)
    assert result.stdout.splitlines() == [
        "opened at 1100 False",
        "True 0 True 1",
        "opened at 1100 False",
        "True 1 True 1",
        "True",
    ], result.stderr
    assert result.returncode == 0


PICTURES = """
import numpy as np, workbench
from PySide6.QtCore import QTimer
from workbench.ui.window.main_window import MainWindow

def look(window):
    image = window.viewport.canvas.native.grabFramebuffer()
    print("the view is drawn:", len(set(np.frombuffer(image.constBits(), np.uint32).tolist())) > 10)
    window.leave()

def use(window):
    show(window)
    window.viewport.framed.connect(lambda: window.viewport.frame and QTimer.singleShot(0, window, lambda: look(window)))

print("the script begins", flush=True)
show, MainWindow.show = MainWindow.show, use
run = workbench.new(width=16, height=16)
before = run.picture()
print("the same picture:", workbench.show(run).picture() == before)
"""


def test_a_plain_script_takes_pictures_before_and_after_the_window_and_runs_once(qapp, tmp_path):
    (script := tmp_path / "script.py").write_text(PICTURES)
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    expected = ["the script begins", "the view is drawn: True", "the same picture: True"]
    assert result.stdout.splitlines() == expected, result.stderr


def test_what_is_not_a_run_is_refused():
    with pytest.raises(workbench.InputError, match="show takes a run"):
        workbench.show("a.microcosm")
