"""Colours the map by one formula or by one enzyme."""

from PySide6.QtWidgets import QToolButton

from ...docks.declarations import Context
from ...kit.widgets import button
from ...tools.viewport import Viewport
from ...view.frame import LayerChoice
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


def unmap_button(context: Context) -> QToolButton:
    """It is there only while a formula or an enzyme colours the map, and brings back the colours from before."""
    viewport = context.viewport
    before: LayerChoice | None = None

    def follow_map() -> None:
        nonlocal before
        choice = viewport.layer_choice
        colourings = (choice.channel, choice.trait) if choice else ()
        is_mapping = any(isinstance(one, FormulaColouring | EnzymeColouring) for one in colourings)
        before = before if is_mapping else choice
        made.setVisible(is_mapping)

    def unmap() -> None:
        if before:
            viewport.set_layer_choice(before)

    made = button("map-marker-off-outline", "Colour the map as it was before", unmap, "Unmap")
    made.hide()
    viewport.framed.connect(follow_map)
    return made
