"""Colour maps. All are readable with the common forms of colour blindness, and tiles are darker than cells."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vispy.color import Colormap, get_colormap

from workbench.sdk.declarations import Layer

STEPS = 256

# Okabe and Ito's palette, then Paul Tol's light and muted ones.
CATEGORIES = (
    *("#E69F00", "#56B4E9", "#009E73", "#F0E442", "#D55E00", "#CC79A7", "#0072B2"),
    *("#DDDDDD", "#EE8866", "#99DDFF", "#AAAA00", "#FFAABB", "#44BB99", "#AA4499", "#77AADD", "#EEDD88"),
)
_TILE_RAMPS = {
    "sequential": ["#101216", "#39485c", "#93a3b8"],
    "diverging": ["#7aabdd", "#5588bf", "#3b669c", "#28476f", "#14161b", "#5e391b", "#885224", "#b17136", "#d69c5a"],
}
_DIVERGING_CELLS = ["#9a4fc0", "#c9a7dd", "#f2f2f2", "#9fd69a", "#2f9e4b"]
_LIGHTEST_CLADE, _DARKEST_CLADE = 0.55, -0.3
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def rgb_of(colour: str) -> list[int]:
    """The red, green and blue of #rrggbb."""
    return list(bytes.fromhex(colour[1:]))


@functools.cache
def _table(scale: str, for_cells: bool) -> NDArray[np.uint8]:
    positions = np.linspace(0, 1, STEPS)
    if scale == "categorical":
        bases = np.array([rgb_of(colour) for colour in CATEGORIES]) / 255
        # Categories count from 1. Each round through the palette takes another shade.
        rounds, members = np.divmod((np.arange(STEPS) - 1) % STEPS, len(bases))
        colours = shaded(bases[members], np.array([0, -0.3, 0.4, -0.15, 0.2])[rounds % 5])
    elif for_cells and scale != "diverging":
        colours = get_colormap("viridis")[0.15 + 0.85 * positions].rgb  # its darkest part would vanish on the tiles
    elif scale == "diverging" and not for_cells:
        # A few extremes set the range, so the colours rise steeply from zero, where most tiles are.
        signed = 2 * positions - 1
        colours = Colormap(_TILE_RAMPS[scale])[(1 + np.sign(signed) * abs(signed) ** 0.72) / 2].rgb
    else:
        colours = Colormap(_DIVERGING_CELLS if for_cells else _TILE_RAMPS[scale])[positions].rgb
    return np.asarray(np.round(colours * 255), np.uint8)


@functools.lru_cache(maxsize=64)
def _own_table(colours: tuple[str, ...]) -> NDArray[np.uint8]:
    return np.resize(np.array([rgb_of(colour) for colour in colours], np.uint8), (STEPS, 3))


def colour_table(layer: Layer, *, for_cells: bool) -> NDArray[np.uint8]:
    """STEPS rows of red, green and blue."""
    return _own_table(layer.colours) if layer.colours else _table(layer.scale, for_cells)


def colours_of(layer: Layer, values: NDArray[Any], span: tuple[float, float]) -> NDArray[np.uint8]:
    """Of cells with these values, as the shader has them."""
    if layer.scale != "categorical":
        values = np.clip((values - span[0]) / (span[1] - span[0]), 0, 1) * (STEPS - 1) + 0.5
    return colour_table(layer, for_cells=True)[values.astype(np.int64) % STEPS]


def category_colour(layer: Layer, number: int) -> tuple[int, int, int]:
    red, green, blue = colour_table(layer, for_cells=True)[number % STEPS].tolist()
    return red, green, blue


def shaded(colours: NDArray[Any], shades: NDArray[Any]) -> NDArray[Any]:
    """Rows of red, green and blue from 0 to 1, in the same hues. A shade of −1 is black, and one of 1 is white."""
    amounts = shades[:, None]
    return np.asarray(colours + amounts * np.where(amounts < 0, colours, 1 - colours))


def clade_colours(kinship: Layer, kins: NDArray[Any], depths: NDArray[Any], numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """A founder has its lineage's colour. Each generation of taxa after it is lighter or darker, in turn."""
    strengths = 0.4 + 0.6 * (numbers * _GOLDEN_RATIO % 1)  # so that sisters differ
    shades = np.where(depths % 2 == 1, _LIGHTEST_CLADE, _DARKEST_CLADE) * strengths * (depths > 0)
    return np.asarray(np.round(255 * shaded(colours_of(kinship, kins, (0, 1)) / 255, shades)), np.uint8)


def category_name(layer: Layer, number: int) -> str:
    return layer.categories[number] if 0 <= number < len(layer.categories) else str(number)


def first_categories(layer: Layer, most: int) -> range:
    """Those that a legend with room for so many shows."""
    return range(min(most, len(layer.categories))) if layer.categories else range(1, most + 1)
