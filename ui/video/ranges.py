"""Keeps automatic colour ranges steady, in a video and while the world runs."""

from dataclasses import dataclass, replace

from ..view.frame import Frame, Painted, Range

_FAR_TOO_WIDE = 4
_PATIENCE_FRAMES = 90


def _covering(one: Range, other: Range) -> Range:
    return min(one[0], other[0]), max(one[1], other[1])


@dataclass
class _HeldRange:
    shown: Range
    enough: Range | None = None
    """What would have covered the latest frames, for as long as `shown` has been far too wide for them."""
    frames: int = 0
    """How many those are."""

    def follow(self, fitted: Range) -> None:
        self.shown = _covering(self.shown, fitted)
        self.enough = _covering(self.enough or fitted, fitted)
        self.frames += 1
        if self.shown[1] - self.shown[0] < _FAR_TOO_WIDE * (self.enough[1] - self.enough[0]):
            self.enough, self.frames = None, 0
        elif self.frames == _PATIENCE_FRAMES:
            self.shown = self.enough


class SteadyRanges:
    """A range that is fitted to each frame flips as the extremes come and go, and the picture flashes.

    Here it widens as soon as the values pass it, and narrows only once it has been far too wide for seconds.
    A range that the user chose is left as it is.
    """

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], _HeldRange] = {}

    def _steadied(self, role: str, painted: Painted) -> Painted:
        if not painted.is_fitted:
            return painted
        key = role, painted.layer.label
        # With nothing to fit, such as a field of zeros, the range is a stand-in that says nothing of later values.
        if not painted.is_blank:
            self._held.setdefault(key, _HeldRange(painted.range)).follow(painted.range)
        return replace(painted, range=self._held[key].shown) if key in self._held else painted

    def applied(self, frames: tuple[Frame, ...]) -> tuple[Frame, ...]:
        """To the frames of one shot. Those side by side have one range already, and keep one."""
        first = frames[0]
        tiles = self._steadied("tiles", first.tiles).range
        cells = self._steadied("cells", first.cells).range if first.cells else None
        return tuple(
            replace(
                frame,
                tiles=replace(frame.tiles, range=tiles),
                cells=replace(frame.cells, range=cells) if frame.cells and cells else frame.cells,
            )
            for frame in frames
        )
