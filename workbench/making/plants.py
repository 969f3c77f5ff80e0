"""Making plants of your own: what the plant editor does, for Python. See docs/plants.md."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.device.device import device_errors
from workbench.errors import InputError, quoted
from workbench.models.plants import nursery
from workbench.models.plants.bodies import carries_genes
from workbench.models.plants.design import Do, Genome
from workbench.models.plants.heredity import patch_toward
from workbench.models.plants.model import PLANTS
from workbench.models.plants.nursery import Growth
from workbench.models.plants.routes import Sprout
from workbench.models.plants.tables import SPROUT
from workbench.runs.run import Run
from workbench.runs.scenario import Scenario, Scheduled
from workbench.runs.verification.choosing import DeviceChoice, device_for
from workbench.sdk.columns import ID
from workbench.sdk.fields import Values, Whole

__all__ = ["Do", "Genome", "Growth", "LivingPlant", "garden", "give", "plant_of", "preview", "sow"]

_GARDEN_SIZE = {"width": 96, "height": 72}
"""Small enough for the cells' shapes to be drawn when a laptop's window shows all of it."""
_ELBOW_ROOM = 3
"""The free tiles that a new sprout gets on each side, where the world has such a place."""


@dataclass(frozen=True)
class LivingPlant:
    """A plant in a world, as it is at one tick."""

    genome: Genome
    clan: int
    tips: list[int]
    """The tiles of its sprouts and seeds, which are the cells that carry genes."""
    sprouts: list[Sprout]
    """The gene that each of its sprouts is about to run, and whether that sprout is attached."""


def _parameters_of(run: object) -> Values:
    if not isinstance(run, Run) or run.model is not PLANTS:
        raise InputError(f"that needs a run of plants, not {quoted(run)}")
    return run.parameters


def preview(genome: object, like: Run | None = None, *, device: DeviceChoice = None) -> Growth:
    """Grows a Genome or a specimen alone in a small world, with the soil and the costs of a run or the defaults."""
    parameters = None if like is None else _parameters_of(like)
    if device is None and like is not None:
        device = like.device
    with device_errors():
        return nursery.grow(Genome.of(genome).specimen(), parameters, device_for(PLANTS, device))


def garden(genome: object, like: Values | None = None) -> Scenario:
    """An empty world with this plant in the middle, for `workbench.new`. `like` is another world's parameters."""
    specimen = Genome.of(genome).specimen()
    parameters = {**nursery.parameters_for(specimen, like), **_GARDEN_SIZE}
    sowing = Scheduled({"kind": "place_specimen", "where": {"x": "50%", "y": "50%"}, "specimen": specimen})
    return Scenario(PLANTS, nursery.SEED, parameters, (sowing,), title="My plant")


def _roomiest(is_free: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The free tiles that have the most free tiles around them, up to _ELBOW_ROOM each way."""
    for _ in range(_ELBOW_ROOM):
        inner = is_free
        for axis in (0, 1):
            inner = inner & np.roll(inner, 1, axis) & np.roll(inner, -1, axis)
        if not inner.any():
            break
        is_free = inner
    return is_free


def sow(run: Run, genome: object, *, x: int | None = None, y: int | None = None) -> int:
    """Plants one sprout on open ground, as near to x and y or the middle as there is room. Returns its id."""
    parameters = _parameters_of(run)
    width, height = parameters["width"], parameters["height"]
    x = width // 2 if x is None else Whole("x", None, "", 0, width - 1).parse(x)
    y = height // 2 if y is None else Whole("y", None, "", 0, height - 1).parse(y)
    specimen = Genome.of(genome).resized(parameters["genes"]).specimen()
    is_clean = run.channel("poison") == 0  # A wall has a category of its own.
    rows, columns = np.nonzero(_roomiest(is_clean & np.isnan(run.trait_map("type"))))
    if not len(rows):
        raise InputError("this world has no free tile to plant on")
    across, down = abs(columns - x), abs(rows - y)
    nearest = np.hypot(np.minimum(across, width - across), np.minimum(down, height - down)).argmin()
    tile = int(rows[nearest] * width + columns[nearest])
    run.edit("place_specimen", [tile], specimen=specimen)
    cells = run.cell_columns(["id"])
    return int(cells["id"][cells["tile"] == tile][0])


def plant_of(run: Run, cell: int) -> LivingPlant:
    """The plant that the living cell with this id is part of. It may be any cell, such as a leaf.

    The genome is that of the cell, if a tip still has it. Otherwise it is the commonest among the plant's tips.
    """
    _parameters_of(run)
    cells = run.cell_columns(["id", "type", "organism", "genome", "gene", "clan"])
    rows = np.flatnonzero(cells["id"] == ID.parse(cell))
    if not len(rows):
        raise InputError(f"no living cell has the id {cell}")
    own = rows[0]
    tips = np.flatnonzero((cells["organism"] == cells["organism"][own]) & carries_genes(cells["type"]))
    if not len(tips):
        raise InputError("this plant has no sprout or seed left, and only those carry genes")
    genomes, counts = np.unique(cells["genome"][tips], return_counts=True)
    identity = cells["genome"][own] if cells["genome"][own] in genomes else genomes[counts.argmax()]
    carrier = tips[cells["genome"][tips] == identity][0]
    sprouts = {
        (int(cells["gene"][row]), bool(cells["tile"][row] != cells["organism"][row]))
        for row in tips[cells["type"][tips] == SPROUT]
    }
    genome = Genome.of(run.specimen(int(cells["id"][carrier])))
    return LivingPlant(genome, int(cells["clan"][own]), cells["tile"][tips].tolist(), sorted(sprouts))


def give(run: Run, genome: object, cell: int) -> None:
    """Gives a genome to every sprout and seed of the plant that this cell is part of. Each goes on from its gene."""
    genes = Genome.of(genome).resized(_parameters_of(run)["genes"]).genes
    run.edit("patch_genome", plant_of(run, cell).tips, patch=patch_toward(genes))
