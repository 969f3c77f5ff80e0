"""Which part of a world is in view. On a torus each tile shows at most once: panning rolls it within its outline."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.sdk.lattices import TORUS, Lattice

Point = tuple[float, float]

_FEWEST_TILES_IN_VIEW = 4


@dataclass(frozen=True)
class Camera:
    world: tuple[int, int]
    view: tuple[float, float]
    """In pixels."""
    lattice: Lattice
    centre: Point
    """In the lattice's lengths, from the corner of the first tile."""
    zoom: float = 1
    """At 1 the whole world just fits."""

    @staticmethod
    def fitted(world: tuple[int, int], view: tuple[float, float], lattice: Lattice = TORUS) -> Camera:
        width, height = lattice.extent(*world)
        return Camera(world, view, lattice, (width / 2, height / 2))

    @property
    def extent(self) -> Point:
        return self.lattice.extent(*self.world)

    @property
    def scale(self) -> float:
        """Pixels per tile."""
        return self.zoom * min(self.view[0] / self.extent[0], self.view[1] / self.extent[1])

    @property
    def scales(self) -> Point:
        """Along each axis: negative where rows count up the screen."""
        return self.scale, self.scale if self.lattice.wraps else -self.scale

    def to_world(self, pixel: Point) -> Point:
        """Not wrapped, so that a line between two points stays a line."""
        x, y = (self.centre[axis] + (pixel[axis] - self.view[axis] / 2) / self.scales[axis] for axis in (0, 1))
        return x, y

    def to_pixel(self, point: Point) -> Point:
        offsets = [point[axis] - self.centre[axis] for axis in (0, 1)]
        if self.lattice.wraps:
            offsets = [(offset + side / 2) % side - side / 2 for offset, side in zip(offsets, self.world, strict=True)]
        x, y = (offsets[axis] * self.scales[axis] + self.view[axis] / 2 for axis in (0, 1))
        return x, y

    def site_at(self, pixel: Point) -> int | None:
        """None outside the world's outline."""
        point, (width, height) = self.to_world(pixel), self.world
        x, y = self.lattice.nearest(point)
        if self.lattice.wraps:
            inside = all(abs(point[axis] - self.centre[axis]) < self.world[axis] / 2 for axis in (0, 1))
        else:
            inside = 0 <= x < width and 0 <= y < height
        return y % height * width + x % width if inside else None

    def panned(self, pixels: Point) -> Camera:
        moved = [(self.centre[axis] - pixels[axis] / self.scales[axis], self.extent[axis]) for axis in (0, 1)]
        x, y = (place % side if self.lattice.wraps else min(max(place, 0), side) for place, side in moved)
        return replace(self, centre=(x, y))

    def zoomed(self, factor: float, at: Point) -> Camera:
        """Keeps the tile under the pixel `at` where it is."""
        closest = self.zoom * min(self.view) / _FEWEST_TILES_IN_VIEW / self.scale
        closer = replace(self, zoom=max(1, min(self.zoom * factor, closest)))
        before, after = self.to_world(at), closer.to_world(at)
        return closer.panned(((after[0] - before[0]) * closer.scales[0], (after[1] - before[1]) * closer.scales[1]))
