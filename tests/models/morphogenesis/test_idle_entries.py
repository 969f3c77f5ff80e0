"""A gene that can have no effect says why, and what it says is never false."""

import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import workbench
from workbench.models.morphogenesis.model import MORPHOGENESIS
from workbench.runs.scenario import Scenario, presets

SIGNAL, BLUE = 0, 1
ALIVE = {"kind": "neighbours", "comparison": "below", "neighbours": 7}
ENCLOSED = {"kind": "neighbours", "comparison": "above", "neighbours": 5}
IS_BLUE = {"kind": "type", "type": BLUE}
DIVIDE, DIE = {"kind": "divide"}, {"kind": "die"}


def signal(comparison, threshold):
    return {"morphogen": SIGNAL, "comparison": comparison, "threshold": threshold}


def add(amount):
    return {"kind": "change morphogens", "amounts": {str(SIGNAL): amount}}


def become(cell_type):
    return {"kind": "change type", "type": cell_type}


def gene(when=(), do=(), unless=(), **switches):
    return {"activators": when, "inhibitors": unless, "actions": do, **switches}


def organism(*genes, decay=0.1, edits=()):
    """One empty cell, with genes whose conditions and actions are written out in place."""
    genome = {
        "morphogens": [{"id": SIGNAL, "name": "Signal", "decay": decay}],
        "types": [{"id": 0, "name": "Stem"}, {"id": BLUE, "name": "Blue"}],
        "conditions": [],
        "actions": [],
        "genes": [],
    }
    for place, written in enumerate(genes):
        entry = {**written, "id": place, "name": f"Gene {place}"}
        for key, list_name in (("activators", "conditions"), ("inhibitors", "conditions"), ("actions", "actions")):
            entry[key] = []
            for member in written[key]:
                entry[key].append(len(genome[list_name]))
                genome[list_name].append({**member, "id": len(genome[list_name])})
        genome["genes"].append(entry)
    parameters = {"width": 12, "height": 12, "genome": genome, "cells": [{"type": 0}]}
    return workbench.new(Scenario.from_json({"model": "morphogenesis", "parameters": parameters, "edits": list(edits)}))


def reasons(run):
    return {idle.place: idle.reason for idle in run.idle_entries() if idle.path == "genome.genes"}


@pytest.mark.parametrize(
    ("genes", "reason"),
    [
        ([gene()], "it has no activator to switch it on, and no action"),
        ([gene([ALIVE])], "it has no action"),
        (
            [gene([signal("above", 100)], [DIE])],
            "“Signal is above 100” can never be true: a concentration lies between 0 and 100",
        ),
        (
            [gene([{**ENCLOSED, "neighbours": 6}], [DIE])],
            "“the number of neighbours is above 6” can never be true: a cell has from 0 to 6 neighbours",
        ),
        (
            [gene([signal("above", 5), ALIVE, signal("below", 2)], [DIE])],
            "it needs both “Signal is above 5” and “Signal is below 2”, which cannot be true together",
        ),
        ([gene([ALIVE], [DIE], unless=[ALIVE])], "its inhibitors block it in every cell"),
        (
            [gene([signal("above", 5)], [DIE], unless=[signal("above", 2)])],
            "its inhibitors block it whenever its activators are true",
        ),
        (
            [gene([signal("above", 1)], [DIE])],
            "no active gene makes Signal, and no cell holds any until you paint some",
        ),
        (
            [gene([signal("above", 1)], [add(5)])],
            "no active gene makes Signal, and no cell holds any until you paint some",
        ),
        ([gene([ALIVE], [add(0.1)])], "too little Signal is made: a concentration of 0.1 or less is lost at once"),
        ([gene([IS_BLUE], [DIE])], "no cell is Blue, and no active gene makes one so"),
        ([gene([ENCLOSED], [DIE])], "there is only one cell, and no active gene divides it"),
        (
            [gene([ENCLOSED], [DIVIDE]), gene([ALIVE], [DIVIDE])],
            "it is active only in enclosed cells, which have no room to divide",
        ),
        ([gene([ALIVE], [add(0)])], "it adds and removes nothing"),
        ([gene([ALIVE], [become(0)])], "it is active only in cells that are Stem already"),
        (
            [gene([ALIVE], [become(0)]), gene([ALIVE], [become(BLUE)])],
            "the gene “Gene 1” comes later and sets the type of the same cells, and the last one counts",
        ),
    ],
)
def test_a_gene_says_why_it_has_no_effect(genes, reason):
    assert reasons(organism(*genes)) == {0: reason}


def test_a_morphogen_that_decays_wholly_is_never_sensed():
    run = organism(gene([ALIVE], [add(50)]), gene([signal("above", 1)], [DIE]), decay=1)
    assert [str(idle) for idle in run.idle_entries()] == [
        f"Gene {place} has no effect, because Signal has a decay of 1, so all that is made of it is lost at once."
        for place in (0, 1)
    ]


def test_the_manuals_example_prints_what_it_says(capsys):
    page = (Path(__file__).parents[3] / "docs" / "morphogenesis.md").read_text("utf-8")
    example = re.search("```python\n(.*?)```", page, re.DOTALL)[1]
    exec(example, {})
    assert capsys.readouterr().out == example.rpartition("# ")[2]


def test_the_manuals_organism_has_a_band_that_its_sweep_narrows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[3] / "docs" / "morphogenesis.md").read_text("utf-8")
    exec(re.findall("```python\n(.*?)```", page, re.DOTALL)[1], names := {})
    statistics, swept = names["run"].statistics(), names["results"]["type_1"]
    assert names["run"].idle_entries() == []
    assert min(statistics["type_0"], statistics["type_1"]) > 50
    assert swept[0] == statistics["type_1"]
    assert 0 < max(swept[2:]) < min(swept[:2])


def test_genes_wake_one_another_in_any_order():
    chain = (
        gene([IS_BLUE, ENCLOSED], [DIE]),
        gene([signal("above", 1)], [become(BLUE), DIVIDE]),
        gene([ALIVE], [add(5)]),
    )
    assert reasons(organism(*chain)) == {}


def test_conditions_and_actions_that_no_gene_uses_are_named():
    run = organism(gene([ALIVE], [DIVIDE]))
    run.set(genome=run.parameters["genome"] | {"genes": []})
    assert [(idle.path, idle.reason) for idle in run.idle_entries()] == [
        ("genome.conditions", "no gene uses it"),
        ("genome.actions", "no gene uses it"),
    ]


@pytest.mark.parametrize("preset", presets(MORPHOGENESIS))
def test_no_preset_has_a_gene_without_effect(preset):
    run = workbench.new(model="morphogenesis", preset=preset)
    assert reasons(run) == reasons(run.step(5)) == {}


def test_painting_a_morphogen_wakes_a_gene_through_rewinds_undo_forks_and_files(tmp_path):
    run = organism(gene([signal("above", 1)], [DIVIDE])).step(5)
    assert list(reasons(run)) == [0]
    run.edit("set_morphogen", morphogen=SIGNAL, concentration=10)
    assert reasons(run) == {}
    assert reasons(run.seek(2)) == {}, "the paint is still to come"
    run.save(tmp_path / "painted.microcosm")
    assert reasons(workbench.load(tmp_path / "painted.microcosm")) == {}
    painted = run.fork()
    assert list(reasons(run)) == [0]
    run.switch_branch(painted)
    run.seek(5).undo()
    assert list(reasons(run)) == [0]


@pytest.mark.parametrize(
    ("genes", "edit"),
    [
        ([gene([signal("above", 1)], [DIE])], {"kind": "set_morphogen", "morphogen": SIGNAL}),
        ([gene([IS_BLUE], [DIE])], {"kind": "set_type", "type": BLUE}),
        ([gene([ENCLOSED], [DIE])], {"kind": "paint_cells"}),
        (
            [gene([signal("above", 100)], [DIE]), gene([ALIVE], [add(500)])],
            {"kind": "set_parameters", "max_concentration": 1000},
        ),
        ([gene([signal("above", 1)], [DIE]), gene([ALIVE], [add(5)])], None),
    ],
)
def test_a_gene_that_will_act_is_not_said_to_have_no_effect(genes, edit):
    run = organism(*genes, edits=[{"tick": 3, **edit}] if edit else [])
    assert reasons(run) == {}
    assert run.step(6).statistics()["deaths"] > 0


def test_what_lingers_from_an_earlier_genome_counts():
    run = organism(gene([signal("above", 1)], [DIVIDE]), gene([ALIVE], [add(5)])).step(1)
    genome = run.parameters["genome"]
    run.set(genome=genome | {"genes": genome["genes"][:1]})
    assert reasons(run) == {}
    assert list(reasons(run.step(60))) == [0]


# Random organisms. Their numbers come from short lists, so that they often meet at the very limits.

LEVELS = (0, 0.1, 0.10002, 1, 1.00002, 5, 10, 10.00002)
MORPHOGENS, TYPES = (7, 2), (4, 0, 9)


def random_amounts(draw, values):
    return {str(morphogen): draw.choice(values) for morphogen in MORPHOGENS if draw.random() < 0.55}


def random_condition(draw):
    kind = draw.choice(["morphogen", "morphogen", "type", "neighbours", "alive"])
    if kind == "alive":
        return ALIVE
    condition = {"kind": kind, "negated": draw.random() < 0.3}
    if kind == "type":
        return condition | {"type": draw.choice(TYPES)}
    condition["comparison"] = draw.choice(["above", "above", "below", "equal to"])
    if kind == "neighbours":
        return condition | {"neighbours": draw.choice([-1, 0, 1, 5, 6, 7])}
    return condition | {"morphogen": draw.choice(MORPHOGENS), "threshold": draw.choice([-1, *LEVELS])}


def random_action(draw, kinds):
    match draw.choice(kinds):
        case "change type":
            return become(draw.choice(TYPES))
        case "change morphogens":
            return {"kind": "change morphogens", "amounts": random_amounts(draw, [0, -1, 0.05, 0.06, 0.1, 3, 20])}
        case "divide":
            return {"kind": "divide", "amounts": random_amounts(draw, [0, 1])}
        case "transport":
            return {"kind": "transport", "amounts": random_amounts(draw, [0, 0, -1, 1])}
    return DIE


def random_organism(draw):
    kinds = draw.choice(
        [
            ["change type", "change morphogens", "divide", "transport"] * 2 + ["die"],
            ["change type"] * 3 + ["divide"],
            ["change morphogens", "transport"],
        ]
    )

    def members(counts):
        return [draw.randrange(5) for _ in range(draw.choice(counts))]

    genome = {
        "morphogens": [{"id": one, "decay": draw.choice([0, 0, 0.1, 1])} for one in MORPHOGENS],
        "types": [{"id": one} for one in TYPES],
        "conditions": [random_condition(draw) | {"id": one} for one in range(5)],
        "actions": [random_action(draw, kinds) | {"id": one} for one in range(5)],
        "genes": [
            gene(
                members([0, 1, 1, 1, 1, 1, 2, 2, 3]),
                members([0, 1, 1, 1, 1, 1, 2, 2]),
                members([0, 0, 0, 1, 2]),
                id=one,
                any_activator=draw.random() < 0.4,
                any_inhibitor=draw.random() < 0.5,
            )
            for one in range(7)
        ],
    }
    sites = draw.choice([[(0, 0)], [(q, r) for q in (-1, 0, 1) for r in (-1, 0, 1)]])
    types = draw.choice([TYPES, TYPES[:1]])
    levels = draw.choice([LEVELS, [0]])
    cells = [{"q": q, "r": r, "type": draw.choice(types), "amounts": random_amounts(draw, levels)} for q, r in sites]
    run = workbench.new(
        model="morphogenesis", width=8, height=8, max_concentration=10, genome=genome, cells=cells, sample_every=0
    )
    run.step(draw.choice([0, 0, 2]))
    if draw.random() < 0.3:
        run.edit("paint_cells", type=draw.choice(TYPES), density=0.3)
    if draw.random() < 0.3 and run.statistics()["population"]:
        tile = int(draw.choice(run.cells()["tile"]))
        run.edit("set_morphogen", [tile], morphogen=draw.choice(MORPHOGENS), concentration=draw.choice(LEVELS))
    return run


def without_genes(state, places):
    genome = state.parameters["genome"]
    genes = [one for place, one in enumerate(genome["genes"]) if place not in places]
    return replace(state, parameters={**state.parameters, "genome": {**genome, "genes": genes}})


def are_alike(one, other):
    return all(
        np.array_equal(values, other[name][column]) for name, table in one.items() for column, values in table.items()
    )


KINDS_OF_REASON = (
    "no activator",
    "it has no action",
    "can never be true",
    "it needs both",
    "in every cell",
    "whenever its activators",
    "until you paint",
    "decay of 1",
    "too little",
    "no cell is",
    "only one cell",
    "no room",
    "adds and removes nothing",
    "pushes and pulls nothing",
    "already",
    "comes later",
)


@pytest.mark.parametrize("seeds", [range(150), pytest.param(range(150, 1500), marks=pytest.mark.slow)])
def test_removing_genes_that_are_said_to_have_no_effect_changes_nothing(seeds):
    seen = Counter()
    for seed in seeds:
        with random_organism(random.Random(seed)) as run:
            said, state = reasons(run), run.state()
            removals = [*({place} for place in said), set(said)]
            engine = MORPHOGENESIS.open_engine(run.device, [state, *(without_genes(state, one) for one in removals)])
        for ticks in (1, 1, 5):
            engine.step(ticks)
            whole = engine.tables(0)
            for world, places in enumerate(removals, 1):
                assert are_alike(whole, engine.tables(world)), (seed, [said[place] for place in places])
        seen.update(kind for kind in KINDS_OF_REASON for reason in said.values() if kind in reason)
    assert seen.keys() == set(KINDS_OF_REASON)
