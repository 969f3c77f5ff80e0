"""The tick counter, the legend and the plot, on translucent cards over a video's frame."""

import functools
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ..view.colours import STEPS, category_colour, category_name, colour_table, first_categories
from ..view.frame import Painted
from .settings import Shot, VideoSettings

_CARD, _INK, _CURVE = (0, 0, 0, 170), (255, 255, 255), (86, 180, 233)
_SWATCHES = 8
_font = functools.cache(ImageFont.load_default)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


class _Cards:
    """Lengths are in lines of text, so that they suit any size of frame."""

    def __init__(self, image: Image.Image) -> None:
        self._image, self._draw = image, ImageDraw.Draw(image, "RGBA")
        self._line = max(9, min(image.height // 40, image.width // 50))
        self.width, self.height = image.width / self._line, image.height / self._line

    def _pixels(self, *lengths: float) -> list[int]:
        return [round(length * self._line) for length in lengths]

    def _card(self, left: float, top: float, width: float, height: float) -> None:
        self._draw.rounded_rectangle(self._pixels(left, top, left + width, top + height), self._line // 3, _CARD)

    def _text(self, x: float, y: float, text: str, anchor: str = "lm", ink: tuple[int, int, int] = _INK) -> None:
        self._draw.text((x * self._line, y * self._line), text, ink, _font(self._line), anchor)

    def counter(self, tick: int) -> None:
        text = f"tick {tick:,}"
        self._card(0.5, 0.5, 1 + 0.56 * len(text), 1.8)
        self._text(1, 1.4, text)

    def legend(self, painted: Painted, place: int, *, for_cells: bool) -> None:
        top, layer = self.height - 4.3 * (place + 1), painted.layer
        numbers = first_categories(layer, _SWATCHES)
        names = [category_name(layer, number) for number in numbers]
        widths = [max(13 / len(names), 0.55 * len(name) + 0.5) for name in names]
        self._card(0.5, top, 1 + sum(widths), 3.9)
        self._text(1, top + 0.8, layer.label)
        if layer.scale == "categorical":
            for number, name, width, right in zip(numbers, names, widths, accumulate(widths), strict=True):
                corners = self._pixels(1 + right - width, top + 1.6, 1 + right, top + 2.4)
                self._draw.rectangle(corners, category_colour(layer, number))
                self._text(1 + right - width / 2, top + 3.1, name, "mm")
        if layer.scale in ("categorical", "rgb"):
            return
        bar = Image.fromarray(colour_table(painted.layer, for_cells=for_cells).reshape(1, STEPS, 3))
        left, bar_top, width, height = self._pixels(1, top + 1.6, 13, 0.8)
        self._image.paste(bar.resize((width, height)), (left, bar_top))
        self._text(1, top + 3.1, _number(painted.range[0]))
        self._text(14, top + 3.1, _number(painted.range[1]), "rm")

    def plot(self, name: str, ticks: NDArray[np.float64], values: NDArray[np.float64]) -> None:
        left, top = self.width - 17.5, self.height - 10.4
        self._card(left, top, 17, 10)
        self._text(left + 0.5, top + 0.9, name)
        ticks, values = ticks[np.isfinite(values)], values[np.isfinite(values)]
        if not len(ticks):
            return
        low, high, last = min(0, values.min()), values.max(), max(1, ticks[-1])
        high = high if high > low else low + 1
        x0, x1, y0, y1 = left + 4.8, left + 16.4, top + 8.2, top + 2.3
        self._draw.line(self._pixels(x0, y1, x0, y0, x1, y0), (170, 170, 170))
        for x, y, text, anchor in (
            (x0 - 0.3, y1, _number(high), "rm"),
            (x0 - 0.3, y0, _number(low), "rm"),
            (x0, y0 + 0.9, "0", "lm"),
            (x1, y0 + 0.9, f"tick {last:,.0f}", "rm"),
        ):
            self._text(x, y, text, anchor)
        points = np.stack([x0 + (x1 - x0) * ticks / last, y0 + (y1 - y0) * (values - low) / (high - low)], axis=1)
        self._draw.line(self._pixels(*points.ravel()), _CURVE, max(1, self._line // 8))


def decorate(image: Image.Image, shot: Shot, settings: VideoSettings) -> None:
    cards, frame = _Cards(image), shot.frames[0]
    if settings.counter:
        cards.counter(frame.tick)
    if settings.legend:
        cards.legend(frame.tiles, 0, for_cells=False)
        if frame.cells:
            cards.legend(frame.cells, 1, for_cells=True)
    if settings.plot and shot.curve:
        cards.plot(settings.plot, *shot.curve)
