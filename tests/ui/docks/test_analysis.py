"""The family tree, the Muller plot, assays and sweeps, under the mouse."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from support.driver import choose, click, file_named, in_plot, pause, wait_until
from support.figures import rows_beside, save_figure
from support.worlds import SQUARE, busy, garden, read_csv

import workbench
from workbench.analysis.plans import read_plan


@pytest.fixture
def app(launch):
    """At tick 300, with a daughter taxon that has had half of the square since tick 100."""
    run = garden(maintenance_cost_per_sec=0, transmutase_rate=0, mutation_rate=0).step(100)
    run.edit("knock_out", SQUARE[:8], enzyme_type="catabolase")
    return launch(run.step(200))


def test_a_click_in_the_tree_selects_the_clade_tells_its_difference_and_leads_to_its_origin(app):
    tree = app.panel("Tree")
    wait_until(lambda: tree.family)
    click(tree.plot.graph, in_plot(tree.plot, 250, 1))
    wait_until(lambda: "arose at tick 100, edited from taxon 1: loses catabolase ABC" in tree.caption.text())
    assert (app.selected, len(tree.edited.data)) == (SQUARE[:8], 6)
    click(tree.go)
    assert (app.run.tick, app.selected) == (100, SQUARE[:8])
    click(tree.up)
    assert app.selected == SQUARE
    app.session.seek(50)
    wait_until(lambda: len(tree.family.tree) == 5)


def test_a_chosen_clade_is_empty_before_it_arose_and_comes_back(app):
    tree = app.panel("Tree")
    wait_until(lambda: tree.family)
    tree.choose(5)
    app.session.seek(50)
    assert (app.settle().message, app.run.tick) == ("", 50)
    assert app.selected == []
    app.session.seek(300)
    assert app.selected == SQUARE[:8]


def test_a_young_tree_of_many_founders_fills_its_panel_but_is_no_solid_block(launch):
    tree = launch(workbench.new(model="plants", preset="meadow").step(800)).panel("Tree")
    pixels = tree.plot.item.getViewBox().height
    wait_until(lambda: tree.family and pixels() / 6 < len(np.unique(tree.lines["living"].getData()[1])) < pixels())
    assert len(tree.family.tree) > pixels()


def test_a_click_in_the_muller_plot_selects_the_band_under_it(app):
    muller = app.panel("Muller")
    wait_until(lambda: muller.family)
    others = muller.family.tree.samples["cells"][muller.family.tree.samples["row"] == -1][-1]
    for height, selected in ((2, SQUARE), (8, SQUARE[:8])):
        click(muller.plot.graph, in_plot(muller.plot, 290, others / 2 + height))
        assert app.selected == selected


def test_the_tree_is_exported_from_the_menu(app, tmp_path):
    app.will_answer(file_named(tmp_path / "tree.csv"))
    app.press("Phylogeny")
    app.settle()
    assert [row["cause"] for row in read_csv(tmp_path / "tree.csv")] == ["root", *["placed"] * 5, "edit"]


def fill(**values):
    def answer(dialog):
        for name, value in values.items():
            dialog.inputs[name].set_value(value)
        dialog.accept()

    return answer


def test_a_knockout_starts_from_the_inspector_and_runs_beside_the_world(app, tmp_path):
    click(app.view, app.at(5, 5))
    nodes, assay, digest = app.panel("Inspector").tree, app.panels["Assay"], app.run.digest()
    place = nodes.visualItemRect(nodes.topLevelItem(0).child(0)).center()
    click(nodes.viewport(), place, button=Qt.MouseButton.RightButton)
    wait_until(QApplication.activePopupWidget)
    menu = QApplication.activePopupWidget()
    app.will_answer(fill(ticks=20, pairs=6))
    click(menu, menu.actionGeometry(menu.actions()[-1]).center())
    wait_until(lambda: assay.outcome and not assay.task.running)
    assert (assay.isVisible(), assay.heading.text()) == (True, "Knock out anabolase ABC in lineage 1.")
    assert "At tick 320, it does worse: s = -33.16 ± 30.46 per 1,000 ticks" in assay.verdict.text()
    assert "It has 8.0 cells to its rivals' 7.3, against 16.0 to 7.3 in the controls." in assay.verdict.text()
    app.will_answer(file_named(tmp_path / "assay.csv"))
    click(assay.export)
    assert (len(read_csv(tmp_path / "assay.csv")), app.run.digest()) == (6 * 21, digest)


def test_a_long_contest_can_be_stopped(app):
    app.will_answer(fill(ticks=10_000_000, pairs=2, founders=3))
    app.press("Contest of Two Specimens")
    assay = app.panels["Assay"]
    wait_until(lambda: assay.task.running and assay.stop.isVisible())
    pause(0.1)
    click(assay.stop)
    wait_until(lambda: not assay.task.running)
    assert (assay.heading.text().startswith("Armoured against Alchemist"), assay.problem.text()) == (True, "")


def test_a_sweep_is_planned_run_plotted_and_opened(launch, tmp_path):
    def plan(dialog):
        dialog.folder.setText(str(tmp_path / "sweep"))
        for (name, _, values), wanted in zip(dialog.axes, ("mutation_rate", "dt"), strict=False):
            name.setCurrentText(wanted)
            values.setText("0,01 0,5")
        dialog.accept()
        assert ("mutation_rate must be" in dialog.problem.text(), (tmp_path / "sweep").exists()) == (True, False)
        for _, _, values in dialog.axes:
            values.setText("0.01, 0.02 0.5")
        fill(steps=30, replicates=2)(dialog)

    app = launch(busy())
    app.will_answer(plan)
    app.press("New Sweep")
    sweep = app.panels["Sweep"]
    wait_until(lambda: sweep.sweep and not sweep.task.running)
    rows = read_csv(tmp_path / "sweep/results.csv")
    means = np.reshape([int(row["population"]) for row in rows], (3, 3, 2)).mean(axis=2)
    assert read_plan(tmp_path / "sweep/plan.toml").grid == {name: [0.01, 0.02, 0.5] for name in ("mutation_rate", "dt")}
    assert (sweep.tally.text().startswith("18 of 18 runs"), sweep.heat.image.tolist()) == (True, means.tolist())
    choose(sweep.up, "")
    assert sweep.means.getData()[1] == pytest.approx(means.mean(axis=1))
    assert [sweep.results.topLevelItem(2).text(column) for column in (0, 3)] == ["0.5", "2"]
    save_figure(app, sweep, tmp_path / "means.svg")
    assert [float(row["mean"]) for row in rows_beside(tmp_path / "means.svg")] == pytest.approx(means.mean(axis=1))
    pause(0.1)
    click(sweep.plot.graph, in_plot(sweep.plot, 2, means[2].mean()), times=2)
    wait_until(lambda: app.session.status.tick == 30)
    assert app.run.digest() == rows[12]["digest"]


def test_a_sweep_from_the_command_line_opens_in_the_panel(app, tmp_path):
    (tmp_path / "a.toml").write_text('steps = 5\nmodel = "atoms"\nreplicates = 2\n[random]\nrestitution = [0, 1]')
    workbench.sweep(tmp_path / "a.toml", tmp_path / "out")
    app.will_answer(file_named(tmp_path / "out/plan.toml"))
    app.press("Open a Sweep")
    sweep = app.settle().panels["Sweep"]
    assert (sweep.results.topLevelItemCount(), sweep.resume.isEnabled()) == (20, False)
    pause(0.1)
    click(sweep.results.viewport(), sweep.results.visualItemRect(sweep.results.topLevelItem(0)).center(), times=2)
    wait_until(lambda: app.session.status.model.name == "atoms")
    assert app.run.digest() == sweep.sweep.rows[0]["digest"]
