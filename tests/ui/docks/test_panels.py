import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from support.driver import (
    button_named,
    choose,
    click,
    drag,
    file_named,
    hover,
    in_plot,
    pixels_of,
    scroll,
    type_into,
    wait_until,
)
from support.figures import rows_beside, save_figure, words_in
from support.worlds import SQUARE, garden, lineage_colour, read_csv, sites

import workbench
from workbench.runs.series import envelope
from workbench.runs.specimens import Library


def has_colour(widget, colour):
    return (np.abs(pixels_of(widget.grab().toImage()) - colour).max(axis=2) < 30).sum() > 20


class TestTimeSeries:
    @pytest.fixture
    def app(self, launch):
        return launch(garden().step(500))

    def test_population_is_plotted_live(self, app):
        (plot,) = app.panels["Time series"].plots
        app.ask(lambda open_run: open_run.advance(100))
        np.testing.assert_equal(
            plot.curves["population"].getData(), [app.run.series()[name] for name in ("tick", "population")]
        )
        assert has_colour(plot.plot, (0x2F, 0x8F, 0xD6))
        assert [plot.plot.item.getAxis(side).labelText for side in ("bottom", "left")] == ["tick", "Population"]

    def test_plots_are_added_chosen_made_logarithmic_linked_and_remembered(self, app, launch):
        panel = app.panels["Time series"]
        click(panel.plots[0].log)  # before a second plot scrolls it out of sight
        click(panel.add)
        first, second = app.settle().panels["Time series"].plots

        def tick_a_statistic():
            click(second.choices.viewport(), second.choices.visualItemRect(second.choices.item(2)).center())
            QApplication.activePopupWidget().close()

        QTimer.singleShot(50, tick_a_statistic)
        click(second.choose)
        assert list(second.curves) == ["occupancy", "lineages"]
        assert first.curves["population"].getData()[1][0] == pytest.approx(np.log10(20))
        scroll(first.plot.graph, in_plot(first.plot, 250, 1.4), 3)
        spans = [plot.plot.item.viewRange()[0] for plot in panel.plots]
        assert spans[0] == spans[1]
        assert 0 < spans[0][0] < spans[0][1] < 500
        click(panel.whole)
        assert second.plot.item.viewRange()[0] == [0, 500]
        again = launch(garden()).panels["Time series"]
        assert [(list(plot.curves), plot.log.isChecked()) for plot in again.plots] == [
            (["population"], True),
            (["occupancy", "lineages"], False),
        ]
        click(again.plots[0].remove)
        assert len(again.plots) == 1

    def test_the_cursor_reads_out_and_a_click_goes_to_its_tick(self, app):
        (plot,) = app.panels["Time series"].plots
        point = in_plot(plot.plot, 303, np.mean(plot.plot.item.viewRange()[1]))
        hover(plot.plot.graph, point)
        assert plot.read_out.text() == f"tick 300: {garden().step(300).statistics()['population']}"
        click(plot.plot.graph, point)
        assert app.run.tick == pytest.approx(303, abs=2)
        assert app.run.digest() == garden().step(app.run.tick).digest()

    def test_export(self, app, tmp_path):
        app.will_answer(file_named(tmp_path / "plots.csv"))
        click(app.panels["Time series"].export)
        save_figure(app.settle(), app.panels["Time series"], tmp_path / "plots.svg")
        assert [float(row["population"]) for row in read_csv(tmp_path / "plots.csv")] == app.run.series()[
            "population"
        ].tolist()
        assert rows_beside(tmp_path / "plots.svg") == read_csv(tmp_path / "plots.csv")
        assert "Population" in words_in(tmp_path / "plots.svg")


def test_a_million_samples_are_cut_down_without_losing_a_peak():
    x, y = np.arange(1e6), np.zeros(1_000_000)
    y[123_457], y[765_431], y[5] = 9, -4, np.nan
    ticks, values = envelope(x, y, (0, 1e6), 500)
    assert (len(ticks), values.min(), values.max(), ticks[-1]) == (1001, -4, 9, 999_999)
    assert envelope(x, y, (123_450, 123_460), 500)[0].tolist() == list(range(123_449, 123_461))


def test_dragging_over_the_histogram_selects_those_cells(app):
    panel = app.panel("Histogram")
    assert (panel.bars.opts["height"].sum(), panel.bars.opts["height"][-1]) == (20, 16)
    assert has_colour(panel.plot, (0x2F, 0x8F, 0xD6))
    drag(panel.plot.graph, *(in_plot(panel.plot, energy, 5) for energy in (6, 8, 10.2)))
    assert app.selected == SQUARE
    choose(panel.choosers[0], "Lineage")
    drag(app.settle().panels["Histogram"].plot.graph, *(in_plot(panel.plot, lineage, 5) for lineage in (4.4, 3.5, 2.6)))
    assert app.selected == sites((15, 20), (20, 20))


def test_dragging_in_the_scatter_selects_those_cells(app):
    panel = app.panel("Scatter")
    choose(panel.choosers[0], "Lineage")
    choose(panel.choosers[1], "Enzyme count")
    app.settle()
    assert has_colour(panel.plot, (0x56, 0xB4, 0xE9))
    drag(panel.plot.graph, *(in_plot(panel.plot, *point) for point in ((0.6, 3.4), (2, 3), (3.4, 2.6))))
    assert app.selected == sites((10, 20), (15, 20))


def test_the_scatter_shows_cells_that_all_share_one_spot(launch):
    app = launch(workbench.new(model="atoms", preset="blank"))
    panel = app.panel("Scatter")
    app.settle()
    assert has_colour(panel.plot, (0xD5, 0x5E, 0x00))


def test_an_extinct_world_leaves_every_panel_working(launch):
    app = launch(garden())
    app.ask(lambda open_run: (open_run.run.edit("kill"), open_run.advance(30)))
    for title in app.window.docks.offered:
        app.panel(title)
    assert (app.panels["Histogram"].note.text(), app.panels["Lineages"].rows.rowCount(), app.message) == (
        "No cell is alive.",
        0,
        "",
    )


def test_lineages_sort_and_choosing_one_highlights_it(app):
    view = app.panel("Lineages").view
    assert [view.model().index(0, place).data() for place in range(4)] == ["1", "16", "80", "10"]
    for _ in range(2):
        click(view.horizontalHeader().viewport(), QPoint(20, 8))
    assert [view.model().index(line, 0).data() for line in range(5)] == list("54321")
    click(view.viewport(), view.visualRect(view.model().index(4, 0)).center())
    assert app.selected == SQUARE
    assert (app.colour_at(8, 8) == lineage_colour(1), app.colour_at(10, 20) == lineage_colour(2)) == (True, False)


def test_the_last_worlds_lineages_cannot_be_clicked_while_the_next_is_being_read(app):
    rows, counts = app.panel("Lineages").rows, []
    app.session.opened.connect(lambda _: counts.append(rows.rowCount()))
    app.open(garden())
    assert (counts, rows.rowCount()) == ([0], 5)


class TestParameters:
    def line(self, app, name):
        panel = app.panel("Parameters")
        panel.search.setText(name)
        return app.settle().panels["Parameters"].rows[name]

    def test_all_are_there_with_help_and_range(self, app):
        rows = app.panel("Parameters").rows
        assert rows.keys() == app.run.model.parameters.keys()
        assert all(part in rows["enval_smoothing"].name.toolTip() for part in ("3 × 3 mean", "from 0 to 1", "0.18"))

    def test_rows_have_their_height_as_soon_as_a_search_is_cleared(self, app):
        height = self.line(app, "enval_smoothing").reset.height()
        (panel := app.panels["Parameters"]).search.clear()
        assert {line.reset.height() for line in panel.rows.values()} == {height}

    def test_a_live_one_changes_the_run_and_can_be_reset_or_undone(self, app):
        line = self.line(app, "enval_smoothing")
        type_into(line.input.line, "0")
        assert app.run.parameters["enval_smoothing"] == 0
        click(line.reset)
        assert (app.run.parameters["enval_smoothing"], line.input.line.text(), line.reset.isEnabled()) == (
            0.18,
            "0.18",
            False,
        )
        type_into(line.input.line, "1")
        app.settle()
        QTest.keyClick(app.window.windowHandle(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        assert app.run.parameters["enval_smoothing"] == 0.18
        app.press("undo")
        assert (app.run.parameters["enval_smoothing"], line.input.line.text()) == (0, "0")
        click(self.line(app, "predation").input.box, QPoint(6, 8))
        assert app.run.parameters["predation"] is False

    @pytest.mark.parametrize(
        ("name", "text", "reason"),
        [("gate_gain", "nan", "from 0 to 100"), ("enval_sigma_min", "5", "above enval_sigma_max")],
    )
    def test_an_invalid_value_is_refused_at_its_field(self, app, name, text, reason):
        line = self.line(app, name)
        type_into(line.input.line, text)
        assert (app.run.log, line.input.problem.isVisible(), reason in line.input.problem.text()) == ((), True, True)

    def test_the_others_wait_for_a_new_world(self, app):
        type_into(self.line(app, "width").input.line, "64")
        assert app.run.parameters["width"] == 40
        click(app.panels["Parameters"].restart)
        assert (app.run.digest(), app.view.frame.size) == (garden(width=64).digest(), (64, 30))


def test_specimens_are_renamed_exported_imported_and_deleted(app, tmp_path):
    panel, library = app.panel("Specimens"), Library(app.run.model)

    def rename(text):
        click(panel.shelf.viewport(), panel.shelf.visualItemRect(panel.shelf.currentItem()).center(), times=2)
        type_into(next(line for line in panel.shelf.findChildren(QLineEdit) if line.isVisible()), text)
        wait_until(lambda: not any(line.isVisible() for line in panel.shelf.findChildren(QLineEdit)))

    for refused, reason in (("../up", "a name has"), ("Predator", "already")):
        rename(refused)
        wait_until(lambda reason=reason: reason in panel.problem.text())
        assert library.names()[0] == "Alchemist"
    rename("Zed & co")
    wait_until(lambda: "Zed & co" in library.names() and panel.shelf.currentItem().text() == "Zed & co")
    app.will_answer(file_named(tmp_path / "Predator.json"), file_named(tmp_path / "Predator.json"), button_named("Yes"))
    click(panel.send)
    click(panel.bring)
    assert library.read("Predator (2)") == library.read("Zed & co")
    click(panel.delete)
    assert library.names() == ["Armoured", "Predator", "Zed & co"]
    library.path("Armoured").write_text("{")
    click(panel.shelf.viewport(), panel.shelf.visualItemRect(panel.shelf.item(1)).center())
    click(panel.shelf.viewport(), panel.shelf.visualItemRect(panel.shelf.item(0)).center())
    assert "Armoured.json: not valid JSON" in panel.problem.text()
