"""What the window shows while the worker is held up, how long messages stay, and closing in the middle of work."""

import threading

import pytest
from support.driver import click, pause, pixels_of, wait_until
from support.lively import lively
from workbench.ui.session.open_run import OpenRun
from workbench.ui.window import notices

import workbench
from workbench.runs.journal import Journal


class Compiler:
    """Stands for a call into the driver that nothing can interrupt."""

    def __init__(self):
        self.begun, self.may_end, self.ended = threading.Event(), threading.Event(), False

    def compile(self):
        self.begun.set()
        self.may_end.wait(30)
        self.ended = True


@pytest.fixture
def compiler(app):
    yield (made := Compiler())
    made.may_end.set()


def test_a_change_of_model_shows_progress_and_nothing_of_the_old_world(app, compiler, monkeypatch):
    frames, window, histogram = OpenRun.frames, app.window, app.panel("Histogram")
    monkeypatch.setattr(OpenRun, "frames", lambda *given: (compiler.compile(), frames(*given))[1])
    app.session.open(lambda _: workbench.new(lively("plants")))
    wait_until(lambda: compiler.begun.is_set() and window.first_wait.isVisible())
    pause(0.2)
    on_screen = pixels_of(window.screen().grabWindow(app.view.winId()).toImage())
    assert (on_screen == on_screen[0, 0]).all()
    assert "20 cells" not in window.status_line.counts.text() + histogram.note.text()
    compiler.may_end.set()
    wait_until(lambda: app.view.frame and not window.first_wait.isVisible())


def test_an_error_stays_until_the_user_has_done_something_else(app):
    click(app.panel("Brush").to_selection)
    assert "No living cell is selected" in app.message
    app.panel("Parameters")
    assert "No living cell is selected" in app.message
    click(app.panel("Brush").to_world)
    assert app.message == ""
    click(app.panel("Brush").to_selection)
    app.settle().press("Fit")
    assert app.message == ""


def test_news_is_not_swept_away_before_it_can_be_read(app, monkeypatch):
    monkeypatch.setattr(notices, "SECONDS_TO_READ_A_NOTICE", 1000)
    for news in ("one thing", "another"):
        app.session.worker.tell(news)
    app.settle().press("Step")
    assert app.message == "One thing\nAnother"
    monkeypatch.setattr(notices, "SECONDS_TO_READ_A_NOTICE", 0)
    wait_until(lambda: not app.message)


@pytest.mark.parametrize("keep_journal", [False, True])
def test_leaving_does_not_wait_for_a_compiler_and_settles_the_journal(app, compiler, keep_journal):
    app.ask(lambda open_run: open_run.run.edit("kill", [205]))
    app.session.open(lambda _: compiler.compile() or workbench.new(lively("plants")))
    wait_until(compiler.begun.is_set)
    app.window.leave(keep_journal=keep_journal)
    journals = Journal.abandoned()
    assert (compiler.ended, len(journals)) == (False, int(keep_journal))
    for journal in journals:
        journal.release()


def test_closing_is_not_queued_behind_a_compiler(app, compiler):
    app.session.open(lambda _: compiler.compile() or workbench.new(lively("plants")))
    wait_until(compiler.begun.is_set)
    app.window.close()
    wait_until(lambda: not app.window.isVisible())
    assert not compiler.ended


def test_leaving_waits_for_a_save(app, compiler, tmp_path):
    app.session.do(lambda open_run: compiler.compile() or open_run.save(tmp_path / "run.microcosm"))
    (timer := threading.Timer(1.5, compiler.may_end.set)).start()
    app.window.leave()
    timer.join()
    assert workbench.load(tmp_path / "run.microcosm").seed == "garden"


def test_warming_up_asks_for_the_models_device_but_opens_no_world_and_reports_no_fault(launch):
    app, asked = launch(), []

    def refuse(model):
        asked.append(model.name)
        raise workbench.DeviceError("no device will do")

    app.session.warm_up("plants")
    wait_until(lambda: app.session.is_idle)
    app.session.devices.choose = refuse
    app.session.warm_up("atoms")
    wait_until(lambda: asked and app.session.is_idle)
    assert (asked, app.session.status, app.message) == (["atoms"], None, "")
