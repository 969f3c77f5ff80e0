"""Colours the map by one formula or by one enzyme."""

from ...tools.viewport import Viewport
from .colourings import EnzymeColouring, FormulaColouring


def show_on_map(viewport: Viewport, subject: str | EnzymeColouring) -> None:
    """A formula colours the tiles by what lies there, and the cells by what they hold."""
    if isinstance(subject, str):
        viewport.colour_tiles(FormulaColouring(subject))
        viewport.colour_cells(FormulaColouring(subject, held=True))
    else:
        viewport.colour_cells(subject)


def mapped_formula(viewport: Viewport) -> str | None:
    channel = viewport.layer_choice.channel if viewport.layer_choice else None
    return channel.formula if isinstance(channel, FormulaColouring) else None
