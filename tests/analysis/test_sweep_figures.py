"""A sweep's figures, from Python and from `microcosm plot`."""

from pathlib import Path

import numpy as np
import pytest
from support.figures import rows_beside, words_in
from support.worlds import BUSY, read_csv
from workbench.ui.cli.main import main

import workbench
from workbench.analysis.sweep_figures import sweep_figure

CALM = "_calm $1 & <b>$2"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    plan = {
        "steps": 40,
        "every": 10,
        "replicates": 3,
        "control": CALM,
        "treatments": {
            CALM: {"parameters": {name: value for name, value in BUSY.items() if name != "mutation_rate"}},
            "doomed": {
                "parameters": {name: value for name, value in BUSY.items() if name != "mutation_rate"},
                "edits": [{"kind": "kill", "tick": 25}],
            },
        },
        "grid": {"mutation_rate": [0.1, 0.8]},
        "measures": {"breadth": "mean(enzymes.enval_sigma)"},
    }
    workbench.sweep(plan, folder)
    return folder


def plot(folder, out, *options):
    return main(["plot", str(folder), "--out", str(out), *options])


def test_the_curves_name_each_treatment_with_its_n_and_their_data_are_the_sweeps(folder, tmp_path):
    assert plot(folder, tmp_path / "f.svg", "--y=breadth") == 0
    words, rows = words_in(tmp_path / "f.svg"), rows_beside(tmp_path / "f.svg")
    for expected in (f"{CALM} (n = 3)", "doomed (n = 0 to 3)", "mutation_rate = 0.8", "died out", "tick", "breadth"):
        assert expected in words
    series = {(row["run"], row["tick"]): row["breadth"] for row in read_csv(folder / "series.csv")}
    assert all(row["value"] == series.get((row["run"], row["tick"]), "") for row in rows if row["run"])
    last = [row for row in rows if (row["treatment"], row["mutation_rate"], row["tick"]) == (CALM, "0.8", "40")]
    mean, *runs = (float(row["value"]) for row in last)
    assert (mean, float(last[0]["high"]) - mean) == pytest.approx(
        (np.mean(runs), 4.3027 * np.std(runs, ddof=1) / 3**0.5), 1e-3
    )


def test_the_contrasts_are_those_of_the_folders_table(folder, tmp_path):
    assert plot(folder, tmp_path / "f.svg", "--y=population", "--view=contrasts") == 0
    assert rows_beside(tmp_path / "f.svg") == [
        row for row in read_csv(folder / "contrasts.csv") if row["measure"] == "population"
    ]
    assert "paired by seed" in words_in(tmp_path / "f.svg")


def test_means_say_what_they_average_over_and_what_had_no_value(folder):
    figure = sweep_figure(folder, "breadth", ["mutation_rate"], "means")
    assert "averaged over treatment" in figure.note
    assert "no value in 6 of 12 runs" in figure.note
    assert figure.data["n"].tolist() == [3, 3]


def test_drawn_factors_are_binned_in_a_heat_map(tmp_path):
    plan = {"steps": 2, "model": "atoms", "replicates": 2, "samples": 6}
    workbench.sweep(plan | {"random": {"restitution": [0, 1]}, "grid": {"width": [20, 24]}}, tmp_path)
    figure = sweep_figure(tmp_path, "tick")
    figure.save(tmp_path / "heat.svg")
    assert "restitution" in words_in(tmp_path / "heat.svg")
    assert set(figure.data["width"]) == {20, 24}
    assert all(0 < value < 1 for value in figure.data["restitution"])


def test_a_folder_of_an_earlier_version_gets_its_means():
    figure = sweep_figure(Path(__file__).parents[1] / "released" / "sweeps" / "interrupted", "population")
    assert ("mean" in figure.data, "have not been run" in figure.note) == (True, True)


@pytest.mark.parametrize(
    ("out", "options", "cause"),
    [
        ("f.pdf", ["--y=bredth"], "did you mean breadth"),
        ("f.jpg", ["--y=breadth"], ".pdf, .svg or .png"),
        ("f.pdf", ["--y=breadth", "--by=treatmnt"], "unknown factor"),
        ("f.pdf", ["--y=breadth", "--dpi=100"], "dpi is for a PNG"),
        ("f.pdf", ["--y=breadth", "--width=3"], "width must be"),
        ("f.pdf", ["--y=breadth", "--width=40", "--height=30"], "make it larger"),
        ("f.pdf", ["--y=peak", "--view=curves"], "no values of peak over time"),
        ("f.pdf", ["--y=breadth", "--view=contrasts", "--by=treatment"], "take no factors"),
        ("f.pdf", ["--y=breadth", "--view=contrasts", "--by=none"], "take no factors"),
        ("old.pdf", ["--y=breadth"], "old.pdf.csv exists"),
    ],
)
def test_what_cannot_be_plotted_is_refused_and_nothing_is_written(folder, tmp_path, capsys, out, options, cause):
    (tmp_path / "old.pdf.csv").write_text("mine")
    assert plot(folder, tmp_path / out, *options) == 2
    assert cause in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.pdf.csv", "mine")]


def test_graphs_with_the_same_legend_have_it_once(folder, tmp_path):
    assert plot(folder, tmp_path / "f.svg", "--y=population") == 0
    words = words_in(tmp_path / "f.svg")
    assert [words.count(text) for text in ("doomed (n = 3)", "mutation_rate = 0.1", "mutation_rate = 0.8")] == [1, 1, 1]
