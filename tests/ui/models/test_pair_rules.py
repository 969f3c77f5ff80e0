"""The rule editor, the brush and the neighbours."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from support.driver import button_named, choose, click, drag, file_named, pause, type_into, wait_until

import workbench
from workbench.models.pair_rules.parameters import type_labels
from workbench.models.pair_rules.stored import EarlierRule
from workbench.models.pair_rules.tabulating import tabulate


@pytest.fixture
def app(launch):
    return launch(workbench.new(model="pair-rules", preset="contact", width=40, height=32))


def retype(panel, old, new):
    panel.code.setFocus()
    QTest.keyClick(panel.code, Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    assert panel.code.find(old)
    QTest.keyClicks(panel.code, new)


def named(name):
    def answer(dialog):
        dialog.findChild(QLineEdit).setText(name)
        dialog.accept()

    return answer


def test_an_edit_applies_while_it_runs_and_is_undone(app):
    panel, original = app.panel("Rule"), app.run.parameters["rule"]
    app.press("play")
    retype(panel, "0.38", "1")
    QTest.keyClick(panel.code, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    wait_until(lambda: app.session.status.log and app.session.status.tick > app.session.status.log[0].tick + 3)
    app.press("play")
    assert (app.run.statistics()["share_1"] < 0.1, panel.state.text()) == (True, "This rule is running.")
    app.press("undo")
    assert app.run.parameters["rule"] == panel.code.toPlainText() == original


@pytest.mark.parametrize(
    ("old", "new", "line", "problem"), [("[1, 1]", "[1, 5]", 13, "can return 5"), ("== 0)", "== 0", 12, ") is missing")]
)
def test_a_faulty_edit_is_shown_at_its_line_and_the_last_good_rule_runs_on(app, old, new, line, problem):
    retype(panel := app.panel("Rule"), old, new)
    click(panel.apply)
    assert (app.run.log, panel.code.faulty_line, problem in panel.problem.text()) == ((), line, True)
    assert new in panel.code.toPlainText()


def test_a_condition_that_is_never_true_is_named_below_the_code(app):
    retype(panel := app.panel("Rule"), "== 0)", "== 2)")
    click(panel.apply)
    app.settle()
    assert panel.state.text() == "This rule is running, but the condition on line 12 is never true."


def test_the_code_is_highlighted(app):
    document = app.panel("Rule").code.document()
    spans = [(span.start, span.length) for span in document.findBlockByNumber(4).layout().formats()]
    assert (document.findBlockByNumber(4).text(), spans) == ("var mortality = 0.38;", [(0, 3), (16, 4)])


def test_a_saved_rule_is_in_the_chooser_from_then_on(app, launch):
    retype(panel := app.panel("Rule"), "0.38", "0.2")
    app.will_answer(named("Gentle"))
    click(panel.save)
    retype(app.panel("Rule"), "0.2", "0.25")
    click(panel.save)
    assert (app.run.log[-1].edit.arguments["rule"], panel.chooser.currentText()) == (panel.code.toPlainText(), "Gentle")
    later = launch(workbench.new(model="pair-rules", width=8, height=8))
    choose(later.panel("Rule").chooser, "Gentle")
    assert "= 0.25;" in later.settle().run.parameters["rule"]


def test_changes_that_were_never_applied_outlive_the_window(app, launch):
    retype(app.panel("Rule"), "0.38", "0.1 +")
    app.window.leave()
    assert "0.1 +;" in launch(workbench.new(model="pair-rules", width=8, height=8)).panel("Rule").code.toPlainText()


def test_other_types_need_init(app):
    retype(panel := app.panel("Rule"), "[0, 1]", "[0, 0, 1]")
    retype(panel, "x[0] == 0", "x[0] != 1")
    click(panel.apply)
    assert (app.run.log, "needs a new world" in panel.problem.text()) == ((), True)
    click(panel.init)
    assert (app.settle().run.statistics()["share_2"], app.panel("Neighbours").table.item(2, 0).text()) == (1, "100%")


def test_a_type_is_named_and_painted(app):
    panel = app.panel("Rule")
    panel.tabs.setCurrentIndex(1)
    type_into(panel.types[0][0].line, "<b>ash")
    app.settle()
    choose(app.panel("Brush").forms["paint"].inputs["type"].combo, "<b>ash")
    app.key("B")
    drag(app.view, app.at(10, 10), app.at(20, 10))
    assert (app.run.channel("type")[10, 10:21].any(), "// type 0: <b>ash #000000" in panel.code.toPlainText()) == (
        False,
        True,
    )
    assert (app.colour_at(15, 10), app.colour_at(30, 25)) == ((0, 0, 0), (255, 255, 255))


def test_a_rule_file_opens_from_the_file_menu(app, tmp_path):
    (tmp_path / "mine.js").write_text("function proportion(){return [1,1,1]}\nfunction algorithm(x){return [2,2]}")
    app.run.edit("paint", type=0)
    app.will_answer(file_named(tmp_path / "mine.js"), button_named("Discard"))
    app.press("Open")
    wait_until(lambda: app.session.status.scenario.title == "mine")
    assert "return [2,2]" in app.panels["Rule"].code.toPlainText()


def test_a_rule_that_was_still_being_checked_leaves_another_model_alone(app):
    panel = app.panel("Rule")
    app.session.open(lambda _: workbench.new(model="atoms"))
    panel.init.click()
    assert (app.run.model.name, app.message) == ("atoms", "")


def test_a_rule_of_ones_own_is_unsaved_work_after_each_init_and_a_built_in_one_is_not(app):
    panel = app.panel("Rule")
    retype(panel, "0.38", "0.2")
    for _ in range(2):
        run_number = app.session.status.run_number
        click(panel.init)
        wait_until(lambda run_number=run_number: app.session.status.run_number != run_number)
        assert ("0.2" in app.run.parameters["rule"], app.session.status.unsaved) == (True, True)
    app.will_answer(button_named("Discard"))
    choose(panel.chooser, "War")
    wait_until(lambda: "battle" in app.session.status.parameters["rule"])
    assert not app.session.status.unsaved


@pytest.mark.parametrize(("preset", "types"), [("chain", 4), ("pasture", 5)])
def test_the_shares_legend_covers_no_curve_and_the_pause_suggests_a_share(launch, preset, types):
    app = launch(workbench.new(model="pair-rules", preset=preset, width=32, height=32).step(50))
    item = app.panel("Time series").plots[0].plot.item
    legend = item.legend.sceneBoundingRect()
    assert len(item.legend.items) == types
    assert item.sceneBoundingRect().contains(legend)
    assert legend.bottom() <= item.getViewBox().sceneBoundingRect().top()
    assert app.panel("Pause on").value.value() == 0.5


def test_a_world_that_opens_behind_a_dialog_waits_for_it_and_is_not_given_its_answer(app):
    panel, chain = app.panel("Rule"), workbench.new(model="pair-rules", preset="chain", width=8, height=8)
    panel.tabs.setCurrentIndex(1)
    rule = chain.parameters["rule"]

    def answer_late(dialog):
        app.session.open(lambda _: chain)
        wait_until(lambda: app.session.worker.status.parameters["rule"] == rule)
        pause(0.1)
        dialog.setCurrentColor("#123456")
        dialog.accept()

    app.will_answer(answer_late)
    click(panel.types[0][1].button)
    assert (app.run.parameters["rule"], panel.code.toPlainText()) == (rule, rule)


def test_a_types_colour_is_picked_in_a_dialog(app):
    panel = app.panel("Rule")
    panel.tabs.setCurrentIndex(1)
    app.will_answer(lambda dialog: (dialog.setCurrentColor("#123456"), dialog.accept()))
    click(panel.types[1][1].button)
    assert type_labels(app.run.parameters)[1].colour == "#123456"


def test_the_reason_for_a_refusal_stays_when_the_rule_is_applied_at_once_and_goes_with_the_text(app, qtbot):
    retype(panel := app.panel("Rule"), "[0, 1]", "[0, 1, 1]")
    with qtbot.waitSignal(panel.code.paused):
        panel.code.textCursor().insertText(" ")
        QTest.keyClick(panel.code, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    app.settle()
    panel.code.paused.emit()  # in case the pause came before the refusal
    assert panel.problem.text().endswith("3 types and this world has 2, so it needs a new world: press Init")
    with qtbot.waitSignal(panel.code.paused):
        retype(panel, "[0, 1, 1]", "[0, 1]")
    assert panel.problem.text() == ""


def test_a_rule_that_was_misread_says_so_keeps_its_table_when_renamed_and_is_mended_by_apply(launch):
    source = "function proportion() { return [1, 1] }\nfunction algorithm(x) { return [parseInt('0x1') ?? 0, 0] }"
    misread = EarlierRule.of(source, tabulate(source.replace("'0x1'", "0")))
    app = launch(workbench.new(model="pair-rules", rule=misread, width=16, height=16))
    panel = app.panel("Rule")
    panel.tabs.setCurrentIndex(1)
    type_into(panel.types[0][0].line, "ash")
    assert (app.settle().run.table("outcomes")["new_actor"].max(), "0.2.0 misread" in panel.state.text()) == (0, True)
    click(panel.apply)
    assert (app.settle().run.table("outcomes")["new_actor"].min(), panel.state.text()) == (1, "This rule is running.")
    app.press("undo")
    assert (app.settle().run.table("outcomes")["new_actor"].max(), "0.2.0 misread" in panel.state.text()) == (0, True)


def outcomes_in(panel):
    panel.tabs.setCurrentWidget(panel.outcomes)
    table = panel.outcomes.table
    return [[table.item(line, place).text() for place in range(4)] for line in range(table.rowCount())]


def test_a_newcomer_writes_a_rule_from_the_template_and_sees_its_outcomes(app):
    click((panel := app.panel("Rule")).new)
    assert outcomes_in(app.settle().panel("Rule")) == [["moss, empty", "any", "moss, moss", "0.5"]]
    panel.tabs.setCurrentWidget(panel.code)
    for line in ("if (place", "    return [EMPTY", "}"):
        retype(panel, f"// {line}", line)
    retype(panel, "other == EMPTY", "other == EMPTY && place.dy == -1")
    click(panel.apply)
    app.settle()
    assert ["moss, moss", "6 to 8 moss around", "empty, moss", "1"] in outcomes_in(panel)
    assert ["moss, empty", "dy is −1\n0 to 5 moss around", "moss, moss", "0.5"] in outcomes_in(panel)
    app.press("undo")
    app.settle()
    assert len(outcomes_in(panel)) == 1


def test_reading_a_third_item_of_the_pair_is_refused_at_its_line(app):
    retype(panel := app.panel("Rule"), "x[0] == 0", "x[2] == 0")
    for button in (panel.apply, panel.init):
        click(button)
        assert ("x[2]" in app.run.parameters["rule"], panel.code.faulty_line) == (False, 12)
        assert "x[2] does not exist" in panel.problem.text()


def test_a_built_in_rule_brings_its_walls_and_the_brush_stops_at_them(app):
    choose(app.panel("Rule").chooser, "Falling sand")
    wait_until(lambda: app.session.status.parameters["walls"])
    choose(app.settle().panel("Brush").forms["paint"].inputs["type"].combo, "stone")
    app.key("B")
    drag(app.view, app.at(10, 95), app.at(20, 95))
    stone = app.run.channel("type") == 3
    assert (stone[-2:, 10:21].all(), stone[:48].any(), app.at(10, 95)[1] > app.at(10, 0)[1]) == (True, False, True)
    app.will_answer(button_named("Discard"))
    choose(app.panel("Rule").chooser, "Epidemic with travel")
    wait_until(lambda: app.session.status.parameters["mixing"])
    assert not app.run.parameters["walls"]


def test_walls_are_ticked_in_the_parameters(app):
    panel = app.panel("Parameters")
    wait_until(lambda: "walls" in panel.rows)
    panel.rows["walls"].input.box.click()
    click(panel.restart)
    wait_until(lambda: app.session.status.parameters["walls"])
    assert not app.settle().view.camera.lattice.wraps
