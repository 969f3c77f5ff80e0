"""Cellular Swarm's files."""

import copy
import json

import pytest

import workbench
from workbench.models.morphogenesis.model import MORPHOGENESIS
from workbench.runs.exports import write_own_file
from workbench.runs.scenario import presets, read_scenario

FED = {"id": 0, "name": "Fed", "not": False, "conditionType": 0, "morphogenId": 7, "thresholdConcentration": 10.0}
FOUR_CELLS = {
    "name": "Four cells",
    "cells": {"(0, 0)": {"cellTypeID": 0, "morphogens": {"7": 40.0}}},
    "cellTypes": {"0": {"id": 0, "name": "Stem"}},
    "morphogens": {"7": {"id": 7, "name": "Fuel", "diffusionFactor": 0.0, "decayFactor": 0.0}},
    "geneActions": {"0": {"id": 0, "name": "Split", "actionType": 3, "actionMorphogens": {"7": 0.5}, "cellTypeId": -1}},
    "geneConditions": {"0": FED | {"cellTypeId": -1, "neighbourThreshold": -5, "comparisonType": 0}},
    "genes": {
        "0": {"id": 0, "name": "Grow", "activatorConditionIDs": [0], "inhibitorConditionIDs": [], "actionIDs": [0]}
    },
}
RED = {"R": 255, "G": 0, "B": 0, "A": 255}


@pytest.fixture
def opened(tmp_path):
    def open_file(changes=(), settings=None):
        simulation = copy.deepcopy(FOUR_CELLS)
        for path, value in dict(changes).items():
            *parents, key = path.split("/")
            owner = simulation
            for parent in parents:
                owner = owner[parent]
            owner[key] = value
        (tmp_path / "a.csim").write_text(json.dumps({"simulationData": simulation, "visualizationData": settings}))
        return workbench.new(tmp_path / "a.csim", sample_every=0)

    return open_file


def test_the_example_has_two_cells_and_then_four_for_ever(opened):
    run = opened()
    assert [run.step(steps).cells()["morphogen_7"].tolist() for steps in (1, 1, 50)] == [[20] * 2, [10] * 4, [10] * 4]


def test_a_bare_simulation_opens_with_the_settings_beside_it_and_keys_in_any_case(opened, tmp_path):
    settings = {"visualizationType": 2, "cellTypeColors": {"0": RED}}
    (tmp_path / "old.json").write_text(
        json.dumps(FOUR_CELLS).replace('"id"', '"ID"').replace("morphogenId", "MorphogenID")
    )
    assert read_scenario(tmp_path / "old.json").parameters == opened().parameters
    (tmp_path / "old.vis.json").write_text(json.dumps(settings))
    assert (
        read_scenario(tmp_path / "old.json").parameters == opened(settings=settings).parameters != opened().parameters
    )


@pytest.mark.parametrize(
    ("settings", "colour"),
    [
        (None, 0),
        ({"redMorphogenId": 7, "greenMorphogenId": -1, "blueMorphogenId": 7, "singleMorphogenId": 99}, 0x660066),
        ({"visualizationType": 1, "singleMorphogenId": 7, "amplifier": 5}, 0xFFFFFF),
        ({"visualizationType": 2}, "#000000"),
        ({"visualizationType": 2, "cellTypeColors": {"0": RED}}, "#ff0000"),
        ({"visualizationType": 3, "geneId": 0, "activeGeneColor": RED}, "#ff0000"),
        ({"visualizationType": 4, "geneConditionId": 0, "metConditionColor": RED}, "#ff0000"),
    ],
)
def test_each_of_the_five_colourings_is_imported_as_the_first_trait(opened, settings, colour):
    first = (run := opened(settings=settings)).traits[0]
    (value,) = run.cells()[first.name]
    assert (first.colours[value] if first.colours else value) == colour


def test_genes_keep_the_files_order_and_cells_their_places(opened):
    genes = {str(identity): {"id": identity} for identity in (2**31 - 1, 3, 5)}
    run = opened({"genes": genes, "cells": {"(-300,+2)": {"cellTypeID": 0}, "( 3 , -4 )": {"cellTypeID": 0}}})
    assert [gene["id"] for gene in run.parameters["genome"]["genes"]] == [2**31 - 1, 3, 5]
    assert sorted(zip(run.cells()["q"], run.cells()["r"], strict=True)) == [(-300, 2), (3, -4)]
    assert opened({"cells": {}}).step().statistics()["population"] == 0


def test_values_are_clamped_and_unknown_morphogens_dropped_with_a_warning(opened):
    amounts = {"cells/(0, 0)/morphogens": {"7": 400, "8": 1}, "geneActions/0/actionMorphogens": {"7": 1e-12, "9": 1}}
    run = opened(amounts | {"morphogens/7/decayFactor": -1, "diffusionFactor": 3, "unheardOf": 1})
    assert (run.cells()["morphogen_7"].tolist(), run.parameters["diffusion_factor"]) == ([100], 1)
    assert run.take_notices() == [
        "the action 0 ('Split') listed the unknown morphogen 9, which was dropped",
        "a cell listed the unknown morphogen 8, which was dropped",
    ]


@pytest.mark.parametrize(
    ("flags", "is_any", "warns"),
    [
        ([False, False], True, False),
        ([True, True], False, False),
        ([True, False], False, False),
        ([True, False, False], False, True),
    ],
)
def test_an_early_files_strong_flags_become_all_or_any(opened, flags, is_any, warns):
    conditions = {str(i): FED | {"id": i, "strong": strong} for i, strong in enumerate(flags)}
    run = opened(
        {
            "geneConditions": conditions,
            "genes/0/activatorConditionIDs": list(range(len(flags))),
            "cells/(0, 0)/geneIDs": [0],
        }
    )
    notices = run.take_notices()
    assert (run.parameters["genome"]["genes"][0]["any_activator"], len(notices), "geneIDs" in notices[-1]) == (
        is_any,
        1 + warns,
        True,
    )


def test_the_palette_paints(opened):
    run = opened(settings={"cellPalette": [{"Item1": {"cellTypeID": 0, "morphogens": {"7": 5}}, "Item2": "Lean"}]})
    run.edit("paint_palette", [0], entry=0)
    assert (run.parameters["palette"][0]["name"], run.cells()["morphogen_7"].tolist()) == ("Lean", [5, 40])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"genes/0/actionIDs": [4]}, r"a.csim: the gene 0 \('Grow'\): actionIDs refers to the action with id 4"),
        (
            {"geneConditions/0/morphogenId": -1},
            r"the condition 0 \('Fed'\): morphogenId refers to the morphogen with id -1",
        ),
        ({"geneConditions/0/conditionType": 3}, r"the condition 0 \('Fed'\): conditionType must be"),
        ({"geneConditions/0/comparisonType": 7}, r"the condition 0 \('Fed'\): comparisonType must be"),
        ({"geneActions/0/actionType": 1}, r"the action 0 \('Split'\): cellTypeId refers to the cell type with id -1"),
        ({"morphogens/7/decayFactor": "fast"}, r"the morphogen 7 \('Fuel'\): decayFactor must be a number"),
        ({"morphogens/7/id": 8}, "morphogens, entry '7': its id must be the same as its key"),
        ({"cells/(0, 0)/cellTypeID": 2}, r"the cell '\(0, 0\)': cellTypeID refers to the cell type with id 2"),
        ({"cells": {"0;0": {}}}, r"the cell '0;0': its key must be \(q, r\)"),
        ({"cells": {"(0,0)": {}, "(0, -0)": {}}}, "the cell '\\(0, -0\\)': an earlier cell has the same place"),
        ({"cells": {"(5000, 0)": {}}}, r"the starting cell at \(5000, 0\) lies outside"),
        ({"genes": []}, "genes: expected an object"),
        ({"maxConcentration": 1e6}, "the most that can be held is 30,000"),
    ],
)
def test_a_broken_file_gets_a_message_that_names_the_entry(opened, changes, message):
    with pytest.raises(workbench.InputError, match=message):
        opened(changes)


@pytest.mark.parametrize("preset", presets(MORPHOGENESIS))
def test_an_export_holds_the_living_cells_and_the_whole_design(preset, tmp_path):
    run = workbench.new(model="morphogenesis", preset=preset).step(25)
    write_own_file(run, tmp_path / "out.csim")
    back = workbench.new(tmp_path / "out.csim", width=run.parameters["width"], height=run.parameters["height"])
    assert back.parameters == run.parameters | {"cells": back.parameters["cells"]}
    for table, column in (("cells", "tile"), ("cells", "type"), ("concentrations", "value")):
        assert back.table(table)[column].tolist() == run.table(table)[column].tolist()


@pytest.mark.parametrize(
    ("comparison", "threshold", "cells"), [(0, -1, 2), (0, -1e-9, 2), (1, 1e-6, 2), (0, 1e-6, 1), (2, 1e-6, 1)]
)
def test_a_threshold_near_or_below_0_keeps_its_meaning_for_an_empty_cell(opened, comparison, threshold, cells):
    changes = {"geneConditions/0/comparisonType": comparison, "geneConditions/0/thresholdConcentration": threshold}
    assert opened(changes | {"cells/(0, 0)/morphogens": {}}).step().statistics()["population"] == cells


def test_an_odd_name_is_trimmed_and_a_constant_is_called_by_its_key(opened):
    assert opened({"genes/0/name": "a\u200d" + "b" * 300}).parameters["genome"]["genes"][0]["name"] == "a" + "b" * 199
    with pytest.raises(workbench.InputError, match="diffusionSteps must be"):
        opened({"diffusionSteps": 2.5})
