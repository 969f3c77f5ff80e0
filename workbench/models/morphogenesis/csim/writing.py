"""Writes an organism as a .csim file, whose cells are those that live now."""

import json
from pathlib import Path

from workbench.files import PathLike, write_text
from workbench.models.morphogenesis.csim.keys import COLOUR_KEYS, CONSTANT_KEYS, LIST_KEYS, SHOWN_KEYS
from workbench.models.morphogenesis.entries import Action, Cell, Condition, Entry, Gene, Genome, ListName, Morphogen
from workbench.models.morphogenesis.genome import ACTION_KINDS, COMPARISONS, CONDITION_KINDS, amounts_of, genome_of
from workbench.models.morphogenesis.parameters import COLOURINGS, palette_of, view_of
from workbench.models.morphogenesis.tables import as_starting_cells
from workbench.sdk.fields import Values
from workbench.sdk.state import State

_VERSION = "1.0.260825"

_Object = dict[str, object]


def _entry(entry: Entry) -> _Object:
    return {"id": entry["id"], "name": entry["name"]}


def _morphogen(morphogen: Morphogen) -> _Object:
    return {**_entry(morphogen), "diffusionFactor": morphogen["diffusion"], "decayFactor": morphogen["decay"]}


def _condition(condition: Condition) -> _Object:
    """The file gives every condition the keys of all kinds."""
    return {
        **_entry(condition),
        "morphogenId": condition["morphogen"] if condition["kind"] == "morphogen" else 0,
        "thresholdConcentration": condition["threshold"] if condition["kind"] == "morphogen" else 0.0,
        "cellTypeId": condition["type"] if condition["kind"] == "type" else 0,
        "neighbourThreshold": condition["neighbours"] if condition["kind"] == "neighbours" else 0,
        "comparisonType": COMPARISONS.index(condition["comparison"]) if condition["kind"] != "type" else 0,
        "not": condition["negated"],
        "conditionType": CONDITION_KINDS.index(condition["kind"]),
    }


def _action(action: Action) -> _Object:
    return {
        **_entry(action),
        "actionMorphogens": amounts_of(action),
        "cellTypeId": action["type"] if action["kind"] == "change type" else 0,
        "actionType": ACTION_KINDS.index(action["kind"]),
    }


def _gene(gene: Gene) -> _Object:
    return {
        **_entry(gene),
        "activatorConditionIDs": gene["activators"],
        "inhibitorConditionIDs": gene["inhibitors"],
        "actionIDs": gene["actions"],
        "activatorAny": gene["any_activator"],
        "inhibitorAny": gene["any_inhibitor"],
    }


def _lists(genome: Genome) -> _Object:
    lists: dict[ListName, list[_Object]] = {
        "morphogens": [_morphogen(morphogen) for morphogen in genome["morphogens"]],
        "types": [_entry(cell_type) for cell_type in genome["types"]],
        "conditions": [_condition(condition) for condition in genome["conditions"]],
        "actions": [_action(action) for action in genome["actions"]],
        "genes": [_gene(gene) for gene in genome["genes"]],
    }
    return {LIST_KEYS[list_name]: {entry["id"]: entry for entry in entries} for list_name, entries in lists.items()}


def _cell(cell: Cell) -> _Object:
    return {"cellTypeID": cell["type"], "morphogens": cell["amounts"]}


def _colour(colour: str) -> _Object:
    return dict(zip("RGBA", bytes.fromhex(f"{colour[1:]}ff"), strict=True))


def _settings(parameters: Values) -> _Object:
    view = view_of(parameters)
    return {
        "visualizationType": COLOURINGS.index(view["colouring"]),
        "amplifier": view["amplifier"],
        **{key: view[name] for name, key in SHOWN_KEYS.items()},
        **{key: _colour(view[state]) for state, key in COLOUR_KEYS.items()},
        "cellTypeColors": {entry["id"]: _colour(entry["colour"]) for entry in genome_of(parameters)["types"]},
        "cellPalette": [{"Item1": _cell(cell), "Item2": cell["name"]} for cell in palette_of(parameters)],
    }


def write_csim(path: PathLike, state: State) -> None:
    """The file holds the living cells, the genome, the palette and the colourings."""
    simulation = {
        "version": _VERSION,
        "id": 0,
        "name": Path(path).stem,
        "cells": {f"({cell['q']}, {cell['r']})": _cell(cell) for cell in as_starting_cells(state)},
        **_lists(genome_of(state.parameters)),
        **{key: state.parameters[name] for name, key in CONSTANT_KEYS.items()},
    }
    whole = {"simulationData": simulation, "visualizationData": _settings(state.parameters)}
    write_text(path, json.dumps(whole, separators=(",", ":")))
