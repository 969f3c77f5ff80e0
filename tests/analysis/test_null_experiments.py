"""Where a treatment has no effect, its 95% interval must miss 0 about one time in twenty."""

import math
from pathlib import Path

import numpy as np
import pytest
from support.worlds import read_csv

import workbench
from workbench.analysis.contrasts import contrasts
from workbench.analysis.plans import read_plan
from workbench.analysis.sweep_runs import row_from_json


def assert_one_in_twenty(misses):
    """To within three standard errors."""
    assert np.mean(misses) == pytest.approx(0.05, abs=3 * math.sqrt(0.05 * 0.95 / len(misses)))


@pytest.mark.parametrize("replicates", [3, 12])
def test_intervals_allow_for_few_seeds_for_pairing_and_for_runs_with_no_value(replicates):
    """Each of 10,000 measures is an experiment, in which seeds differ ten times as much as a seed's runs do."""
    plan = read_plan({"steps": 1, "replicates": replicates, "treatments": {"control": {}, "other": {}}})
    random, names = np.random.default_rng(replicates), [str(number) for number in range(10_000)]
    values = random.normal(0, 10, (replicates, len(names))) + random.normal(0, 1, (2, replicates, len(names)))
    values[random.random(values.shape) < 0.1] = np.nan
    rows = [
        row_from_json({"run": run, "status": "finished", **dict(zip(names, own, strict=True))}, names)
        for run, own in enumerate(values.reshape(-1, len(names)).tolist())
    ]
    table = contrasts(plan, rows, names)
    assert table["n"].tolist() == (~np.isnan(values[0] + values[1])).sum(axis=0).tolist()
    assert np.isnan(table["low"]).tolist() == (table["n"] < 2).tolist()
    assert_one_in_twenty(((table["low"] > 0) | (table["high"] < 0))[table["n"] > 1])


@pytest.mark.slow
def test_real_sweeps_whose_treatments_mirror_each_other(tmp_path):
    """The world wraps round, so clearing its left half is no better or worse than clearing its right."""
    halves = {
        side: {"edits": [{"kind": "kill", "tick": 10, "where": {"x": x, "y": 0, "width": 6, "height": 8}}]}
        for side, x in (("left", 0), ("right", 6))
    }
    plan = {
        "steps": 60,
        "replicates": 6,
        "parameters": {"width": 12, "height": 8, "initial_cells": 40, "base_enval": 0.05},
        "treatments": halves,
        "measures": {"breadth": "mean(enzymes.enval_sigma)"},
    }
    misses = {"breadth": [], "population": [], "mean_energy": []}
    for experiment in range(1000):
        workbench.sweep(plan | {"seed": f"null {experiment}"}, folder := Path(tmp_path, str(experiment)))
        for row in read_csv(folder / "contrasts.csv"):
            if row["measure"] in misses:
                misses[row["measure"]].append(not float(row["low"]) <= 0 <= float(row["high"]))
    print({name: np.mean(found) for name, found in misses.items()})
    for found in misses.values():
        assert_one_in_twenty(found)
