"""Discs under the mouse, the reaction editor and the experiment."""

import pytest
from support.driver import choose, click, drag, wait_until
from workbench.ui.docks.inspector import inspect

import workbench
from workbench.device.discovery import open_device
from workbench.models.atoms.experiment import Experiment


@pytest.fixture
def app(launch):
    """Maxwell around (5, 4), and food at (7, 6)."""
    return launch(workbench.new(model="atoms", preset="ingestion"))


def colour(app, x, y):
    across, down = app.view.camera.to_pixel((x, y))
    return tuple(app.picture()[int(down), int(across)])


def test_discs_bonds_and_orientations_are_drawn_where_they_are(app):
    choose(app.panel("Brush").kinds, "Drag a molecule")
    drag(app.view, app.at(7, 6), app.view.camera.to_pixel((2, 7.25)))
    assert (app.run.cells()["x"][-1], app.run.cells()["y"][-1]) == pytest.approx((2, 7.25), abs=0.03)
    food, ground = (0x4F, 0xB8, 0x6A), colour(app, 7.5, 6.5)
    assert [colour(app, 2 + dx, 7.25) for dx in (-0.4, 0.4)] == [food] * 2
    assert (max(colour(app, 2, 7.5)) < 100, max(ground) < 50, min(colour(app, 5, 5.5)) > 200) == (True,) * 3


def test_atoms_are_placed_bonded_picked_and_deleted(app):
    app.panel("Brush").brush_size.setValue(1)
    choose(app.panel("Brush").kinds, "Place atoms")
    click(app.view, app.at(8, 7))
    choose(app.panel("Brush").kinds, "Bond")
    drag(app.view, app.at(8, 7), app.at(1, 1))
    assert app.message == "That drag did not end on a disc"
    drag(app.view, app.at(8, 7), app.at(7, 6))
    app.settle().key("V")
    click(app.view, app.at(7, 6), times=2)
    assert app.selected == [6 * 11 + 7, 7 * 11 + 8]
    choose(app.panel("Brush").kinds, "Delete atoms")
    click(app.panel("Brush").to_selection)
    assert [app.run.statistics()[name] for name in ("population", "bonds")] == [8, 8]


def test_a_pattern_is_clicked_together_and_the_inspector_follows(app):
    click(app.view, app.at(6, 5))
    rules = app.panel("Inspector").tree.topLevelItem(4)
    assert rules.child(0).text(0).startswith("▶ 1.")
    panel = app.panel("Reactions")
    next(action for action in panel.pattern.buttons[1].menu().actions() if "side" in action.text()).trigger()
    assert (app.run.parameters["rules"][0]["pattern"], panel.pattern.buttons[1].text()) == ("_s./.c./...", "s")
    assert rules.child(0).text(0).endswith("needs side to its N.")
    panel.pattern.buttons[5].menu().actions()[-1].trigger()
    assert [app.run.parameters["rules"][0][axis] for axis in "xy"] == [1, 0]


def test_the_experiment_stops_resumes_after_a_restart_and_shows_a_member(app, launch):
    panel = app.panel("Experiment")
    choose(panel.mode, "random")
    click(panel.go)
    wait_until(lambda: panel.experiments)
    click(panel.go)
    wait_until(lambda: panel.go.text() == "Resume")
    goal = panel.experiments["random"].generation + 2

    later = launch(workbench.new(model="atoms"))
    choose((panel := later.panel("Experiment")).mode, "random")
    panel.goal.setValue(goal)
    click(panel.go)
    wait_until(lambda: not panel.task.running)
    unbroken = Experiment.begin("random", "42")
    while unbroken.generation < goal:
        unbroken = unbroken.advanced(open_device())
    assert panel.curves["random"].getData()[1].tolist() == [point[0] for point in unbroken.curves]
    click(panel.watch)
    wait_until(lambda: later.session.status.seed == f"42-g{goal}")
    assert later.session.status.parameters["rules"][21:] == unbroken.members[0].genome


def test_the_shared_panels_call_an_atom_an_atom(app):
    click(app.view, app.at(6, 5))
    assert app.panel("Histogram").note.text().split()[1] == "atoms."
    assert app.panel("Brush").to_selection.text() == "Apply to selected atoms"
    assert app.window.legend.cells.title.text() == "Atoms"
    assert app.ask(inspect).heading.startswith("Atom ")
