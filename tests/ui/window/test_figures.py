"""Every plot in the window can be saved as a figure."""

import re
from pathlib import Path

import pyqtgraph as pg
import pytest
from support.driver import click, file_named, wait_until
from support.figures import rows_beside, save_figure, words_in
from support.lively import lively
from support.worlds import SQUARE, garden, lineage_colour
from workbench.ui.kit.figure_button import FigureButton
from workbench.ui.kit.sankey_view import SankeyView
from workbench.ui.models.atoms.experiment import fitness_figure

import workbench
from workbench.analysis.figures import hex_colour
from workbench.models.atoms.experiment import Experiment
from workbench.models.registry import MODELS


def test_every_panel_with_a_plot_has_a_figure_button_whose_figure_can_be_drawn(launch):
    app, drawn = launch(), set()
    for model in MODELS:
        app.open(workbench.new(lively(model)).step(30))
        for name in app.window.docks.offered:
            panel = app.window.panels[name].widget
            if not panel.findChildren(pg.GraphicsView) and not panel.findChildren(SankeyView):
                continue
            assert panel.findChildren(FigureButton), f"{name} has a plot but no figure"
            for button in () if name in drawn else app.panel(name).findChildren(FigureButton):
                if figure := button.describe():
                    assert b"<image" not in figure.drawn("svg")
                    assert all(axis.label for graph in figure.graphs for axis in graph.axes if axis.ticks != {})
                    drawn.add(name)
    assert drawn >= {"time-series", "histogram", "scatter", "tree", "muller"}


@pytest.fixture
def app(launch):
    run = garden(maintenance_cost_per_sec=0, transmutase_rate=0, mutation_rate=0).step(100)
    run.edit("knock_out", SQUARE[:8], enzyme_type="catabolase")
    return launch(run.step(200))


def test_the_figures_of_kin_have_the_maps_colours_and_name_their_clades(app, tmp_path):
    for title in ("Muller", "Tree", "Lineages"):
        save_figure(app, app.panel(title), path := tmp_path / f"{title}.svg")
        assert hex_colour(lineage_colour(1)) in path.read_text("utf-8")
        assert ("6: loses catabolase ABC" in words_in(path)) == (title != "Lineages")
        assert "n = " in words_in(path)
    cells = sum(int(row["cells"]) for row in rows_beside(tmp_path / "Muller.svg") if row["tick"] == "300")
    assert cells == app.run.statistics()["population"]


def test_the_size_that_is_typed_is_the_files_and_a_bad_one_is_refused_in_the_dialog(app, tmp_path):
    def answer(dialog):
        dialog.inputs["width"].line.setText("2")
        dialog.accept()
        assert "width must be" in dialog.problem.text()
        dialog.inputs["width"].line.setText("127")
        dialog.inputs["height"].line.setText("101.6")
        dialog.accept()

    muller = app.panel("Muller")
    app.will_answer(answer, file_named(tmp_path / "muller"))
    click(muller.figure)
    wait_until((tmp_path / "muller.pdf").exists)
    assert re.search(rb"/MediaBox \[ 0 0 360 288 \]", (tmp_path / "muller.pdf").read_bytes())


def test_the_atoms_experiment_is_drawn_with_its_mode_and_seed(tmp_path):
    experiment = Experiment.load(Path(__file__).parents[2] / "released" / "0.2.0" / "experiment.json")
    fitness_figure([experiment]).save(tmp_path / "fitness.svg")
    assert f"{experiment.mode}, seed {experiment.seed}" in words_in(tmp_path / "fitness.svg")
    assert len(rows_beside(tmp_path / "fitness.svg")) == experiment.generation
