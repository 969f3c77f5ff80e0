"""A molecule as people see it: its formula with subscripts, and a small cluster of its atoms."""

import functools
import math

from workbench.models.microcosm.formulas import atoms_of
from workbench.models.microcosm.looks import ELEMENT_COLOURS

from ...kit.sankey import Dot

_MOST_ATOMS_DRAWN = 19
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RINGS = (1, 6, 12)
"""How many atoms lie at each distance from the middle of a large cluster."""


def with_subscripts(formula: str) -> str:
    return formula.translate(_SUBSCRIPTS)


def _places(count: int) -> tuple[list[tuple[float, float]], float]:
    """Of this many atoms within a circle of radius 1, and the radius of each."""
    if count <= _RINGS[1]:
        touching = math.sin(math.pi / count) if count > 1 else math.inf
        radius = min(0.5, 1 / (1 + 1 / touching))
        rings = [(count, 0.9 * radius / touching)]
    else:
        depth = 2 if count <= sum(_RINGS[:2]) else 3
        radius = 1 / (1.7 * (depth - 1) + 1)
        rings = [(atoms, 1.7 * radius * ring) for ring, atoms in enumerate(_RINGS)]
    turns = [(2 * math.pi * place / atoms, distance) for atoms, distance in rings for place in range(atoms)]
    return [(-distance * math.cos(turn), -distance * math.sin(turn)) for turn, distance in turns[:count]], radius


@functools.lru_cache(maxsize=4096)
def emblem_of(formula: str) -> tuple[Dot, ...]:
    """A large molecule is drawn with fewer atoms, in about its own proportions."""
    counts = zip(ELEMENT_COLOURS.values(), atoms_of(formula), strict=True)
    atoms = [colour for colour, count in counts for _ in range(count)]
    shown = min(len(atoms), _MOST_ATOMS_DRAWN)
    places, radius = _places(shown)
    return tuple(Dot(x, y, radius, atoms[place * len(atoms) // shown]) for place, (x, y) in enumerate(places))
