"""What became of a plant in the nursery, in words."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.plants.bodies import carries_genes
from workbench.models.plants.genes import GROWTH_PLACES, NOTHING, grown_by, used_conditions
from workbench.models.plants.genomes import Specimen
from workbench.models.plants.parameters import UNIT
from workbench.models.plants.tables import ANTENNA, LEAF, LONE, ROOT, SPROUT, TYPES, WALL, WOOD
from workbench.sdk.fields import Values

Planes = Mapping[str, NDArray[Any]]
"""The device's arrays at one tick, by name, each with an item for each tile."""

_STALLED_TICKS = 100
"""A plant that has not changed for this long is said to have stopped growing."""


def carries_on(planes: Planes) -> bool:
    """Whether any tip is left: a sprout or a seed. Nothing else can grow."""
    return bool(carries_genes(planes["type"]).any())


def _what_it_waited_for(gene: int, specimen: Specimen, parameters: Values) -> str:
    """Of a sprout that starved at this gene. It is blank unless the gene grows something."""
    stored = specimen["genes"][gene]
    children = sum(grown_by(stored[place]) != NOTHING for place in GROWTH_PLACES)
    if used_conditions(stored) or not children:
        return ""
    cost = children * (parameters["body_cost"] + parameters["work_cost"])
    return f", short of the {cost:g} energy that gene {gene} needs to grow"


def _end_of_one(before: Planes, after: Planes, tile: int, specimen: Specimen, parameters: Values) -> tuple[str, str]:
    """What happened to it, and any reason."""
    if before["organic"][tile] >= parameters["organic_poison"]:
        return "was poisoned by organic matter", ""
    if before["charge"][tile] >= round(parameters["charge_poison"] * UNIT):
        return "was poisoned by charge", ""
    gene = before["gene"][tile]
    if before["energy"][tile] + before["inbox"][tile] < 0:
        is_sprout = before["type"][tile] == SPROUT
        return "starved", _what_it_waited_for(gene, specimen, parameters) if is_sprout else ""
    if after["type"][tile] != WOOD:
        return "died", ", by its own command or by a bite, a shot or a collision"
    if any(grown_by(specimen["genes"][gene][place]) == "sprout" for place in GROWTH_PLACES):
        return "turned to wood", ", with no room for a new sprout"
    return "turned to wood", f", as gene {gene} grows no new sprout"


def end_of_the_tips(before: Planes, after: Planes, tick: int, specimen: Specimen, parameters: Values) -> str:
    """How the last sprout or seed ended, in this tick. If several did, it gives the commonest way."""
    ends = Counter(
        (TYPES[before["type"][tile]], *_end_of_one(before, after, tile, specimen, parameters))
        for tile in np.flatnonzero(carries_genes(before["type"])).tolist()
    )
    (kind, event, reason), _ = ends.most_common(1)[0]
    return f"Its last {kind} {event} at tick {tick}{reason}."


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _summary(cells: NDArray[Any], types: NDArray[np.uint8], parents: NDArray[np.uint8]) -> str:
    last = len(cells) - 1
    if cells.max() == 1 and not (types == WOOD).any():
        return f"It never grew, and is still one cell at tick {last}." if cells[-1] else "It never grew."
    if not cells[-1]:
        return f"It grew to {_counted(cells.max(), 'cell')}, but died out at tick {last}."
    plants = int(np.count_nonzero((types[-1] < WALL) & (parents[-1] == LONE)))
    summary = f"It is alive at tick {last}, with {_counted(cells[-1], 'cell')} in {_counted(plants, 'plant')}."
    new_cells = (types[1:] < WALL) & (types[:-1] >= WALL)
    last_growth = max(np.flatnonzero(new_cells.any(axis=(1, 2))) + 1, default=0)
    if last - last_growth >= _STALLED_TICKS:
        return f"{summary} It has not grown since tick {last_growth}."
    return summary


def _share_of_leaves_that_touch(types: NDArray[np.uint8]) -> float:
    """Each leaf counts once, as it was in its last tick. Those that touch soon die, so most ticks show none."""
    is_leaf = types == LEAF
    is_last_seen = is_leaf.copy()
    is_last_seen[:-1] &= ~is_leaf[1:]
    leaves = is_leaf.astype(np.uint8)
    in_rows = leaves + np.roll(leaves, 1, axis=2) + np.roll(leaves, -1, axis=2)
    in_blocks = in_rows + np.roll(in_rows, 1, axis=1) + np.roll(in_rows, -1, axis=1)
    return int((in_blocks[is_last_seen] > 1).sum()) / max(1, int(is_last_seen.sum()))


def _hints(cells: NDArray[Any], types: NDArray[np.uint8]) -> Iterator[str]:
    if cells.max() > 1 and not cells[-1] and not np.isin(types, (LEAF, ROOT, ANTENNA)).any():
        yield "It had no leaf, root or antenna to feed it."
    occupied = types[cells.argmax()] < WALL
    if not cells[-1] and (occupied.any(axis=0).all() or occupied.any(axis=1).all()):
        yield "It had grown right across this small world, whose edges wrap."
    if _share_of_leaves_that_touch(types) > 0.5:
        yield "Most of its leaves touched another leaf, and such leaves gain nothing."


def fate(cells: NDArray[Any], types: NDArray[np.uint8], parents: NDArray[np.uint8], ending: str) -> str:
    """From the number of cells and the planes of every tick, and from the `end_of_the_tips` if they have ended."""
    return " ".join(filter(None, [_summary(cells, types, parents), ending, *_hints(cells, types)]))
