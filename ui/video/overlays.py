"""The tick counter, the legend, the key and the plot, on translucent cards over a video's frame."""

import functools
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from workbench.sdk.declarations import Layer
from workbench.sdk.looks import Symbol

from ..view.atlas import icon_of
from ..view.colours import STEPS, category_colour, category_name, colour_table, first_categories
from ..view.frame import Frame, Painted
from ..view.key import is_seen, sections, symbols_in
from .settings import Curve, Shot, VideoSettings

_CARD, _INK, _CURVE = (0, 0, 0, 170), (255, 255, 255), (86, 180, 233)
_UNNAMED_SWATCHES = 8
_MOST_SWATCH_ROWS = 5
_SWATCH_ROW_HEIGHT = 2.3
_LEGEND_WIDTH = 13
_PLOT_WIDTH = 17
_PLOT_ROOM = 10.4
_KEY_ROW_HEIGHT = 1.4
_font = functools.cache(ImageFont.load_default)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


class _Swatch(NamedTuple):
    number: int
    name: str
    width: float


class Cards:
    """Lengths are in lines of text, so that they suit any size of frame."""

    def __init__(self, image: Image.Image, font: ImageFont.FreeTypeFont | None = None) -> None:
        """Without a font, it takes one that suits the picture's size."""
        self._image, self._draw = image, ImageDraw.Draw(image, "RGBA")
        self._line = int(font.size) if font else max(9, min(image.height // 40, image.width // 50))
        self._font = font or _font(self._line)
        self.width, self.height = image.width / self._line, image.height / self._line

    def _pixels(self, *lengths: float) -> list[int]:
        return [round(length * self._line) for length in lengths]

    def _card(self, left: float, top: float, width: float, height: float) -> None:
        self._draw.rounded_rectangle(self._pixels(left, top, left + width, top + height), self._line // 3, _CARD)

    def _text(self, x: float, y: float, text: str, anchor: str = "lm") -> None:
        self._draw.text((x * self._line, y * self._line), text, _INK, self._font, anchor)

    def counter(self, tick: int) -> None:
        text = f"tick {tick:,}"
        self._card(0.5, 0.5, 1 + 0.56 * len(text), 1.8)
        self._text(1, 1.4, text)

    def _fitted(self, text: str, width: float) -> str:
        """The text, cut short if it is wider than this."""
        if self._font.getlength(text) <= width * self._line:
            return text
        while text and self._font.getlength(f"{text}...") > width * self._line:
            text = text[:-1]
        return f"{text}..."

    def legends(self, frame: Frame) -> None:
        """Of the tiles and the cells, in the bottom left corner."""
        above = self.height - 0.4
        if frame.tiles.layer.name not in frame.looks.backdrops:
            above = self._legend(frame.tiles, above, for_cells=False)
        if frame.cells:
            self._legend(frame.cells, above, for_cells=True)

    def _legend(self, painted: Painted, bottom: float, *, for_cells: bool) -> float:
        """Draws a card that ends at `bottom`, and gives where one above it should end."""
        layer = painted.layer
        rows = self._swatch_rows(layer) if layer.scale == "categorical" else []
        height = 3.9 + _SWATCH_ROW_HEIGHT * max(0, len(rows) - 1)
        width = max([_LEGEND_WIDTH, *(sum(swatch.width for swatch in row) for row in rows)])
        top = bottom - height
        self._card(0.5, top, 1 + width, height)
        self._text(1, top + 0.8, self._fitted(layer.label, width))
        for number, row in enumerate(rows):
            self._swatches(layer, row, top + 1.6 + _SWATCH_ROW_HEIGHT * number)
        if layer.scale in ("sequential", "diverging"):
            bar = Image.fromarray(colour_table(layer, for_cells=for_cells).reshape(1, STEPS, 3))
            left, bar_top, bar_width, bar_height = self._pixels(1, top + 1.6, _LEGEND_WIDTH, 0.8)
            self._image.paste(bar.resize((bar_width, bar_height)), (left, bar_top))
            self._text(1, top + 3.1, _number(painted.range[0]))
            self._text(1 + _LEGEND_WIDTH, top + 3.1, _number(painted.range[1]), "rm")
        return top - 0.4

    def _swatch_rows(self, layer: Layer) -> list[list[_Swatch]]:
        """Every named category, in rows that leave room for the plot. Dots end a list that is too long."""
        numbers = first_categories(layer, len(layer.categories) or _UNNAMED_SWATCHES)
        widest = max(_LEGEND_WIDTH, self.width - _PLOT_WIDTH - 2.5)
        rows: list[list[_Swatch]] = [[]]
        for number in numbers:
            name = self._fitted(category_name(layer, number), _LEGEND_WIDTH)
            swatch = _Swatch(number, name, max(_LEGEND_WIDTH / len(numbers), 0.55 * len(name) + 0.5))
            if rows[-1] and sum(other.width for other in rows[-1]) + swatch.width > widest:
                if len(rows) == _MOST_SWATCH_ROWS:
                    rows[-1][-1] = rows[-1][-1]._replace(name="...")
                    break
                rows.append([])
            rows[-1].append(swatch)
        return rows

    def _swatches(self, layer: Layer, row: list[_Swatch], top: float) -> None:
        left = 1.0
        for number, name, width in row:
            self._draw.rectangle(self._pixels(left, top, left + width, top + 0.8), category_colour(layer, number))
            self._text(left + width / 2, top + 1.5, name, "mm")
            left += width

    @staticmethod
    def symbols_seen(frame: Frame) -> list[Symbol]:
        return [symbol for symbol in symbols_in(frame) if is_seen(symbol, frame.camera.scale if frame.camera else 1)]

    def key(self, frame: Frame, room: float) -> None:
        """What is drawn at the frame's zoom, from the top right corner down, as far as there is room."""
        seen = self.symbols_seen(frame)
        lines = [members for _, rows in sections(seen) for members in rows][: int((room - 1.3) / _KEY_ROW_HEIGHT)]
        if not lines:
            return
        widths = {symbol: _KEY_ROW_HEIGHT + 0.6 + self._font.getlength(symbol.label) / self._line for symbol in seen}
        width = max(sum(widths[symbol] for symbol in members) for members in lines) + 0.5
        self._card(self.width - width - 0.5, 0.5, width, len(lines) * _KEY_ROW_HEIGHT + 0.6)
        for number, members in enumerate(lines):
            left, top = self.width - width - 0.1, 0.8 + number * _KEY_ROW_HEIGHT
            for symbol in members:
                x, y, side = self._pixels(left, top, _KEY_ROW_HEIGHT)
                icon = Image.fromarray(icon_of(symbol, side))
                self._image.paste(icon, (x, y), icon)
                self._text(left + _KEY_ROW_HEIGHT + 0.2, top + _KEY_ROW_HEIGHT / 2, symbol.label)
                left += widths[symbol]

    def plot(self, curve: Curve) -> None:
        left, top = self.width - _PLOT_WIDTH - 0.5, self.height - _PLOT_ROOM
        self._card(left, top, _PLOT_WIDTH, 10)
        self._text(left + 0.5, top + 0.9, self._fitted(curve.label, _PLOT_WIDTH - 1))
        known = np.isfinite(curve.values)
        ticks, values = curve.ticks[known], curve.values[known]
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
    cards, frame = Cards(image), shot.frames[0]
    if settings.counter:
        cards.counter(frame.tick)
    if settings.legend:
        cards.legends(frame)
    if settings.key:
        cards.key(frame, cards.height - (_PLOT_ROOM if shot.curve else 0))
    if shot.curve:
        cards.plot(shot.curve)
