"""Time series of a lineage or a clade, the selection against the rest, and enzymes' fields."""

import numpy as np
import pytest
from support.driver import choose, choose_named, click, drag, file_named, in_plot
from support.figures import rows_beside, save_figure, words_in
from support.worlds import SQUARE, busy, garden, read_csv, sites

import workbench


def counted(run, count):
    """At each sample of the present branch, by a replay of its own."""
    other = run.beside(run.history.branch.number, 0)
    return [count(other.seek(int(tick))) for tick in run.series()["tick"]]


def of_lineage(number):
    return lambda run: int((run.cells()["lineage"] == number).sum())


def plot_kin(app, kin):
    app.ask(lambda open_run: open_run.selection.select_kin(kin))
    panel = app.panel("Time series")
    click(panel.add_kin)
    return app.settle().panels["Time series"].plots[0]


def test_a_lineage_is_plotted_over_its_past_as_it_plays_and_on_another_branch(launch):
    app = launch(busy().step(60))
    number = int(np.bincount(app.run.cells()["lineage"]).argmax())
    plot, name = plot_kin(app, ("lineage", number)), f"lineage_{number}_cells"

    def check():
        expected = counted(app.run, of_lineage(number))
        assert plot.curves[name].getData()[1].tolist() == expected
        return expected

    assert len(set(check())) > 2
    app.ask(lambda open_run: open_run.advance(45))
    first_branch = check()
    assert app.run.digest() == busy().step(105).digest()
    app.ask(lambda open_run: (open_run.run.seek(30).edit("kill"), open_run.advance(40)))
    assert check()[3:] == [0] * 5
    app.ask(lambda open_run: open_run.compare_with(1))
    assert plot.compared[name].getData()[1].tolist() == first_branch


def test_a_clade_is_empty_until_it_arises_and_is_exported_by_name(launch, tmp_path):
    app = launch(busy().step(80))
    taxa = app.run.phylogeny().taxa
    row = np.where(taxa["origin"] > 10, taxa["clade_cells"], 0).argmax()
    number, origin = int(taxa["taxon"][row]), taxa["origin"][row]
    plot_kin(app, ("clade", number))
    save_figure(app, app.panels["Time series"], tmp_path / "a.svg")
    expected = counted(app.run, lambda run: int(run.in_clade(number).sum()) if run.tick >= origin else 0)
    assert [float(row[f"clade_{number}_cells"]) for row in rows_beside(tmp_path / "a.svg")] == expected
    assert (expected[0], expected[-1] > 0, f"Clade {number}" in words_in(tmp_path / "a.svg")) == (0, True, True)


def test_a_lineage_needs_a_selection_and_is_not_carried_to_another_run(app, launch):
    panel = app.panel("Time series")
    click(panel.add_kin)
    assert "click any cell" in app.message
    assert list(plot_kin(app, ("lineage", 2)).curves) == ["population", "lineage_2_cells"]
    for window in (app.open(garden()), launch(garden())):
        assert [list(plot.curves) for plot in window.panels["Time series"].plots] == [["population"]]


def test_leaving_a_plot_of_a_lineage_alone_keeps_the_next_models_plots(app):
    app.session.settings.set("plots of pair-rules", ["types"])
    plot = plot_kin(app, ("lineage", 2))
    plot.choices.itemClicked.emit(plot.choices.item(0))
    assert list(plot.curves) == ["lineage_2_cells"]
    app.open(workbench.new(model="pair-rules", width=8, height=8))
    assert [list(plot.curves) for plot in app.panels["Time series"].plots] == [["types"]]


def test_the_histogram_shows_the_selection_against_the_rest(app, tmp_path):
    chosen = sites((5, 5), (10, 20), (15, 20))
    app.ask(lambda open_run: open_run.selection.select_where([], lambda cells: np.isin(cells["tile"], chosen)))
    panel = app.panel("Histogram")
    choose_named(panel.choosers[0], "lineage")

    def heights():
        app.settle()
        return [bars.opts["height"].tolist() for bars in (panel.bars, panel.selected_bars)]

    assert heights() == [[16, 1, 1, 1, 1], [1, 1, 1, 0, 0]]
    choose(panel.split, "Selection, as shares")
    rest, selected = heights()
    assert rest == pytest.approx(np.array([15, 0, 0, 1, 1]) * 100 / 17)
    assert selected == pytest.approx(np.array([1, 1, 1, 0, 0]) * 100 / 3)
    save_figure(app, panel, tmp_path / "a.svg")
    assert [int(row["rest"]) for row in rows_beside(tmp_path / "a.svg")] == [15, 0, 0, 1, 1]
    assert "Selected, n = 3" in words_in(tmp_path / "a.svg")
    choose(panel.split, "All together")
    assert heights() == [[16, 1, 1, 1, 1], [0] * 5]


def test_the_histogram_counts_enzymes_and_a_drag_selects_their_cells(app):
    panel = app.panel("Histogram")
    choose_named(panel.choosers[0], "enzymes.enzyme_type")
    assert app.settle().panels["Histogram"].bars.opts["height"].tolist() == [20, 20, 0, 0, 4]
    assert (panel.note.text()[:10], panel.figure().data["enzymes.enzyme_type"][4]) == ("44 enzymes", "defensase")
    drag(panel.plot.graph, *(in_plot(panel.plot, place, 5) for place in (4.4, 4, 3.6)))
    assert app.selected == sites((10, 20), (15, 20), (20, 20), (25, 20))
    for line in range(panel.choosers[0].count()):
        panel.choosers[0].setCurrentIndex(line)
        panel.choosers[0].activated.emit(line)
        assert app.message == ""


def test_the_scatter_sets_an_enzymes_field_against_its_cells_trait_and_exports_both(app, tmp_path):
    panel = app.panel("Scatter")
    choose_named(panel.choosers[0], "lineage")
    choose_named(panel.choosers[1], "enzymes.enval_sigma")
    app.ask(lambda open_run: open_run.selection.select_kin(("lineage", 1)))
    app.will_answer(file_named(tmp_path / "a.csv"))
    click(panel.export)
    enzymes, cells = app.run.table("enzymes"), app.run.cells()
    lineages = dict(zip(cells["id"], cells["lineage"], strict=True))
    pairs = zip(enzymes["cell"], enzymes["enval_sigma"], strict=True)
    expected = [(cell, lineages[cell], pytest.approx(sigma)) for cell, sigma in pairs if not np.isnan(sigma)]
    rows = read_csv(tmp_path / "a.csv")
    assert [(int(row["cell"]), int(row["lineage"]), float(row["enzymes.enval_sigma"])) for row in rows] == expected
    assert sum(int(row["selected"]) for row in rows) == 2 * len(SQUARE)
    save_figure(app, panel, tmp_path / "a.svg")
    assert sum(int(row["enzymes"]) for row in rows_beside(tmp_path / "a.svg")) == 40
    assert "Enzyme's tolerance σ" in words_in(tmp_path / "a.svg")


def test_a_new_measure_gets_a_plot_of_its_own(app):
    app.ask(lambda open_run: (open_run.run.track({"armed": "count(cells.defense > 0)"}), open_run.advance(25)))
    _, plot = app.panel("Time series").plots
    assert plot.curves["armed"].getData()[1][-1] == (app.run.cells()["defense"] > 0).sum()
