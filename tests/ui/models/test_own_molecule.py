"""A newcomer draws a molecule, gives it rules and evolves it, with the mouse alone."""

import pytest
from PySide6.QtCore import Qt
from support.driver import button_named, choose, click, clipped_labels, drag, type_into, wait_until
from workbench.ui.models.atoms.kept_experiments import KeptExperiments

import workbench
from workbench.making import atoms
from workbench.models.atoms import experiment


@pytest.fixture
def app(launch):
    return launch(workbench.new(model="atoms", preset="blank", patches_min=0, patches_max=0))


def draw(app, start=(12, 12), end=(14, 12)):
    panel = app.panel("Reactions")
    click(panel.pen)
    drag(app.settle().view, app.at(*start), app.at(*end))
    app.settle()
    return panel


def add(app, words):
    panel = app.panel("Reactions")
    click(panel.rules.add)
    menu = panel.new_rules
    (action,) = (action for action in menu.actions() if action.text().startswith(words))
    click(menu, menu.actionGeometry(action).center())
    app.settle()


def test_a_drawn_molecule_swims_and_the_editor_says_why_it_stops(app):
    panel = draw(app)
    add(app, "Swim")
    assert panel.verdict.text() == "As the world stands, it matches at 3 atoms, and pushes."
    assert not any(field.visibleRegion().isEmpty() for field in panel.form.inputs.values() if field.isVisible())
    app.ask(lambda open_run: open_run.advance(100))
    assert (app.run.cells()["y"].min() > 26, "against a wall" in panel.verdict.text()) == (True, True)

    type_into(panel.form.inputs["tendency"].line, "0")
    app.settle()
    assert panel.rules.warning.text().startswith("It has no effect, because its tendency is not above 0")
    assert (panel.verdict.isVisible(), clipped_labels(app.window)) == (False, [])
    app.key("Ctrl+Z")
    app.settle()
    assert (panel.rules.warning.isVisible(), panel.verdict.isVisible()) == (False, True)

    choose(panel.form.inputs["action"].combo, "create")
    assert [app.run.parameters["rules"][0][key] for key in ("name", "pattern", "type")] == ["grow", ".../.c_/...", "s"]
    click(panel.afresh)
    assert (app.run.parameters["rules"], panel.rules.hint.isVisible()) == ([], True)


def test_the_brush_names_the_types_as_the_legend_does(app):
    click(app.panel("Reactions").pen)
    choose(app.settle().panel("Brush").forms["draw_molecule"].inputs["type"].combo, "side")
    drag(app.settle().view, app.at(12, 12), app.at(14, 12))
    assert app.settle().run.cells()["type"].tolist() == ["s"] * 3


def test_a_new_rule_and_a_copied_pattern_are_for_the_selected_atom(app):
    panel = draw(app)
    app.ask(lambda open_run: open_run.run.edit("draw_molecule", [5 * 28 + 5, 6 * 28 + 5], type="7"))
    add(app, "Swim")
    copy = next(action for action in panel.pattern.buttons[0].menu().actions() if "Copy" in action.text())
    copy.trigger()
    app.settle()
    assert "click an atom" in panel.problem.text()
    app.key("V")
    click(app.settle().view, app.at(5, 5))
    add(app, "Swim")
    copy.trigger()
    rules = app.run.parameters["rules"]
    assert [(rule["pattern"], rule["type"]) for rule in rules] == [(".../.c./...", "c"), ("_7_/_7_/___", "7")]


def test_it_is_evolved_watched_and_kept_beside_maxwells_experiment(app, monkeypatch):
    monkeypatch.setattr(experiment, "TRIAL_STEPS", 200)
    draw(app)
    add(app, "Swim")
    add(app, "Turn")
    panel = app.panel("Experiment")
    panel.goal.setValue(2)
    click(panel.go)
    wait_until(lambda: not panel.task.running)

    def only_turning(dialog):
        assert dialog.from_world.text() == "The largest molecule in this world, of 3 atoms"
        for place in range(2):
            dialog.rules.item(place).setCheckState(Qt.CheckState.Unchecked)
        dialog.accept()
        assert dialog.problem.text() == "choose at least one rule to evolve"
        dialog.rules.item(1).setCheckState(Qt.CheckState.Checked)
        dialog.accept()

    app.will_answer(only_turning)
    click(panel.set_up)
    app.settle()
    wait_until(lambda: panel.subjects.currentIndex() == 1 and not panel.task.running)
    subject = atoms.subject_in(app.run, name="My molecule", rules=[2])
    expected = atoms.evolve(atoms.Experiment.begin("hill-climb", "42", subject=subject), 2)
    assert panel.experiments == KeptExperiments(own=True) == {"hill-climb": expected}
    assert KeptExperiments(own=False)["hill-climb"].generation == 2

    click(panel.keep)
    assert workbench.specimens("atoms").read("My molecule, generation 2") == atoms.specimen_of(expected)

    def grazer(dialog):
        click(dialog.from_library, (8, 8))
        choose(dialog.specimens.combo, "Grazer")
        dialog.mode.setCurrentIndex(dialog.mode.findData("random"))
        assert dialog.goal.currentData() == "food"
        dialog.accept()

    for answer, kept in (("No", {"hill-climb": "My molecule"}), ("Yes", {"random": "Grazer"})):
        app.will_answer(grazer, button_named(answer))
        click(app.panel("Experiment").set_up)
        app.settle()
        wait_until(lambda: not panel.task.running)
        assert {mode: one.subject.name for mode, one in KeptExperiments(own=True).items()} == kept

    app.will_answer(button_named("Discard"))
    click(panel.watch)
    wait_until(lambda: app.session.status.seed == "42-g2")
    assert app.session.status.scenario.title == "Grazer, generation 2"
    assert app.session.status.parameters["rules"] == atoms.specimen_of(panel.experiments["random"])["rules"]
