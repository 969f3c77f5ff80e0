"""Grows one plant by itself in a small world, with the real kernels and no mutation, and keeps every tick of it."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import Device
from workbench.models.plants.edits import create
from workbench.models.plants.engine import PlantsEngine
from workbench.models.plants.fates import Planes, carries_on, end_of_the_tips, fate
from workbench.models.plants.genomes import Specimen, check_specimen
from workbench.models.plants.parameters import PARAMETERS
from workbench.models.plants.tables import WALL
from workbench.sdk.edit import Edit
from workbench.sdk.field_values import defaults
from workbench.sdk.fields import Values
from workbench.sdk.state import State

SIDE = 64
MIDDLE = SIDE // 2 * SIDE + SIDE // 2
TICKS = 600
"""Long enough for a sprout that does nothing to use up the usual 500 energy."""
SEED = "seed"
"""With it the first sprout faces north, so that its left is the viewer's."""
_TICKS_BETWEEN_PAUSES = 10
_WIDEST_PICTURED = 16
_DRAWN = ("type", "parent", "facing")
_READ = (*_DRAWN, "gene", "energy", "inbox", "organic", "charge")


@dataclass(frozen=True, eq=False)
class Growth:
    """A plant's life in the nursery. Each array has an item for each tick, up to the last or to its death."""

    fate: str
    """What became of it, in a few sentences."""
    cells: NDArray[np.int64] = field(repr=False)
    """How many were alive."""
    types: NDArray[np.uint8] = field(repr=False)
    """Indexed [tick, y, x], as the next two are. A cell's is its place among `tables.TYPES`, and others are higher."""
    parents: NDArray[np.uint8] = field(repr=False)
    facings: NDArray[np.uint8] = field(repr=False)

    @property
    def is_alive(self) -> bool:
        """At the end."""
        return bool(self.cells[-1])

    @property
    def best_tick(self) -> int:
        """The first at which it had the most cells."""
        return int(self.cells.argmax())


def parameters_for(specimen: Specimen, like: Values | None) -> Values:
    """Of an empty world that suits the specimen, and is otherwise like another or has the defaults."""
    return {**(like or defaults(PARAMETERS.values())), "founder_spacing": 0, "genes": len(specimen["genes"])}


def _nursery_parameters(specimen: Specimen, like: Values | None) -> Values:
    return {**parameters_for(specimen, like), "width": SIDE, "height": SIDE, "mutation_chance": 0}


def _sown(specimen: Specimen, parameters: Values, device: Device) -> PlantsEngine:
    engine = PlantsEngine(device, [create(SEED, parameters)])
    sowing = Edit("place_specimen", {"specimen": specimen, "density": 1}, np.array([MIDDLE], np.int32), (SIDE, SIDE))
    engine.apply(0, sowing, 1)
    return engine


def _read(engine: PlantsEngine) -> Planes:
    planes = engine.device.read_together(*(engine.memory.arrays[name].part(0, SIDE * SIDE) for name in _READ))
    return dict(zip(_READ, planes, strict=True))


def growing(specimen: Specimen, like: Values | None, device: Device) -> Generator[Growth | None, None, None]:
    """Yields None every few ticks, so that it can be given up, and at last the Growth."""
    parameters = _nursery_parameters(specimen, like)
    engine = _sown(specimen, parameters, device)
    now = _read(engine)
    frames = [[now[name] for name in _DRAWN]]
    ending = ""
    while engine.tick < TICKS and (now["type"] < WALL).any():
        before = now
        engine.step(1)
        now = _read(engine)
        frames.append([now[name].copy() for name in _DRAWN])
        if not ending and not carries_on(now):
            ending = end_of_the_tips(before, now, engine.tick, specimen, parameters)
        if engine.tick % _TICKS_BETWEEN_PAUSES == 0:
            yield None
    types, parents, facings = (np.array(planes).reshape(-1, SIDE, SIDE) for planes in zip(*frames, strict=True))
    cells = (types < WALL).sum(axis=(1, 2))
    yield Growth(fate(cells, types, parents, ending), cells, types, parents, facings)


def grow(specimen: Specimen, like: Values | None, device: Device) -> Growth:
    *_, growth = growing(specimen, like, device)
    assert growth is not None
    return growth


def _tick_to_picture(growth: Growth) -> int:
    """That with the most cells, of those at which they lie close enough together for their shapes to be drawn."""
    alive = growth.types < WALL
    fits = np.ones(len(alive), bool)
    for lines in (alive.any(axis=1), alive.any(axis=2)):
        fits &= SIDE - lines.argmax(axis=1) - np.flip(lines, axis=1).argmax(axis=1) <= _WIDEST_PICTURED
    return int((growth.cells * fits).argmax())


def grown(specimen: Mapping[str, Any], device: Device) -> State:
    """The nursery with the young plant in it, for its picture."""
    plant = check_specimen(specimen)
    parameters = _nursery_parameters(plant, None)
    engine = _sown(plant, parameters, device)
    engine.step(_tick_to_picture(grow(plant, None, device)))
    return State(SEED, parameters, tick=engine.tick, edits=1, tables=engine.tables(0))
