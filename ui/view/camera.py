"""Which part of a torus is in view. Each tile shows at most once: panning rolls the world within its outline."""

from __future__ import annotations

from dataclasses import dataclass, replace

Point = tuple[float, float]

_FEWEST_TILES_IN_VIEW = 4


@dataclass(frozen=True)
class Camera:
    world: tuple[int, int]
    view: tuple[float, float]
    """In pixels."""
    centre: Point
    """In tiles, from the world's top left corner."""
    zoom: float = 1
    """At 1 the whole world just fits."""

    @staticmethod
    def fitted(world: tuple[int, int], view: tuple[float, float]) -> Camera:
        return Camera(world, view, (world[0] / 2, world[1] / 2))

    @property
    def scale(self) -> float:
        """Pixels per tile."""
        return self.zoom * min(self.view[0] / self.world[0], self.view[1] / self.world[1])

    def to_world(self, pixel: Point) -> Point:
        """Not wrapped, so that a line between two points stays a line."""
        x, y = (self.centre[axis] + (pixel[axis] - self.view[axis] / 2) / self.scale for axis in (0, 1))
        return x, y

    def to_pixel(self, point: Point) -> Point:
        x, y = (
            ((point[axis] - self.centre[axis] + side / 2) % side - side / 2) * self.scale + self.view[axis] / 2
            for axis, side in enumerate(self.world)
        )
        return x, y

    def site_at(self, pixel: Point) -> int | None:
        """None outside the world's outline."""
        point = self.to_world(pixel)
        if any(abs(point[axis] - self.centre[axis]) >= self.world[axis] / 2 for axis in (0, 1)):
            return None
        return int(point[1] // 1 % self.world[1] * self.world[0] + point[0] // 1 % self.world[0])

    def panned(self, pixels: Point) -> Camera:
        x, y = ((self.centre[axis] - pixels[axis] / self.scale) % self.world[axis] for axis in (0, 1))
        return replace(self, centre=(x, y))

    def zoomed(self, factor: float, at: Point) -> Camera:
        """Keeps the tile under the pixel `at` where it is."""
        closest = self.zoom * min(self.view) / _FEWEST_TILES_IN_VIEW / self.scale
        closer = replace(self, zoom=max(1, min(self.zoom * factor, closest)))
        before, after = self.to_world(at), closer.to_world(at)
        return closer.panned(((after[0] - before[0]) * closer.scale, (after[1] - before[1]) * closer.scale))
