"""Lines of descent, screens and their forks, under the mouse."""

import pytest
from support.driver import button_named, choose, click, in_plot, pause, wait_until
from support.figures import rows_beside, save_figure, words_in
from support.worlds import SQUARE, garden, lineage_colour

import workbench


@pytest.fixture
def app(launch):
    """At tick 30. Half of the square has been a clade of its own, with an attackase, since tick 10."""
    run = garden(maintenance_cost_per_sec=0, mutation_rate=0).step(10)
    run.edit("patch_genome", SQUARE[:8], patch={"enzymes": [{"op": "append", "enzyme": {"enzyme_type": "attackase"}}]})
    run.step(10).edit("patch_genome", SQUARE[:8], patch={"genome": {"repro_threshold": 2}})
    return launch(run.step(10))


def start(app, widget, expected=None, **values):
    def answer(dialog):
        if expected:
            cells = dialog.lists["Cells"]
            assert [cells.itemText(index) for index in range(cells.count())] == expected
        for name, value in values.items():
            dialog.inputs[name].set_value(value)
        dialog.accept()

    assay = app.panels["Assay"]
    before = assay.chooser.count()
    app.will_answer(answer)
    widget()
    wait_until(lambda: assay.chooser.count() > before and not assay.task.running)
    pause(0.1)
    return assay


def traced(app):
    click(app.view, app.at(5, 5))
    click(app.panel("Inspector").descent)
    descent = app.panels["Descent"]
    wait_until(lambda: descent.line and not descent.task.running)
    pause(0.1)
    return descent


def column_of(tree, place):
    return [tree.topLevelItem(row).text(place) for row in range(tree.topLevelItemCount())]


def test_a_line_is_traced_from_the_inspector_and_a_double_click_goes_to_a_change(app, tmp_path):
    descent = traced(app)
    assert column_of(descent.changes, 3) == ["attackase: gained", "repro_threshold: 50 → 2"]
    place = descent.changes.visualItemRect(descent.changes.topLevelItem(1)).center()
    click(descent.changes.viewport(), place)
    assert descent.curve.getData()[1].tolist() == [50, 2, 2]
    save_figure(app, descent, tmp_path / "line.svg")
    assert [row["cause"] for row in rows_beside(tmp_path / "line.svg")] == ["edit", "edit"]
    click(descent.changes.viewport(), place, times=2)
    assert (app.run.tick, app.selected) == (20, SQUARE[:1])
    app.open(workbench.new(model="plants", preset="garden"))
    assert (descent.line, column_of(descent.changes, 0)) == (None, [])


def test_one_click_ranks_the_reversions_and_a_double_click_opens_a_fork_beside_its_control(app):
    descent, digest = traced(app), app.run.digest()
    assay = start(app, lambda: click(descent.revert), ["lineage 1"], ticks=20, pairs=3)
    assert column_of(assay.variants, 0)[0] == "repro_threshold: 50 → 2 (tick 20)"
    assert "Of 2 tested" in assay.heading.text()
    outcome = assay.outcome
    highest = outcome.controls[:, -2].argmax()
    click(assay.plot.graph, in_plot(assay.plot, 49, outcome.controls[highest, -2]), times=2)
    wait_until(lambda: app.session.status.compared)
    run = app.run
    assert (run.tick, run.seed, "the control" in app.message) == (49, outcome.seeds[highest], True)
    assert len(run.cells()["id"]) == outcome.controls[highest, -2] + outcome.control_rivals[highest, -2]
    assert app.ask(lambda open_run: open_run.run.beside(1, 30).digest()) == digest


def test_a_clade_is_assayed_and_its_fork_opens_even_after_another_world_has(app, tmp_path):
    tree = app.panel("Tree")
    wait_until(lambda: tree.family)
    tree.choose(5)
    members = len(app.selected)
    assay = start(app, lambda: app.press("knock-out-each"), ["clade 6", "lineage 1"], ticks=5, pairs=2)
    assert (assay.outcome.changed, len(column_of(assay.variants, 0))) == ((members + 1) // 2, 3)
    assay.figure.describe().save(tmp_path / "forks.svg")
    assert all(words in words_in(tmp_path / "forks.svg") for words in ("clade 6", "control", "n = 2 pairs", "s = "))
    outcome = assay.outcome
    app.open(garden(seed="other").step(1500))
    app.will_answer(button_named("Discard"))
    assay.open_fork(1, False, None)
    wait_until(lambda: app.session.status.seed == outcome.seeds[1])
    assert len(app.run.cells()["id"]) == outcome.treated[1, -1] + outcome.treated_rivals[1, -1]


def test_a_selection_is_offered_and_the_lineage_can_be_chosen_instead(app):
    app.ask(lambda open_run: open_run.selection.select_where([], lambda cells: cells["tile"] >= SQUARE[-4]))
    count = len(app.selected)

    def answer(dialog):
        assert dialog.lists["Cells"].currentText() == f"the selection of {count} cells"
        choose(dialog.lists["Cells"], "lineage 1")
        dialog.reject()

    app.will_answer(answer)
    app.press("knock-out-each")
    assert app.settle().panels["Assay"].chooser.count() == 0


def test_tracing_with_nothing_inspected_says_what_to_do(app):
    app.press("descent")
    assert "click a cell first" in app.message.lower()


def test_a_run_is_drawn_on_the_workers_thread_and_the_view_goes_on(app):
    """As the Console does it."""
    before = app.picture()
    picture = app.ask(lambda open_run: open_run.run.picture(size=(80, 60), detail=False))
    assert picture.getpixel((13, 15)) == lineage_colour(1)
    assert (app.picture() == before).all()
