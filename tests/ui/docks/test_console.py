"""The Console works on the open run, and nothing that goes wrong in it costs the user anything."""

import sys

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.driver import button_named, click, file_named, wait_until
from support.worlds import garden, python
from workbench.ui.docks import console

import workbench
from workbench.folders import user_folder


class Typist:
    def __init__(self, app):
        self.app = app
        app.key("Ctrl+J")
        self.panel = app.panels["Console"]
        wait_until(lambda: self.panel.widget)
        self.editor = self.panel.widget.editor
        self.panel.widget.clear()

    def press(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(self.app.window.windowHandle(), key, modifiers)

    def begin(self, code):
        self.panel.widget.clear()
        self.panel.widget.execute(code)

    def output(self):
        wait_until(lambda: self.panel.command is None)
        self.app.settle()
        lines = self.editor.toPlainText().splitlines()
        return "\n".join(line for line in lines if not line.lstrip().startswith(("In [", "...:")))

    def do(self, code):
        self.begin(code)
        return self.output()


@pytest.fixture
def typist(app):
    return Typist(app)


def test_a_typed_edit_is_logged_and_ctrl_z_takes_it_back(app, typist):
    before = app.run.digest()
    assert typist.editor.hasFocus()
    for line in ("for tile in (205, 206):", "run.edit('kill', [tile])", ""):
        QTest.keyClicks(typist.editor, line)
        typist.press(Qt.Key.Key_Return)
    assert typist.output() == ""
    assert ([entry.edit.kind for entry in app.run.log], app.session.status.unsaved) == (["kill", "kill"], True)
    assert app.window.status_line.counts.text() == "18 cells"
    for _ in range(2):
        typist.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        app.settle()
    assert app.run.digest() == before


def test_the_run_works_as_in_a_script(app, typist, tmp_path):
    assert typist.do("seen = []; run.step(30, lambda done, total: seen.append(done)).tick, seen[-1]") == "(30, 30)"
    assert (
        typist.do("isinstance(run, workbench.Run), run.engine.tick, len(workbench.chronicle(run))") == "(True, 30, 1)"
    )
    typist.do(f"workbench.save_replay(run, {str(tmp_path / 'a.replay')!r})")
    assert workbench.replay(tmp_path / "a.replay").digest() == app.run.digest() == garden().step(30).digest()
    assert "Advances" in typist.do("help(run.step)")
    QTest.keyClicks(typist.editor, "run.dig")
    typist.press(Qt.Key.Key_Tab)
    assert typist.panel.widget.input_buffer == "run.digest"


def test_every_kind_of_error_is_shown_and_keeps_the_run_and_the_names(app, typist):
    typist.do("kept = 7; run.edit('kill', [205])")
    digest = app.run.digest()
    for code, words in {
        "1 / 0": "ZeroDivisionError",
        "1 +* 2": "SyntaxError",
        "run.edit('kil')": "did you mean kill",
        "run.step(1, 2, 3)": "TypeError",
        "run.tick = 5": "cannot be assigned",
        "exit()": "File → Quit",
        "input()": "cannot ask for input",
        "def f(): f()\nf()": "RecursionError",
        "workbench.show(run)": "main thread",
        "print('<b>')": "<b>",
    }.items():
        assert words in typist.do(code), code
    assert (typist.do("kept"), app.run.digest(), app.message) == ("7", digest, "")


def test_during_an_endless_loop_the_edits_are_journalled_and_the_run_can_be_saved(app, typist, tmp_path):
    typist.begin("run.edit('kill', [205])\nwhile True: print('again')")
    wait_until(lambda: app.session.status.undo and "again" in typist.editor.toPlainText())
    assert ["kill" in path.read_text() for path in user_folder().rglob("journal.jsonl")] == [True]
    typist.press(Qt.Key.Key_B)
    app.will_answer(file_named(tmp_path / "a.microcosm"))
    typist.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    wait_until(lambda: not app.session.status.unsaved)
    click(typist.panel.stop)
    assert typist.output().endswith("Stopped.")
    assert (workbench.load(tmp_path / "a.microcosm").digest(), app.view.tool) == (app.run.digest(), "select")


@pytest.mark.parametrize("code", ["run.step(10**9)", "while True: run.step(3).edit('add_enval', amount=0.01)"])
def test_ctrl_c_stops_at_a_whole_tick_and_a_whole_edit(app, typist, code):
    typist.begin(code)
    wait_until(lambda: app.session.worker.open_run.run.tick > 20)
    typist.press(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert typist.output() == "Stopped."
    plain = garden()
    for entry in app.run.log:
        plain.step(entry.tick - plain.tick).apply(entry.edit)
    assert plain.step(app.run.tick - plain.tick).digest() == app.run.digest()


def test_an_endless_statistic_is_stopped_on_the_workers_thread(app, typist):
    typist.begin("spun = []\ndef spin(world):\n    while True: spun[:] = [1]\nrun.track({'spin': spin}); run.step(50)")
    wait_until(lambda: typist.panel._interpreter.namespace.get("spun"))
    click(typist.panel.stop)
    assert typist.output().endswith("Stopped.")
    typist.do("run.track({'spin': None})")
    assert typist.do("run.seek(60).digest()") == repr(garden().step(60).digest())


def test_code_that_will_not_stop_is_left_behind(app, typist, monkeypatch):
    monkeypatch.setattr(console, "SECONDS_TO_OBEY", 0.1)
    typist.do("import threading; gate = threading.Lock(); gate.acquire()")
    typist.begin("print('waiting'); gate.acquire(); run.edit('kill')")
    stuck = typist.panel.command
    wait_until(lambda: "waiting\n" in typist.editor.toPlainText())
    click(typist.panel.stop)
    assert "left behind" in typist.output()
    assert typist.do("gate.release(); run.tick") == "0"
    wait_until(lambda: not stuck.is_alive())
    assert app.run.log == ()


def test_run_is_whichever_world_is_open_but_a_command_keeps_to_its_own(app, typist):
    typist.begin("while True: run.edit('add_enval', amount=0.001)")
    wait_until(lambda: app.session.status.undo)
    app.session.open(lambda _: garden(seed="other"))
    assert "another world was opened meanwhile" in typist.output()
    assert typist.do("run.seed, run.log") == "('other', ())"


def test_it_opens_no_socket_and_gives_the_streams_back_even_if_closed_in_a_loop(app):
    process, stdout = psutil.Process(), sys.stdout
    before = process.net_connections("all"), process.children()
    typist = Typist(app)
    typist.begin("while True: run.edit('add_enval', amount=0.001)")
    wait_until(lambda: app.session.status.undo)
    assert (process.net_connections("all"), process.children()) == before
    app.will_answer(button_named("Discard"))
    app.window.close()
    wait_until(lambda: not app.window.isVisible())
    assert sys.stdout is stdout


def test_a_launch_imports_none_of_it():
    program = """
import sys
from PySide6.QtCore import QTimer
from workbench.ui.window.app import show_window
show_window(lambda window: QTimer.singleShot(100, lambda: (print(*sys.modules), window.leave())))
"""
    loaded = set(python(program).stdout.split())
    assert "workbench.ui.docks.console" in loaded
    assert loaded & {"qtconsole", "pygments", "traitlets", "matplotlib"} == set()


def test_spaces_typed_during_a_command_leave_its_output_in_sight(typist):
    typist.begin("print('line\\n' * 60 + 'the answer'); print('and more')\nwhile True: run.tick\n")
    wait_until(lambda: "and more\n" in typist.editor.toPlainText())
    QTest.keyClicks(typist.editor, "   ")
    typist.press(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    typist.output()
    shown = typist.editor.toPlainText()[typist.editor.firstVisibleBlock().position() :]
    assert "the answer" in shown
    assert typist.editor.viewport().rect().contains(typist.editor.cursorRect())


def test_what_is_typed_during_a_command_waits_at_the_next_prompt(typist):
    typist.begin("import threading; go = threading.Event(); print('waiting'); go.wait(60)")
    wait_until(lambda: "waiting\n" in typist.editor.toPlainText())
    QTest.keyClicks(typist.editor, "6 * 8")
    typist.press(Qt.Key.Key_Backspace)
    QTest.keyClicks(typist.editor, "7")
    typist.press(Qt.Key.Key_Return)
    typist.panel._interpreter.namespace["go"].set()
    assert "42" not in typist.output()
    assert typist.panel.widget.input_buffer == "6 * 7"
    typist.press(Qt.Key.Key_Return)
    assert "42" in typist.output()
