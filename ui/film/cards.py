"""Draws overlays as translucent cards, and places them in the frame."""

import functools
import io
import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from workbench.analysis.figures import Graph

from ..video.overlays import Cards
from ..video.settings import Card
from ..view.frame import Frame
from .film import SHORT_SIDE, Overlay

if TYPE_CHECKING:
    from workbench.analysis.figures.screen import DrawnGraph

# In pixels, for a frame with the usual short side. Matplotlib is imported only once a card needs it, as that is slow.
_MARGIN, _CORNER, _PADDING = 16, 8, 8
_LINE, _COUNTER, _LABEL, _CAPTION = 16, 20, 22, 30
_PLOT_WIDTH = 360
_CAPTION_SHARE = 0.84
_GROUND = (10, 12, 16, 222)
_CURSOR = (255, 255, 255, 170)
_SCRATCH_LINES = 46, 42
_MOST_KEPT = 24
_CORNER_SAMPLES = 4


@functools.lru_cache(maxsize=8)
def _font(pixels: int) -> ImageFont.FreeTypeFont:
    """The font of figures, which has Greek letters and subscripts."""
    from matplotlib import get_data_path

    return ImageFont.truetype(str(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")), pixels)


@functools.lru_cache(maxsize=8)
def _ground(size: tuple[int, int], radius: int) -> Image.Image:
    larger = Image.new("L", (size[0] * _CORNER_SAMPLES, size[1] * _CORNER_SAMPLES))
    ImageDraw.Draw(larger).rounded_rectangle(
        (0, 0, larger.width - 1, larger.height - 1), radius * _CORNER_SAMPLES, _GROUND[3]
    )
    ground = Image.new("RGBA", size, _GROUND)
    ground.putalpha(larger.reduce(_CORNER_SAMPLES))
    return ground


def _on_ground(contents: Image.Image, scale: float, padding: tuple[float, float] = (0, 0)) -> Image.Image:
    left, top = (round(side * scale) for side in padding)
    card = _ground((contents.width + 2 * left, contents.height + 2 * top), round(_CORNER * scale)).copy()
    card.alpha_composite(contents, (left, top))
    return card


def _cropped(scale: float, draw: Callable[[Cards], None]) -> Image.Image | None:
    """What a recording would draw in its corner, by itself."""
    line = round(_LINE * scale)
    scratch = Image.new("RGBA", (_SCRATCH_LINES[0] * line, _SCRATCH_LINES[1] * line))
    draw(Cards(scratch, _font(line)))
    box = scratch.getbbox()
    return scratch.crop(box) if box else None


@dataclass(frozen=True, eq=False)
class Face:
    """A card as it was drawn, and how many times larger than usual that is."""

    image: Image.Image
    scale: float


class CardMaker:
    """Draws for a frame of one size. It keeps the latest cards, since most are the same from frame to frame."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self._unit = min(size) / SHORT_SIDE
        self._kept: dict[Hashable, Any] = {}

    def _scale(self, overlay: Overlay) -> float:
        """Small letters are better shrunk than drawn small. A card that is growing is drawn only at a few sizes."""
        return max(1, self._unit * math.ceil(overlay.size * 4) / 4)

    def _drawn(self, subject: Hashable, draw: Callable[[], Any]) -> Any:
        drawn = self._kept.pop(subject) if subject in self._kept else draw()
        self._kept[subject] = drawn
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return drawn

    def _face(self, overlay: Overlay, subject: Hashable, draw: Callable[[float], Image.Image | None]) -> Face | None:
        scale = self._scale(overlay)

        def drawn() -> Face | None:
            image = draw(scale)
            return Face(image, scale) if image else None

        face: Face | None = self._drawn((overlay.kind, subject, scale), drawn)
        return face

    def words(self, overlay: Overlay, text: str, *, panes: int = 1) -> Face | None:
        """A caption, or else the label of one of two panes."""
        height = _CAPTION if panes == 1 else _LABEL
        room = _CAPTION_SHARE * self.size[0] / panes / self._unit / (math.ceil(overlay.size * 4) / 4)

        def draw(scale: float) -> Image.Image:
            from workbench.analysis.figures.screen import drawn_words

            words = Image.fromarray(drawn_words(text, height * scale, room * scale))
            return _on_ground(words, scale, (_PADDING, _PADDING * 0.75))

        return self._face(overlay, (text, panes), draw) if text else None

    def counter(self, overlay: Overlay, tick: int) -> Face | None:
        def draw(scale: float) -> Image.Image:
            font, text = _font(round(_COUNTER * scale)), f"tick {tick:,}"
            words = Image.new("RGBA", (round(font.getlength(text)), round(1.25 * font.size)), (255, 255, 255, 0))
            ImageDraw.Draw(words).text((0, words.height / 2), text, "white", font, "lm")
            return _on_ground(words, scale, (1.25 * _PADDING, _PADDING / 2))

        return self._face(overlay, tick, draw)

    def legend(self, overlay: Overlay, frame: Frame) -> Face | None:
        subject = tuple((painted.layer, painted.range) for painted in (frame.tiles, frame.cells) if painted)
        return self._face(overlay, subject, lambda scale: _cropped(scale, lambda cards: cards.legends(frame)))

    def key(self, overlay: Overlay, frame: Frame) -> Face | None:
        subject = tuple(Cards.symbols_seen(frame))
        return self._face(overlay, subject, lambda scale: _cropped(scale, lambda cards: cards.key(frame, cards.height)))

    def picture(self, overlay: Overlay, contents: bytes) -> Face | None:
        def draw(scale: float) -> Image.Image:
            with Image.open(io.BytesIO(contents), formats=["PNG"]) as image:
                ratio = _PLOT_WIDTH * scale / max(image.size)
                size = max(1, round(image.width * ratio)), max(1, round(image.height * ratio))
                return image.convert("RGBA").resize(size, Image.Resampling.LANCZOS)

        return self._face(overlay, contents, draw)

    def graph(self, overlay: Overlay, graph: Graph) -> Face | None:
        def draw(scale: float) -> Image.Image:
            from workbench.analysis.figures.screen import drawn_graph

            drawn = drawn_graph(graph, round(_PLOT_WIDTH * scale), with_bare=False)
            return _on_ground(Image.fromarray(drawn.whole), scale)

        return self._face(overlay, graph, draw)

    def graph_until(self, overlay: Overlay, graph: Graph, tick: int) -> Face | None:
        """A graph over time, uncovered as far as this tick."""

        def draw_once(scale: float) -> "DrawnGraph":
            from workbench.analysis.figures.screen import drawn_graph

            return drawn_graph(graph, round(_PLOT_WIDTH * scale), with_bare=True)

        def draw(scale: float) -> Image.Image:
            drawn: DrawnGraph = self._drawn((graph, scale), lambda: draw_once(scale))
            first, last = graph.axes[0].range
            edge = round(np.interp(tick, (first or 0, last or 1), drawn.span))
            image = Image.fromarray(np.concatenate([drawn.whole[:, :edge], drawn.bare[:, edge:]], axis=1))
            ImageDraw.Draw(image).line((edge, drawn.rows[0], edge, drawn.rows[1]), _CURSOR, round(scale))
            return _on_ground(image, scale)

        return self._face(overlay, (graph, tick), draw)

    def room(self) -> tuple[int, int, int]:
        """The margin, and the width and the height within it."""
        margin = round(_MARGIN * self._unit)
        return margin, self.size[0] - 2 * margin, self.size[1] - 2 * margin

    def placed(self, overlay: Overlay, face: Face, opacity: float, pane: tuple[int, int] = (0, 1)) -> Card:
        """Within the whole frame, or within one of so many panes. One that is too large for the frame is shrunk."""
        margin, width, height = self.room()
        width //= pane[1]
        image = face.image
        ratio = min(self._unit * overlay.size / face.scale, width / image.width, height / image.height)
        size = max(1, round(image.width * ratio)), max(1, round(image.height * ratio))
        image = image.resize(size, Image.Resampling.LANCZOS)
        if opacity < 1:
            image.putalpha(image.getchannel("A").point(lambda alpha: round(alpha * opacity)))
        left = margin + pane[0] * width + round(overlay.x * (width - size[0]))
        return Card(image, (left, margin + round(overlay.y * (height - size[1]))))

    def moved(self, overlay: Overlay, card: Card, corner: tuple[float, float]) -> tuple[float, float]:
        """The x and the y with which an overlay's card has its top left as near this corner as it can."""
        margin, *room = self.room()
        x, y = (
            round(min(1, max(0, (place - margin) / (side - own))), 3) if side > own else old
            for place, side, own, old in zip(corner, room, card.image.size, (overlay.x, overlay.y), strict=True)
        )
        return x, y
