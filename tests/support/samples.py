"""Good files that use much of what each format offers. The fuzzers spoil them, and the monkey opens them."""

import io
from functools import cache

import numpy as np
from models.microcosm.landscape.test_contract import TestMicrocosmWithALandscape
from models.pair_rules.test_contract import TestPairRulesWithPlaces
from PIL import Image

import workbench
from support.lively import contract_of
from workbench.models.registry import MODELS

LANDSCAPE = "landscape"
_WITH_EVERY_MECHANISM = {LANDSCAPE: TestMicrocosmWithALandscape, "places": TestPairRulesWithPlaces}
STORIES = [*MODELS, *_WITH_EVERY_MECHANISM]
"""Each model's lively world, and those in which the mechanisms that are off by default are on."""

HILLS = np.linspace(0, 0.9, 13 * 19).reshape(13, 19)
"""It has the size of Microcosm's lively world."""

MEASURES = {
    "breadth": "mean(enzymes.enval_sigma, where=cells.lineage in (1, 2) or not cells.age > 1)",
    "rich": "quantile(cells.energy ** 2 % 7, 0.9) if population > 3 else log(tick // 2)",
    "hunters": 'count(enzymes.enzyme_type == "attackase") / population - distinct(cells.lineage)',
    "match": "corr(cells.optimal_enval, tiles.enval) * std(max(enzymes.enval_sigma, per=cells))",
    "eaters": 'sum("A" in enzymes.specificity) + median(len(enzymes.specificity)) + var(abs(tiles.x - width))',
}

LINKS = ["#tick=12&cells=energy&x=4&y=3&tiles_across=9", "#tiles=enval&cells=hidden"]
LESSON = {
    "notes": f"# Who wins?\n\n[Look closely]({LINKS[0]}), and then [at the ground]({LINKS[1]}).",
    "opening": {
        "paused": True,
        "x": 5,
        "y": 6,
        "tiles_across": 12,
        "tiles": "enval",
        "cells": "lineage",
        "panels": ["notes", "time-series"],
        "plots": [["population", "births"], ["mean_energy"]],
    },
    "sliders": [
        {"parameter": "enval_pump", "label": "Pump", "from": 0, "to": 1, "step": 0.05},
        {"parameter": "initial_cells", "from": 1, "to": 50, "restarts": True},
        {"parameter": "flow_rate", "from": 0, "to": 0.1},
    ],
}

FILM = {
    "size": "96x54",
    "fps": 2,
    "background": "#102030",
    "smooth": False,
    "pictures": {"logo": "hills.png"},
    "keys": [
        {
            "at": 0,
            "tick": 0,
            "branch": 1,
            "caption": "A start",
            "channel": "enval",
            "channel_range": [-1, 1],
            "overlays": ["counter", {"kind": "picture", "of": "logo", "x": 0, "y": 1, "size": 0.5}],
        },
        {
            "at": 1,
            "tick": 4,
            "camera": {"x": 5, "y": 6, "tiles_across": 8},
            "colour": "= energy / age",
            "colour_range": "auto",
            "marks": False,
            "overlays": [{"kind": "plot", "of": ["population", "births"]}, {"kind": "histogram", "of": "energy"}],
        },
        {"at": 2, "tick": 5, "select": {"lineage": 3}, "camera": {"follow": True}, "overlays": ["muller", "legend"]},
        {
            "at": 3,
            "tick": 9,
            "cut": True,
            "beside": 2,
            "labels": ["Before", "After"],
            "select": "none",
            "camera": "whole",
            "channel": "A lying",
            "colour": "anabolase AB",
            "overlays": ["key", "lineages", {"kind": "scatter", "of": ["energy", "age"]}],
        },
        {"at": 4, "tick": 2, "difference": True, "detail": False, "overlays": ["tree"]},
    ],
}
"""Of `forked_run`. It needs `write_maps` beside it."""

PLAN = {
    "preset": "pond",
    "seed": 3,
    "steps": 2,
    "every": 1,
    "replicates": 2,
    "samples": 1,
    "watch": "lineages",
    "parameters": {"width": 8, "height": 8},
    "edits": [{"kind": "set_flow", "rate": {"image": "hills.png", "from": 0, "to": 0.1, "stretch": True}}],
    "grid": {"predation": [True, False], "edits.add_enval.amount": [0.1]},
    "random": {"max_enzymes": [3, 9]},
    "log_random": {"dt": [0.01, 0.1]},
    "stop": {"statistic": "population", "at_most": 1},
    "control": "a",
    "treatments": {"a": {}, "b": {"parameters": {"enval_pump": 0.2}, "edits": [{"kind": "add_enval", "tick": 1}]}},
    "measures": {"breadth": "mean(enzymes.enval_sigma)"},
}
"""It needs `write_maps` beside it."""

PLAN_WITH_A_START = {
    "start": "start.microcosm",
    "steps": 2,
    "every": 1,
    "replicates": 2,
    "grid": {"edits.kill.where.radius": [1, 3]},
    "treatments": {
        "left alone": {"parameters": {"feed": "2 A"}},
        "culled": {"edits": [{"kind": "kill", "tick": 1, "every": 1, "where": {"x": 3, "y": 4, "radius": 2}}]},
    },
    "measures": {"breadth": "mean(enzymes.enval_sigma)"},
}


def contract_for(story_name):
    return contract_of(story_name) if story_name in MODELS else _WITH_EVERY_MECHANISM[story_name]()


@cache
def story(name):
    """A short run with edits of every kind. It is shared, so leave it as it is."""
    contract = contract_for(name)
    return contract.edit_in_every_way(workbench.new(contract.lively()).step(6)).step(4)


def image_bytes(format="PNG", mode="L", **options):
    """`HILLS` as an image file."""
    image = Image.fromarray(np.uint16(HILLS * 65_535) if mode == "I;16" else np.uint8(HILLS * 255))
    image.convert(mode).save(contents := io.BytesIO(), format, **options)
    return contents.getvalue()


def write_maps(folder):
    (folder / "hills.png").write_bytes(image_bytes())
    np.save(folder / "hills.npy", HILLS)
    np.savetxt(folder / "hills.csv", HILLS, "%.3f", ",")
    np.savetxt(folder / "peaks.csv", HILLS > 0.8, "%d", ",")


@cache
def forked_run():
    """With a landscape, two branches, a bookmark, a measure and a lesson. It is shared, so leave it as it is."""
    scenario = contract_for(LANDSCAPE).lively()
    run = workbench.new(scenario, sample_every=2, statistics={"breadth": MEASURES["breadth"]}).step(10)
    run.seek(6).fork()
    run.edit("set_feed", {"x": 3, "y": 4, "radius": 2}, feed="2 B + AC")
    run.edit("hold_enval", value=HILLS, rate=0.1)
    run.step(2).bookmark("Fed")
    run.history.attach("lesson", LESSON)
    return run.step(2)
