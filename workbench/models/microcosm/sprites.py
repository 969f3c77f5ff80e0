"""Lays out organelles, molecules and marks. Where a thing lies within its tile is for the eye only."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.models.microcosm import looks
from workbench.models.microcosm.looks import MARK_TICKS, MOST_ATOMS_SHOWN, MOST_SHOWN, SYMBOLS
from workbench.models.microcosm.tables import ELEMENTS, ENZYME_SLOTS
from workbench.sdk.columns import NOBODY
from workbench.sdk.looks import Symbol
from workbench.sdk.showing import SPRITE, radius_of

Array = NDArray[Any]
"""Places are complex numbers, x + iy, so that turning one is a multiplication."""

_TURN = 2 * np.pi
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
_ORGANELLE_ORBIT = 0.52
"""This and the next are shares of the cell's radius."""
_HELD_ATOM_RADIUS = 0.095
_LYING_ATOM_RADIUS = 0.05
_MOST_MARKS = 5000
"""More would stall software OpenGL, and hide the world."""


def _sprites(symbol: Symbol, places: Array, radii: Any, angles: Any = 0, opacities: Any = 1, kinds: Any = 0) -> Array:
    """`kinds` count on from the symbol."""
    sprites = np.zeros(len(places), SPRITE)
    sprites["symbol"] = SYMBOLS.index(symbol) + kinds
    sprites["place"] = np.stack([places.real, places.imag], axis=1)
    sprites["radius"] = radii
    sprites["angle"] = angles
    sprites["opacity"] = opacities
    return sprites


def _scattered(numbers: Array, salt: int = 0) -> Array:
    """A number from 0 to 1 for each, which looks random and is always the same."""
    mixed = (numbers.astype(np.uint32) + np.uint32(salt * 0x51ED27)) * np.uint32(0x9E3779B1)
    mixed = (mixed ^ mixed >> 15) * np.uint32(0x85EBCA77)
    return np.asarray((mixed ^ mixed >> 13) / 2**32)


def _middles(tiles: Array, width: int) -> Array:
    y, x = np.divmod(tiles, width)
    return np.asarray(x + 0.5 + 1j * (y + 0.5))


def _bearings(tiles: Array, seen: Array, slots: Array) -> Array:
    """Enzymes are spread evenly round the nucleus. A cell keeps its own turn for life."""
    turn = _scattered(tiles * 31 + seen["birth_tick"])
    return np.asarray(_TURN * (turn + slots / np.maximum(seen["enzyme_count"], 1)))


def _organelle_places(tiles: Array, seen: Array, slots: Array, width: int) -> Array:
    orbits = _ORGANELLE_ORBIT * radius_of(seen["size"])
    return np.asarray(_middles(tiles, width) + orbits * np.exp(1j * _bearings(tiles, seen, slots)))


def organelles(tiles: Array, seen: Array, width: int) -> Array:
    """`seen` has a CLOSE_UP for each of the tiles."""
    rows, slots = np.nonzero(np.arange(ENZYME_SLOTS) < seen["enzyme_count"][:, None])
    tiles, seen = tiles[rows], seen[["size", "birth_tick", "enzyme_count", "enzyme_types"]][rows]
    radii = radius_of(seen["size"]) * np.minimum(0.27, 1.65 / seen["enzyme_count"])
    angles = _bearings(tiles, seen, slots) + _TURN / 4
    kinds = seen["enzyme_types"][np.arange(len(rows)), slots]
    return _sprites(looks.ORGANELLE_SYMBOLS[0], _organelle_places(tiles, seen, slots, width), radii, angles, 1, kinds)


@functools.cache
def _clusters() -> Array:
    """Where the atoms of a molecule lie, in their radii, indexed [how many, which]. The outer ones come first."""
    clusters = np.zeros((MOST_ATOMS_SHOWN + 1, MOST_ATOMS_SHOWN), complex)
    for count in range(2, MOST_ATOMS_SHOWN + 1):
        inner = 0 if count < 6 else 1 if count < 10 else 3
        outer = count - inner
        clusters[count, :outer] = 0.8 / np.sin(np.pi / outer) * np.exp(1j * _TURN * np.arange(outer) / outer)
        clusters[count, outer:count] = clusters[inner, :inner]
    return clusters


def _atoms(formulas: Array, places: Array, radii: Array, turns: Array) -> Array:
    """Of molecules with these counts of each element."""
    sums = formulas.cumsum(axis=1)
    counts = np.minimum(sums[:, -1], MOST_ATOMS_SHOWN)
    rows, atoms = np.nonzero(np.arange(MOST_ATOMS_SHOWN) < counts[:, None])
    elements = (sums[rows] <= ((atoms + 0.5) * sums[rows, -1] / counts[rows])[:, None]).sum(axis=1)
    radii = (radii * (1.03 - 0.03 * counts))[rows]
    offsets = radii * _clusters()[counts[rows], atoms] * np.exp(1j * _TURN * turns[rows])
    return _sprites(looks.ATOM_SYMBOLS[0], places[rows] + offsets, radii, kinds=elements)


def _listed(formulas: Array) -> tuple[Array, Array, Array]:
    """For each molecule in these tables: its tile's row, its place in the list, and its formula."""
    tables = formulas.reshape(-1, MOST_SHOWN, len(ELEMENTS))
    rows, ranks = np.nonzero(tables.any(axis=2))
    return rows, ranks, tables[rows, ranks].astype(np.int64)


def lying_molecules(tiles: Array, seen: Array, width: int) -> Array:
    """They are strewn over an empty tile, and keep to the corners of one with a cell."""
    rows, ranks, formulas = _listed(seen["lying"])
    tiles = tiles[rows]
    spots = (3 * ranks + (MOST_SHOWN * _scattered(tiles, 1)).astype(int)) % MOST_SHOWN
    strewn = 0.45 * np.sqrt((spots + 0.5) / MOST_SHOWN) * np.exp(1j * (_GOLDEN_ANGLE * spots + 9 * _scattered(tiles)))
    cornered = 0.53 * np.exp(1j * _TURN * (1 / 8 + spots / 4 + np.where(spots < 4, -0.03, 0.03)))
    places = _middles(tiles, width) + np.where(seen["size"][rows] > 0, cornered, strewn)
    return _atoms(formulas, places, np.full(len(rows), _LYING_ATOM_RADIUS), _scattered(tiles * MOST_SHOWN + ranks))


def held_molecules(tiles: Array, seen: Array, width: int) -> Array:
    """They lie in the gaps between the organelles."""
    rows, ranks, formulas = _listed(seen["held"])
    tiles, seen = tiles[rows], seen[["size", "birth_tick", "enzyme_count"]][rows]
    rounds, gaps = np.divmod(ranks, np.maximum(seen["enzyme_count"], 1))
    is_crowded = seen["enzyme_count"] > 5
    orbits = np.where(is_crowded, 0.3, np.array([0.56, 0.34, 0.7, 0.7])[rounds % 4])
    bearings = _bearings(tiles, seen, gaps + np.array([0.5, 0.5, 0.34, 0.66])[rounds % 4] + 0.13 * (rounds // 4))
    radii = radius_of(seen["size"])
    places = _middles(tiles, width) + orbits * radii * np.exp(1j * bearings)
    return _atoms(formulas, places, _HELD_ATOM_RADIUS * radii, _scattered(tiles * MOST_SHOWN + ranks, 2))


def _fading(ages: Array) -> tuple[Array, Array]:
    """How far each mark has spread, which it does quickly at first, and its opacity."""
    left = 1 - ages / MARK_TICKS
    return 1 - left**2, np.minimum(1, 1.5 * left)


def _ways(marks: Array, world: tuple[int, int]) -> Array:
    """From each mark's tile to its other one, by the shortest way round the torus."""
    way, (width, height) = _middles(marks["other"], world[0]) - _middles(marks["tile"], world[0]), world
    return np.asarray((way.real + width / 2) % width - width / 2 + 1j * ((way.imag + height / 2) % height - height / 2))


def births_and_deaths(marks: Array, world: tuple[int, int]) -> Array:
    """Of an array of MARK, in any order."""
    marks = marks[np.lexsort([marks["is_birth"], marks["tile"], _scattered(marks["tile"])])[:_MOST_MARKS]]
    places, ways = _middles(marks["tile"], world[0]), _ways(marks, world)
    spread, opacities = _fading(marks["age"])
    born = marks["is_birth"] == 1
    eaten = ~born & (marks["other"] != NOBODY)
    parts = (
        (looks.DEATH, ~born & ~eaten, places, 0.36 - 0.1 * spread, 0 * spread),
        (looks.BIRTH, born, places, 0.7 + 0.2 * spread, np.angle(ways)),
        (looks.KILL, eaten, places, 0.4 + 0.25 * spread, np.angle(ways)),
        (looks.MEAL, eaten, places + ways * (0.35 + 0.3 * spread), 0.2 + 0 * spread, np.angle(ways)),
    )
    return np.concatenate(
        [_sprites(symbol, at[its], radii[its], angles[its], opacities[its]) for symbol, its, at, radii, angles in parts]
    )


def reaction(tile: Array, seen: Array, recent: Array, tick: int, width: int) -> Array:
    """Rays spread from the enzyme of a cell's latest reaction, or a ring closes on it. Each array has one item."""
    spread, opacities = _fading(tick + MARK_TICKS - recent["reaction_until"].astype(np.int64))
    places, radii = _organelle_places(tile, seen, recent["slot"], width), radius_of(seen["size"])
    if recent["gained"][0]:
        return _sprites(looks.GAIN, places, radii * (0.55 + 0.4 * spread), 0, opacities)
    return _sprites(looks.COST, places, radii * (0.75 - 0.35 * spread), 0, opacities)
