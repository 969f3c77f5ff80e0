"""Which part of a world is in view. On a torus each tile shows at most once: panning rolls it within its outline."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.sdk.lattices import TORUS, Lattice

Point = tuple[float, float]

_FEWEST_TILES_IN_VIEW = 2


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
    density: float = 1
    """The screen's pixels along one of the view's. Levels of detail go by the view's, so that they show alike."""
    following: float | None = None
    """While it follows the selected cells, how much closer it is than would just frame them."""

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
        return self.scale, self.scale if self.lattice.rows_count_down else -self.scale

    @property
    def uniforms(self) -> dict[str, float | Point]:
        """What the shaders know of it."""
        view = self.view[0] / self.scales[0], self.view[1] / self.scales[1]
        return {"centre": self.centre, "view": view, "scale": self.scale, "pixel": 1 / (self.scale * self.density)}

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
        return replace(self, centre=(x, y), following=None)

    def within_limits(self, zoom: float) -> float:
        return max(1, min(zoom, self.zoom * min(self.view) / _FEWEST_TILES_IN_VIEW / self.scale))

    def zoomed(self, factor: float, at: Point) -> Camera:
        """Keeps the tile under the pixel `at` where it is, or else the cells that it follows."""
        closer = replace(self, zoom=self.within_limits(self.zoom * factor))
        if self.following is not None:
            return replace(closer, following=self.following * closer.zoom / self.zoom)
        before, after = self.to_world(at), closer.to_world(at)
        return closer.panned(((after[0] - before[0]) * closer.scales[0], (after[1] - before[1]) * closer.scales[1]))
