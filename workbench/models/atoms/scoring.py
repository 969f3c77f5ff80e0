"""The trial in which an experiment scores its genomes."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device, device_errors
from workbench.models.atoms.breeding import Genome
from workbench.models.atoms.edits import EDITS
from workbench.models.atoms.engine import AtomsEngine
from workbench.models.atoms.genesis import create
from workbench.models.atoms.parameters import PLACE_BITS
from workbench.models.atoms.subjects import Subject
from workbench.sdk.edit_kinds import Draft
from workbench.sdk.fields import Values
from workbench.sdk.state import State

POINTS_PER_FOOD = 10
SQUARE_SIDE = 5
"""In cells. Ground is counted in squares of this size."""
STEPS_BETWEEN_LOOKS = 10
"""At the usual speed cap, a molecule cannot cross a square in that time."""
PLACING = "place_specimen"

_STEPS_AT_ONCE = 250


def placing_arguments(subject: Subject, parameters: Values) -> dict[str, Any]:
    """Those of the edit that puts a subject's body in the middle of a trial's world, or as near as there is room."""
    assert subject.body is not None
    middle = {"x": parameters["width"] // 2, "y": parameters["height"] // 2}
    return {**middle, "specimen": {**subject.body, "rules": []}, "rules": "leave"}


def trial_world(subject: Subject, seed: str) -> State:
    """At tick 0, with the rules that the subject began with."""
    state = create(seed, subject.parameters(subject.genome))
    if subject.body is None:
        return state
    draft = Draft(dict(state.tables), np.empty(0, np.int32), seed, state.parameters, tick=0, number=1)
    EDITS.editors[PLACING](draft, **placing_arguments(subject, state.parameters))
    return replace(state, edits=1, tables=draft.tables)


def _points_for_food(engine: AtomsEngine, steps: int) -> list[int]:
    while engine.tick < steps:
        engine.step(min(_STEPS_AT_ONCE, steps - engine.tick))
    return [POINTS_PER_FOOD * int(statistics["food_eaten"] or 0) for statistics in engine.statistics()]


def _points_for_ground(engine: AtomsEngine, steps: int, ids: NDArray[np.int64], atom_count: int) -> list[int]:
    """The squares in which the middle of those atoms is seen, for as long as any of them is left."""
    visited: list[set[tuple[int, ...]]] = [set() for _ in engine.headers]
    while engine.tick < steps:
        engine.step(STEPS_BETWEEN_LOOKS)
        atoms = engine.memory.first_atoms(atom_count)
        own = np.isin(atoms["id"], ids)
        counts = own.sum(axis=1)
        sums = np.stack([np.sum(atoms[axis], axis=1, where=own, dtype=np.int64) for axis in "xy"], axis=1)
        for world in np.flatnonzero(counts):
            visited[world].add(tuple(sums[world] // (counts[world] * SQUARE_SIDE << PLACE_BITS)))
    return [len(squares) for squares in visited]


@device_errors()
def scores_in_trial(device: Device, subject: Subject, seed: str, genomes: Sequence[Genome], steps: int) -> list[int]:
    """Gives each genome the same trial, all in one batch. Equal genomes share a world."""
    distinct = {json.dumps(genome): genome for genome in genomes}
    start = trial_world(subject, seed)
    states = [
        replace(start, parameters={**start.parameters, "rules": subject.rules_with(genome)})
        for genome in distinct.values()
    ]
    engine = AtomsEngine(device, states)
    if subject.goal == "food":
        points = _points_for_food(engine, steps)
    else:
        assert subject.body is not None
        # The body was placed last. Atoms keep their order, so it stays among the rows that there are at first.
        ids = start.tables["atoms"]["id"]
        points = _points_for_ground(engine, steps, ids[-len(subject.body["atoms"]) :], len(ids))
    by_genome = dict(zip(distinct, points, strict=True))
    return [by_genome[json.dumps(genome)] for genome in genomes]
