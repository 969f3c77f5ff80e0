"""Treatments, measures and an expression's colours, as they are typed and clicked."""

import numpy as np
import pyqtgraph as pg
import pytest
from support.driver import button_named, choose, click, file_named, in_plot, pause, type_into, wait_until
from support.figures import save_figure, words_in
from support.worlds import busy, read_csv

import workbench
from workbench.analysis.plans import read_plan

BREADTH = "mean(enzymes.enval_sigma)"


def fill_row(row, *texts):
    for field, text in zip(row.fields, texts, strict=False):
        if hasattr(field, "addItem"):
            choose(field, text)
        elif text:
            type_into(field, text, enter=False)


def run_plan(app, tmp_path, fill):
    def plan(dialog):
        dialog.folder.setText(str(tmp_path / "out"))
        for name, value in {"steps": 40, "every": 10, "replicates": 3}.items():
            dialog.inputs[name].set_value(value)
        fill(dialog)
        dialog.accept()
        assert dialog.problem.text() == ""

    app.will_answer(plan)
    app.press("New Sweep")
    panel = app.panels["Sweep"]
    wait_until(lambda: panel.sweep and not panel.task.running)
    return panel


def test_the_dialog_plans_treatments_and_measures_and_the_panel_compares_them(launch, tmp_path):
    def fill(dialog):
        dialog.pages.setCurrentIndex(1)
        rows = dialog.treatments.table.rows
        fill_row(rows[0], "shocked", "mutation_rate", "0.2")
        fill_row(rows[1], "shocked", "Edit: " + app.run.model.edits["add_enval"].label, "amount = 0.3", "10", "20")
        fill_row(rows[2], "constant")
        choose(dialog.treatments.control, "constant")
        dialog.pages.setCurrentIndex(2)
        fill_row(dialog.measures.table.rows[0], "breadth", "mean(enzymes.sigma)")
        dialog.accept()
        assert ("did you mean enval_sigma" in dialog.problem.text(), (tmp_path / "out").exists()) == (True, False)
        dialog.problem.report()
        fill_row(dialog.measures.table.rows[0], "breadth", BREADTH)
        dialog.pages.setCurrentIndex(0)
        choose(dialog.axes[0][0], "edits.add_enval.every")
        type_into(dialog.axes[0][2], "5 20", enter=False)

    app = launch(busy())
    panel = run_plan(app, tmp_path, fill)
    stored = read_plan(tmp_path / "out/plan.toml").to_json()
    shock = {"kind": "add_enval", "amount": 0.3, "tick": 10, "every": 20}
    assert stored["treatments"] == {"shocked": {"parameters": {"mutation_rate": 0.2}, "edits": [shock]}, "constant": {}}
    assert (stored["control"], stored["grid"]) == ("constant", {"edits.add_enval.every": [5, 20]})

    series = np.reshape([float(look["breadth"]) for look in read_csv(tmp_path / "out/series.csv")], (2, 2, 3, 5))
    graph = panel.graphs.graphs[0]  # which has the legend
    means = {item.name(): item.getData()[1] for item in graph.item.items if isinstance(item, pg.PlotDataItem)}
    assert means["shocked (n = 3)"] == pytest.approx(series[0, 0].mean(axis=0))
    replicates = next(item for item in graph.item.items if isinstance(item, pg.PlotCurveItem)).getData()[1]
    assert replicates[~np.isnan(replicates)].tolist() == series[0, 0].ravel().tolist()
    assert sum(isinstance(item, pg.FillBetweenItem) for item in graph.item.items) == 2
    save_figure(app, panel, tmp_path / "curves.svg")
    assert "shocked (n = 3)" in words_in(tmp_path / "curves.svg")

    pause(0.1)
    highest = np.unravel_index(series[:, 0, :, 3].argmax(), (2, 3))
    click(graph.graph, in_plot(graph, 30, series[:, 0, :, 3].max()), times=2)
    wait_until(lambda: app.session.status.tick == 40)
    assert app.run.digest() == panel.sweep.rows[6 * highest[0] + highest[1]]["digest"]
    assert app.run.measures == {"breadth": BREADTH}

    choose(panel.view, "against the control")
    difference = (series[0, 1, :, -1] - series[1, 1, :, -1]).mean()
    assert float(panel.results.topLevelItem(1).text(1)) == pytest.approx(difference, rel=1e-4)


def test_a_sweep_starts_from_where_the_world_stands(launch, tmp_path):
    def fill(dialog):
        choose(dialog.start, "the present tick, reseeded")
        wait_until(lambda: app.session.is_idle)

    app = launch(busy().step(15))
    rows = run_plan(app, tmp_path, fill).sweep.rows
    by_hand = busy().step(15)
    by_hand.reseed("42-r2")
    assert (rows[1]["tick"], rows[1]["digest"]) == (55, by_hand.step(40).digest())


def test_the_panel_marks_where_runs_died_out(app, tmp_path):
    cull = {"kind": "kill", "tick": 15, "where": {"x": 0, "y": 0, "width": 4, "height": 8}}
    world = {"parameters": {"initial_cells": 1, "width": 8, "height": 8}, "edits": [cull]}
    table = workbench.sweep(world | {"steps": 40, "every": 10}, tmp_path / "out")
    app.will_answer(file_named(tmp_path / "out/plan.toml"))
    app.press("Open a Sweep")
    (graph,) = app.settle().panels["Sweep"].graphs.graphs
    (marks,) = (item for item in graph.item.items if isinstance(item, pg.ScatterPlotItem))
    extinct = table["status"].tolist().count("extinct")
    assert (0 < extinct < 8, marks.getData()[0].tolist()) == (True, [20] * extinct)


def test_a_typed_measure_gets_its_past_outlives_a_restart_and_is_removed_by_clearing_its_row(launch):
    def typing(*texts):
        def answer(dialog):
            for line, text in zip(dialog.editor.table.rows[0].fields, texts, strict=True):
                type_into(line, text, enter=False)
            dialog.accept()

        return answer

    app = launch(busy().step(30))
    app.will_answer(typing("alive", "count(cells)"))
    app.press("measures")
    assert app.run.series()["alive"].tolist() == app.run.series()["population"].tolist()
    assert (app.session.status.world_statistics[-1].label, app.session.status.unsaved) == ("alive", True)
    app.will_answer(button_named("Discard"))
    app.press("reset")
    assert app.run.series()["alive"].tolist() == [40]
    app.will_answer(typing("", ""))
    app.press("measures")
    assert "alive" not in app.run.series()


def test_an_expression_colours_the_cells_until_another_model_is_opened(launch):
    def typing(*texts):
        def answer(dialog):
            for text in texts:
                assert dialog.isVisible()
                type_into(dialog.expression, text)

        return answer

    app = launch(busy().step(30))
    app.will_answer(typing("enzymes.enval_sigma", "energy / repro_threshold"))
    app.press("colour-by-expression")
    cells, painted = app.run.cells(), app.view.frame.cells
    assert painted.layer.label == "energy / repro_threshold"
    assert painted.values.ravel()[cells["tile"]] == pytest.approx(cells["energy"] / cells["repro_threshold"])

    app.open(workbench.new(model="pair-rules", preset="contact", width=16, height=16))
    app.will_answer(typing("type == 1 and x < 8"))
    app.press("colour-by-expression")
    expected = (app.run.channel("type") == 1) & (np.arange(16) < 8)
    assert (app.view.frame.tiles.values.tolist(), app.message) == (expected.tolist(), "")


def test_a_plan_written_by_hand_runs_as_it_does_from_python(app, tmp_path):
    path = tmp_path / "plan.toml"
    path.write_text('model = "atoms"\nsteps = 5\nreplicates = 2\n[grid]\nviscosity = [0.1, 0.5]\n')

    def start(dialog):
        assert dialog.explanation.text().startswith("plan.toml plans 4 runs of Atoms.")
        dialog.accept()

    app.will_answer(file_named(path), start)
    app.press("run-plan")
    panel = app.panels["Sweep"]
    wait_until(lambda: panel.sweep and not panel.task.running)
    assert panel.sweep.folder == tmp_path / "plan-results"
    assert panel.sweep.table()["digest"].tolist() == workbench.sweep(path, tmp_path / "other")["digest"].tolist()
