"""For the slow tests that show what a preset is for, over many seeds."""

import os
from pathlib import Path

import numpy as np

from workbench.analysis.figures import CURVE_COLOURS, Band, Line
from workbench.analysis.intervals import mean_and_margin
from workbench.device.discovery import open_device
from workbench.runs.batch import Batch
from workbench.runs.history import History
from workbench.runs.scenario import choose_scenario
from workbench.seeds import replicate_seed

SEEDS = 10


def replicates(preset, count=SEEDS, **parameters):
    scenario = choose_scenario(preset=preset).changed(None, parameters)
    return [scenario.changed(replicate_seed(scenario.seed, number)) for number in range(count)]


def batch_of(scenarios, traces=False):
    return Batch(open_device(), list(map(History, scenarios)), traces=traces)


def run_to(batch, tick):
    for _ in batch.advance(tick):
        pass
    return batch


def followed(batch, ticks, look):
    """What `look(batch, world)` gives, indexed by world and then by tick."""
    worlds = range(len(batch.histories))
    return np.swapaxes([[look(run_to(batch, tick), world) for world in worlds] for tick in ticks], 0, 1)


def specimen_on(batch, world, tile):
    """The genome of the cell there, to be placed with a founder's energy."""
    specimen = batch.engine.describe(world, int(tile)).specimen
    return {"genome": specimen["genome"], "enzymes": specimen["enzymes"]}


def curves(x, values, label="", colour=CURVE_COLOURS[0]):
    """Each seed's thin line, under their mean and its 95% interval."""
    mean, margin = mean_and_margin(values)
    return [
        *(Line(x, one, colour=colour, faint=True) for one in values),
        Band(x, mean - margin, mean + margin, label=label, colour=colour),
        Line(x, mean, label=label, colour=colour),
    ]


def keep_for_the_manual(figure, name, height=70):
    """Draws it, and writes it as NAME.png in the folder MANUAL_FIGURES if that is set."""
    picture = figure.drawn("png", 160, height, 110)
    if folder := os.environ.get("MANUAL_FIGURES"):
        Path(folder, f"{name}.png").write_bytes(picture)
