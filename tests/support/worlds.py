"""Worlds and helpers that many tests share."""

import csv
import os
import subprocess
import sys

from workbench.ui.view.colours import category_colour

import workbench
from workbench.models.microcosm.layers import TRAITS
from workbench.runs.scenario import Scenario

BUSY = {
    "width": 19,
    "height": 13,
    "initial_cells": 40,
    "base_enval": 0.1,
    "optimal_enval_spread": 0.2,
    "mutation_rate": 0.8,
    "repro_threshold_min": 0.5,
    "repro_threshold_max": 1.5,
    "decay_time_min": 0.1,
    "decay_time_max": 3,
    "maintenance_cost_per_sec": 1,
    "post_divide_mortality": 0.05,
    "diffusion_base": 0.2,
    "diffusion_max": 0.5,
}
"""A small world in which every rule fires within a few ticks."""
BUSY_FLAGS = [f"--set={name}={value}" for name, value in BUSY.items()]

COMMAND = [sys.executable, "-m", "workbench.ui"]


def busy(**changes):
    return workbench.new(**BUSY | {"sample_every": 10} | changes)


def _execute(command, environment):
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=600)


def microcosm(*arguments, prefix=(), **environment):
    """Runs the command in a process of its own."""
    return _execute([*prefix, *COMMAND, *map(str, arguments)], environment)


def python(program, prefix=(), **environment):
    return _execute([*prefix, sys.executable, "-c", program], environment)


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def garden(**changes):
    """A 40 × 30 world with lineage 1 in a 4 × 4 square at (5, 5), and lineages 2 to 5 alone along row 20."""
    run = workbench.new(**{"width": 40, "height": 30, "initial_cells": 0, "base_enval": 0, "seed": "garden"} | changes)
    specimen = {
        "energy": 10,
        "genome": {"repro_threshold": 50},
        "enzymes": [{"enzyme_type": "anabolase"}, {"enzyme_type": "catabolase"}],
    }
    schedule = [
        {"kind": "place_specimen", "specimen": specimen, "where": {"x": 5, "y": 5, "width": 4, "height": 4}},
        {"kind": "place_founders", "where": {"rows": "20:10 20:15 20:20 20:25"}},
    ]
    return workbench.new(Scenario.from_json(run.history.scenario.to_json() | {"edits": schedule}))


def sites(*points):
    """Of tiles in the garden."""
    return sorted(y * 40 + x for x, y in points)


SQUARE = sites(*((x, y) for x in range(5, 9) for y in range(5, 9)))


def lineage_colour(number):
    return category_colour(TRAITS[0], number)


def replayed_plainly(run, branch, sample_every):
    """A new run that has had the branch's edits, and stands at its end."""
    plain = workbench.new(run.history.scenario, sample_every=sample_every)
    for entry in branch.log:
        plain.step(entry.tick - plain.tick).apply(entry.edit)
    return plain.step(branch.end - plain.tick)
