import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from support.driver import button_named, click, drag, file_named, pause, type_into, wait_until

import workbench
from workbench.runs.lessons import Lesson, View
from workbench.runs.scenario import Scenario, read_scenario

SMALL = {"model": "pair-rules", "parameters": {"width": 32, "height": 32}}


def tiles_across(app):
    return app.view.camera.view[0] / app.view.camera.scale


def click_link(app, words):
    page = app.panels["Notes"].page
    cursor = page.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    page.setTextCursor(cursor)
    page.ensureCursorVisible()
    click(page.viewport(), page.cursorRect(cursor).center())
    wait_until(lambda: not app.settle().session.playing)


def test_a_student_follows_a_lesson(launch):
    app = launch()
    app.press("lesson-pair-rules-epidemic")
    wait_until(lambda: app.session.status is not None)
    notes = app.settle().panels["Notes"]
    assert (app.run.tick, notes.visibleRegion().isEmpty()) == (0, False)
    assert notes.page.toPlainText().startswith("Epidemics and herd immunity\nEach square is a person")
    click_link(app, "Look closely")
    assert tiles_across(app) == pytest.approx(40)
    click_link(app, "Run to tick 500")
    assert (app.run.tick, app.view.camera.zoom) == (500, 1)

    slider = notes.sliders.sliders["rule.transmission"]
    middle = slider.height() / 2
    drag(slider, (slider.width() / 2, middle), (slider.width() * 0.7, middle), (slider.width() - 1, middle))
    assert ("transmission = 1;" in app.run.parameters["rule"], len(app.run.log)) == (True, 1)
    app.press("undo")
    app.settle()
    assert slider.reading.text() == "0.5"

    place = notes.page.verticalScrollBar().value()
    QTest.keyClick(notes.sliders.sliders["rule.vaccinated"], Qt.Key.Key_End)
    wait_until(lambda: app.session.status.tick == 0)
    assert app.run.statistics()["share_3"] == pytest.approx(0.9, abs=0.02)
    assert (notes.page.verticalScrollBar().value(), app.message) == (place, "")

    rows = app.panel("Parameters").rows
    type_into(rows["rule.waning"].input.line, "0.03")
    assert "waning = 0.03;" in app.run.parameters["rule"]
    assert notes.sliders.sliders["rule.waning"].reading.text() == "0.03"


def test_a_lesson_chooses_the_plots_only_for_itself_and_slides_a_number_of_a_genome(launch):
    app = launch()
    app.press("lesson-morphogenesis-pattern")
    wait_until(lambda: app.session.status is not None)
    series = app.settle().panels["Time series"]
    assert series.described() == (("type_2",),)
    app.panel("Parameters").scroller.verticalScrollBar().setValue(200)
    QTest.keyClick(app.panels["Notes"].sliders.sliders["genome.morphogens.0.decay"], Qt.Key.Key_Right)
    wait_until(lambda: app.session.status.parameters["genome"]["morphogens"][0]["decay"] == 0.25)
    assert app.panel("Parameters").rows["genome.morphogens.0.decay"].input.line.text() == "0.25"
    assert series.described() == (("type_2",),)
    app.open(workbench.new(model="morphogenesis", preset="spots"))
    assert series.described() != (("type_2",),)


def test_a_handout_shows_its_words_as_text_and_loads_nothing(launch, tmp_path):
    picture = QImage(40, 40, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.red)
    picture.save(path := str(tmp_path / "red.png"))
    notes = f'![a]({path}) ![]({path})\n\n<img src="{path}">\n\n[a file]({path}) and [a colouring](#tiles=lost)'
    handout = SMALL | {"title": "2 * 3 <b>*", "description": "[not](a link)", "notes": notes}
    app = launch(workbench.new(Scenario.from_json(handout)))
    page = app.panels["Notes"].page
    assert page.toPlainText().startswith("2 * 3 <b>*\n[not](a link)\n[picture]")
    assert "<img" not in page.toHtml()
    click_link(app, "a file")
    assert "can link only to a tick" in app.message
    click_link(app, "a colouring")
    assert "'lost'" in app.message
    assert page.source().isEmpty()


def test_the_overview_has_one_button_for_the_notes_with_or_without_the_welcome(launch):
    app = launch(workbench.new(model="pair-rules", preset="contact", width=32, height=32))
    overview = app.panel("Overview")
    click(overview.welcome.dismiss)
    assert (overview.notes.isVisible(), overview.welcome.notes.isVisible()) == (True, False)
    app.press("Welcome")
    assert (overview.notes.isVisible(), overview.welcome.notes.isVisible()) == (False, True)


def test_a_teacher_writes_notes_which_stay_with_the_run_a_restart_and_a_scenario(launch, tmp_path):
    app = launch(workbench.new(model="pair-rules", preset="contact", width=32, height=32))
    assert app.window.docks.docks["notes"].isHidden()
    click(app.panel("Overview").welcome.notes)
    notes = app.settle().panels["Notes"]
    pause(0.1)
    app.view.colour_tiles("same_neighbours")
    app.view.zoom(4)
    across = tiles_across(app)

    def write(editor):
        editor.notes.setPlainText("Predict first. ")
        editor.link.click()
        editor.settings.setPlainText('[[sliders]]\nparameter = "rule.mortalty"\nfrom = 0\nto = 1')
        editor.accept()
        assert "did you mean rule.mortality" in editor.problem.text()
        editor.settings.setPlainText(editor.settings.toPlainText().replace("mortalty", "mortality"))
        editor.capture.click()
        editor.paused.click()
        editor.accept()

    app.will_answer(write)
    click(notes.edit)
    app.settle()
    lesson = notes.lesson
    assert (lesson.paused, lesson.view.tiles, "notes" in lesson.panels) == (True, "same_neighbours", True)
    assert app.session.status.unsaved
    app.run.save(tmp_path / "a.microcosm")

    click(notes.reseed)
    wait_until(lambda: app.session.status.scenario.lesson == lesson)
    assert app.settle().session.status.unsaved
    app.will_answer(lambda writer: writer.accept(), file_named(tmp_path / "a.toml"))
    app.window.documents.save_scenario()
    app.settle()
    assert read_scenario(tmp_path / "a.toml").lesson == lesson

    app.will_answer(button_named("Discard"))
    for name in ("a.toml", "a.microcosm"):
        app.view.fit()
        app.view.colour_tiles("type")
        app.window.documents.open(tmp_path / name)
        wait_until(lambda: app.view.layer_choice.channel == "same_neighbours")
        assert (notes.lesson, app.run.tick) == (lesson, 0)
        wait_until(lambda: tiles_across(app) == pytest.approx(across, rel=0.02))


def test_damaged_notes_do_not_stop_a_run_from_opening(launch):
    run = workbench.new(Scenario.from_json(SMALL | {"opening": {"tiles": "type"}}))
    run.history.attach("lesson", {"notes": 7})
    notes = launch(run).panel("Notes")
    assert (notes.lesson, "notes must be text" in notes.problem.text()) == (Lesson(view=View(tiles="type")), True)


def test_a_faulty_link_is_named_before_anyone_clicks_it(launch):
    notes = "[good](#tick=5), https://example.org, `[code](#x=1)` and [bad][one]\n\n[one]: #tik=5"
    app = launch(workbench.new(Scenario.from_json(SMALL | {"notes": notes})))
    panel = app.panels["Notes"]
    (problem,) = panel.problem.text().splitlines()
    assert problem.startswith("the link '#tik=5': unknown part of a link")

    def mend(editor):
        editor.accept()
        assert editor.problem.text() == problem
        editor.notes.setPlainText(notes.replace("tik", "tick"))
        editor.accept()

    app.will_answer(mend)
    click(panel.edit)
    assert not app.settle().panels["Notes"].problem.isVisible()


def test_the_notes_keep_their_width_when_a_lesson_of_another_model_opens(launch):
    app = launch(workbench.new(Scenario.from_json(SMALL | {"notes": "Read me."})))
    dock = app.window.docks.docks["notes"]
    pause(0.05)
    width = dock.width()
    app.open(workbench.new(Scenario.from_json({"model": "atoms", "notes": "And me."})))
    pause(0.05)
    assert dock.width() == width < app.window.width() / 4
