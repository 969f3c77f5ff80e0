"""Plots show and export all that a reader needs: n, a lineage's hue, both branches, and a readable scale."""

import colorsys
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QImage, QPainter
from support.driver import choose, choose_named, click, file_named, hover, in_plot, pixels_of, wait_until
from support.figures import save_figure, words_in
from support.worlds import SQUARE, busy, garden, lineage_colour, read_csv
from workbench.ui.docks.series_plot import BranchCurves
from workbench.ui.kit.log_axis import log_marks

import workbench


def hue(colour):
    return colorsys.rgb_to_hsv(*np.asarray(colour[:3]) / 255)[0]


def test_a_lineages_clades_are_shades_of_its_colour_on_the_map(launch):
    run = garden(maintenance_cost_per_sec=0, transmutase_rate=0, mutation_rate=0)
    specimen = {"energy": 10, "genome": {"repro_threshold": 50}, "enzymes": [{"enzyme_type": "anabolase"}] * 2}
    run.edit("place_specimen", range(1000, 1020), specimen=specimen)
    run.step(100).edit("knock_out", SQUARE[:8], enzyme_type="catabolase")
    run.edit(
        "patch_genome", range(1000, 1010), patch={"enzymes": [{"op": "append", "enzyme": {"enzyme_type": "defensase"}}]}
    )
    app = launch(run.step(200))
    muller = app.panel("Muller")
    wait_until(lambda: muller.family)
    picture = muller.image.image.reshape(-1, 4)
    bands = {tuple(colour[:3]) for colour in np.unique(picture, axis=0).tolist() if colour[3] == 255}
    founders = {lineage_colour(1), lineage_colour(6)}
    assert founders < bands
    assert sorted(map(hue, bands - founders)) == pytest.approx(sorted(map(hue, founders)), abs=0.01)

    tree = app.panel("Tree")
    wait_until(lambda: tree.family)
    pixels = pixels_of(tree.plot.graph.grab().toImage())
    for row, place in enumerate(tree.family.tree.layout[0]):
        if tree.family.tree.taxa["cells"][row]:
            point = in_plot(tree.plot, 250, place)
            drawn = max(pixels[point.y() - 2 : point.y() + 3, point.x()], key=np.ptp)
            assert hue(drawn) == pytest.approx(hue(lineage_colour(tree.family.tree.taxa["kin"][row])), abs=0.02)


def test_the_window_calls_a_taxon_what_the_table_does(launch):
    app = launch(busy(maintenance_cost_per_sec=0.1, breakdown_prob=0.3, decay_time_max=9).step(230))
    tree = app.panel("Tree")
    wait_until(lambda: tree.family)
    row = int(np.flatnonzero(tree.family.tree.taxa["cells"])[-1])
    table = app.run.phylogeny().table()
    number, parent = table["id"][row + 1], table["ancestor_list"][row + 1][1:-1]
    tree.choose(row)
    wait_until(lambda: tree.caption.text().startswith(f"Taxon {number} arose"))
    assert (number > row + 1, f" taxon {parent}" in tree.caption.text()) == (True, True)
    assert app.selected == app.run.cells()["tile"][app.run.in_clade(number)].tolist()


def test_a_sweeps_plot_gives_each_points_n(app, tmp_path):
    (tmp_path / "a.toml").write_text(
        "steps = 40\nreplicates = 3\n[parameters]\nwidth = 12\nheight = 10\ninitial_cells = 4\ndecay_time_min = 0.1\n"
        "decay_time_max = 0.2\n[grid]\nmaintenance_cost_per_sec = [0, 90]\nmutation_rate = [0.1, 0.2]"
    )
    workbench.sweep(tmp_path / "a.toml", tmp_path / "out")
    app.will_answer(file_named(tmp_path / "out/plan.toml"))
    app.press("Open a Sweep")
    sweep = app.settle().panels["Sweep"]
    choose_named(sweep.measure, "mean_generation")
    assert [row["status"] for row in read_csv(tmp_path / "out/results.csv")].count("extinct") == 8
    assert [label.toPlainText() for label in sweep.plot.labels] == ["n = 2", "n = 2", "n = 0", "n = 0"]
    choose(sweep.up, "")
    save_figure(app, sweep, tmp_path / "means.svg")
    figure = words_in(tmp_path / "means.svg")
    assert [words in figure for words in ("n = 2", "n = 0", "no value in 8 of 12 runs")] == [True] * 3


def test_an_export_while_comparing_has_both_curves(launch, tmp_path):
    app = launch(busy().step(100).seek(20))
    app.ask(lambda open_run: open_run.fork())
    app.ask(lambda open_run: open_run.run.edit("kill", range(120)))
    app.ask(lambda open_run: open_run.advance(30))
    panel = app.panel("Time series")
    app.will_answer(file_named(tmp_path / "plots.csv"))
    click(panel.export)
    own, other = app.run.series()["population"].astype(int), busy().step(100).series()["population"].astype(int)
    assert own[-1] != other[5]
    assert read_csv(tmp_path / "plots.csv") == [
        {"tick": str(10 * place), "population": str(one), "population (Branch 1)": str(two)}
        for place, (one, two) in enumerate(itertools.zip_longest(own, other, fillvalue=""))
    ]
    (plot,) = panel.plots
    hover(plot.plot.graph, in_plot(plot.plot, 50, np.mean(plot.plot.item.viewRange()[1])))
    assert plot.read_out.text() == f"tick 50: {own[5]}; Branch 1, dotted: {other[5]}"


@given(st.floats(-9, 12), st.floats(-5, 1.5), st.integers(5, 30))
def test_a_log_scale_of_any_span_has_marks_that_fit(low, log_span, room):
    high = low + 10**log_span
    marks = log_marks(low, high, (high - low) / room)
    assert len(marks) >= 2
    assert low <= marks[0] < marks[-1] <= high
    assert np.diff(marks).min() >= (high - low) / room


@pytest.mark.parametrize(
    "ends", [(20, 20), (31, 38), (20, 900), (1, 90_000), (0.002, 0.03), (1e6, 1.0002e6), (1, 1e12)]
)
def test_the_labels_of_a_log_plot_are_several_distinct_and_apart(app, ends):
    (plot,) = app.panel("Time series").plots
    click(plot.log)
    app.settle()
    samples = {"tick": np.array([0.0, 100]), "population": np.array(ends, float)}
    plot.draw(BranchCurves("Branch 1", [samples]), None, (0, 100))
    plot.plot.graph.grab()
    axis = plot.plot.item.getAxis("left")
    wait_until(lambda: axis.size().width() >= axis.room_wanted)
    image = QImage(9, 9, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        labels = axis.generateDrawSpecs(painter)[2]
    places = sorted(area.center().y() for area, _, _ in labels)
    assert len({text for _, _, text in labels}) == len(labels) >= 2
    assert np.diff(places).min() >= plot.fontMetrics().height()
