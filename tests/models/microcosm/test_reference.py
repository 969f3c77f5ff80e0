"""Ensembles against the original's, from tests/reference."""

import math
import statistics
from pathlib import Path

import numpy as np
import pytest
from support.worlds import read_csv
from workbench.ui.cli.main import main

import workbench

REFERENCE = Path(__file__).parents[2] / "reference"
SMALL = ["--width=64", "--height=48", "--steps=5000"]
ENSEMBLES = [
    ("positive", [*SMALL, "--initial-cells=8", "--set=base_enval=0.5", "--replicates=64"]),
    ("lifeless", [*SMALL, "--initial-cells=0", "--set=base_enval=0", "--replicates=16"]),
    pytest.param(
        "near-zero", [*SMALL, "--initial-cells=8", "--set=base_enval=0.05", "--replicates=128"], marks=pytest.mark.slow
    ),
    pytest.param("default-size", ["--steps=3000", "--set=base_enval=0.05", "--replicates=16"], marks=pytest.mark.slow),
]


@pytest.mark.parametrize(("name", "flags"), ENSEMBLES)
def test_each_mean_is_within_three_and_a_half_standard_errors_plus_five_percent(name, flags, tmp_path):
    assert main(["run", *flags, "--stats-every=500", f"--csv={tmp_path}/runs.csv"]) == 0
    rows, misses = read_csv(tmp_path / "runs.csv"), []
    for original in read_csv(REFERENCE / f"{name}.csv"):
        column, mean, spread = original["statistic"], float(original["mean"]), float(original["sd"])
        ours = [float(row[column]) for row in rows if row["tick"] == original["tick"] and row[column]]
        assert len(ours) >= 16
        error = spread * math.sqrt(1 / int(original["runs"]) + 1 / len(ours))
        if abs(statistics.fmean(ours) - mean) > 3.5 * error + 0.05 * abs(mean):
            misses.append((original, statistics.fmean(ours)))
    assert misses == []


def test_the_default_world_grows_in_colonies_until_predators_appear():
    # Single runs of the original vary by about a third.
    run = workbench.new(preset="lively", sample_every=0)
    for tick, about in ((1000, 500), (3000, 10_000), (6000, 35_000)):
        assert 0.5 * about < run.step(tick - run.tick).statistics()["population"] < 1.5 * about
        if tick == 3000:
            cells = run.cells()
    assert run.statistics()["predations"] > 100
    assert run.statistics()["attackases"] > 0
    # A round colony is as wide in one direction as in another.
    lineages, sizes = np.unique(cells["lineage"], return_counts=True)
    roundness = []
    for lineage in lineages[sizes > 200]:
        x, y = (cells[axis][cells["lineage"] == lineage] for axis in "xy")
        narrow, wide = np.linalg.eigvalsh(np.cov((x - x[0] + 160) % 320, (y - y[0] + 120) % 240))
        roundness.append(math.sqrt(narrow / wide))
    assert np.median(roundness) > 0.7
