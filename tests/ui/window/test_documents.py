import gc
import signal
import subprocess
import sys
import threading

import numpy as np
import pyopencl as cl
import pytest
from PySide6.QtCore import QMimeData, QUrl
from support.driver import button_named, click, drop, file_named, pixels_of, wait_until
from support.worlds import COMMAND, garden, microcosm, read_csv

import workbench
from workbench.device.device import Device
from workbench.folders import user_folder
from workbench.runs.journal import Journal
from workbench.runs.scenario import Scenario, choose_scenario


def edit(app):
    app.ask(
        lambda open_run: (
            open_run.advance(5),
            open_run.run.edit("add_enval", {"x": 3, "y": 3, "radius": 2}),
            open_run.advance(5),
        )
    )
    return app.run.digest()


def test_a_new_world_from_the_gallery(app):
    def pick_the_pond(gallery):
        items = [gallery.presets.item(line) for line in range(gallery.presets.count())]
        assert all(pixels_of(item.icon().pixmap(200, 150).toImage()).std() > 20 for item in items)
        pond = next(item for item in items if item.text() == "Pond")
        gallery.presets.scrollToItem(pond)
        click(gallery.presets.viewport(), gallery.presets.visualItemRect(pond).center())
        gallery.numbers["width"].setText("5")
        gallery.accept()
        assert "from 8 to 4096" in gallery.problem.text()
        gallery.numbers["width"].setText("50")
        gallery.accept()

    app.will_answer(pick_the_pond)
    app.press("New World")
    wait_until(lambda: app.session.status.scenario.title == "Pond" and app.session.status.tick > 3)
    app.press("play")
    assert app.run.digest() == workbench.new(preset="pond", width=50).step(app.run.tick).digest()


def test_save_then_open_from_the_recent_files_and_by_dropping(app, tmp_path):
    digest, path = edit(app), tmp_path / "R&D <b>é.microcosm"
    app.will_answer(file_named(path.with_suffix("")))
    app.press("Save")
    app.settle()
    assert (workbench.load(path).digest(), app.window.windowTitle()) == (digest, f"{path.name} – Microcosm Workbench")
    assert list(user_folder("journals").iterdir()) == []

    app.press("Reset")
    recent = app.settle().window.recent
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    assert app.run.digest() == digest

    app.press("Reset")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    drop(app.settle().window, data, (100, 100))
    assert app.run.digest() == digest


def test_a_file_that_will_not_open_leaves_the_run_in_place(app, tmp_path):
    digest = edit(app)
    (tmp_path / "a.microcosm").write_text("nonsense")
    app.will_answer(file_named(tmp_path / "a.microcosm"), button_named("Discard"))
    app.press("Open")
    assert ("not a Microcosm Workbench run" in app.message, app.run.digest(), app.session.status.unsaved) == (
        True,
        digest,
        True,
    )


def test_saving_asks_before_it_replaces_a_file_that_another_job_has_changed(app, tmp_path):
    path = tmp_path / "a.microcosm"
    app.ask(lambda open_run: open_run.save(path))
    digest = edit(app)
    workbench.new(width=8, height=8).step(7).save(path)
    for answer, tick in (("Cancel", 7), ("Replace", app.run.tick)):
        app.will_answer(button_named(answer))
        app.window.documents.save()
        app.settle()
        assert workbench.load(path).tick == tick
    assert workbench.load(path).digest() == digest
    app.window.documents.save()
    assert app.settle().message == ""


def test_a_prompt_comes_before_unsaved_work_is_lost(app, tmp_path):
    digest = edit(app)
    app.will_answer(button_named("Cancel"))
    app.press("Reset")
    assert app.run.digest() == digest

    (tmp_path / "folder.microcosm").mkdir()
    app.ask(lambda open_run: setattr(open_run, "path", tmp_path / "folder.microcosm"))
    app.will_answer(button_named("Save"))
    app.window.close()
    assert ("Cannot write" in app.message, app.window.isVisible()) == (True, True)

    app.ask(lambda open_run: setattr(open_run, "path", None))
    app.will_answer(button_named("Save"), file_named(tmp_path / "a.microcosm"))
    app.window.close()
    wait_until(lambda: not app.window.isVisible())
    assert (workbench.load(tmp_path / "a.microcosm").digest(), Journal.abandoned()) == (digest, [])


def test_exports(app, tmp_path):
    digest = edit(app)
    for entry, name in (
        ("Cells as a Table", "cells"),
        ("Fields as Arrays", "fields"),
        ("Statistics as a Table", "statistics"),
        ("Replay", "run"),
    ):
        app.will_answer(file_named(tmp_path / name))
        app.press(entry)
        app.settle()
    assert [int(row["id"]) for row in read_csv(tmp_path / "cells.csv")] == app.run.cells()["id"].tolist()
    assert (np.load(tmp_path / "fields.npz")["enval"] == app.run.channel("enval")).all()
    assert read_csv(tmp_path / "statistics.csv")[0]["seed"] == "garden"
    app.will_answer(file_named(tmp_path / "run.replay"), button_named("Discard"))
    run_number = app.session.status.run_number
    app.press("Open")
    assert (app.run.digest(), app.session.status.run_number != run_number) == (digest, True)


def test_a_scenario_hands_on_the_edits_and_can_repeat_them(app, tmp_path):
    digest = edit(app)

    def repeat_the_last(writer):
        writer.edits.item(2, 2).setText("100")
        writer.accept()

    app.will_answer(repeat_the_last, file_named(tmp_path / "class"))
    app.press("Save as Scenario")
    app.settle()
    run = workbench.new(tmp_path / "class.toml")
    assert run.step(10).digest() == digest
    assert run.step(95).channel("enval")[3, 3] > run.seek(104).channel("enval")[3, 3] + 0.4
    assert len((tmp_path / "class.toml").read_text().splitlines()) < 70


def test_with_no_device_the_window_opens_and_says_why(launch):
    app = launch()
    app.session.open(lambda _: garden(device="abacus"))
    assert "No OpenCL device" in app.message
    assert app.open(garden()).message == ""


def lose_the_device(app, monkeypatch, *, for_good):
    def fail(*_):
        raise cl.Error("gone")

    monkeypatch.setattr(Device if for_good else app.run.device, "note_launch", fail)


def test_a_lost_device_costs_nothing_if_another_works(app, monkeypatch):
    digest = edit(app)
    lose_the_device(app, monkeypatch, for_good=False)
    app.press("Step")
    wait_until(lambda: "rebuilt" in app.message)
    assert app.run.digest() == digest


def test_with_every_device_lost_the_run_can_still_be_saved(app, monkeypatch, tmp_path):
    digest = edit(app)
    with monkeypatch.context() as patch:
        lose_the_device(app, patch, for_good=True)
        app.press("Step")
        wait_until(lambda: "can still be saved" in app.message)
        app.will_answer(file_named(tmp_path / "a.microcosm"))
        app.press("Save")
        app.settle()
    assert workbench.load(tmp_path / "a.microcosm").seek(10).digest() == digest


EDITING_SESSION = """
import sys
sys.path.insert(0, {tests!r})
from PySide6.QtWidgets import QApplication
from workbench.ui.window.app import prepare_qt
prepare_qt(); application = QApplication([])
from support.driver import *
from support.worlds import garden
app = Driver().open(garden())
app.key("b")
for x in (10, 20, 30):
    app.ask(lambda open_run: open_run.advance(40))
    click(app.view, app.at(x, 10))
print(app.run.digest(), flush=True)
app.press("play")
application.exec()
"""


def test_after_kill_9_recovery_holds_every_edit(launch, request):
    program = EDITING_SESSION.format(tests=str(request.config.rootpath / "tests"))
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as session:
        digest = session.stdout.readline().strip()
        assert Journal.abandoned() == []
        session.kill()
    app = launch()
    app.will_answer(button_named("Recover"))
    app.window.documents.offer_recovery(pytest.fail)
    assert (len(app.run.log), app.session.status.unsaved, len(list(user_folder("journals").iterdir()))) == (3, True, 1)
    app.session.seek(120)
    assert app.run.digest() == digest


def test_a_journal_that_will_not_load_is_set_aside_and_kept(launch):
    app, journal, messages = launch(), Journal.begin(garden().history.scenario), []
    (journal.folder / "journal.jsonl").write_text("damaged\n")
    journal.release()
    app.session.failed_to_start.connect(messages.append)
    app.will_answer(button_named("Recover"))
    app.window.documents.offer_recovery(lambda: app.session.open(lambda _: garden()))
    assert (app.run.seed, "It is kept in" in messages[0]) == ("garden", True)
    assert [path.read_text() for path in user_folder("set-aside").glob("*/journal.jsonl")] == ["damaged\n"]


def test_the_command_opens_the_wild_world_already_running(tmp_path):
    with subprocess.Popen(COMMAND, stderr=subprocess.PIPE, text=True) as process:
        # A world is journalled once it has run long enough to be worth keeping.
        wait_until(lambda: process.poll() is not None or list(user_folder("journals").glob("*/checkpoint.microcosm")))
        process.send_signal(signal.SIGTERM)
        assert (process.wait(60), process.stderr.read()) == (0, "")
    (journal,) = Journal.abandoned()
    recovery = journal.recover()
    assert recovery.history.scenario.schedule == choose_scenario(preset="wild").schedule
    assert recovery.tick > 1000


def test_with_no_display_there_is_one_clear_message():
    result = microcosm(DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    assert (result.returncode, result.stderr.count("\n"), "no display" in result.stderr) == (1, 1, True)


def test_saving_or_editing_while_another_world_opens_touches_neither(app, tmp_path):
    digest, path, slow = edit(app), tmp_path / "precious.microcosm", threading.Event()
    app.ask(lambda open_run: open_run.save(path))
    brush = app.panel("Brush")
    app.session.open(lambda _: slow.wait(60) and garden(seed="other"))
    app.press("Save")
    click(brush.to_world)
    slow.set()
    assert (app.run.seed, app.run.log, workbench.load(path).digest()) == ("other", (), digest)
    assert "was not done" in app.message


def test_reset_keeps_the_users_parameters_and_not_the_scheduled_ones(launch):
    schedule = [{"tick": 5, "kind": "set_parameters", "enval_smoothing": 0.5}]
    app = launch(workbench.new(Scenario.from_json({"parameters": {"width": 8, "height": 8}, "edits": schedule})))
    app.ask(lambda open_run: (open_run.advance(9), open_run.run.set(predation=False)))
    app.will_answer(button_named("Discard"))
    app.press("Reset")
    assert (app.run.tick, app.run.parameters["enval_smoothing"], app.run.parameters["predation"]) == (0, 0.18, False)


def test_a_name_with_a_dot_still_gets_its_suffix_and_overwrites_nothing_unasked(app, tmp_path):
    (taken := tmp_path / "dose0.5.microcosm").write_text("precious")
    for answer in ("No", "Yes"):
        assert taken.read_text() == "precious"
        app.will_answer(file_named(tmp_path / "dose0.5"), button_named(answer))
        app.press("Save As")
        app.settle()
    assert workbench.load(taken).seed == "garden"


def test_a_pause_while_a_world_is_being_prepared_holds_once_it_opens(app):
    prepared = threading.Event()
    app.session.open(lambda _: prepared.wait() and garden(), play=True)
    app.session.play(False)
    prepared.set()
    wait_until(lambda: app.session.is_idle or app.session.playing)
    assert not app.session.playing
    assert app.run.tick == 0


def test_garbage_is_collected_on_the_windows_thread_and_on_no_other(app):
    threads = set()
    gc.callbacks.append(note := lambda *_: threads.add(threading.current_thread()))
    try:
        litter = app.ask(lambda _: [[] for _ in range(100_000)])
        wait_until(lambda: threads and litter)
    finally:
        gc.callbacks.remove(note)
    assert threads == {threading.main_thread()}
