"""Planning, keeping and ending the work that runs beside the open world."""

import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale, Qt
from support.driver import choose, click, drag, file_named, wait_until
from support.worlds import busy, read_csv
from workbench.ui.kit.tasks import Task

from workbench.analysis import sweep_runs as sweeping
from workbench.analysis.plans import read_plan
from workbench.sdk.inspection import Change


def prepare(dialog, folder, factor="mutation_rate", values="0.8 0.1", steps=30):
    dialog.folder.setText(str(folder))
    dialog.axes[0][0].setCurrentText(factor)
    dialog.axes[0][2].setText(values)
    dialog.inputs["steps"].set_value(steps)
    dialog.inputs["replicates"].set_value(2)


def refusal(dialog):
    dialog.accept()
    assert dialog.isVisible()
    return dialog.problem.text()


def run_sweep(app, answer):
    app.will_answer(answer)
    app.press("New Sweep")
    wait_until(lambda: app.panels["Sweep"].sweep and not app.panels["Sweep"].task.running)
    return read_csv(app.panels["Sweep"].sweep.folder / "results.csv")


def listed(dialog):
    return [[dialog.edits.item(line, place).text() for place in (0, 1)] for line in range(dialog.edits.rowCount())]


def test_a_sweep_runs_the_world_as_it_was_painted_and_edited(launch, tmp_path):
    def plan(dialog):
        (paint, at), *later = listed(dialog)
        assert (dialog.edits.isVisible(), paint.startswith("Add enval on"), at) == (True, True, "0")
        assert later == [["Set diffusion_base = 0.3", "10"], ["Kill on 50 tiles", "20"]]
        prepare(dialog, tmp_path / "sweep")
        dialog.accept()

    app = launch(busy())
    app.window.menus.actions["brush-tool"].trigger()
    drag(app.view, app.at(3, 3), app.at(9, 6))
    app.ask(lambda open_run: open_run.run.step(10).set(diffusion_base=0.3))
    app.ask(lambda open_run: open_run.run.step(10).edit("kill", range(50)))
    digest = app.ask(lambda open_run: open_run.run.step(10).digest())
    app.session.seek(15)
    assert run_sweep(app.settle(), plan)[0]["digest"] == digest != busy().step(30).digest()


def test_the_dialog_refuses_by_name_what_would_have_no_effect(launch, tmp_path):
    def plan(dialog):
        assert listed(dialog)[2] == ["Reseed: left out, as each replicate has a seed of its own", "50"]
        prepare(dialog, tmp_path / "sweep", "enval_smoothing")
        assert "edit 2: runs of 30 steps never reach tick 50" in refusal(dialog)
        dialog.edits.item(1, 0).setCheckState(Qt.CheckState.Unchecked)
        assert "edit 1 would override it at tick 10" in refusal(dialog)
        dialog.edits.item(0, 1).setText("0")
        dialog.bound.setText("5")
        assert "no statistic" in refusal(dialog)
        dialog.bound.clear()
        dialog.axes[1][0].setCurrentText("initial_cells")
        assert "give initial_cells its values" in refusal(dialog)
        dialog.axes[1][2].setText("1,100")
        assert "initial_cells must be given values with spaces" in refusal(dialog)
        dialog.axes[1][0].setCurrentText("")
        assert not any(widget.isEnabled() for widget in (*dialog.axes[1][1:], dialog.inputs["samples"]))
        dialog.accept()

    run = busy().step(10)
    run.set(enval_smoothing=0.5)
    run.step(40).edit("kill")
    run.reseed("another")
    rows = run_sweep(launch(run), plan)
    assert (len({row["digest"] for row in rows}), {row["status"] for row in rows}) == (4, {"finished"})


def test_the_dialog_reads_decimal_commas_where_they_are_written(launch, tmp_path):
    def plan(dialog):
        prepare(dialog, tmp_path / "sweep", values="0,25; 0,5, 0.75", steps=1)
        dialog.statistic.setCurrentIndex(dialog.statistic.findData("occupancy"))
        dialog.bound.setText("0,01")
        dialog.accept()

    usual = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    try:
        run_sweep(launch(busy()), plan)
    finally:
        QLocale.setDefault(usual)
    planned = read_plan(tmp_path / "sweep/plan.toml")
    assert (planned.grid, planned.stop["at_most"]) == ({"mutation_rate": [0.25, 0.5, 0.75]}, 0.01)


def test_an_old_sweep_whose_factor_was_overridden_says_so_and_its_runs_open(app, tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "released/sweeps/overridden", tmp_path / "old")
    app.will_answer(file_named(tmp_path / "old/plan.toml"))
    app.press("Open a Sweep")
    sweep = app.settle().panels["Sweep"]
    assert ("an edit at tick 0 overrode" in sweep.problem.text(), sweep.resume.isEnabled()) == (True, False)
    sweep.results.itemDoubleClicked.emit(sweep.results.topLevelItem(1), 0)
    wait_until(lambda: app.session.status.tick == 60)
    assert app.run.digest() == sweep.sweep.rows[2]["digest"]


def start_assay(app, ask, **values):
    def answer(dialog):
        for name, value in values.items():
            dialog.inputs[name].set_value(value)
        dialog.accept()

    app.will_answer(answer)
    ask()
    app.settle()


def test_an_assays_result_is_kept_when_another_starts_or_is_refused(app, tmp_path):
    def knock_out(enzyme_type):
        change = Change(f"Knock out {enzyme_type}", "knock_out", {"enzyme_type": enzyme_type})
        start_assay(app, lambda: assay.ask_for_knockout(change, ("lineage", 1)), ticks=10, pairs=3)
        wait_until(lambda: not assay.task.running)

    assay = app.panels["Assay"]
    knock_out("anabolase")
    first, verdict = assay.outcome, assay.verdict.text()
    assert verdict.startswith("It changed 16 cells in each fork. At tick 10")
    knock_out("attackase")
    assert ("changes no cell" in app.message, assay.outcome) == (True, first)
    start_assay(app, assay.ask_for_contest, ticks=20, pairs=2, founders=3)
    wait_until(lambda: not assay.task.running)
    assert assay.verdict.text().startswith("It changed 3 cells in each fork. At tick 20")
    choose(assay.chooser, "Assay 1")
    assert (assay.verdict.text(), assay.plot.means[0].getData()[1].tolist()) == (
        verdict,
        first.treated.mean(0).tolist(),
    )
    app.will_answer(file_named(tmp_path / "assay.csv"))
    click(assay.export)
    assert [row["changed"] for row in read_csv(tmp_path / "assay.csv")] == ["16"] * 3 * 11


def task_threads():
    return [thread for thread in threading.enumerate() if thread.name == "task"]


def test_no_task_starts_once_the_window_has_closed(app):
    task, model = Task(app.session, app.window), app.run.model
    app.window.leave()
    task.start(lambda device: (step for step in range(3)), model)
    assert not task.running


@pytest.mark.parametrize("is_stuck", [False, True])
def test_closing_waits_for_no_sweep_or_contest_and_keeps_the_rows(launch, tmp_path, monkeypatch, is_stuck):
    """The second world of the sweep never ends, or stands for a compiler that nothing can interrupt."""
    reached, released, make_batch = threading.Event(), threading.Event(), sweeping.Batch

    def batch(device, histories, *starts):
        if histories[0].scenario.parameters["width"] == 21:
            reached.set()
            if is_stuck:
                released.wait(60)
        return make_batch(device, histories, *starts)

    def plan(dialog):
        prepare(dialog, tmp_path / "sweep", "width", "19 21", steps=10**9)
        dialog.statistic.setCurrentIndex(dialog.statistic.findData("occupancy"))
        dialog.comparison.setCurrentText("is at least")
        dialog.bound.setText("0.16")
        dialog.accept()

    monkeypatch.setattr(sweeping, "Batch", batch)
    barren = {"repro_threshold_min": 1000, "repro_threshold_max": 1000}
    immortal = {"maintenance_cost_per_sec": 0, "enval_stress_factor": 0, "decay_time_min": 1e6, "decay_time_max": 1e6}
    app = launch(busy(**barren, **immortal, predation=False))
    app.will_answer(plan)
    app.press("New Sweep")
    wait_until(reached.is_set)
    start_assay(app, app.panels["Assay"].ask_for_contest, ticks=10_000_000, pairs=2, founders=3)
    wait_until(lambda: len(task_threads()) == 2)  # The contest's dialog has had its specimens' pictures made.
    tasks = task_threads()
    app.window.leave()
    assert (len(tasks), tasks[0].is_alive() >= is_stuck, app.window.isVisible()) == (2, True, False)
    assert [row["status"] for row in read_csv(tmp_path / "sweep/results.csv")] == ["stopped"] * 2
    released.set()
    wait_until(lambda: not any(thread.is_alive() for thread in tasks))
