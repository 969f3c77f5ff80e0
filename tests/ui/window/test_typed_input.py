"""What is typed takes effect or is refused, whether or not Enter was pressed."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from support.driver import button_named, choose, click, file_named, pause, type_into, wait_until
from support.lively import lively
from workbench.ui.documents.gallery import Gallery
from workbench.ui.documents.scenario_writer import ScenarioWriter
from workbench.ui.window.video import VideoDialog

import workbench


def shortcut(keys):
    """With the focus left where it is."""
    combination = QKeySequence(keys)[0]
    QTest.keyClick(QApplication.focusWindow(), combination.key(), combination.keyboardModifiers())


def parameter(app, name):
    return app.panel("Parameters").rows[name].input


def shown(dialog):
    dialog.show()
    wait_until(dialog.isActiveWindow)
    return dialog


@pytest.mark.parametrize("how", ["shortcut", "toolbar"])
def test_a_save_holds_the_value_that_was_being_typed(app, tmp_path, how):
    type_into(parameter(app, "anabolase_rate").line, "0.25", enter=False)
    app.will_answer(file_named(path := tmp_path / "run.microcosm"))
    if how == "shortcut":
        shortcut("Ctrl+S")
    else:
        app.press("Save")
    app.settle()
    assert workbench.load(path).parameters["anabolase_rate"] == 0.25


def test_a_dialog_knows_of_the_value_that_was_being_typed(app):
    type_into(parameter(app, "anabolase_rate").line, "0.25", enter=False)
    listed = []
    app.will_answer(lambda dialog: (listed.append(dialog.edits.item(2, 0).text()), dialog.reject()))
    app.press("Save as Scenario")
    app.settle()
    assert "0.25" in listed[0]


def test_save_as_scenario_names_what_it_leaves_out(app):
    app.ask(lambda open_run: (open_run.advance(10), open_run.run.edit("kill", [205]), open_run.run.seek(5)))
    type_into(parameter(app, "width").line, "48")
    advice = []
    app.will_answer(lambda dialog: (advice.append(dialog.advice.text()), dialog.reject()))
    app.press("Save as Scenario")
    app.settle()
    assert "after tick 5 are left out, and there are 1. What waits for a new world is left out: width." in advice[0]


def test_reset_takes_the_waiting_values_and_the_one_being_typed(app):
    type_into(parameter(app, "width").line, "48")
    type_into(parameter(app, "anabolase_rate").line, "0.25", enter=False)
    app.will_answer(button_named("Discard"))
    shortcut("Ctrl+R")
    assert [app.run.history.scenario.parameters[name] for name in ("width", "anabolase_rate")] == [48, 0.25]


def test_a_new_world_with_these_takes_the_toolbars_seed(app):
    type_into(app.window.toolbar.seed, "another", enter=False)
    type_into(parameter(app, "width").line, "48")
    click(app.settle().panels["Parameters"].restart)
    assert (app.run.seed, app.run.parameters["width"]) == ("another", 48)


def test_a_refused_value_stops_a_new_start(app):
    run_number, panel = app.session.status.run_number, app.panel("Parameters")
    type_into(parameter(app, "width").line, "48")
    type_into(parameter(app, "height").line, "tall", enter=False)
    shortcut("Ctrl+R")
    assert "Height must be" in app.message
    click(panel.restart)
    assert (app.settle().session.status.run_number, "height must be" in panel.problem.text()) == (run_number, True)


def test_escape_gives_up_what_is_being_typed(app):
    line = parameter(app, "anabolase_rate").line
    before = line.text()
    type_into(line, "0.25", enter=False)
    shortcut("Esc")
    assert (app.run.log, line.text(), app.view.hasFocus()) == ((), before, True)


def test_a_typed_tick_is_gone_to_before_a_fork(app):
    app.ask(lambda open_run: open_run.advance(30))
    type_into(app.window.timeline.tick, "10", enter=False)
    shortcut("Ctrl+K")
    assert (app.run.tick, len(app.run.history.branches)) == (10, 2)


def test_typing_in_a_form_survives_the_answer_to_the_last_field(launch):
    app = launch(workbench.new(model="atoms", preset="ingestion"))
    panel = app.panel("Reactions")
    type_into(panel.form.inputs["name"].line, "first", enter=False)
    type_into(panel.form.inputs["delay"].line, "3", enter=False)
    app.settle()
    click(panel.rules.add)
    assert [app.run.parameters["rules"][0][name] for name in ("name", "delay")] == ["first", 3]


def test_a_refused_goal_does_not_start_the_experiment(launch):
    panel = launch(workbench.new(model="atoms")).panel("Experiment")
    type_into(panel.goal, "2,5", enter=False)
    click(panel.go)
    assert (panel.task.running, "generations must be" in panel.problem.text()) == (False, True)


def test_the_gallery_keeps_a_typed_seed_and_size_for_another_preset(app):
    gallery = shown(Gallery(app.window, "microcosm"))
    type_into(gallery.seed, "mine", enter=False)
    type_into(gallery.numbers["width"], "64", enter=False)
    gallery.models.setCurrentIndex(1)
    gallery.accept()
    assert (gallery.answer.model.name, gallery.answer.seed, gallery.answer.parameters["width"]) == (
        "plants",
        "mine",
        64,
    )


def test_enter_in_a_scenarios_table_keeps_the_tick_and_a_blank_one_is_refused(app):
    dialog = shown(ScenarioWriter(app.window, app.session.status))
    dialog.edits.item(0, 1).setText("")
    dialog.accept()
    assert dialog.problem.text() == "row 1: give the tick at which the edit is made"
    dialog.edits.editItem(dialog.edits.item(0, 1))
    type_into(dialog.edits.findChild(QLineEdit), "1,000")
    dialog.accept()
    assert dialog.answer.schedule[0].tick == 1000


def test_a_video_keeps_its_typed_size_and_refuses_a_name_of_another_format(app, tmp_path):
    app.ask(lambda open_run: open_run.advance(30))
    dialog = shown(VideoDialog(app.window, app.view, app.session.status, afterwards=True))
    type_into(dialog.inputs["width"].line, "320", enter=False)
    choose(dialog.framing, "What the view shows")
    assert dialog.inputs["width"].value() == 320
    app.will_answer(file_named(tmp_path / "run.gif"))
    dialog.accept()
    assert "ends in .gif, but the format is MP4" in dialog.problem.text()
    dialog.inputs["ticks per frame"].set_value(31)
    dialog.accept()
    assert "ticks per frame is more than the 30 ticks" in dialog.problem.text()
    dialog.reject()


def test_a_specimen_is_renamed_by_a_click_on_another(app):
    shelf = app.panel("Specimens").shelf
    shelf.editItem(shelf.item(0))
    type_into(shelf.findChild(QLineEdit), "Zed", enter=False)
    click(shelf.viewport(), shelf.visualItemRect(shelf.item(1)).center())
    pause(0.05)
    names = [shelf.item(place).data(Qt.ItemDataRole.UserRole) for place in range(shelf.count())]
    assert (names, shelf.currentItem().text()) == (["Armoured", "Predator", "Zed"], "Armoured")


def test_edit_all_selected_does_not_stay_on_where_it_is_not_shown(app):
    click((inspector := app.panel("Inspector")).whole_selection)
    app.open(workbench.new(lively("atoms")))
    assert (inspector.whole_selection.isVisible(), inspector.whole_selection.isChecked()) == (False, False)


def test_pause_on_keeps_its_value_when_the_world_starts_again(app):
    type_into(app.panel("Pause on").value.line, "25")
    app.press("Reset")
    assert app.panel("Pause on").value.value() == 25
