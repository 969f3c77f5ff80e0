"""People see a statistic's label, which follows the world. Files and settings keep its name."""

import json

import numpy as np
from PySide6.QtWidgets import QApplication
from support.driver import choose, click, file_named, type_into, wait_until
from support.worlds import garden, read_csv
from workbench.ui.video.filming import add_shot
from workbench.ui.video.settings import Shot, VideoSettings

import workbench
from workbench.models.morphogenesis import designing

EPIDEMIC = """// type 0: healthy #00aa00
// type 1: infected #cc0000
function proportion() { return [9, 1]; }
function algorithm(x) { return x[0] == 1 ? [1, 1] : x; }
"""


def epidemic():
    return workbench.new(model="pair-rules", rule=EPIDEMIC, width=16, height=16)


def entries(combo):
    return [combo.itemText(index) for index in range(combo.count())]


def legend(plot):
    return [name.text for _, name in plot.plot.item.legend.items]


def test_an_epidemics_curves_read_infected_and_follow_a_new_name(launch, tmp_path):
    app = launch(epidemic().step(30))
    (plot,) = app.panel("Time series").plots
    pause_on = app.panel("Pause on")
    assert legend(plot) == ["healthy", "infected"]
    assert entries(pause_on.statistic) == [statistic.label for statistic in app.run.world_statistics]
    choose(pause_on.statistic, "infected")
    app.ask(lambda open_run: open_run.run.set(rule=EPIDEMIC.replace("infected", "<b>ill")))
    assert (legend(plot), pause_on.statistic.currentText()) == (["healthy", "&lt;b&gt;ill"], "<b>ill")
    inspector = app.panel("Inspector")
    assert inspector.tree.topLevelItem(1).text(0) == "<b>ill"
    click(inspector.copy)
    assert json.loads(QApplication.clipboard().text())["share_1"] == app.run.statistics()["share_1"]
    app.will_answer(file_named(tmp_path / "plots.csv"))
    click(app.panel("Time series").export)
    app.settle()
    assert list(read_csv(tmp_path / "plots.csv")[0]) == ["tick", "share_0", "share_1"]


def test_the_sweep_and_the_video_offer_and_show_labels(launch, tmp_path):
    app, offered = launch(epidemic()), []

    def plan(dialog):
        choose(dialog.statistic, "infected")
        dialog.comparison.setCurrentIndex(dialog.comparison.findData("at_least"))
        dialog.bound.setText("0.9")
        dialog.inputs["steps"].set_value(20)
        dialog.inputs["replicates"].set_value(2)
        dialog.folder.setText(str(tmp_path / "sweep"))
        dialog.accept()

    app.will_answer(plan)
    app.press("New Sweep")
    panel = app.panels["Sweep"]
    wait_until(lambda: panel.sweep and not panel.task.running)
    choose(panel.measure, "infected")
    choose(panel.view, "at the end")
    assert (panel.sweep.plan.stop["statistic"], panel.plot.item.titleLabel.text) == (
        "share_1",
        "infected, 95% interval",
    )
    labels = [statistic.label for statistic in app.run.world_statistics]
    assert entries(panel.measure) == [*labels, "Last tick", "Peak of healthy", "Booms of healthy"]
    app.will_answer(lambda dialog: (offered.extend(entries(dialog.plot)), dialog.reject()))
    app.press("record")
    app.settle()
    assert offered == ["None", *labels]


def with_more_types(run, count):
    for number in range(count):
        run.set(**designing.with_new_entry(run.parameters, "types", {"name": f"Extra {number}", "colour": "#112233"}))
    return next(one for one in run.world_statistics if f"Extra {count - 1}" in one.label)


def test_a_type_that_is_added_later_is_plotted_and_watched_until_it_is_undone(launch):
    app = launch(workbench.new(model="morphogenesis", preset="three-bands").step(12))
    added = app.ask(lambda open_run: with_more_types(open_run.run, 20))
    assert added.name not in app.run.series()
    (plot,) = app.panel("Time series").plots
    (choice,) = (item for item in map(plot.choices.item, range(plot.choices.count())) if item.text() == added.label)
    if added.name not in plot.curves:
        plot.choices.itemClicked.emit(choice)
    pause_on = app.panel("Pause on")
    choose(pause_on.statistic, added.label)
    type_into(pause_on.value.line, "5")
    click(pause_on.boxes["crossing"], (6, 8))
    app.ask(lambda open_run: open_run.advance(3))
    np.testing.assert_equal(plot.curves[added.name].getData()[1], [np.nan, np.nan, np.nan, 0])
    app.press("undo")
    assert (f"no longer has '{added.label}'" in app.message, app.session.status.armed) == (True, frozenset())
    assert added.name not in plot.curves


def test_a_videos_plot_has_the_label_and_waits_for_a_type_that_has_no_samples(tmp_path):
    class Shots(list):
        add = list.append

    run, shots = workbench.new(model="morphogenesis", preset="three-bands").step(12), Shots()
    added = with_more_types(run, 20)
    shots.settings = VideoSettings(tmp_path / "a.mp4", (64, 64), plot=added.name)
    add_shot(shots, run, Shot(()))
    add_shot(shots, run.step(3), Shot(()))
    assert [(shot.curve.label, np.isfinite(shot.curve.values).sum()) for shot in shots] == [
        (added.label, 0),
        (added.label, 1),
    ]


def test_the_inspector_the_assay_and_the_tree_use_each_models_own_words(launch):
    def words():
        tabs = app.panel("Inspector").tabs
        titles = [tabs.tabText(index) for index in range(tabs.count()) if tabs.isTabVisible(index)]
        advice = app.panels["Assay"].heading.text()
        return titles, advice.partition(" in the")[0], "predation" in legend(app.panel("Tree"))

    app = launch(garden())
    assert words() == (["Details", "Response", "Reactions"], "Right-click an enzyme", True)
    app.open(workbench.new(model="plants", preset="garden"))
    assert words() == (["Details"], "Right-click a gene", False)
