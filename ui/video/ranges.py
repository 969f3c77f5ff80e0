"""Keeps a video's automatic colour ranges steady."""

from dataclasses import replace

from ..view.frame import Frame, Painted, Range


class SteadyRanges:
    """A range that is fitted to each frame flips as the extremes come and go, and the picture flashes.

    Here it widens when the values pass it, and never narrows. A range that the user chose is left as it is.
    """

    def __init__(self) -> None:
        self._widest: dict[tuple[str, str], Range] = {}

    def _held(self, role: str, painted: Painted) -> Painted:
        if not painted.is_fitted:
            return painted
        key = role, painted.layer.label
        # With nothing to fit, such as a field of zeros, the range is a stand-in that says nothing of later values.
        if not painted.is_blank:
            low, high = self._widest.get(key, painted.range)
            self._widest[key] = min(low, painted.range[0]), max(high, painted.range[1])
        return replace(painted, range=self._widest.get(key, painted.range))

    def applied(self, frame: Frame) -> Frame:
        cells = self._held("cells", frame.cells) if frame.cells else None
        return replace(frame, tiles=self._held("tiles", frame.tiles), cells=cells)
