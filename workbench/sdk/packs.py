"""Planes that share a buffer. A driver does work for each buffer of each launch, which a GPU's short tick notices."""

from collections.abc import Iterable, Mapping, Sequence

from workbench.sdk.kernel_arguments import Derived, Member, Number, PerTile, Shared

Packs = Mapping[Shared, Sequence[PerTile]]
"""Each buffer with its planes in order. Their items have one size, and each begins PLANE_SPACING after the last."""

PLANE_SPACING = Number("plane_spacing")
_ALIGNMENT = 256
"""In items, so that a row of work items reads as few lines of memory as it would in a buffer of the plane's own."""
_MOST_BYTES_FOR_A_TILE = 64
"""A device limits the size of a buffer, as well as that of all of them."""


def plane_spacing(tiles: int) -> int:
    """For a batch with this many in all."""
    return -(-tiles // _ALIGNMENT) * _ALIGNMENT


def packs_of(planes: Iterable[PerTile]) -> Packs:
    """Deals out planes that have one whole number for each tile."""
    by_size: dict[int, list[PerTile]] = {}
    for plane in planes:
        if plane.items != 1 or plane.dtype.names:
            raise ValueError(f"{plane.name} cannot be packed, as it does not have one number for each tile")
        by_size.setdefault(plane.dtype.itemsize, []).append(plane)
    packs: dict[Shared, Sequence[PerTile]] = {}
    for size, alike in by_size.items():
        at_most = _MOST_BYTES_FOR_A_TILE // size
        for first in range(0, len(alike), at_most):
            packs[Shared(f"pack_{len(packs)}", f"u{size}")] = alike[first : first + at_most]
    return packs


def with_packs(members: Sequence[Member], packs: Packs) -> list[Member]:
    """The same members of a `World`, but with each packed plane worked out from its pack."""
    derived: dict[str, Member] = {}
    for pack, planes in packs.items():
        for place, plane in enumerate(planes):
            first = f"(size_t){PLANE_SPACING.name} * {place} + (size_t)w->index * {plane.c_length}"
            derived[plane.name] = Derived(plane.name, plane.c_type, f"({plane.c_type}){pack.name} + {first}")
    return [PLANE_SPACING, *packs, *(derived.get(member.name, member) for member in members)]
